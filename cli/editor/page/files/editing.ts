// Changes go to the server, which answers with the new text.
import { holdingKeys } from "../commands/typeAhead";
import type { Change, Item } from "../protocol";
import { ask } from "../server";
import { editor, setEditor, tell } from "../store";
import { documents, inTurn, load, onTextUpdate, shownDocument } from "./documents";
import { type Drawing, isOwn, placeKey } from "./drawing";
import { select } from "./navigation";

const OVERTAKEN = "the text changed meanwhile; do that again";

interface Afterwards {
  /** It is one more keystroke in a field. */
  isTyped?: boolean;
  /** `result` selects what the change made, and `field` gives the focus to that. */
  then?: "result" | "field";
}

/** `make` is called when its turn comes, with the item as it then stands. */
export function change(
  item: Item,
  make: (item: Item, drawing: Drawing) => Change | undefined,
  { isTyped, then }: Afterwards = {},
): Promise<void> {
  const open = shownDocument();
  const done = inTurn(async () => {
    await open?.draw();
    if (open?.isBroken) throw new Error("the text has a syntax error; mend that first");
    const now = open?.drawing?.get(item.id);
    const wanted = open?.drawing && now && make(now, open.drawing);
    if (!open || !wanted) return;
    const into = "into" in wanted ? wanted.into.owner : "owner" in wanted ? wanted.owner : "";
    if (!isOwn(into) || ("address" in wanted && !isOwn(wanted.address)))
      throw new Error("that is inherited; override it here first, or open it where it is written");
    const before = open.view.state.doc;
    const { text, address } = await ask("change", { path: open.path, change: wanted });
    if (open.view.state.doc !== before) throw new Error(OVERTAKEN);
    open.setText(text, isTyped);
    await open.draw();
    if (open !== shownDocument()) return;
    if (then === "result")
      select(open.drawing?.at(placeKey(false, address)) ?? open.drawing?.at(placeKey(true, address)));
    if (then === "field") setEditor({ wantedField: address });
  });
  return then ? holdingKeys(done) : done;
}

/** Each rename's texts before and after, so that undoing it in one file undoes it in all. */
const renames: Map<string, [string, string]>[] = [];

/** Renames it wherever it is used. `within` leads from the item to the key, or with `inValue` to the string. */
export function renameEverywhere(item: Item, within: string, inValue: boolean, name: string): Promise<void> {
  const path = editor().path;
  return inTurn(async () => {
    await documents.get(path)?.draw();
    const now = documents.get(path)?.drawing?.get(item.id);
    if (!now) return;
    const before = [...documents.values()].map((each) => ({ each, text: each.view.state.doc }));
    const texts = await ask("rename", { path, address: now.address + within, inValue, name });
    // All are opened first, so that a file which cannot be leaves the others as they were.
    const all = [];
    for (const each of Object.keys(texts)) all.push(await load(each));
    if (before.some(({ each, text }) => each.view.state.doc !== text)) throw new Error(OVERTAKEN);
    renames.push(new Map(all.map((each) => [each.path, [each.text, texts[each.path]]])));
    for (const each of all) each.setText(texts[each.path]);
    await documents.get(path)?.draw();
  });
}

onTextUpdate((open, update) => {
  if (!update.transactions.some((each) => each.isUserEvent("undo") || each.isUserEvent("redo"))) return;
  const [was, is] = [update.startState.doc.toString(), open.text];
  for (const [from, to] of [
    [1, 0],
    [0, 1],
  ]) {
    const rename = renames.findLast((each) => each.get(open.path)?.[from] === was && each.get(open.path)?.[to] === is);
    for (const [path, texts] of rename ?? []) {
      if (path !== open.path && documents.get(path)?.text === texts[from]) documents.get(path)?.setText(texts[to]);
    }
    const left = [...(rename ?? [])].flatMap(([path, texts]) => (documents.get(path)?.text === texts[to] ? [] : path));
    if (left.length > 0) tell(`The name stays as it is in ${left.join(", ")}, which changed after the rename.`, true);
  }
});
