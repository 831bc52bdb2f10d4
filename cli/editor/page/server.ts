// The way to the server. Each request brings the texts that have changed, so it never answers about an old one.
import type { Draft, Requests } from "./protocol";
import { editor, kept, setEditor, tell } from "./store";

let page = 0;
const unsent = new Map<string, Draft>();
let isAllKept = true;

/** Until the server has them, the browser keeps them. */
function keepUnsent(): void {
  isAllKept = kept.set("unsent", unsent.size > 0 ? [...unsent.values()] : undefined);
}

addEventListener("beforeunload", (event) => {
  if (unsent.size > 0 && !isAllKept) event.preventDefault();
});

export function noteText(draft: Draft): void {
  unsent.set(draft.name, draft);
  keepUnsent();
}

type Answer<M extends keyof Requests> = { result: Requests[M][1]; error?: string; draftFailure?: string };

async function post<M extends keyof Requests>(method: M, given: Requests[M][0]): Promise<Answer<M>> {
  if (editor().connection === "replaced") throw new Error("another tab has taken over");
  // The server's JSON parser refuses a lone surrogate.
  const body = JSON.stringify({ ...given, method, page }, (_, value: unknown) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
  const response = await fetch("request", { method: "POST", body }).catch(() => undefined);
  if (!response || response.status === 403) {
    setEditor({ connection: "lost" });
    throw new Error("the server has stopped");
  }
  if (!response.ok) throw new Error(await response.text());
  const answer = (await response.json()) as Answer<M>;
  if (answer.error !== undefined) throw new Error(answer.error);
  if ((answer.result as { isReplaced?: boolean } | null)?.isReplaced) {
    setEditor({ connection: "replaced" });
    throw new Error("another tab has taken over");
  }
  if (editor().connection === "lost") setEditor({ connection: "open" });
  return answer;
}

/** For what does not depend on the texts. */
export async function askAtOnce<M extends keyof Requests>(method: M, given: Requests[M][0]): Promise<Requests[M][1]> {
  return (await post(method, given)).result;
}

const inOrder = makeQueue();
let lastFailure = "";

/** These are answered in the order that they are asked. */
export function ask<M extends keyof Requests>(method: M, given: Requests[M][0]): Promise<Requests[M][1]> {
  return inOrder(async () => {
    const texts = [...unsent.values()];
    const { result, draftFailure } = await post(method, { ...given, texts });
    if (draftFailure && draftFailure !== lastFailure)
      tell(`Only this browser keeps your unsaved work. ${(lastFailure = draftFailure)}`, true);
    for (const each of texts) if (unsent.get(each.name) === each && !draftFailure) unsent.delete(each.name);
    if (texts.length > 0) keepUnsent();
    return result;
  });
}

const inOrderOfRuns = makeQueue();

/** For a run, which may take long. It sees the texts as they are now, and no other request waits for it. */
export function askForRun<M extends "test" | "try" | "keep">(
  method: M,
  given: Requests[M][0],
): Promise<Requests[M][1]> {
  return inOrderOfRuns(async () => {
    await inOrder(() => Promise.resolve());
    if (unsent.size > 0) await ask("texts", {});
    return askAtOnce(method, given);
  });
}

/** Gives the file that the command named, if it named one. */
export async function connect(): Promise<string> {
  const hello = await askAtOnce("hello", {});
  page = hello.page;
  setEditor({ folder: hello.folder });
  return hello.first;
}

/** Runs pieces of work one after another. */
export function makeQueue(): <T>(work: () => Promise<T>) => Promise<T> {
  let tail: Promise<unknown> = Promise.resolve();
  return (work) => {
    const done = tail.then(work);
    tail = done.catch(() => undefined);
    return done;
  };
}
