// The link to a running game. Each request says all that the page wants, so a game that restarts is simply asked again.
import { create } from "zustand";
import { inTurn, load } from "../files/documents";
import { openFile, select } from "../files/navigation";
import type { Game, GameAnswer, GameRequest, Question } from "../protocol";
import { askAtOnce } from "../server";
import { attempt, editor, tell, useEditor } from "../store";
import { breakpointsForGame, followEdits, useBreakpoints } from "./breakpoints";
import { marksAt } from "./overlay";
import { callOf, clearRecording, showMoment, takeNews, timelineOf, useRecording } from "./recording";

interface Debugging {
  status: "absent" | "busy" | "attached";
  game?: Game;
  agent?: string;
  /** Those that were picked before, the last first. The game goes on recording them. */
  before: string[];
  isPaused: boolean;
  filter: string;
  agents: [string, string][];
  total: number;
  unwatched: number;
  misuse?: string;
  stop?: GameAnswer["stop"];
  loadError?: string;
  /** What is wrong with a breakpoint's condition, by its id. */
  mistakes?: Record<string, string>;
}

export const useDebug = create<Debugging>(() => ({
  status: "absent",
  before: [],
  isPaused: false,
  filter: "",
  agents: [],
  total: 0,
  unwatched: 0,
}));

/** Half a minute at 60 ticks a second. The game keeps a little more, and so can say why of each. */
const MOST_MOMENTS = 1800;

const errands: { request: GameRequest; done: (answer: GameAnswer) => void }[] = [];
let cursor: Pick<GameRequest, "recording" | "after"> = {};
let opensFile = false;
/** Counts the times that the recording was emptied, so that an answer from before one is not taken. */
let recordings = 0;

function askForAll(): void {
  cursor = {};
  recordings++;
  clearRecording();
}

export function tellGame(request: GameRequest): Promise<GameAnswer> {
  if (useDebug.getState().status === "absent") return Promise.resolve({ gone: true });
  // Another agent may be picked before this is sent.
  const own = (request.change ?? request.why) && { agent: useDebug.getState().agent };
  return new Promise((done) => errands.push({ request: { ...request, ...own }, done }));
}

export const askWhyInGame = async (why: Question): Promise<string[]> => (await tellGame({ why })).why ?? [];

export function pickAgent(agent: string | undefined, showsItsFile = true): void {
  const { agent: last, before } = useDebug.getState();
  if (agent === last) return;
  askForAll();
  opensFile = showsItsFile;
  useDebug.setState({
    agent,
    before: [last ?? [], before]
      .flat()
      .filter((each) => each !== agent)
      .slice(0, 4),
  });
}

function dropErrands(): void {
  for (const { done } of errands.splice(0)) done({ gone: true });
}

export function pickGame(game: Game): void {
  dropErrands();
  askForAll();
  useDebug.setState({ game, stop: undefined, before: [] });
}

async function showStop({ id, agent, serial }: NonNullable<GameAnswer["stop"]>): Promise<void> {
  pickAgent(agent, false);
  useRecording.setState({ past: undefined });
  const breakpoint = useBreakpoints.getState().all.find((each) => each.id === id);
  if (!breakpoint) return;
  await openFile(breakpoint.path);
  const item = editor().drawing?.get(breakpoint.item);
  select(item);
  // The game stops when its step is over, and by then the agent may have had further calls.
  await tellGame({});
  const moments = timelineOf().moments.filter((moment) => callOf(moment).serial === serial);
  const moment = moments.find((each) => item && marksAt(each).has(item.id)) ?? moments.at(-1);
  if (moment && useDebug.getState().stop?.serial === serial) showMoment(moment.index);
}

