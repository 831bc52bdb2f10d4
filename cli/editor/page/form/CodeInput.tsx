// One line of an expression or a name, with the language server's completions.
import { type CompletionSource, autocompletion, completionStatus, startCompletion } from "@codemirror/autocomplete";
import { standardKeymap } from "@codemirror/commands";
import { Annotation } from "@codemirror/state";
import { EditorView, keymap, placeholder, tooltips } from "@codemirror/view";
import { type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import type { Suggestion } from "../protocol";
import { acceptFirst, escapePastUnseenSuggestions } from "../text/suggestions";

interface Props {
  value: string;
  label: string;
  hint?: string;
  /** The value is taken while the input has the focus only when this changes, so typing is never overwritten. */
  revision?: number;
  onType?: (text: string) => void;
  /** On Enter, and when the focus leaves. It gives the text to show from then on. */
  onDone?: (text: string, isEnter: boolean) => string | void;
  suggest?: (typed: string) => Promise<Suggestion[]>;
}

const fromOutside = Annotation.define<true>();

function show(view: EditorView, text: string): void {
  if (text === view.state.doc.toString()) return;
  const changes = { from: 0, to: view.state.doc.length, insert: text };
  view.dispatch({ changes, selection: { anchor: view.state.toText(text).length }, annotations: fromOutside.of(true) });
}

export function CodeInput(props: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const latest = useRef(props);
  useLayoutEffect(() => {
    latest.current = props;
  });

  useLayoutEffect(() => {
    const source: CompletionSource = async ({ state, pos, explicit }) => {
      const typed = state.sliceDoc(0, pos);
      // After a number or a closing quote, Enter must mean that the value is done.
      if (!explicit && !/(^|[^\w$'])[a-z_$][\w$]*\.?$|[\])]\.$|\('\w*$/i.test(typed.replace(/'[^']*'/g, "0")))
        return null;
      const all = (await latest.current.suggest?.(typed).catch(() => [])) ?? [];
      const from = pos - (all[0]?.replaces ?? 0);
      if (!explicit && all.some(({ text }) => text === typed.slice(from))) return null;
      const options = all.map(({ label, detail, info, text, replaces }, i) => ({
        label,
        detail,
        info: info || undefined,
        boost: -i / all.length,
        apply: (into: EditorView, _: unknown, __: number, to: number) => {
          const anchor = pos - replaces + text.length - (text.endsWith("()") ? 1 : 0);
          into.dispatch({ changes: { from: pos - replaces, to, insert: text }, selection: { anchor } });
        },
      }));
      return { from, options };
    };
    const finish = (at: EditorView, isEnter: boolean): boolean => {
      const next = latest.current.onDone?.(at.state.doc.toString(), isEnter);
      if (next !== undefined) show(at, next);
      return true;
    };
    const made = new EditorView({
      parent: host.current ?? undefined,
      doc: latest.current.value,
      extensions: [
        escapePastUnseenSuggestions,
        // Enter keeps what was typed, unless the user has gone to a suggestion.
        autocompletion({ override: [source], icons: false, interactionDelay: 0, selectOnOpen: false }),
        tooltips({ parent: document.body }),
        keymap.of([
          { key: "Tab", run: acceptFirst },
          { key: "Enter", run: (at) => finish(at, true) },
          // What has not taken effect as it was typed is given up. The key goes on to leave the field.
          { key: "Escape", run: (at) => (latest.current.onType || show(at, latest.current.value), false) },
          { key: "ArrowDown", run: (at) => !completionStatus(at.state) && startCompletion(at) },
          ...standardKeymap,
        ]),
        placeholder(latest.current.hint ?? ""),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": latest.current.label }),
        EditorView.domEventHandlers({
          blur: (_, at) => void setTimeout(() => at.dom.isConnected && !at.hasFocus && finish(at, false)),
          click: (_, at) => void (at.state.doc.length === 0 && startCompletion(at)),
        }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged && !update.transactions.some((each) => each.annotation(fromOutside)))
            latest.current.onType?.(update.state.doc.toString());
        }),
      ],
    });
    view.current = made;
    return () => made.destroy();
  }, []);

  const taken = useRef(props.revision);
  useEffect(() => {
    if (view.current && (!view.current.hasFocus || taken.current !== props.revision)) show(view.current, props.value);
    taken.current = props.revision;
  }, [props.value, props.revision]);
  return <div className="code-input" ref={host} data-waits="" />;
}
