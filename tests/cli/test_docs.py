"""The manual's code is real: each C++ snippet is part of a program that the tests run, and each command prints what it shows."""

import os
import re
import subprocess
from collections import Counter
from pathlib import Path

from support import CLI, ROOT, CliTest

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
EXAMPLES = ROOT / "docs/examples"
FILE_NAME = r"(?://|#) ([\w.-]+\.\w+)\n"


def squeezed(text):
    return re.sub(r"\s+", "", text)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


class Docs(CliTest):
    def test_each_cpp_snippet_is_in_an_example(self):
        programs = [squeezed(path.read_text()) for path in EXAMPLES.rglob("*.[ch]pp")]
        snippets = [re.sub(f"^{FILE_NAME}", "", snippet) for page in PAGES for snippet in blocks(page, "cpp")]
        self.assertGreater(len(snippets), 10)
        for snippet in snippets:
            self.assertTrue(any(squeezed(snippet) in program for program in programs), snippet)

    def test_each_json_snippet_loads_or_passes(self):
        for page in PAGES:
            for snippet in blocks(page, "json"):
                is_test = '"entities"' in snippet
                self.cli("test" if is_test else "explain", self.write("s.json", snippet.replace('"boss.json"', f'"{ROOT}/rules/boss.json"')))

    def test_each_command_prints_what_the_page_shows(self):
        path = f"{Path(CLI).resolve().parent}{os.pathsep}{os.environ['PATH']}"
        commands = 0
        for page in PAGES:
            for block in blocks(page, "(?:jsonc|console)"):
                if named := re.match(FILE_NAME, block):
                    self.write(named[1], block)
                elif shown := re.fullmatch(r"\$ (.*sutra-cli .*)\n((?s:.*))", block):
                    done = subprocess.run(shown[1], shell=True, cwd=self.folder, env={**os.environ, "PATH": path},
                                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
                    self.assertEqual((done.stdout, done.returncode), (shown[2], 0), f"{page.name}: {shown[1]}")
                    commands += 1
                elif not block.startswith("$ build/yard\n"):  # tests/game builds that one.
                    # Such a block names files that are not here, so only its syntax can be checked.
                    self.cli("format", "-", stdin=block)
        self.assertGreater(commands, 10)

    def test_the_guide_and_the_cookbook_show_their_files_as_they_are(self):
        for name in "guide", "cookbook":
            last_shown = dict(re.findall(rf"```\w+\n{FILE_NAME}(.*?)```", (ROOT / f"docs/{name}.md").read_text(), re.DOTALL))
            files = [path for path in (EXAMPLES / name).iterdir() if name == "guide" or path.suffixes == [".json"] or path.name in last_shown]
            self.assertEqual({path.name: last_shown.get(path.name, "").strip() for path in files}, {path.name: path.read_text().strip() for path in files})

    def test_the_recipes_pass_their_scenarios_with_no_warning(self):
        recipes = [path for path in (EXAMPLES / "cookbook").iterdir() if path.suffixes == [".json"]]
        self.cli("check", "--werror", *recipes)
        self.assertEqual(self.cli("test", EXAMPLES / "cookbook").stderr, "")
        self.assertEqual({path.stem for path in recipes if not path.with_suffix(".test.json").exists()}, {"chance", "weights", "veteran"})

    def test_the_recipes_of_chance_have_their_odds_and_do_not_roll_again(self):
        for name, odds in ("chance", {"taunt": 0.3, "attack": 0.7}), ("weights", {"jab": 0.6, "hook": 0.3, "kick": 0.1}):
            events = self.events(EXAMPLES / f"cookbook/{name}.json", self.write("crowd.json", [{}] * 2000), "--ticks", 5)
            self.assertEqual(len(events), 2000)
            for task, count in Counter(event["name"] for event in events).items():
                self.assertAlmostEqual(count / 2000, odds[task], delta=0.03)

    def test_each_link_leads_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
            for target in re.findall(r"\]\(([^)#:]+)[)#]", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")
            for target, anchor in re.findall(r"\]\(([^)#:]*)#([^)]+)\)", prose):
                headings = re.findall(r"^#+ (.*)", (page.parent / (target or page.name)).read_text(), re.MULTILINE)
                self.assertIn(anchor, [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], f"{page.name}: {target}")
