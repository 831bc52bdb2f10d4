// What a card says. It leads with its kind or its task's name, and the sentence is for the form.
import { isState } from "../files/drawing";
import type { Item } from "../protocol";

export interface Caption {
  /** A name and a score, which the parent chooses by. */
  label?: { name: string; score: string };
  guard?: string;
  head: string;
  detail: string;
  flags: string[];
  lines: string[];
  note?: string;
}

const MOST_LINES = 4;

const WORDS: Record<string, string | undefined> = {
  goto: "Go to",
  then: "List",
  each: "For each",
  succeed: "Always succeed",
  fail: "Always fail",
  enter: "On entering",
  exit: "On leaving",
  fixed: "On a fixed tick",
};

const wordFor = (kind: string): string => WORDS[kind] ?? kind.replace(/^./, (first) => first.toUpperCase());

export function headOf(item: Item): string {
  const { role, kind, title, subject } = item;
  if (role === "transition") return title || `${item.origins?.join(", ")} → ${item.goal}`;
  if (role === "list") return kind === "on" ? `On ${title}` : wordFor(kind);
  if (role !== "node") return title || wordFor(kind);
  if (kind === "task" || kind === "action" || kind === "subtree") return subject || wordFor(kind);
  return kind === "if" ? "" : [wordFor(kind), subject].filter(Boolean).join(" ");
}

/** In a few words, for lists and menus. */
export const labelOf = (item: Item): string =>
  (item.role === "node" && item.title) ||
  (item.kind === "set" && `Set ${item.rows?.map((row) => row.split(" = ")[0]).join(", ") ?? ""}`) ||
  headOf(item) ||
  `If ${guardOf(item)}`;

const guardOf = ({ guard, test }: Item): string | undefined =>
  guard === undefined ? undefined : guard || (test?.replace(/^(if|check that) ?/, "") ?? "") || "…";

const counted = (count: number, word: string): string[] =>
  count > 0 ? [`${count} ${word}${count > 1 ? "s" : ""}`] : [];

/** What is inside a block that is drawn closed. */
function gistOf(block: Item): string[] {
  const leaves = (item: Item): string[] =>
    item.role === "block" || item.role === "transition"
      ? []
      : [...(/^(task|action|subtree)$/.test(item.kind) ? [headOf(item)] : []), ...item.children.flatMap(leaves)];
  const work = [...new Set(block.children.flatMap(leaves))].slice(0, 6).join(", ");
  const states = counted(block.children.filter(isState).length, "state");
  return [[...states, work].filter(Boolean).join(": ")].filter(Boolean);
}

export function captionOf(item: Item, isOpen: boolean): Caption {
  const isNode = item.role === "node";
  const isScored = item.score !== undefined;
  const own = item.role === "block" ? [] : isNode ? [] : (item.facts ?? []);
  const all = [
    ...(item.role === "block" && !isOpen ? gistOf(item) : []),
    ...(item.role === "scenario" || item.role === "file" ? [item.text ?? ""] : []),
    ...(item.rows ?? []),
    ...own,
    ...(item.role === "block" && item.inherited ? [`from ${item.inherited.path}`] : []),
  ].filter(Boolean);
  const lines =
    all.length > MOST_LINES + 1 ? [...all.slice(0, MOST_LINES), `and ${all.length - MOST_LINES} more`] : all;
  // The first write of a `set` stands beside its word.
  const first = item.kind === "set" ? lines.shift() : undefined;
  const name = isNode && !isScored && item.title ? `“${item.title}”` : "";
  const canReact = item.kind === "selector" && !item.flags?.includes("reactive");
  return {
    label: isScored ? { name: item.title ?? "", score: item.score ?? "" } : undefined,
    guard: guardOf(item),
    head: item.kind === "note" ? "" : item.kind === "if" ? name : headOf(item),
    detail: item.kind === "if" ? "" : [first ?? item.detail, name].filter(Boolean).join("  "),
    flags: [...(item.initial ? ["start"] : []), ...(item.flags ?? []), ...(canReact ? ["not reactive"] : [])],
    lines,
    note: item.role === "block" && !isOpen ? undefined : item.note || (item.kind === "note" ? "note" : undefined),
  };
}
