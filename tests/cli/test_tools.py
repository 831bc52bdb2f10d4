import json
import re
import subprocess
import xml.etree.ElementTree as xml

from support import BOSS, ROOT, RULE_FILES, CliTest

HOSTILE = '</script><b>"q" \\N &amp; `x` #35; ]]> |\n\x1b[2J'


class Tools(CliTest):
    def test_edit_says_how_to_get_it_or_what_it_takes(self):
        self.assertRegex(self.cli("edit", "notes.txt", status=1).stderr, r"run \./dev edit|neither a folder nor a JSON file")

    def test_the_example_rules_are_clean_and_fully_covered(self):
        self.cli("check", "--werror", *(path for path in RULE_FILES if path.parent.name == "rules"))
        self.assertRegex(self.cli("test", ROOT / "rules", "--coverage").stdout, r"\Acoverage: (\d\d+) of \1 ")

    def test_an_export_into_another_folder_still_finds_its_files(self):
        scout = ROOT / "docs/examples/stealth_squad/rules/scout.json"
        for flags in [], ["--bundle"]:
            self.cli("export", scout, *flags, "-o", "scout.json")
            self.cli("check", "--werror", "scout.json")
            self.assertTrue((self.folder / json.loads((self.folder / "scout.json").read_text())["$schema"]).exists())

    def test_every_case_passes_after_an_export(self):
        exported = []
        for file in (ROOT / "tests/cases").glob("*.json"):
            for case in json.loads(file.read_text()):
                if "error" in case:
                    continue
                for name, rules in case.pop("files", {}).items():
                    self.write(name, rules)
                exported.append({**case, "rules": json.loads(self.cli("export", "--bundle", self.write("r.json", case["rules"])).stdout)})
        self.assertGreater(len(exported), 400)
        self.cli("test", self.write("elsewhere/all.json", exported))

    def test_chinese_and_japanese_leave_no_english_phrase(self):
        for path in RULE_FILES:
            own_words = set(re.findall("[A-Za-z]+", self.cli("export", "--bundle", path).stdout)) - {"if", "else", "and", "or", "not", "in", "to", "the", "is"}
            for language in ("zh", "ja"):
                # An author's own comments stay as they are.
                prose = re.sub("(—|备注：|メモ：).*", "", self.cli("explain", path, "--lang", language).stdout)
                words = set(re.findall(r"\b[A-Za-z]+\b", prose, re.ASCII))
                self.assertEqual(words - own_words, set(), path)

    def test_check_gives_json_for_editors(self):
        rules = self.write("r.json", '[\n  {"if": "n > 5 and n < 1", "action": "a"}]')
        [found] = json.loads(self.cli("check", rules, "--format", "json").stdout)
        self.assertEqual([found[key] for key in ("severity", "code", "file", "line", "column", "path")], ["warning", "never-runs", "r.json", 2, 3, "tree[0]"])
        self.cli("check", rules, "--werror", status=1)
        self.assertIn("unknown-property", self.cli("check", BOSS, "--fixture", self.write("e.json", {"type": "BOSS"})).stderr)

    def test_a_failure_shows_a_difference_and_update_mends_it(self):
        text = ('{ // kept\r\n"name": %s, "rules": %s, "entities": [{"type": "BOSS", "health": 1}],\r\n"steps": [{"expect": ["flee"]}, {},]}'
                % (json.dumps(HOSTILE), json.dumps(BOSS)))
        test = self.write("t/boss.json", text)
        output = self.cli("test", "t", "--junit", "junit.xml", status=1).stdout
        self.assertRegex(output, r'step 1 \(t/boss.json:3\).*\n +- "flee"\n +\+ "updateEntity"\n0 passed, 1 failed\n$')
        self.assertNotIn("\x1b", output)
        self.assertIn("</script>", xml.parse(self.folder / "junit.xml").find(".//testcase[failure]").get("name"))
        self.cli("test", test, "--update")
        updated = (self.folder / test).read_bytes().decode()
        self.assertEqual((updated.count("updateEntity"), updated.count("// kept\r\n")), (2, 1))

    def test_a_missing_comma_is_named(self):
        self.assertIn("found quoted text", self.cli("check", self.write("r.json", '[{"action": "a" "id": "b"}]'), status=1).stderr)

    def test_finding_no_tests_is_a_failure(self):
        self.write("rules/r.json", [])
        self.assertIn("no tests", self.cli("test", "rules", status=1).stderr)
        self.cli("test", BOSS, status=1)

    def test_coverage_names_lines(self):
        test = self.write("t.json", {"rules": BOSS, "entities": [{"type": "BOSS", "health": 90}]})
        self.assertIn('boss.json:13: not reached: the branch "if isHealthLow"', self.cli("test", test, "--coverage", "--lcov", "lcov.info").stdout)
        self.assertIn("DA:10,1\nDA:13,0\n", (self.folder / "lcov.info").read_text())

    def test_why_explains_each_entity_that_did_not_fire(self):
        lines = self.cli("run", BOSS, ROOT / "rules/boss.entities.json", "--why", "updateEntity").stdout.splitlines()
        self.assertIn("entity 0 on tick 1: isHealthLow is false, because health is 100, not less than 50", lines[0])
        self.assertIn('entity 2 on tick 1: isBoss is false, because type is "PLAYER", not "BOSS"', lines[2])

    def test_graphviz_draws_every_example_and_names_stay_text(self):
        hostile = self.write("r.json", {"initial": HOSTILE, "states": {HOSTILE: [{"action": HOSTILE}], "b": {}},
                                        "transitions": {"from": HOSTILE, "to": "b", "on": HOSTILE}})
        for path in (*RULE_FILES, hostile):
            drawn = subprocess.run(["dot", "-Tsvg"], input=self.cli("graph", path, "--format", "dot").stdout, capture_output=True, text=True, check=True)
            self.assertEqual(drawn.stderr, "")
        labels = " ".join(text.text for text in xml.fromstring(drawn.stdout).iter("{http://www.w3.org/2000/svg}text"))
        self.assertEqual(labels.count('</script><b>"q" \\N &amp; `x` #35; ]]> |\\n\\u001b[2J'), 3)
