"""A test passes only if what it says is so, and its reports suit the programs that read them."""

import json
import subprocess

from junitparser import JUnitXml
from support import BOSS, CliTest


def hits(*numbers):
    return [{"name": "hit", "data": {"n": n}} for n in numbers]


class Verdicts(CliTest):
    def scenario(self, rules, *steps, status=0, **keys):
        test = self.write("t.json", {"rules": rules, "entities": [{"hp": 5}], "steps": list(steps), **keys})
        return self.cli("test", test, status=status)

    def test_no_number_of_warnings_hides_an_error(self):
        noisy = [{"if": "hp < 0", "action": "a", "times": 1}] * 300
        broken = [*noisy, {"if": "isBosss", "action": "b"}]
        self.assertIn("isBosss", self.scenario(broken, {"expect": []}, status=1).stdout)
        self.assertIn("isBosss", self.cli("check", self.write("r.json", broken), status=1).stderr)
        self.cli("run", "r.json", self.write("e.json", {}), status=1)
        missing = [{"if": f"field{i} > 0", "action": "a"} for i in range(300)]
        self.scenario([*missing, {"if": "1 / (hp - 5) > 0", "action": "a"}], {"expect": []}, status=1)

    def test_no_number_of_warnings_drops_a_step(self):
        self.scenario([{"action": "a"}], *[{"jotting": 1, "expect": ["a"]}] * 300, {"expect": []}, status=1)

    def test_any_order_pairs_each_expectation_with_an_event_of_its_own(self):
        rules = [{"action": "hit", "data": {"n": n}} for n in (1, 2)]
        for expected, status in ((hits(2, 1), 0), (["hit", *hits(1)], 0), (hits(1, 1), 1), (hits(1), 1), (["hit"] * 3, 1)):
            self.scenario(rules, {"expect": expected}, status=status, **{"x-any-order": True})
        self.scenario(rules, {"includes": hits(2, 1)}, **{"x-any-order": True})
        self.scenario(rules, {"includes": hits(2, 1)}, status=1)

    def test_an_expected_error_is_not_found_in_the_scenarios_own_text(self):
        self.scenario([{"if": "isBosss", "action": "a"}], error=["no such words"], status=1)
        self.scenario([{"if": "isBosss", "action": "a"}], error=["no condition named"])

    def test_a_never_that_could_not_fail_is_refused(self):
        for never in ({"name": "a", "dtaa": {}}, {"name": "a", "entity": 3}):
            self.scenario([{"action": "a"}], {"never": [never]}, status=1)

    def test_a_check_in_the_wrong_place_is_an_error(self):
        rules = [{"action": "a"}]
        for keys in ({"expect": ["a"]}, {"never": ["b"]}, {"final": {"hp": 5}}):
            self.assertIn("checks nothing", self.scenario(rules, status=1, **keys).stdout)
        for step in ({"final": {}}, {"assert": ["a"]}):
            self.assertIn("checks nothing", self.scenario(rules, step, status=1).stdout)
        self.scenario(rules, {"never": ["a"]}, entities=[], status=1)

    def test_a_linked_folder_is_searched_once(self):
        test = {"rules": [], "entities": [{}], "steps": [{"expect": []}]}
        self.write("tests/a.json", test)
        self.write("other/b.json", {**test, "steps": [{"expect": ["a"]}]})
        (self.folder / "tests/more").symlink_to("../other")
        (self.folder / "other/back").symlink_to("../tests")
        self.assertIn("1 passed, 1 failed", self.cli("test", "tests", status=1).stdout)

    def test_update_keeps_what_still_holds_with_its_comments(self):
        self.write("t.json", """{"rules": [{"action": "a"}, {"action": "new"}], "entities": [{"hp": 3}], "steps": [{"expect": [
          // the first
          {"name": "a", "tick": 1, "payload": {"hp": 3}},
          "gone"
        ]}]}""")
        self.cli("test", "t.json", "--update")
        text = (self.folder / "t.json").read_text()
        self.assertEqual(json.loads(text.replace("// the first", "", 1))["steps"][0]["expect"], [{"name": "a", "tick": 1, "payload": {"hp": 3}}, "new"])
        self.assertIn("// the first", text)
        self.cli("test", "t.json")

    def test_a_scenario_that_fails_shows_the_warnings_of_its_ticks(self):
        failed = self.scenario([{"if": "helth == 'low'", "action": "flee"}], {"expect": ["flee"]}, status=1)
        self.assertIn("missing-property", failed.stdout)

    def test_a_scenario_that_passes_shows_its_warnings(self):
        self.assertIn("idle-key", self.scenario([{"action": "a", "times": 2}], {"expect": ["a"]}).stderr)

    def test_what_names_nothing_fails_a_test_and_only_warns_in_a_run(self):
        rules = {"silence": "unused", "on": {"damage": {"action": "ouch"}}, "subtrees": {"rest": []},
                 "tree": {"task": "walk", "data": {"task": "ghost", "on": "ghost", "values": {"ghost": 1}}}}
        for step in ({"send": [{"name": "damgae"}]}, {"send": [{"name": "ghost"}]}, {"assume": {"ghost": True}}, {"assume": {"rest": True}},
                     {"assume": {"ouch": False}}, {"tasks": {"ghost": {}}}, {"finish": {"wlak": {}}}, {"tasks": {"walk": {"out": {"spot": 1}}}}):
            with self.subTest(step):
                self.assertIn("error:", self.scenario(rules, step, status=1).stdout)
                self.cli("check", "t.json", status=1)
                self.assertIn("warning:", self.cli("run", self.write("r.json", {**rules, "silence": []}), "t.json").stderr)
        self.scenario({**rules, "silence": "unhandled-event"}, {"send": [{"name": "rain"}]})
        self.scenario([{"wait": {"$expr": "1 / hp - 1"}}], {"send": [{"name": "rain"}]}, error=[], status=1)

    def test_why_takes_no_data_or_note_for_a_name(self):
        for node in {"data": {"task": "ghost"}}, {"data": {"name": "ghost"}}, {"x-was": {"action": "ghost"}}, {"data": {"states": {"ghost": {}}}}:
            self.cli("run", self.write("r.json", [{"action": "a", **node}]), self.write("e.json", {}), "--why", "ghost", status=1)

    def test_an_answer_of_the_wrong_type_is_named(self):
        for definition in {"type": "customFunction"}, "hp > 1":
            rules = {"conditions": {"seen": definition}, "tree": {"if": "seen", "action": "x"}}
            ran = self.cli("run", self.write("r.json", rules), self.write("e.json", {"hp": 2}), "--assume", "seen=1", status=None).stderr
            for shown in ran, self.scenario(rules, {}, assume={"seen": "yes"}, status=1).stdout:
                self.assertIn('"seen" is a condition', shown)
                self.assertNotIn("nothing has", shown)

    def test_check_warns_of_a_fixtures_event_that_none_of_the_files_handles(self):
        fixture = self.write("f.json", {"entities": [{}], "steps": [{"send": [{"name": "damage"}]}]})
        self.write("a.json", {"on": {"damage": {"action": "ouch"}}})
        self.assertIn("unhandled-event", self.cli("check", self.write("b.json", []), "--fixture", fixture).stderr)
        self.cli("check", "a.json", "b.json", "--fixture", fixture, "--werror")


