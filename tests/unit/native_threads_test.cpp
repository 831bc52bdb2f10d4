// The rest of native code is tested in tests/native. This is here for ThreadSanitizer.
#include <atomic>
#include <thread>

#include "api/engine.hpp"
#include "program/portable_code.hpp"
#include "support.hpp"

TEST_CASE("native code may be given while another thread ticks a Program" * doctest::test_suite("threads")) {
  using namespace sutra::detail;  // NOLINT(google-build-using-namespace)
  sutra::Sutra<> rules;
  must(rules.load_text(R"([{"if": "n > 1", "action": "go"}])"));
  const auto program = *rules.program();
  static std::atomic<bool> has_run = false;
  const Routine& tick = Inside::engine(static_cast<sutra::RuleSet&>(rules)).current()->code.tick;
  const NativeRoutine stand_in{PortableCode(tick, {}).hash(), [](Run& run, const Routine& routine, void* frame) {
                                 has_run = true;
                                 return interpret(run, routine, routine.code, Registers(frame), 0);
                               }};
  std::atomic<bool> is_given = false;
  std::size_t lost = 0;
  std::thread worker([&] {
    std::vector<json> entities(8, json{{"n", 2}});
    sutra::EventBuffer buffer;
    for (bool is_last = false; !is_last;) {
      is_last = is_given;
      lost += !program.tick_all(entities, buffer) || buffer.size() != entities.size() ? 1U : 0U;
    }
  });
  rules.use_native(sutra::NativeCode(&stand_in, 1));
  is_given = true;
  worker.join();
  CHECK(has_run);
  CHECK(lost == 0);
}
