// What has happened so far, to rules that are being tried or to an agent of a game.
import { create } from "zustand";
import { type Moment, Outline, Timeline } from "../../../viewer/trace.js";
import type { Seen } from "../../../viewer/values.js";
import type { News, PlacedItem, SeenCall, Source } from "../protocol";
import { editor } from "../store";

export class PlacedOutline extends Outline {
  declare items: PlacedItem[];
  declare byNumber: Map<number | null | undefined, PlacedItem>;

  constructor(
    items: PlacedItem[],
    readonly sources: Source[],
  ) {
    super(items);
  }
}

interface Recording {
  timelines: Map<number, Timeline>;
  outlines: Map<string, PlacedOutline>;
  entity: number;
  /** The index of the moment that is shown, if it is not the present. */
  past: number | undefined;
  /** The values as they are now. */
  seen: Seen | undefined;
  isPlaying: boolean;
  /** The timelines grow in place, so this says that they have. */
  count: number;
}

const fresh = () => ({
  timelines: new Map<number, Timeline>(),
  outlines: new Map<string, PlacedOutline>(),
  past: undefined,
});

export const useRecording = create<Recording>(() => ({
  ...fresh(),
  entity: 0,
  seen: undefined,
  isPlaying: false,
  count: 0,
}));

const NOTHING = new Timeline();

export const timelineOf = (now = useRecording.getState()): Timeline => now.timelines.get(now.entity) ?? NOTHING;

export function shownMoment(now = useRecording.getState()): Moment | undefined {
  const { moments } = timelineOf(now);
  return now.past === undefined ? moments.at(-1) : moments[Math.max(0, now.past - (moments[0]?.index ?? 0))];
}

export const callOf = (moment: Moment): SeenCall => moment.call as SeenCall;

export function clearRecording(): void {
  useRecording.setState({ ...fresh(), seen: undefined });
}

/** `folder` is where the paths of its sources start from. Gives the serial of its last call. */
export function takeNews(
  text: string,
  seen: string | undefined,
  { isNew = false, folder = "", most = Infinity },
): number {
  const news = JSON.parse(text) as News;
  const before = useRecording.getState();
  const { timelines, outlines } = isNew ? fresh() : before;
  for (const [serial, { items, sources }] of Object.entries(news.rules)) {
    if (!outlines.has(serial))
      outlines.set(
        serial,
        new PlacedOutline(
          items,
          sources.map((each) => ({ ...each, path: folder + each.path })),
        ),
      );
  }
  for (const call of news.calls) {
    const timeline = timelines.get(call.entity) ?? new Timeline();
    const outline = outlines.get(String(call.rules));
    timelines.set(call.entity, timeline);
    if (outline) timeline.add(call, news.marks, outline);
    if (timeline.moments.length > most * 1.1) timeline.trim(most);
  }
  const values =
    seen === JSON.stringify(before.seen) ? before.seen : seen === undefined ? undefined : (JSON.parse(seen) as Seen);
  // A run under Try is played anew after each edit, and keeps its place.
  const past = isNew && editor().mode === "debug" ? undefined : before.past;
  useRecording.setState({
    timelines,
    outlines,
    past,
    seen: values,
    count: before.count + news.calls.length + Number(isNew),
  });
  return news.last;
}

export function showMoment(index: number): void {
  const { moments } = timelineOf();
  const isPresent = index >= (moments.at(-1)?.index ?? 0);
  useRecording.setState({ past: isPresent ? undefined : Math.max(index, moments[0].index) });
}
