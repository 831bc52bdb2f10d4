import { create } from "zustand";
import type { Drawing } from "./files/drawing";
import type { FileInfo, Game, Problem } from "./protocol";

export type Mode = "edit" | "try" | "test" | "debug";

export interface View {
  path: string;
  block: number | undefined;
  selected: number | undefined;
}

interface Action {
  label: string;
  run: () => Promise<unknown>;
}

interface Editor extends View {
  connection: "starting" | "open" | "lost" | "replaced";
  isReady: boolean;
  folder: string;
  files: Record<string, FileInfo>;
  games: Game[];
  mode: Mode;
  /** The last that had no syntax error, of the file that is shown. */
  drawing: Drawing | undefined;
  isBroken: boolean;
  problems: Problem[];
  unsaved: string[];
  /** The files that have changed on disk under unsaved work. */
  conflicts: string[];
  /** Counts the changes of any text, and those of them that no field of a form made. */
  revision: number;
  outerRevision: number;
  trail: View[];
  /** What is selected besides `selected`. */
  alsoSelected: ReadonlySet<number>;
  folded: ReadonlySet<number>;
  /** For each machine, the state whose inside is drawn. */
  peeked: ReadonlySet<number>;
  /** The last file that was renamed, with its new path. */
  movedFile?: [string, string];
  search: string;
  notice: { text: string; isError: boolean; action?: Action } | undefined;
  /** The field that is to get the focus once the form has it: its address, or "" for the first that is empty. */
  wantedField: string | undefined;
}

export const useEditor = create<Editor>(() => ({
  connection: "starting",
  isReady: false,
  folder: "",
  files: {},
  games: [],
  mode: "edit",
  path: "",
  block: undefined,
  selected: undefined,
  drawing: undefined,
  isBroken: false,
  problems: [],
  unsaved: [],
  conflicts: [],
  revision: 0,
  outerRevision: 0,
  trail: [],
  alsoSelected: new Set(),
  folded: new Set(),
  peeked: new Set(),
  search: "",
  notice: undefined,
  wantedField: undefined,
}));

export const { getState: editor, setState: setEditor } = useEditor;

export function tell(text: string, isError = false, action?: Action): void {
  // The name of a file keeps its case.
  setEditor({ notice: { text: text.replace(/^[a-z](?=[a-z]*\s)/, (first) => first.toUpperCase()), isError, action } });
}

/** Lets work go on by itself, and shows why if it fails. */
export function attempt(work: Promise<unknown> | void): void {
  void work?.catch((error: unknown) => {
    if (editor().connection === "open") tell(error instanceof Error ? error.message : String(error), true);
  });
}

/** What the browser keeps for this folder. It may have no room, or keep nothing. */
export const kept = {
  get<T>(key: string): T | undefined {
    try {
      return (JSON.parse(localStorage.getItem(`${editor().folder}\n${key}`) ?? "null") as T | null) ?? undefined;
    } catch {
      return undefined;
    }
  },
  set(key: string, value: unknown): boolean {
    try {
      if (value === undefined) localStorage.removeItem(`${editor().folder}\n${key}`);
      else localStorage.setItem(`${editor().folder}\n${key}`, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },
};
