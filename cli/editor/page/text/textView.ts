// A file's text in CodeMirror, with the language server behind it.
import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  HighlightStyle,
  StreamLanguage,
  bracketMatching,
  indentOnInput,
  syntaxHighlighting,
} from "@codemirror/language";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { LSPClient, formatKeymap, hoverTooltips, serverCompletion, signatureHelp } from "@codemirror/lsp-client";
import { unifiedMergeView } from "@codemirror/merge";
import { searchKeymap } from "@codemirror/search";
import { Compartment, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  type ViewUpdate,
  drawSelection,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Range } from "../protocol";
import { ask } from "../server";
import { attempt } from "../store";
import { acceptFirst, escapePastUnseenSuggestions } from "./suggestions";

const client = new LSPClient({ timeout: 20_000, extensions: [serverCompletion(), hoverTooltips(), signatureHelp()] });

export function connectLanguageServer(): void {
  const handlers = new Set<(message: string) => void>();
  client.connect({
    subscribe: (handler) => handlers.add(handler),
    unsubscribe: (handler) => handlers.delete(handler),
    send(text) {
      const message = JSON.parse(text) as { method?: string; params: { capabilities: { textDocument: object } } };
      // Every request brings the texts already.
      if (message.method?.startsWith("textDocument/did")) return;
      // The client would turn Markdown into HTML, and a hover holds names from the file.
      if (message.method === "initialize") Object.assign(message.params.capabilities.textDocument, { hover: {} });
      const answers = ask("lsp", { message: JSON.stringify(message) });
      attempt(answers.then((all) => all.forEach((each) => handlers.forEach((handler) => handler(each)))));
    },
  });
}

const setMarked = StateEffect.define<Range | undefined>();
const marked = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, transaction) {
    const effect = transaction.effects.find((each) => each.is(setMarked));
    if (!effect) return old.map(transaction.changes);
    const range = effect.value;
    return Decoration.set(
      range && range.to > range.from ? Decoration.mark({ class: "marked" }).range(range.from, range.to) : [],
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function markRange(view: EditorView, range: Range | undefined, scrolls: boolean): void {
  const moves = range && scrolls && !view.hasFocus;
  view.dispatch({
    effects: [
      setMarked.of(range),
      ...(moves ? [EditorView.scrollIntoView(range.from, { y: "start", yMargin: 56 })] : []),
    ],
    selection: moves ? { anchor: range.from } : undefined,
  });
}

/** A line that wraps goes on under its own start, so the file's shape shows in a narrow pane. */
const hangingIndents = EditorView.decorations.of(({ state, viewport }) => {
  const lines = [];
  for (let line = state.doc.lineAt(viewport.from); ; line = state.doc.line(line.number + 1)) {
    const width = Math.min(line.text.search(/[^ ]|$/), 24) + 2;
    lines.push(
      Decoration.line({ attributes: { style: `margin-left: ${width}ch; text-indent: -${width}ch` } }).range(line.from),
    );
    if (line.to >= viewport.to) return Decoration.set(lines);
  }
});

const comparison = new Compartment();

/** Shows how the text differs from another. */
export function compareWith(view: EditorView, original: string | undefined): void {
  view.dispatch({ effects: comparison.reconfigure([]) });
  if (original !== undefined)
    view.dispatch({ effects: comparison.reconfigure(unifiedMergeView({ original, mergeControls: false })) });
}

const colours = HighlightStyle.define([
  { tag: tags.propertyName, class: "token-key" },
  { tag: tags.string, class: "token-string" },
  { tag: [tags.number, tags.atom, tags.bool, tags.null], class: "token-number" },
  { tag: tags.comment, class: "token-comment" },
]);

export function makeTextView(text: string, uri: string, onUpdate: (update: ViewUpdate) => void): EditorView {
  return new EditorView({
    doc: text,
    extensions: [
      lineNumbers(),
      history({ newGroupDelay: 1000 }),
      drawSelection(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      StreamLanguage.define(json),
      syntaxHighlighting(colours),
      marked,
      hangingIndents,
      comparison.of([]),
      escapePastUnseenSuggestions,
      // Enter keeps what was typed, unless the user has gone to a suggestion.
      autocompletion({ selectOnOpen: false }),
      client.plugin(uri, "jsonc"),
      keymap.of([
        { key: "Tab", run: acceptFirst },
        ...closeBracketsKeymap,
        ...formatKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
      ]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The file's text" }),
      EditorView.updateListener.of(onUpdate),
    ],
  });
}
