// The parts of a transition that are chosen, and not typed.
import type { ReactNode } from "react";
import { type Drawing, isState } from "../files/drawing";
import { change } from "../files/editing";
import type { Field, Item } from "../protocol";
import { attempt } from "../store";

const TRIGGERS = {
  when: "when a condition holds",
  on: "on an event",
  after: "after a time",
  ended: "when its tree ends",
  "": "only by a goto",
};

export function Trigger({ item, form }: { item: Item; form: Field }): ReactNode {
  const choose = (trigger: string): void =>
    attempt(change(item, ({ address }) => ({ do: "trigger", address, trigger })));
  return (
    <div className="field">
      <span className="key">taken</span>
      <select
        aria-label="taken"
        value={form.fields?.find(({ key }) => key in TRIGGERS)?.key ?? ""}
        onChange={(event) => choose(event.target.value)}
      >
        {Object.entries(TRIGGERS).map(([key, words]) => (
          <option key={key} value={key}>
            {words}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Origins({ item, drawing }: { item: Item; drawing: Drawing }): ReactNode {
  const origins = item.origins ?? [];
  const states =
    drawing
      .parentOf(drawing.get(item.id))
      ?.children.filter(isState)
      .map(({ title }) => title ?? "") ?? [];
  const toggle = (name: string): void =>
    attempt(
      change(item, ({ address, origins: now = [] }) => {
        const all = now.includes(name)
          ? now.filter((each) => each !== name)
          : name === "*"
            ? ["*"]
            : [...now.filter((each) => each !== "*"), name];
        const json =
          all.length === 1 ? JSON.stringify(all[0]) : `[${all.map((each) => JSON.stringify(each)).join(", ")}]`;
        return all.length > 0 ? { do: "set", owner: address, key: "from", json } : undefined;
      }),
    );
  return (
    <div className="field">
      <span className="key">from</span>
      <div className="choices" role="group" aria-label="from">
        {[...new Set([...states, ...origins, "*"])].map((name) => (
          <button key={name} aria-pressed={origins.includes(name)} onClick={() => toggle(name)}>
            {name === "*" ? "any state" : name}
          </button>
        ))}
      </div>
    </div>
  );
}
