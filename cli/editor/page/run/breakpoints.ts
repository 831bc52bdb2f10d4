// Breakpoints belong to the page. Each follows its item through edits, and the server keeps them.
import { create } from "zustand";
import { labelOf } from "../canvas/captions";
import { type Document, documents } from "../files/documents";
import { isState, placeOf } from "../files/drawing";
import type { Item } from "../protocol";
import { ask } from "../server";
import { attempt, editor, useEditor } from "../store";
import { useRecording } from "./recording";
import { ownVersion, versionFor } from "./versions";

export interface Breakpoint {
  id: string;
  path: string;
  /** The name of an event, in the rules that the file is part of. */
  event?: string;
  /** The item's id, if the file has it; and what finds it again in a page that has just been opened. */
  item?: number;
  place?: string;
  own?: string;
  label: string;
  condition: string;
  isOn: boolean;
  anyAgent: boolean;
}

export const useBreakpoints = create<{ all: Breakpoint[] }>(() => ({ all: [] }));

const lasting = (all: Breakpoint[]): Breakpoint[] => all.map((each) => ({ ...each, item: undefined }));

function setAll(all: Breakpoint[]): void {
  const before = useBreakpoints.getState().all;
  if (JSON.stringify(all) === JSON.stringify(before)) return;
  useBreakpoints.setState({ all });
  if (JSON.stringify(lasting(all)) !== JSON.stringify(lasting(before)))
    attempt(ask("breakpoints", { keep: lasting(all) }));
}

export async function restoreBreakpoints(): Promise<Breakpoint[]> {
  const found = await ask("breakpoints", {});
  useBreakpoints.setState({ all: Array.isArray(found) ? (found as Breakpoint[]) : [] });
  return useBreakpoints.getState().all;
}

export const canBreakOn = (item: Item): boolean =>
  (item.role === "node" && item.kind !== "note") || item.role === "transition" || isState(item) || item.kind === "on";

const anchoredTo = (item: Item) => ({
  item: item.id,
  place: placeOf(item),
  own: item.own,
  label: isState(item) ? `state ${item.title}` : labelOf(item),
});

function add(what: Pick<Breakpoint, "label"> & Partial<Breakpoint>): void {
  setAll([
    ...useBreakpoints.getState().all,
    { id: crypto.randomUUID(), path: editor().path, condition: "", isOn: true, anyAgent: false, ...what },
  ]);
}

export function breakOnEvent(event: string): void {
  add({ event, label: `event ${event}` });
}

export function toggleBreakpoint(item: Item): void {
  const old = useBreakpoints
    .getState()
    .all.find(
      (each) =>
        each.item === item.id || (item.role === "list" && each.event === item.title && each.path === editor().path),
    );
  if (old) updateBreakpoint(old.id, undefined);
  else if (item.role === "list") breakOnEvent(item.title ?? "");
  else add(anchoredTo(item));
}

/** With no changes it is removed. */
export function updateBreakpoint(id: string, changes: Partial<Breakpoint> | undefined): void {
  setAll(
    useBreakpoints.getState().all.flatMap((each) => (each.id !== id ? each : changes ? { ...each, ...changes } : [])),
  );
}

function itemFor({ item, place = "", own }: Breakpoint, { drawing }: Document): Item | undefined {
  const there = drawing?.at(place);
  if (drawing?.get(item) ?? there?.own === own) return drawing?.get(item) ?? there;
  const alike = drawing?.items.filter((each) => each.own === own && canBreakOn(each)) ?? [];
  return alike.length === 1 ? alike[0] : undefined;
}

export function followEdits(): void {
  setAll(
    useBreakpoints.getState().all.map((each) => {
      const file = documents.get(each.path);
      if (each.event || !file?.drawing) return each;
      const item = itemFor(each, file);
      return { ...each, ...(item ? anchoredTo(item) : { item: undefined }) };
    }),
  );
}

useEditor.subscribe((now, before) => {
  const [from, to] = (now.movedFile !== before.movedFile && now.movedFile) || [];
  if (from && to)
    setAll(useBreakpoints.getState().all.map((each) => (each.path === from ? { ...each, path: to } : each)));
  if (from ?? now.drawing !== before.drawing) followEdits();
});

/** Its place in each version of its file that a game may be running, now or after its next reload. */
export function placesOf({ path, event, item: itemId }: Breakpoint): { version: string; address: string }[] {
  const running = [...useRecording.getState().outlines.values()].at(-1)?.sources ?? [];
  const file = documents.get(path);
  const drawing = file?.drawing;
  const item = event ? drawing?.root : drawing?.get(itemId);
  if (!file || !drawing || !item) return [];
  const texts = [file.base, file.conflict, ...running.flatMap((each) => (each.path === path ? each.text : []))];
  const versions = [
    ownVersion(drawing),
    ...texts.flatMap((text) => (text ? (versionFor(drawing, path, text) ?? []) : [])),
  ];
  const places = new Map(versions.map(({ version, addressOf }) => [version, addressOf(item)]));
  return [...places].flatMap(([version, address]) => (address === undefined ? [] : { version, address }));
}

export function breakpointsForGame(): object[] {
  return useBreakpoints.getState().all.flatMap((breakpoint) => {
    const { id, path, event, condition, isOn, anyAgent } = breakpoint;
    const item = documents.get(path)?.drawing?.get(breakpoint.item);
    const places = isOn ? placesOf(breakpoint) : [];
    const kind = event ? "event" : item && isState(item) ? "state" : item?.role;
    return places.length > 0 ? { id, kind, event, condition, anyAgent, places } : [];
  });
}
