// What a run has to say above the picture.
import type { ReactNode } from "react";
import { documents } from "../files/documents";
import { attempt, useEditor } from "../store";
import { useBreakpoints } from "./breakpoints";
import { tellGame, useDebug } from "./debugging";
import { useOverlay } from "./overlay";
import { attachShown, unattachedBehavior, useTry } from "./trying";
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

/** In every mode, as the game stays stopped while its rules are edited. */
export function Stopped(): ReactNode {
  const { stop, isPaused, status } = useDebug();
  const isDebugging = useEditor((now) => now.mode === "debug");
  const label = useBreakpoints((now) => now.all.find(({ id }) => id === stop?.id)?.label);
  if (status !== "attached" || (!stop && (isDebugging || !isPaused))) return null;
  return (
    <div className="banner is-stop" role="status" aria-label="Breakpoint">
      <span>
        <b>{stop ? `Stopped at ${label ?? "a breakpoint"}` : "The game is paused"}</b>
        {stop && `, in ${stop.agent}`}
        {stop?.problem && `. Its condition has no answer: ${stop.problem}`}
      </span>
      <button onClick={() => attempt(tellGame({ do: "resume" }))}>Go on</button>
    </div>
  );
}

export function Unattached(): ReactNode {
  useOverlay((now) => now.marks);
  useTry((now) => now.state);
  useRecording((now) => now.past);
  useEditor((now) => `${now.path} ${now.block}`);
  const name = unattachedBehavior();
  return (
    name && (
      <div className="banner">
        <span>The entity does not have the behavior {name} at this moment.</span>
        <button onClick={() => attempt(attachShown())}>Attach it</button>
      </div>
    )
  );
}

export function Played(): ReactNode {
  const scenario = useTry((now) => now.scenario);
  return (
    scenario && (
      <div className={`banner is-played${scenario.failure ? " has-failed" : ""}`} role="status" aria-label="Scenario">
        <span>
          {scenario.failure ? "Fails" : "Passes"}: <b>{scenario.name}</b>
          {scenario.failure && <pre>{scenario.failure}</pre>}
        </span>
        <button onClick={() => useTry.setState({ scenario: undefined })}>Close</button>
      </div>
    )
  );
}
