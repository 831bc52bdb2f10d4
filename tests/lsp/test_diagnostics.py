"""Diagnostics as one types, their quick fixes, and a server that nothing upsets."""

import json

from client import applied, position, text_in
from support import ROOT, ServerTest


class Diagnostics(ServerTest):
    def marked(self, text, name="a.json"):
        self.client.open(name, text)
        return [text_in(text, each["range"]) for each in self.client.problems(name)]

    def test_they_are_those_of_check(self):
        cases = [case for path in sorted((ROOT / "tests/cases").glob("[1-46]-*.json")) for case in json.loads(path.read_text())
                 if "random" not in path.name and "files" not in case and case["rules"]]
        cases = [case for case in cases if "error" in case] + [case for case in cases if "error" not in case][::8]
        found = 0
        for case in cases:
            text = json.dumps(case["rules"], indent=1)
            (self.folder / "a.json").write_text(text)
            wanted = [each for each in json.loads(self.cli("check", "a.json", "--format", "json").stdout) if "a fixture" not in each["message"]]
            self.client.open("a.json", text)
            got = [(each["range"]["start"]["line"] + 1, each["range"]["start"]["character"] + 1, each["message"].split("\n")[0].replace(f"{self.folder}/", ""))
                   for each in self.client.problems("a.json")]
            self.assertEqual(got, [(max(each["line"], 1), max(each["column"], 1), each["message"]) for each in wanted], case["name"])
            found += len(got)
        self.assertGreater(found, 50)

    def test_ranges_count_utf16_through_escapes_and_any_line_ends(self):
        for line_end in "\n", "\r\n", "\r":
            text = '{"$vocabulary": "vocabulary.json", "tree": [' + line_end + r'''{"name": "😀é", "if": "archetype == '\u00e9\ud83d\ude00\"😀' and game.covrs.length > helth"}]}'''
            self.assertEqual(self.marked(text), ["covrs", "helth"])

    def test_the_rest_of_a_half_typed_file_is_checked(self):
        for half in '{ "if": "health < }', '{ "act" }', '{ "wait": }', '{ action: "a" }', '{ "wait": 1 }}', '{ "then": [ }':
            marked = self.marked('{\n  "conditions": { "isHurt": "health < 5" },\n  "tree": [\n    %s,\n    { "if": "isHrt", "action": "b" }\n  ]\n}' % half)
            self.assertEqual((len(marked), marked[-1]), (2, '"isHrt"'), (half, marked))

    def test_a_bracket_that_is_not_closed_is_marked_on_its_own_line(self):
        self.client.open("a.json", '[\n  {"if":\n  {"action": "a"},\n  {"if": "isHrt"}\n]')
        self.assertEqual([(each["range"]["start"]["line"], each["message"][:12]) for each in self.client.problems("a.json")],
                         [(3, "expected a k"), (1, "by the inden"), (3, "there is no ")])

    def test_what_a_scenario_expects_must_be_in_its_rules(self):
        step = '{"states": ["combat", "combt"], "expect": ["shoot", "shot", ["start", "move"]], "variables": [{"nerve": 1, "nerv": 1}]}'
        text = '{"rules": "guard.json", "assume": {"lineOfSight": true}, "entities": [{}], "steps": [%s]}' % step
        self.assertCountEqual(self.marked(text, "rules/a.test.json"), ['"combt"', '"shot"', '"move"', '"nerv"'])

    def test_no_fix_is_offered_that_could_change_the_meaning(self):
        def titles(**context):
            where = self.client.problems("a.json")[0]["range"]
            return [each["title"][:7] for each in self.client.ask("textDocument/codeAction", textDocument=self.client.document("a.json"), range=where, context=context)]

        self.client.open("a.json", '{"conditions": {"healthy": "health > 50"}, "tree": {"if": "health > 1"}}')
        self.assertEqual((titles(), titles(only=["source"])), (["Remove ", "Silence"], []))
        for use in "not healthy", "1 = healthy":
            (self.folder / "b.json").write_text('{"include": "a.json", "tree": {"if": "%s"}}' % use)
            self.assertEqual(titles(), ["Silence"])

    def test_a_shared_part_is_checked_under_every_root(self):
        for name, conditions in ("a.json", '{"low": "hp < 1"}'), ("b.json", "{}"):
            (self.folder / name).write_text('{"conditions": %s, "subtrees": {"s": "s.json"}, "tree": {"subtree": "s"}}' % conditions)
        self.client.open("s.json", '[{"if": "low"}]')
        while not self.client.diagnostics.get(self.folder / "s.json"):
            self.client.read()
        self.assertIn('no condition named "low"', self.client.diagnostics[self.folder / "s.json"][0]["message"])

    def test_unsaved_text_counts_in_the_files_that_include_it(self):
        self.assertEqual(self.marked(self.read("rules/guard.json"), "rules/guard.json"), [])
        self.client.open("rules/tactics.json", self.read("rules/tactics.json").replace("withToken", "holding"))
        self.assertIn("withToken", self.client.problems("rules/guard.json")[0]["message"])
        self.client.tell("textDocument/didClose", textDocument=self.client.document("rules/tactics.json"))
        self.assertEqual(self.client.problems("rules/guard.json"), [])

    def test_a_part_is_checked_as_its_root_sees_it(self):
        (self.folder / "root.json").write_text('{"conditions": {"isNear": "d < 2"}, "subtrees": {"s": "parts/s.json"}, "tree": {"subtree": "s"}}')
        self.assertEqual(self.marked('[{"if": "isNear" "action": "a"}, {"if": "isFar", "action": "b"}]', "parts/s.json"), ['"action"', '"isFar"'])

    def test_a_change_on_disk_counts(self):
        self.assertEqual(self.marked('{"include": "more.json", "tree": {"if": "c"}}'), ['"more.json"', '"c"'])
        (self.folder / "more.json").write_text('{"conditions": {"c": "x > 1"}}', encoding="utf-16")
        self.client.tell("workspace/didChangeWatchedFiles", changes=[{**self.client.document("more.json"), "type": 1}])
        self.assertEqual(self.client.problems("a.json"), [])

    def test_scenarios_and_their_rules_are_checked_and_other_json_is_not(self):
        self.assertEqual(self.marked('{"rules": [{"task": "walk"}], "entities": [{}], "steps": [{"expct": []}]}'), ['"expct"'])
        self.assertEqual(self.marked('{"rules": [{"task": "walk"}], "entities": [{}], "tasks": {"wlak": {}}}'), ['"wlak"'])
        self.assertEqual(self.marked('{"rules": [{"if": "1 +* 2"}], "entities": [{}]}'), ["*"])
        self.assertEqual(self.marked('{"rules": "none.json", "entities": [{}]}'), ['"none.json"'])
        for name in "vocabulary.json", "rules/guard.test.json", "rules/tactics.json":
            self.assertEqual(self.marked(self.read(name), name), [])
        self.assertEqual(self.marked('[{"health": 1}]'), [])

    def test_changes_may_be_given_by_range(self):
        text = '[{"name": "😀",\r\n"if": "a = 1", "action": "b"}]'
        self.assertEqual(self.marked(text), ["="])
        at = position(text, text.index("="))
        self.client.tell("textDocument/didChange", textDocument={**self.client.document("a.json"), "version": 2}, contentChanges=[
            {"range": {"start": at, "end": at}, "text": "="}, {"range": {"start": {"line": 0, "character": 13}, "end": {"line": 0, "character": 99}}, "text": '",'}])
        self.assertEqual(self.client.problems("a.json"), [])

    def test_each_quick_fix_mends_its_mistake(self):
        for text, title, mended in [
            ('[{"acton": "a"}]', "Change", '[{"action": "a"}]'),
            ('[{"Action": "a"}]', "Change", '[{"action": "a"}]'),
            ('[{"if": "a = 1"}]', "Change", '[{"if": "a == 1"}]'),
            ('[{"if": "a ≥ 1"}]', "Change", '[{"if": "a >= 1"}]'),
            ('[{"if": "a => 1"}]', "Change", '[{"if": "a >= 1"}]'),
            ('[{"action": "a", "why": 1}]', "Change", '[{"action": "a", "x-why": 1}]'),
            ('[{"retry": [{"task": "a"}, {"task": "b"}]}]', 'Change to { "sequence"', '[{"retry": { "sequence": [{"task": "a"}, {"task": "b"}] }}]'),
            ('[{"if": "random() < 0.5", "task": "t"}]', "Add", '[{"if": "random() < 0.5", "task": "t", "recheck": false}]'),
            ('[{"if": "abss(a) > 1"}]', "Change", '[{"if": "abs(a) > 1"}]'),
            ('[{"if": "armed"}]', "Change", '[{"if": "armed == true"}]'),
            ('[{"action": "a"} // one\n {"action": "b"}]', "Add the missing comma", '[{"action": "a"}, // one\n {"action": "b"}]'),
            ('[{action: "a"}]', "Change", '[{"action": "a"}]'),
            ("[{\"action\": 'a'}]", "Change", '[{"action": "a"}]'),
            ('["jump"]', "Change", '[{ "action": "jump" }]'),
            ('[{"set": {"n": "n - 1"}}]', "Change", '[{"set": {"n": { "$expr": "n - 1" }}}]'),
            ('[{"wait": "random(1, 2)"}]', "Change", '[{"wait": { "$expr": "random(1, 2)" }}]'),
            ('{"conditions": {"isHurt": "hp < 1"}, "tree": {"if": "not isHrut"}}', "Change", '{"conditions": {"isHurt": "hp < 1"}, "tree": {"if": "not isHurt"}}'),
            ('{"$vocabulary": "vocabulary.json", "tree": {"set": {"health": "speed"}}}', "Change", '{"$vocabulary": "vocabulary.json", "tree": {"set": {"health": { "$expr": "speed" }}}}'),
            ('[{"each": "x", "do": {"wait": 1}, "inn": "l"}]', "Change", '[{"each": "x", "do": {"wait": 1}, "in": "l"}]'),
            ('[{"timeout": {"task": "t"}}]', "Add", '[{"timeout": {"task": "t"}, "seconds": 1}]'),
            ('{"$vocabulary": "vocabulary.json", "tree": {"if": "grudge == null"}}', "Define", '{"$vocabulary": "vocabulary.json", "tree": {"if": "grudge == null"}, "variables": { "grudge": null }}'),
            ('{"values": {\n // old\n "a": 1,\n "b": 2\n}, "tree": {"if": "b > x"}}', "Remove", '{"values": {\n "b": 2\n}, "tree": {"if": "b > x"}}'),
            ('{"values": {"a": 1}, "tree": {"wait": 1}}', "Silence", '{"values": {"a": 1}, "tree": {"wait": 1}, "silence": ["unused"]}'),
            ('{"$vocabulary": "vocabulary.json", "tree": {"set": {"position.xx": 1}}}', "Change", '{"$vocabulary": "vocabulary.json", "tree": {"set": {"position.x": 1}}}'),
            ('{"$vocabulary": "vocabulary.json", "tree": {"if": "covers.length > 0"}}', "Change", '{"$vocabulary": "vocabulary.json", "tree": {"if": "game.covers.length > 0"}}'),
        ]:
            with self.subTest(text):
                self.client.open("a.json", text)
                problem = self.client.problems("a.json")[-1]
                actions = self.client.ask("textDocument/codeAction", textDocument=self.client.document("a.json"), range=problem["range"], context={"diagnostics": [problem]})
                [edits] = next(each for each in actions if each["title"].startswith(title))["edit"]["changes"].values()
                self.assertEqual(applied(text, edits), mended)
                self.assertEqual(self.marked(mended), [])


