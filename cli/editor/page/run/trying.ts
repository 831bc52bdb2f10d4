// Rules that run in the server, with no game.
import { create } from "zustand";
import { OVERTAKEN, inTurn, load } from "../files/documents";
import { standsApart } from "../files/drawing";
import { enter, openFile, shownBlock } from "../files/navigation";
import { save } from "../files/saving";
import type { Order, Question, TryState, Verdict } from "../protocol";
import { askForRun, makeQueue } from "../server";
import { attempt, editor, setEditor, tell, useEditor } from "../store";
import { callOf, clearRecording, shownMoment, showMoment, takeNews, timelineOf, useRecording } from "./recording";

/** `scenario` is the one that is being stepped through, until the run or the rules are changed. */
export const useTry = create<{ state?: TryState; scenario?: Verdict; speed: number }>(() => ({ speed: 1 }));

const inOrder = makeQueue();
let playedRevision = -1;
/** The file that the run was started from. */
let tried: string | undefined;

/** With `fromShown`, it is done at the moment that is shown, and takes the place of all after that. */
export function order(wanted: Order, fromShown = false): Promise<void> {
  return inOrder(async () => {
    const { entity, past } = useRecording.getState();
    const moment = fromShown && past !== undefined ? shownMoment() : undefined;
    const at = moment && { at: callOf(moment).serial, isSpawn: moment.call.call === "spawn" };
    if (wanted.do === "start" || wanted.do === "replay") playedRevision = editor().revision;
    const state = (await askForRun("try", { order: { ...wanted, ...at, entity } })) as TryState;
    if (editor().mode !== "try") return;
    takeNews(state.news, state.seen, { isNew: state.isNew });
    const { failedAt = Infinity } = state;
    const shown =
      wanted.do === "replay" ? past : timelineOf().moments.findLast((each) => callOf(each).serial <= failedAt)?.index;
    if (wanted.do !== "look") showMoment(shown ?? (state.failedAt === undefined ? Infinity : 0));
    useTry.setState(wanted.do === "start" || wanted.do === "look" ? { state } : { state, scenario: undefined });
  });
}

/** An order that is on its way may change which moment is shown. */
export const ordersDone = (): Promise<void> => inOrder(() => Promise.resolve());

export const askWhyInTry = (question: Question): Promise<string[]> =>
  inOrder(() => askForRun("try", { order: { do: "why", ...question } }) as Promise<string[]>);

/** The name of the behavior that is shown, if the entity does not have it at the moment that is. */
export function unattachedBehavior(): string | undefined {
  const { drawing, path } = editor();
  const { state } = useTry.getState();
  const moment = shownMoment();
  const around =
    drawing
      ?.wayTo(shownBlock())
      .filter(standsApart)
      .map((block) => block.inherited ?? { path, address: block.address }) ?? [];
  const [name] =
    Object.entries(state?.isLoaded ? state.behaviors : {}).find(([, at]) =>
      around.some((each) => each.path === at.path && each.address === at.address),
    ) ?? [];
  const isIt = (text = ""): boolean => text === `behavior ${name}` || text.startsWith(`behavior ${name} as `);
  return moment?.active.some((number) => isIt(moment.outline.byNumber.get(number)?.text)) ? undefined : name;
}

export async function attachShown(): Promise<void> {
  const name = unattachedBehavior();
  if (name) await order({ do: "attach", name, data: {} }, true);
}

export const restart = (): Promise<void> => order({ do: "restart" }).then(attachShown);

async function start(scenario?: Verdict): Promise<void> {
  clearRecording();
  useRecording.setState({ entity: scenario?.failedAt?.entity ?? 0, isPlaying: false });
  useTry.setState({ state: undefined, scenario });
  tried = editor().path;
  if (!scenario && editor().drawing?.root.role !== "block") return;
  await order({
    do: "start",
    path: tried,
    formerPath: editor().movedFile?.[1] === tried ? editor().movedFile?.[0] : undefined,
    scenario: scenario && { path: scenario.path, address: scenario.address },
    failedAt: scenario?.failedAt,
  });
  // Whoever tries a behavior wants it attached.
  if (!scenario && useTry.getState().state?.isAtStart) await attachShown();
}

let isOpeningScenario = false;

/** Plays a scenario on its rules, to step through it or to go on from it. One that fails opens at its failure. */
export async function tryScenario(scenario: Verdict): Promise<void> {
  const holdsRules = scenario.rules === scenario.path;
  if (holdsRules || editor().drawing?.root.role !== "block") await openFile(scenario.rules);
  const { drawing } = editor();
  const own = drawing?.items.find(({ role, address }) => role === "scenario" && address === scenario.address);
  const held = [own, drawing?.root].flatMap((each) => each?.children.filter(standsApart) ?? []);
  const rules = held.find(({ heldAs }) => !heldAs || own?.text?.endsWith(heldAs.replace(/.*\//, ""))) ?? held[0];
  if (holdsRules && rules) enter(rules);
  isOpeningScenario = true;
  setEditor({ mode: "try" });
  isOpeningScenario = false;
  await start(scenario);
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
  await inOrder(async () => {
    const { revision } = editor();
    const { path, text } = await askForRun("keep", { name });
    await inTurn(async () => {
      if (editor().revision !== revision && editor().unsaved.includes(path)) throw new Error(OVERTAKEN);
      const file = await load(path, text);
      file.setText(text);
      if (!(await save(file))) throw new Error(`${path} has changed on disk; open it to choose a version`);
      tell(
        `Kept in ${path}${editor().unsaved.length > 0 ? ". Save the rules too, or it will play the old ones." : ""}`,
      );
    });
  });
}

useEditor.subscribe((now, before) => {
  if (now.mode !== "try") return void (before.mode === "try" && useRecording.setState({ isPlaying: false }));
  // A file that the rules take in is part of the same run.
  const sources = [...useRecording.getState().outlines.values()].flatMap((outline) => outline.sources);
  const isPart = now.path === tried || sources.some(({ path }) => path === now.path);
  if (isOpeningScenario) return;
  if (before.mode !== "try" ? now.path !== tried : now.path !== before.path && !isPart) attempt(start());
  else if (before.mode !== "try" || (now.drawing !== before.drawing && now.revision !== playedRevision))
    attempt(useTry.getState().state ? order({ do: "replay" }) : start());
});
