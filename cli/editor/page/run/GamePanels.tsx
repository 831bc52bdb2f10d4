import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { askName } from "../commands/Picker";
import { openFile, select } from "../files/navigation";
import { ask } from "../server";
import { attempt, editor } from "../store";
import { type Breakpoint, breakOnEvent, updateBreakpoint, useBreakpoints } from "./breakpoints";
import { pickAgent, useDebug } from "./debugging";
import { useRecording } from "./recording";
import { ValueInput } from "./ValueInput";
import { whyIdle } from "./warnings";

/** Whether the agent that is picked is not in the game. */
function useIsGone(): boolean {
  const isListed = useDebug(
    ({ agents, agent, status }) => status !== "attached" || agents.some(([name]) => name === agent),
  );
  return useRecording((now) => now.seen === undefined && now.count > 0) && !isListed;
}

export function Agents(): ReactNode {
  const { agents, agent, filter, total, status, misuse } = useDebug();
  const isGone = useIsGone();
  const picked = useRef<HTMLButtonElement>(null);
  useEffect(() => void picked.current?.scrollIntoView({ block: "nearest" }), [agent]);
  return (
    <section className="agents" aria-label="Agents">
      <input
        type="search"
        aria-label="Filter agents"
        placeholder={status === "absent" ? "Filter" : `Filter ${total} by name or state`}
        value={filter}
        onChange={(event) => useDebug.setState({ filter: event.target.value })}
      />
      {misuse && status !== "absent" && <p className="problem error">{misuse}</p>}
      {agent && isGone && (
        <button className="entry now" aria-pressed>
          {agent} <span>is gone</span>
        </button>
      )}
      {agents.map(([name, doing]) => (
        <button
          key={name}
          ref={name === agent ? picked : undefined}
          className={`entry${name === agent ? " now" : ""}`}
          aria-pressed={name === agent}
          title={doing}
          onClick={() => pickAgent(name)}
        >
          {name} <span>{doing}</span>
        </button>
      ))}
      {agents.length === 200 && <p className="faint">Only the first 200 are listed. Filter for the rest.</p>}
    </section>
  );
}

function BreakpointRow({ breakpoint, isHit }: { breakpoint: Breakpoint; isHit: boolean }): ReactNode {
  const { id, label, path, event, item, condition, isOn, anyAgent } = breakpoint;
  const mistake = useDebug((now) => now.mistakes?.[id]);
  const agent = useDebug((now) => (now.status === "attached" ? (now.agent ?? "") : undefined));
  const isGone = useIsGone();
  const warning = useRecording(() => (agent === undefined ? undefined : whyIdle(breakpoint, agent, isGone)));
  const show = (): void => attempt(openFile(path).then(() => select(editor().drawing?.get(item))));
  return (
    <div className={`breakpoint-row${isHit ? " now" : ""}`} role="group" aria-label={label}>
      <input
        type="checkbox"
        aria-label="On"
        checked={isOn}
        onChange={({ target }) => updateBreakpoint(id, { isOn: target.checked })}
      />
      <button className="name" title={`${label}, in ${path}`} onClick={show}>
        {label} {!event && item === undefined && <span className="error">is not in the file</span>}
      </button>
      <button className="icon" title="Remove" aria-label="Remove" onClick={() => updateBreakpoint(id, undefined)}>
        <X size={13} />
      </button>
      <div>
        <ValueInput
          label="Condition"
          hint="only if…"
          value={condition}
          onSet={(typed) => updateBreakpoint(id, { condition: typed })}
        />
        <label title="Otherwise only the agent that is picked">
          <input
            type="checkbox"
            checked={anyAgent}
            onChange={({ target }) => updateBreakpoint(id, { anyAgent: target.checked })}
          />{" "}
          any agent
        </label>
      </div>
      {mistake && <p className="problem error">{mistake}</p>}
      {warning && <p className="problem warning">{warning}</p>}
    </div>
  );
}

async function addEventBreakpoint(): Promise<void> {
  const offers = await ask("palette", { path: editor().path, address: "" });
  const names = new Set(
    offers.filter(({ group }) => group === "Events" || group === "Actions").map(({ label }) => label),
  );
  const name = await askName(
    "Break on the event or action",
    "",
    [...names].map((value) => ({ value, label: value })),
  );
  if (name) breakOnEvent(name);
}

export function AddBreakpoint(): ReactNode {
  return (
    <button className="link" onClick={() => attempt(addEventBreakpoint())}>
      on an event
    </button>
  );
}

export function Breakpoints(): ReactNode {
  const all = useBreakpoints((now) => now.all);
  const hit = useDebug((now) => now.stop?.id);
  const unwatched = useDebug((now) => now.unwatched);
  return (
    <section className="breakpoints" aria-label="Breakpoints">
      {all.length === 0 && <p className="faint">Select a node, a state or a transition, and press B.</p>}
      {unwatched > 0 && <p className="problem warning">Only 256 agents are watched at once, so {unwatched} are not.</p>}
      {all.map((each) => (
        <BreakpointRow key={each.id} breakpoint={each} isHit={each.id === hit} />
      ))}
    </section>
  );
}
