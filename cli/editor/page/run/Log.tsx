import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { create } from "zustand";
import { type Entry, filtered, weightOf } from "../../../viewer/trace.js";
import { withShortNumbers } from "../../../viewer/values.js";
import { follow, select } from "../files/navigation";
import { attempt, editor } from "../store";
import { itemsOf } from "./overlay";
import { type PlacedOutline, shownMoment, timelineOf, useRecording } from "./recording";
import { goTo } from "./transport";

const AROUND = 100;

const useFilter = create(() => ({ words: "", hasWrites: true }));

/** The log and the marks on the slider have the same. */
export function useShownEntries(): Entry[] {
  const count = useRecording((now) => now.count);
  const timeline = useRecording(timelineOf);
  const { words, hasWrites } = useFilter();
  return useMemo(
    () => filtered(timeline.entries, words).filter(({ kind }) => hasWrites || kind !== "write"),
    // eslint-disable-next-line hooks/exhaustive-deps -- The timeline grows in place, and the count says when.
    [timeline, count, words, hasWrites],
  );
}

export function LogFilter(): ReactNode {
  const { words, hasWrites } = useFilter();
  return (
    <div className="log-filter">
      <input
        type="search"
        aria-label="Filter events"
        placeholder="Filter"
        title="Words that an event must have. With a minus before it, a word that it must not."
        value={words}
        onChange={(event) => useFilter.setState({ words: event.target.value })}
      />
      <label>
        <input
          type="checkbox"
          checked={hasWrites}
          onChange={(event) => useFilter.setState({ hasWrites: event.target.checked })}
        />
        writes
      </label>
    </div>
  );
}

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
  const moment = useRecording(shownMoment);
  const entries = useShownEntries();
  const last = entries.findLastIndex((entry) => entry.moment.index <= (moment?.index ?? 0));
  const first = Math.max(0, last - AROUND);
  const mark = useRef<HTMLButtonElement>(null);
  const lastEntry = entries[last];
  useEffect(() => void mark.current?.scrollIntoView({ block: "nearest" }), [lastEntry]);
  return (
    <section className="log" aria-label="Events">
      {entries.length === 0 && <p className="faint">None so far.</p>}
      {entries.slice(first, last + AROUND).map((entry, i) => (
        <button
          key={first + i}
          ref={first + i === last ? mark : undefined}
          className={`entry is-${weightOf(entry)}${entry.moment === moment ? " now" : first + i > last ? " later" : ""}`}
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
