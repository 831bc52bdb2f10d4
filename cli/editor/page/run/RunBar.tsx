// The bar under the picture, for moving through a run.
import { FlaskConical, Pause, Play, RotateCcw, StepBack, StepForward } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { type Entry, type Moment, weightOf } from "../../../viewer/trace.js";
import { CommandButton } from "../shell/CommandButton";
import { attempt, useEditor } from "../store";
import { pickGame, useDebug } from "./debugging";
import { useShownEntries } from "./Log";
import { shownMoment, timelineOf, useRecording } from "./recording";
import { goTo } from "./transport";
import { keep, order, restart, useTry } from "./trying";

const HEIGHTS = { write: 3, event: 5, input: 7, state: 9, error: 9 };
const SLOTS = 400;

/** The entries of the log, above the slider. */
function Marks({
  entries,
  first,
  last,
}: {
  entries: Entry[];
  first: Moment | undefined;
  last: Moment | undefined;
}): ReactNode {
  const paths = useMemo(() => {
    const [from, to] = [first?.index ?? 0, last?.index ?? 0];
    const groups = Map.groupBy(entries, weightOf);
    return Object.entries(HEIGHTS).map(([weight, height]) => {
      const slots = groups
        .get(weight as keyof typeof HEIGHTS)
        ?.map(({ moment }) => Math.round(((moment.index - from) * SLOTS) / (to - from || 1)));
      return <path key={weight} className={weight} d={[...new Set(slots)].map((x) => `M${x} 9v${-height}`).join("")} />;
    });
  }, [entries, first, last]);
  return (
    <svg className="marks" viewBox={`0 0 ${SLOTS} 9`} preserveAspectRatio="none" aria-hidden>
      {paths}
    </svg>
  );
}

function Transport({ children }: { children: ReactNode }): ReactNode {
  const entries = useShownEntries();
  const moment = useRecording(shownMoment);
  const isPlaying = useRecording((now) => now.isPlaying);
  const { moments } = useRecording(timelineOf);
  const last = moments.at(-1);
  return (
    <div className="transport">
      <CommandButton name="stepBack" icon={StepBack} />
      <CommandButton
        name="play"
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? "Pause" : "Play"}
        className="primary"
      />
      <CommandButton name="step" icon={StepForward} />
      <div className="track">
        <Marks entries={entries} first={moments[0]} last={last} />
        <input
          type="range"
          aria-label="Moment"
          min={moments[0]?.index ?? 0}
          max={last?.index ?? 0}
          value={moment?.index ?? 0}
          onChange={(event) => attempt(goTo(Number(event.target.value)))}
        />
      </div>
      <div className="when">
        <output aria-label="Tick" title={moment?.title}>
          <b>{moment ? `tick ${moment.call.tick}` : "no tick yet"}</b>
          {moment !== last && ` of ${last?.call.tick}`}
          {moment?.title && `, ${moment.title}`}
        </output>
        {moment !== last && (
          <button className="link" onClick={() => useRecording.setState({ past: undefined })}>
            to the present
          </button>
        )}
      </div>
      {children}
    </div>
  );
}

export function TryBar(): ReactNode {
  const { state, speed } = useTry();
  const entity = useRecording((now) => now.entity);
  const isRules = useEditor((now) => now.drawing?.root.role === "block");
  if (!state)
    return (
      <p className="transport faint">
        {!isRules && "Open a rule file to try it. To step through a scenario, go to Test."}
      </p>
    );
  const pickEntity = (index: number): void => {
    useRecording.setState({ entity: index, past: undefined });
    attempt(order({ do: "look" }));
  };
  return (
    <Transport>
      {state.entities > 1 && (
        <select aria-label="Entity" value={entity} onChange={(event) => pickEntity(Number(event.target.value))}>
          {Array.from({ length: Math.min(state.entities, 1000) }, (_, i) => (
            <option key={i} value={i}>
              entity {i}
            </option>
          ))}
        </select>
      )}
      <select
        aria-label="Speed"
        value={speed}
        onChange={(event) => useTry.setState({ speed: Number(event.target.value) })}
      >
        {[0.25, 1, 4, 16].map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
      </select>
      <button className="icon" title="Start again" aria-label="Start again" onClick={() => attempt(restart())}>
        <RotateCcw size={15} />
      </button>
      <button
        aria-label="Keep as a scenario"
        title="Keep the run as a scenario of the file’s test"
        disabled={state.isAtStart || !state.isLoaded}
        onClick={() => attempt(keep())}
      >
        <FlaskConical size={14} /> Keep
      </button>
    </Transport>
  );
}

export function DebugBar(): ReactNode {
  const games = useEditor((now) => now.games);
  const { game, status, stop, agent, isPaused } = useDebug();
  if (!game)
    return (
      <p className="transport faint wraps">
        <span>
          No game is running these rules. One shows here as soon as it calls <code>debugger.listen(folder)</code> with
          this folder or one inside it.
        </span>
      </p>
    );
  const away = status === "busy" ? "The game is not stepping" : "Waiting for the game";
  return (
    <Transport>
      <span className="game-status" role="status">
        {status !== "attached" ? away : stop ? "Stopped" : !agent ? "Pick an agent" : isPaused ? "Paused" : "Running"}
      </span>
      <select
        aria-label="Game"
        value={game.id}
        onChange={({ target }) => pickGame(games.find(({ id }) => id === target.value) ?? game)}
      >
        {(games.length > 0 ? games : [game]).map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    </Transport>
  );
}
