"""Builds the stealth squad against the installed package, and plays it."""
import json
import re
import unittest

from building import BUILD, CLI, EXAMPLES, build, call

SQUAD = EXAMPLES / "stealth_squad"
PROGRAM = BUILD / "squad/stealth-squad"


def setUpModule():
    build(SQUAD, PROGRAM.parent)


class Squad(unittest.TestCase):
    def play(self, mode):
        done = call(PROGRAM, mode)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def test_the_guards_search_fight_and_go_back_to_their_routes(self):
        log = self.play("play")
        self.assertRegex(log, r"(?s)enters search.*enters combat.*heavy 2 shoots.*intruder 4 falls.*enters patrol")
        ticks = {name: int(count) for name, count in re.findall(r"(?m)^(\w+ \d):.* (\d+) ticks", log)}
        self.assertLess(ticks["guard 3"] * 3, ticks["heavy 2"])

    def test_saving_or_rolling_back_on_every_frame_changes_nothing(self):
        for mode in ("save", "rollback"):
            self.assertEqual(self.play(mode), self.play("play"), mode)

    def test_its_vocabulary_is_up_to_date_and_its_rules_pass_the_lint(self):
        self.assertEqual(json.loads(self.play("vocabulary")), json.loads((SQUAD / "vocabulary.json").read_text()))
        call(CLI, "check", "--werror", *(SQUAD / f"rules/{name}.json" for name in ("guard", "scout", "heavy", "intruder", "tactics")))
