// The pieces of a layout.
import type { Item } from "../protocol";
import type { Caption } from "./captions";
import type { Size } from "./measure";

export interface Point {
  x: number;
  y: number;
}

export type Box = Point & Size;

export interface Card extends Box {
  item: Item;
  caption: Caption;
  /** How many things its fold hides. */
  hidden: number;
  canFold: boolean;
  /** Whether it touches a decorator above it, and what it governs below. */
  isUnder?: boolean;
  isOver?: boolean;
  /** Where the reason for its result goes in a run. */
  reason?: "beside" | "inside";
  /** Of a transition: its place among those of its machine. The first that is due is taken. */
  order?: number;
  /** Of a state: its inside is drawn below its machine. */
  isPeeked?: boolean;
}

export interface Wire {
  /** The child that it leads to, or the transition that it is. */
  item: Item;
  points: Point[];
  label?: string;
}

/** What is drawn and is no item: where the transitions from any state start, a heading, or a state's inside. */
export interface Backdrop extends Box {
  is: "anywhere" | "heading" | "inside";
  text: string;
}

export interface Layout extends Size {
  cards: Card[];
  wires: Wire[];
  backdrops: Backdrop[];
}

export const blank = (): Layout => ({ cards: [], wires: [], backdrops: [], width: 0, height: 0 });

export function cover(layout: Layout, box: Box): void {
  layout.width = Math.max(layout.width, box.x + box.width);
  layout.height = Math.max(layout.height, box.y + box.height);
}

export function place(into: Layout, part: Layout, x: number, y: number): void {
  const moved = <T extends Point>(each: T): T => ({ ...each, x: each.x + x, y: each.y + y });
  for (const card of part.cards) into.cards.push(moved(card));
  for (const box of part.backdrops) into.backdrops.push(moved(box));
  for (const wire of part.wires) into.wires.push({ ...wire, points: wire.points.map(moved) });
  cover(into, { ...part, x, y });
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}
