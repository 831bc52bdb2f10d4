"""sutra-cli compile. What its code does is tested in tests/native."""

import json
import shutil

from support import ROOT, CliTest

RULES = ROOT / "tests/native/rules"


class Compile(CliTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(RULES, self.folder / "rules")

    def test_the_same_rules_give_the_same_bytes_wherever_they_are(self):
        here = self.cli("compile", "rules/sentry.json")
        self.assertEqual(here.stderr, "")
        self.assertIn("extern const sutra::NativeCode sentry_code;", here.stdout)
        self.assertIn('// "states.fight.enter[0]": action "shout", "sentry.json" line 9', here.stdout)
        self.cli("compile", RULES / "sentry.json", "-o", "code.cpp")
        self.assertEqual((self.folder / "code.cpp").read_text(), here.stdout)

    def test_files_share_what_they_have_in_common(self):
        shutil.copy(self.folder / "rules/sentry.json", self.folder / "rules/twin.json")
        one = self.cli("compile", "rules/sentry.json", "--name", "all").stdout
        self.assertEqual(self.cli("compile", "rules/sentry.json", "rules/twin.json", "--name", "all").stdout, one)
        self.assertGreater(len(self.cli("compile", "rules/sentry.json", "rules/counting.json", "--name", "all").stdout), len(one))

    def test_a_behavior_in_use_is_compiled_again_only_if_a_rule_attaches_it(self):
        rules = {"use": ["limp"], "behaviors": {"limp": {"tree": {"if": "n > 1", "action": "groan"}}}}
        self.assertNotIn('// "behaviors.limp.tree"\n', self.cli("compile", self.write("a.json", rules)).stdout)
        for changed in ({"on": {"hit": {"attach": "limp", "id": "other"}}}, {"use": []}):
            self.assertIn('// "behaviors.limp.tree"\n', self.cli("compile", self.write("a.json", {**rules, **changed})).stdout)

    def test_the_name_comes_from_the_file(self):
        shutil.copy(self.folder / "rules/sentry.json", self.folder / "rules/2nd sentry.v1.json")
        self.assertIn("NativeCode _2nd_sentry_v1_code;", self.cli("compile", "rules/2nd sentry.v1.json").stdout)
        self.assertIn("cannot be the name", self.cli("compile", "rules/sentry.json", "--name", "a;b", status=2).stderr)

    def test_the_depfile_has_all_that_was_read(self):
        self.write("rules/my parts/shared.json", {"conditions": {"hurt": "health < 5"}})
        self.write("rules/root.json", {"$vocabulary": "vocabulary.json", "include": ["my parts/shared.json"], "tree": {"if": "hurt", "action": "flee"}})
        self.cli("compile", "rules/root.json", "-o", "code.cpp", "--depfile", "code.d")
        self.assertEqual((self.folder / "code.d").read_text().replace(f"{self.folder.resolve()}/", ""),
                         "code.cpp: \\\n  rules/my\\ parts/shared.json \\\n  rules/root.json \\\n  rules/vocabulary.json\n")

    def test_a_mistake_is_an_error_and_leaves_the_old_code(self):
        self.write("code.cpp", "old")
        self.write("rules/wrong.json", {"$vocabulary": "vocabulary.json", "tree": {"if": "helth < 5", "action": "flee"}})
        self.assertIn('did you mean "health"', self.cli("compile", "rules/wrong.json", "-o", "code.cpp", status=1).stderr)
        self.assertEqual((self.folder / "code.cpp").read_text(), "old")
        for output in ("rules/sentry.json", "rules/vocabulary.json"):
            self.assertNotEqual(self.cli("compile", "rules/sentry.json", "-o", output, status=None).returncode, 0)
            self.assertEqual((self.folder / output).read_text(), (RULES.parent / output).read_text())

    def test_a_stale_or_missing_vocabulary_is_named_as_a_cause(self):
        self.write("new.json", [{"if": "mana < 5", "action": "rest"}])
        for vocabulary in ("rules/vocabulary.json", "not-yet.json"):
            self.assertIn("-DSUTRA_COMPILE_RULES=OFF", self.cli("compile", "new.json", "--vocabulary", vocabulary, status=1).stderr)
        self.assertIn("name no vocabulary", self.cli("compile", self.write("call.json", [{"if": "threat(1)", "action": "a"}]), status=1).stderr)
        self.assertIn("this is a vocabulary", self.cli("compile", "rules/sentry.json", "rules/vocabulary.json", status=1).stderr)
        self.assertNotIn("vocabulary()", self.cli("compile", self.write("bad.json", [{"actoin": "a"}]), status=1).stderr)

    def test_it_says_when_the_code_may_not_fit_the_game(self):
        self.write("plain.json", [{"if": "health < 5", "task": "aim"}])
        self.assertIn("name no vocabulary", self.cli("compile", "plain.json").stderr)
        self.assertEqual(self.cli("compile", "plain.json", "--vocabulary", "rules/vocabulary.json").stderr, "")
        old = next((ROOT / "tests/released/1.0/files").glob("*vocabulary*"))
        self.assertLess(json.loads(old.read_text())["vocabulary"], 3)
        self.assertIn("older Sutra", self.cli("compile", self.write("bare.json", [{"action": "a"}]), "--vocabulary", old).stderr)
