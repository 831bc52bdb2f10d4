"""Writes the fuzzers' dictionary, and a first corpus for each from the cases and the examples: make_seeds.py SUTRA_CLI FOLDER."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests/cases"
LONGEST = 4096

# What only the bindings of StructRules can run.
OVER_STRUCTS = [
    {"variables": {"kept": None, "spot": None}, "on": {"moved": {"set": {"home.x": {"$expr": "event.x"}, "bag[name]": 1}}},
     "tree": [{"set": {"kept": {"$expr": "maxBy(filter(foes, t => has(t)), t => t.health)"}}}, {"set": {"spot": {"$expr": "home + kept.position"}}},
              {"task": "mirror", "data": {"x": 1, "y": {"$expr": "spot.y"}}, "out": {"x": "kept.health"}}]},
    [{"each": "t", "in": "foes", "do": {"succeed": {"if": "has(t) and t == foe", "set": {"t.items[0]": 3, "foe": None}}}}],
    [{"if": "(foe.health ?? trunc(home.x)) < 9 or has(foes[3].health * 2)", "task": "mirror", "data": {"x": {"$expr": "bag[name] ?? 0"}, "y": 1},
      "then": {"each": "t", "in": "foes", "do": {"wait": 1, "finally": {"set": {"t.health": 1}}}}}],
    [{"if": "foe.health > 30 and f(1, foe.name) != name", "set": {"foe.health": {"$expr": "foe.health - home.y * 3"}}, "then": {"action": "a"}}],
]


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
    for method in re.findall(r'\{"([\w/]+)", &Server::', (ROOT / "cli/lsp/server.cpp").read_text()):
        yield json.dumps({"id": 1, "method": method, "params": params})


def requests() -> Iterator[str]:
    """One for each method of the editor's server."""
    node = "/states/a/tree/0"
    into = {"owner": "/states/a", "block": True, "key": "tree", "index": 0}
    given = {"page": 1, "path": "a.json", "to": "b.json", "text": "[]", "base": None, "name": "b", "address": node, "addresses": [node],
             "change": {"do": "insert", "into": into, "text": "{}"}, "order": {"do": "tick", "count": 1, "at": 1}, "message": "{}"}
    for method in re.findall(r"^  (\w+): \[", (ROOT / "cli/editor/page/protocol.ts").read_text(), re.MULTILINE):
        yield json.dumps({"method": method, **given})


def dictionary() -> str:
    """Our own list of words, with every key of the schemas and every built-in function."""
    keys: set[str] = set()

    def note_keys(schema: dict[str, object]) -> dict[str, object]:
        if isinstance(properties := schema.get("properties"), dict):
            keys.update(properties)
        return schema

    for path in (ROOT / "schema").glob("*.json"):
        json.loads(path.read_text(), object_hook=note_keys)
    functions = re.findall(r'Is\{"(\w+)"', (ROOT / "lib/src/language/builtins.hpp").read_text())
    assert "finally" in keys and "maxBy" in functions
    words = [f'"{key}":' for key in sorted(keys)] + [f"{name}(" for name in functions]
    return (ROOT / "tests/fuzz/words.dict").read_text() + "".join(json.dumps(word) + "\n" for word in words)


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def main(cli: str, folder: Path) -> None:
    seeds: dict[str, list[str]] = {"rules": [], "expression": [], "fixture": ['{"a": 1}\n{"a": [2]}\n', "[{}, {}]"], "save": []}
    for path in sorted(CASES.glob("*.json")):
        for case in json.loads(path.read_text()):
            rules = compact(case["rules"])
            seeds["rules"].append(rules)
            # With its behaviors defined and none of them used, a file needs no agent.
            if isinstance(case["rules"], dict) and "behaviors" in case["rules"]:
                seeds["rules"].append(compact({"behaviors": case["rules"]["behaviors"], "tree": {"action": "a"}}))
            seeds["expression"] += [json.loads(text) for text in re.findall(r'"(?:\$expr|if|when|apply)":("(?:[^"\\]|\\.)*")', rules)]
            steps = [{key: value for key, value in step.items() if key != "expect"} for step in case.get("steps", [])[:4]]
            seeds["fixture"].append(compact({**case, "steps": steps}))
            if path.name >= "3" and (save := save_of(cli, case)):
                seeds["save"].append(compact({"rules": case["rules"], "save": save}))
    examples = [json.loads(path.read_text()) for path in sorted((ROOT / "docs/examples").rglob("*.json")) if path.suffixes == [".json"]]
    released = json.loads((ROOT / "tests/released/1.1/files/rules.json").read_text())
    rule_files = OVER_STRUCTS + [released] + [each for each in examples if "vocabulary" not in each]
    vocabularies = [json.loads(path.read_text()) for path in sorted((ROOT / "tests/released").rglob("vocabulary.json"))]
    seeds["rules"] += map(compact, rule_files)
    seeds["vocabulary"] = [compact({"rules": rules, "vocabulary": each}) for rules in rule_files for each in vocabularies]
    commented = '// a\n{ /* b */ "tree": [ // c\n\n  // d\n  {"wait" /* e */ : 1}, // f\n  {"if": "a"} /* g */,\n  // h\n],\r\n}'
    # Short ones, as the parser has few states and needs many runs.
    seeds["text"] = [commented] + [json.dumps(json.loads(text), indent=1) for text in seeds["rules"] if len(text) < 100]
    seeds["server"] = [text for text in seeds["rules"] + seeds["fixture"] if len(text) < 1000] + list(messages())
    seeds["editor"] = [commented] + [text for text in seeds["rules"] + seeds["fixture"] if len(text) < 1000] + list(requests())
    for target, texts in seeds.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, text in enumerate(sorted({text for text in texts if len(text) <= LONGEST})):
            (folder / target / f"seed-{number}").write_text(text, errors="replace")
    (folder / "words.dict").write_text(dictionary())


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]))
