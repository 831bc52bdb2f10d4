// The values at the moment that is shown, with those that it changed marked.
import { ChevronDown, ChevronRight } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import { type Group, type Line, type Section, sectionsOf, withShortNumbers } from "../../../viewer/values.js";
import { askName } from "../commands/Picker";
import { shownMoment, useRecording } from "../run/recording";
import { setValue } from "../run/transport";
import { useTry } from "../run/trying";
import { ValueInput } from "../run/ValueInput";
import { attempt, useEditor } from "../store";

async function addKey(group: Group): Promise<void> {
  const name = await askName(`Name a new key of the ${group}`);
  if (name) await setValue({ group, keys: name.split("."), typed: "0" });
}

interface LineProps {
  group: Group;
  line: Line;
  isFixed: boolean;
  isOpen?: boolean;
  onToggle?: () => void;
}

function ValueLine({ group, line, isFixed, isOpen, onToggle }: LineProps): ReactNode {
  const { keys, text, was, owner, hasParts, isChanged } = line;
  const name = onToggle ? keys[keys.length - 1] : keys.join(".");
  return (
    <div
      className="value-line"
      data-changed={isChanged || undefined}
      style={{ paddingLeft: onToggle ? 10 * (keys.length - 1) : 0 }}
      title={was && `It was ${was}`}
    >
      {hasParts ? (
        <button
          className="name"
          aria-expanded={isOpen}
          aria-label={`Parts of ${group} ${keys.join(".")}`}
          onClick={onToggle}
        >
          {name} {isOpen ? <ChevronDown size={11} /> : <ChevronRight size={11} />}
        </button>
      ) : (
        <span className="name">{name}</span>
      )}
      <ValueInput
        label={`${group} ${keys.join(".")}`}
        value={line.isWhole || isFixed ? text : ""}
        shown={withShortNumbers(text)}
        hint={text ? "a new value" : "missing"}
        isFixed={isFixed}
        onSet={(typed) => attempt(setValue({ group, keys, typed, owner }))}
      />
    </div>
  );
}

export function LiveValues(): ReactNode {
  const isTry = useEditor((now) => now.mode === "try");
  const moment = useRecording(shownMoment);
  const isPast = useRecording((now) => now.past !== undefined);
  const present = useRecording((now) => now.seen);
  const reads = useTry((now) => (isTry ? now.state?.reads : undefined));
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set());
  const sections = sectionsOf(moment, (isPast ? undefined : present) ?? moment?.seen);
  const isLocked = !isTry && (isPast || !present);

  const linesOf = ({ group, title, lines }: Section): ReactNode[] => {
    let hiddenBelow = Infinity;
    return lines.map((line) => {
      if (line.keys.length > hiddenBelow) return null;
      const id = group + line.id;
      hiddenBelow = opened.has(id) ? Infinity : line.keys.length;
      // A scenario can set only the variables of the root.
      const isSettable = isTry ? group !== "variables" || title === "Variables" : line.isWhole;
      const toggle = (): void =>
        setOpened(opened.has(id) ? new Set([...opened].filter((each) => each !== id)) : new Set([...opened, id]));
      return (
        <ValueLine
          key={id}
          group={group}
          line={line}
          isFixed={isLocked || group === "attributes" || !isSettable}
          isOpen={opened.has(id)}
          onToggle={toggle}
        />
      );
    });
  };
  return (
    <section className="values" aria-label="Variables">
      {sections.length === 0 && <p className="faint">Values are kept from when an agent is picked.</p>}
      {sections.map((section, i) => {
        const { group, title, lines } = section;
        const canGrow = isTry && (group === "entity" || group === "game");
        const has = new Set(
          lines.flatMap(({ keys, hasParts }) => (hasParts ? keys.join(".") : [keys.join("."), `${keys.join(".")}.`])),
        );
        const absent = (canGrow ? (reads?.[group] ?? []) : []).filter(
          ([keys]) => !has.has(keys.join(".")) && !has.has(`${keys[0]}.`),
        );
        if (lines.length === 0 && !canGrow) return null;
        return (
          <Fragment key={`${group} ${group === "variables" ? i : ""}`}>
            <h3>
              {title === "Variables"
                ? "Of the whole file"
                : group === "variables" && !title.startsWith("Loop")
                  ? `Of ${title}`
                  : title}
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
            {linesOf(section)}
            {absent.slice(0, 200).map(([keys]) => (
              <ValueLine
                key={keys.join(".")}
                group={group}
                line={{ id: "", keys, text: "", isWhole: true, hasParts: false, isChanged: false }}
                isFixed={false}
              />
            ))}
          </Fragment>
        );
      })}
    </section>
  );
}
