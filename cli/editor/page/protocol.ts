// What the page and its server say to each other. An address is a JSON Pointer into a file, and a range counts in
// UTF-16 units of its text.
import type { Call, Item as OutlineItem, Mark } from "../../viewer/trace.js";
import type { Group } from "../../viewer/values.js";

export interface Range {
  from: number;
  to: number;
}

export interface Location {
  path: string;
  address: string;
}

/** The few words on a card, in the file's own formulas. An empty `guard` is one that only a sentence can say. */
interface Caption {
  subject?: string;
  detail?: string;
  guard?: string;
  score?: string;
  flags?: string[];
  rows?: string[];
}

/** `owner` is the address of its table. One that is inherited has the `path` of the file that it is written in. */
export interface Variable {
  name: string;
  owner: string;
  address: string;
  typed: string;
  path?: string;
}

/** One thing that is drawn. */
export interface Item extends Range, Caption {
  /** The page's own. It stays the same through edits. */
  id: number;
  role: "block" | "list" | "node" | "transition" | "file" | "scenario" | "step";
  kind: string;
  address: string;
  children: Item[];
  /** Fingerprints of its own keys, and of all that is in it. */
  own: string;
  whole: string;
  title?: string;
  test?: string;
  text?: string;
  facts?: string[];
  note?: string;
  about?: string;
  disabled?: boolean;
  /** The paths from it to the lists that it may have, the usual one first; and the one of its parent's that it is in. */
  lists?: string[];
  side?: string;
  target?: Location;
  /** Where it is written, if the file inherits it, and the `key` that leads to the whole part. Its range is -1. */
  inherited?: Location & { key: string };
  initial?: boolean;
  origins?: string[];
  goal?: string;
  variables?: Variable[];
  /** Of a file that a scenario holds: the path that the rules know it by. */
  heldAs?: string;
}

export interface Problem extends Range {
  path: string;
  line: number;
  message: string;
  fix: string;
  isError: boolean;
  fixes: { title: string; changes: (Range & { insert: string })[] }[];
}

export interface Picture {
  version: string;
  root: Item;
  isBroken?: boolean;
  problems?: Problem[];
}

/** `owner` is the address of the object or list that has it. One that is absent has no range. */
export interface Field extends Partial<Range> {
  is: "group" | "text" | "flag" | "choice" | "fixed";
  address: string;
  owner: string;
  key: string;
  help: string;
  typed?: string;
  code?: boolean;
  hint?: string;
  choices?: string[];
  removable?: boolean;
  renames?: "key" | "symbol";
  fields?: Field[];
  adds?: "key" | "name" | "item";
  offers?: Field[];
}

export interface Offer {
  group: string;
  kind: string;
  label: string;
  about: string;
  text: string;
}

export interface Suggestion {
  label: string;
  detail: string;
  info: string;
  text: string;
  replaces: number;
}

export interface Owner {
  owner: string;
  block?: boolean;
}

/** A place in a list of nodes. With no index, its end. */
export interface Gap extends Owner {
  key: string;
  index?: number;
}

/** What was copied. `text` is for the clipboard, and the rest is the server's own. */
export interface Clip {
  text: string;
  states?: object[];
}

export type Change =
  | { do: "paste"; clip: Clip; into: Gap | undefined; machine: Owner; around: string; top: string }
  | { do: "insert"; into: Gap; text: string }
  | { do: "move"; address: string; into: Gap }
  | { do: "removeNode" | "removePart" | "removeKey"; address: string }
  | { do: "wrap" | "changeKind"; address: string; text: string }
  | { do: "extract" | "renameKey"; address: string; name: string }
  | { do: "override"; key: string }
  | { do: "trigger"; address: string; trigger: string }
  | (Owner & { do: "define"; table: string; name: string })
  | (Owner & { do: "connect"; from: string; to: string; guard?: string })
  | (Owner & { do: "set"; key: string; typed?: string; json?: string })
  | (Owner & { do: "add"; key?: string; name?: string });

export interface ValueChange {
  group: Group;
  keys: string[];
  typed: string;
  owner?: number;
}

export interface Source {
  path: string;
  version: string;
  text: string;
}

export type PlacedItem = OutlineItem & { source?: number; address?: string; task?: string };
export type SeenCall = Call & { serial: number };

/** The calls since the last news. */
export interface News {
  last: number;
  rules: Record<string, { items: PlacedItem[]; sources: Source[] }>;
  marks: Mark[];
  calls: SeenCall[];
}

export interface Question {
  serial: number;
  numbers: number[];
}

export interface StandIn {
  ticks?: number;
  result?: string;
}

