"""Definitions, references, renaming, the outline, colours and formatting."""

import json
import re
import shutil

from client import applied, path_of, text_in
from support import ROOT, ServerTest


class Navigation(ServerTest):
    def places(self, method, here, **more):
        return [(path_of(each["uri"]).name, text_in(self.read(path_of(each["uri"])), each["range"])) for each in self.client.ask("textDocument/" + method, **here, **more)]

    def renamed(self, marked, name):
        [edits] = self.client.ask("textDocument/rename", **self.at(marked), newName=name)["changes"].values()
        return applied(self.text, edits)

    def refusal(self, here, name="fresh"):
        return self.client.answer("textDocument/rename", **here, newName=name)["error"]["message"]

    def test_definitions_are_found_across_files(self):
        self.assertEqual(self.places("definition", self.in_guard('"with‸Token"')), [("tactics.json", "withToken")])
        self.assertEqual(self.places("definition", self.in_guard('"wo‸rk"')), [("tactics.json", "work")])
        self.assertEqual(self.places("definition", self.in_guard("game.cov‸ers")), [("vocabulary.json", "covers")])
        self.assertEqual(self.places("definition", self.in_guard("safety(sp‸ot)")), [("guard.json", "spot")])
        self.assertEqual(self.places("definition", self.in_guard('"tac‸tics.json"')), [("tactics.json", "")])

    def test_references_reach_scenarios_and_other_rules_of_the_game(self):
        found = self.places("references", self.in_guard('"move‸To"'), context={"includeDeclaration": False})
        self.assertEqual({name for name, _ in found}, {"guard.json", "guard.test.json", "intruder.json", "intruder.test.json"})
        self.assertEqual({text for _, text in found}, {"moveTo"})

    def test_renaming_follows_scopes(self):
        self.assertEqual(self.renamed('{"variables": {"‸n": 0}, "tree": {"if": "n > entity.n and any(l, n => n > 1) and s == \'n\'", "set": {"n": 1, "l[n]": 2}}} // n', "m"),
                         '{"variables": {"m": 0}, "tree": {"if": "m > entity.n and any(l, n => n > 1) and s == \'n\'", "set": {"m": 1, "l[m]": 2}}} // n')
        machine = '{"initial": "%s", "states": {"%s": {"initial": "b", "states": {"b": [{"if": "inState(\'%s.b\')", "goto": "%s.b"}]}}}}'
        self.assertEqual(self.renamed(machine % ("‸a", "a", "a", "a"), "é"), machine % (("é",) * 4))
        self.assertEqual(self.renamed('{"conditions": {"is\\u0041": true}, "tree": {"if": "‸isA"}}', 'is "b"'), '{"conditions": {"is \\"b\\"": true}, "tree": {"if": "is \\"b\\""}}')

    def test_a_name_that_two_roots_share_is_renamed_in_both(self):
        (self.folder / "shared.json").write_text('{"subtrees": {"s": {"if": "isNear", "action": "a"}}}')
        root = '{"include": "shared.json", "conditions": {"‸isNear": "d < 2"}, "tree": {"subtree": "s"}}'
        (self.folder / "b.json").write_text(root.replace("‸", ""))
        changes = self.client.ask("textDocument/rename", **self.at(root), newName="isClose")["changes"]
        self.assertEqual({path_of(uri).name for uri in changes}, {"a.json", "b.json", "shared.json"})

    def test_a_first_value_reads_the_variable_that_its_own_hides(self):
        text = '{"variables": {"%s": 2}, "initial": "s", "states": {"s": {"variables": {"%s": {"$expr": "%s * 3"}}}}}'
        self.assertEqual(self.renamed(text % ("‸reach", "reach", "reach"), "span"), text % ("span", "reach", "span"))
        self.assertEqual(self.renamed(text % ("reach", "‸reach", "reach"), "jump"), text % ("reach", "jump", "reach"))

    def test_a_variable_that_is_a_field_under_other_rules_is_not_renamed(self):
        (self.folder / "shared.json").write_text('{"subtrees": {"s": {"if": "alarm > 1", "action": "a"}}}')
        (self.folder / "b.json").write_text('{"include": "shared.json", "tree": {"subtree": "s"}}')
        self.assertIn("from the game", self.refusal(self.at('{"include": "shared.json", "variables": {"‸alarm": 0}, "tree": {"subtree": "s"}}')))

    def test_a_rename_that_would_change_the_meaning_is_refused(self):
        for taken in "health", "sight", "gap", "spot":
            self.assertIn("would change", self.refusal(self.in_guard('"le‸ad": null'), taken))
        self.assertIn("cannot be called", self.refusal(self.in_guard('"le‸ad": null'), "two words"))
        self.assertIn("would change", self.refusal(self.at('{"conditions": {"‸c": true}, "tree": {"if": "not c"}}'), "two words"))
        for marked in "hea‸lth < nerve", '"move‸To"', '"lineOf‸Sight"':
            self.assertIn("from the game", self.refusal(self.in_guard(marked)))
        self.assertIn("mend it first", self.refusal(self.at('{"variables": {"‸n": 0}, "tree": {"if": "1 = n"}}')))
        self.assertIn("mend it first", self.refusal(self.at('{"variables": {"‸n": 0} "tree": []}')))

    def test_a_rename_to_or_from_a_word_of_the_engine_is_refused(self):
        self.assertIn("would change", self.refusal(self.at('{"initial": "a", "states": {"‸a": {}, "b": {}}, "transitions": [{"from": "a", "to": "b"}]}'), "*"))
        self.assertIn("would change", self.refusal(self.at('{"on": {"‸hit": []}}'), "changed:hp"))
        self.assertIn("word of the language", self.refusal(self.at('{"on": {"‸changed:hp": []}}')))

    def test_a_rename_is_refused_if_a_user_of_the_file_cannot_be_followed(self):
        library = '{"conditions": {"‸low": "hp < 1"}}'
        (self.folder / "a.json").write_text(library.replace("‸", ""))
        (self.folder / "alias.json").symlink_to("a.json")
        for user, reason in ('{include: "a.json", "tree": {"if": "low"}}', "mend it first"), ('{"include": "alias.json", "tree": {"if": "low"}}', "through a link"):
            (self.folder / "b.json").write_text(user)
            self.assertIn(reason, self.refusal(self.at(library)))

    def test_after_renaming_any_name_that_we_ship_the_scenarios_still_pass(self):
        shutil.copytree(ROOT / "rules", self.folder / "more")
        shutil.copytree(ROOT / "docs/examples/tower_defence/rules", self.folder / "towers")
        kinds = self.client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
        done = set()
        for path in sorted(self.folder.glob("*/**/*.json")):
            if len(path.suffixes) > 1:
                continue
            text, document = self.read(path), self.client.document(path)
            for line, column, name, kind in self.tokens(path, text):
                # The squad's guards are given their behavior by an entity's data.
                if kinds[kind] in ("keyword", "number", "string", "operator", "property") or (path, name) in done:
                    continue
                answer = self.client.answer("textDocument/rename", textDocument=document, position={"line": line, "character": column}, newName="renamed")
                if "error" in answer:
                    self.assertRegex(answer["error"]["message"], "from the game|word of the language", (path, name))
                    continue
                done.add((path, name))
                before = {path_of(uri): self.read(path_of(uri)) for uri in answer["result"]["changes"]}
                for uri, edits in answer["result"]["changes"].items():
                    path_of(uri).write_text(applied(before[path_of(uri)], edits))
                result = self.cli("test", path.relative_to(self.folder).parts[0])
                self.assertEqual(result.returncode, 0, (path, name, result.stdout))
                for each, old in before.items():
                    each.write_text(old)
        self.assertGreater(len(done), 120)

    def tokens(self, name, text):
        data = self.client.ask("textDocument/semanticTokens/full", textDocument=self.client.document(name))["data"]
        line = column = 0
        for down, along, length, kind, _ in zip(*[iter(data)] * 5):
            line, column = line + down, along + (0 if down else column)
            yield line, column, text_in(text, {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + length}}), kind

    def test_colours_inside_expressions(self):
        kinds = self.client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
        self.at('{"variables": {"n": 0},\r\n"tree": {"if": "‸s != \'😀\\u00e9\' and abs(n) > game.x + 1.5"}}')
        self.assertEqual([f"{text} {kinds[kind]}" for _, _, text, kind in self.tokens("a.json", self.text)], [
            "n variable", "s property", "!= operator", "'😀\\u00e9' string", "and keyword", "abs function", "( operator", "n variable", ") operator",
            "> operator", "game keyword", ". operator", "x property", "+ operator", "1.5 number"])

    def test_the_outline(self):
        def names(symbols):
            return {each["name"]: names(each["children"]) for each in symbols}

        here = self.at('{"conditions": {"c": true}, "initial": "a", "states": {"a": {"tree": {"name": "Go", "sequence": [{"if": "c"}, {"wait": 1}]}}},'
                       '"transitions": [{"from": "a", "to": "a", "after": 2}]}‸')
        self.assertEqual(names(self.client.ask("textDocument/documentSymbol", **here)), {
            "conditions": {"c": {}}, "states": {"a": {"tree": {"Go: do these steps in order": {"check that c": {}, "wait 1 second": {}}}}},
            "transitions": {"from a to a after 2 seconds": {}}})
        here = self.at('[{"name": "one", "rules": "x.json", "entities": [], "steps": [{}, {"name": "end"}]}]‸')
        self.assertEqual(names(self.client.ask("textDocument/documentSymbol", **here)), {"one": {"step 1": {}, "step 2: end": {}}})

    def test_formatting_is_that_of_the_command(self):
        here = self.at('[\r\n{"name":"😀" , // why\r\n"wait":1},]‸')
        (self.folder / "b.json").write_bytes(self.text.encode())
        self.cli("format", "b.json")
        self.assertEqual(applied(self.text, self.client.ask("textDocument/formatting", **here)), self.read("b.json"))
        self.assertEqual(self.client.ask("textDocument/formatting", **self.at('[{"wait":1‸]')), [])

    def test_the_extension_has_the_version_of_the_program(self):
        self.assertEqual(self.cli("--version").stdout.split()[1], json.loads((ROOT / "cli/vscode/package.json").read_text())["version"])

    def test_our_files_are_told_from_other_json(self):
        def is_ours(value):
            return self.client.ask("sutra/recognizes", **self.client.document("a.json"), text=json.dumps(value))

        for path in [*(ROOT / "rules").glob("*.json"), *(self.folder / "rules").glob("*.json")]:
            text = re.sub(r'"\$(schema|vocabulary)": "[^"]*",', "", path.read_text())
            self.assertEqual(is_ours(json.loads(text)), not path.name.endswith(".entities.json"), path)
        self.assertTrue(is_ours([{"if": "health < 50", "action": "flee"}]))
        for other in {}, [], [{"action": "opened"}], {"name": "x", "version": "1.0.0"}, {"include": ["src"]}, {"rules": {"semi": "error"}}, \
                {"initial": "a", "states": {"a": {"on": {"GO": "b"}}, "b": {"type": "final"}}}, {"tree": [{"path": "a", "type": "blob"}]}, {"if": {"type": "array"}, "then": {}}:
            self.assertFalse(is_ours(other), other)
