import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from client import Client, position

ROOT = Path(__file__).resolve().parents[2]
CLI = os.environ["SUTRA_CLI"]
CARET = "‸"


class ServerTest(unittest.TestCase):
    """Each test has a server, on a folder whose name needs escapes in a URI. The stealth squad's files are in it."""

    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name).resolve() / "rè gles #1 100%"
        shutil.copytree(ROOT / "docs/examples/stealth_squad/rules", self.folder / "rules")
        shutil.copy(ROOT / "docs/examples/stealth_squad/vocabulary.json", self.folder)
        self.client = Client(CLI, self.folder)
        self.addCleanup(lambda: self.assertEqual(self.client.close(), 0))

    def cli(self, *arguments):
        return subprocess.run([CLI, *arguments], cwd=self.folder, capture_output=True, encoding="utf-8", timeout=60)

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def at(self, marked, name="a.json"):
        """Opens the text, and gives the parameters of a request at its caret."""
        self.text = marked.replace(CARET, "")
        self.client.open(name, self.text)
        return {"textDocument": self.client.document(name), "position": position(self.text, marked.index(CARET))}

    def in_guard(self, marked, old=None):
        """The same for the squad's guard, with the marked text in place of `old`, or of itself."""
        text, old = self.read("rules/guard.json"), old or marked.replace(CARET, "")
        self.assertIn(old, text)
        return self.at(text.replace(old, marked, 1), "rules/guard.json")
