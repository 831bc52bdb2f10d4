import type { ReactNode } from "react";
import { documents } from "../files/documents";
import { useEditor } from "../store";
import { useDebug } from "./debugging";
import { type PlacedOutline, timelineOf, useRecording } from "./recording";

/** Says so when the game's results are of another text than the one that is drawn. */
export function OtherVersion(): ReactNode {
  const path = useEditor((now) => now.path);
  const loadError = useDebug((now) => (now.status === "absent" ? undefined : now.loadError));
  const running = useRecording((now) => {
    const outline = timelineOf(now).moments.at(-1)?.outline as PlacedOutline | undefined;
    return outline?.sources.find((each) => each.path === path)?.text;
  })?.replace(/\r\n?/g, "\n");
  useEditor((now) => now.revision);
  useEditor((now) => now.unsaved);
  const file = documents.get(path);
  if (!loadError && (running === undefined || running === file?.text)) return null;
  return (
    <div className="stale" role="status" aria-label="Version">
      {loadError
        ? `The game refused the saved rules, and runs those from before. ${loadError}`
        : running === file?.base
          ? "The results are of the saved file. Save to give the game your changes."
          : "The results are of an older text. This agent has yet to reload the file."}
    </div>
  );
}
