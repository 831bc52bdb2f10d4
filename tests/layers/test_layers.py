"""Includes go one way: a folder of lib/src may use only those above it in the table of docs/architecture.md."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "lib/src"
ORDER = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), re.MULTILINE)


def includes_under(folder):
    """Each (file, what it includes in quotes)."""
    for path in sorted(folder.rglob("*.?pp")):
        for name in re.findall(r'^\s*#\s*include\s*"([^"]+)"', path.read_text(encoding="utf-8"), re.MULTILINE):
            yield path.relative_to(folder), Path(name)


def upward(includes):
    return [f"{file} includes {name}" for file, name in includes if name.parts[0] not in ORDER[: ORDER.index(file.parts[0]) + 1]]


class Layers(unittest.TestCase):
    def test_the_table_has_every_folder(self):
        self.assertCountEqual(ORDER, [path.name for path in SOURCE.iterdir()])

    def test_includes_go_one_way(self):
        includes = list(includes_under(SOURCE))
        self.assertGreater(len(includes), 200)
        self.assertEqual(upward(includes), [])

    def test_an_include_from_below_or_around_the_table_is_caught(self):
        for name in "compile/compile.hpp", "../compile/compile.hpp":
            self.assertEqual(len(upward([(Path("runtime/run.hpp"), Path(name))])), 1)

    def test_the_runtime_does_not_use_the_document(self):
        self.assertEqual([str(file) for file, name in includes_under(SOURCE / "runtime") if name.parts[0] == "document"], [])

    def test_the_public_headers_include_nothing_private(self):
        self.assertEqual(list(includes_under(ROOT / "lib/include")), [])
