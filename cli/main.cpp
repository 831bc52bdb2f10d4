// The arguments of every command. CLI11 is slow to compile, so only this file includes it.
#include <CLI/CLI.hpp>
#include <sstream>
#include <sutra/version.hpp>

#include "commands/commands.hpp"
#include "console/terminal.hpp"

#ifdef _WIN32
#include <windows.h>
// It needs windows.h first.
#include <shellapi.h>
#endif

namespace {

/// CLI11 would read "-1" as a huge count, "010" as eight, and "nan" as a time.
template <class T>
void add_number(CLI::App& command, const std::string& name, std::optional<T>& target, const std::string& help) {
  const auto parse = [name, &target](const std::string& text) {
    T number{};
    std::istringstream stream(text);
    // What a stream takes besides decimal numbers, such as "0x1" or "inf", differs between standard libraries.
    if (text.find_first_not_of(".0123456789") == 0 || text.find_first_of("xX") != std::string::npos ||
        !(stream >> number) || !stream.eof()) {
      throw CLI::ValidationError(
          name,
          "\"" + text + "\" is not " + (std::is_integral_v<T> ? "a whole number" : "a decimal number") + ", 0 or more");
    }
    target = number;
  };
  command.add_option_function<std::string>(name, parse, help)->type_name(std::is_integral_v<T> ? "N" : "SECONDS");
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& help, const std::string& example) {
  return *app.add_subcommand(name, help)->footer("Example:\n  sutra-cli " + name + " " + example);
}

CLI::Option* add_file(CLI::App& command, const std::string& name, auto& target, const std::string& help) {
  return command.add_option(name, target, help)->type_name("FILE");
}

void add_run(CLI::App& command, cli::RunOptions& options) {
  add_file(command, "rules", options.rules, "The rule file")->required();
  add_file(command, "fixture", options.fixture, "One entity, a list of them, JSON Lines, or a scenario");
  command.add_option("--scenario", options.scenario, "Which one, if the fixture is a list of scenarios")
      ->type_name("NAME");
  add_file(command, "--game", options.game, "The game state (default {})");
  add_number(command, "--ticks", options.ticks, "How many ticks (default 1)");
  add_number(command, "--dt", options.dt, "The length of a tick (default 1/60)");
  add_number(command, "--seed", options.seed, "The seed of the random numbers (default 0)");
  add_file(command, "--with", options.with, "Definitions that add to, or replace, the rules' own")
      ->allow_extra_args(false);
  command.add_option("--assume", options.assume, "Fix the answer of a condition, a function or a value")
      ->type_name("NAME=JSON")
      ->allow_extra_args(false);
  command.add_flag("--strict", options.strict, "Reading a missing property is an error");
  command.add_option("--format", options.format, "text for people, or one JSON line an event")
      ->check(CLI::IsMember({"text", "jsonl"}));
  command.add_flag("--final", options.final, "Also print the entities and the game state at the end");
  add_file(command, "--save", options.save, "Write the whole run's state at the end");
  add_file(command, "--resume", options.resume, "Start from a save, in place of the fixture's entities and game");
  command.add_flag("--watch", options.watch, "Tick in real time and reload the rules when they change, until Ctrl-C");
  add_file(command, "--trace", options.trace, "Record every step, for sutra-cli view");
  command.add_option("--why", options.why, "Say what stops this action, task, state or named node")->type_name("NAME");
}

void add_check(CLI::App& command, cli::CheckOptions& options) {
  add_file(command, "rules", options.rules, "The rule files")->required();
  add_file(command, "--with", options.with, "Definitions that add to, or replace, the rules' own")
      ->allow_extra_args(false);
  add_file(command, "--fixture", options.fixture, "Warn of properties that none of these entities has");
  command.add_option("--scenario", options.scenario, "Which one, if the fixture is a list of scenarios")
      ->type_name("NAME");
  add_file(command, "--vocabulary", options.vocabulary, "Check against what a game supplies");
  command.add_flag("--werror", options.werror, "Treat warnings as errors");
  command.add_flag("--fix", options.fix, "Apply the fixes that need no choice, in the files and those that they name");
  command.add_option("--format", options.format, "text, or json for editors")->check(CLI::IsMember({"text", "json"}));
}

void add_compile(CLI::App& command, cli::CompileOptions& options) {
  add_file(command, "rules", options.rules, "The rule files. They share one NativeCode")->required();
  CLI::Option* output = add_file(command, "-o,--output", options.output, "Write here, not to standard output");
  command.add_option("--name", options.name, "Of the NativeCode (default guard_code, for guard.json)")
      ->type_name("NAME");
  add_file(command, "--vocabulary", options.vocabulary,
           "What the game supplies, in place of the one that the rules name");
  add_file(command, "--depfile", options.depfile, "List the files that were read, for Make or Ninja")->needs(output);
}

void add_test(CLI::App& command, cli::TestOptions& options) {
  command.add_option("paths", options.paths, "Scenario files, and folders of them")->type_name("PATH")->required();
  command.add_flag("--coverage", options.coverage,
                   "List the branches, transitions and handlers that no scenario reached");
  add_file(command, "--junit", options.junit, "Write the results as JUnit XML");
  add_file(command, "--lcov", options.lcov, "Write the coverage in LCOV's format");
  command.add_option("--scenario", options.scenario, "Run only the scenarios of this name")->type_name("NAME");
  add_file(command, "--trace", options.trace,
           "Record the first scenario that fails, or else the last, for sutra-cli view");
  CLI::Option* update = command.add_flag("--update", options.update, "Record what happened as what each step expects");
  command.add_flag("--watch", options.watch, "Run again whenever a scenario or its rules change, until Ctrl-C")
      ->excludes(update);
}

/// In UTF-8, last first, as CLI11 takes them.
std::vector<std::string> arguments(int argc, [[maybe_unused]] char** argv) {
  std::vector<std::string> all;
#ifdef _WIN32
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &argc);
  for (int i = argc - 1; i > 0; --i) {
    std::string& text = all.emplace_back(
        static_cast<std::size_t>(WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, nullptr, 0, nullptr, nullptr)), '\0');
    WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, text.data(), static_cast<int>(text.size()), nullptr, nullptr);
    text.pop_back();
  }
  LocalFree(wide);
