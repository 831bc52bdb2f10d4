// What is drawn over the cards: the results of one moment, or how often the scenarios reached each branch.
import { create } from "zustand";
import { type Moment, type Result, type Shown, pictureOf } from "../../../viewer/trace.js";
import { type Drawing, placeKey } from "../files/drawing";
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

export const useOverlay = create<{ marks?: Map<number, CardMark>; coverage?: Map<number, Reach> }>(() => ({}));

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
  for (const each of outline.items) {
    const place = (start: string): string => placeKey(isBlockKind(each.kind), start + (each.address ?? ""));
    const source = outline.sources[each.source ?? -1] as PlacedOutline["sources"][number] | undefined;
    // What is from another file may be drawn here as inherited.
    const item =
      source && source.path !== path
        ? drawing.at(place(source.version))
        : versions[each.source ?? -1]?.itemAt(place(""));
    // A handler has the place of its first node.
    const own = each.kind === "handler" ? drawing.parentOf(item) : item;
    if (own) items.set(each, own);
  }
  last = { outline, drawing, pictures, items };
  return items;
}

const isUnderWay = (result: Result): boolean => result === "running" || result === "active";

/** Cut and not rounded, so that 24.9999999 never reads as 25. */
export const withShortNumbers = (text: string): string =>
  text.replace(/(?<=(^|[ (:[,])-?\d+\.0*\d{3})\d{4,}(?![\de])/g, "…");

function addTo(marks: Map<number, CardMark>, id: number, shown: Shown, isInner: boolean): void {
  const reasons = shown.visits.flatMap((visit) => visit.texts);
  const effects = shown.effects.filter(({ kind }) => kind === "write" || kind === "error").map(({ text }) => text);
  const mark = marks.get(id) ?? { result: shown.result, why: undefined, details: [] };
  // A subtree's node may run for several callers, and the one that is under way matters most.
  if (!isInner && isUnderWay(shown.result)) mark.result = shown.result;
  // The card has the condition's name already.
  const reason = shown.visits.at(-1)?.texts[0]?.replace(/^\S+ is (true|false), because /, "");
  mark.why ??= withShortNumbers(reason ?? effects.join("; ")) || undefined;
  mark.details.push(...reasons.slice(0, 40), ...effects.slice(0, 40));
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
  return marks;
}

function showMarks(): void {
  const { mode } = editor();
  const moment = mode === "try" || mode === "debug" ? shownMoment() : undefined;
  const marks = moment && itemsOf(moment.outline as PlacedOutline).size > 0 ? marksAt(moment) : undefined;
  if (marks ?? useOverlay.getState().marks) useOverlay.setState({ marks });
}

useRecording.subscribe(
  (now, before) => void ((shownMoment(now) !== shownMoment(before) || now.count !== before.count) && showMarks()),
);
useEditor.subscribe(
  (now, before) => void ((now.drawing !== before.drawing || now.mode !== before.mode) && showMarks()),
);
usePictures.subscribe(showMarks);
