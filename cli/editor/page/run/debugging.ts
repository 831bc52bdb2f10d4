// The link to a running game. Each request says all that the page wants, so a game that restarts is simply asked again.
import { create } from "zustand";
import { documents, inTurn } from "../files/documents";
import { openFile, select } from "../files/navigation";
import type { Game, GameAnswer, GameRequest, Question } from "../protocol";
import { askAtOnce } from "../server";
import { attempt, editor, tell, useEditor } from "../store";
import { breakpointsForGame, followEdits, useBreakpoints } from "./breakpoints";
import { clearRecording, takeNews, useRecording } from "./recording";

interface Debugging {
  status: "absent" | "busy" | "attached";
  game?: Game;
  agent?: string;
  filter: string;
  agents: [string, string][];
  total: number;
  unwatched: number;
  stop?: GameAnswer["stop"];
}

export const useDebug = create<Debugging>(() => ({ status: "absent", filter: "", agents: [], total: 0, unwatched: 0 }));

/** Half a minute at 60 ticks a second. The game keeps a little more, and so can say why of each. */
const MOST_MOMENTS = 1800;

const errands: { request: GameRequest; done: (answer: GameAnswer) => void }[] = [];
let cursor: Pick<GameRequest, "recording" | "after"> = {};
let opensFile = false;

export function tellGame(request: GameRequest): Promise<GameAnswer> {
  if (useDebug.getState().status === "absent") return Promise.resolve({ gone: true });
  return new Promise((done) => errands.push({ request, done }));
}

export const askWhyInGame = async (why: Question): Promise<string[]> => (await tellGame({ why })).why ?? [];

export function pickAgent(agent: string | undefined, showsItsFile = true): void {
  if (agent === useDebug.getState().agent) return;
  cursor = {};
  opensFile = showsItsFile;
  clearRecording();
  useDebug.setState({ agent });
}

export function pickGame(game: Game): void {
  cursor = {};
  clearRecording();
  useDebug.setState({ game, stop: undefined });
}

async function showStop({ id, agent, problem }: NonNullable<GameAnswer["stop"]>): Promise<void> {
  pickAgent(agent, false);
  useRecording.setState({ past: undefined });
  const breakpoint = useBreakpoints.getState().all.find((each) => each.id === id);
  if (problem) tell(`The breakpoint's condition has no answer: ${problem}`, true);
  if (!breakpoint) return;
  await openFile(breakpoint.path);
  select(editor().drawing?.get(breakpoint.item));
}

function take(answer: GameAnswer, game: Game, agent: string | undefined): void {
  const before = useDebug.getState();
  const { total = 0, unwatched = 0, stop } = answer;
  const agents =
    answer.agents && JSON.stringify(answer.agents) !== JSON.stringify(before.agents) ? answer.agents : before.agents;
  useDebug.setState({
    status: "attached",
    agents,
    total,
    unwatched,
    stop: stop?.count === before.stop?.count ? before.stop : stop,
  });
  useRecording.setState({ isPlaying: !answer.paused });
  if (answer.refusal) tell(answer.refusal, true);
  if (answer.news && agent === before.agent) {
    const isNew = answer.recording !== cursor.recording;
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

let links = 0;

async function stayAttached(): Promise<void> {
  const mine = ++links;
  cursor = {};
  clearRecording();
  useRecording.setState({ entity: 0, isPlaying: false });
  for (let round = 0; mine === links; round++) {
    const game = findGame();
    if (game && game.id !== useDebug.getState().game?.id) pickGame(game);
    const errand = errands.shift();
    const { agent, filter } = useDebug.getState();
    const request = {
      agent,
      ...cursor,
      breakpoints: breakpointsForGame(),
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
    if (mine !== links) break;
    if (answer.gone) useDebug.setState({ status: "absent", agents: [], total: 0, stop: undefined });
    else if (answer.busy) useDebug.setState({ status: "busy" });
    else if (game && game.id === useDebug.getState().game?.id) take(answer, game, agent);
    if (errand && !errand.request.why && (answer.gone ?? answer.busy)) tell("The game did not answer.", true);
    errand?.done(answer);
  }
  const id = useDebug.getState().game?.id;
  if (id && editor().mode !== "debug") await askAtOnce("game", { id, wait: 0, request: { do: "resume" } });
}

useEditor.subscribe((now, before) => {
  if (now.mode === "debug" && before.mode !== "debug") attempt(stayAttached());
  if (now.mode !== "debug" && before.mode === "debug") {
    links++;
    for (const { done } of errands.splice(0)) done({ gone: true });
    useDebug.setState({ status: "absent", stop: undefined });
    useRecording.setState({ isPlaying: false });
  }
  // A file that is not shown may change too, and its breakpoints must follow.
  if (now.mode === "debug" && (now.revision !== before.revision || before.mode !== "debug")) {
    const paths = new Set(
      useBreakpoints
        .getState()
        .all.map(({ path }) => path)
        .filter((path) => path !== now.path),
    );
    for (const path of paths) attempt(inTurn(async () => documents.get(path)?.draw()).then(followEdits));
  }
});
