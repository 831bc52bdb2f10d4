// Moving the selection with the arrow keys.
import { camera } from "../canvas/camera";
import { matchesOf, select, setFolded, shownBlock } from "../files/navigation";
import type { Item } from "../protocol";
import { editor } from "../store";

/** Each item that has a card, in the order of the picture. */
const inSight = (): Item[] => [
  ...new Set(camera.layout?.cards.map((card) => editor().drawing?.get(card.item.id) ?? card.item)),
];

/** Among its parent's children, and past the last of them to whatever comes next. */
export function walk(item: Item, step: 1 | -1): void {
  const { drawing } = editor();
  const all = inSight();
  const rest = step > 0 ? all.slice(all.indexOf(item) + 1) : all.slice(0, all.indexOf(item)).reverse();
  const sibling = rest.find((each) => drawing?.parentOf(each) === drawing?.parentOf(item));
  const outside = rest.find((each) => !drawing?.wayTo(each).includes(item));
  select(sibling ?? outside ?? (item === shownBlock() ? rest[0] : undefined));
}

export function walkIn(item: Item): void {
  if (editor().folded.has(item.id)) setFolded([item], false);
  else select(inSight().find((each) => editor().drawing?.parentOf(each) === item));
}

export function walkOut(item: Item): void {
  if (item !== shownBlock()) select(editor().drawing?.parentOf(item));
}

export function nextMatch(step: 1 | -1): void {
  const { drawing, search, selected } = editor();
  const matches = matchesOf(drawing?.items ?? [], search);
  const at = matches.findIndex((item) => item.id === selected);
  select(matches.at((at < 0 && step < 0 ? -1 : at + step) % matches.length));
}
