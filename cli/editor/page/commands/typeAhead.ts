// A command waits for the server before it opens a list or moves the focus. Keys that come meanwhile are meant for
// what it leaves, so they are held and then played in order. Taken at once, the letters of a name would be commands.
import { editor, setEditor, tell } from "../store";
import { isField } from "./focus";
import { isPicking } from "./Picker";

const PATIENCE = 15_000;

const held: (() => void)[] = [];
let unfinished = 0;

export async function holdingKeys<T>(work: Promise<T>): Promise<T> {
  unfinished++;
  try {
    return await work;
  } finally {
    unfinished--;
  }
}

const isBusy = (): boolean => !isPicking() && (unfinished > 0 || editor().wantedField !== undefined);

export const mustWait = (): boolean => held.length > 0 || isBusy();

async function playHeld(): Promise<void> {
  for (let since = Date.now(); held.length > 0;) {
    // The page must draw what one key did before it gets the next.
    await new Promise((wake) => setTimeout(wake));
    if (!isBusy()) {
      held[0]();
      held.shift();
      since = Date.now();
    } else if (Date.now() - since > PATIENCE) {
      held.length = 0;
      setEditor({ wantedField: undefined });
      tell("The server is not answering, so what you just typed was dropped.", true);
    }
  }
}

export function hold(play: () => void): void {
  if (held.push(play) === 1) void playHeld();
}

/** A browser does nothing by itself for a key that a script sends, so the typing is done here. */
export function playKey(key: KeyboardEvent, types: boolean): void {
  const isUnused = (document.activeElement ?? document.body).dispatchEvent(new KeyboardEvent("keydown", key));
  const isTyping = isField(document.activeElement);
  if (isUnused && isTyping && types) document.execCommand("insertText", false, key.key);
  if (isUnused && isTyping && key.key === "Backspace") document.execCommand("delete");
  if (isUnused && key.key === "Enter" && document.activeElement instanceof HTMLButtonElement)
    document.activeElement.click();
}
