"""Completion, signature help and hover."""

from client import Client, applied
from support import CLI, ServerTest


class Completion(ServerTest):
    def labels(self, here):
        return [item["label"] for item in self.client.ask("textDocument/completion", **here)["items"]]

    def offers(self, here, wanted, unwanted=""):
        labels = self.labels(here)
        self.assertEqual([each for each in wanted.split() if each not in labels], [], (self.text[:200], labels))
        self.assertEqual([each for each in unwanted.split() if each in labels], [], self.text[:200])

    def chosen(self, marked, label):
        items = self.client.ask("textDocument/completion", **self.at(marked))["items"]
        return applied(self.text, [next(item for item in items if item["label"] == label)["textEdit"]])

    def test_keys_suit_their_place(self):
        self.offers(self.at('{"‸"}'), "tree states variables action")
        self.offers(self.at('{"tree": [], ‸}'), "conditions", "tree action")
        self.offers(self.at('[{"‸"}]'), "if action sequence name", "tree seconds else sutraPath")
        self.offers(self.at('[{"if": "c", "cooldown": [], "‸"}]'), "seconds shared else", "action times if")
        self.offers(self.at('{"subtrees": {"s": {"tree": [], "‸"}}}'), "options variables", "enter states")
        self.offers(self.at('{"transitions": [{"from": "a", "‸"}]}'), "to when ended", "from action")
        self.offers(self.at('{"rules": [{"‸"}], "entities": []}'), "action")
        self.offers(self.at('{"rules": [], "entities": [], "steps": [{"‸"}]}'), "expect send")
        self.offers(self.at('[{"if": {"op": "‸"}}]'), "lessThan and")
        self.assertEqual(self.labels(self.at('[ // so‸\n]')), [])

    def test_what_is_chosen_fits_what_was_typed(self):
        self.assertEqual(self.chosen('[{"time‸"}]', "timeout"), '[{"timeout": [$1], "seconds": ${2:1}}]')
        self.assertEqual(self.chosen('[{"act‸": "a"}]', "action"), '[{"action": "a"}]')
        self.assertEqual(self.chosen('[{ act‸ }]', "action"), '[{ "action": "$1" }]')
        self.assertEqual(self.chosen('[\n  seq‸\n  {"wait": 1}]', "sequence"), '[\n  { "sequence": [$1] },\n  {"wait": 1}]')
        self.assertEqual(self.chosen('{"maps": {"m": {}}, "tree": {"map": ‸}}', "m"), '{"maps": {"m": {}}, "tree": {"map": "m"}}')
        self.assertEqual(self.chosen('[{"if": "\'😀\\u00e9\' != cl‸amp"}]', "clamp"), '[{"if": "\'😀\\u00e9\' != clamp($1)"}]')

    def test_an_editor_without_snippets_gets_plain_text(self):
        self.client.close()
        self.client = Client(CLI, self.folder, {})
        self.assertEqual(self.chosen('[{"time‸"}]', "timeout"), '[{"timeout": [], "seconds": 1}]')
        self.assertEqual(self.chosen('[{"wait": ‸}]', "$expr"), '[{"wait": { "$expr": "" }}]')

    def test_inside_expressions(self):
        when = '"suspicion < 1"'
        self.offers(self.in_guard('"suspicion < ‸"', when), "health sight gap board visible lineOfSight maxBy game", "cover spot")
        self.offers(self.in_guard('"game.‸"', when), "covers intruders", "health")
        self.offers(self.in_guard('"foe.position.‸"', when), "x y", "health")
        self.offers(self.in_guard('"any(game.covers, c => c.‸"', when), "at height")
        self.offers(self.in_guard('"any(game.covers, c => ‸)"', when), "c health")
        self.offers(self.in_guard('"game.guards[0].‸ > 1"', when), "squad")
        self.offers(self.in_guard('"inState(\'‸\')"', when), "patrol combat", "health")
        self.offers(self.in_guard('"max(1, ‸', when), "suspicion")
        self.offers(self.in_guard("event.‸loudness"), "at loudness")
        self.offers(self.in_guard('"$expr": "stop.‸"', '"$expr": "stop"'), "x y")
        self.offers(self.in_guard("actor.‸health / 20"), "health position")
        self.offers(self.in_guard('"foe.‸health": '), "health speed")
        self.offers(self.at('{"conditions": {"isHurt": true}, "subtrees": {"s": {"options": {"pace": 1}, "tree": {"if": "isHurt and options.‸"}}}}'), "pace", "isHurt")
        self.offers(self.at('{"conditions": {"isHurt": true}, "tree": {"if": "not ‸"}}'), "isHurt")

    def test_names_of_the_game_and_of_the_rules(self):
        self.offers(self.in_guard('"task": "‸findSpot"'), "moveTo findSpot", "shoot")
        self.offers(self.in_guard('"action": "‸shoot"'), "shoot noise")
        self.offers(self.in_guard('"‸": 2', '"haste": 2'), "haste", "to near")
        self.offers(self.in_guard('"out": { "‸" }', '"out": { "at": "spot" }'), "at")
        self.offers(self.in_guard('"at": "‸spot"'), "spot lead", "cover")
        self.offers(self.in_guard('"subtree": "‸withToken"'), "withToken")
        self.offers(self.in_guard('"‸": ', '"work": '), "work")
        self.offers(self.in_guard('"to": "‸combat"'), "patrol search")
        self.offers(self.in_guard('"include": "‸tactics.json"'), "tactics.json", "guard.json")
        self.offers(self.at('{"$vocabulary": "vocabulary.json", "on": {"‸"}}'), "noise")
        scenario = '{"rules": "guard.json", "entities": [{}], "steps": [{%s}]}'
        for step, wanted in ('"expect": [["start", "‸"]]', "moveTo"), ('"expect": ["‸"]', "shoot"), ('"send": [{"name": "‸"}]', "noise"), \
                            ('"states": ["‸"]', "combat"), ('"variables": [{"‸"}]', "suspicion"), ('"entities": [{"‸"}]', "route"), ('"assume": {"‸"}', "lineOfSight"):
            self.offers(self.at(scenario % step, "rules/a.test.json"), wanted)

    def test_without_a_vocabulary_fields_are_those_that_the_files_show(self):
        (self.folder / "a.test.json").write_text('{"rules": "a.json", "entities": [{"bag": {"gold": 1}}]}')
        self.offers(self.at('[{"if": "mana > 1"}, {"if": "1 < ma‸"}]'), "mana bag", "ma")
        self.offers(self.at('[{"if": "bag.‸"}]'), "gold")

    def test_an_enums_names(self):
        (self.folder / "v.json").write_text('{"vocabulary": 1, "entity": {"fields": {"mood": {"enum": ["calm", "wild"]}}}, "game": null}')
        self.offers(self.at('{"$vocabulary": "v.json", "tree": {"if": "mood == \'‸\'"}}'), "calm wild")
        self.offers(self.at('{"$vocabulary": "v.json", "tree": {"set": {"mood": "‸"}}}'), "calm wild")

    def test_signature_help(self):
        def active(here):
            found = self.client.ask("textDocument/signatureHelp", **here)
            signature = found["signatures"][0]
            return signature["label"], signature["label"][slice(*signature["parameters"][found["activeParameter"]]["label"])]

        self.assertEqual(active(self.at('[{"if": "clamp(abs(x), ‸"}]')), ("clamp(x, low, high)", "low"))
        self.assertEqual(active(self.at('[{"if": "clamp(1, 2, 3‸) > 1"}]')), ("clamp(x, low, high)", "high"))
        self.assertEqual(active(self.in_guard("visible(‸actor)")), ("visible(actor)", "actor"))
        self.assertEqual(active(self.in_guard("lineOfSight(position, ‸"))[0], "lineOfSight({x, y}, {x, y})")
        self.assertIsNone(self.client.ask("textDocument/signatureHelp", **self.at('[{"if": "abs(x) > ‸"}]')))


