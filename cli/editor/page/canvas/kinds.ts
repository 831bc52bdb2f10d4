import {
  ArrowUpDown,
  Ban,
  Boxes,
  Check,
  Circle,
  CircleHelp,
  Clock,
  Columns3,
  CornerDownRight,
  Ear,
  FlaskConical,
  Footprints,
  Hash,
  Hourglass,
  List,
  ListOrdered,
  LogIn,
  LogOut,
  MoveRight,
  PenLine,
  Puzzle,
  Radio,
  Repeat,
  RotateCcw,
  Snowflake,
  Split,
  SquareDashed,
  StepForward,
  StickyNote,
  Timer,
  TimerOff,
  Unplug,
  Workflow,
  X,
  Zap,
  type LucideIcon,
} from "lucide-react";
import type { Item } from "../protocol";

type Look = [icon: LucideIcon, family: "flow" | "timing" | "test" | "work" | "message" | "plain"];

const LOOKS: Record<string, Look | undefined> = {
  sequence: [ListOrdered, "flow"],
  selector: [Split, "flow"],
  parallel: [Columns3, "flow"],
  each: [List, "flow"],
  then: [List, "flow"],
  subtree: [Boxes, "flow"],
  slot: [SquareDashed, "flow"],
  invert: [ArrowUpDown, "timing"],
  succeed: [Check, "timing"],
  fail: [X, "timing"],
  repeat: [Repeat, "timing"],
  retry: [RotateCcw, "timing"],
  timeout: [TimerOff, "timing"],
  cooldown: [Snowflake, "timing"],
  every: [Timer, "timing"],
  limit: [Hash, "timing"],
  wait: [Hourglass, "timing"],
  if: [CircleHelp, "test"],
  task: [Footprints, "work"],
  action: [Zap, "work"],
  set: [PenLine, "work"],
  map: [PenLine, "work"],
  emit: [Radio, "message"],
  await: [Ear, "message"],
  on: [Ear, "message"],
  consume: [Ban, "message"],
  goto: [CornerDownRight, "message"],
  attach: [Puzzle, "message"],
  detach: [Unplug, "message"],
  behavior: [Puzzle, "message"],
  state: [Circle, "flow"],
  transition: [MoveRight, "flow"],
  rules: [Workflow, "flow"],
  enter: [LogIn, "plain"],
  exit: [LogOut, "plain"],
  fixed: [Clock, "plain"],
  note: [StickyNote, "plain"],
  scenarios: [FlaskConical, "flow"],
  scenario: [FlaskConical, "flow"],
  step: [StepForward, "work"],
};

/** A kind that is new to the engine is drawn plainly until it has a look. */
export const lookOf = (kind: string): Look => LOOKS[kind] ?? [Circle, "plain"];

const LISTS: Record<string, string | undefined> = {
  enter: "on entering",
  exit: "on leaving",
  fixed: "on each fixed tick",
};

/** What stands at the top of its card. */
export function headingOf(item: Item): string {
  if (item.role === "list") return LISTS[item.kind] ?? `on ${item.title}`;
  if (item.role === "transition") return item.title || `${item.origins?.join(", ")} → ${item.goal}`;
  return item.title || (item.role === "node" ? "" : item.kind);
}

/** In a few words, for lists and menus. */
export const labelOf = (item: Item): string => headingOf(item) || item.text || item.test || item.note || item.kind;
