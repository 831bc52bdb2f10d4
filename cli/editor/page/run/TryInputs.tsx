// What stands in for the game: how tasks end, which events come, and what its conditions and functions answer.
import { Check, Plus, Send, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { askName } from "../commands/Picker";
import type { StandIn } from "../protocol";
import { attempt } from "../store";
import { type PlacedOutline, callOf, shownMoment, useRecording } from "./recording";
import { order, useTry } from "./trying";
import { ValueInput } from "./ValueInput";

/** The fields of an event's data, a task's outputs or a behavior's options. One that is emptied is left out. */
function useData(name: string, blanks: Record<string, string>): [Record<string, string>, ReactNode, () => void] {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const all = Object.entries({ ...blanks, ...typed });
  const inputs = all.map(([key, value]) => (
    <label key={key} className="datum">
      <span>{key}</span>
      <input
        className="value"
        aria-label={`${name} ${key}`}
        title={value}
        value={value}
        onChange={(event) => setTyped({ ...typed, [key]: event.target.value })}
      />
    </label>
  ));
  const addKey = (): void =>
    attempt(
      askName(`Name a key of ${name}`).then((key) => void (key && setTyped({ [key]: "0", ...blanks, ...typed }))),
    );
  return [Object.fromEntries(all.filter(([, value]) => value.trim())), inputs, addKey];
}

function Task({
  name,
  outputs,
  given,
  isRunning,
}: {
  name: string;
  outputs: Record<string, string>;
  given?: StandIn | StandIn[];
  isRunning: boolean;
}): ReactNode {
  const [data, inputs] = useData(name, outputs);
  const one = Array.isArray(given) ? undefined : given;
  const cast = (standIn?: StandIn): void => attempt(order({ do: "cast", name, standIn }));
  const finish = (result: string): void => attempt(order({ do: "finish", name, result, data }, true));
  return (
    <>
      <div className={`input-row${isRunning ? " is-running" : ""}`}>
        <span className="name">{name}</span>
        <select
          aria-label={`How ${name} ends`}
          value={one ? (one.result ?? "success") : given ? "list" : ""}
          onChange={({ target: { value } }) => cast(value ? { ticks: 10, ...one, result: value } : undefined)}
        >
          <option value="">ends by hand</option>
          <option value="success">succeeds after</option>
          <option value="failure">fails after</option>
          {given && !one && <option value="list">as the scenario says</option>}
        </select>
        {one && (
          <ValueInput
            label={`Ticks of ${name}`}
            value={String(one.ticks ?? 0)}
            onSet={(typed) => cast({ ...one, ticks: Math.max(0, Math.round(Number(typed)) || 0) })}
          />
        )}
        <button
          className="icon success"
          disabled={!isRunning}
          title="Succeed on the next tick"
          aria-label={`Let ${name} succeed`}
          onClick={() => finish("success")}
        >
          <Check size={14} />
        </button>
        <button
          className="icon failure"
          disabled={!isRunning}
          title="Fail on the next tick"
          aria-label={`Let ${name} fail`}
          onClick={() => finish("failure")}
        >
          <X size={14} />
        </button>
      </div>
      {isRunning && inputs}
    </>
  );
}

function Event({ name, fields }: { name: string; fields: Record<string, string> }): ReactNode {
  const [data, inputs, addKey] = useData(name, fields);
  return (
    <>
      <div className="input-row">
        <span className="name">{name}</span>
        <button className="quiet" title="Add a key to its data" aria-label={`Add a key to ${name}`} onClick={addKey}>
          <Plus size={12} />
        </button>
        <button
          className="quiet"
          aria-label={`Send ${name}`}
          onClick={() => attempt(order({ do: "send", name, data }, true))}
        >
          <Send size={12} /> Send
        </button>
      </div>
      {inputs}
    </>
  );
}

function Behavior({
  name,
  options,
  isAttached,
}: {
  name: string;
  options: Record<string, string>;
  isAttached: boolean;
}): ReactNode {
  const [data, inputs] = useData(name, options);
  const changed = Object.fromEntries(Object.entries(data).filter(([key, value]) => value !== options[key]));
  const verb = isAttached ? "Detach" : "Attach";
  return (
    <>
      <div className={`input-row${isAttached ? " is-running" : ""}`}>
        <span className="name">{name}</span>
        <button
          className="quiet"
          aria-label={`${verb} ${name}`}
          onClick={() =>
            attempt(order({ do: isAttached ? "detach" : "attach", name, data: isAttached ? {} : changed }, true))
          }
        >
          {verb}
        </button>
      </div>
      {!isAttached && inputs}
    </>
  );
}

export function TryInputs(): ReactNode {
  const state = useTry((now) => now.state);
  const moment = useRecording(shownMoment);
  const isPast = useRecording((now) => now.past !== undefined);
  if (!state) return null;
  const serial = moment && isPast ? callOf(moment).serial : Infinity;
  const answers = new Map(state.answers.flatMap(({ name, typed, from }) => (from <= serial ? [[name, typed]] : [])));
  const active = new Set(moment?.active.map((number) => moment.outline.byNumber.get(number)?.text));
  const running = new Set(moment?.active.map((number) => (moment.outline as PlacedOutline).byNumber.get(number)?.task));
  const number = (what: "dt" | "seed", label: string): ReactNode => (
    <label>
      <span>{label}</span>
      <ValueInput
        label={label}
        value={String(Number(state[what].toPrecision(what === "dt" ? 4 : 17)))}
        onSet={(typed) => attempt(order({ do: what, value: Number(typed) }))}
      />
    </label>
  );
  return (
    <section className="inputs" aria-label="Stand-ins">
      {state.problems.map(({ text, isError, tick }) => (
        <p key={text} className={`problem ${isError ? "error" : "warning"}`}>
          {tick !== undefined && `Last on tick ${tick}: `}
          {text}
        </p>
      ))}
      {Object.keys(state.tasks).length > 0 && <h3>Tasks</h3>}
      {Object.entries(state.tasks).map(([name, outputs]) => (
        <Task
          key={name}
          name={name}
          outputs={outputs}
          given={Object.hasOwn(state.standIns, name) ? state.standIns[name] : undefined}
          isRunning={running.has(name)}
        />
      ))}
      {Object.keys(state.events).length > 0 && <h3>Events to send</h3>}
      {Object.entries(state.events).map(([name, fields]) => (
        <Event key={name} name={name} fields={fields} />
      ))}
      {Object.keys(state.behaviors).length > 0 && <h3>Behaviors</h3>}
      {Object.entries(state.behaviors).map(([name, { options }]) => (
        <Behavior key={name} name={name} options={options} isAttached={active.has(`behavior ${name}`)} />
      ))}
      {answers.size > 0 && <h3>What the game answers</h3>}
      {[...answers].map(([name, value]) => (
        <label key={name}>
          <span>{name}</span>
          <ValueInput
            label={`Answer of ${name}`}
            value={value}
            onSet={(typed) => attempt(order({ do: "assume", name, typed }, true))}
          />
        </label>
      ))}
      <h3>Clock</h3>
      {number("dt", "seconds a tick")}
      {number("seed", "random seed")}
      <button className="quiet" disabled={!state.isLoaded} onClick={() => attempt(order({ do: "fixed" }, true))}>
        Take a fixed tick
      </button>
    </section>
  );
}
