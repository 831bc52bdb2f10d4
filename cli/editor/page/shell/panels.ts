// Which panels are folded, and how large they are. Each mode has its own, and the browser keeps them.
import { create } from "zustand";
import { type Mode, editor, kept, useEditor } from "../store";

export type PanelName =
  | "left"
  | "right"
  | "files"
  | "variables"
  | "agents"
  | "selection"
  | "standIns"
  | "scenarios"
  | "breakpoints"
  | "events"
  | "text";

const usePanels = create<Record<string, boolean | undefined>>(() => ({}));

const isFoldedAtFirst = (mode: Mode, name: PanelName): boolean =>
  (name === "text" && mode !== "edit") || (name === "files" && mode === "debug");

export function restorePanels(): void {
  usePanels.setState(kept.get<Record<string, boolean>>("folded") ?? {});
}

export function useFolded(): (name: PanelName) => boolean {
  const all = usePanels();
  const mode = useEditor((now) => now.mode);
  return (name) => all[`${mode} ${name}`] ?? isFoldedAtFirst(mode, name);
}

/** With no choice, it changes over. */
export function foldPanel(name: PanelName, isFolded?: boolean): void {
  const key = `${editor().mode} ${name}`;
  const was = usePanels.getState()[key] ?? isFoldedAtFirst(editor().mode, name);
  if (was === isFolded) return;
  usePanels.setState({ [key]: !was });
  kept.set("folded", usePanels.getState());
}

/** Resolves once it is on the page. */
export function showPanel(side: "left" | "right", name: PanelName): Promise<void> {
  foldPanel(side, false);
  foldPanel(name, false);
  return new Promise((wake) => setTimeout(wake));
}
