#include "tools/workspace/pieces.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/read/reader.hpp"

namespace sutra::detail {
namespace {

using Is = Construct;

Construct settled(Construct expected, const Syntax& value) {
  if (expected == Is::note) return expected;
  const bool is_object = value.is(Tag::object);
  if (is_object && is_supplied(value)) return Is::declaration;
  if (is_object && expression_in(value) != nullptr && (is_value(expected) || is_string(expected))) return Is::computed;
  if (expected == Is::rules && value.is(Tag::string)) return Is::file;
  if (expected == Is::rules) return value.is(Tag::list) || is_lone_node(value) ? Is::node : Is::block;
  if (expected == Is::condition && is_object) return Is::operation;
  if (expected == Is::expression && value.has_items()) return Is::value;
  if (is_value(expected) && value.find("$handle") != nullptr) return Is::note;
  if ((expected == Is::use || expected == Is::attachment) && value.is(Tag::string)) return Is::behavior_name;
  if (expected == Is::detachment && value.is(Tag::string)) return Is::behavior_id;
  if (expected == Is::expectation && is_object) return Is::expected_event;
  return expected == Is::expectation && value.is(Tag::string) ? Is::action_name : expected;
}

bool is_scenario(const Syntax& json) {
  const Syntax* entities = json.find("entities");
  return (entities != nullptr && entities->is(Tag::list) && looks_like_fixture(json)) ||
         (json.find("tree") == nullptr &&
          (json.find("rules") != nullptr || json.find("steps") != nullptr || has_shared_set_up(json)));
}

}  // namespace

const KeyRow* Piece::row(std::string_view key) const {
  return key == comment_row.word && has_fixed_keys(is) ? &comment_row : find_row(is, key, *syntax);
}

Construct Piece::expects(std::string_view key) const {
  if (syntax->is(Tag::list)) {
    if (is == Is::expectations) return Is::expectation;
    return is == Is::expectation ? Is::note : is;
  }
  if (is_value(is)) return Is::value;
  if (has_named_keys(is)) return entry_of(is);
  const KeyRow* found = row(key);
  return found != nullptr ? found->holds : Is::note;
}

Piece Piece::child(const Syntax& item) const {
  if (is == Is::expectation && &item != syntax->items().data()) return {&item, Is::expected_name};
  return piece_of(item, expects(item.key));
}

const Syntax* Piece::member(std::string_view key) const {
  if (const Syntax* exact = syntax->find(key); exact != nullptr || !syntax->is(Tag::object)) return exact;
  const auto items = syntax->items();
  const auto found = std::find_if(items.begin(), items.end(),
                                  [key](const Syntax& each) { return equal_ignoring_case(each.key, key); });
  return found != items.end() ? &*found : nullptr;
}

std::string_view Piece::text(std::string_view key) const {
  const Syntax* found = member(key);
  return found != nullptr && found->is(Tag::string) ? found->text() : std::string_view();
}

Piece piece_of(const Syntax& value, Construct expected) { return {&value, settled(expected, value)}; }

Piece root_piece(const Source& source) {
  const Syntax& root = source.root;
  const Syntax& first = root.is(Tag::list) && !root.items().empty() ? root.items().front() : root;
  const std::string_view schema = Piece{&first}.text("$schema");
  if (schema.ends_with("rules.schema.json")) return piece_of(root, Is::rules);
  if (root.find("vocabulary") != nullptr || root.find("trace") != nullptr) return {&root};
  if (schema.ends_with("scenario.schema.json") || source.name.ends_with(".test.json") || is_scenario(first))
    return {&root, Is::scenario};
  return piece_of(root, Is::rules);
}

bool has_shared_set_up(const Syntax& root) {
  const Syntax* all = root.find("scenarios");
  return all != nullptr && all->is(Tag::list);
}

std::span<const Syntax> scenarios_in(const Syntax& root) {
  return one_or_many(has_shared_set_up(root) ? *root.find("scenarios") : root);
}

std::vector<Piece> pieces_around(const Source& source, std::uint32_t offset) {
  std::vector<Piece> chain;
  for (const Syntax* value : values_around(source.root, offset))
    chain.push_back(chain.empty() ? root_piece(source) : chain.back().child(*value));
  return chain;
}

}  // namespace sutra::detail
