"""The schemas and the loader must agree on what is good and what is bad."""

import json

import jsonschema
from support import EXAMPLE_FILES, ROOT, RULE_FILES, CliTest

ACT = {"action": "a"}
BAD_NODES = [
    "jump", 3, [ACT], {"action": 1}, {"action": "a", "subtree": "s"}, {"action": "a", "succeed": ACT}, {"if": True, "than": []},
    {"action": "a", "data": [1]}, {"action": "a", "data": {"x": [{"$expr": 1}]}}, {"if": 3}, {"if": {"op": "near", "property": "n", "value": 1}},
    {"if": {"op": "lt", "property": "n"}}, {"if": {"op": "lt", "value": 1}}, {"if": {"op": "and"}}, {"set": 1}, {"sequence": []}, {"wait": -1},
    {"wait": "1"}, {"timeout": ACT}, {"repeat": ACT, "times": 1.5}, {"parallel": [ACT], "succeed": "most"}, {"selector": [ACT], "weights": [1]},
    {"consume": False},
    {"every": ACT}, {"limit": ACT}, {"each": "x", "do": ACT}, {"await": 1}, {"task": "t", "out": ["a"]}, {"action": "a", "finally": 1},
    {"cooldown": ACT, "seconds": 1, "after": "never"}, {"selector": [ACT], "reactive": True, "halt": "never"}, {"action": "a", "jotting": 1},
    {"every": 3, "then": ACT}, {"action": "a", "limit": 1}, {"action": "a", "await": "e"}, {"action": "a", "disabled": "yes"}, {"action": "a", "name": 1},
    {"sequence": [ACT], "resume": "yes"}, {"parallel": [{**ACT, "main": 1}]}, {"each": "x", "in": [], "do": ACT, "index": 0},
]
BAD_RULES = [[node] for node in BAD_NODES] + [
    {"version": 4}, {"version": 1.5}, {"tree": [], "strict": "true"}, {"tree": [], "author": "Ann"}, {"tree": [], "values": []},
    {"variables": []},  {"functions": {"f": {"parameters": ["a"]}}}, {"tre": [ACT]}, {"conditions": []}, {"functions": {"f": "1 + 1"}}, {"states": {"a": {}}}, {"use": [{"id": "x"}]},
    {"initial": "a", "states": {"a": {}}, "transitions": [{"from": "a"}]},
    {"initial": "a", "states": {"a": {}}, "transitions": [{"from": "a", "to": "a", "on": "e", "after": 1}]},
    {"attributes": {"a": {"base": 1, "derive": "2"}}}, {"modifiers": [{"attribute": "a"}]},
    {"extends": 1}, {"initial": "a", "states": {"a": {"history": "shallow"}}}, {"subtrees": {"s": {"memory": [], "tree": []}}},
]
BAD_SCENARIO_KEYS = [{"entities": [1]}, {"dt": -1}, {"steps": [{"expct": []}]}, {"steps": [{"ticks": 0.5}]}, {"steps": [{"send": [{}]}]},
                     {"tasks": {"t": {"result": "maybe"}}}, {"assume": ["c"]}, {"tasks": {"t": []}}, {"with": 1},
                     {"steps": [{"never": [3]}]}, {"steps": [{"states": [1]}]}, {"final": {"variables": [1]}}, {"steps": [{"expect": [3]}]},
                     {"version": 4}, {"jotting": 1}, {"steps": [{"jotting": 1}]}, {"tasks": {"t": {"jotting": 1}}},
                     {"steps": [{"attach": [1]}]}, {"steps": [{"check": {"hp": 1}}]}, {"final": {"attributes": [1]}}]


def validator(name):
    schema = json.loads((ROOT / f"schema/{name}.schema.json").read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema, resolver=jsonschema.RefResolver((ROOT / f"schema/{name}.schema.json").as_uri(), schema))


class Schemas(CliTest):
    def test_good_files_are_valid(self):
        rules, scenarios = validator("rules"), validator("scenario")
        for path in RULE_FILES:
            rules.validate(json.loads(path.read_text()))
            rules.validate(json.loads(self.cli("export", "--bundle", path).stdout))
        for path in EXAMPLE_FILES:
            text = json.loads(path.read_text())
            (scenarios if path.name.endswith(".test.json") else rules).validate(text)
        for path in (ROOT / "rules").glob("*.test.json"):
            scenarios.validate(json.loads(path.read_text()))
        for path in (ROOT / "tests/cases").glob("*.json"):
            for case in json.loads(path.read_text())[:60 if path.name.startswith("6-l") else 25]:
                scenarios.validate(case)
                if "error" not in case:
                    rules.validate(case["rules"])

    def test_both_take_nulls_and_any_letter_case(self):
        keys = "then else data options reactive shuffle weights times seconds for name disabled slots out score finally id".split()
        for good in [[{"if": True, "action": "a", **dict.fromkeys(keys)}], dict.fromkeys("tree on use states transitions include values initial".split()),
                     [{"if": {"op": "AND", "conditions": [{"op": "lessthan", "property": "n", "value": 1}]}}], {"states": {}},
                     {"functions": {"f": {"returns": [1, 2]}}}]:
            validator("rules").validate(good)
            self.assertEqual(self.cli("export", self.write("r.json", good)).stderr, "")

    def test_a_scenarios_own_rules_are_held_to_the_schema_of_rules(self):
        for keys in {"rules": [{"acton": "a"}]}, {"with": {"values": 1}}, {"files": {"a.json": [3]}}, {"steps": [{"reload": {"tre": []}}]}:
            self.assertFalse(validator("scenario").is_valid({"entities": [], **keys}))
            validator("scenario").validate({"entities": [], "error": "x", **keys})

    def test_both_refuse_bad_rules(self):
        rules = validator("rules")
        for bad in BAD_RULES:
            with self.subTest(bad):
                self.assertFalse(rules.is_valid(bad))
                self.cli("export", self.write("r.json", bad), status=1)

    def test_both_refuse_bad_scenarios(self):
        scenarios = validator("scenario")
        for keys in BAD_SCENARIO_KEYS:
            with self.subTest(keys):
                self.assertFalse(scenarios.is_valid({"entities": [{}], **keys}))
                self.cli("run", self.write("r.json", []), self.write("s.json", {"entities": [{}], **keys}), status=1)
