// Copy, cut and paste in the picture. A browser lets a page write the clipboard only during the gesture, and a whole
// copy takes an answer from the server. So the clipboard gets the plain text at once, and the page keeps the rest.
import { inTurn, shownDocument } from "../files/documents";
import { isState } from "../files/drawing";
import { change } from "../files/editing";
import { selectedItem, selectedItems } from "../files/navigation";
import type { Clip, Item } from "../protocol";
import { ask } from "../server";
import { attempt, editor, tell } from "../store";
import { after, insideOrAfter, machineFor, remove } from "./authoring";
import { isInPicture } from "./focus";
import { hold, holdingKeys, mustWait } from "./typeAhead";

/** `texts` are what the clipboard may hold while this is still the last thing that was copied. */
let last: { texts: string[]; clip: Promise<Clip | undefined> } | undefined;

export const canCopy = (items: Item[]): boolean =>
  items.length > 0 &&
  !items.some(({ inherited }) => inherited) &&
  (items.every(({ role }) => role === "node") ||
    items.every((item) => isState(item) && editor().drawing?.parentOf(item) === editor().drawing?.parentOf(items[0])));

export function clipOf(items: Item[]): Promise<Clip> {
  const open = shownDocument();
  return inTurn(async () => {
    await open?.draw();
    const addresses = items.flatMap(({ id }) => open?.drawing?.get(id)?.address ?? []);
    return ask("copy", { path: open?.path ?? "", addresses, areStates: isState(items[0]) });
  });
}

function plainTextOf(items: Item[]): string {
  const text = shownDocument()?.view.state.doc;
  const slices = items.map((item) => text?.sliceString(item.from, item.to) ?? "");
  return slices
    .map((slice, i) => (isState(items[i]) ? slice : slice.replace(/^"(?:[^"\\]|\\.)*"\s*:\s*/, "")))
    .join(",\n");
}

function onCopy(event: ClipboardEvent): void {
  const hasSelectedText = getSelection()?.isCollapsed === false && document.activeElement?.id !== "canvas";
  if (!isInPicture() || hasSelectedText) return void (last = undefined);
  event.preventDefault();
  event.stopPropagation();
  const refuse = (): void => tell("Select nodes, or states of one machine, that this file has itself.", true);
  if (!mustWait() && !canCopy(selectedItems())) return refuse();
  const { promise: clip, resolve } = Promise.withResolvers<Clip | undefined>();
  const mine = (last = { texts: [plainTextOf(selectedItems()) || " "], clip });
  event.clipboardData?.setData("text/plain", mine.texts[0]);
  const take = async (): Promise<void> => {
    const items = selectedItems();
    if (!canCopy(items)) return refuse();
    const made = await clipOf(items);
    resolve(made);
    mine.texts.push(made.text);
    // This has the comments too. Where it is refused, another program gets the plain text.
    if (last === mine) void navigator.clipboard.writeText(made.text).catch(() => undefined);
    if (event.type === "cut") await remove(items);
  };
  inItsTurn(() => take().finally(() => resolve(undefined)));
}

function inItsTurn(work: () => Promise<void>): void {
  const start = (): void => attempt(holdingKeys(work()));
  if (mustWait()) hold(start);
  else start();
}

async function put(item: Item, clip: Clip, isBeside: boolean): Promise<void> {
  await change(
    item,
    (now, drawing) => {
      const machine = machineFor(now);
      const top = drawing.wayTo(now).find(({ kind }) => kind === "rules")?.address ?? "";
      const into = (isBeside ? after : insideOrAfter)(now, drawing);
      const around = drawing.blockOf(now).address;
      return { do: "paste", clip, into, machine: { owner: machine.address, block: true }, around, top };
    },
    { then: "result" },
  );
}

/** With no text, it is what was last copied here. */
export async function paste(item: Item, text?: string): Promise<void> {
  const plain = text?.replace(/\r\n?/g, "\n");
  const clip = plain === undefined || last?.texts.includes(plain) ? await last?.clip : { text: plain };
  if (clip) await put(item, clip, false);
  else tell("Nothing has been copied.");
}

export const duplicate = async (items: Item[]): Promise<void> =>
  put(items[items.length - 1], await clipOf(items), true);

/** For a menu. It goes by way of the browser's event, which alone can write the clipboard everywhere. */
export function copyByCommand(what: "copy" | "cut"): void {
  if (!document.execCommand(what)) tell(`This browser lets only its own key ${what}.`, true);
}

function onPaste(event: ClipboardEvent): void {
  if (!isInPicture()) return;
  // Firefox would send it on to wherever the text's cursor last was.
  event.preventDefault();
  event.stopPropagation();
  const text = event.clipboardData?.getData("text/plain") || undefined;
  inItsTurn(async () => {
    const item = selectedItem();
    if (!isInPicture()) document.execCommand("insertText", false, text);
    else if (item) await paste(item, text);
  });
}

export function listenToClipboard(): void {
  for (const type of ["copy", "cut"] as const) addEventListener(type, onCopy, { capture: true });
  addEventListener("paste", onPaste, { capture: true });
  // WebKit has these commands only where there is selected or editable text, unless it is told otherwise.
  for (const type of ["beforecopy", "beforecut", "beforepaste"])
    addEventListener(type, (event) => void (isInPicture() && event.preventDefault()), { capture: true });
}
