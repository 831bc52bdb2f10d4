"""A file that `extends` another has its names."""

from client import path_of
from support import ServerTest

SCOUT = '{"extends": "guard.json", "variables": {"sight": 16}, "on": {"flare": {"if": "gap < sight", "goto": "search"}}, "transitions": [{"from": "*", "to": "search"}, {"from": "search", "to": "combat"}]}'


class Archetypes(ServerTest):
    def in_scout(self, marked):
        return self.at(SCOUT.replace(marked.replace("‸", ""), marked, 1), "rules/scout.json")

    def files(self, method, marked, **more):
        return {path_of(each["uri"]).name for each in self.client.ask("textDocument/" + method, **self.in_scout(marked), **more)}

    def test_a_definition_is_in_the_base_unless_it_is_replaced(self):
        for marked in '"gu‸ard.json"', "g‸ap <", '"goto": "se‸arch"':
            self.assertEqual(self.files("definition", marked), {"guard.json"}, marked)
        self.assertIn("scout.json", self.files("definition", "< si‸ght"))

    def test_references_reach_the_base_and_its_other_heirs(self):
        found = self.files("references", '"si‸ght"', context={"includeDeclaration": True})
        self.assertEqual(found, {"guard.json", "guard.test.json", "scout.json", "heavy.json"})

    def test_a_rename_reaches_each_file_that_replaces_the_name(self):
        changes = self.client.ask("textDocument/rename", **self.in_guard('"ne‸rve": 40'), newName="pluck")["changes"]
        self.assertEqual({path_of(uri).name for uri in changes}, {"guard.json", "scout.json", "heavy.json"})

    def test_inherited_names_are_offered(self):
        self.assertIn("suspicion", [item["label"] for item in self.client.ask("textDocument/completion", **self.in_scout("< si‸ght"))["items"]])

    def test_a_cycle_is_an_error_where_it_closes(self):
        self.at('‸{"extends": "scout.json", "tree": []}', "rules/guard.json")
        [problem] = self.client.problems("rules/guard.json") + self.client.problems("rules/scout.json")
        self.assertIn("scout.json", problem["message"])
