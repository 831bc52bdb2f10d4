"""The measures that are of whole processes: typing in a large file, streaming a large fixture, testing large files, compiling against our headers, and compiling native code."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/lsp"))

from client import Client, position  # noqa: E402

LOAD_AND_TICK = """
#include <sutra/sutra.hpp>
struct Enemy { float health; };
bool think(Enemy& e) {
  sutra::Sutra<Enemy> rules;
  rules.field("health", &Enemy::health);
  rules.on("flee", [](Enemy& self, const sutra::Event&) { self.health = 1; });
  return rules.load("rules.json") && rules.tick(e) == sutra::success;
}
"""


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def stream(cli: str, entities: int) -> tuple[float, str]:
    """The time, and the peak memory just before the input ends."""
    start = time.perf_counter()
    command = [cli, "run", str(ROOT / "rules/boss.json"), "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin is not None
        thousand = "".join(f'{{"id": {i}, "type": "BOSS", "health": {i % 100}}}\n' for i in range(1000)).encode()
        for _ in range(entities // 1000):
            process.stdin.write(thousand)
        process.stdin.flush()
        status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return time.perf_counter() - start, next(line for line in status if line.startswith("VmHWM")).split(":")[1].strip()


def compile_time(source: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "user.cpp"
        path.write_text(source)
        command = [os.environ.get("CXX", "c++"), "-std=c++20", f"-I{ROOT}/lib/include", "-c", str(path), "-o", f"{path}.o"]
        return min(seconds(command) for _ in range(5))


def test_time(cli: str, flag: str, size: int) -> float:
    """Of a scenario on one line, with that many branches for --coverage or that many wrong steps for --update."""
    rules = [{"if": f"health < {i}", "action": "flee"} for i in range(size if flag == "--coverage" else 2)]
    steps = [{"expect": []}] * size if flag == "--update" else [{}]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "test.json"
        times = []
        for _ in range(3):
            path.write_text(json.dumps({"rules": rules, "entities": [{"health": 0}], "steps": steps}))
            times.append(seconds([cli, "test", str(path), flag]))
        return min(times)


def many_guards(count: int) -> str:
    """Rules with that many copies of the stealth squad's state machine."""
    guard = json.loads((ROOT / "docs/examples/stealth_squad/rules/guard.json").read_text())
    machine = {key: guard.pop(key) for key in ("initial", "states", "transitions")}
    names = [f"guard{i}" for i in range(count)]
    return json.dumps({**guard, "behaviors": dict.fromkeys(names, machine), "use": names})


def native_compile_times(cli: str) -> list[float]:
    """At -O2: the colony's code, and that of 3 and of 30 guards in one file."""
    build = Path(cli).parent
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "docs/examples/stealth_squad", folder, dirs_exist_ok=True)
        seconds([str(build / "tests/bench/sutra-bench-writer"), f"{folder}/colony.cpp", "colony"])
        for count in (3, 30):
            Path(folder, "rules/large.json").write_text(many_guards(count))
            seconds([cli, "compile", f"{folder}/rules/large.json", "-o", f"{folder}/{count}.cpp"])
        command = [os.environ.get("CXX", "c++"), "-std=c++20", "-O2", f"-I{ROOT}/lib/include", f"-I{build}/lib/include", "-o", f"{folder}/code.o"]
        return [seconds([*command, "-c", f"{folder}/{name}.cpp"]) for name in ("colony", 3, 30)]


def keystroke_times(cli: str) -> tuple[int, float, float, float]:
    """The lines of a file of many guards; and the median times of `check`, a keystroke's diagnostics, and a completion."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "docs/examples/stealth_squad", folder, dirs_exist_ok=True)
        path = Path(folder).resolve() / "rules/large.json"
        count = lines = 0
        while lines < 5000:
            path.write_text(many_guards(count := count + 1))
            seconds([cli, "format", str(path)])
            lines = path.read_text().count("\n")
        text = path.read_text()
        client = Client(cli, path.parent)
        client.open(path.name, text)
        assert client.problems(path.name) == []
        # Each keystroke leaves the rules sound, so that every stage of the check runs.
        at = position(text, text.index("suspicion < 1", len(text) // 2))
        checks, keystrokes, completions = [], [], []
        for version in range(2, 43):
            checks.append(seconds([cli, "check", str(path)]))
            start = time.perf_counter()
            client.tell("textDocument/didChange", textDocument={**client.document(path.name), "version": version},
                        contentChanges=[{"range": {"start": at, "end": at}, "text": " "}])
            assert client.read()["params"] == {**client.document(path.name), "version": version, "diagnostics": []}
            keystrokes.append(time.perf_counter() - start)
            assert client.ask("textDocument/completion", textDocument=client.document(path.name), position=at)["items"]
            completions.append(time.perf_counter() - start - keystrokes[-1])
        client.close()
    return lines, median(checks), median(keystrokes), median(completions)


def main(cli: str) -> None:
    lines, check, keystroke, completion = keystroke_times(cli)
    print(f"sutra-cli lsp, {lines:,} lines: check {check * 1000:.1f} ms; a keystroke {keystroke * 1000:.1f} ms, ratio {keystroke / check:.2f}; "
          f"a completion {completion * 1000:.1f} ms, ratio {completion / check:.2f}")
    for entities in (100_000, 1_000_000):
        spent, peak = stream(cli, entities)
        print(f"sutra-cli run, {entities:,} JSON Lines entities: {spent:.2f} s, peak memory {peak}")
    for flag in ("--coverage", "--update"):
        usual, tenfold = test_time(cli, flag, 2000), test_time(cli, flag, 20_000)
        print(f"sutra-cli test {flag}, 2,000 and 20,000: {usual:.3f} s and {tenfold:.3f} s, ratio for each {tenfold / usual / 10:.2f}")
    colony, usual, tenfold = native_compile_times(cli)
    print(f"compiling native code: the colony {colony:.1f} s; 3 and 30 guards {usual:.1f} s and {tenfold:.1f} s, ratio for each {tenfold / usual / 10:.2f}")
    empty = compile_time("")
    baseline = compile_time("#include <nlohmann/json.hpp>\n") - empty
    print(f"compile time added by <nlohmann/json.hpp>: {baseline:.2f} s")
    for name, source in (("<sutra/sutra.hpp>", "#include <sutra/sutra.hpp>\n"), ("that and code that loads and ticks", LOAD_AND_TICK)):
        added = compile_time(source) - empty
        print(f"compile time added by {name}: {added:.2f} s, ratio {added / baseline:.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
