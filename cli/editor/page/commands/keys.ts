// Which command a key means, where the focus is.
import { tell } from "../store";
import { COMMANDS, type Command, IS_MAC, applies, perform } from "./commands";
import { focusCanvas, hasLostField, isField } from "./focus";
import { isPicking } from "./Picker";
import { hold, mustWait, playKey } from "./typeAhead";

const SIGNS: Record<string, string | undefined> = {
  Period: ".",
  Comma: ",",
  Slash: "/",
  BracketLeft: "[",
  BracketRight: "]",
};

/** A layout with other letters than Latin ones goes by where the key is. So does a digit with Option, on a Mac. */
function keyOf({ key, code, altKey }: KeyboardEvent): string {
  const isForeign = /^\p{L}$/u.test(key) && !/^\p{Script=Latin}$/u.test(key);
  if (code.startsWith("Digit") && (altKey || isForeign)) return code.slice("Digit".length);
  if (isForeign) return /^Key[A-Z]$/.test(code) ? code.slice("Key".length) : (SIGNS[code] ?? key);
  if (key === "Backspace" && IS_MAC) return "Delete";
  return key === " " ? "Space" : key === "+" ? "=" : key;
}

export function pressed(event: KeyboardEvent): string {
  const key = keyOf(event);
  // A sign may need Shift on any keyboard.
  const hasShift = event.shiftKey && /^[a-z]/i.test(key);
  const mods = [(event.ctrlKey || event.metaKey) && "Mod", event.altKey && "Alt", hasShift && "Shift"];
  return [...mods, key.length === 1 ? key.toUpperCase() : key].filter(Boolean).join("+");
}

/** Option on a Mac gives characters, and so does AltGr, which is Ctrl with Alt. */
function typesCharacter({ key, metaKey, ctrlKey, altKey }: KeyboardEvent): boolean {
  return [...key].length === 1 && !metaKey && (altKey ? ctrlKey || IS_MAC : !ctrlKey);
}

/** Safari ends the composition just before it sends the key that did so. */
const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

const TYPING_KEYS = /^(Shift\+)?(Enter|Escape|Backspace|Delete|Arrow\w+)$/;
/** Only the browser's own events for these reach the clipboard. */
const CLIPBOARD_KEYS = /^Mod\+[CXV]$/;

/** Any other key is the browser's, and cannot be played later. */
function holdIfEarly(event: KeyboardEvent): void {
  // This Enter or Escape belongs to the input method, and no field may take it for its own.
  if (isComposing(event)) return void (/^(Enter|Escape)$/.test(event.key) && event.stopPropagation());
  if (!event.isTrusted || !mustWait()) return;
  const keys = pressed(event);
  const types = typesCharacter(event);
  const isCommand = Object.values<Command>(COMMANDS).some((each) => each.keys === keys) && !CLIPBOARD_KEYS.test(keys);
  if (!types && !isCommand && !TYPING_KEYS.test(keys)) return;
  event.preventDefault();
  event.stopPropagation();
  // A key that is kept down would pile up, and go on working after it is let go.
  if (!event.repeat) hold(() => playKey(event, types));
}

function onKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || isComposing(event) || isPicking()) return;
  if (event.key === "Escape") return focusCanvas();
  const keys = pressed(event);
  // A field may have given up the focus for this very key, which is still its own.
  const wasTyping = isField(event.target) || hasLostField();
  if (CLIPBOARD_KEYS.test(keys) || (wasTyping && typesCharacter(event) && !hasLostField())) return;
  const wasIn = (selector: string): boolean => event.target instanceof Element && !!event.target.closest(selector);
  if (
    /^(Enter|Space)$/.test(keys)
      ? wasIn("button, input, summary")
      : /^Arrow/.test(keys) && wasIn("input, [role=separator]")
  )
    return;
  const meant = Object.values<Command>(COMMANDS).filter((each) => each.keys === keys && (each.isGlobal ?? !wasTyping));
  const command = meant.find((each) => applies(each));
  if (!command && hasLostField()) tell("The field that you were in is gone. Press Escape, or click, to go on.", true);
  if (!command && meant.length > 0 && /^(Shift\+)?[A-Z]$/.test(keys))
    tell(`“${meant[0].label}” does not apply to what is selected.`, true);
  if (!command) return;
  event.preventDefault();
  perform(command);
}

export function listenToKeys(): void {
  addEventListener("keydown", holdIfEarly, { capture: true });
  addEventListener("keydown", onKey);
}
