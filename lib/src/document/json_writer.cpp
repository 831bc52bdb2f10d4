#include "document/json_writer.hpp"

#include <algorithm>
#include <sutra/version.hpp>

#include "base/inside.hpp"
#include "base/scope.hpp"
#include "base/text.hpp"
#include "document/inheritance.hpp"
#include "document/merging.hpp"
#include "document/read/reader.hpp"
#include "value/literal.hpp"

namespace sutra::detail {
namespace {

/// Every writer here fills in a value that is already in its place, so that deep rules need little stack.
SUTRA_NOINLINE Literal& put(Literal& parent, std::string_view key, Tag tag = Tag::object) {
  Literal& child = Inside::items(parent).emplace_back();
  Inside::key(child) = key;
  Inside::scalar(child).tag = tag;
  return child;
}

SUTRA_NOINLINE void put(Literal& parent, std::string_view key, const JsonRef& value) {
  if (value) parent.add(key, literal_of(*value));
}

SUTRA_NOINLINE void put(Literal& parent, std::string_view key, std::string_view text) { parent.add(key, text); }

SUTRA_NOINLINE void put_notes(Literal& parent, Notes notes) {
  std::stable_sort(notes.begin(), notes.end(), [](const JsonRef& a, const JsonRef& b) { return a->key < b->key; });
  for (const JsonRef& note : notes) put(parent, note->key, note);
}

/// On a node or a transition these come first, as they say what it is and whether it is tried.
constexpr SetOf<Key> leading_keys{Key::name, Key::disabled, Key::score, Key::main};

void put_leading(Literal& parent, const Record& record) {
  for (const auto& [key, value] : record.settings) {
    if (leading_keys.has(key)) put(parent, info(key).word, value);
  }
}

void put_settings(Literal& parent, const Record& record) {
  for (const auto& [key, value] : record.settings) {
    const bool says_nothing = (key == Key::data || key == Key::options) && value->items().empty();
    if (key != Key::id && key != Key::recheck && !leading_keys.has(key) && !says_nothing)
      put(parent, info(key).word, value);
  }
}

void put_condition(Literal& parent, std::string_view key, const Condition& condition) {
  if (condition.form == Condition::Form::text) return put(parent, key, condition.text);
  Literal& out = put(parent, key, condition.bare_list ? Tag::list : Tag::object);
  put_notes(out, condition.notes);
  if (condition.form == Condition::Form::constant) {
    Inside::scalar(out) = make_boolean(condition.holds);
  } else if (condition.form == Condition::Form::expression) {
    put(out, "$expr", condition.text);
  } else if (condition.form == Condition::Form::comparison) {
    put(out, "op", standard_name(static_cast<Operator>(condition.comparator)));
    put(out, condition.of_game ? "gameProperty" : "property", condition.text);
    put(out, "value", condition.value);
  } else {
    const std::string_view junction = condition.form == Condition::Form::all ? "and" : "or";
    if (!condition.bare_list) put(out, "op", condition.form == Condition::Form::negation ? "not" : junction);
    if (condition.form == Condition::Form::negation && condition.parts.size() == 1)
      return put_condition(out, "condition", condition.parts.front());
    Literal& parts = condition.bare_list ? out : put(out, "conditions", Tag::list);
    for (const Condition& part : condition.parts) put_condition(parts, {}, part);
  }
}

void put_nodes(Literal& parent, std::string_view key, const Nodes& nodes);

void put_node(Literal& parent, const Node& node) {
  Literal& out = put(parent, {});
  put(out, "id", node.get(Key::id));
  put_notes(out, node.notes);
  put_leading(out, node);
  const NodeDescriptor& kind = info(node.kind);
  // Keys stand in the order that they act in, and a map acts before the `if` beside it.
  if (node.kind == NodeKind::map) put(out, kind.word, node.subject);
  if (node.condition) put_condition(out, "if", *node.condition);
  put(out, "recheck", node.get(Key::recheck));
  if (node.kind != NodeKind::none && node.kind != NodeKind::map && row_of(node.kind).shape != Expects::nodes)
    put(out, kind.word, node.subject);
  put_settings(out, node);
  if (node.kind == NodeKind::slot ? node.has_default : holds_nodes(node.kind))
    put_nodes(out, children_word(node.kind), node.children);
  if (!node.slots.empty()) {
    Literal& slots = put(out, "slots");
    for (const Filling& slot : node.slots) put_nodes(slots, slot.name(), slot.nodes);
  }
  if (node.has_then) put_nodes(out, "then", node.then);
  if (node.has_else) put_nodes(out, "else", node.otherwise);
  if (!node.finally.empty()) put_nodes(out, "finally", node.finally);
}

void put_nodes(Literal& parent, std::string_view key, const Nodes& nodes) {
  Literal& out = put(parent, key, Tag::list);
  for (const Node& node : nodes) put_node(out, node);
}

void put_record(Literal& parent, std::string_view key, const Record& record, const ConditionPointer& when = {}) {
  if (record.at->is(Tag::string)) return put(parent, key, record.at);
  Literal& out = put(parent, key);
  put(out, "id", record.get(Key::id));
  put_notes(out, record.notes);
  put_leading(out, record);
  put_settings(out, record);
  if (when) put_condition(out, "when", *when);
  if (record.condition) put_condition(out, "if", *record.condition);
}

template <class Items, class F>
void put_each(Literal& parent, std::string_view key, Tag tag, const Items& items, F put_item) {
  if (items.empty()) return;
  Literal& out = put(parent, key, tag);
  for (const auto& item : items) put_item(out, item);
}

class BlockWriter {
 public:
  explicit BlockWriter(bool bundle) : bundle_(bundle) {}

