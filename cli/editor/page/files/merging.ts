// Two sets of changes to one text. They clash only where both change the same line, and not where they are neighbours.
import { diffIndices } from "node-diff3";

/** What takes the place of the base's lines from `from` up to `to`. */
interface Hunk {
  from: number;
  to: number;
  lines: string[];
}

export interface Clash {
  /** Where it is in `mine`, from 1. */
  line: number;
  mine: string[];
  theirs: string[];
}

function hunksOf(base: string[], text: string[]): Hunk[] {
  // Lines that both share at either end need no comparing, and that is slow in a long file.
  const most = Math.min(base.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && base[head] === text[head]) head++;
  while (head + tail < most && base.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const [old, now] = [base, text].map((lines) => lines.slice(head, lines.length - tail));
  return diffIndices(old, now).flatMap(({ buffer1: [at, count], buffer2Content: lines }): Hunk[] =>
    count === lines.length
      ? lines.map((line, i) => ({ from: head + at + i, to: head + at + i + 1, lines: [line] }))
      : [{ from: head + at, to: head + at + count, lines }],
  );
}

/** The lines of the result, with a clash in place of those that both have changed. */
export function merge(mine: string, base: string, theirs: string): (string | Clash)[] {
  const lines = base.split("\n");
  const hunks = [mine, theirs]
    .flatMap((text, side) => hunksOf(lines, text.split("\n")).map((hunk) => ({ ...hunk, side })))
    .sort((a, b) => a.from - b.from || a.to - b.to);
  const parts: (string | Clash)[][] = [];
  let [done, line] = [0, 1];
  for (let first = 0, next = 0; first < hunks.length; first = next) {
    const { from } = hunks[first];
    let to = hunks[next++].to;
    // Two insertions at one place have no order, so they clash too.
    while (next < hunks.length && (hunks[next].from < to || (from === to && hunks[next].to === to)))
      to = Math.max(to, hunks[next++].to);
    const group = hunks.slice(first, next);
    const [ours, others] = [0, 1].map((side) => {
      const own = group.filter((hunk) => hunk.side === side);
      const pieces = own.flatMap((hunk, i) => [...lines.slice(own[i - 1]?.to ?? from, hunk.from), ...hunk.lines]);
      return [...pieces, ...lines.slice(own.at(-1)?.to ?? from, to)];
    });
    const isBoth = group.some(({ side }) => side !== group[0].side) && ours.join("\n") !== others.join("\n");
    line += from - done;
    parts.push(
      lines.slice(done, from),
      isBoth ? [{ line, mine: ours, theirs: others }] : group[0].side === 0 ? ours : others,
    );
    line += ours.length;
    done = to;
  }
  return [...parts, lines.slice(done)].flat();
}

export const clashesIn = (merged: (string | Clash)[]): Clash[] => merged.filter((part) => typeof part !== "string");

/** `takesTheirs` is asked of each clash, by its index. */
export function settled(merged: (string | Clash)[], takesTheirs: (index: number) => boolean): string {
  let index = 0;
  return merged
    .flatMap((part) => (typeof part === "string" ? part : takesTheirs(index++) ? part.theirs : part.mine))
    .join("\n");
}
