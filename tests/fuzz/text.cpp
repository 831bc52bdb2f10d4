// The input is any text, for the parser that reads on after mistakes, and if it has none, the formatter and the edits.
#include "promise.hpp"
#include "syntax/expression.hpp"
#include "syntax/rewrite/edits.hpp"
#include "tools/workspace/formatting.hpp"

namespace {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): all that is fuzzed here is in it.

void walk(const Syntax& value, const Source& source, std::vector<const Syntax*>& containers) {
  if (value.is(Tag::string)) {
    const ParsedExpression parsed = parse_expression(value.text());
    const std::uint32_t at = StringPlaces(source, value.range(), value.text()).offset(parsed.mistake_at);
    fuzz::promise(value.range().touches(at), "a byte of a string is inside it");
  }
  if (value.has_items()) containers.push_back(&value);
  for (const Syntax& item : value.items()) {
    const TextRange whole = item.whole_range();
    fuzz::promise(
        value.offset < whole.begin && whole.begin <= item.offset && item.offset <= item.end && item.end <= value.end,
        "an item is inside its container");
    walk(item, source, containers);
  }
}

/// All but blanks and commas, in any order.
std::array<std::size_t, 256> tally(std::string_view text) {
  std::array<std::size_t, 256> counts{};
  for (const char c : text) ++counts[static_cast<unsigned char>(c)];
  for (const char c : {' ', '\t', '\r', '\n', ','}) counts[static_cast<unsigned char>(c)] = 0;
  return counts;
}

JsonRef reparsed(const std::string& text, const Source& before) {
  const sutra::Result<JsonRef> json = parse_json(text, {});
  fuzz::promise(json.ok(), "rewritten text is JSON", text);
  fuzz::promise(tally(text) == tally(before.text), "only blanks and commas have come or gone", text);
  return *json;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const RecoveredJson json = recover_json(fuzz::text_of(data, size), {});
  const Source& source = *json.root.source;
  std::vector<const Syntax*> containers;
  fuzz::promise(source.root.end <= size, "the root is inside the text");
  walk(source.root, source, containers);
  if (source.text.starts_with("\xEF\xBB\xBF")) return 0;
  if (json.errors.has_errors()) {
    fuzz::promise(!parse_json(source.text, {}), "a text with mistakes does not load");
    return 0;
  }
  if (size % 2 == 0) {
    const std::string formatted = format_file(source);
    fuzz::promise(format_file(*reparsed(formatted, source).source) == formatted, "a second run changes nothing",
                  formatted);
  } else if (const Syntax* container = containers.empty() ? nullptr : containers[size / 2 % containers.size()];
             container != nullptr && !container->items().empty()) {
    const auto items = container->items();
    reparsed(spliced(source.text, *move_item(source, *container, items[size / 3 % items.size()], *container,
                                             size / 5 % items.size())),
             source);
  }
  return 0;
}
