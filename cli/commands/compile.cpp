#include "api/vocabulary.hpp"
#include "base/inside.hpp"
#include "base/text.hpp"
#include "commands/commands.hpp"
#include "console/input.hpp"
#include "console/outputs.hpp"
#include "console/terminal.hpp"
#include "scenario/game_stand_in.hpp"
#include "tools/native/source_writer.hpp"

namespace cli {
namespace {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): it binds what templates bind for a game.

/// As CMake's MAKE_C_IDENTIFIER does it.
std::string default_name(const std::string& rules) {
  std::string name = (rules == "-" ? "rules" : utf8(native(rules).stem())) + "_code";
  std::replace_if(
      name.begin(), name.end(), [](char c) { return !is_letter(c) && !is_digit(c); }, '_');
  return is_digit(name.front()) ? "_" + name : name;
}

/// As Make and Ninja read it.
std::string in_depfile(const std::string& path) {
  std::error_code ignored;
  const std::u8string whole = std::filesystem::absolute(native(path), ignored).lexically_normal().generic_u8string();
  std::string text;
  for (const char8_t c : whole) {
    if (c == ' ' || c == '#') text += '\\';
    if (c == '$') text += '$';
    text += static_cast<char>(c);
  }
  return text;
}

class Compiler {
 public:
  explicit Compiler(const CompileOptions& options) : options_(options) {}

  void add(const std::string& path) {
    const sutra::JsonText text = require(open(path));
    if (text["vocabulary"].exists())
      fail(text.error("this is a vocabulary, and not rules", "put --vocabulary before it, or VOCABULARY in CMake"));
    const sutra::Result<sutra::JsonText> named =
        options_.vocabulary.empty() ? read_vocabulary(text, [this](const std::string& other) { return open(other); })
                                    : open(options_.vocabulary);
    if (!named) give_up(named.diagnostics(), "The game writes its vocabulary with vocabulary().");
    const sutra::JsonText& words = *named;
    Vocabulary vocabulary;
    UntypedRules rules;
    Engine& engine = Inside::engine(rules);
    rules.set_file_reader([this](std::string_view other) { return read_text(*read_.emplace(other).first); });
    if (words.exists()) {
      Report report;
      vocabulary = take_vocabulary(engine, words, Purpose::compiling, report);
      require(sutra::Result<>(report.take()));
    } else {
      rules.calls().bind_task(sutra::any_task, {});
    }
    const sutra::Result<> loaded = rules.reload(text);
    if (!loaded && !rules.load(text)) require(loaded);
    warn_of_guesses(text, words);
    if (!loaded)
      give_up(loaded.diagnostics(),
              "If the game has what these rules lack, write its vocabulary anew with vocabulary().");
    writer_.add(*engine.newest());
  }

  void finish() const {
    const std::string name = options_.name.empty() ? default_name(options_.rules.front()) : options_.name;
    const sutra::Result<std::string> source = writer_.finish(name);
    if (!source) fail(source.diagnostics()[0], bad_call);
    print_to(options_.output, *source);
    if (options_.depfile.empty()) return;
    std::string rule = in_depfile(options_.output) + ":";
    for (const std::string& path : read_) rule += path != "-" ? " \\\n  " + in_depfile(path) : "";
    print_to(options_.depfile, rule + "\n");
  }

 private:
  sutra::Result<sutra::JsonText> open(const std::string& path) { return read_json(*read_.insert(path).first); }

  /// Only a game that has been built can write its vocabulary, and this may be what stops the build.
  [[noreturn]] static void give_up(const sutra::Diagnostics& errors, std::string_view advice) {
    show(errors);
    note(cat(advice, " To build the game until then, give CMake -DSUTRA_COMPILE_RULES=OFF.\n"));
    throw Exit{bad_input};
  }

  static void warn_of_guesses(const sutra::JsonText& rules, const sutra::JsonText& words) {
    constexpr int first_with_layouts = 3;
    sutra::Diagnostic warning;
    if (!words.exists()) {
      warning = rules.error(
          "these rules name no vocabulary, so their code will serve only a game of JSON entities",
          R"(write the game's vocabulary() to a file, and name that as "$vocabulary" or with --vocabulary)");
    } else if (words["vocabulary"].scalar().as<int>() < first_with_layouts) {
      warning =
          words.error("this vocabulary is of an older Sutra, so the game may have to interpret most of these rules",
                      "write it again with vocabulary() in the game");
    } else {
      return;
    }
    warning.severity = sutra::Severity::warning;
    show(warning);
  }

  const CompileOptions& options_;
  SourceWriter writer_;
  std::set<std::string> read_;
};

}  // namespace

int compile(const CompileOptions& options) {
  plan_output("-o", options.output, Writes::other_text);
  plan_output("--depfile", options.depfile, Writes::other_text);
  Compiler compiler(options);
  for (const std::string& path : options.rules) compiler.add(path);
  compiler.finish();
  return fine;
}

}  // namespace cli
