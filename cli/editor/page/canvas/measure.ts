// The size of a card, worked out before it is drawn, so that a layout needs no page. The numbers match canvas.css.
import type { Item } from "../protocol";
import { headingOf } from "./kinds";

export interface Line {
  is: "test" | "heading" | "text" | "fact" | "note";
  text: string;
  /** How many rows it wraps to. It is cut off after those. */
  rows: number;
}

export interface Face {
  lines: Line[];
  width: number;
  height: number;
}

const FAMILY = "Inter, system-ui, sans-serif";
const STYLES = {
  test: { font: `500 12px ${FAMILY}`, height: 16, rows: 3 },
  heading: { font: `600 13px ${FAMILY}`, height: 17, rows: 2 },
  text: { font: `13px ${FAMILY}`, height: 17, rows: 4 },
  fact: { font: `11.5px ${FAMILY}`, height: 15, rows: 4 },
  note: { font: `italic 11.5px ${FAMILY}`, height: 15, rows: 2 },
};
const MOST_FACTS = 6;

const pen = new OffscreenCanvas(1, 1).getContext("2d");
const widths = new Map<string, number>();

function widthOf(word: string, font: string): number {
  let width = widths.get(font + word);
  if (width === undefined && pen) {
    pen.font = font;
    widths.set(font + word, (width = pen.measureText(word).width));
  }
  return width ?? 0;
}

function wrap(text: string, is: Line["is"], most: number): { rows: number; width: number } {
  const { font, rows: mostRows } = STYLES[is];
  const space = widthOf(" ", font);
  let [rows, row, widest] = [1, -space, 0];
  for (const word of text.slice(0, 400).split(" ")) {
    const width = widthOf(word, font);
    if (row > 0 && row + space + width > most) [rows, row] = [rows + 1, -space];
    row += space + width;
    widest = Math.max(widest, Math.min(row, most));
    rows += Math.max(0, Math.ceil(row / most) - 1);
    row = row > most ? row % most : row;
  }
  return { rows: Math.min(rows, mostRows), width: Math.ceil(widest) + 2 };
}

export function faceOf(item: Item): Face {
  const isWay = item.role === "transition";
  const facts = item.facts ?? [];
  const isShort = facts.length <= MOST_FACTS + 1;
  const parts: [Line["is"], string | undefined][] = [
    ["test", item.test],
    ["heading", isWay ? item.title : headingOf(item)],
    [isWay ? "fact" : "text", item.text ?? (isWay ? "?" : undefined)],
    ...(isShort ? facts : [...facts.slice(0, MOST_FACTS), `and ${facts.length - MOST_FACTS} more`]).map(
      (fact): [Line["is"], string] => ["fact", fact],
    ),
    ["note", item.role === "block" && item.inherited ? `from ${item.inherited.path}` : undefined],
    ["note", item.note],
  ];
  const most = isWay
    ? 140
    : item.role === "step" || (item.role === "block" && item.kind !== "state")
      ? 420
      : item.children.length > 1 && !item.facts
        ? 150
        : 200;
  const face: Face = { lines: [], width: 0, height: 0 };
  for (const [is, text] of parts) {
    if (!text) continue;
    const { rows, width } = wrap(text, is, most);
    face.lines.push({ is, text, rows });
    face.width = Math.max(face.width, width);
    face.height += rows * STYLES[is].height;
  }
  const hasBody = !item.test || face.lines.length > 1;
  const padding = isWay ? 6 : (item.test ? 8 : 0) + (hasBody ? 12 : 4) + 2;
  const blank = face.lines.length === 0 ? STYLES.text.height : 0;
  return { ...face, width: Math.max(face.width, 24) + (isWay ? 16 : 44), height: face.height + padding + blank };
}
