import json
import os
import pty
import select
import signal
import subprocess

from support import BOSS, CLI, ROOT, CliTest

HURT = {"type": "BOSS", "health": 40}


class Run(CliTest):
    def test_an_event_is_one_json_line(self):
        self.assertEqual(self.events(BOSS, "-", stdin=json.dumps(HURT)), [{
            "step": 1, "tick": 1, "entity": 0, "kind": "action", "name": "updateEntity", "path": "tree[0].then[0].then[0]",
            "data": {"color": 0xFF0000, "speed": 5}, "payload": {**HURT, "color": 0xFF0000, "speed": 5}}])

    def test_every_kind_of_fixture_gives_the_same_events(self):
        entities = [{"type": "PLAYER", "health": 1, "name": "é"}, HURT]
        expected = self.events(BOSS, self.write("list.json", entities))
        self.assertEqual([event["entity"] for event in expected], [1])
        lines = [json.dumps(entity, ensure_ascii=False) for entity in entities]
        for text in ("\n".join(lines), "\r\n\r\n".join(lines) + "\r\n\r\n", "// two\r" + "\r".join(lines), json.dumps({"entities": entities})):
            for encoding in ("utf-8", "utf-8-sig", "utf-16"):
                self.assertEqual(self.events(BOSS, self.write("fixture", text.encode(encoding))), expected)

    def test_bad_input_and_bad_calls_have_their_own_status(self):
        entity = self.write("e.json", HURT)
        self.assertIn("e.jsonl:3:12: error", self.cli("run", BOSS, self.write("e.jsonl", '{}\n\n{"health": x}\n'), status=1).stderr)
        self.assertIn("looks like a fixture", self.cli("run", entity, BOSS, status=1).stderr)
        self.assertIn("folder", self.cli("run", BOSS, ".", status=1).stderr)
        self.assertIn("empty", self.cli("run", BOSS, self.write("empty.json", ""), status=1).stderr)
        self.assertIn('did you mean "ticks"', self.cli("run", BOSS, self.write("s.json", {"entities": [], "steps": [{"tick": 1}]}), status=1).stderr)
        for wrong in (["--ticks", "-1"], ["--dt", "nan"], ["--assume", "isBoss"], ["--format", "xml"], ["--nope"]):
            self.cli("run", BOSS, entity, *wrong, status=2)
        self.cli("explain", BOSS, "--lang", "fr", status=2)
        self.assertIn("Example", self.cli(status=2).stderr)
        self.assertIn("Example", self.cli("run", "--help").stdout)
        self.assertRegex(self.cli("--version").stdout, r"\d+\.\d+\.\d+")

    def test_an_assumed_answer_makes_no_branch_look_dead(self):
        rules = self.write("r.json", {"conditions": {"sees": {"type": "customFunction"}}, "tree": {"selector": [{"if": "sees", "action": "a"}, {"action": "b"}]}})
        for answer in "true", "false":
            self.assertEqual(self.cli("run", rules, self.write("e.json", {}), "--assume", f"sees={answer}").stderr, "")

    def test_missing_definitions_come_from_with_and_assume(self):
        rules = self.write("r.json", {"conditions": {"a": {"type": "customFunction"}}, "tree": [{"if": ["a", "b"], "action": "go"}]})
        entity = self.write("e.json", {"n": 1})
        self.assertRegex(self.cli("run", rules, entity, status=1).stderr, '(?s)"a".*"b"')
        given = ["--with", self.write("w.json", {"conditions": {"a": "n == 1", "b": False}})]
        self.assertIn("Nothing fired", self.cli("run", rules, entity, *given).stdout)
        self.assertEqual(len(self.events(rules, entity, *given, "--assume", "b=true", "--ticks", 3)), 3)

    def test_a_missing_property_warns_once_or_is_an_error(self):
        entities = self.write("e.json", [{"type": "BOSS"}] * 3)
        self.assertEqual(self.cli("run", BOSS, entities).stderr.count("warning"), 1)
        self.assertIn('"health" is missing', self.cli("run", BOSS, entities, "--strict", status=1).stderr)

    def test_a_closed_pipe_is_quiet_and_a_full_disk_is_not(self):
        command = [CLI, "run", BOSS, self.write("e.json", HURT), "--ticks", "1000000000"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.readline()
            process.stdout.close()
            self.assertEqual((process.stderr.read(), process.wait()), (b"", 0))
        with open("/dev/full", "w") as full:
            done = subprocess.run([CLI, "explain", BOSS], stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn("No space left", done.stderr)

    def read_until(self, descriptor, wanted):
        text = b""
        while wanted not in text:
            self.assertTrue(select.select([descriptor], [], [], 30)[0], text)
            text += os.read(descriptor, 4096)
        return text

    def test_a_terminal_gets_progress_and_colour(self):
        command = [CLI, "run", BOSS, self.write("e.json", {}), "--ticks", "100000000000"]
        for extra, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
            ours, theirs = pty.openpty()
            with subprocess.Popen(command, cwd=self.folder, stderr=theirs, env={"TERM": "xterm", **extra}) as process:
                try:
                    self.assertEqual(b"\x1b[" in self.read_until(ours, b"entity ticks"), coloured)
                finally:
                    process.kill()
                    os.close(ours)
                    os.close(theirs)

    def test_saving_and_resuming_is_the_same_as_never_stopping(self):
        rules = ROOT / "rules/guard.json"
        fixture = self.write("s.json", {"entities": [{"health": 90, "distance": 50}, {"health": 90, "distance": 5}], "dt": 1,
                                        "tasks": {"walk": {"ticks": 3}, "chase": {"ticks": 2}}})
        whole = self.events(rules, fixture, "--ticks", 14)
        first = self.events(rules, fixture, "--ticks", 2, "--save", "save.json")
        self.assertEqual(first + self.events(rules, fixture, "--ticks", 12, "--resume", "save.json"), whole)

        good = (self.folder / "save.json").read_text()
        for text, words in ((good[:-40], "truncated"), (good.replace('"version":3', '"version":4', 1), "newer"), (good.replace("running", "rumning"), "damaged")):
            self.assertIn(words, self.cli("run", rules, fixture, "--resume", self.write("bad.json", text), "--save", "save.json", status=1).stderr)
        no_room = subprocess.run(["sh", "-c", 'trap "" XFSZ; ulimit -f 0; exec "$@"', "sh", CLI, "run", rules, fixture, "--save", "save.json"],
                                 cwd=self.folder, capture_output=True)
        self.assertEqual(no_room.returncode, 1)
        self.assertEqual((self.folder / "save.json").read_text(), good)
        self.assertEqual(list(self.folder.glob("*.partial")), [])

    def test_watch_reloads_an_included_file_under_a_running_task(self):
        self.write("part.json", [{"task": "walk"}])
        command = [CLI, "run", self.write("r.json", {"subtrees": {"s": "part.json"}, "tree": [{"subtree": "s"}]}), self.write("e.json", {}), "--watch"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            try:
                self.read_until(process.stdout.fileno(), b"start walk")
                self.write("part.json", '[{"task": ')
                self.read_until(process.stdout.fileno(), b"The old rules go on")
                self.write("part.json", [{"task": "swim"}])
                self.assertIn(b"halt walk", self.read_until(process.stdout.fileno(), b"start swim"))
            finally:
                process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), 0)

    def test_the_tower_defence_level_needs_no_cpp(self):
        names = [event["name"] for event in self.events(ROOT / "rules/tower-defence.json", ROOT / "rules/tower-defence.level.json", "--strict")]
        self.assertEqual((names.count("roundStarted"), names[-1]), (2, "levelWon"))

    def test_a_file_past_the_limit_is_refused(self):
        with open(self.folder / "huge.json", "wb") as huge:
            huge.truncate(128 * 2**20 + 1)
        self.assertIn("128 MB", self.cli("explain", "huge.json", status=1).stderr)
