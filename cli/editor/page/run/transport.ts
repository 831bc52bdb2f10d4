// Play, pause and step mean the same to rules that are being tried and to a game.
import type { Question, ValueChange } from "../protocol";
import { editor } from "../store";
import { askWhyInGame, tellGame } from "./debugging";
import { shownMoment, showMoment, useRecording } from "./recording";
import { askWhyInTry, order, ordersDone, play } from "./trying";

const inGame = (): boolean => editor().mode === "debug";

async function pause(): Promise<void> {
  if (!useRecording.getState().isPlaying) return;
  useRecording.setState({ isPlaying: false });
  if (inGame()) await tellGame({ do: "pause" });
}

export async function playOrPause(): Promise<void> {
  if (useRecording.getState().isPlaying) return pause();
  if (!inGame()) return play();
  useRecording.setState({ past: undefined });
  await tellGame({ do: "resume" });
}

export async function stepForward(): Promise<void> {
  if (!inGame()) await pause().then(ordersDone);
  const { past } = useRecording.getState();
  if (past !== undefined) showMoment(past + 1);
  else await (inGame() ? tellGame({ do: "step" }) : order({ do: "tick", count: 1 }));
}

/** Looking back stops the run, or the past would soon slip away. */
export async function goTo(index: number): Promise<void> {
  showMoment(index);
  await pause();
}

export async function stepBack(): Promise<void> {
  if (!inGame()) await pause().then(ordersDone);
  await goTo((shownMoment()?.index ?? 0) - 1);
}

export const askWhy = (question: Question): Promise<string[]> => (inGame() ? askWhyInGame : askWhyInTry)(question);

export const setValue = (change: ValueChange): Promise<unknown> =>
  inGame() ? tellGame({ change }) : order({ do: "set", ...change }, true);
