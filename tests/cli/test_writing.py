"""Writing a file destroys nothing but that file's old text."""

import json
import os
import pty
import stat
import subprocess
import unittest

from support import CLI, CliTest

RULES = [{"action": "a"}]


class Writing(CliTest):
    def shell(self, command):
        return subprocess.run(["bash", "-c", command, CLI], cwd=self.folder, capture_output=True, text=True, timeout=60)

    def test_a_stream_by_name_is_appended_to(self):
        self.write("r.json", RULES)
        for name, redirect in (("/dev/stdout", ">>"), ("/dev/stderr", "2>>"), ("/dev/fd/3", "3>>")):
            self.shell(f"echo earlier > log; $0 export r.json -o {name} {redirect} log")
            self.assertRegex((self.folder / "log").read_text(), r'(?s)^earlier\n.*"action"')

    def test_no_output_replaces_an_input_or_another_output(self):
        files = {"r.json": {"include": "lib.json", "tree": RULES}, "lib.json": {"conditions": {}}, "e.json": {}, "g.json": {"wave": 1},
                 "t.json": {"rules": "r.json", "entities": [{}]}}
        for name, value in files.items():
            self.write(name, value)
        (self.folder / "link.json").symlink_to("r.json")
        for command in ("run r.json e.json --save ./r.json", "run r.json e.json --trace lib.json", "run r.json e.json --save e.json",
                        "run r.json e.json --game g.json --trace g.json", "run r.json e.json --save x --trace x", "graph r.json -o link.json",
                        "view r.json -o lib.json", "export r.json -o lib.json", "test t.json --junit t.json", "test t.json --lcov r.json",
                        "test t.json --junit g.json", "run r.json e.json --trace t.json"):
            with self.subTest(command):
                self.cli(*command.split(), status=2)
                self.assertEqual({name: json.loads((self.folder / name).read_text()) for name in files}, files)
        self.cli("export", "r.json", "-o", "r.json")
        self.cli("run", "r.json", "e.json", "--save", "s.json")
        self.cli("run", "r.json", "--resume", "s.json", "--save", "s.json")

    def test_a_read_only_file_is_refused(self):
        path = self.folder / self.write("out.json", "kept")
        path.chmod(0o444)
        self.assertIn("read-only", self.cli("export", self.write("r.json", RULES), "-o", "out.json", status=1).stderr)
        self.assertEqual(path.read_text(), "kept")

    def test_links_modes_and_long_names_are_kept(self):
        (self.folder / "link.json").symlink_to("target.json")
        self.cli("export", self.write("r.json", RULES), "-o", "link.json")
        (self.folder / "target.json").chmod(0o640)
        self.cli("export", "r.json", "-o", "link.json")
        self.assertTrue((self.folder / "link.json").is_symlink())
        self.assertEqual(stat.S_IMODE((self.folder / "target.json").stat().st_mode), 0o640)
        self.cli("export", "r.json", "-o", "n" * 255)

    @unittest.skipUnless(os.geteuid() == 0, "only root can write another user's file and keep its owner")
    def test_the_owner_is_kept(self):
        path = self.folder / self.write("out.json", "old")
        os.chown(path, 1234, 1234)
        self.cli("export", self.write("r.json", RULES), "-o", "out.json")
        self.assertEqual((path.stat().st_uid, path.stat().st_gid), (1234, 1234))

    def test_writes_that_are_cut_short_leave_the_old_file_and_no_litter(self):
        self.write("r.json", [{"wait": 1}])
        self.write("e.json", [{}] * 100)
        self.write("s.json", "old")
        self.shell("for i in 1 2 3; do (ulimit -c 0 -f 1; $0 run r.json e.json --save s.json); done")
        self.assertEqual((self.folder / "s.json").read_text(), "old")
        self.cli("run", "r.json", "e.json", "--save", "s.json")
        self.assertEqual(sorted(os.listdir(self.folder)), ["e.json", "r.json", "s.json"])

    def test_a_closed_pipe_does_not_turn_a_failure_into_a_pass(self):
        self.write("t.json", [{"rules": RULES, "entities": [{}], "steps": [{"expect": []}]}] * 1000)
        self.assertEqual(self.shell("$0 test t.json | true; exit ${PIPESTATUS[0]}").returncode, 1)

    def test_only_a_no_color_with_a_value_turns_colour_off(self):
        self.write("r.json", [{"wait": -1}])
        for value, coloured in (("", True), ("1", False)):
            reader, terminal = pty.openpty()
            subprocess.run([CLI, "check", "r.json"], cwd=self.folder, stdout=terminal, stderr=terminal, env={**os.environ, "TERM": "xterm", "NO_COLOR": value})
            self.assertEqual(b"\x1b[" in os.read(reader, 4096), coloured)
            os.close(reader)
            os.close(terminal)

    def test_resume_lays_game_over_the_saved_one(self):
        self.write("r.json", [{"action": "w", "data": {"v": {"$expr": "[game.wave, game.map]"}}}])
        self.cli("run", "r.json", self.write("e.json", {}), "--game", self.write("one.json", {"wave": 1, "map": 7}), "--save", "s.json")
        [event] = self.events("r.json", "--resume", "s.json", "--game", self.write("two.json", {"wave": 2}))
        self.assertEqual(event["data"], {"v": [2, 7]})
