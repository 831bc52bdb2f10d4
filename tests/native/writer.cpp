// usage: sutra-native-writer FOLDER
// Writes the samples' native code. That of the seeds comes from the game's vocabulary, as `sutra-cli compile` has it.
#include "api/engine.hpp"
#include "console/terminal.hpp"
#include "program/routines.hpp"
#include "samples.hpp"
#include "tools/native/source_writer.hpp"

namespace {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): it puts many programs in one file.

SourceWriter code_of(Seeds seeds, std::size_t longest) {
  SourceWriter writer;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
    transcript_of(seed, [&](sutra::RuleSet& game, const std::string& text) {
      from_vocabulary(game, text, [&](sutra::RuleSet& rules) { writer.add(*Inside::engine(rules).newest(), longest); });
    });
  }
  return writer;
}

/// The game's structs hold text and lists, so they would not get these forms by themselves.
SourceWriter fixed_code_of(Seeds seeds) {
  SourceWriter writer;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
    transcript_of(seed, [&](sutra::RuleSet& game, const std::string&) {
      cli::require(game.to_cpp("code"));
      for (const auto& [name, routine] : routines_of(*Inside::engine(game).newest()))
        writer.add({*routine, {.entity = true, .game = true}}, *routine, name);
    });
  }
  return writer;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const auto write = [folder = std::string(argv[1])](const std::string& name, const SourceWriter& writer) {
    cli::require(sutra::write_file(folder + "/" + name + ".cpp", *writer.finish(name)));
  };
  SourceWriter cases;
  play_cases([&cases](sutra::RuleSet& rules) { cases.add(*Inside::engine(rules).newest()); });
  write("cases_code", cases);
  write("plain_code", code_of(plain_seeds, SourceWriter::longest_function));
  write("split_code", code_of(split_seeds, 12));
  write("fixed_code", fixed_code_of(fixed_seeds));
  write("optimised_code", code_of(optimised_seeds, SourceWriter::longest_function));
}
