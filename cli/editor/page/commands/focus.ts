// Where the keys go. A letter is a command only if the user has left the fields, and never because a field has left.
const FIELDS = "input:not([type=checkbox], [type=range]), select, textarea, [contenteditable]";

let lastField: Element | undefined;

addEventListener("focusin", ({ target }) => (lastField = isField(target) ? (target as Element) : undefined));
addEventListener("pointerdown", () => (lastField = undefined), { capture: true });

export const isField = (target: EventTarget | null): boolean => target instanceof Element && !!target.closest(FIELDS);

/** A field may vanish under the fingers, as when its file changes on disk. */
export const hasLostField = (): boolean => document.activeElement === document.body && lastField?.isConnected === false;

export const isInPicture = (): boolean => !isField(document.activeElement) && !hasLostField();

export function focusCanvas(): void {
  document.getElementById("canvas")?.focus({ preventScroll: true });
  // Firefox goes on typing and pasting at the text's cursor for as long as the page has that.
  getSelection()?.removeAllRanges();
}

/** Some fields take effect only when they are left. This makes them, and leaves the focus where it is. */
export async function finishTyping(): Promise<void> {
  const field = document.activeElement;
  if (!(field instanceof HTMLElement) || !field.closest("[data-waits]")) return;
  field.blur();
  await new Promise((wake) => setTimeout(wake));
  if (document.activeElement === document.body) field.focus();
}
