"""The manual's code is real: each C++ snippet is part of a program that the tests build and run."""

import re

from support import ROOT, CliTest

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def squeezed(text):
    return re.sub(r"\s+", "", text)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


class Docs(CliTest):
    def test_each_cpp_snippet_is_in_an_example(self):
        programs = [squeezed(path.read_text()) for path in (ROOT / "docs/examples").rglob("*.[ch]pp")]
        snippets = [snippet for page in PAGES for snippet in blocks(page, "cpp")]
        self.assertGreater(len(snippets), 10)
        for snippet in snippets:
            self.assertTrue(any(squeezed(snippet) in program for program in programs), snippet)

    def test_each_json_snippet_loads_or_passes(self):
        for page in PAGES:
            for snippet in blocks(page, "json"):
                is_test = '"entities"' in snippet
                self.cli("test" if is_test else "explain", self.write("s.json", snippet.replace('"boss.json"', f'"{ROOT}/rules/boss.json"')))

    def test_each_link_leads_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
            for target in re.findall(r"\]\(([^)#:]+)[)#]", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")
            for target, anchor in re.findall(r"\]\(([^)#:]*)#([^)]+)\)", prose):
                headings = re.findall(r"^#+ (.*)", (page.parent / (target or page.name)).read_text(), re.MULTILINE)
                self.assertIn(anchor, [heading.lower().replace(" ", "-") for heading in headings], f"{page.name}: {target}")
