"""The text tools in a large project: many copies of the stealth squad's guard, which share a library and a vocabulary."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/lsp"))

from client import CAPABILITIES, Client, position  # noqa: E402

FIELDS = 2000


def make_project(folder: Path, files: int) -> list[Path]:
    squad = ROOT / "docs/examples/stealth_squad"
    vocabulary = json.loads((squad / "vocabulary.json").read_text())
    vocabulary["entity"]["fields"].update({f"field{i}": "double" for i in range(FIELDS)})
    (folder / "vocabulary.json").write_text(json.dumps(vocabulary, indent=2))
    (folder / "rules").mkdir()
    shutil.copy(squad / "rules/tactics.json", folder / "rules")
    return [Path(shutil.copy(squad / "rules/guard.json", folder / f"rules/guard{i}.json")) for i in range(files)]


def timed(work: Callable[[], object], times: int) -> float:
    spent = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        spent.append(time.perf_counter() - start)
    return median(spent)


def measure(cli: str, files: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        roots = make_project(folder, files)
        check = timed(lambda: subprocess.run([cli, "check", *roots], stdout=subprocess.DEVNULL, check=True), 3)
        client = Client(cli, folder, {**CAPABILITIES, "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
        text = roots[0].read_text()
        client.open("rules/guard0.json", text)
        assert client.problems("rules/guard0.json") == []
        document = client.document("rules/guard0.json")

        def keystroke() -> None:
            client.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
            client.problems("rules/guard0.json")

        def ask(method: str, word: str, times: int) -> float:
            place = position(text, text.index(word) + 1)
            return timed(lambda: client.ask(f"textDocument/{method}", textDocument=document, position=place, newName="other"), times)

        key = timed(keystroke, 21)
        local = [ask(method, '"nerve"', 21) for method in ("references", "rename")]
        shared = [ask(method, '"withToken"', 3) for method in ("references", "rename")]
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{client.process.pid}/status").read_text())[0]
        client.close()
    print(f"{files:,} files: check {check:.2f} s, a keystroke {key * 1000:.1f} ms; "
          f"a local name's uses {local[0] / key:.2f} and its rename {local[1] / key:.2f} keystrokes; "
          f"a shared name's uses {shared[0] / check:.2f} and its rename {shared[1] / check:.2f} checks; peak memory {int(peak) // 1024} MB")


if __name__ == "__main__":
    for count in map(int, sys.argv[2:] or (500, 5000)):
        measure(sys.argv[1], count)
