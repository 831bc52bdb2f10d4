// A rename is one change to several files. Undoing it or discarding it in one of them does the same in the others.
import type { Item } from "../protocol";
import { ask } from "../server";
import { editor, tell } from "../store";
import { type Document, OVERTAKEN, documents, inTurn, load, onTextUpdate } from "./documents";
import { clashesIn, merge, settled } from "./merging";

/** Each file's text before and after. */
const renames: { texts: Map<string, [string, string]>; isUnsaved: boolean }[] = [];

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
    renames.push({ texts: new Map(all.map((each) => [each.path, [each.text, texts[each.path]]])), isUnsaved: true });
    for (const each of all) each.setText(texts[each.path]);
    await documents.get(path)?.draw();
  });
}

/** In the files other than this one. Their later edits stay. */
function carryOver(texts: Map<string, [string, string]>, besides: string, from: number, to: number): void {
  const left = [...texts].flatMap(([path, versions]) => {
    const file = path === besides ? undefined : documents.get(path);
    const merged = file ? merge(file.text, versions[from], versions[to]) : [];
    if (clashesIn(merged).length > 0) return path;
    file?.setText(settled(merged, () => false));
    return [];
  });
  if (left.length > 0)
    tell(`The name stays as it is in ${left.join(", ")}, whose lines changed after the rename.`, true);
}

export function discardRenames({ path, text, base }: Document): void {
  const texts = new Map<string, [string, string]>();
  for (const rename of renames.toReversed()) {
    if (!rename.isUnsaved || !rename.texts.has(path)) continue;
    carryOver(rename.texts, path, 1, 0);
    rename.isUnsaved = false;
    for (const [name, [before, after]] of rename.texts) texts.set(name, [before, texts.get(name)?.[1] ?? after]);
  }
  // Undoing the discard brings them all back.
  if (texts.size > 0) renames.push({ texts: texts.set(path, [base ?? "", text]), isUnsaved: false });
}

export function noteSaved(path: string): void {
  for (const rename of renames) rename.isUnsaved &&= !rename.texts.has(path);
}

onTextUpdate((open, update) => {
  if (!update.transactions.some((each) => each.isUserEvent("undo") || each.isUserEvent("redo"))) return;
  const [was, is] = [update.startState.doc.toString(), open.text];
  for (const [from, to] of [
    [1, 0],
    [0, 1],
  ]) {
    const rename = renames.findLast(
      ({ texts }) => texts.get(open.path)?.[from] === was && texts.get(open.path)?.[to] === is,
    );
    if (!rename) continue;
    carryOver(rename.texts, open.path, from, to);
    rename.isUnsaved = to === 1 && is !== open.base;
  }
});
