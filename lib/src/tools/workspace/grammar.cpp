#include "tools/workspace/grammar.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/read/reader.hpp"

namespace sutra::detail {
namespace {

using Is = Construct;

struct Production {
  Construct parent;
  std::string_view key;  // Empty for every key.
  Construct child;
};

// The kinds of node that hold nodes come from their descriptors. The rest is sorted by parent.
// clang-format off
constexpr auto productions = std::to_array<Production>({
    {Is::block, "tree", Is::node}, {Is::block, "fixed", Is::node}, {Is::block, "enter", Is::node},
    {Is::block, "exit", Is::node}, {Is::block, "on", Is::handlers}, {Is::block, "conditions", Is::conditions},
    {Is::block, "maps", Is::maps}, {Is::block, "functions", Is::functions}, {Is::block, "subtrees", Is::subtrees},
    {Is::block, "behaviors", Is::behaviors}, {Is::block, "values", Is::values}, {Is::block, "variables", Is::variables},
    {Is::block, "options", Is::options}, {Is::block, "defaults", Is::entity}, {Is::block, "attributes", Is::attributes},
    {Is::block, "states", Is::states}, {Is::block, "initial", Is::own_state}, {Is::block, "transitions", Is::transition},
    {Is::block, "use", Is::use}, {Is::block, "modifiers", Is::modifier}, {Is::block, "include", Is::included_file},
    {Is::block, "silence", Is::warning_code}, {Is::block, "$vocabulary", Is::vocabulary_file},

    {Is::node, "if", Is::condition}, {Is::node, "then", Is::node}, {Is::node, "else", Is::node},
    {Is::node, "finally", Is::node}, {Is::node, "do", Is::node}, {Is::node, "action", Is::action_name},
    {Is::node, "task", Is::task_name}, {Is::node, "emit", Is::event_name}, {Is::node, "await", Is::event_name},
    {Is::node, "map", Is::map_name}, {Is::node, "subtree", Is::subtree_name}, {Is::node, "attach", Is::behavior_name},
    {Is::node, "detach", Is::behavior_id}, {Is::node, "id", Is::behavior_id}, {Is::node, "goto", Is::nearest_state},
    {Is::node, "slot", Is::slot_name}, {Is::node, "each", Is::item_name}, {Is::node, "shared", Is::cooldown_name},
    {Is::node, "set", Is::writes}, {Is::node, "data", Is::data}, {Is::node, "options", Is::given_options},
    {Is::node, "out", Is::outputs}, {Is::node, "slots", Is::slots}, {Is::node, "score", Is::expression},
    {Is::node, "in", Is::expression}, {Is::node, "wait", Is::value}, {Is::node, "seconds", Is::value},
    {Is::node, "times", Is::value}, {Is::node, "for", Is::value}, {Is::node, "bias", Is::value},
    {Is::node, "weights", Is::value}, {Is::node, "$vocabulary", Is::vocabulary_file},

    {Is::operation, "conditions", Is::condition}, {Is::operation, "condition", Is::condition},
    {Is::operation, "property", Is::property}, {Is::operation, "gameProperty", Is::game_property},
    {Is::operation, "gamePropertyPath", Is::game_property}, {Is::operation, "value", Is::value},
    {Is::computed, "$expr", Is::expression},
    {Is::function, "parameters", Is::parameter}, {Is::function, "returns", Is::expression},
    {Is::transition, "from", Is::own_state}, {Is::transition, "to", Is::own_state}, {Is::transition, "if", Is::condition},
    {Is::transition, "when", Is::condition}, {Is::transition, "on", Is::event_name}, {Is::transition, "after", Is::value},
    {Is::use, "name", Is::behavior_name}, {Is::use, "id", Is::behavior_id}, {Is::use, "options", Is::given_options},
    {Is::modifier, "attribute", Is::attribute_name}, {Is::modifier, "apply", Is::expression},
    {Is::attribute, "derive", Is::expression}, {Is::attribute, "base", Is::value}, {Is::attribute, "min", Is::value},
    {Is::attribute, "max", Is::value},

    {Is::scenario, "rules", Is::rules}, {Is::scenario, "with", Is::rules}, {Is::scenario, "files", Is::held_files},
    {Is::scenario, "entities", Is::entity}, {Is::scenario, "game", Is::game}, {Is::scenario, "assume", Is::assumptions},
    {Is::scenario, "tasks", Is::stand_ins}, {Is::scenario, "steps", Is::step}, {Is::scenario, "final", Is::final},
    {Is::step, "entities", Is::entity}, {Is::step, "game", Is::game}, {Is::step, "variables", Is::root_variables},
    {Is::step, "reload", Is::rules}, {Is::step, "assume", Is::assumptions}, {Is::step, "tasks", Is::stand_ins},
    {Is::step, "finish", Is::stand_ins},
    {Is::step, "send", Is::send}, {Is::step, "expect", Is::expectations}, {Is::step, "includes", Is::expectations},
    {Is::step, "never", Is::expectations}, {Is::step, "states", Is::state_path},
    {Is::send, "name", Is::event_name}, {Is::send, "data", Is::data},
    {Is::stand_in, "out", Is::given_outputs},
    {Is::expected_event, "name", Is::expected_name}, {Is::expected_event, "data", Is::data},
    {Is::expected_event, "path", Is::node_path},
    {Is::final, "entities", Is::entity}, {Is::final, "game", Is::game}, {Is::final, "variables", Is::root_variables},

    {Is::conditions, "", Is::condition}, {Is::maps, "", Is::writes}, {Is::functions, "", Is::function},
    {Is::subtrees, "", Is::rules}, {Is::behaviors, "", Is::rules}, {Is::values, "", Is::expression},
    {Is::variables, "", Is::value}, {Is::options, "", Is::value}, {Is::attributes, "", Is::attribute},
    {Is::states, "", Is::rules}, {Is::handlers, "", Is::node}, {Is::writes, "", Is::value},
    {Is::given_options, "", Is::value}, {Is::outputs, "", Is::target}, {Is::slots, "", Is::node},
    {Is::held_files, "", Is::rules}, {Is::assumptions, "", Is::value}, {Is::stand_ins, "", Is::stand_in},
    {Is::root_variables, "", Is::value},
});
// clang-format on
static_assert(std::is_sorted(productions.begin(), productions.end(),
                             [](const Production& a, const Production& b) { return a.parent < b.parent; }));

Construct settled(Construct expected, const Syntax& value) {
  if (expected == Is::note) return expected;
  const bool is_object = value.is(Tag::object);
  if (is_object && is_supplied(value)) return Is::declaration;
  if (is_object && expression_in(value) != nullptr && (is_value(expected) || is_string(expected))) return Is::computed;
  if (expected == Is::rules && value.is(Tag::string)) return Is::file;
  if (expected == Is::rules) return value.is(Tag::list) || is_lone_node(value) ? Is::node : Is::block;
  if (expected == Is::condition && is_object) return Is::operation;
  if (expected == Is::expression && value.has_items()) return Is::value;
  if (expected == Is::use && value.is(Tag::string)) return Is::behavior_name;
  if (expected == Is::expectation && is_object) return Is::expected_event;
  return expected == Is::expectation && value.is(Tag::string) ? Is::action_name : expected;
}

bool is_scenario(const Syntax& json) {
  const Syntax* entities = json.find("entities");
  return (entities != nullptr && entities->is(Tag::list) && looks_like_fixture(json)) ||
         (json.find("tree") == nullptr && (json.find("rules") != nullptr || json.find("steps") != nullptr));
}

}  // namespace

Construct Piece::expects(std::string_view key) const {
  if (syntax->is(Tag::list)) {
    if (is == Is::expectations) return Is::expectation;
    return is == Is::expectation ? Is::note : is;
  }
  if (is_value(is)) return Is::value;
  const auto first = std::partition_point(productions.begin(), productions.end(),
                                          [this](const Production& each) { return each.parent < is; });
  for (auto each = first; each != productions.end() && each->parent == is; ++each) {
    if (each->key.empty() || equal_ignoring_case(each->key, key))
      return is == Is::node && key == "id" && member("attach") == nullptr ? Is::note : each->child;
  }
  const bool holds_nodes = std::any_of(node_descriptors.begin(), node_descriptors.end(), [key](const auto& kind) {
    return kind.expects == Expects::nodes && equal_ignoring_case(kind.word, key);
  });
  // Beside `parallel`, `succeed` is a count.
  return is == Is::node && holds_nodes && (key != "succeed" || member("parallel") == nullptr) ? Is::node : Is::note;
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

std::vector<Piece> pieces_around(const Source& source, std::uint32_t offset) {
  std::vector<Piece> chain;
  for (const Syntax* value : values_around(source.root, offset))
    chain.push_back(chain.empty() ? root_piece(source) : chain.back().child(*value));
  return chain;
}

}  // namespace sutra::detail
