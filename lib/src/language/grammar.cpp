#include "language/grammar.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "language/grammar_rows.hpp"

namespace sutra::detail {
namespace {

using grammar::node_rows;

/// In the order of Construct, from `block` on.
constexpr auto all_rows = std::to_array<std::span<const KeyRow>>(
    {grammar::block_rows, grammar::node_rows, grammar::operation_rows, grammar::computed_rows, grammar::function_rows,
     grammar::transition_rows, grammar::use_rows, grammar::modifier_rows, grammar::attribute_rows,
     grammar::scenario_rows, grammar::step_rows, grammar::send_rows, grammar::attachment_rows, grammar::detachment_rows,
     grammar::stand_in_rows, grammar::expected_event_rows, grammar::check_rows});
static_assert(all_rows.size() == static_cast<std::size_t>(Construct::check));

constexpr KeyRow no_row{};

/// What compiling asks of each node, worked out once.
struct Lookups {
  std::array<const KeyRow*, 64> by_key{};
  std::array<const KeyRow*, node_descriptors.size()> by_kind{};
  std::array<std::string_view, node_descriptors.size()> children{};
};

constexpr Lookups lookups = [] {
  Lookups made;
  made.by_kind.fill(&no_row);
  // A key with several rows has the same word and shape in each. A node's last row says the most, and so wins.
  for (const std::span<const KeyRow> rows : all_rows) {
    for (const KeyRow& row : rows) made.by_key.at(static_cast<std::size_t>(row.key)) = &row;
  }
  for (const KeyRow& row : node_rows) {
    made.by_key[static_cast<std::size_t>(row.key)] = &row;
    if (row.kind != NodeKind::none) made.by_kind[static_cast<std::size_t>(row.kind)] = &row;
    for (std::size_t i = 1; i < node_descriptors.size() && row.shape == Expects::nodes; ++i) {
      if (const auto kind = static_cast<NodeKind>(i); row.kind == kind || row.beside.has(kind))
        made.children[i] = row.word;
    }
  }
  return made;
}();

static_assert(std::all_of(node_rows.begin(), node_rows.end(), [](const KeyRow& row) {
  return row.kind == NodeKind::none || row.word == info(row.kind).word;
}));

}  // namespace

std::vector<std::string> KeyRow::all_choices() const {
  std::vector<std::string> all;
  for (std::string_view rest = choices; !rest.empty();) {
    const std::string_view one = rest.substr(0, rest.find('|'));
    rest.remove_prefix(std::min(one.size() + 1, rest.size()));
    all.push_back(one == "true" || one == "false" || is_digit(one.front()) ? std::string(one) : in_quotes(one));
  }
  return all;
}

std::string KeyRow::first_value() const {
  if (!first.empty()) return std::string(first);
  switch (shape) {
    case Expects::flag:
    case Expects::yes: return "true";
    case Expects::choice: return all_choices().back();
    case Expects::integer:
    case Expects::whole:
    case Expects::duration:
    case Expects::number:
    case Expects::count:
    case Expects::seconds:
    case Expects::quorum: return "1";
    case Expects::weights:
    case Expects::nodes:
    case Expects::some:
    case Expects::list: return "[]";
    case Expects::object:
    case Expects::writes:
    case Expects::outputs:
    case Expects::table: return "{}";
    case Expects::one:
      if (holds == Construct::value) return "0";
      if (has_fixed_keys(holds) || is_value(holds)) return "{}";
      break;
    case Expects::anything:
    case Expects::text:
    case Expects::name:
    case Expects::names:
    case Expects::chosen_name:
    case Expects::formula:
    case Expects::items: break;
  }
  return R"("")";
}

std::span<const KeyRow> rows_of(Construct object) {
  return has_fixed_keys(object) ? all_rows[static_cast<std::size_t>(object) - 1] : std::span<const KeyRow>();
}

const Names& words_of(Construct object) {
  static const auto all = [] {
    std::array<Names, all_rows.size() + 1> made;
    for (std::size_t i = 1; i < made.size(); ++i) {
      for (const KeyRow& row : all_rows[i - 1]) {
        if (made[i].empty() || made[i].back() != row.word) made[i].push_back(row.word);
      }
    }
    return made;
  }();
  return all[has_fixed_keys(object) ? static_cast<std::size_t>(object) : 0];
}

const KeyRow* find_row(Construct object, std::string_view word, NodeKind kind) {
  const std::span<const KeyRow> rows = rows_of(object);
  const auto found = std::find_if(rows.begin(), rows.end(), [word](const KeyRow& row) { return row.word == word; });
  if (found == rows.end()) return nullptr;
  // The row for certain kinds comes first, and the one for all others follows it.
  const auto next = std::next(found);
  return next != rows.end() && next->word == word && !found->suits(kind) ? &*next : &*found;
}

const KeyRow* find_row(Construct is, std::string_view key, const Syntax& object) {
  for (const KeyRow& row : rows_of(is)) {
    if (equal_ignoring_case(row.word, key))
      return row.beside.empty() ? &row : find_row(is, row.word, kind_of_node(object));
  }
  return nullptr;
}

Construct entry_of(Construct table) {
  using Is = Construct;
  constexpr auto entries = std::to_array<std::pair<Is, Is>>({{Is::conditions, Is::condition},
                                                             {Is::maps, Is::writes},
                                                             {Is::functions, Is::function},
                                                             {Is::subtrees, Is::rules},
                                                             {Is::behaviors, Is::rules},
                                                             {Is::values, Is::expression},
                                                             {Is::attributes, Is::attribute},
                                                             {Is::states, Is::rules},
                                                             {Is::handlers, Is::node},
                                                             {Is::outputs, Is::target},
                                                             {Is::slots, Is::node},
                                                             {Is::held_files, Is::rules},
                                                             {Is::stand_ins, Is::stand_in}});
  const auto found = std::find_if(entries.begin(), entries.end(), [table](auto each) { return each.first == table; });
  return found != entries.end() ? found->second : Is::value;
}

const KeyRow& info(Key key) { return *lookups.by_key[static_cast<std::size_t>(key)]; }
const KeyRow& row_of(NodeKind kind) { return *lookups.by_kind[static_cast<std::size_t>(kind)]; }
std::string_view children_word(NodeKind kind) { return lookups.children[static_cast<std::size_t>(kind)]; }

bool takes_key(NodeKind kind, Key key) {
  return std::any_of(node_rows.begin(), node_rows.end(),
                     [=](const KeyRow& row) { return row.key == key && row.suits(kind); });
}

std::string kinds_beside(const KeyRow& row) {
  Names kinds;
  for (const KeyRow& each : node_rows) {
    if (row.beside.has(each.kind)) kinds.push_back(each.word);
  }
  return join(kinds, ", ");
}

NodeKind kind_named(std::string_view word) {
  const auto& kinds = lookups.by_kind;
  const auto found = std::find_if(kinds.begin(), kinds.end(), [word](const KeyRow* row) {
    return row->word.size() == word.size() && equal_ignoring_case(row->word, word);
  });
  return found != kinds.end() ? (*found)->kind : NodeKind::none;
}

NodeKind kind_of_node(const Syntax& object) {
  NodeKind first = NodeKind::none;
  for (const Syntax& member : object.is(Tag::object) ? object.items() : std::span<const Syntax>()) {
    const NodeKind kind = kind_named(member.key);
    if (kind != NodeKind::none && (first == NodeKind::none || kind < first)) first = kind;
  }
  return first;
}

}  // namespace sutra::detail
