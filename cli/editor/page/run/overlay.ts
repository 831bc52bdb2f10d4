// What is drawn over the cards: the results of one moment, or how often the scenarios reached each branch.
import { create } from "zustand";
import { type Moment, type Result, type Shown, pictureOf } from "../../../viewer/trace.js";
import { withShortNumbers } from "../../../viewer/values.js";
import { type Drawing, isState, placeKey } from "../files/drawing";
import type { Item, PlacedItem } from "../protocol";
import { editor, useEditor } from "../store";
import { type PlacedOutline, shownMoment, useRecording } from "./recording";
import { ownVersion, usePictures, versionFor } from "./versions";

export interface CardMark {
  result: Result;
  /** The reason that fits under the card, and all that there is to say. */
  why: string | undefined;
  details: string[];
  /** It is running, though its result may say that its else is. */
  isLive?: boolean;
}

export interface Reach {
  count: number;
  isMissed: boolean;
  remark?: string;
}

export const useOverlay = create<{
  marks?: Map<number, CardMark>;
  scores?: Map<number, string>;
  coverage?: Map<number, Reach>;
}>(() => ({}));

export const isBlockKind = (kind: string): boolean => kind === "rules" || kind === "state" || kind === "behavior";

let last: { outline: PlacedOutline; drawing: Drawing; pictures: number; items: Map<PlacedItem, Item> } | undefined;

/** The item of the shown file that each item of the outline was compiled from. */
export function itemsOf(outline: PlacedOutline): Map<PlacedItem, Item> {
  const { drawing, path } = editor();
  const pictures = usePictures.getState().count;
  if (!drawing) return new Map();
  if (last?.outline === outline && last.drawing === drawing && last.pictures === pictures) return last.items;
  const versions = outline.sources.map((source) =>
    source.path !== path
      ? undefined
      : source.version === drawing.version
        ? ownVersion(drawing)
        : versionFor(drawing, path, source.text),
  );
  const items = new Map<PlacedItem, Item>();
  const held = new Map(drawing.items.flatMap(({ heldAs, address }) => (heldAs ? [[heldAs, address]] : [])));
  for (const each of outline.items) {
    const place = (start: string): string => placeKey(isBlockKind(each.kind), start + (each.address ?? ""));
    const source = outline.sources[each.source ?? -1] as PlacedOutline["sources"][number] | undefined;
    // What is from another file may be drawn here as inherited.
    const item =
      source && source.path !== path
        ? drawing.at(place(held.get(source.path) ?? source.version))
        : versions[each.source ?? -1]?.itemAt(place(""));
    // A handler has the place of its first node.
    const own = each.kind === "handler" ? drawing.parentOf(item) : item;
    if (own) items.set(each, own);
  }
  last = { outline, drawing, pictures, items };
  return items;
}

const isUnderWay = (result: Result): boolean => result === "running" || result === "active";

function addTo(marks: Map<number, CardMark>, id: number, shown: Shown, isInner: boolean): void {
  const reasons = shown.visits.flatMap((visit) => visit.texts);
  const effects = shown.effects.flatMap(({ kind, text }) =>
    kind === "event" ? [] : kind === "same" ? `${text}, as it was` : text,
  );
  const halt = shown.haltedBy ? [`halted by ${shown.haltedBy}`] : [];
  const mark = marks.get(id) ?? { result: shown.result, why: undefined, details: [] };
  // A subtree's node may run for several callers, and the one that is under way matters most.
  if (!isInner && isUnderWay(shown.result)) mark.result = shown.result;
  // The card has the condition's name already.
  const reason = shown.visits.at(-1)?.texts[0]?.replace(/^\S+ is (true|false), because /, "");
  // The scores are on the branches, and of a loop's items the last matters. A write says more than its condition.
  const done = shown.effects[0]?.kind === "item" ? effects.slice(-1) : effects.slice(0, 4);
  const own = reason?.startsWith("scores: ") ? [] : done.length > 0 ? done : (reason ?? []);
  const why = withShortNumbers([own, halt].flat().join("; "));
  if (why && (!mark.why || halt.length > 0)) mark.why = mark.why && halt.length > 0 ? halt[0] : why;
  mark.details.push(...halt, ...reasons.slice(0, 40), ...effects.slice(0, 40));
  marks.set(id, mark);
}

/** By the ids of the shown file's items. */
export function marksAt(moment: Moment): Map<number, CardMark> {
  const outline = moment.outline as PlacedOutline;
  const picture = pictureOf(moment);
  const items = itemsOf(outline);
  const marks = new Map<number, CardMark>();
  const active = new Set<number | undefined>(moment.active);
  for (const [each, item] of items) {
    const shown = picture.get(each.number ?? -1);
    if (shown) addTo(marks, item.id, shown, items.get(outline.items[each.parent ?? -1]) === item);
    if (active.has(each.number)) Object.assign(marks.get(item.id) ?? {}, { isLive: true });
  }
  // A block that is drawn closed says which of its states is active.
  for (const item of new Set(items.values())) {
    const mark = item.role === "block" ? marks.get(item.id) : undefined;
    if (mark)
      mark.why = item.children.find((child) => isState(child) && marks.get(child.id)?.result === "active")?.title;
  }
  return marks;
}

function scoresAt(moment: Moment): Map<number, string> {
  const outline = moment.outline as PlacedOutline;
  const items = itemsOf(outline);
  const cardOf = (number: number): Item | undefined => items.get(outline.byNumber.get(number) as PlacedItem);
  return new Map(
    [...moment.scores].flatMap(([number, score]) => (cardOf(number) ? [[cardOf(number)?.id ?? 0, score]] : [])),
  );
}

function showMarks(): void {
  const { mode } = editor();
  const moment = mode === "try" || mode === "debug" ? shownMoment() : undefined;
  const marks = moment && itemsOf(moment.outline as PlacedOutline).size > 0 ? marksAt(moment) : undefined;
  if (marks ?? useOverlay.getState().marks) useOverlay.setState({ marks, scores: marks && moment && scoresAt(moment) });
}

useRecording.subscribe(
  (now, before) => void ((shownMoment(now) !== shownMoment(before) || now.count !== before.count) && showMarks()),
);
useEditor.subscribe(
  (now, before) => void ((now.drawing !== before.drawing || now.mode !== before.mode) && showMarks()),
);
usePictures.subscribe(showMarks);
