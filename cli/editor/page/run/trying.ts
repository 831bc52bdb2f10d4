// Rules that run in the server, with no game.
import { create } from "zustand";
import { inTurn, load } from "../files/documents";
import { openFile } from "../files/navigation";
import { save } from "../files/saving";
import type { Location, Order, Question, TryState } from "../protocol";
import { ask, makeQueue } from "../server";
import { attempt, editor, setEditor, tell, useEditor } from "../store";
import { callOf, clearRecording, shownMoment, showMoment, takeNews, timelineOf, useRecording } from "./recording";

export const useTry = create<{ state?: TryState; speed: number }>(() => ({ speed: 1 }));

const inOrder = makeQueue();
let playedRevision = -1;

/** With `fromShown`, it is done at the moment that is shown, and takes the place of all after that. */
export function order(wanted: Order, fromShown = false): Promise<void> {
  return inOrder(async () => {
    const { entity, past } = useRecording.getState();
    const moment = fromShown && past !== undefined ? shownMoment() : undefined;
    const at = moment && { at: callOf(moment).serial, isSpawn: moment.call.call === "spawn" };
    if (wanted.do === "start" || wanted.do === "replay") playedRevision = editor().revision;
    const state = (await ask("try", { order: { ...wanted, ...at, entity } })) as TryState;
    if (editor().mode !== "try") return;
    takeNews(state.news, state.seen, { isNew: state.isNew });
    if (wanted.do !== "look") showMoment(wanted.do === "replay" ? (past ?? Infinity) : Infinity);
    useTry.setState({ state });
  });
}

/** An order that is on its way may change which moment is shown. */
export const ordersDone = (): Promise<void> => inOrder(() => Promise.resolve());

export const askWhyInTry = (question: Question): Promise<string[]> =>
  inOrder(() => ask("try", { order: { do: "why", ...question } }) as Promise<string[]>);

async function start(scenario?: Location): Promise<void> {
  clearRecording();
  useRecording.setState({ entity: 0, isPlaying: false });
  useTry.setState({ state: undefined });
  if (editor().drawing?.root.role === "block") await order({ do: "start", path: editor().path, scenario });
}

let wantedScenario: Location | undefined;

/** Plays a scenario on its rules, to step through it or to go on from it. */
export async function tryScenario(scenario: Location, rules: string): Promise<void> {
  if (rules !== scenario.path) await openFile(rules);
  if (editor().drawing?.root.role !== "block")
    throw new Error("this scenario holds its own rules; only a rule file can be drawn");
  wantedScenario = scenario;
  setEditor({ mode: "try" });
}

let plays = 0;

/** In the time of the rules' own clock, and through what is recorded before it goes on. */
export async function play(): Promise<void> {
  const mine = ++plays;
  useRecording.setState({ isPlaying: true });
  try {
    for (let then = performance.now(), due = 1; mine === plays && useRecording.getState().isPlaying;) {
      const { state, speed } = useTry.getState();
      const { past } = useRecording.getState();
      if (!state?.isLoaded) break;
      const count = Math.min(Math.floor(due), 200);
      if (count > 0 && past !== undefined) showMoment(past + count);
      else if (count > 0) await order({ do: "tick", count });
      await new Promise((wake) => setTimeout(wake, 40));
      const now = performance.now();
      due = (due % 1) + (Math.min(now - then, 250) * speed) / 1000 / (state.dt || 0.1);
      then = now;
    }
  } finally {
    if (mine === plays) useRecording.setState({ isPlaying: false });
  }
}

export async function keep(): Promise<void> {
  useRecording.setState({ isPlaying: false });
  const events = [
    ...new Set(
      timelineOf()
        .entries.filter(({ kind }) => kind === "event")
        .map(({ text }) => /^\S+ (\S+)/.exec(text)?.[1]),
    ),
  ];
  const name = events.length > 0 ? events.slice(0, 5).join(", ") : "nothing fires";
  await inOrder(() =>
    inTurn(async () => {
      const { path, text } = await ask("keep", { name });
      const file = await load(path, text);
      file.setText(text);
      if (!(await save(file))) throw new Error(`${path} has changed on disk; open it to choose a version`);
      tell(
        `Kept in ${path}${editor().unsaved.length > 0 ? ". Save the rules too, or it will play the old ones." : ""}`,
      );
    }),
  );
}

useEditor.subscribe((now, before) => {
  if (now.mode !== "try") return void (before.mode === "try" && useRecording.setState({ isPlaying: false }));
  // A file that the rules take in is part of the same run.
  const sources = [...useRecording.getState().outlines.values()].flatMap((outline) => outline.sources);
  const isPart = now.path === useTry.getState().state?.rules || sources.some(({ path }) => path === now.path);
  if (before.mode !== "try" && (wantedScenario ?? now.path !== useTry.getState().state?.rules))
    attempt(start(wantedScenario));
  else if (now.path !== before.path && !isPart) attempt(start());
  else if (before.mode !== "try" || (now.drawing !== before.drawing && now.revision !== playedRevision))
    attempt(useTry.getState().state ? order({ do: "replay" }) : start());
  wantedScenario = undefined;
});