#else
  for (int i = argc - 1; i > 0; --i) all.emplace_back(argv[i]);
#endif
  return all;
}

int dispatch(std::vector<std::string> given) {
  CLI::App app("Explains, runs, checks, tests and edits Sutra rule files. A file named - is standard input.",
               "sutra-cli");
  app.set_version_flag("--version", "sutra-cli " + std::string(sutra::version));
  app.footer("Example:\n  sutra-cli explain rules/boss.json\n  sutra-cli run rules/boss.json rules/boss.entities.json");
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);  // Else a path that starts with a slash would be a flag there.

  std::string file;
  std::string output;
  std::string format;
  std::string language = "en";
  std::vector<std::string> files;
  bool bundle = false;
  bool subtrees_once = false;
  bool only_check = false;
  cli::RunOptions run_options;
  cli::CheckOptions check_options;
  cli::CompileOptions compile_options;
  cli::TestOptions test_options;
  cli::EditOptions edit_options;

  CLI::App& explain = add_command(app, "explain", "Print the rules as prose", "rules/boss.json --lang ja");
  CLI::App& run = add_command(app, "run", "Tick a fixture's entities and print what happens",
                              "rules/boss.json rules/boss.entities.json --ticks 3");
  CLI::App& check = add_command(app, "check", "Find the mistakes that can be found without running",
                                "rules/boss.json rules/npc.json");
  CLI::App& export_rules =
      add_command(app, "export", "Print the rules as canonical JSON", "rules/tower-defence.json --bundle");
  CLI::App& test = add_command(app, "test", "Run scenarios and compare what they expect", "rules --coverage");
  CLI::App& compile =
      add_command(app, "compile", "Write the rules as C++, for a game to ship", "rules/guard.json -o guard_code.cpp");
  CLI::App& graph = add_command(app, "graph", "Draw the rules for Mermaid or Graphviz",
                                "rules/guard.json --format dot | dot -Tsvg > guard.svg");
  CLI::App& view = add_command(app, "view", "Write a page for stepping through a trace", "trace.json -o trace.html");
  CLI::App& format_files =
      add_command(app, "format", "Lay out rule and scenario files, keeping their comments", "rules/*.json");
  CLI::App& lsp = add_command(app, "lsp", "Serve an editor, by the Language Server Protocol", "");
  CLI::App& edit = add_command(app, "edit", "Draw, edit, try and debug rules in a browser", "rules");
  edit.add_option("path", edit_options.path, "A folder, or a file in one (default .)")->type_name("PATH");
  edit.add_flag("--no-open", edit_options.no_open, "Only print the address");
  add_number(edit, "--port", edit_options.port, "The port on 127.0.0.1 (default 7420, or any that is free)");
  add_file(format_files, "files", files, "The files to rewrite; - goes to standard output")->required();
  format_files.add_flag("--check", only_check, "Only name the files that would change, and fail if there are any");
  lsp.add_flag("--stdio")->description("Some editors pass this. The server always uses standard input and output");
  graph.add_flag("--subtrees-once", subtrees_once, "Draw each subtree once, with an arrow from each node that runs it");
  for (CLI::App* command : {&explain, &export_rules, &graph})
    add_file(*command, "rules", file, "The rule file")->required();
  add_file(view, "trace", file, "A trace from run --trace or from a game, or a rule file")->required();
  for (CLI::App* command : {&export_rules, &graph, &view})
    add_file(*command, "-o,--output", output, "Write here, not to standard output");
  explain.add_option("--lang", language, "The language (default en)")->type_name("en|zh|ja");
  export_rules.add_flag("--bundle", bundle, "Put what other files hold into the one export");
  graph.add_option("--format", format, "The default is mermaid")->check(CLI::IsMember({"mermaid", "dot", "graphviz"}));
  add_run(run, run_options);
  add_check(check, check_options);
  add_compile(compile, compile_options);
  add_test(test, test_options);

  const std::string first = given.empty() ? "" : given.back();
  try {
    app.parse(given);
  } catch (const CLI::Success& asked) {
    std::ostringstream text;
    app.exit(asked, text, text);
    cli::print(text.str());
    return cli::fine;
  } catch (const CLI::ParseError& error) {
    const auto meant = sutra::nearest_spelling(
        first, {"explain", "run", "check", "export", "test", "compile", "graph", "view", "format", "lsp", "edit"});
    const bool known = !app.get_subcommands().empty();
    cli::fail({.message = error.what(),
               .fix = meant && !known ? "did you mean \"" + *meant + "\"?"
                                      : "see sutra-cli " + (known ? first + " " : "") + "--help"},
              cli::bad_call);
  }
  if (explain) return cli::explain(file, language);
  if (run) return cli::run(run_options);
  if (check) return cli::check(check_options);
  if (export_rules) return cli::export_rules(file, bundle, output);
  if (test) return cli::test(test_options);
  if (compile) return cli::compile(compile_options);
  if (graph) return cli::graph(file, format, subtrees_once, output);
  if (format_files) return cli::format(files, only_check);
  if (lsp) return cli::serve_editor();
  if (edit) return cli::edit(edit_options);
  if (view) return cli::view(file, output);
  cli::note(app.help());
  return cli::bad_call;
}

}  // namespace

int main(int argc, char** argv) {
  cli::set_up_terminal();
  try {
    const int status = dispatch(arguments(argc, argv));
    cli::flush_output();
    return status;
  } catch (const cli::Exit& exit) {
    return exit.status;
  } catch (const std::exception& error) {
    static_cast<void>(
        std::fprintf(stderr, "error: %s\n",
                     dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what()));
    return cli::bad_input;
  }
}
