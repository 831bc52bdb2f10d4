// The scenarios of the file that is shown. They are played again after each change.
import { create } from "zustand";
import { inTurn, shownDocument } from "../files/documents";
import { placeKey } from "../files/drawing";
import type { TestResults } from "../protocol";
import { ask } from "../server";
import { attempt, editor, useEditor } from "../store";
import { type Reach, useOverlay } from "./overlay";

export const useTests = create<{ results?: TestResults }>(() => ({}));

async function runScenarios(): Promise<void> {
  const open = shownDocument();
  const drawing = open?.drawing;
  if (!open?.isDrawn || !drawing || editor().mode !== "test") return;
  const results = await ask("test", { path: open.path });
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
        remark: `${isElse ? "its else was " : ""}never ${item.test && !isElse ? "true" : "reached"}`,
      });
    coverage.set(item.id, reach);
  }
  useTests.setState({ results });
  useOverlay.setState({ coverage });
}

let timer = 0;

useEditor.subscribe((now, before) => {
  if (now.mode === before.mode && now.drawing === before.drawing) return;
  clearTimeout(timer);
  if (now.mode !== before.mode || now.path !== before.path) {
    useTests.setState({ results: undefined });
    useOverlay.setState({ coverage: undefined });
  }
  if (now.mode === "test") timer = setTimeout(() => attempt(inTurn(runScenarios)), now.mode === before.mode ? 300 : 0);
});
