"""Rules in words, and what their authors and the game have to say of them."""

import json
import subprocess

from support import BOSS, CliTest

A, B = {"action": "a"}, {"action": "b"}


def computed(text):
    return {"$expr": text}


class English(CliTest):
    def test_the_boss(self):
        self.assertEqual(self.cli("explain", BOSS).stdout, 'if isBoss\n  if isHealthLow\n    updateEntity\n      color: 0xff0000\n      speed: 5\n\n'
                                                           'isBoss: type is "BOSS"\nisHealthLow: health is less than 50\n')

    def test_phrases(self):
        for node, words in [
            ({"sequence": [{"if": "near"}, {"comment": "now"}, {"set": {"x": 1, "y": 2}}, {**A, "disabled": True}, B]},
             "do these steps in order\n  1. check that near\n  note: now\n  2. set x to 1\n     set y to 2\n  - switched off:\n      a\n  3. b"),
            ({**A, "data": {"v": computed("nick ?? title ?? 'anon'")}}, 'a\n  v: nick, or else title, or else "anon"'),
            ({"parallel": [A, B]}, "do these at the same time, until all succeed\n  - a\n  - b"),
            ({"if": "p", **A, "else": {"if": "q", **B, "else": {"if": True, **A}}}, "if p\n  a\nelse if q\n  b\nelse\n  a"),
            ({"task": "t", "then": [A, B]}, "do the task t\nonce that has succeeded\n  a\n  b"),
            ({"then": [A, {"wait": 2}, B]}, "a\nwait 2 seconds\nmeanwhile, b"),
            ({"set": {"a": computed("b"), "b": computed("a")}}, "all at once, from the values as they were\n  set a to b\n  set b to a"),
            ({"cooldown": A, "seconds": 3}, "once this succeeds, do not try it again for 3 seconds\n  a"),
            ({"if": "p", "else": A}, "unless p\n  a"),
            ({"if": True, "else": A}, "do nothing\nnever\n  a"),
            ({"map": "m", "if": True}, "apply the map m"),
            ({"map": "m", "if": "p"}, "apply the map m\ncheck that p"),
            ({"if": "p ? q : r", **A}, "if (p and q) or ((not p) and r)\n  a"),
            ({"if": "random() < 0.07 and not has(foe)", **A}, "if a 7% chance comes up and foe does not exist\n  a"),
            ({"wait": computed("1 + random() * 1")}, "wait 1 to 2 seconds (at random)"),
            ({"retry": {"if": "game.foes == 0"}}, "wait until the game's foes is 0"),
            ({"succeed": A}, "try this, and carry on even if it fails\n  a"),
            ({"set": {"hp": computed("max(0, hp - 2 * harm)")}}, "set hp to hp − 2 × harm, but at least 0"),
            ({"set": {"hp": computed("hp * (1 - share)")}}, "multiply hp by (1 - share)"),
            ({"set": {"hp": computed("hp - a - b")}}, "set hp to hp − a − b"),
            ({"set": {"x": computed("(a + b) * (c - sqrt(d))")}}, "set x to (a + b) * (c - sqrt(d))"),
            ({"set": {"x": computed("a - (b - c)")}}, "set x to a - (b - c)"),
            ({"set": {"x": computed("p ? 1 : q ? 2 : 3")}}, "set x to p ? 1 : q ? 2 : 3"),
        ]:
            self.assertEqual(self.cli("explain", self.write("r.json", [node])).stdout, words + "\n")
            for language in "zh", "ja":
                self.assertNotRegex(self.cli("explain", "r.json", "--lang", language).stdout, r"\b(the|if|do|set|to|that)\b|[{}]")

    def test_slots_keep_their_order_and_what_is_included_and_unused_is_left_out(self):
        self.write("lib.json", {"subtrees": {"s": [{"slot": "work"}, {"slot": "recover"}], "spare": A}})
        self.write("r.json", {"include": "lib.json", "tree": {"subtree": "s", "slots": {"work": {"action": "one"}, "recover": {"action": "two"}}}})
        self.assertRegex(self.cli("explain", "r.json").stdout, r"(?s)^(?!.*spare).*one.*two")

    def test_an_included_definition_that_is_used_is_explained_in_every_language(self):
        self.write("lib.json", {"conditions": {"警戒": "alarm > 71", "hurt": "hp < 72"}})
        self.write("r.json", {"include": "lib.json", "tree": {"if": "not hurt and not 警戒", "action": "a"}})
        for language in "en", "zh", "ja":
            self.assertRegex(self.cli("explain", "r.json", "--lang", language).stdout, r"(?s)72.*71")

    def test_names_comments_and_descriptions_show_everywhere(self):
        self.write("v.json", {"vocabulary": 2, "entity": "json", "game": "json", "tasks": ["run"], "descriptions": {"run": "Sprints away."}})
        self.write("r.json", {"$vocabulary": "v.json", "tree": {"selector": [{"name": "Flee", "comment": "when\nhurt", "if": "hp < 5", "task": "run"}, A]}})
        self.write("t.json", {"rules": "r.json", "entities": [{"hp": 9}]})
        self.cli("run", "r.json", "t.json", "--trace", "trace.json")
        for command in "explain r.json", "graph r.json", "graph r.json --format dot", "view trace.json", "run r.json t.json --why run", "test t.json --coverage":
            shown = self.cli(*command.split()).stdout.replace("<br>", " ").replace("\\n", " ")
            for words in "Flee", "when hurt", "Sprints away.":
                self.assertIn(words, shown, command)

    def test_a_vocabulary_that_is_missing_stops_only_check(self):
        self.write("r.json", {"$vocabulary": "none.json", "tree": A})
        self.assertIn("warning: cannot read the vocabulary", self.cli("explain", "r.json").stderr)
        self.cli("check", "r.json", status=1)

    def test_a_graph_can_draw_each_subtree_once(self):
        def call(work):
            return {"subtree": "guarded", "slots": {"work": {"action": work}}}

        self.write("r.json", {"subtrees": {"guarded": {"sequence": [{"action": "lock"}, {"slot": "work"}]}}, "tree": [call("dig"), call("saw")]})
        for flags, locks, arrows in ([], 2, 0), (["--subtrees-once"], 1, 2):
            drawn = json.loads(subprocess.run(["dot", "-Tjson"], input=self.cli("graph", "r.json", "--format", "dot", *flags).stdout, capture_output=True, text=True, check=True).stdout)
            self.assertEqual([[each["label"] for each in drawn["objects"]].count(name) for name in ("lock", "dig", "saw")], [locks, 1, 1])
            self.assertEqual(sum(each.get("style") == "dashed" for each in drawn["edges"]), arrows)
