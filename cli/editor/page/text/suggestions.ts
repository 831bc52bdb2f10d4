import {
  acceptCompletion,
  closeCompletion,
  currentCompletions,
  selectedCompletion,
  setSelectedCompletion,
} from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";

/**
 * CodeMirror spends an Escape on suggestions that are not in sight, because they are on their way or none matches.
 * The focus would stay, and the next keys would be typed into the file. This must come before the completion.
 */
export const escapePastUnseenSuggestions = Prec.highest(
  keymap.of([
    {
      key: "Escape",
      run(view) {
        if (currentCompletions(view.state).length === 0) closeCompletion(view);
        return false;
      },
    },
  ]),
);

/** The one that the user has gone to, or else the first. */
export function acceptFirst(view: EditorView): boolean {
  if (currentCompletions(view.state).length > 0 && !selectedCompletion(view.state))
    view.dispatch({ effects: setSelectedCompletion(0) });
  return acceptCompletion(view);
}
