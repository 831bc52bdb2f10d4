// All that the editor can do. The keys, the toolbar and the menus are made from this one table.
import { redo, undo } from "@codemirror/commands";
import {
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  ArrowUpRight,
  Boxes,
  Braces,
  Circle,
  CircleDot,
  ClipboardPaste,
  Clock,
  Copy,
  Ear,
  EyeOff,
  FilePlus,
  FileText,
  FoldVertical,
  Group,
  Keyboard,
  LogIn,
  LogOut,
  Maximize,
  MoveRight,
  PackageOpen,
  PackagePlus,
  PanelLeft,
  PanelRight,
  RefreshCw,
  Pencil,
  Play,
  Plus,
  Puzzle,
  Redo2,
  Replace,
  RotateCcw,
  Save,
  Scissors,
  Search,
  Split,
  SquareDashed,
  StepBack,
  StepForward,
  Trash2,
  Undo2,
  UnfoldVertical,
  ZoomIn,
  ZoomOut,
  type LucideIcon,
} from "lucide-react";
import { LEAST_ZOOM, fit, zoomBy } from "../canvas/camera";
import type { Point } from "../canvas/geometry";
import { inTurn, shownDocument } from "../files/documents";
import { isState } from "../files/drawing";
import {
  enter,
  follow,
  goBack,
  selectAll,
  selectedItem,
  selectedItems,
  setFolded,
  shownBlock,
} from "../files/navigation";
import { discard, saveAll } from "../files/saving";
import type { Item } from "../protocol";
import { canBreakOn, toggleBreakpoint } from "../run/breakpoints";
import { playOrPause, stepBack, stepForward } from "../run/transport";
import { foldPanel, showPanel } from "../shell/panels";
import { type Mode, attempt, editor, setEditor } from "../store";
import * as author from "./authoring";
import { canCopy, copyByCommand, duplicate, paste } from "./clipboard";
import * as files from "./fileCommands";
import { finishTyping, focusCanvas } from "./focus";
import { type Option, pick } from "./Picker";
import { holdingKeys } from "./typeAhead";
import { walk, walkIn, walkOut } from "./walking";

export interface Command {
  label: string;
  icon?: LucideIcon;
  /** `Mod` is Ctrl, or on a Mac Command. */
  keys?: string;
  /** Whether it can be done to the selection. One without this needs no selection. */
  fits?: (item: Item) => boolean;
  /** It can be done to what is inherited too. */
  fitsInherited?: boolean;
  /** Its keys work wherever the focus is, and not only in the picture. */
  isGlobal?: boolean;
  isHidden?: boolean;
  /** It is done to all that is selected. Any other needs just one thing to be. */
  takesMany?: boolean;
  run: (item: Item, all: Item[]) => Promise<unknown> | void;
}

const any = (): boolean => true;
const isNode = (item: Item): boolean => item.role === "node";
const isOwnBlock = (item: Item): boolean => item.role === "block" && (item.lists?.length ?? 0) > 0;
const isOrdered = (item: Item): boolean => isNode(item) || item.role === "transition" || item.role === "step";
const blockOf = (item: Item): Item => editor().drawing?.blockOf(item) ?? item;
const inRules = (item: Item): boolean => blockOf(item).role === "block";
const hasLifetime = (item: Item): boolean =>
  inRules(item) && blockOf(item).kind !== "subtree" && isOwnBlock(blockOf(item));
const isRemovable = (item: Item): boolean => item !== editor().drawing?.root && (item.address !== "" || isNode(item));
const isCopyable = (): boolean => canCopy(selectedItems());
const isRunning = (): boolean => editor().mode === "try" || editor().mode === "debug";

const throughHistory = (step: typeof undo) => (): Promise<void> =>
  inTurn(async () => {
    const open = shownDocument();
    if (open) step(open.view);
    await open?.draw();
  });

function open(item: Item): Promise<void> | void {
  if (item.target) return follow(item.target);
  if (item.inherited) return follow(item.inherited, item.role === "block");
  if (item.role === "block" && item !== shownBlock()) return enter(item);
  setEditor({ wantedField: "" });
}

function foldAll(isFolded: boolean): void {
  const { drawing } = editor();
  const top = shownBlock();
  const isDeep = (item: Item): boolean =>
    item.children.length > 0 &&
    item.role !== "block" &&
    (drawing?.parentOf(item) !== top || top?.children.length !== 1);
  setFolded(drawing?.items.filter((item) => !isFolded || isState(item) || isDeep(item)) ?? [], isFolded);
}

