// Which command a key means, where the focus is.
import { focusCanvas, selectedItem } from "../files/navigation";
import { attempt, tell } from "../store";
import * as author from "./authoring";
import { COMMANDS, type Command, applies, perform } from "./commands";
import { isPicking } from "./Picker";
import { hold, holdingKeys, mustWait, playKey } from "./typeAhead";

function pressed(event: KeyboardEvent): string {
  // With Alt, a Mac gives another character for a digit. A sign may need Shift on any keyboard.
  const key =
    event.altKey && event.code.startsWith("Digit")
      ? event.code.slice(5)
      : event.key === " "
        ? "Space"
        : event.key === "+"
          ? "="
          : event.key;
  const hasShift = event.shiftKey && /^[a-z]/i.test(key);
  const mods = [(event.ctrlKey || event.metaKey) && "Mod", event.altKey && "Alt", hasShift && "Shift"];
  return [...mods, key.length === 1 ? key.toUpperCase() : key].filter(Boolean).join("+");
}

const FIELDS = "input:not([type=checkbox], [type=range]), select, textarea, [contenteditable]";

const inPicture = (): boolean => !document.activeElement?.closest(FIELDS);

const TYPING_KEYS = /^(Shift\+)?(Enter|Escape|Backspace|Delete|Arrow\w+)$/;

/** Any other key is the browser's, and cannot be played later. */
function holdIfEarly(event: KeyboardEvent): void {
  if (!event.isTrusted || event.isComposing || !mustWait()) return;
  const keys = pressed(event);
  const types =
    [...event.key].length === 1 && !event.metaKey && (!event.ctrlKey || event.altKey) && !/^Alt\+\d/.test(keys);
  const isCommand = Object.values<Command>(COMMANDS).some((each) => each.keys === keys && each !== COMMANDS.paste);
  if (!types && !isCommand && !TYPING_KEYS.test(keys)) return;
  event.preventDefault();
  event.stopPropagation();
  // A key that is kept down would pile up, and go on working after it is let go.
  if (!event.repeat) hold(() => playKey(event, types));
}

function paste(text: string | undefined): void {
  const item = selectedItem();
  if (item && inPicture()) attempt(holdingKeys(author.paste(item, text)));
}

export function listenToKeys(): void {
  addEventListener("keydown", holdIfEarly, { capture: true });
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || isPicking()) return;
    if (event.key === "Escape") return focusCanvas();
    const keys = pressed(event);
    // A field may have given up the focus for this very key, which is still its own.
    const wasIn = (selector: string): boolean => event.target instanceof Element && !!event.target.closest(selector);
    const isControls = /^(Enter|Space)$/.test(keys)
      ? wasIn("button, input, summary")
      : /^Arrow/.test(keys) && wasIn("input, [role=separator]");
    const hasSelectedText =
      keys === "Mod+C" && getSelection()?.isCollapsed === false && document.activeElement?.id !== "canvas";
    const meant = Object.values<Command>(COMMANDS).filter(
      (each) => each.keys === keys && (each.isGlobal ?? !wasIn(FIELDS)),
    );
    const command = meant.find((each) => applies(each));
    if (!command && meant.length > 0 && /^(Shift\+)?[A-Z]$/.test(keys))
      tell(`“${meant[0].label}” does not apply to what is selected.`, true);
    // Only the browser's own event for a paste brings the clipboard.
    if (!command || isControls || hasSelectedText || command === COMMANDS.paste) return;
    event.preventDefault();
    perform(command);
  });
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") || undefined;
    if (!inPicture()) return;
    if (mustWait()) hold(() => (inPicture() ? paste(text) : document.execCommand("insertText", false, text)));
    else paste(text);
  });
}
