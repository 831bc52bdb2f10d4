"""Builds a game outside the checkout, in each way that a game can get Sutra."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["SUTRA_BUILD"])

# Stands in for the fetched repository: the system's headers, under the target, option and package name that upstream has.
JSON_PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(nlohmann_json VERSION 3.11.2 LANGUAGES CXX)
option(JSON_Install "" OFF)
add_library(nlohmann_json INTERFACE)
add_library(nlohmann_json::nlohmann_json ALIAS nlohmann_json)
target_include_directories(nlohmann_json INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
if(JSON_Install)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(nlohmann_jsonConfigVersion.cmake COMPATIBILITY SameMajorVersion)
  install(DIRECTORY include/ DESTINATION include)
  install(TARGETS nlohmann_json EXPORT targets)
  install(EXPORT targets NAMESPACE nlohmann_json:: FILE nlohmann_jsonConfig.cmake DESTINATION share/cmake/nlohmann_json)
  install(FILES ${PROJECT_BINARY_DIR}/nlohmann_jsonConfigVersion.cmake DESTINATION share/cmake/nlohmann_json)
endif()
"""


class Package(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *command):
        done = subprocess.run(list(map(str, command)), cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout[-3000:] + done.stderr[-3000:])
        return done.stdout

    def consume(self, name, *options):
        shutil.copytree(ROOT / "tests/package/consumer", self.folder / name)
        shutil.copy(ROOT / "docs/examples/first_rules.cpp", self.folder / name)
        self.call("cmake", "-S", name, "-B", f"{name}/build", *options)
        self.call("cmake", "--build", f"{name}/build", "--parallel", os.cpu_count())
        self.assertEqual(self.call(self.folder / name / "build/consumer"), (ROOT / "docs/examples/first_rules.txt").read_text())

    def test_the_packages_hold_a_library_and_a_command_that_needs_nothing(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".")
        self.call("dpkg-deb", "-x", *self.folder.glob("*.deb"), "deb")
        self.call("tar", "xf", *self.folder.glob("*.tar.gz"))
        [unpacked] = self.folder.glob("sutra-*/bin")
        for prefix in (self.folder / "deb/usr", unpacked.parent):
            self.assertIn("if isBoss", self.call(prefix / "bin/sutra-cli", "explain", prefix / "share/sutra/rules/boss.json"))
            # Debian's cpp-httplib, which the editor may be built with, is a shared library.
            if "sutra_httplib_FOUND:INTERNAL=1" not in (BUILD / "CMakeCache.txt").read_text():
                self.assertIn("statically linked", self.call("file", prefix / "bin/sutra-cli"))
        self.consume("game", f"-DCMAKE_PREFIX_PATH={unpacked.parent}")

    def test_a_build_keeps_its_native_code_up_to_date(self):
        self.call("cmake", "--install", BUILD, "--prefix", "prefix")
        shutil.copytree(ROOT / "tests/package/native", self.folder, dirs_exist_ok=True)
        rules = self.folder / "my rules"
        rules.mkdir()
        (rules / "root.json").write_text('{"include": ["shared.json"], "tree": {"if": "hurt", "action": "flee"}}')
        (rules / "shared.json").write_text('{"conditions": {"hurt": "health < 5"}}')
        configure = ["cmake", "-S", ".", "-B", "build", f"-Dsutra_ROOT={self.folder}/prefix"]

        def rebuilt():
            self.call("cmake", "--build", "build", "--parallel", os.cpu_count())
            return self.call("build/native")

        self.call(*configure)
        self.assertEqual(rebuilt(), "native")
        self.assertNotIn("Compiling rules", self.call("cmake", "--build", "build"))
        (rules / "shared.json").write_text('{"conditions": {"hurt": "health < 50"}}')
        self.assertEqual(self.call("build/native"), "flees, interpreted")
        self.assertEqual(rebuilt(), "flees, native")
        self.call(*configure, "-DSUTRA_COMPILE_RULES=OFF")
        self.assertEqual(rebuilt(), "flees, interpreted")

        # Naming a system makes it a cross-build, for which the installed sutra-cli will not do.
        cross = [*configure, "-B", "cross", "-DCMAKE_SYSTEM_NAME=Linux"]
        if not shutil.which("sutra-cli"):
            self.assertIn("-DSUTRA_CLI=FILE", subprocess.run(cross, cwd=self.folder, capture_output=True, text=True).stderr)
        host_cli = shutil.move(self.folder / "prefix/bin/sutra-cli", self.folder / "host-cli")
        self.call(*cross, f"-DSUTRA_CLI={host_cli}")
        self.call("cmake", "--build", "cross", "--target", "native-root_code")
        [made_here], [made_there] = (list(self.folder.glob(f"{each}/**/root_code.cpp")) for each in ("build", "cross"))
        self.assertEqual(made_here.read_text(), made_there.read_text())

    def test_a_git_url_works_and_installs_with_a_fetched_dependency(self):
        for name in ("lib", "docs", "rules", "schema"):
            shutil.copytree(ROOT / name, self.folder / "repository" / name)
        for name in ("CMakeLists.txt", "LICENSE", "README.md"):
            shutil.copy(ROOT / name, self.folder / "repository")
        git = ["git", "-C", "repository", "-c", "user.name=test", "-c", "user.email=test@example.com"]
        self.call(*git, "init", "-b", "main")
        self.call(*git, "add", ".")
        self.call(*git, "commit", "-m", "all")
        fetched = self.folder / "json"
        shutil.copytree(next(path for path in (Path("/usr/include/nlohmann"), *BUILD.glob("_deps/*/include/nlohmann")) if path.exists()), fetched / "include/nlohmann")
        (fetched / "CMakeLists.txt").write_text(JSON_PROJECT)

        self.consume("fetcher", f"-DSUTRA_URL=file://{self.folder}/repository", "-DSUTRA_INSTALL=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON",
                     f"-DFETCHCONTENT_SOURCE_DIR_NLOHMANN_JSON={fetched}")
        self.assertEqual(list(self.folder.glob("fetcher/build/**/sutra-cli")), [])
        self.call("cmake", "--install", "fetcher/build", "--prefix", "prefix")
        self.consume("game", f"-Dsutra_ROOT={self.folder}/prefix")
        self.assertIn(f"nlohmann_json_DIR:PATH={self.folder}/prefix", (self.folder / "game/build/CMakeCache.txt").read_text())