const moving = (way: Parameters<typeof author.move>[1], label: string, icon: LucideIcon, arrow: string): Command => ({
  label,
  icon,
  keys: `Shift+Arrow${arrow}`,
  fits: way === "up" || way === "down" ? isOrdered : isNode,
  takesMany: true,
  run: (_, all) => author.move(all, way),
});
const walking = (way: string, run: (item: Item) => void): Command => ({
  label: way,
  keys: `Arrow${way}`,
  fits: any,
  fitsInherited: true,
  takesMany: true,
  isHidden: true,
  run,
});
const hook = (key: string, label: string, icon: LucideIcon): Command => ({
  label,
  icon,
  fits: (item) => item.role === "block" && hasLifetime(item),
  run: (item) => author.addNode(item, author.inside(key)),
});
const mode = (wanted: Mode, label: string, keys: string): Command => ({
  label,
  keys,
  isGlobal: true,
  run() {
    focusCanvas();
    setEditor({ mode: wanted });
  },
});

export const COMMANDS = {
  add: {
    label: "Add a node",
    icon: Plus,
    keys: "A",
    fits: (item) => isNode(item) || !!item.lists?.length,
    run: (item) => author.addNode(item, author.insideOrAfter),
  },
  addAfter: {
    label: "Add a node after it",
    icon: Plus,
    keys: "Shift+A",
    fits: (item) => isNode(item) && !!item.lists?.length,
    run: (item) => author.addNode(item, author.after),
  },
  addElse: {
    label: "Add to its else",
    icon: Split,
    fits: (item) => !!item.test,
    run: (item) => author.addNode(item, author.inside("else")),
  },
  addFinally: {
    label: "Add a clean-up (finally)",
    icon: LogOut,
    fits: isNode,
    run: (item) => author.addNode(item, author.inside("finally")),
  },
  fillSlot: {
    label: "Fill a slot",
    icon: SquareDashed,
    fits: (item) => item.kind === "subtree" && isNode(item) && !!item.lists?.length,
    run: async (item) => {
      const key = await pick({
        title: "Which slot",
        options: [...new Set(item.lists)].map((value) => ({ value, label: value.slice("slots/".length) })),
      });
      if (key) await author.addNode(item, author.inside(key));
    },
  },
  addStep: {
    label: "Add a step",
    icon: Plus,
    keys: "A",
    fits: (item) => item.role === "step" || item.role === "scenario",
    run: author.addStep,
  },
  wrap: {
    label: "Wrap it in…",
    icon: Group,
    keys: "W",
    fits: isNode,
    takesMany: true,
    run: (_, all) => author.wrap(all),
  },
  changeKind: {
    label: "Change its kind",
    icon: Replace,
    keys: "K",
    fits: isNode,
    run: author.changeKind,
  },
  reactive: {
    label: "Make it reactive, or not",
    icon: RefreshCw,
    keys: "R",
    fits: (item) => isNode(item) && (item.kind === "selector" || item.kind === "sequence"),
    run: author.toggleReactive,
  },
  disable: {
    label: "Disable or enable",
    icon: EyeOff,
    keys: "D",
    fits: (item) => isNode(item) || item.role === "transition",
    takesMany: true,
    run: (_, all) => author.toggleDisabled(all),
  },
  extract: { label: "Extract a subtree", icon: PackagePlus, keys: "X", fits: isNode, run: author.extract },
  connect: {
    label: "Add a transition",
    icon: MoveRight,
    keys: "T",
    fits: isState,
    fitsInherited: true,
    run: author.connect,
  },
  makeInitial: {
    label: "Start in this state",
    icon: CircleDot,
    keys: "I",
    fits: (item) => isState(item) && !item.initial,
    fitsInherited: true,
    run: author.makeInitial,
  },
  addState: {
    label: "Add a state",
    icon: Circle,
    keys: "S",
    fits: hasLifetime,
    run: (item) => author.define(author.machineFor(item), "states"),
  },
  addInnerState: {
    label: "Add a state inside it",
    icon: Circle,
    keys: "Shift+S",
    fits: (item) => isState(item),
    run: (item) => author.define(item, "states"),
  },
  addHandler: {
    label: "Handle an event",
    icon: Ear,
    keys: "H",
    fits: hasLifetime,
    run: (item) => author.define(blockOf(item), "on"),
  },
  addEnter: hook("enter", "Do something on entering", LogIn),
  addExit: hook("exit", "Do something on leaving", LogOut),
  addFixed: hook("fixed", "Do something on each fixed tick", Clock),
  addSubtree: {
    label: "Define a subtree",
    icon: Boxes,
    fits: isOwnBlock,
    run: (item) => author.define(item, "subtrees"),
  },
  addBehavior: {
    label: "Define a behavior",
    icon: Puzzle,
    fits: (item) => item.role === "block" && hasLifetime(item),
    run: (item) => author.define(item, "behaviors"),
  },
  rename: {
    label: "Rename",
    icon: Pencil,
    keys: "F2",
    fits: (item) => item.role !== "file" && (item.role !== "list" || item.kind === "on"),
    run: author.rename,
  },
  open: {
    label: "Open it, or edit its keys",
    icon: ArrowUpRight,
    keys: "Enter",
    fits: any,
    fitsInherited: true,
    run: open,
  },
  override: {
    label: "Override it in this file",
    icon: Copy,
    keys: "O",
    fits: (item) => !!item.inherited,
    fitsInherited: true,
    run: author.override,
  },
  editKeys: {
    label: "Go to its form",
    keys: "E",
    fits: any,
    isHidden: true,
    run: () => setEditor({ wantedField: "" }),
  },
  breakpoint: {
    label: "Set or clear a breakpoint",
    icon: CircleDot,
    keys: "B",
    fits: canBreakOn,
    run: toggleBreakpoint,
  },
  copy: {
    label: "Copy",
    icon: Copy,
    keys: "Mod+C",
    fits: isCopyable,
    takesMany: true,
    run: () => copyByCommand("copy"),
  },
  cut: {
    label: "Cut",
    icon: Scissors,
    keys: "Mod+X",
    fits: isCopyable,
    takesMany: true,
    run: () => copyByCommand("cut"),
  },
  paste: { label: "Paste", icon: ClipboardPaste, keys: "Mod+V", fits: inRules, run: (item) => paste(item) },
  duplicate: {
    label: "Duplicate",
    icon: Copy,
    keys: "Mod+D",
    fits: isCopyable,
    takesMany: true,
    run: (_, all) => duplicate(all),
  },
  moveUp: moving("up", "Move up", ArrowUp, "Up"),
  moveDown: moving("down", "Move down", ArrowDown, "Down"),
  moveOut: moving("out", "Move out of its parent", ArrowLeft, "Left"),
  moveIn: moving("in", "Move into the one above", ArrowRight, "Right"),
  selectSiblings: {
    label: "Select it with its siblings",
    keys: "Mod+A",
    fits: (item) => item !== shownBlock(),
    fitsInherited: true,
    takesMany: true,
    run: (item) =>
      selectAll(
        editor()
          .drawing?.siblingsOf(item)
          .filter((each) => isState(each) === isState(item)) ?? [],
      ),
  },
  fold: {
    label: "Fold or unfold",
    icon: FoldVertical,
    keys: "Space",
    fits: (item) => item.children.length > 0 && item !== shownBlock(),
    fitsInherited: true,
    run: (item) => setFolded([item], !editor().folded.has(item.id)),
  },
  remove: {
    label: "Delete",
    icon: Trash2,
    keys: "Delete",
    fits: isRemovable,
    takesMany: true,
    run: (_, all) => author.remove(all),
  },

  up: walking("Up", (item) => walk(item, -1)),
  down: walking("Down", (item) => walk(item, 1)),
  left: walking("Left", walkOut),
  right: walking("Right", walkIn),

  // The keys that follow need not wait for the disk.
  save: {
    label: "Save",
    icon: Save,
    keys: "Mod+S",
    isGlobal: true,
    run: () => finishTyping().then(() => attempt(saveAll())),
  },
  undo: { label: "Undo", icon: Undo2, keys: "Mod+Z", isGlobal: true, run: throughHistory(undo) },
  redo: { label: "Redo", icon: Redo2, keys: "Mod+Shift+Z", isGlobal: true, run: throughHistory(redo) },
  redoToo: { label: "Redo", keys: "Mod+Y", isGlobal: true, isHidden: true, run: throughHistory(redo) },
  newFile: { label: "New rule file", icon: FilePlus, keys: "N", run: files.newFile },
  openFile: { label: "Open a file", icon: FileText, keys: "Mod+P", isGlobal: true, run: files.pickFile },
  renameFile: { label: "Rename this file", icon: Pencil, run: () => (editor().path ? files.renameFile() : undefined) },
  deleteFile: { label: "Delete this file", icon: Trash2, run: files.deleteFile },
  openAside: { label: "Open what was put aside", icon: PackageOpen, run: files.pickAside },
  discard: {
    label: "Discard this file's unsaved changes",
    icon: RotateCcw,
    run: () => {
      const shown = shownDocument();
      return shown && discard(shown);
    },
  },
  back: { label: "Go back", icon: ArrowLeft, keys: "Alt+ArrowLeft", run: goBack },
  backToo: { label: "Go back", keys: "Backspace", isHidden: true, run: goBack },
  foldLeft: { label: "Show or hide the left panels", icon: PanelLeft, run: () => foldPanel("left") },
  foldRight: { label: "Show or hide the right panels", icon: PanelRight, run: () => foldPanel("right") },
  search: { label: "Search", icon: Search, keys: "/", run: () => document.getElementById("search")?.focus() },
  foldAll: { label: "Fold all", icon: FoldVertical, keys: "[", run: () => foldAll(true) },
  unfoldAll: { label: "Unfold all", icon: UnfoldVertical, keys: "]", run: () => foldAll(false) },
  zoomIn: { label: "Zoom in", icon: ZoomIn, keys: "=", run: () => zoomBy(1.2) },
  zoomOut: { label: "Zoom out", icon: ZoomOut, keys: "-", run: () => zoomBy(1 / 1.2) },
  fit: { label: "Fit to the window", icon: Maximize, keys: "0", run: () => fit(LEAST_ZOOM) },
  toText: {
    label: "Go to the text",
    icon: Braces,
    keys: "J",
    run: () => showPanel("right", "text").then(() => shownDocument()?.view.focus()),
  },
  play: { label: "Play or pause", icon: Play, keys: "P", run: () => (isRunning() ? playOrPause() : undefined) },
  step: { label: "Step", icon: StepForward, keys: ".", run: () => (isRunning() ? stepForward() : undefined) },
  stepBack: { label: "Step back", icon: StepBack, keys: ",", run: () => (isRunning() ? stepBack() : undefined) },
  edit: mode("edit", "Edit", "Alt+1"),
  try: mode("try", "Try", "Alt+2"),
  test: mode("test", "Test", "Alt+3"),
  debug: mode("debug", "Debug", "Alt+4"),
  all: { label: "All commands", icon: Keyboard, keys: "Mod+K", isGlobal: true, isHidden: true, run: () => showMenu() },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof COMMANDS;

export const IS_MAC = navigator.platform.startsWith("Mac");

export function keysOf({ keys = "" }: Command): string {
  const arrows: Record<string, string> = { Up: "↑", Down: "↓", Left: "←", Right: "→" };
  return keys.replace("Mod", IS_MAC ? "⌘" : "Ctrl").replace(/Arrow(\w+)/, (_, way: string) => arrows[way]);
}

export function applies({ fits, fitsInherited = false, takesMany = false }: Command): boolean {
  const all = fits ? selectedItems() : [];
  return (
    !fits ||
    (all.length > 0 &&
      (takesMany || all.length === 1) &&
      all.every((item) => fits(item) && (fitsInherited || !item.inherited)))
  );
}

export function perform(command: Command): void {
  const all = selectedItems();
  const work = applies(command) && command.run(all.length === 1 ? all[0] : (selectedItem() as Item), all);
  // Playing lasts until a key pauses it.
  if (work) attempt(command === COMMANDS.play ? work : holdingKeys(work));
}

export function run(name: CommandName): void {
  perform(COMMANDS[name]);
}

function offer(commands: Command[], at?: Point): void {
  const options = commands.map((each): Option<Command> => ({
    value: each,
    label: each.label,
    icon: each.icon,
    keys: keysOf(each),
    group: at ? undefined : each.fits ? "The selection" : "The editor",
  }));
  attempt(pick({ title: "Commands", options, at }).then((chosen) => chosen && perform(chosen)));
}

/** At a point it has what can be done to the selection. With none it has everything. */
export function showMenu(at?: Point): void {
  offer(
    Object.values<Command>(COMMANDS).filter((each) => !each.isHidden && applies(each) && (each.fits ?? !at)),
    at,
  );
}

export function showFileMenu(at: Point): void {
  offer([COMMANDS.renameFile, COMMANDS.deleteFile, COMMANDS.discard, COMMANDS.openAside], at);
}