class Reports(CliTest):
    def test_junit_has_a_name_and_a_time_for_each_case(self):
        passing = {"name": "<a> & 'b'", "rules": [{"action": "a"}], "entities": [{}]}
        self.write("t.json", [passing, {**passing, "name": "a"}, {**passing, "name": "<b>", "steps": [{"expect": []}]}])
        self.cli("test", "t.json", "--junit", "j.xml", status=1)
        [suite] = JUnitXml.fromfile(str(self.folder / "j.xml"))
        self.assertIn('errors="0"', (self.folder / "j.xml").read_text())
        self.assertEqual((suite.tests, suite.failures), (3, 1))
        self.assertEqual(len({case.name for case in suite}), 3)
        self.assertEqual([bool(case.result) for case in suite], [False, False, True])
        self.assertNotIn(None, [case.time for case in suite])

    def test_genhtml_takes_the_lcov_file(self):
        branch = [{"if": "x > 0", "action": "a"}]
        for keys in ({"rules": BOSS}, {"rules": [{"action": "a"}]}, {"rules": {"subtrees": {"s": "v.json"}, "tree": {"subtree": "s"}}, "files": {"v.json": branch}}):
            self.cli("test", self.write("t.json", {**keys, "entities": [{"x": 1}]}), "--lcov", "c.info")
            done = subprocess.run(["genhtml", "--branch-coverage", "-o", "html", "c.info"], cwd=self.folder, capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stderr)

    def test_a_graph_that_mermaid_would_refuse_gets_a_warning(self):
        self.assertEqual(self.cli("graph", self.write("r.json", [{"action": "a"}] * 500)).stderr, "")
        self.assertIn("500 edges", self.cli("graph", self.write("r.json", [{"action": "a"}] * 501)).stderr)
        self.assertEqual(self.cli("graph", "r.json", "--format", "dot").stderr, "")
        self.assertIn("50,000 characters", self.cli("graph", self.write("r.json", [{"action": "a" * 200}] * 400)).stderr)


class Why(CliTest):
    def test_it_knows_tasks_states_and_named_nodes(self):
        rules = {"tree": {"if": "ammo > 0", "then": {"name": "shooting", "task": "aim"}}, "initial": "idle", "states": {"idle": {}, "hunt": {}},
                 "transitions": [{"from": "idle", "to": "hunt", "when": "ammo > 5"}]}
        for name in ("aim", "shooting", "hunt"):
            done = self.cli("run", self.write("r.json", rules), self.write("e.json", {"ammo": 0}), "--why", name)
            self.assertIn("ammo is 0", done.stdout + done.stderr)

    def test_it_says_a_thing_once_for_a_run_of_ticks(self):
        self.write("r.json", [{"if": "ammo > 0", "action": "fire"}])
        done = self.cli("run", "r.json", self.write("e.json", {"ammo": 0}), "--why", "fire", "--ticks", 50)
        self.assertEqual((done.stdout + done.stderr).count("ammo is 0"), 1)
        self.assertIn("up to tick 50", done.stdout + done.stderr)
