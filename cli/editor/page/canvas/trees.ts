// A tree grows to the right, and each branch has rows of its own, in the order of the file. So a node that is added
// only moves what is below it.
import type { Item } from "../protocol";
import { captionOf } from "./captions";
import { type Card, type Layout, cover } from "./geometry";
import { ROW, sizeOf } from "./measure";

export interface Settings {
  folded: ReadonlySet<number>;
  /** Cards have room for reasons and scores. */
  isRun: boolean;
}

export const ROW_GAP = 5;
const COLUMN_GAP = 28;
const WIDEST = { leaf: 340, branch: 256, header: 560 };
const DECORATORS = /^(invert|succeed|fail|repeat|retry|timeout|cooldown|every|limit|each|if)$/;

export const branchesOf = (item: Item): Item[] =>
  item.children.filter((each) => each.role !== "block" && each.role !== "transition");
const countIn = (item: Item): number => item.children.reduce((sum, child) => sum + 1 + countIn(child), 0);

/** An `else`, a clean-up, or a `then` after the node's own work. These hang below their card. */
const isAside = (parent: Item, { side }: Item): boolean =>
  side === "else" || side === "finally" || (side === "then" && parent.lists?.[0] !== "then");

export function cardOf(item: Item, { folded, isRun }: Settings, most: number, isOpen = false): Card {
  const caption = captionOf(item, isOpen);
  const canFold = item.role !== "block" && branchesOf(item).length > 0;
  const hidden = canFold && folded.has(item.id) ? countIn(item) : 0;
  return { item, caption, x: 0, y: 0, ...sizeOf(caption, most, isRun), hidden, canFold };
}

interface Stack {
  cards: Card[];
  children: Item[];
  asides: Item[];
  width: number;
}

/** A decorator or a guard with one child sits on that child's card. */
function stackOf(top: Item, settings: Settings): Stack {
  const items = [top];
  const asides: Item[] = [];
  let children: Item[] = [];
  for (const item of items) {
    const all = settings.folded.has(item.id) ? [] : branchesOf(item);
    children = all.filter((child) => !isAside(item, child));
    asides.unshift(...all.filter((child) => isAside(item, child)));
    if (item.role === "node" && DECORATORS.test(item.kind) && children.length === 1) items.push(children[0]);
  }
  const most =
    top.role === "step" || top.role === "scenario" ? WIDEST.header : children.length > 0 ? WIDEST.branch : WIDEST.leaf;
  const cards = items.map((item, i): Card => {
    const card = { ...cardOf(item, settings, most), isUnder: i > 0, isOver: i < items.length - 1 };
    if (children.length === 0) return { ...card, reason: "beside" };
    const hasReason = settings.isRun && (item.guard !== undefined || /^(cooldown|every)$/.test(item.kind));
    return hasReason
      ? { ...card, reason: "inside", height: card.height + ROW.line, width: Math.max(card.width, 190) }
      : card;
  });
  return { cards, children, asides, width: Math.max(...cards.map((card) => card.width)) };
}

function wireLabel(parent: Item, child: Item, index: number): string | undefined {
  if (child.side?.startsWith("slots/")) return child.side.slice("slots/".length);
  const isInTurn = (parent.kind === "sequence" || parent.kind === "selector") && child.score === undefined;
  return (isInTurn && !parent.flags?.includes("shuffle")) || child.role === "step" ? String(index + 1) : undefined;
}

const anchorOf = (y: number): number => y + ROW.head / 2 + 1;

/** Gives the bottom of all that it has placed. */
function placeStack(into: Layout, stack: Stack, x: number, y: number, settings: Settings): number {
  let foot = y + 1;
  for (const card of stack.cards) {
    into.cards.push(Object.assign(card, { x, y: foot - 1, width: stack.width }));
    foot += card.height - 1;
    cover(into, card);
  }
  const parent = stack.cards[stack.cards.length - 1].item;
  const stacks = stack.children.map((child) => stackOf(child, settings));
  const labels = stack.children.map((child, i) => wireLabel(parent, child, i));
  // Siblings that go on are as wide as each other, so that their children line up.
  const inner = stacks.filter((each) => each.children.length > 0);
  const width = inner.reduce((widest, each) => Math.max(widest, each.width), 0);
  for (const each of inner) each.width = width;
  const bus = x + stack.width + 10;
  const longest = labels.reduce((most, label) => Math.max(most, Math.min(label?.length ?? 0, 10)), 0);
  const column = x + stack.width + Math.max(COLUMN_GAP, 19 + 6 * longest);
  let bottom = y - ROW_GAP;
  stacks.forEach((child, i) => {
    const top = bottom + ROW_GAP + (i > 0 && child.children.length + stacks[i - 1].children.length > 0 ? 3 : 0);
    const points = [
      { x: x + stack.width, y: anchorOf(y) },
      { x: bus, y: anchorOf(y) },
      { x: bus, y: anchorOf(top) },
      { x: column, y: anchorOf(top) },
    ];
    into.wires.push({ item: stack.children[i], points, label: labels[i] });
    bottom = placeStack(into, child, column, top, settings);
  });
  bottom = Math.max(bottom, foot);
  for (const aside of stack.asides)
    bottom = hang(into, aside, { x, foot, indent: 58, label: aside.side }, bottom + ROW_GAP, settings);
  return bottom;
}

/** Places a tree below a card, with a wire from that card's foot. Gives its bottom. */
export function hang(
  into: Layout,
  root: Item,
  { x, foot, indent, label }: { x: number; foot: number; indent: number; label?: string },
  y: number,
  settings: Settings,
): number {
  const points = [
    { x: x + 10, y: foot },
    { x: x + 10, y: anchorOf(y) },
    { x: x + indent, y: anchorOf(y) },
  ];
  if (indent > 0) into.wires.push({ item: root, points, label });
  return placeStack(into, stackOf(root, settings), x + indent, y, settings);
}

export const headerOf = (block: Item, settings: Settings): Card => ({
  ...cardOf(block, settings, WIDEST.header, true),
  canFold: false,
  hidden: 0,
});