class Hover(ServerTest):
    def says(self, here, *parts):
        text = self.client.ask("textDocument/hover", **here)["contents"]["value"]
        for part in parts:
            self.assertIn(part, text)

    def test_a_name_has_its_type_and_description(self):
        self.says(self.in_guard("hea‸lth < nerve"), "field health: double")
        self.says(self.in_guard("health < ne‸rve"), "variable nerve: number", "at first 40")
        self.says(self.in_guard("g‸ap / sight"), "value gap: number", "the distance from position to foe.position")
        self.says(self.in_guard("and lineOf‸Sight("), ": bool", "Whether no pillar")
        self.says(self.in_guard("le‸rp("), "lerp(a, b, t)", "t of the way from a to b")
        self.says(self.in_guard('"task": "find‸Spot"'), "task findSpot with {near}, giving {at}", "Gives a place", "do the task findSpot")

    def test_a_node_has_its_english(self):
        self.says(self.at('[{"seq‸uence": [{"if": "a > 1"}, {"wait": 2}]}]'), "Runs its children", "1. check that a is greater than 1", "2. wait 2 seconds")
        self.says(self.in_guard('"en‸ded"'), "from search to patrol once")

    def test_a_files_text_stays_text(self):
        self.says(self.at('{"subtrees": {"‸s": {"description": "[a](b) <i>", "tree": {"action": "```"}}}}'), r"\[a\](b) \<i\>", "``````text\n```\n``````")
