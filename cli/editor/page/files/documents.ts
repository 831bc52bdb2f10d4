// The files that are open. Their text is the truth, and each picture is the server's account of it.
import { isolateHistory } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, type Text } from "@codemirror/state";
import type { EditorView, ViewUpdate } from "@codemirror/view";
import { diffIndices } from "node-diff3";
import type { Draft, Problem } from "../protocol";
import { ask, makeQueue, noteText } from "../server";
import { attempt, editor, setEditor } from "../store";
import { makeTextView } from "../text/textView";
import { Drawing } from "./drawing";

/** Whatever reads a text and then changes it takes its turn here. */
export const inTurn = makeQueue();
export const documents = new Map<string, Document>();

export const OVERTAKEN = "the text changed meanwhile; do that again";

/** How a change is undone: by itself, with the keystrokes around it, or as the first or a further part of one step. */
export type Step = "own" | "typed" | "first" | "same";

const byField = Annotation.define<true>();

/** The changes that make one text of another, a few lines each, so that the cursor and the rest stay put. */
function difference(old: string, text: string): { from: number; to: number; insert: string }[] {
  let head = 0;
  let tail = 0;
  const most = Math.min(old.length, text.length);
  while (head < most && old[head] === text[head]) head++;
  while (head + tail < most && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  const [before, after] = [old, text].map((each) => each.slice(head, each.length - tail).split(/(?<=\n)/));
  if (before.length * after.length > 1e5) return [{ from: head, to: old.length - tail, insert: after.join("") }];
  return diffIndices(before, after).map(({ buffer1: [line], buffer1Content, buffer2Content }) => {
    const from = head + before.slice(0, line).join("").length;
    return { from, to: from + buffer1Content.join("").length, insert: buffer2Content.join("") };
  });
}

export class Document {
  readonly view: EditorView;
  /** What the disk has, if that has changed under unsaved work. */
  conflict: string | undefined;
  drawing: Drawing | undefined;
  isBroken = false;
  problems: Problem[] = [];
  /** The drawings of the last few texts that the disk had, which a game may still be running. */
  readonly savedDrawings = new Map<string, Drawing>();
  private drawn: { text: Text; revision: number } | undefined;
  private timer = 0;

  /** `base` is the text on disk that the work started from, or null if there is none. */
  constructor(
    readonly path: string,
    uri: string,
    public base: string | null,
  ) {
    this.view = makeTextView(base ?? "", uri, (update) => this.updated(update));
    this.publish();
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Whether the drawing's ranges are those of the text. */
  get isDrawn(): boolean {
    return this.drawn?.text === this.view.state.doc && !this.isBroken;
  }

  setText(text: string, step: Step = "own"): void {
    if (text === this.text) return;
    // The history always joins the parts of a composition.
    const userEvent = step === "typed" ? "input.type" : step === "same" ? "input.type.compose" : "change";
    const annotations =
      step === "typed"
        ? byField.of(true)
        : step === "same"
          ? []
          : isolateHistory.of(step === "own" ? "full" : "before");
    this.view.dispatch({ changes: difference(this.text, text), userEvent, annotations });
  }

  /** Call it when the text, the base or the conflict has changed. */
  publish(): void {
    noteText({ name: this.path, text: this.text, base: this.base, time: Date.now() });
    publishLists();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => attempt(inTurn(() => this.draw())), 120);
  }

  /** Call it only inside `inTurn`. */
  async draw(): Promise<void> {
    while (this.drawn?.text !== this.view.state.doc || this.drawn.revision !== editor().revision) {
      if (documents.get(this.path) !== this) return;
      const asked = { text: this.view.state.doc, revision: editor().revision };
      const picture = await ask("picture", { path: this.path });
      if (asked.text !== this.view.state.doc) continue;
      this.drawn = asked;
      this.isBroken = picture.isBroken ?? false;
      this.problems = picture.problems ?? [];
      // Half-typed text would make nodes come and go, and they would lose their folds and breakpoints.
      if (!this.isBroken || !this.drawing) this.drawing = new Drawing(picture, this.drawing);
      this.showProblems();
    }
    if (this.drawing && !this.isBroken && this.text === this.base) this.savedDrawings.set(this.base, this.drawing);
    if (this.savedDrawings.size > 8) this.savedDrawings.delete(this.savedDrawings.keys().next().value ?? "");
    if (editor().path === this.path && (editor().drawing !== this.drawing || editor().problems !== this.problems))
      setEditor({ drawing: this.drawing, isBroken: this.isBroken, problems: this.problems });
  }

  private showProblems(): void {
    const own = this.problems.filter((problem) => problem.path === this.path);
    const text = this.view.state.doc;
    const diagnostics = own.map(({ from, to, isError, message, fix, fixes }) => ({
      from,
      to,
      severity: isError ? ("error" as const) : ("warning" as const),
      message: fix ? `${message}\n${fix}` : message,
      actions: fixes.map(({ title, changes }) => ({
        name: title,
        apply: (view: EditorView) => view.state.doc === text && view.dispatch({ changes }),
      })),
    }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  private updated(update: ViewUpdate): void {
    if (update.docChanged) {
      const isOuter = update.transactions.some((each) => !each.annotation(byField));
      setEditor((now) => ({ revision: now.revision + 1, outerRevision: now.outerRevision + (isOuter ? 1 : 0) }));
      this.publish();
    }
    for (const listener of listeners) listener(this, update);
  }
}

const listeners: ((document: Document, update: ViewUpdate) => void)[] = [];

export function onTextUpdate(listener: (typeof listeners)[number]): void {
  listeners.push(listener);
}

export function publishLists(): void {
  const all = [...documents.values()];
  const unsaved = all.filter((each) => each.text !== each.base).map((each) => each.path);
  const conflicts = all.filter((each) => each.conflict !== undefined).map((each) => each.path);
  if (String([unsaved, "\n", conflicts]) !== String([editor().unsaved, "\n", editor().conflicts]))
    setEditor({ unsaved, conflicts });
}

export const shownDocument = (): Document | undefined => documents.get(editor().path);

/**
 * Call it only inside `inTurn`. Unsaved work that the server or the browser has kept comes back.
 * `blank` is the text for a file that does not exist yet.
 */
export async function load(path: string, blank?: string, fromBrowser?: Draft): Promise<Document> {
  const known = documents.get(path);
  if (known) return known;
  const { text, draft: fromServer, uri } = await ask("read", { path });
  const draft = fromBrowser && fromBrowser.time >= (fromServer?.time ?? 0) ? fromBrowser : fromServer;
  const unsaved = draft && draft.text !== draft.base ? draft : undefined;
  const first = unsaved?.text ?? text ?? blank;
  if (first === undefined) throw new Error(`there is no file ${path}`);
  const made = new Document(path, uri, text);
  documents.set(path, made);
  made.setText(first);
  if (unsaved && text !== null && unsaved.base !== text && first !== text) {
    made.base = unsaved.base;
    made.conflict = text;
  }
  made.publish();
  return made;
}
