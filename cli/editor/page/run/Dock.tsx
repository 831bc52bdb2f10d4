// The panel under the picture, for trying, testing and debugging.
import { FlaskConical, Pause, Play, RotateCcw, StepBack, StepForward } from "lucide-react";
import type { ReactNode } from "react";
import { CommandButton } from "../shell/CommandButton";
import { attempt, useEditor } from "../store";
import { useBreakpoints } from "./breakpoints";
import { pickGame, useDebug } from "./debugging";
import { Agents, Breakpoints } from "./GamePanels";
import { Log } from "./Log";
import { shownMoment, timelineOf, useRecording } from "./recording";
import { goTo } from "./transport";
import { TryInputs } from "./TryInputs";
import { keep, order, useTry } from "./trying";
import { Values } from "./Values";
import { Verdicts } from "./Verdicts";

function Transport({ children }: { children: ReactNode }): ReactNode {
  useRecording((now) => now.count);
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
      <input
        type="range"
        aria-label="Moment"
        min={moments[0]?.index ?? 0}
        max={last?.index ?? 0}
        value={moment?.index ?? 0}
        onChange={(event) => attempt(goTo(Number(event.target.value)))}
      />
      <output aria-label="Tick">
        <b>{moment ? `tick ${moment.call.tick}` : "no tick yet"}</b>
        {moment !== last && ` of ${last?.call.tick}`}
        {moment?.title && `, ${moment.title}`}
      </output>
      {moment !== last && (
        <button className="link" onClick={() => useRecording.setState({ past: undefined })}>
          to the present
        </button>
      )}
      {children}
    </div>
  );
}

function Trying(): ReactNode {
  const { state, speed } = useTry();
  const entity = useRecording((now) => now.entity);
  const isRules = useEditor((now) => now.drawing?.root.role === "block");
  if (!state)
    return isRules ? null : (
      <p className="empty">Open a rule file to try it. To step through a scenario, go to Test.</p>
    );
  const pickEntity = (index: number): void => {
    useRecording.setState({ entity: index, past: undefined });
    attempt(order({ do: "look" }));
  };
  return (
    <>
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
        <button
          className="icon"
          title="Start again"
          aria-label="Start again"
          onClick={() => attempt(order({ do: "restart" }))}
        >
          <RotateCcw size={15} />
        </button>
        <button disabled={state.steps === 0 || !state.isLoaded} onClick={() => attempt(keep())}>
          <FlaskConical size={14} /> Keep as a scenario
        </button>
      </Transport>
      <div className="columns">
        <Values />
        <TryInputs state={state} />
        <Log />
      </div>
    </>
  );
}

function useGameStatus(): string {
  const { status, stop, agent } = useDebug();
  const label = useBreakpoints((now) => now.all.find(({ id }) => id === stop?.id)?.label);
  const isPlaying = useRecording((now) => now.isPlaying);
  if (status !== "attached") return status === "busy" ? "The game is not stepping" : "Waiting for the game";
  if (stop) return `Stopped at ${label ?? "a breakpoint"}`;
  if (!agent) return "Pick an agent";
  return isPlaying ? "Running" : "Paused";
}

function Debugging(): ReactNode {
  const games = useEditor((now) => now.games);
  const game = useDebug((now) => now.game);
  const status = useGameStatus();
  if (!game)
    return (
      <div className="columns">
        <p className="empty">
          No game is running these rules. One shows here as soon as it calls <code>debugger.listen(folder)</code> with
          this folder or one inside it.
        </p>
        <Breakpoints />
      </div>
    );
  return (
    <>
      <Transport>
        <span className="game-status" role="status" title={status}>
          {status}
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
      <div className="columns">
        <Agents />
        <Values />
        <Breakpoints />
        <Log />
      </div>
    </>
  );
}

export function Dock(): ReactNode {
  const mode = useEditor((now) => now.mode);
  return <div className="dock">{mode === "try" ? <Trying /> : mode === "test" ? <Verdicts /> : <Debugging />}</div>;
}
