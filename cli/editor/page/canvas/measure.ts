// The size of a card, worked out before it is drawn, so that a layout needs no page. The numbers match cards.css.
import type { Caption } from "./captions";

export interface Size {
  width: number;
  height: number;
}

export const ROW = { head: 22, strip: 19, line: 16 };

const FAMILY = "Inter, system-ui, sans-serif";
const FONTS = { head: `600 12.5px ${FAMILY}`, text: `12px ${FAMILY}`, flag: `600 10.5px ${FAMILY}` };
/** The icon, the paddings and the border. */
const MARGINS = 38;

const pen = document.createElement("canvas").getContext("2d");
const widths = new Map<string, number>();

function widthOf(whole: string, font: keyof typeof FONTS): number {
  const text = whole.slice(0, 120);
  let width = widths.get(font + text);
  if (width === undefined && pen) {
    if (widths.size > 50_000) widths.clear();
    pen.font = FONTS[font];
    widths.set(font + text, (width = Math.ceil(pen.measureText(text).width)));
  }
  return width ?? 0;
}

/** `most` does not cut the head or the flags. `hasScore` leaves room for a live one. */
export function sizeOf(
  { label, guard, head, detail, flags, lines, note }: Caption,
  most: number,
  hasScore: boolean,
): Size {
  const lead = flags.reduce((sum, flag) => sum + widthOf(flag, "flag") + 17, Math.min(widthOf(head, "head"), 280));
  const rows = [
    label ? widthOf(label.name, "head") + widthOf(label.score, "text") + (hasScore ? 40 : -8) : 0,
    widthOf(guard ?? "", "text"),
    lead + (detail ? widthOf(detail, "text") + 7 : 0),
    ...[...lines, note ?? ""].map((line) => widthOf(line, "text")),
  ];
  const strips = Number(!!label) + Number(guard !== undefined);
  const height =
    strips * ROW.strip + (head || flags.length ? ROW.head : 0) + (lines.length + Number(!!note)) * ROW.line;
  return {
    width: Math.max(Math.min(Math.max(...rows, 16) + MARGINS, most), lead + MARGINS),
    height: Math.max(height + (lines.length > 0 || note ? 2 : 0), ROW.head) + 2,
  };
}

/** A transition's words wrap, in up to four rows. */
export function wrappedSizeOf(text: string, most: number): Size {
  const space = widthOf(" ", "text");
  let [rows, row, widest] = [1, -space, 0];
  for (const word of text.slice(0, 300).split(" ")) {
    const width = Math.min(widthOf(word, "text"), most);
    if (row > 0 && row + space + width > most) [rows, row] = [rows + 1, -space];
    row += space + width;
    widest = Math.max(widest, row);
  }
  return { width: widest + 3, height: Math.min(rows, 4) * ROW.line };
}
