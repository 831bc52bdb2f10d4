"""Writes a first corpus for each fuzz target from the conformance cases: make_seeds.py SUTRA_CLI FOLDER."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

CASES = Path(__file__).resolve().parents[1] / "cases"
LONGEST = 4096


def save_of(cli: str, case: dict[str, object]) -> object:
    """The first agent after the case's first steps, or None."""
    with tempfile.TemporaryDirectory() as folder:
        steps = case.get("steps")
        early = {**case, "steps": steps[:2] if isinstance(steps, list) else []}
        Path(folder, "rules.json").write_text(json.dumps(case["rules"]))
        Path(folder, "fixture.json").write_text(json.dumps(early))
        subprocess.run([cli, "run", "rules.json", "fixture.json", "--save", "save.json"], cwd=folder, capture_output=True)
        saved = Path(folder, "save.json")
        return next(iter(json.loads(saved.read_text())["agents"]), None) if saved.exists() else None


def messages() -> Iterator[str]:
    """One for each of the language server's handlers."""
    at = {"line": 0, "character": 70}
    document = {"uri": "file:///r/a.json", "version": 2, "text": '{"$vocabulary": "v.json", "include": "common.json", "tree": {"subtree": "s"}}'}
    params = {**document, "textDocument": document, "position": at, "range": {"start": at, "end": at}, "newName": "b", "changes": [document],
              "contentChanges": [{"range": {"start": at, "end": at}, "text": "x"}], "event": {"added": [document], "removed": []}}
    yield document["text"]
    for method in re.findall(r'\{"([\w/]+)", &Server::', (CASES.parents[1] / "cli/lsp/server.cpp").read_text()):
        yield json.dumps({"id": 1, "method": method, "params": params})


def main(cli: str, folder: Path) -> None:
    seeds: dict[str, list[str]] = {"rules": [], "expression": [], "fixture": ['{"a": 1}\n{"a": [2]}\n', "[{}, {}]"], "save": []}
    for path in sorted(CASES.glob("*.json")):
        for case in json.loads(path.read_text()):
            rules = json.dumps(case["rules"], separators=(",", ":"))
            seeds["rules"].append(rules)
            seeds["expression"] += [json.loads(text) for text in re.findall(r'"(?:\$expr|if|when|apply)":("(?:[^"\\]|\\.)*")', rules)]
            steps = [{key: value for key, value in step.items() if key != "expect"} for step in case.get("steps", [])[:4]]
            seeds["fixture"].append(json.dumps({**case, "steps": steps}, separators=(",", ":")))
            if path.name >= "3" and (save := save_of(cli, case)):
                seeds["save"].append(json.dumps({"rules": case["rules"], "save": save}, separators=(",", ":")))
    commented = '// a\n{ /* b */ "tree": [ // c\n\n  // d\n  {"wait" /* e */ : 1}, // f\n  {"if": "a"} /* g */,\n  // h\n],\r\n}'
    # Short ones, as the parser has few states and needs many runs.
    seeds["text"] = [commented] + [json.dumps(json.loads(text), indent=1) for text in seeds["rules"] if len(text) < 100]
    seeds["server"] = [text for text in seeds["rules"] + seeds["fixture"] if len(text) < 1000] + list(messages())
    for target, texts in seeds.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, text in enumerate(sorted({text for text in texts if len(text) <= LONGEST})):
            (folder / target / f"seed-{number}").write_text(text, errors="replace")


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]))
