// The scenarios of the file that is shown. They are played again after each change.
import { create } from "zustand";
import { shownDocument } from "../files/documents";
import { placeKey } from "../files/drawing";
import type { TestResults } from "../protocol";
import { askForRun } from "../server";
import { attempt, editor, useEditor } from "../store";
import { type Reach, useOverlay } from "./overlay";

export const useTests = create<{ results?: TestResults; failure?: string }>(() => ({}));

async function runScenarios(): Promise<void> {
  const open = shownDocument();
  const drawing = open?.drawing;
  if (!open || !drawing || editor().mode !== "test") return;
  const results = await askForRun("test", { path: open.path }).catch((error: Error) => {
    useTests.setState({ results: undefined, failure: error.message });
    useOverlay.setState({ coverage: undefined });
  });
  if (!results) return;
  if (editor().mode !== "test" || editor().drawing !== drawing) return;
  const coverage = new Map<number, Reach>();
  for (const { path, address, what, count } of results.coverage) {
    const found = path === open.path ? drawing.at(placeKey(false, address)) : undefined;
    const item = what.startsWith("the handler") ? drawing.parentOf(found) : found;
    if (!item) continue;
    const reach = coverage.get(item.id) ?? { count: 0, isMissed: false };
    const isElse = what.startsWith("the else");
    if (!isElse) reach.count = count;
    if (count === 0)
      Object.assign(reach, {
        isMissed: true,
        remark: `${isElse ? "its else was " : ""}never ${item.role === "transition" ? "taken" : item.test && !isElse ? "true" : "reached"}`,
      });
    coverage.set(item.id, reach);
  }
  useTests.setState({ results, failure: undefined });
  useOverlay.setState({ coverage });
}

let timer = 0;
let isRunning = false;
let isStale = false;

/** A run may take longer than the edits come, and then only the last of them is played. */
async function runWhenFree(): Promise<void> {
  isStale = true;
  if (isRunning) return;
  isRunning = true;
  try {
    while (isStale) {
      isStale = false;
      await runScenarios();
    }
  } finally {
    isRunning = false;
  }
}

useEditor.subscribe((now, before) => {
  if (now.mode === before.mode && now.drawing === before.drawing && now.revision === before.revision) return;
  clearTimeout(timer);
  if (now.mode !== before.mode || now.path !== before.path) {
    useTests.setState({ results: undefined, failure: undefined });
    useOverlay.setState({ coverage: undefined });
  }
  if (now.mode === "test") timer = setTimeout(() => attempt(runWhenFree()), now.mode === before.mode ? 300 : 0);
});
