"""Builds the tower defence against the installed package, and plays it."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from building import BUILD, CLI, EXAMPLES, build, call

GAME = EXAMPLES / "tower_defence"
PROGRAM = BUILD / "game/tower-defence"
PLAYTHROUGH = (GAME / "playthrough.txt").read_text()


def setUpModule():
    build(GAME, PROGRAM.parent)


class GameTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        shutil.copytree(GAME / "rules", self.folder / "rules")

    def play(self, commands):
        done = call(PROGRAM, "--headless", "rules", input=commands, cwd=self.folder)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def start(self, *command):
        game = subprocess.Popen(command, cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.addCleanup(game.communicate)
        self.addCleanup(game.kill)
        return game

    def edit(self, name, old, new):
        path = self.folder / "rules" / name
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new))


def ask(game, commands):
    """What the game prints, up to the end of a status."""
    game.stdin.write(commands + "\nstatus\n")
    game.stdin.flush()
    return "".join(iter(lambda: game.stdout.readline() or "\n", "\n"))


class Headless(GameTest):
    def test_its_vocabularies_are_up_to_date_and_its_rules_pass_the_lint(self):
        self.play("vocabulary")
        for name in ("rounds", "spawner", "tower", "creep"):
            file = f"{name}.vocabulary.json"
            self.assertEqual((self.folder / file).read_text(), (GAME / "vocabularies" / file).read_text())
            call(CLI, "check", "--werror", f"rules/{name}.json", "--vocabulary", file, cwd=self.folder)

    def test_it_is_native_but_for_what_has_been_edited(self):
        self.assertEqual(self.play("interpreted"), "")
        game = self.start(PROGRAM, "--headless", "rules")
        ask(game, "run 5.5")
        self.edit("creep.json", '"speed": { "$expr": "speed" }', '"speed": { "$expr": "speed / 2" }')
        self.assertEqual(re.findall(r".* is interpreted", ask(game, "interpreted")), ["creep: tree is interpreted"])
        self.edit("creep.json", "speed / 2", "speed")
        self.assertNotIn("is interpreted", ask(game, "interpreted"))

    def test_a_misspelt_key_or_action_is_not_silent(self):
        self.edit("rounds.json", '"count": 8, "gap": 1', '"cuont": 8, "gap": 1')
        self.edit("creep.json", '"vanish"', '"vansh"')
        warnings = call(PROGRAM, "--headless", "rules", input="run 15", cwd=self.folder).stderr
        for words in ('count" is missing', 'no action "vansh"'):
            self.assertIn(words, warnings)
        self.edit("creep.json", '{ "speed": { "$expr"', '{ "sped": { "$expr"')
        refusal = subprocess.run([PROGRAM, "--headless", "rules"], input="", cwd=self.folder, capture_output=True, text=True)
        self.assertIn('did you mean "speed"', refusal.stderr)

    def test_it_can_be_lost_and_won(self):
        self.assertIn("lives 0: The gate has fallen", self.play("run 600\nstatus"))
        watched = self.play(re.sub(r"run (\d+)", lambda run: "run 1\nstatus\n" * int(run[1]), PLAYTHROUGH))
        self.assertEqual(list(dict.fromkeys(re.findall(r"boss (?:slow )?(\w+)\n", watched))), ["marching", "shielded", "charging"])
        self.assertIn("grunt slow", watched)
        self.assertTrue(watched.rstrip().endswith("The gate has held!"))

    def test_a_save_at_any_point_gives_the_same_outcome(self):
        lines = PLAYTHROUGH.replace("run 5\n", "run 5\nstatus\n").splitlines()
        whole = self.play("\n".join([*lines, "save end.json"]))
        end = (self.folder / "end.json").read_text()
        for cut in (i + 1 for i, line in enumerate(lines[:-2]) if line.startswith("run")):
            first = self.play("\n".join([*lines[:cut], "save middle.json"]))
            rest = self.play("\n".join(["run 9", "load middle.json", *lines[cut:], "save again.json"]))
            self.assertEqual((first + rest, (self.folder / "again.json").read_text()), (whole, end))

    def test_a_damaged_save_changes_nothing(self):
        game = self.start(PROGRAM, "--headless", "rules")
        before = ask(game, "run 8\nsave good.json\nrun 1")
        good = (self.folder / "good.json").read_text()
        for bad in (good[:-9], good.replace('"deadline"', '"deadlin"'), good.replace('"way_left"', '"way"'), "{}"):
            (self.folder / "bad.json").write_text(bad)
            after = ask(game, "load bad.json")
            self.assertIn("error", after)
            self.assertTrue(after.endswith(before), after)

    def test_an_edit_takes_effect_mid_wave_and_a_broken_one_does_not(self):
        def lead(status):
            return max(float(x) for x in re.findall(r"at (\S+) 130,", status))

        game = self.start(PROGRAM, "--headless", "rules")
        start = lead(ask(game, "run 5.5"))
        self.edit("creep.json", '"speed": { "$expr": "speed" }', '"speed": { "$expr": "sped" }')
        status = ask(game, "run 1")
        self.assertIn('did you mean "speed"', status)
        self.assertAlmostEqual(lead(status), start + 62, places=2)
        self.edit("creep.json", "sped", "speed / 2")
        status = ask(game, "run 1")
        self.assertIn("reloaded creep", status)
        self.assertAlmostEqual(lead(status), start + 62 + 31, places=2)

    def test_a_click_traces_that_creep_alone_and_changes_nothing(self):
        opening = "click 170 200 frost\nrun 7\n"
        x, y = re.findall(r"at (\S+) (\S+),", self.play(opening + "status"))[-1]
        traced = self.play(f"{opening}click {x} {y}\nrun 3\nstatus")
        self.assertEqual(traced, self.play(opening + "run 3\nstatus") + "wrote trace.json\n")
        trace = json.loads((self.folder / "trace.json").read_text())
        self.assertEqual(sum(each["call"] == "tick" for each in trace["calls"]), 180)
        hits = [each for each in trace["calls"] if each["call"] == "send"]
        self.assertEqual([each["values"][1] for each in hits[:2]], ["36", "34"])
        self.assertIn("slow", call(CLI, "view", self.folder / "trace.json").stdout)


@unittest.skipUnless(os.environ.get("SUTRA_TEST_WINDOW"), "it needs a display: see ./dev check-all")
class Window(GameTest):
    def test_the_mouse_builds_the_keys_save_and_an_edit_reloads(self):
        game = self.start(PROGRAM, "rules")
        window = call("xdotool", "search", "--sync", "--onlyvisible", "--name", "Sutra tower defence", timeout=30).stdout.split()[0]
        time.sleep(1)
        call("xdotool", "mousemove", "--window", window, 450, 210, "sleep", 0.2, "key", 3, "click", 1, "sleep", 0.2, "key", "F5")
        self.assertEqual(game.stdout.readline(), "wrote save.json\n")
        saved = json.loads((self.folder / "save.json").read_text())
        self.assertEqual([each["agent"]["root"]["state"]["name"] for each in saved["tower"]].count("cannon"), 1)
        self.edit("boss.json", '"after": 6', '"after": 7')
        self.assertEqual(game.stdout.readline(), "reloaded creep\n")
        call("xdotool", "key", "Escape")
        self.assertEqual(game.wait(timeout=30), 0)
