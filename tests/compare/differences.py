"""usage: differences.py OLD NEW SHOW

Shows where two transcripts first differ in each of SHOW seeds. It takes those with the shortest rules.
"""
import itertools
import os
import sys


def seeds(path):
    lines = []
    with open(path, errors="replace") as file:
        for line in file:
            if line.startswith("seed ") and lines:
                yield lines
                lines = []
            lines.append(line.rstrip("\n"))
    if lines:
        yield lines


def describe(old, new):
    pairs = enumerate(itertools.zip_longest(old, new, fillvalue=""))
    at, (was, now) = next((i, pair) for i, pair in pairs if pair[0] != pair[1])
    reloads = [line for line in old[:at] if line.startswith("reload ") and line.endswith(" ok")]
    # A trace or a save is long, so the lines are shown from just before the difference.
    start = max(0, len(os.path.commonprefix([was, now])) - 200)
    shown = old[:3] + reloads[-1:] + ["..."] + ["  " + line[:300] for line in old[max(3, at - 4) : at]]
    for sign, lines in ("- ", old), ("+ ", new):
        shown += [sign + line[start if i == 0 else 0 :][:600] for i, line in enumerate(lines[at : at + 3])]
    return "\n".join(shown)


def main(old_path, new_path, show):
    pairs = zip(seeds(old_path), seeds(new_path))
    found = [(len(old[1]), old[0].split()[1], describe(old, new)) for old, new in pairs if old != new]
    for _, _, text in sorted(found)[: int(show)]:
        print(text, end="\n\n")
    print(len(found), "seeds differ:", *(seed for _, seed, _ in found[:40]))


if __name__ == "__main__":
    main(*sys.argv[1:])
