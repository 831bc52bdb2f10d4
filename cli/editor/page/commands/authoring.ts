// The things that a designer does to nodes, states and files.
import { lookOf } from "../canvas/kinds";
import { inTurn } from "../files/documents";
import { type Drawing, isState } from "../files/drawing";
import { change, renameEverywhere } from "../files/editing";
import { enter, focusCanvas, openFile, select, selectedItem, shownBlock } from "../files/navigation";
import type { Change, Gap, Item, Offer } from "../protocol";
import { ask } from "../server";
import { editor, setEditor, tell } from "../store";
import { type Option, askName, pick } from "./Picker";

export const BLANK_RULES = '{\n  "tree": []\n}\n';

type Finder = (item: Item, drawing: Drawing) => Gap | undefined;

export const inside =
  (key?: string): Finder =>
  (item, drawing) =>
    drawing.gapIn(item, key);
export const after: Finder = (item, drawing) => drawing.gapBeside(item, true);
export const insideOrAfter: Finder = (item, drawing) => drawing.gapIn(item) ?? after(item, drawing);

/** The JSON of a node from the palette. */
async function pickNode(title: string, item: Item, onlyFlow = false): Promise<string | undefined> {
  const optionOf = ({ group, kind, label, about, text }: Offer): Option<string> => {
    const [icon, family] = lookOf(kind);
    return {
      value: text,
      label,
      group,
      about: about || (group === "Flow" || group === "Work" ? "" : kind),
      icon,
      family,
    };
  };
  const all = await ask("palette", { path: editor().path, address: item.address });
  const groups = [...new Set(all.map((offer) => offer.group))].sort(
    (a, b) => Number(b === "Flow") - Number(a === "Flow"),
  );
  const offers = groups.flatMap((group) =>
    all.filter((offer) => offer.group === group && (!onlyFlow || group === "Flow")),
  );
  const fresh = (name: string): Option<string>[] =>
    ["task", "action"]
      .filter((kind) => !onlyFlow && !offers.some((offer) => offer.kind === kind && offer.label === name))
      .map((kind) =>
        optionOf({
          group: "New",
          kind,
          label: `New ${kind} “${name}”`,
          about: " ",
          text: `{ "${kind}": ${JSON.stringify(name)} }`,
        }),
      );
  return pick({ title, options: offers.map(optionOf), offer: fresh });
}

/** Makes the change, and goes to the first field of its result that still needs filling in. */
async function changeAndFill(item: Item, make: Parameters<typeof change>[1], text: string): Promise<void> {
  await change(item, make, { then: "result" });
  if (/""|"set": \{\}/.test(text)) setEditor({ wantedField: "" });
}

function insertion(find: Finder, text: string): Parameters<typeof change>[1] {
  return (item, drawing) => {
    const into = find(item, drawing);
    return into && { do: "insert", into, text };
  };
}

export async function addNode(item: Item, find: Finder): Promise<void> {
  const text = await pickNode("Add a node", item);
  if (text) await changeAndFill(item, insertion(find, text), text);
}

export async function reshape(item: Item, how: "wrap" | "changeKind"): Promise<void> {
  const text = await pickNode(how === "wrap" ? "Wrap it in" : "Change it to", item, how === "wrap");
  if (text) await changeAndFill(item, ({ address }) => ({ do: how, address, text }), text);
}

export async function remove(item: Item): Promise<void> {
  const siblings = editor().drawing?.siblingsOf(item) ?? [];
  const next = siblings[siblings.indexOf(item) + 1] ?? siblings[siblings.indexOf(item) - 1];
  await change(item, ({ role, address }) => ({ do: role === "node" ? "removeNode" : "removePart", address }));
  if (next && item.role === "node") select(editor().drawing?.get(next.id));
}

export function toggleDisabled(item: Item): Promise<void> {
  return change(item, ({ address, disabled }) =>
    disabled
      ? { do: "removeKey", address: `${address}/disabled` }
      : { do: "set", owner: address, key: "disabled", json: "true" },
  );
}

/** The order of transitions counts too: the first that is due is taken. */
export function move(item: Item, way: "up" | "down" | "out" | "in"): Promise<void> {
  const find: Finder = (now, drawing) => {
    const siblings = drawing.siblingsOf(now);
    const index = siblings.indexOf(now);
    const other = way === "out" ? drawing.parentOf(now) : siblings[index + (way === "down" ? 1 : -1)];
    if (!other) return undefined;
    if (now.role !== "node") {
      const key = now.role === "step" ? "steps" : "transitions";
      return { owner: drawing.parentOf(now)?.address ?? "", key, index: index + (way === "up" ? -1 : 2) };
    }
    return way === "in" ? drawing.gapIn(other) : drawing.gapBeside(other, way !== "up");
  };
  const make = (now: Item, drawing: Drawing): Change | undefined => {
    const into = find(now, drawing);
    return into && { do: "move", address: now.address, into };
  };
  return change(item, make, { then: "result" });
}

export async function extract(item: Item): Promise<void> {
  const name = await askName("Name the subtree");
  if (name) await change(item, ({ address }) => ({ do: "extract", address, name }), { then: "result" });
}