class Sturdiness(ServerTest):
    def test_malformed_messages_get_errors(self):
        for body, code in (b"{", -32700), (b"", -32700), (b"\xff\x00", -32700), (b"[]", -32600), (b'{"id": 7}', -32600), (b"[" * 100000 + b"]" * 100000, -32600):
            self.client.write(body)
            self.assertEqual(self.client.read()["error"]["code"], code)
        self.client.process.stdin.write(b"noise\r\n\r\nContent-Length: -1\r\n\r\nContent-Length: 99999999999999\r\n\r\n{}")
        self.assertEqual(self.client.answer("no/such")["error"]["code"], -32601)
        here = self.at('[{"wait": 1‸}]')
        for wrong in {}, {**here, "position": {"line": -1, "character": 0}}, {**here, "textDocument": 3}:
            self.assertEqual(self.client.answer("textDocument/hover", **wrong)["error"]["code"], -32602)
        self.assertIsNone(self.client.ask("textDocument/hover", **{**here, "position": {"line": 99, "character": 2 ** 40}}))

    def test_broken_characters_keep_their_columns(self):
        uri = json.dumps(self.client.document("a.json")["uri"]).encode()
        self.client.write(b'{"method": "textDocument/didOpen", "params": {"textDocument": {"uri": %s, "text": "[{\\"name\\": \\"\\ud800\xff\\", \\"if\\": \\"a = 1\\"}]"}}}' % uri)
        self.assertEqual(self.client.problems("a.json")[0]["range"]["start"], {"line": 0, "character": 25})

    def test_any_text_answers_every_question(self):
        for text in "", "\0\ufeff\"", "[" * 5000, '{"tree": ' * 700, '{"include": ["/dev/stdin", "/dev/zero", ".", "a.json"]}', '[{"if": "' + "(" * 9000:
            here = self.at(text + "‸")
            for method in "hover", "completion", "signatureHelp", "definition", "references", "prepareRename", "documentSymbol", "formatting", "semanticTokens/full":
                self.client.ask("textDocument/" + method, **here)
            self.assertTrue(self.client.problems("a.json"))
