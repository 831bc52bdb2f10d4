"""Scenarios that stand in for a game, and the flags that go with them."""
import json
import signal
import subprocess

from support import CLI, ROOT, CliTest

STATES = {"initial": "a", "states": {"a": {"tree": [{"action": "one"}, {"action": "two", "data": {"n": 1}}]}, "b": {}}, "variables": {"v": 1}}
RETRY = {"variables": {"spot": None}, "tree": {"retry": {"task": "find", "out": {"at": "spot"}}}}


def scenario(rules=STATES, **keys):
    return {"rules": rules, "entities": [{}], **keys}


class Scenarios(CliTest):
    def test_the_examples_pass(self):
        self.assertIn("0 failed", self.cli("test", ROOT / "docs/examples").stdout)
        for folder in (ROOT / "docs/examples").glob("*/rules"):
            for rules in (path for path in folder.glob("*.json") if len(path.suffixes) == 1):
                tested = json.loads(rules.read_text()).get("extends", rules.name)
                self.assertTrue((folder / tested).with_suffix(".test.json").exists(), rules)

    def test_a_step_ends_a_running_task(self):
        steps = [{"ticks": 2, "expect": [["start", "find"]]}, {"finish": {"find": {"result": "failure"}}, "expect": [["failure", "find"]]},
                 {"ticks": 2, "expect": [["start", "find"]]}, {"finish": {"find": {"out": {"at": 3}}}, "expect": [["success", "find"]]}]
        self.assertEqual(self.cli("test", self.write("a.json", scenario(RETRY, steps=steps, final={"variables": [{"spot": 3}]}))).stderr, "")
        early = scenario(RETRY, steps=[{"finish": {"find": {}}, "ticks": 3, "expect": [["start", "find"]]}])
        self.assertIn("this ended nothing", self.cli("test", self.write("b.json", early)).stderr)
        timed = scenario(RETRY, steps=[{"finish": {"find": {"ticks": 2}}}])
        self.assertIn("on its next tick", self.cli("test", self.write("c.json", timed), status=1).stdout)

    def test_each_kind_of_expectation_can_fail(self):
        for keys, words in [
            ({"steps": [{"includes": ["two", "one"]}]}, '"one" did not happen after "two"'),
            ({"steps": [{"includes": [{"name": "two", "data": {"n": 2}}]}]}, '{"n":1}'),
            ({"steps": [{"never": ["two"]}]}, '"two" happened on tick 1'),
            ({"steps": [{"never": ["twoo"]}]}, 'checks nothing; did you mean "two"?'),
            ({"steps": [{"never": ["b"]}]}, 'write ["enter","b"]'),
            ({"steps": [{"never": [["entered", "b"]]}]}, 'no kind of event "entered"'),
            ({"rules": RETRY, "tasks": {"fnid": {}}, "steps": [{"includes": [["success", "find"]]}]}, 'did you mean "find"?'),
            ({"steps": [{"variables": [{"w": 1}]}]}, 'no variable named "w"'),
            ({"steps": [{"variables": [{}, {"v": 1}]}]}, "no entity 1"),
            ({"rules": {"strict": True, "tree": {"if": "distance(entity, at) > 1"}}, "entities": [{"at": {"x": 1, "y": 1}}]}, "needs points"),
            ({"steps": [{"states": ["b"]}]}, 'the state "b" is not active; these are: ["a"]'),
            ({"entities": [{}, {}], "steps": [{"states": ["a", "b"]}]}, '"b" is not active in entity 0'),
            ({"rules": [{"if": "has(foe, ally)"}]}, "has(target)"),
            ({"final": {"variables": [{"v": 2}]}}, "is 1, not 2"),
            ({"final": {"variables": [{"w": None}]}}, "is missing"),
            ({"with": "absent.json"}, "absent.json"),
        ]:
            with self.subTest(keys):
                self.assertIn(words, self.cli("test", self.write("s.json", scenario(**keys)), status=1).stdout)

    def test_a_step_sets_variables(self):
        steps = [{"variables": [{"v": 5}], "never": [["exit", "a"], ["enter", "b"]]}]
        self.assertIn("1 passed", self.cli("test", self.write("s.json", scenario(steps=steps, final={"variables": [{"v": 5}]}))).stdout)

    def test_a_named_node_carries_on_when_another_is_put_before_it(self):
        def need(name, score):
            return {"name": name, "score": score, "sequence": [{"wait": 1}, {"action": name}]}

        old, new = {"selector": [need("eat", 1)]}, {"selector": [need("sleep", 0.1), need("eat", 1)]}
        self.cli("test", self.write("s.json", scenario(old, dt=1, steps=[{}, {"reload": new, "expect": ["eat"]}])))
        self.cli("run", self.write("old.json", old), self.write("e.json", [{}]), "--dt", 1, "--save", "save.json")
        resumed = self.events(self.write("new.json", new), "--dt", 1, "--resume", "save.json")
        self.assertEqual([event["name"] for event in resumed], ["eat"])

    def test_an_edge_that_waits_for_a_state_with_no_tree_is_a_warning(self):
        for state, warned in [("b", True), ("a", False)]:
            rules = self.write("r.json", {**STATES, "transitions": [{"from": state, "to": "a", "ended": True}]})
            done = self.cli("check", rules)
            self.assertEqual("never ends" in done.stdout + done.stderr, warned)

    def test_update_leaves_a_loose_step_loose(self):
        self.cli("test", self.write("s.json", scenario(steps=[{"includes": ["one"]}, {}])), "--update")
        self.assertEqual([list(step) for step in json.loads((self.folder / "s.json").read_text())["steps"]], [["includes"], ["expect"]])

    def test_a_resumed_run_goes_on_in_its_list_of_stand_ins(self):
        tasks = {"find": [{"ticks": 0, "result": "failure"}, {"ticks": 2, "result": "failure"}, {"ticks": 0, "out": {"at": 7}}]}
        files = self.write("r.json", RETRY), self.write("s.json", {"entities": [{}], "tasks": tasks})
        whole = self.events(*files, "--ticks", 5, "--final")
        self.assertEqual(whole[-1]["final"]["variables"], [{"spot": 7}])
        for cut in range(1, 5):
            first = self.events(*files, "--ticks", cut, "--save", "save.json")
            self.assertEqual(first + self.events(*files, "--ticks", 5 - cut, "--resume", "save.json", "--final"), whole)

    def test_assume_takes_any_json(self):
        rules = self.write("r.json", {"functions": {"f": {"type": "customFunction"}}, "tree": {"action": "a", "data": {"v": {"$expr": "f(1)"}}}})
        self.assertEqual(self.events(rules, self.write("e.json", {}), "--assume", 'f=["a=b"]')[0]["data"], {"v": ["a=b"]})
        self.assertIn("quotes", self.cli("run", rules, "e.json", "--assume", "f=calm", status=2).stderr)

    def test_run_picks_one_of_a_list(self):
        files = self.write("r.json", STATES), self.write("s.json", [scenario(name="short"), scenario(name="long", steps=[{"ticks": 3}])])
        self.assertEqual(self.events(*files, "--scenario", "long")[-1]["tick"], 3)
        self.assertIn('"short", "long"', self.cli("run", *files, status=1).stderr)
        self.assertIn('did you mean "long"', self.cli("run", *files, "--scenario", "lnog", status=1).stderr)
        self.assertIn("1 passed", self.cli("test", "s.json", "--scenario", "long").stdout)
        self.cli("test", "s.json", "--scenario", "lnog", status=1)

    def test_the_trace_is_of_the_first_failure(self):
        self.write("s.json", [scenario(), scenario(name="bad", steps=[{"ticks": 4, "never": ["one"]}]), scenario()])
        self.assertIn("bad", self.cli("test", "s.json", "--trace", "t.json", status=1).stderr)
        self.assertEqual(sum(call["call"] == "tick" for call in json.loads((self.folder / "t.json").read_text())["calls"]), 4)
        self.cli("view", "t.json")

    def test_watch_runs_again_when_the_rules_change(self):
        self.write("r.json", [{"action": "old"}])
        self.write("s.json", scenario("r.json", steps=[{"includes": ["new"]}]))
        with subprocess.Popen([CLI, "test", ".", "--watch"], cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as watching:
            try:
                self.assertIn("0 passed, 1 failed\n", iter(watching.stdout.readline, ""))
                self.write("r.json", [{"action": "new"}])
                self.assertIn("1 passed, 0 failed\n", iter(watching.stdout.readline, ""))
            finally:
                watching.send_signal(signal.SIGINT)
            self.assertEqual(watching.wait(timeout=30), 0)

    def test_check_reads_the_vocabulary_that_a_file_names(self):
        vocabulary = str(ROOT / "docs/examples/stealth_squad/vocabulary.json")
        rules = {"$vocabulary": vocabulary, "tree": {"task": "moveTo", "data": {"to": {"$expr": "position"}, "hste": 2}}}
        self.assertIn('did you mean "haste"', self.cli("check", self.write("r.json", rules), status=1).stderr)
        self.assertIn("r.json:1:", self.cli("check", self.write("r.json", {**rules, "$vocabulary": "gone.json"}), status=1).stderr)
