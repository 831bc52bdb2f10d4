// Native code does what the interpreter does.
#include "api/engine.hpp"
#include "program/portable_code.hpp"
#include "program/routines.hpp"
#include "samples.hpp"
#include "support.hpp"

extern const sutra::NativeCode cases_code, plain_code, split_code, fixed_code, optimised_code;

namespace {

void use_native(sutra::RuleSet& rules, const sutra::NativeCode& code) { rules.use_native(code); }

void use_fixed_forms(sutra::RuleSet& rules, const sutra::NativeCode& code) {
  using namespace sutra::detail;  // NOLINT(google-build-using-namespace)
  static_cast<void>(rules.runs_native());
  for (const NamedRoutine& each : routines_of(*Inside::engine(rules).newest())) {
    const std::uint64_t hash = PortableCode(*each.routine, {.entity = true, .game = true}).hash();
    for (const NativeRoutine& native : Inside::routines(code)) {
      if (native.hash == hash) each.routine->native.set(native.function);
    }
  }
}

void hold_to_interpreter(Seeds seeds, const sutra::NativeCode& code, decltype(&use_native) use = use_native) {
  std::size_t loads = 0;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
    CAPTURE(seed);
    const Strings interpreted = transcript_of(seed, [](sutra::RuleSet&, const std::string&) {});
    const Strings native = transcript_of(seed, [&](sutra::RuleSet& rules, const std::string&) {
      ++loads;
      use(rules, code);
      CHECK(rules.interpreted_parts() == Strings());
    });
    const auto [mine, theirs] = std::mismatch(native.begin(), native.end(), interpreted.begin(), interpreted.end());
    CHECK((mine != native.end() ? *mine : "the end") == (theirs != interpreted.end() ? *theirs : "the end"));
  }
  CHECK(loads >= seeds.count);
}

}  // namespace

TEST_CASE("the cases pass as native code") {
  std::size_t native = 0;
  const auto results = play_cases([&native](sutra::RuleSet& rules) {
    rules.use_native(cases_code);
    CHECK(rules.interpreted_parts() == Strings());
    ++native;
  });
  for (const CaseResult& result : results) CHECK_MESSAGE(result.failure.empty(), result.name, "\n", result.failure);
  CHECK(native >= 250);
}

TEST_CASE("random rules, compiled from their game's vocabulary, do as they do when interpreted") {
  hold_to_interpreter(plain_seeds, plain_code);
}

TEST_CASE("so do functions with constant offsets") { hold_to_interpreter(fixed_seeds, fixed_code, use_fixed_forms); }
TEST_CASE("so do routines that are split into many functions") { hold_to_interpreter(split_seeds, split_code); }
TEST_CASE("so does code that is optimised with -ffast-math") { hold_to_interpreter(optimised_seeds, optimised_code); }

TEST_CASE("a game and its vocabulary give the same source") {
  for (std::uint64_t seed = 300; seed < 480; ++seed) {
    CAPTURE(seed);
    transcript_of(seed, [](sutra::RuleSet& game, const std::string& text) {
      from_vocabulary(game, text, [&game](sutra::RuleSet& rules) {
        const std::string own = *game.to_cpp("code");
        const std::string other = *rules.to_cpp("code");
        const auto alike = static_cast<std::size_t>(
            std::mismatch(own.begin(), own.end(), other.begin(), other.end()).first - own.begin());
        REQUIRE(alike > 200);
        CHECK(own.substr(alike - 200, 400) == other.substr(alike - 200, 400));
      });
    });
  }
}
