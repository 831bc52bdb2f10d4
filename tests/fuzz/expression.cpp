// The input is an expression. It stands as a condition, as data, and as a write to a field that its length picks.
#include "exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::array fields{"b", "health", "name", "items", "position", "target", "type", "y", "game.x"};
  const std::string text = fuzz::text_of(data, size);
  const std::string value = R"({"$expr":)" + sutra::Value(text).to_string() + "}";
  const std::string use = size % 2 == 0
                              ? R"({"action":"b","data":{"v":)" + value + "}}"
                              : R"({"set":{")" + std::string(fields[size % fields.size()]) + "\":" + value + "}}";
  fuzz::exercise_rules(R"([{"action":"a","if":)" + sutra::Value("(" + text + ")").to_string() + "}," + use + "]");
  return 0;
}
