// What is shown and what is selected. The picture and the text each follow the other.
import type { Item, Location } from "../protocol";
import { attempt, editor, kept, setEditor, useEditor } from "../store";
import { markRange } from "../text/textView";
import { inTurn, load, onTextUpdate, shownDocument } from "./documents";
import { isState, placeKey, standsApart } from "./drawing";

export const selectedItem = (): Item | undefined => editor().drawing?.get(editor().selected);
export const shownBlock = ({ drawing, block } = editor()): Item | undefined => drawing?.get(block) ?? drawing?.root;

/** In the order of the file, and without those that are inside others of them. */
export function selectedItems(): Item[] {
  const { drawing, selected, alsoSelected } = editor();
  const isSelected = ({ id }: Item): boolean => id === selected || alsoSelected.has(id);
  const all = alsoSelected.size > 0 ? (drawing?.items.filter(isSelected) ?? []) : [selectedItem() ?? []].flat();
  return all.filter((item) => !drawing?.wayTo(item).slice(1).some(isSelected));
}

/** These states take the place of any others of their machines. */
export function withPeeked(states: Item[]): ReadonlySet<number> {
  const { drawing, peeked } = editor();
  if (states.every(({ id }) => peeked.has(id))) return peeked;
  const machines = new Set(states.map((state) => drawing?.parentOf(state)));
  return new Set([
    ...[...peeked].filter((id) => !machines.has(drawing?.parentOf(drawing.get(id)))),
    ...states.map(({ id }) => id),
  ]);
}

/** The last is the one that the form shows. */
export function selectAll(items: Item[]): void {
  select(items.at(-1));
  setEditor({ alsoSelected: new Set(items.slice(0, -1).map(({ id }) => id)) });
}

export function toggleSelected(item: Item): void {
  const all = selectedItems().filter((each) => each !== shownBlock());
  if (all.length > 1 || all[0] !== item)
    selectAll(all.includes(item) ? all.filter((each) => each !== item) : [...all, item]);
}

/** It comes into view, out of any fold and in whatever block has it. */
export function select(item: Item | undefined, isFromText = false): void {
  const { drawing, folded } = editor();
  if (!drawing || !item) return;
  const way = drawing.wayTo(item);
  const shown = shownBlock();
  // A subtree or a behavior has a card in the block that defines it.
  const hasCard = (each: Item): boolean =>
    each === item && way.includes(shown as Item) && each !== drawing.root && !isFromText;
  const block = way.find((each) => each === shown || (standsApart(each) && !hasCard(each)));
  const hiding = new Set(way.slice(1).flatMap((each) => (folded.has(each.id) ? each.id : [])));
  setEditor({
    selected: item.id,
    alsoSelected: editor().alsoSelected.size > 0 ? new Set() : editor().alsoSelected,
    block: block?.id,
    peeked: withPeeked(way.filter(isState)),
    folded: hiding.size > 0 ? new Set([...folded].filter((id) => !hiding.has(id))) : folded,
  });
  markSelection(!isFromText);
}

function markSelection(scrolls: boolean): void {
  const open = shownDocument();
  const item = selectedItem();
  if (open?.isDrawn && open.drawing === editor().drawing)
    markRange(open.view, item === open.drawing?.root || item?.inherited ? undefined : item, scrolls);
}

function rememberView(): void {
  const { path, block, selected, trail } = editor();
  if (path) setEditor({ trail: [...trail.slice(-50), { path, block, selected }] });
}

/** Call it only inside `inTurn`. */
async function showFile(path: string, blank?: string): Promise<void> {
  const open = await load(path, blank);
  await open.draw();
  const { drawing, isBroken, problems } = open;
  if (path !== editor().path)
    setEditor({
      path,
      drawing,
      isBroken,
      problems,
      block: undefined,
      selected: drawing?.root.id,
      alsoSelected: new Set(),
      search: "",
    });
  kept.set("path", path);
}

export function openFile(path: string, blank?: string): Promise<void> {
  return inTurn(async () => {
    if (path !== editor().path) rememberView();
    await showFile(path, blank);
  });
}

/** Shows a block by itself. */
export function enter(block: Item): void {
  if (block !== shownBlock()) rememberView();
  setEditor({ block: block.id });
  select(block);
}

export function follow(target: Location, isBlock = true): Promise<void> {
  return inTurn(async () => {
    rememberView();
    await showFile(target.path);
    const item = editor().drawing?.at(placeKey(isBlock, target.address));
    if (isBlock) setEditor({ block: item?.id });
    select(item);
  });
}

/** Selects what stands at this offset of a file. */
export function showPlace(path: string, offset: number): Promise<void> {
  return inTurn(async () => {
    rememberView();
    await showFile(path);
    select(editor().drawing?.around(offset));
  });
}

export function goBack(): Promise<void> {
  return inTurn(async () => {
    const { trail } = editor();
    const view = trail.at(-1);
    if (!view) return;
    setEditor({ trail: trail.slice(0, -1) });
    await showFile(view.path);
    setEditor({ block: view.block });
    select(editor().drawing?.get(view.selected));
  });
}

export function setFolded(items: Item[], isFolded: boolean): void {
  const folded = new Set(editor().folded);
  for (const { id } of items) folded[isFolded ? "add" : "delete"](id);
  const hider = editor()
    .drawing?.wayTo(selectedItem())
    .findLast((each) => folded.has(each.id) && each !== shownBlock());
  setEditor({ folded, selected: hider?.id ?? editor().selected });
}

export function matchesOf(items: Item[], search: string): Item[] {
  const wanted = search.trim().toLowerCase();
  const words = (item: Item): string =>
    [
      item.kind,
      item.title,
      item.test,
      item.text,
      item.note,
      item.facts,
      item.guard,
      item.detail,
      item.score,
      item.rows,
    ].join("\n");
  return wanted ? items.filter((item) => words(item).toLowerCase().includes(wanted)) : [];
}

onTextUpdate((open, update) => {
  if (open !== shownDocument() || !update.selectionSet || !update.view.hasFocus) return;
  const toCursor = (): void => select(open.drawing?.around(open.view.state.selection.main.head), true);
  if (open.isDrawn) queueMicrotask(toCursor);
  else
    setTimeout(
      () => attempt(inTurn(() => open.draw()).then(() => void (open.isDrawn && open.view.hasFocus && toCursor()))),
      150,
    );
});

useEditor.subscribe((now, before) => {
  if (now.drawing === before.drawing || !now.drawing) return;
  // What was selected may have gone, and then the nearest thing above it is.
  const way = before.drawing?.wayTo(before.drawing.get(now.selected)) ?? [];
  if (!now.drawing.get(now.selected))
    setEditor({ selected: (way.find((each) => now.drawing?.get(each.id)) ?? now.drawing.root).id });
  markSelection(false);
});
