"""Builds an example against the installed package, as a game's own project would."""
import os
import subprocess
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "docs/examples"
BUILD = Path(os.environ["SUTRA_BUILD"])
CLI = BUILD / "installed/bin/sutra-cli"


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done


def build(example, folder):
    call("cmake", "--install", BUILD, "--prefix", BUILD / "installed")
    call("cmake", "-S", example, "-B", folder, f"-Dsutra_ROOT={BUILD / 'installed'}",
         "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wshadow -Wconversion" + (" -Werror" if os.environ.get("CI") else ""))
    call("cmake", "--build", folder, "--parallel", os.cpu_count())
