// Where everything in a block goes, from the top down: its own trees, its machine, the inside of one of its states,
// and the subtrees and behaviors that it defines.
import { isState, standsApart } from "../files/drawing";
import type { Item } from "../protocol";
import { type Layout, blank, cover, place } from "./geometry";
import { layOutMachine } from "./machines";
import { ROW_GAP, type Settings, branchesOf, cardOf, hang, headerOf } from "./trees";

export interface View extends Settings {
  peeked: ReadonlySet<number>;
}

const SECTION_GAP = 14;
const HEADING = 20;
const PADDING = 10;
const PARTS_WIDTH = 760;

const below = (layout: Layout): number => layout.height && layout.height + SECTION_GAP;

function addParts(into: Layout, text: string, parts: Item[], view: View): void {
  if (parts.length === 0) return;
  let [x, y] = [0, below(into) + HEADING];
  into.backdrops.push({ is: "heading", text, x, y: y - HEADING, width: 200, height: HEADING });
  for (const part of parts) {
    const card = cardOf(part, view, 230);
    if (x > 0 && x + card.width > PARTS_WIDTH) [x, y] = [0, into.height + 2 * ROW_GAP];
    const height = card.height + (view.isRun && part.children.some(isState) ? 16 : 0);
    const placed = {
      ...card,
      x,
      y,
      width: card.width + 14,
      height,
      reason: height > card.height ? ("inside" as const) : undefined,
    };
    into.cards.push(placed);
    cover(into, placed);
    x += placed.width + 2 * ROW_GAP;
  }
}

function addInside(into: Layout, state: Item, view: View): void {
  const inside = layOutBlock(state, view, false);
  if (inside.cards.length === 0) return;
  const y = below(into);
  const frame = {
    x: 0,
    y,
    width: Math.max(inside.width + 2 * PADDING, 200),
    height: inside.height + HEADING + PADDING + 4,
  };
  into.backdrops.push({ is: "inside", text: `Inside ${state.title}`, ...frame });
  place(into, inside, PADDING, y + HEADING + 4);
  cover(into, frame);
}

function layOutBlock(block: Item, view: View, hasHeader: boolean): Layout {
  const all = blank();
  if (hasHeader) cover(all, all.cards[all.cards.push(headerOf(block, view)) - 1]);
  const header = { x: 0, foot: all.height, indent: hasHeader ? 24 : 0 };
  for (const root of branchesOf(block)) hang(all, root, header, all.height && all.height + 2 * ROW_GAP, view);
  const states = block.children.filter(isState);
  if (states.length > 0) {
    const full = states.filter(({ children }) => children.length > 0);
    const chosen =
      states.find(({ id }) => view.peeked.has(id)) ?? full.find(({ initial }) => initial) ?? full.at(0) ?? states[0];
    const peeked = view.folded.has(chosen.id) ? undefined : chosen;
    place(all, layOutMachine(block, peeked, view), 0, below(all));
    if (peeked) addInside(all, peeked, view);
  }
  // A scenario's rules are inside its own card's item.
  const held = (item: Item): Item[] =>
    standsApart(item) ? [item] : /^(scenario|step)$/.test(item.role) ? item.children.flatMap(held) : [];
  const parts = Map.groupBy(block.children.flatMap(held), ({ kind }) => kind);
  addParts(all, "Behaviors", parts.get("behavior") ?? [], view);
  addParts(all, "Subtrees", parts.get("subtree") ?? [], view);
  addParts(all, "Rules that are written here", parts.get("rules") ?? [], view);
  return all;
}

export const layOut = (block: Item, view: View): Layout => layOutBlock(block, view, true);
