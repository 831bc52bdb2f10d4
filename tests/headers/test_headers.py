"""What the compiler says of the public headers: nothing if they are used well, and one clear error if not.

SUTRA_COMPILER is the compiler's command, with the flags that find nlohmann_json."""

import os
import re
import shlex
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "lib/include"
COMPILER = [*shlex.split(os.environ["SUTRA_COMPILER"]), "-std=c++20", "-fsyntax-only", f"-I{INCLUDE}", "-x", "c++", "-"]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
HEADERS = sorted(path.relative_to(INCLUDE) for path in INCLUDE.glob("sutra/*.hpp"))

PRELUDE = """
#include <sutra/attribute.hpp>
#include <sutra/state_machine.hpp>
#include <sutra/sutra.hpp>
struct Enemy { int health; void* next; };
struct Other { int n; };
void f(sutra::Sutra<Enemy>& rules, sutra::StateMachine<Enemy>& machine, sutra::Attribute<int>& attribute) {
"""

MISTAKES = {
    'rules.on("a", [](Other&) {});': "sutra: a listener takes",
    'rules.on("a", [](const sutra::Event&) {});': "sutra: a listener takes",
    'rules.on<Other>("a", [](Enemy&, int) {});': "sutra: this listener takes",
    'rules.on("a", [](Enemy) {});': "by reference",
    'rules.add_map("m", [](Enemy) {});': "by reference",
    'rules.add_task("t", [](Enemy, const sutra::Task&) {});': "by reference",
    'machine.add_state("s", {.exit = [](Enemy) {}});': "by reference",
    'rules.add_condition("c", [](Enemy&) { return true; });': "sutra: a condition or value takes",
    'rules.when([](const Other&) { return true; });': "sutra: a condition or value takes",
    'rules.when([](const Enemy&) {});': "sutra: a condition or value must return",
    'rules.then("a", {{"n", [](int) { return 1; }}});': "sutra: a condition or value takes",
    'rules.add_map("m", [](Other&) {});': "sutra: a map takes",
    'rules.add_map("m", [](Enemy&) { return 1; });': "sutra: a map returns",
    'rules.add_function("f", [](auto n) { return n; });': "sutra: a function's parameters need types",
    'rules.add_function("f", [](int) {});': "sutra: a function must return",
    'rules.add_function("f", [](Enemy&) { return 1; });': "sutra: a function takes its parameters by value",
    'rules.add_task("t", [](Enemy&, double) { return sutra::success; });': "sutra: a task's callback takes",
    'rules.add_task("t", [](Enemy&) { return true; });': "sutra: a task returns",
    'rules.add_task<int>("t", {.halt = [](Enemy&, int&) {}});': "sutra: a task's callback takes",
    'rules.add_task<std::string>("t", {});': "sutra: a task's state is a small plain struct",
    'rules.add_task<std::array<char, 257>>("t", {});': "sutra: a task's state is a small plain struct",
    'rules.add_behavior<Other>("b");': "sutra: a behavior derives from",
    "rules.sequence([] {});": "sutra: a scope takes",
    'rules.field("n", [](const Other& other) { return other.n; });': "sutra: a getter takes",
    'rules.field("n", [](const Enemy&) { return 1; }, [](int) {});': "sutra: a setter takes",
    'rules.field("next", &Enemy::next);': "sutra: this pointer cannot be a field",
    'machine.add_state("s", {.enter = [](Other&) {}});': "sutra: a machine's callback takes",
    'machine.permit("a", "b", [](Enemy&) {});': "a guard returns bool",
    "(void)attribute.derive([] { return 1; }, attribute);": "sutra: derive takes",
    "attribute.subscribe([](int) {});": "Function<void",
    "rules.on_error([](int) {});": "Function<void",
    'if (rules.evaluate_condition("c", Enemy{})) return;': "deleted",
}


def compile_all(sources, flags=()):
    def one(source):
        return subprocess.run([*COMPILER, *flags], input=source, capture_output=True, text=True)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return zip(sources, list(pool.map(one, sources)))


class Headers(unittest.TestCase):
    def test_each_header_compiles_alone(self):
        self.assertGreater(len(HEADERS), 20)
        on_windows = "#ifdef _WIN32\n#include <windows.h>\n#endif\n"
        for source, done in compile_all([f"{on_windows}#include <{header}>" for header in HEADERS], STRICT):
            self.assertEqual(done.returncode, 0, source + done.stderr)

    def test_no_header_brings_in_the_whole_of_nlohmann_json(self):
        source = "".join(f"#include <{header}>\n" for header in HEADERS) + "#ifdef INCLUDE_NLOHMANN_JSON_HPP_\n#error\n#endif"
        [(_, done)] = compile_all([source])
        self.assertEqual(done.returncode, 0, done.stderr)


class Mistakes(unittest.TestCase):
    def test_a_callback_of_the_wrong_shape_gets_one_short_error(self):
        [(_, fine)] = compile_all([PRELUDE + 'rules.add_task<std::array<char, 256>>("t", {}); }'])
        self.assertEqual(fine.returncode, 0, fine.stderr)
        for (line, words), (_, done) in zip(MISTAKES.items(), compile_all([PRELUDE + line + "}" for line in MISTAKES])):
            with self.subTest(line):
                self.assertEqual(len(re.findall(r"\berror: ", done.stderr)), 1, done.stderr)
                self.assertIn(words, done.stderr.replace("\\'", "'"))
                self.assertLess(done.stderr.count("\n"), 30, done.stderr)


@unittest.skipUnless("SUTRA_BUILD" in os.environ, "it needs the library")
class JsonLayout(unittest.TestCase):
    USES = ("sutra::Sutra<> rules;", "(void)sutra::Value(1).to_json();", "(void)sutra::JsonText().to_json();",
            "(void)static_cast<const sutra::Event*>(given)->payload();", "(void)sutra::Literal(nlohmann::json(1));")

    def test_each_way_that_json_passes_fails_to_link_under_another_layout(self):
        source = "#include <nlohmann/json.hpp>\n#include <sutra/sutra.hpp>\nint main(int, char** argv) { const void* given = argv;" + "".join(self.USES) + "}"
        command = [word for word in COMPILER if word != "-fsyntax-only"]
        library = ["-x", "none", f"-L{os.environ['SUTRA_BUILD']}/lib", "-lsutra", "-o", os.devnull]
        done = subprocess.run([*command, "-DJSON_DIAGNOSTICS=1", *library], input=source, capture_output=True, text=True)
        missing = set(re.findall(r"sutra::([\w:]+)(?:\[abi:cxx11\])?\[abi:\w+_with_JSON_DIAGNOSTICS\]", done.stderr))
        self.assertEqual(missing, {"detail::json_type", "Value::to_json", "JsonText::to_json", "Event::payload", "detail::view_of"}, done.stderr)