function take(answer: GameAnswer, game: Game, isCurrent: boolean): void {
  const before = useDebug.getState();
  const { total = 0, unwatched = 0, stop } = answer;
  // A game's own order may change with each spawn, and the rows would move under the pointer.
  answer.agents?.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const agents =
    answer.agents && JSON.stringify(answer.agents) !== JSON.stringify(before.agents) ? answer.agents : before.agents;
  useDebug.setState({
    status: "attached",
    isPaused: !!answer.paused,
    agents,
    total,
    unwatched,
    misuse: answer.misuse,
    loadError: answer.loadError,
    mistakes: answer.mistakes ?? before.mistakes,
    stop: stop?.count === before.stop?.count ? before.stop : stop,
  });
  if (editor().mode !== "debug") return;
  useRecording.setState({ isPlaying: !answer.paused });
  if (answer.refusal) tell(answer.refusal, true);
  if (answer.news && isCurrent) {
    const isNew = answer.recording !== cursor.recording;
    if (isNew && cursor.recording !== undefined)
      tell("The game lost touch with the editor, so it went on and the recording starts anew.", true);
    cursor = {
      recording: answer.recording,
      after: takeNews(answer.news, answer.seen, { isNew, folder: game.folder, most: MOST_MOMENTS }),
    };
    const path = game.folder + answer.file;
    const sources = [...useRecording.getState().outlines.values()].flatMap((outline) => outline.sources);
    if (opensFile && path in editor().files && !sources.some((each) => each.path === editor().path))
      attempt(openFile(path));
    opensFile &&= answer.file === undefined;
  }
  if (stop && stop.count !== before.stop?.count) attempt(showStop(stop));
  // With none picked, one that runs the file which is shown.
  const kind = /([^/]*)\.\w+$/.exec(editor().path)?.[1];
  if (!useDebug.getState().agent) pickAgent(agents.find(([name]) => name.startsWith(`${kind} `))?.[0], false);
}

/** The one that was chosen, or else one of the same name, as after a restart. */
function findGame(): Game | undefined {
  const { games } = editor();
  const { game } = useDebug.getState();
  return (
    games.find(({ id }) => id === game?.id) ??
    games.find(({ name, folder }) => name === game?.name && folder === game.folder) ??
    games[0]
  );
}

let isLinked = false;

/** A game that is stopped stays so in the other modes, and keeps its recordings. One that runs is let go. */
const needsLink = ({ status, isPaused } = useDebug.getState()): boolean =>
  editor().mode === "debug" || (status !== "absent" && isPaused);

async function stayAttached(): Promise<void> {
  isLinked = true;
  let checked = "";
  for (let round = 0; needsLink(); round++) {
    const game = editor().mode === "debug" ? findGame() : useDebug.getState().game;
    if (game && game.id !== useDebug.getState().game?.id) pickGame(game);
    const errand = errands.shift();
    const { agent, before, filter, total } = useDebug.getState();
    const asked = recordings;
    const breakpoints = breakpointsForGame();
    // Checking compiles the conditions, so it is asked for only when the answer may differ.
    const toCheck = JSON.stringify([game?.id, total > 0, agent?.replace(/ \d+$/, ""), breakpoints]);
    const request = {
      agent,
      before,
      ...cursor,
      breakpoints,
      check: toCheck !== checked,
      filter: round % 3 === 0 ? filter : undefined,
      ...errand?.request,
    };
    const answer = await askAtOnce("game", { id: game?.id ?? "", wait: errand ? 0 : game ? 70 : 200, request }).catch(
      async (error: Error): Promise<GameAnswer> => {
        if (editor().connection === "open") tell(error.message, true);
        await new Promise((wake) => setTimeout(wake, 1000));
        return { gone: true };
      },
    );
    if (answer.mistakes) checked = toCheck;
    if (answer.gone) useDebug.setState({ status: "absent", agents: [], total: 0, stop: undefined });
    else if (answer.busy) useDebug.setState({ status: "busy" });
    else if (game && game.id === useDebug.getState().game?.id)
      take(answer, game, asked === recordings && request.agent === useDebug.getState().agent);
    if (errand && !errand.request.why && (answer.gone ?? answer.busy)) tell("The game did not answer.", true);
    errand?.done(answer);
  }
  isLinked = false;
  dropErrands();
  const id = useDebug.getState().game?.id;
  useDebug.setState({ status: "absent", stop: undefined, isPaused: false });
  // This drops its breakpoints at once.
  if (id) await askAtOnce("game", { id, wait: 0, request: { do: "resume" } });
}

useEditor.subscribe((now, before) => {
  if (now.mode === "debug" && before.mode !== "debug") {
    askForAll();
    useRecording.setState({ entity: 0, isPlaying: false });
    if (!isLinked) attempt(stayAttached());
  }
  if (now.mode !== "debug" && before.mode === "debug") useRecording.setState({ isPlaying: false });
  // A file that is not shown may change too, and its breakpoints must follow.
  if (now.mode === "debug" && (now.revision !== before.revision || before.mode !== "debug")) {
    const paths = new Set(
      useBreakpoints
        .getState()
        .all.map(({ path }) => path)
        .filter((path) => path !== now.path && path in now.files),
    );
    for (const path of paths) attempt(inTurn(async () => (await load(path)).draw()).then(followEdits));
  }
});
