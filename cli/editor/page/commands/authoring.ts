// The things that a designer does to nodes and states.
import { lookOf } from "../canvas/kinds";
import { type Drawing, isState } from "../files/drawing";
import { type Make, change, changeAll } from "../files/editing";
import { renameEverywhere } from "../files/renames";
import { enter, select, selectAll, selectedItem, shownBlock } from "../files/navigation";
import type { Change, Gap, Item, Offer } from "../protocol";
import { ask } from "../server";
import { editor, setEditor } from "../store";
import { type Option, askName, pick } from "./Picker";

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
      .filter((kind) => !offers.some((offer) => offer.kind === kind && offer.label === name))
      .map((kind) =>
        optionOf({
          group: "New",
          kind,
          label: `New ${kind} “${name}”`,
          about: " ",
          text: `{ "${kind}": ${JSON.stringify(name)} }`,
        }),
      );
  return pick({ title, options: offers.map(optionOf), offer: onlyFlow ? undefined : fresh });
}

/** Makes the change, and goes to the first field of its result that still needs filling in. */
async function changeAndFill(item: Item, make: Make, text: string): Promise<void> {
  await change(item, make, { then: "result" });
  if (/""|"set": \{\}/.test(text)) setEditor({ wantedField: "" });
}

function insertion(find: Finder, text: string): Make {
  return (item, drawing) => {
    const into = find(item, drawing);
    return into && { do: "insert", into, text };
  };
}

export async function addNode(item: Item, find: Finder): Promise<void> {
  const text = await pickNode("Add a node", item);
  if (text) await changeAndFill(item, insertion(find, text), text);
}

export async function changeKind(item: Item): Promise<void> {
  const text = await pickNode("Change it to", item);
  if (text) await changeAndFill(item, ({ address }) => ({ do: "changeKind", address, text }), text);
}

/** The first is wrapped, and the others join it there. */
export async function wrap([first, ...others]: Item[]): Promise<void> {
  const text = await pickNode("Wrap it in", first, true);
  if (!text) return;
  // The wrapper has the place that the first had.
  let address = "";
  const wrapperIn = (drawing: Drawing): Item | undefined =>
    drawing.items.find((each) => each.role === "node" && each.address === address);
  let wrapper: Item | undefined;
  const join: Make = (item, drawing) => {
    const now = drawing.get((wrapper ??= wrapperIn(drawing))?.id);
    const into = now && drawing.gapIn(now);
    return into && { do: "move", address: item.address, into };
  };
  await changeAll(
    [
      [first, (item) => ({ do: "wrap", address: (address = item.address), text })],
      ...others.map((item): [Item, Make] => [item, join]),
    ],
    "result",
  );
  if (wrapper) select(editor().drawing?.get(wrapper.id));
  if (text.includes('""')) setEditor({ wantedField: "" });
}

export async function remove(items: Item[]): Promise<void> {
  const last = items[items.length - 1];
  const siblings = editor().drawing?.siblingsOf(last) ?? [];
  const index = siblings.indexOf(last);
  const next = siblings[index + 1] ?? siblings.slice(0, index).findLast((each) => !items.includes(each));
  const removal: Make = ({ role, address }) => ({ do: role === "node" ? "removeNode" : "removePart", address });
  // From the end, so that those which are still to go keep their places.
  await changeAll(items.toReversed().map((item) => [item, removal]));
  select((next && last.role === "node" && editor().drawing?.get(next.id)) || selectedItem());
}

function flagged(key: string, isOn: boolean): Make {
  return (item) => {
    const has = key === "disabled" ? !!item.disabled : !!item.flags?.includes(key);
    if (has === isOn) return undefined;
    return isOn
      ? { do: "set", owner: item.address, key, json: "true" }
      : { do: "removeKey", address: `${item.address}/${key}` };
  };
}

export const toggleDisabled = (items: Item[]): Promise<void> =>
  changeAll(items.map((item) => [item, flagged("disabled", !items[0].disabled)]));

export const toggleReactive = (item: Item): Promise<unknown> =>
  change(item, flagged("reactive", !item.flags?.includes("reactive")));

/** The order of transitions counts too: the first that is due is taken. */
export async function move(items: Item[], way: "up" | "down" | "out" | "in"): Promise<void> {
  const siblings = editor().drawing?.siblingsOf(items[0]) ?? [];
  if (way !== "out" && items.includes(siblings.at(way === "down" ? -1 : 0) as Item)) return;
  const find: Finder = (now, drawing) => {
    const others = drawing.siblingsOf(now);
    const index = others.indexOf(now);
    const other = way === "out" ? drawing.parentOf(now) : others[index + (way === "down" ? 1 : -1)];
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
  await changeAll(
    (way === "down" || way === "out" ? items.toReversed() : items).map((item) => [item, make]),
    "result",
  );
  if (items.length > 1) selectAll(items.flatMap(({ id }) => editor().drawing?.get(id) ?? []));
}

export async function extract(item: Item): Promise<void> {
  const name = await askName("Name the subtree");
  if (name) await change(item, ({ address }) => ({ do: "extract", address, name }), { then: "result" });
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

export async function define(block: Item, table: keyof typeof NAMES): Promise<void> {
  const events = table === "on" ? await ask("palette", { path: editor().path, address: block.address }) : [];
  const known = events
    .filter((each) => each.group === "Events")
    .map(({ label, about }) => ({ value: label, label, about }));
  const name = await askName(`Name the ${NAMES[table]}`, "", known);
  if (!name) return;
  await change(block, ({ address }) => ({ do: "define", owner: address, block: true, table, name }), {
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

export function makeInitial(state: Item): Promise<unknown> {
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

export function addStep(item: Item): Promise<unknown> {
  const make = (now: Item, drawing: Drawing): Change => {
    const scenario = now.role === "step" ? drawing.parentOf(now) : now;
    const index = now.role === "step" ? drawing.siblingsOf(now).indexOf(now) + 1 : undefined;
    return { do: "insert", into: { owner: scenario?.address ?? "", key: "steps", index }, text: '{ "ticks": 1 }' };
  };
  return change(item, make, { then: "result" });
}

export function override(item: Item): Promise<unknown> {
  return change(item, ({ inherited }) => inherited && { do: "override", key: inherited.key }, { then: "result" });
}
