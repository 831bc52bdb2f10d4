import { type ReactNode, useEffect, useRef } from "react";
import type { Entry } from "../../../viewer/trace.js";
import { follow, select } from "../files/navigation";
import { attempt, editor } from "../store";
import { itemsOf, withShortNumbers } from "./overlay";
import { type PlacedOutline, shownMoment, timelineOf, useRecording } from "./recording";
import { goTo } from "./transport";

const AROUND = 100;

async function showEntry({ moment, number }: Entry): Promise<void> {
  attempt(goTo(moment.index));
  const outline = moment.outline as PlacedOutline;
  const item = outline.byNumber.get(number);
  const path = outline.sources[item?.source ?? -1]?.path;
  if (!item || !(path in editor().files || path === editor().path)) return;
  if (path !== editor().path) await follow({ path, address: "" });
  select(itemsOf(outline).get(item));
}

/** Only the entries around the moment that is shown, so a long run costs no more than a short one. */
export function Log(): ReactNode {
  useRecording((now) => now.count);
  const moment = useRecording(shownMoment);
  const { entries } = useRecording(timelineOf);
  const last = entries.findLastIndex((entry) => entry.moment.index <= (moment?.index ?? 0));
  const first = Math.max(0, last - AROUND);
  const mark = useRef<HTMLButtonElement>(null);
  const lastEntry = entries[last];
  useEffect(() => void mark.current?.scrollIntoView({ block: "nearest" }), [lastEntry]);
  return (
    <section className="log" aria-label="Events">
      <h3>Events</h3>
      {entries.length === 0 && <p className="faint">Nothing has fired yet.</p>}
      {entries.slice(first, last + AROUND).map((entry, i) => (
        <button
          key={first + i}
          ref={first + i === last ? mark : undefined}
          className={`entry ${entry.kind}${entry.moment === moment ? " now" : first + i > last ? " later" : ""}`}
          tabIndex={first + i === last ? 0 : -1}
          title={entry.text}
          onClick={() => attempt(showEntry(entry))}
        >
          <span>{entry.moment.call.tick}</span> {withShortNumbers(entry.text)}
        </button>
      ))}
    </section>
  );
}
