import "@xyflow/react/dist/base.css";
import "./shell/shell.css";
import "./canvas/canvas.css";
import "./canvas/cards.css";
import "./form/form.css";
import "./variables/variables.css";
import "./text/text.css";
import "./run/run.css";
import { createRoot } from "react-dom/client";
import "./run/following";
import { listenToClipboard } from "./commands/clipboard";
import { BLANK_RULES } from "./commands/fileCommands";
import { listenToKeys } from "./commands/keys";
import { inTurn, load } from "./files/documents";
import { openFile } from "./files/navigation";
import { watchDisk } from "./files/saving";
import type { Draft } from "./protocol";
import { followEdits, restoreBreakpoints } from "./run/breakpoints";
import { askAtOnce, connect } from "./server";
import { App } from "./shell/App";
import { restorePanels } from "./shell/panels";
import { attempt, editor, kept, setEditor, tell } from "./store";
import { connectLanguageServer } from "./text/textView";

async function start(): Promise<void> {
  const named = await connect();
  restorePanels();
  const { files, games } = await askAtOnce("files", { wait: 0 });
  setEditor({ files, games, connection: "open" });
  const unsent = kept.get<Draft[]>("unsent") ?? [];
  connectLanguageServer();

  const paths = Object.keys(files);
  const withWork = [
    ...paths.filter((path) => files[path].draft),
    ...unsent.filter(({ text, base }) => text !== base).map(({ name }) => name),
  ];
  const withBreakpoints = (await restoreBreakpoints()).flatMap(({ path }) => (path in files ? path : []));
  for (const path of new Set([...withWork, ...withBreakpoints])) {
    const fromBrowser = unsent.find(({ name }) => name === path);
    attempt(inTurn(async () => (await load(path, undefined, fromBrowser)).draw()));
  }
  await inTurn(() => Promise.resolve(followEdits()));
  if (editor().unsaved.length > 0) tell(`Your unsaved work on ${editor().unsaved.join(", ")} is back.`);

  attempt(watchDisk());
  const last = kept.get<string>("path");
  const isReload = performance
    .getEntriesByType("navigation")
    .some((entry) => (entry as PerformanceNavigationTiming).type === "reload");
  const known = [isReload ? last : undefined, named, ...editor().unsaved, last];
  const first =
    known.find((path) => path && (path === named || path in files || editor().unsaved.includes(path))) ??
    paths.find((path) => files[path].kind === "rules");
  if (first) await openFile(first, BLANK_RULES);
}

listenToKeys();
listenToClipboard();
createRoot(document.getElementById("app") as HTMLElement).render(<App />);
attempt(start().finally(() => setEditor({ isReady: true })));
