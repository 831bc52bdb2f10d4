"""The guide's last steps, done as it says."""

import re
import shutil
import tempfile
import unittest
from pathlib import Path

from building import EXAMPLES, build, call


class Guide(unittest.TestCase):
    def test_the_game_prints_what_the_guide_shows_and_again_as_native_code(self):
        guide = (EXAMPLES.parent / "guide.md").read_text()
        shown = re.search(r"\$ build/yard\n(.*?)```", guide, re.DOTALL)[1]
        write, cmake, use = (re.sub(r"(?m)^\+", "", block) for block in re.findall(r"```diff\n(.*?)```", guide, re.DOTALL))
        with tempfile.TemporaryDirectory() as folder:
            project = Path(shutil.copytree(EXAMPLES / "guide", Path(folder, "yard")))
            main = (project / "main.cpp").read_text()

            def play(before_loading, after_loading=""):
                text = main.replace("  if (const auto loaded", before_loading + "  if (const auto loaded")
                (project / "main.cpp").write_text(text.replace("  Yard yard{", after_loading + "  Yard yard{"))
                build(project, project / "build")
                done = call(project / "build/yard", cwd=project)
                return done.stdout, done.stderr

            self.assertEqual(play(write), (shown, ""))
            with open(project / "CMakeLists.txt", "a") as file:
                file.write(cmake)
            self.assertEqual(play(use, "  std::cerr << rules.runs_native();\n"), (shown, "1"))
