// What a drag would do where the pointer is. Nothing has a position of its own, so dragging a state draws a transition.
import { type Drawing, isState } from "../files/drawing";
import type { Change, Item } from "../protocol";
import { type Card, type Layout, type Point, overlaps } from "./geometry";

export interface Drop {
  card: Card;
  how: "before" | "after" | "inside" | "connect";
}

export function dropAt(layout: Layout, drawing: Drawing, dragged: Item, { x, y }: Point): Drop | undefined {
  const near = layout.cards.filter((card) => overlaps(card, { x: x - 10, y: y - 3, width: 20, height: 6 }));
  if (isState(dragged)) {
    const card = near.findLast(({ item }) => isState(item) && item !== dragged && drawing.connection(dragged, item));
    return card && { card, how: "connect" };
  }
  const card =
    near.findLast((each) => each.item.role !== "transition" && overlaps(each, { x, y, width: 0, height: 0 })) ??
    near.findLast(({ item }) => item.role !== "transition");
  if (!card || drawing.wayTo(card.item).includes(dragged)) return undefined;
  const share = (y - card.y) / card.height;
  const holdsNodes = drawing.gapIn(card.item) !== undefined;
  if (card.item.role !== "node") return holdsNodes ? { card, how: "inside" } : undefined;
  if (holdsNodes && share > 0.25 && share < 0.75) return { card, how: "inside" };
  return { card, how: share < 0.5 ? "before" : "after" };
}

/** Several keep their order: each goes in before the one that was dropped ahead of it, or after it. */
export const inOrderOfDrop = (drop: Drop, items: Item[]): Item[] => (drop.how === "after" ? items.toReversed() : items);

export function changeFor({ card, how }: Drop, dragged: Item, drawing: Drawing): Change | undefined {
  const target = drawing.get(card.item.id);
  if (!target) return undefined;
  if (how === "connect") return drawing.connection(dragged, target);
  const into = how === "inside" ? drawing.gapIn(target) : drawing.gapBeside(target, how === "after");
  return into && { do: "move", address: dragged.address, into };
}