  void put_definition(Literal& parent, std::string_view name, const Definition& definition) {
    const bool by_name = definition.in_other_file && !bundle_;
    if (definition.condition) return put_condition(parent, name, *definition.condition);
    if (definition.block && !by_name && !definition.behavior)
      return put_block(put(parent, name), *definition.block, false);
    if (!definition.declared || (definition.at && !definition.at->is(Tag::bound) && !definition.behavior))
      return put(parent, name, definition.at);
    put(put(parent, name), "type", "customFunction");
  }

  void put_block(Literal& out, const Block& block, bool root) {
    put_notes(out, block.notes);
    if (block.base.block) rebase_vocabulary(out, block);
    if (root) put_version(out);
    put_flag(out, "strict", block.strict);
    if (!bundle_)
      put_each(out, "include", Tag::list, block.includes,
               [](Literal& list, const Include& file) { put(list, {}, file.path); });
    put_each(out, "options", Tag::object, block.options,
             [](Literal& to, const auto& option) { put(to, option.first, option.second); });
    put_variables(out, "variables", block, false);
    put_variables(out, "memory", block, true);
    put_each(out, "defaults", Tag::object, block.defaults,
             [](Literal& to, const auto& field) { put(to, field.first, field.second); });
    put_each(out, "attributes", Tag::object, block.attributes,
             [](Literal& to, const auto& entry) { put_record(to, entry.first, entry.second); });
    for (const Table table : all_tables) put_table(out, block, table);
    put_each(out, "use", Tag::list, block.use, [](Literal& to, const Record& entry) { put_record(to, {}, entry); });
    put_each(out, "modifiers", Tag::list, block.modifiers,
             [](Literal& to, const Record& entry) { put_record(to, {}, entry); });
    // With no key of a block beside it, an ignored key such as "action" would be read back as a node.
    const bool shows_tree = root ? block.lifetime_key().empty() : !block.notes.empty();
    for (const Phase phase : all_phases) {
      if (!block.lists[phase].empty() || (phase == Phase::tree && shows_tree))
        put_nodes(out, word(phase), block.lists[phase]);
    }
    put_each(out, "on", Tag::object, block.handlers,
             [](Literal& to, const auto& handler) { put_nodes(to, handler.first, handler.second); });
    put(out, "initial", block.initial);
    put_flag(out, "history", block.history == History::shallow);
    if (block.history == History::deep) put(out, "history", "deep");
    put_each(out, "states", Tag::object, block.states,
             [this](Literal& to, const auto& state) { put_block(put(to, state.first), *state.second, false); });
    put_each(out, "transitions", Tag::list, block.transitions, [](Literal& to, const Edge& edge) {
      put_record(to, {}, edge, edge.when);
      if (!edge.actions.empty()) put_nodes(Inside::items(to).back(), "do", edge.actions);
    });
  }

 private:
  SUTRA_NOINLINE static void put_variables(Literal& out, std::string_view key, const Block& block, bool of_memory) {
    Literal all;
    for (const auto& [name, first] : block.variables) {
      if (block.memory.contains(name) == of_memory) all.add(name, literal_of(*first));
    }
    if (all.exists()) out.add(key, std::move(all));
  }

  /// An inherited path is relative to the base that has it.
  SUTRA_NOINLINE static void rebase_vocabulary(Literal& out, const Block& block) {
    const auto named_in = [](const Block& each) {
      const auto found = std::find_if(each.notes.begin(), each.notes.end(),
                                      [](const JsonRef& note) { return note->key == "$vocabulary"; });
      return found != each.notes.end() ? found->syntax : nullptr;
    };
    const Syntax* named = named_in(block);
    if (named == nullptr) return;
    std::string file;
    for (const Block* each = &block; each->base.block && named_in(*each->base.block) == named;
         each = each->base.block.get())
      file = relative_to(file, each->base.path->text());
    for (Literal& member : file.empty() ? std::span<Literal>() : std::span(Inside::items(out))) {
      if (Inside::key(member) == named->key) Inside::text(member) = relative_to(file, named->text());
    }
  }

