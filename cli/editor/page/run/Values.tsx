import { Fragment, type ReactNode } from "react";
import { askName } from "../commands/Picker";
import type { Group, Row } from "../protocol";
import { attempt, useEditor } from "../store";
import { callOf, shownMoment, useRecording } from "./recording";
import { setValue } from "./transport";
import { useTry } from "./trying";
import { ValueInput } from "./ValueInput";

const TITLES: Record<Group, string> = {
  entity: "Entity",
  attributes: "Attributes, as modified",
  variables: "Variables",
  game: "Game",
};

interface Line {
  keys: string[];
  row: Row;
  top: Row;
}

function linesOf(rows: Row[]): Line[] {
  const way: Row[] = [];
  return rows.map((row) => {
    way.splice(row[0], Infinity, row);
    return { keys: way.map((each) => each[1]), row, top: way[0] };
  });
}

export function Values(): ReactNode {
  const isTry = useEditor((now) => now.mode === "try");
  const moment = useRecording(shownMoment);
  const isPast = useRecording((now) => now.past !== undefined);
  const present = useRecording((now) => now.seen);
  const reads = useTry((now) => (isTry ? now.state?.reads : undefined));
  const seen = (isPast ? undefined : present) ?? (moment && callOf(moment).seen);
  const isLocked = !isTry && (isPast || !present);
  if (!seen)
    return (
      <section className="values" aria-label="Values">
        {moment && <p className="faint">Values are kept only for the agent that is picked.</p>}
      </section>
    );

  const addKey = async (group: Group): Promise<void> => {
    const name = await askName(`Name a new key of the ${group}`);
    if (name) await setValue({ group, keys: name.split("."), typed: "0" });
  };
  return (
    <section className="values" aria-label="Values">
      {(Object.keys(TITLES) as Group[]).map((group) => {
        const lines = linesOf(seen[group]);
        const canGrow = isTry && (group === "entity" || group === "game");
        const has = new Set(lines.map(({ keys }) => keys.join(".")));
        const absent = (canGrow ? (reads?.[group] ?? []) : []).filter(([keys]) => !has.has(keys.join(".")));
        if (lines.length === 0 && !canGrow) return null;
        return (
          <Fragment key={group}>
            <h3>
              {TITLES[group]}
              {canGrow && (
                <button
                  className="link"
                  aria-label={`Add a key to the ${group}`}
                  onClick={() => attempt(addKey(group))}
                >
                  add
                </button>
              )}
            </h3>
            {[
              ...lines.map(({ keys, row: [depth, key, text, isWhole], top: [, , , , owner, ownerName] }) => (
                <label key={`${owner ?? ""} ${keys.join(".")}`} style={{ paddingLeft: 12 * depth }}>
                  <span>
                    {key} {depth === 0 && ownerName && <span className="faint">in {ownerName}</span>}
                  </span>
                  <ValueInput
                    label={`${group} ${keys.join(".")}`}
                    value={text}
                    // A scenario can set only the variables of the root.
                    isFixed={
                      isLocked ||
                      group === "attributes" ||
                      (isTry ? !!ownerName || !(isWhole || group !== "variables") : !isWhole)
                    }
                    onSet={(typed) => attempt(setValue({ group, keys, typed, owner }))}
                  />
                </label>
              )),
              ...absent.map(([keys]) => (
                <label key={` ${keys.join(".")}`} className="faint">
                  <span>{keys.join(".")}</span>
                  <ValueInput
                    label={`${group} ${keys.join(".")}`}
                    value=""
                    hint="missing"
                    onSet={(typed) => attempt(setValue({ group, keys, typed }))}
                  />
                </label>
              )),
            ]}
          </Fragment>
        );
      })}
    </section>
  );
}
