// Keeps the open files and the disk in step. Where both have changed, the user chooses, and neither is lost.
import type { Text } from "@codemirror/state";
import type { FileInfo } from "../protocol";
import { ask, askAtOnce, noteText } from "../server";
import { attempt, editor, setEditor, tell, useEditor } from "../store";
import { type Document, documents, inTurn, onTextUpdate, publishLists, shownDocument } from "./documents";
import { openFile } from "./navigation";
import { discardRenames, noteSaved } from "./renames";

export function close(document: Document): Promise<unknown> {
  documents.delete(document.path);
  document.view.destroy();
  noteText({ name: document.path, text: null, base: null, time: Date.now() });
  publishLists();
  setEditor((now) => ({ revision: now.revision + 1, trail: now.trail.filter(({ path }) => path !== document.path) }));
  return ask("texts", {});
}

/** Each change that came from the disk: the text before it, and after. */
const fromDisk = new WeakMap<Document, [Text, Text][]>();

function takeFromDisk(document: Document, text: string): void {
  const before = document.view.state.doc;
  document.setText(text);
  fromDisk.set(document, [...(fromDisk.get(document) ?? []).slice(-100), [before, document.view.state.doc]]);
}

// It may be somebody else's work, and out of sight.
onTextUpdate((document, { transactions, startState, state }) => {
  if (!transactions.some((each) => each.isUserEvent("undo"))) return;
  if (fromDisk.get(document)?.some(([before, after]) => after.eq(startState.doc) && before.eq(state.doc)))
    tell(`That undid a change that was made to ${document.path} on disk. Redo brings it back.`, true);
});

async function lookAtDisk(document: Document): Promise<void> {
  if (documents.get(document.path) !== document) return;
  const { text } = await ask("read", { path: document.path });
  const isClean = document.text === document.base;
  // A save must not bring back a file that was only looked at. One that is shown stays, as it may be back in a moment.
  if (text === null && isClean) {
    if (document === shownDocument()) return tell(`${document.path} is gone from the disk.`);
    await close(document);
    return shownDocument()?.draw();
  }
  document.conflict = undefined;
  if (text !== document.base) {
    if (text === null) tell(`${document.path} is gone from the disk. Saving brings it back.`);
    if (text === null || isClean || text === document.text) document.base = text;
    else document.conflict = text;
    if (text !== null && isClean) takeFromDisk(document, text);
  }
  document.publish();
}

useEditor.subscribe((now, before) => {
  const left = now.path === before.path ? undefined : documents.get(before.path);
  if (left && left.text === left.base && !now.files[left.path]?.stamp) attempt(inTurn(() => lookAtDisk(left)));
});

/** Call it only inside `inTurn`. Says whether it could. */
export async function save(document: Document): Promise<boolean> {
  const { path, text, base } = document;
  if (!(await ask("save", { path, text, base }))) {
    await lookAtDisk(document);
    return base !== null && document.base === null ? save(document) : document.text === document.base;
  }
  document.base = text;
  noteSaved(path);
  document.publish();
  await ask("texts", {});
  return true;
}

export function saveAll(): Promise<void> {
  return inTurn(async () => {
    const unsaved = [...documents.values()].filter((each) => each.text !== each.base);
    const refusals: string[] = [];
    for (const each of unsaved) {
      const refusal = await save(each).then(
        (isSaved) => (isSaved ? "" : "it has changed on disk"),
        (error: Error) => error.message,
      );
      if (refusal) refusals.push(`${each.path} (${refusal})`);
    }
    if (refusals.length > 0) tell(`Not saved: ${refusals.join(", ")}`, true);
    else if (unsaved.length > 0) tell(`Saved ${unsaved.map((each) => each.path).join(", ")}`);
  });
}

/** As a new file beside the one that it is from, or in its place if that is gone. */
export async function openAside(where: string, path: string): Promise<void> {
  const text = (await ask("aside", { name: where })) as string;
  const isTaken = (name: string): boolean => !!editor().files[name]?.stamp || documents.has(name);
  let name = path;
  for (let count = 1; isTaken(name); count++)
    name = path.replace(/(?=\.\w+$)/, ` (put aside${count > 1 ? ` ${count}` : ""})`);
  await openFile(name, text);
}

export function tellOfAside(news: string, where: string, path: string): void {
  tell(`${news} It is kept as ${where}`, false, { label: "Open it", run: () => openAside(where, path) });
}

/** `mine` and `theirs` are the texts that the user chose between, and `text` is what comes of it. */
export function settleConflict(
  document: Document,
  choice: { mine: string; theirs: string; text: string; losesNothing: boolean },
): Promise<void> {
  const { mine, theirs, text, losesNothing } = choice;
  return inTurn(async () => {
    for (const lost of losesNothing ? [] : [mine, theirs].filter((each) => each !== text))
      tellOfAside(
        `${lost === mine ? "Your" : "The disk’s"} version is put aside.`,
        await ask("putAside", { path: document.path, text: lost }),
        document.path,
      );
    if (document.text !== mine || document.conflict !== theirs)
      throw new Error("the file changed meanwhile; choose again");
    document.base = theirs;
    document.conflict = undefined;
    takeFromDisk(document, text);
    document.publish();
  });
}

/** Goes back to what the disk has. That can be undone, but for a file that was never saved. */
export function discard(document: Document): Promise<void> {
  return inTurn(async () => {
    if (document.conflict !== undefined) document.base = document.conflict;
    document.conflict = undefined;
    discardRenames(document);
    if (document.base !== null) {
      document.setText(document.base);
      return document.publish();
    }
    tellOfAside(
      "It was never saved.",
      await ask("putAside", { path: document.path, text: document.text }),
      document.path,
    );
    setEditor({ path: "", drawing: undefined, problems: [] });
    await close(document);
  });
}

async function takeListing(files: Record<string, FileInfo>): Promise<void> {
  const before = editor().files;
  if (JSON.stringify(files) === JSON.stringify(before)) return;
  setEditor({ files });
  const changed = Object.keys({ ...before, ...files }).filter(
    (path) => (before[path]?.stamp ?? "") !== (files[path]?.stamp ?? ""),
  );
  for (const path of changed) {
    const document = documents.get(path);
    if (document) attempt(inTurn(() => lookAtDisk(document)));
  }
  if (changed.length === 0) return;
  await ask("rescan", {});
  setEditor({ revision: editor().revision + 1 });
  attempt(inTurn(async () => shownDocument()?.draw()));
}

export async function watchDisk(): Promise<void> {
  for (let wait = 200; editor().connection !== "replaced";) {
    const start = performance.now();
    try {
      const { files, games } = await askAtOnce("files", { wait });
      if (JSON.stringify(games) !== JSON.stringify(editor().games)) setEditor({ games });
      // A folder that takes long to list is listed less often.
      wait = Math.round(Math.min(1000, Math.max(200, 4 * (performance.now() - start - wait))));
      await takeListing(files);
    } catch {
      await new Promise((wake) => setTimeout(wake, 1000));
    }
  }
}
