// Why a breakpoint that looks armed cannot fire.
import type { Breakpoint } from "./breakpoints";
import { placesOf } from "./breakpoints";
import { type PlacedOutline, timelineOf } from "./recording";

/** Nothing if it can, or if that is not known. */
export function whyIdle(breakpoint: Breakpoint, agent: string | undefined, isGone: boolean): string | undefined {
  if (!breakpoint.isOn || breakpoint.anyAgent) return undefined;
  const advice = "Pick another agent, or tick “any agent”.";
  if (!agent) return "It is for the agent that is picked, and none is.";
  if (isGone) return `${agent} is not in the game. ${advice}`;
  const moment = timelineOf().moments.at(-1);
  const outline = moment?.outline as PlacedOutline | undefined;
  const places = placesOf(breakpoint);
  if (!moment || !outline || places.length === 0) return undefined;
  const sources = outline.sources.map(({ version }) => places.find((place) => place.version === version));
  if (!outline.sources.some(({ path }) => path === breakpoint.path))
    return `${agent} does not run ${breakpoint.path}. ${advice}`;
  if (breakpoint.event || !sources.some(Boolean)) return undefined;
  const items = outline.items.filter(
    ({ source, address }) => address !== undefined && sources[source ?? -1]?.address === address,
  );
  const lacking = items.map((item) =>
    [item, ...outline.above(item)].find(
      ({ kind, number }) => kind === "behavior" && !moment.active.includes(number ?? -1),
    ),
  );
  if (items.length === 0) return `The rules of ${agent} never reach this.`;
  return lacking.every(Boolean) ? `${agent} does not have the ${lacking[0]?.text} now. ${advice}` : undefined;
}