/** What was last copied, for where the browser keeps its clipboard to itself. */
let copied: { text: string; state?: string } | undefined;

const textOf = (item: Item): Promise<string> =>
  inTurn(() => ask("copy", { path: editor().path, address: editor().drawing?.get(item.id)?.address ?? item.address }));

let copying: Promise<void> | undefined;

export function copy(item: Item): Promise<void> {
  const work = async (): Promise<void> => {
    copied = { text: await textOf(item), state: isState(item) ? item.title : undefined };
    await navigator.clipboard.writeText(copied.text).catch(() => undefined);
  };
  return (copying = work().finally(() => (copying = undefined)));
}

export async function paste(item: Item, fromClipboard?: string): Promise<void> {
  // A copy that is still under way has not reached the clipboard.
  const text = copying ? await copying.then(() => copied?.text) : (fromClipboard ?? copied?.text);
  if (!text) return tell("Nothing has been copied.");
  if (copied?.state !== undefined && text === copied.text)
    return define(machineFor(item), "states", `${copied.state}2`, text);
  await change(item, insertion(insideOrAfter, text), { then: "result" });
}

export async function duplicate(item: Item): Promise<void> {
  const text = await textOf(item);
  if (isState(item)) await define(machineFor(item), "states", `${item.title}2`, text);
  else await change(item, insertion(after, text), { then: "result" });
}

/** The block that a new state goes into: beside the state that is selected, or else in the block that is shown. */
export function machineFor(item: Item): Item {
  const { drawing } = editor();
  const state = drawing
    ?.wayTo(item)
    .find((each) => isState(each) || each.role === "transition" || each === shownBlock());
  return (state === shownBlock() ? state : drawing?.parentOf(state)) ?? item;
}

const NAMES = { states: "state", subtrees: "subtree", behaviors: "behavior", on: "event" };

export async function define(block: Item, table: keyof typeof NAMES, typed = "", text?: string): Promise<void> {
  const events = table === "on" ? await ask("palette", { path: editor().path, address: block.address }) : [];
  const known = events
    .filter((each) => each.group === "Events")
    .map(({ label, about }) => ({ value: label, label, about }));
  const name = await askName(`Name the ${NAMES[table]}`, typed, known);
  if (!name) return;
  await change(block, ({ address }) => ({ do: "define", owner: address, block: true, table, name, text }), {
    then: "result",
  });
  const made = selectedItem();
  if (made && (table === "subtrees" || table === "behaviors")) enter(made);
}

export async function connect(state: Item): Promise<void> {
  const { drawing } = editor();
  const options = (drawing?.items ?? [])
    .filter((each) => isState(each) && drawing?.connection(state, each))
    .sort((a, b) => Number(a === state) - Number(b === state))
    .map((each) => ({
      value: each.id,
      label:
        drawing
          ?.pathOf(each)
          .map(({ title }) => title)
          .join(".") ?? "",
    }));
  const to = await pick({ title: `From ${state.title} to`, options });
  const make = (now: Item, latest: Drawing): Change | undefined => {
    const goal = latest.get(to);
    return goal && latest.connection(now, goal);
  };
  if (to !== undefined) await changeAndFill(state, make, '""');
}

export function makeInitial(state: Item): Promise<void> {
  return change(state, (now, drawing) => ({
    do: "set",
    owner: drawing.parentOf(now)?.address ?? "",
    key: "initial",
    typed: now.title,
  }));
}

/** A block, a handler or a subtree is renamed wherever it is used. Anything else gets a name of its own. */
export async function rename(item: Item): Promise<void> {
  const isDefined = item.address !== "" && (item.role === "block" || item.kind === "on");
  const isCall = item.role === "node" && item.kind === "subtree" && !item.title;
  const name = await askName(isCall ? "Rename the subtree" : "Name it", item.title);
  if (name === undefined) return;
  if (isDefined || isCall) await renameEverywhere(item, isCall ? "/subtree" : "", isCall, name);
  else
    await change(item, ({ address, role }) => ({
      do: "set",
      owner: address,
      block: role === "block",
      key: "name",
      typed: name,
    }));
}

export function addStep(item: Item): Promise<void> {
  const make = (now: Item, drawing: Drawing): Change => {
    const scenario = now.role === "step" ? drawing.parentOf(now) : now;
    const index = now.role === "step" ? drawing.siblingsOf(now).indexOf(now) + 1 : undefined;
    return { do: "insert", into: { owner: scenario?.address ?? "", key: "steps", index }, text: '{ "ticks": 1 }' };
  };
  return change(item, make, { then: "result" });
}

export function override(item: Item): Promise<void> {
  return change(item, ({ inherited }) => inherited && { do: "override", key: inherited.key }, { then: "result" });
}

export async function newFile(): Promise<void> {
  const typed = await askName("Name the new rule file");
  if (!typed) return;
  const path = typed.replaceAll("\\", "/").replace(/(?<!\.jsonc?)$/, ".json");
  if (path.split("/").includes("")) throw new Error("give a path from this folder, such as enemies/guard.json");
  if (editor().files[path]) tell(`${path} is there already.`);
  await openFile(path, BLANK_RULES);
  focusCanvas();
}
