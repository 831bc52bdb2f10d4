import { type ReactNode, useEffect, useState } from "react";
import { RESULTS } from "../../../viewer/trace.js";
import type { Item } from "../protocol";
import { attempt } from "../store";
import { withShortNumbers } from "../../../viewer/values.js";
import { itemsOf, useOverlay } from "./overlay";
import { type PlacedOutline, callOf, shownMoment, useRecording } from "./recording";
import { askWhy } from "./transport";

/** The selection's result, the values behind it, and the engine's reasons if it did not fire. */
export function AtThisMoment({ item }: { item: Item }): ReactNode {
  const marks = useOverlay((now) => now.marks);
  const moment = useRecording(shownMoment);
  const isPlaying = useRecording((now) => now.isPlaying);
  const [answer, setAnswer] = useState<{ about: unknown[]; reasons: string[] }>();
  const mark = marks?.get(item.id);
  const canRun =
    item.role === "transition" ||
    item.kind === "state" ||
    (item.role === "node" && item.kind !== "note" && !item.disabled);
  const asks = !!marks && canRun && !mark && !isPlaying;

  useEffect(() => {
    if (!asks || !moment) return;
    const numbers = [...itemsOf(moment.outline as PlacedOutline)].flatMap(([each, own]) =>
      own === item ? (each.number ?? []) : [],
    );
    const ask = async (): Promise<void> =>
      setAnswer({ about: [moment, item], reasons: await askWhy({ serial: callOf(moment).serial, numbers }) });
    const timer = setTimeout(() => attempt(ask()), 60);
    return () => clearTimeout(timer);
  }, [asks, moment, item]);

  if (!marks || (!mark && !canRun)) return null;
  const reasons = asks && answer?.about[0] === moment && answer?.about[1] === item ? answer.reasons : [];
  const texts = [...new Set([...(mark?.details ?? []), ...reasons])].slice(0, 40);
  const isPartOfAnother = (text: string): boolean => texts.some((other) => other.endsWith(`, because ${text}`));
  const taken = mark?.result === "success" ? "taken" : "not taken";
  return (
    <div className="moment" data-result={mark?.result} aria-label="At this moment">
      <b>
        {mark
          ? `${RESULTS[mark.result].sign} ${item.role === "transition" ? taken : RESULTS[mark.result].name}`
          : item.kind === "state"
            ? "Not active"
            : "Not reached"}
      </b>
      {texts
        .filter((text) => !isPartOfAnother(text))
        .map((text) => (
          <p key={text} title={text}>
            {withShortNumbers(text)}
          </p>
        ))}
    </div>
  );
}