  SUTRA_NOINLINE static void put_version(Literal& out) { out.add("version", rule_format_version); }

  SUTRA_NOINLINE static void put_flag(Literal& out, std::string_view key, bool is_set) {
    if (is_set) out.add(key, true);
  }

  void put_table(Literal& out, const Block& block, Table table) {
    if (bundle_) {
      put_each(out, plural(table), Tag::object, merged_of(block)[table],
               [this](Literal& to, const auto& entry) { put_definition(to, entry.first, *entry.second.definition); });
    } else {
      put_each(out, plural(table), Tag::object, block.definitions[table],
               [this](Literal& to, const auto& entry) { put_definition(to, entry.first, entry.second); });
    }
  }

  SUTRA_NOINLINE const PerTable<Entries>& merged_of(const Block& block) {
    const auto [known, is_new] = merged_.try_emplace(&block);
    if (is_new) known->second = all_definitions(block);
    return known->second;
  }

  bool bundle_;
  std::map<const Block*, PerTable<Entries>> merged_;
};

Literal* member_in(Literal& object, std::string_view key) {
  auto& members = Inside::items(object);
  const auto found =
      std::find_if(members.begin(), members.end(), [key](const Literal& each) { return Inside::key(each) == key; });
  return found != members.end() ? &*found : nullptr;
}

/// Takes out of `whole` what it only inherits. False if C++ has removed an inherited name, which no file can say.
bool leave_own_keys(Literal& whole, Literal base, const Block& block) {
  const auto says_the_same = [](const Literal* a, const Literal& b) {
    return a != nullptr && to_compact_text(*a) == to_compact_text(b);
  };
  std::set<std::string_view> dropped;
  for (Literal& inherited : Inside::items(base)) {
    const std::string& key = Inside::key(inherited);
    const KeyRow* row = find_row(Construct::block, key);
    Literal* own = member_in(whole, key);
    if (key == "version" || key == "$schema") continue;
    if (row == nullptr || !is_inherited_by_name(*row)) {
      const bool is_written = row != nullptr ? replaces(*block.at, *row) : block.at->find(key) != nullptr;
      if (!is_written && (says_the_same(own, inherited) || key == "$vocabulary")) dropped.insert(key);
      if (own == nullptr && to_compact_text(inherited) != "[]")
        whole.add(key, key == "strict" ? Literal(false) : Literal::list());
      continue;
    }
    std::map<std::string_view, const Literal*> entries;
    for (const Literal& entry : Inside::items(inherited)) entries[Inside::key(entry)] = &entry;
    if (own != nullptr) {
      std::erase_if(Inside::items(*own), [&](const Literal& entry) {
        const auto known = entries.extract(Inside::key(entry));
        return known && !replaces(*block.at, *row, known.key()) && says_the_same(known.mapped(), entry);
      });
      if (Inside::items(*own).empty()) dropped.insert(key);
    }
    if (!entries.empty() && row->holds != Construct::variables) return false;
  }
  auto& members = Inside::items(whole);
  std::erase_if(members, [&dropped](const Literal& member) { return dropped.contains(Inside::key(member)); });
  const auto place = member_in(whole, "version") - members.data() + 1;
  put(whole, "extends", block.base.path);
  std::rotate(members.begin() + place, members.end() - 1, members.end());
  return true;
}

template <class F>
Literal only_item(F put_item) {
  Literal holder;
  put_item(holder);
  return std::move(Inside::items(holder).front());
}

}  // namespace

Literal write_document(const Block& root, bool bundle) {
  const auto whole = [](const Block& block, bool bundled) {
    return only_item([&](Literal& holder) { BlockWriter(bundled).put_block(put(holder, {}), block, true); });
  };
  Literal written = whole(root, bundle);
  if (bundle || !root.base.block || leave_own_keys(written, whole(*root.base.block, false), root)) return written;
  return whole(root, true);
}

Literal write_definition(const Definition& definition, bool bundle) {
  return only_item([&](Literal& holder) { BlockWriter(bundle).put_definition(holder, {}, definition); });
}

Literal write_node(const Node& node) {
  return only_item([&](Literal& holder) { put_node(holder, node); });
}

Literal write_condition(const Condition& condition) {
  return only_item([&](Literal& holder) { put_condition(holder, {}, condition); });
}

}  // namespace sutra::detail
