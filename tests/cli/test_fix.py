"""`check --fix`, and the repairs that `check --format json` prints."""

import json
import os
import shutil
import subprocess

from support import CLI, EXAMPLE_FILES, ROOT, RULE_FILES, CliTest

SAME, CHANGES = "the result stays the same", "the result changes"
MENDED = [
    ('[{"action": "a", "jotting": 1}]', '[{"action": "a", "x-jotting": 1}]', SAME),
    ('{"author": "Ann", "tree": []}', '{"x-author": "Ann", "tree": []}', SAME),
    ('[{"if": {"op": "lt", "property": "n", "value": 1, "why": 1}}]', '[{"if": {"op": "lt", "property": "n", "value": 1, "x-why": 1}}]', SAME),
    ('{"initial": "a", "states": {"a": {"tint": 1}}, "transitions": [{"from": "a", "to": "a", "after": 1, "label": ""}]}',
     '{"initial": "a", "states": {"a": {"x-tint": 1}}, "transitions": [{"from": "a", "to": "a", "after": 1, "x-label": ""}]}', SAME),
    ('[{"action": "a", "limit": "one a day", "out": "of date"}]', '[{"action": "a", "x-limit": "one a day", "x-out": "of date"}]', SAME),
    ('{"history": "by Ann", "tree": []}', '{"x-history": "by Ann", "tree": []}', SAME),
    ('[{"action": "a", "name": 7}]', '[{"action": "a", "name": "7"}]', SAME),
    ('{"silence": ["lost-condition", "unused", "may-be-absent"], "tree": []}', '{"silence": ["unused"], "tree": []}', SAME),
    ('{"silence": "unknown-key", "tree": {"action": "a", "times": 1}}', '{"silence": "idle-key", "tree": {"action": "a", "times": 1}}', SAME),
    ('{"silence": "bakes-modifier", "tree": []}', '{"tree": []}', SAME),
    ('[{"set": {"n": "n - 1"}}]', '[{"set": {"n": { "$expr": "n - 1" }}}]', CHANGES),
    ('{"attributes": {"hp": {}}, "modifiers": {"attribute": "hp", "apply": "value + 5"}, "tree": {"set": {"hp": {"$expr": "hp - 1"}}}}',
     '{"attributes": {"hp": {}}, "modifiers": {"attribute": "hp", "apply": "value + 5"}, "tree": {"set": {"hp": {"$expr": "base(hp) - 1"}}}}', CHANGES),
    ('{"attributes": {"hp": {}}, "author": 1}', '{"attributes": {"hp": {}}, "x-author": 1}', SAME),
    ('[{"Action": "a"}]', '[{"action": "a"}]', SAME),
    ('[{"repeat": [{"action": "a"}, {"task": "t"}]}]', '[{"repeat": { "then": [{"action": "a"}, {"task": "t"}] }}]', SAME),
    ('[{"each": "i", "in": "l", "do": [{"task": "a"}, {"task": "b"}]}]', '[{"each": "i", "in": "l", "do": { "then": [{"task": "a"}, {"task": "b"}] }}]', SAME),
    ('{"strict": "true", "tree": []}', '{"strict": true, "tree": []}', CHANGES),
    ('[{"wait": "2", "disabled": 0}]', '[{"wait": 2, "disabled": false}]', CHANGES),
    ('[{"action": "a", "disabled": "no"}]', '[{"action": "a", "disabled": false}]', CHANGES),
    ('[{"task": "t", "finaly": {"action": "a"}}]', '[{"task": "t", "finally": {"action": "a"}}]', CHANGES),
    ('[{"every": 3, "then": {"action": "a"}}]', '[{ "every": {"then": {"action": "a"}}, "seconds": 3 }]', CHANGES),
    ('[{"action": "a", "limit": 1}]', '[{ "limit": {"action": "a"}, "times": 1 }]', CHANGES),
    ('{"rules": [{"action": "a", "why": 1}], "entities": [{}], "steps": [{"jotting": 1}]}',
     '{"rules": [{"action": "a", "x-why": 1}], "entities": [{}], "steps": [{"x-jotting": 1}]}', SAME),
]
# Each has a repair, but one that is a guess, or that would hide or delete something.
LEFT_TO_A_PERSON = [
    '{"conditions": {"isHurt": "hp < 1"}, "tree": [{"if": "isHurt"}, {"if": "isHrut"}]}',
    '[{"action": "a", "unless": "hp > 0"}]',
    '[{"action": "a", "plot": "act two"}]',
    '[{"repeat": {"action": "a"}, "time": "three"}]',
    '[{"action": "a", "data": {}, "dataa": {}}]',
    '[{"timeout": {"task": "t"}}]',
    '[{"action": "a"} {"action": "b"}]',
    '[{"sutraPath": "tree[0]", "then": [{"action": "kill"}]}]',
    '{"values": {"spare": 1}, "tree": {"action": "a", "times": 2}}',
]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Fix(CliTest):
    def text(self, name):
        return (self.folder / name).read_text()

    def test_each_sure_repair_is_applied_and_says_whether_the_result_changes(self):
        for text, mended, effect in MENDED:
            with self.subTest(text):
                self.cli("check", "--werror", self.write("r.json", text), status=1)
                said = self.cli("check", "--fix", "--werror", "r.json").stdout
                self.assertEqual(self.text("r.json"), mended)
                self.assertEqual((SAME in said, CHANGES in said), (effect == SAME, effect == CHANGES))
                self.assertEqual(self.cli("check", "--fix", "r.json").stdout, "r.json: no problems\n")

    def test_no_guess_is_applied(self):
        for text in LEFT_TO_A_PERSON:
            with self.subTest(text):
                before = self.cli("check", "--werror", self.write("r.json", text), status=1)
                after = self.cli("check", "--werror", "--fix", "r.json", status=1)
                self.assertEqual((self.text("r.json"), after.stdout, after.stderr), (text, "", before.stderr))

    def test_comments_the_encoding_and_line_ends_stay(self):
        text = '\ufeff// é\r\n[{\r\n  // how often\r\n  "every": 3, // seconds\r\n  "then": [/* a */ {"action": "😀", "why": 1}, {"wait": 1}]\r\n}]\r\n'
        for encoding in "utf-8", "utf-16-le", "utf-16-be":
            self.cli("check", "--fix", self.write("r.json", text.encode(encoding)))
            fixed = (self.folder / "r.json").read_bytes().decode(encoding)
            for part in "\ufeff// é\r\n", "// how often\r\n", "// seconds\r\n", "/* a */", '"😀", "x-why"', '"seconds": 3':
                self.assertIn(part, fixed)
            self.assertEqual(fixed.count("\n"), fixed.count("\r\n"))

    def test_it_reaches_the_files_that_are_named_and_fixes_each_once(self):
        self.write("parts/s.json", '[{"retry": [{"task": "t"}, {"action": "a"}]}]')
        os.symlink("parts/s.json", self.folder / "link.json")
        self.write("lib.json", '{"conditions": {"c": true}, "owner": 1}')
        self.cli("check", "--fix", self.write("all.json", {"include": "parts/../lib.json", "owner": 1}))
        self.write("lib.json", '{"conditions": {"c": true}, "owner": 1}')
        self.write("r.json", {"include": "lib.json", "subtrees": {"s": "parts/s.json", "t": "link.json"}, "tree": [{"if": "c", "subtree": "s"}, {"subtree": "t"}]})
        self.cli("check", "--fix", "r.json", "./r.json")
        self.assertEqual(self.text("parts/s.json"), '[{"retry": { "then": [{"task": "t"}, {"action": "a"}] }}]')
        self.assertIn("x-owner", self.text("lib.json"))
        self.assertTrue((self.folder / "link.json").is_symlink())

    def test_it_goes_on_past_the_errors_that_one_check_shows(self):
        self.cli("check", "--fix", self.write("r.json", json.dumps([{"action": "a", "why": n} for n in range(700)], indent=1)))
        self.assertEqual(self.text("r.json").count("x-why"), 700)

    def test_what_is_left_is_reported_at_its_new_place(self):
        done = self.cli("check", "--fix", self.write("r.json", '[{"why": 1, "if": "unknown"}]'), status=1)
        self.assertIn("r.json:1:3: fixed:", done.stdout)
        self.assertIn("r.json:1:21: error:", done.stderr)

    def test_if_one_file_cannot_be_written_all_stay_as_they_were(self):
        self.write("a.json", '[{"action": "a", "why": 1}]')
        self.write("b.json", '[{"action": "a", "why": "%s"}]' % ("x" * 5000))
        before = contents(self.folder)
        done = subprocess.run(["sh", "-c", 'trap "" XFSZ; ulimit -f 2; exec "$@"', "sh", CLI, "check", "--fix", "a.json", "b.json"],
                              cwd=self.folder, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stdout, contents(self.folder)), (1, "", before))
        self.cli("check", "--fix", "-", stdin="[]", status=2)

    def test_other_json_is_left_alone(self):
        names = [self.write("package.json", {"name": "game", "version": "1.0.0", "scripts": {}}),
                 self.write("tsconfig.json", {"include": ["src", "data/*.json"], "compilerOptions": {}}), self.write("entities.json", [{"id": 1, "hp": 3}])]
        before = contents(self.folder)
        self.cli("check", "--fix", *names, status=1)
        self.assertEqual(contents(self.folder), before)

    def test_the_files_of_each_release_are_upgraded_and_its_saves_are_left_alone(self):
        for release in sorted((ROOT / "tests/released").iterdir()):
            shutil.rmtree(self.folder)
            shutil.copytree(release / "files", self.folder)
            self.cli("check", "--fix", *sorted(self.folder.glob("*.json")), status=None)
            self.cli("check", "rules.json", "scenario.json")
            self.cli("test", "scenario.json")
            for path in (release / "files").iterdir():
                if any(word in path.name for word in ("save", "trace", "vocabulary")):
                    self.assertEqual((self.folder / path.name).read_bytes(), path.read_bytes(), path)

    def test_the_examples_need_no_fix(self):
        shutil.copytree(ROOT / "rules", self.folder / "rules")
        shutil.copytree(ROOT / "docs/examples", self.folder / "docs/examples")
        before = contents(self.folder)
        self.cli("check", "--fix", *(path.relative_to(ROOT) for path in RULE_FILES + EXAMPLE_FILES), status=None)
        self.assertEqual(contents(self.folder), before)

    def test_json_output_has_the_edits(self):
        text = '[\n{"name": "é", "action": "a", "why": 1}]'
        [found] = json.loads(self.cli("check", "-", "--format", "json", stdin=text, status=1).stdout)
        self.assertEqual([each["effect"] for each in found["repairs"]], ["keeps-result", "choice"])
        self.assertEqual(found["repairs"][0]["edits"], [{"start": {"line": 2, "column": 30}, "end": {"line": 2, "column": 35}, "text": '"x-why"'}])
        done = self.cli("check", "--fix", "--format", "json", self.write("r.json", text))
        self.assertEqual((json.loads(done.stdout), SAME in done.stderr), ([], True))