/** With `at`, all after the call of that serial is dropped first. */
export type Order = { entity?: number; at?: number; isSpawn?: boolean } & (
  | { do: "start"; path: string; formerPath?: string; scenario?: Location; failedAt?: FailedAt }
  | { do: "replay" | "restart" | "look" | "fixed" }
  | { do: "tick"; count: number }
  | { do: "dt" | "seed"; value: number }
  | ({ do: "set" } & ValueChange)
  | { do: "assume"; name: string; typed: string }
  | { do: "cast"; name: string; standIn?: StandIn }
  | { do: "send" | "attach" | "detach"; name: string; data: Record<string, string> }
  | { do: "finish"; name: string; result: string; data: Record<string, string> }
);

export interface TryState {
  rules: string;
  isLoaded: boolean;
  /** The run has been played again, so `news` starts from its beginning. */
  isNew: boolean;
  /** One that came up in the run has the last tick on which it did. */
  problems: { text: string; isError: boolean; tick?: number }[];
  entities: number;
  dt: number;
  seed: number;
  /** Nothing has happened yet, but for behaviors being attached. */
  isAtStart: boolean;
  /** The serial of the last call at the failure that was asked for. */
  failedAt?: number;
  /** Each with its outputs or data, and a first value for those. */
  tasks: Record<string, Record<string, string>>;
  events: Record<string, Record<string, string>>;
  standIns: Record<string, StandIn | StandIn[]>;
  behaviors: Record<string, Location & { options: Record<string, string> }>;
  /** What the game answers, each from the call of that serial on. */
  answers: { name: string; typed: string; from: number }[];
  reads: Record<"entity" | "game", [string[], string][]>;
  news: string;
  seen?: string;
}

export interface FailedAt {
  step: number;
  tick: number;
  entity: number;
}

export type Verdict = Location & {
  rules: string;
  name: string;
  failure: string;
  warnings: string;
  failedAt?: FailedAt;
};

export interface TestResults {
  verdicts: Verdict[];
  coverage: (Location & { what: string; count: number })[];
}

export interface FileInfo {
  kind: "rules" | "scenario" | "other";
  stamp: string;
  draft?: boolean;
}

export interface Game {
  id: string;
  name: string;
  folder: string;
}

export interface GameRequest {
  agent?: string;
  /** Those that were picked earlier, whose recordings go on. */
  before?: string[];
  recording?: number;
  after?: number;
  filter?: string;
  breakpoints?: object[];
  do?: "pause" | "resume" | "step";
  change?: ValueChange;
  why?: Question;
  /** Asks what is wrong with the conditions of the breakpoints. */
  check?: boolean;
}

export interface GameAnswer {
  gone?: boolean;
  busy?: boolean;
  paused?: boolean;
  total?: number;
  unwatched?: number;
  /** What is wrong with the way that the game lists its agents. */
  misuse?: string;
  agents?: [string, string][];
  stop?: { count: number; agent: string; id: string; serial: number; problem: string };
  refusal?: string;
  /** Why the game did not take the file that it last read. */
  loadError?: string;
  mistakes?: Record<string, string>;
  seen?: string;
  file?: string;
  recording?: number;
  news?: string;
  why?: string[];
}

/** Unsaved work. `base` is the text on disk that it was made from, or null for a new file. */
export interface Draft {
  name: string;
  text: string | null;
  base: string | null;
  time: number;
}

/** For each method, what it takes and what it gives. */
export interface Requests {
  hello: [object, { page: number; folder: string; first: string }];
  files: [{ wait: number }, { files: Record<string, FileInfo>; games: Game[] }];
  game: [{ wait: number; id: string; request: GameRequest }, GameAnswer];
  texts: [object, null];
  rescan: [object, null];
  lsp: [{ message: string }, string[]];
  read: [{ path: string }, { text: string | null; draft: Draft | null; uri: string }];
  save: [{ path: string; text: string; base: string | null }, boolean];
  putAside: [{ path: string; text: string }, string];
  breakpoints: [{ keep?: object[] }, unknown];
  picture: [{ path: string; text?: string }, Picture];
  form: [Location & { block: boolean }, Field | null];
  complete: [{ path: string; change: Change }, Suggestion[]];
  palette: [Location, Offer[]];
  copy: [{ path: string; addresses: string[]; areStates: boolean }, Clip];
  uses: [Location, (Range & { path: string; line: number; text: string })[]];
  /** With a name, that text; with none, all the names. */
  aside: [{ name?: string }, string | string[]];
  moveFile: [{ path: string; to: string }, Record<string, string>];
  removeFile: [{ path: string }, string];
  namers: [{ path: string }, string[]];
  change: [{ path: string; change: Change }, { text: string; address: string; brought?: string[] }];
  rename: [Location & { name: string; inValue: boolean }, Record<string, string>];
  test: [{ path: string }, TestResults];
  try: [{ order: Order | ({ do: "why" } & Question) }, TryState | string[]];
  keep: [{ name: string }, { path: string; text: string }];
}
