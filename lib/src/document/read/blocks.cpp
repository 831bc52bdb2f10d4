#include <algorithm>
#include <cmath>
#include <set>
#include <sutra/version.hpp>

#include "base/scope.hpp"
#include "base/text.hpp"
#include "document/read/reader.hpp"
#include "language/foreign_words.hpp"

namespace sutra::detail {
namespace {

bool has_key_of_block(const Syntax& object) {
  const auto members = object.items();
  return std::any_of(members.begin(), members.end(), [&object](const Syntax& member) {
    // Other files have these words too, and a lone node may have some of them by mistake.
    constexpr std::array<std::string_view, 9> vague{"name",   "description", "options", "version", "memory",
                                                    "values", "variables",   "history", "strict"};
    const bool tells = std::find(vague.begin(), vague.end(), member.key) == vague.end();
    return tells && !is_note(member.key) && find_row(Construct::block, member.key, object) != nullptr;
  });
}

bool has_key_of_node(const Syntax& object) {
  const auto members = object.items();
  return std::any_of(members.begin(), members.end(), [](const Syntax& member) {
    const auto is = [&](std::string_view word) { return equal_ignoring_case(word, member.key); };
    return is("if") || is("then") || is("else") || is("finally") || kind_named(member.key) != NodeKind::none;
  });
}

/// An object with keys that say something, none of which is the format's.
bool looks_like_entity(const Syntax& json) {
  const auto members = json.items();
  if (!json.is(Tag::object) || has_key_of_block(json) || has_key_of_node(json)) return false;
  bool foreign = false;
  for (const Syntax& member : members) {
    const std::string_view key = member.key;
    if (key == "name" || key == "description" || key == "options" || key == "comment" || key == "id" ||
        key == "version" || key == "strict")
      continue;
    if (key.starts_with("x-") || key.starts_with('_') || key.starts_with('$')) continue;
    if ((key == "values" || key == "variables") && member.is(Tag::object)) return false;
    if (!member.items().empty() &&
        near_miss(key, {"tree", "conditions", "subtrees", "states", "then", "sequence", "selector"}))
      return false;
    const bool holds_nodes = member.is(Tag::list) && !member.items().empty() && has_key_of_node(member.items().front());
    if (!our_way_for(key).empty() && (holds_nodes || has_key_of_node(member))) return false;
    if (member.is(Tag::string) && near_miss(key, {"action", "subtree", "task", "extends"})) return false;
    foreign = true;
  }
  return foreign;
}

SUTRA_NOINLINE void refuse_inner_base(const JsonRef& member, const Path* path, Report& report) {
  report.error(where_key(member, path), R"(only a whole file "extends" another)",
               "move this block to a file of its own, or the key to the top of this file");
}

}  // namespace

SUTRA_NOINLINE bool is_lone_node(const Syntax& json) {
  return has_key_of_node(json) && !has_key_of_block(json) && json.find("version") == nullptr;
}

bool looks_like_fixture(const Syntax& json) {
  const Syntax* entities = json.find("entities");
  if (entities != nullptr && entities->is(Tag::list) && !has_key_of_block(json)) return true;
  const auto items = json.items();
  if (!json.is(Tag::list)) return looks_like_entity(json);
  return !items.empty() && std::all_of(items.begin(), items.end(), [](const Syntax& item) {
    return !item.is(Tag::list) && looks_like_fixture(item);
  });
}

SUTRA_NOINLINE bool Reader::check_block(const JsonRef& json, const Path* path, Role role) {
  if (too_deep(depth_, "subtrees, states and files", json, path)) return false;
  deepest_ = std::max(deepest_, depth_);
  if (!json->is(Tag::list) && !json->is(Tag::object)) {
    mismatch(json, role == Role::state ? "a state" : "a set of rules", "a list of nodes or an object",
             R"(for example {"tree": [{"action": "jump"}]})", path);
    return false;
  }
  if (role == Role::root && looks_like_fixture(*json)) {
    report_.error(
        where(json, path), "this looks like a fixture (entities or a scenario), not a rule file",
        R"(give the rules first and the fixture second; rules are a list of nodes, or an object with a "tree")");
    return false;
  }
  const Syntax* version = json->find("version");
  if (version == nullptr) return true;
  const double number = version->cell.is_number() ? version->cell.to_double() : 0;
  if (number >= 1 && number <= rule_format_version && number == std::floor(number)) return true;
  if (number > rule_format_version) {
    report_.error(where(json.with(*version), path),
                  cat("this file has format version ", to_text(version->cell),
                      ", which is newer than this Sutra knows (", std::to_string(rule_format_version), ")"),
                  "update Sutra");
    return false;
  }
  mismatch(json.with(*version), R"("version")", "the number of the format",
           cat(R"(write "version": )", std::to_string(rule_format_version),
               R"(, and keep a version of your own in "x-version")"),
           path);
  return true;
}

SUTRA_NOINLINE bool Reader::admit_block_key(Block& block, const KeyRow& row, const JsonRef& value, const Path* path,
                                            Role role) {
  if (row.roles.has(role) || row.astray == Astray::kept) return row.word == "version" || check_value(value, row, path);
  if (row.astray == Astray::ignored)
    idle_key(value, row, row.home, block.notes, path);
  else
    report_.error(where_key(value, path), cat(in_quotes(row.word), " does not belong here"), std::string(row.home));
  return false;
}

void Reader::read_block(Block& block, const JsonRef& json, const Path* path, Role role) {
  if (!block.at) block.at = json;
  if (!check_block(json, path, role)) return;
  if (json->is(Tag::list) || is_lone_node(*json)) return read_nodes(block.lists[Phase::tree], json, path, "tree");
  for (const Syntax& member : json->items()) {
    const KeyRow* row = find_row(Construct::block, known_key(json, member, Construct::block, block.notes, path));
    if (row == nullptr || member.is(Tag::null)) continue;
    if (row->holds == Construct::base_file && json.syntax != whole_file_)
      refuse_inner_base(json.with(member), path, report_);
    else if (admit_block_key(block, *row, json.with(member), path, role))
      read_block_key(block, *row, json.with(member), path);
  }
}

SUTRA_NOINLINE bool Reader::check_names(const JsonRef& table, std::string_view what, const Path* path) {
  const auto members = table->items();
  return std::all_of(members.begin(), members.end(), [&](const Syntax& member) {
    return check_name(member.key, what, where_key(table.with(member), path), report_);
  });
}

SUTRA_NOINLINE bool Reader::check_function(const JsonRef& json, const Path* path) {
  const Syntax* returns = json->find("returns");
  if (returns == nullptr) {
    report_.error(where(json, path), R"(a function needs "returns", unless it is for the game to supply)",
                  R"(write {"parameters": ["a"], "returns": "a * 2"}, or {"type": "customFunction"})");
    return false;
  }
  for (const Syntax& member : json->items()) {
    if (find_row(Construct::function, member.key) == nullptr && !is_note(member.key))
      unknown_key(json, member, Construct::function, path);
  }
  const Syntax* parameters = json->find("parameters");
  if (parameters != nullptr && !parameters->is(Tag::list)) {
    mismatch(json.with(*parameters), R"("parameters")", "a list of names", R"(for example "parameters": ["spot"])",
             path);
    return false;
  }
  std::set<std::string_view> seen;
  for (const Syntax& name : parameters != nullptr ? parameters->items() : std::span<const Syntax>()) {
    const Where at = where(json.with(name), path);
    if (!check_value(json.with(name), {"parameters", Expects::name}, path) ||
        !check_name(name.text(), "parameter", at, report_))
      return false;
    if (seen.insert(name.text()).second) continue;
    report_.error(at, cat("the parameter ", in_quotes(name.text()), " stands twice"), "give each a name of its own");
    return false;
  }
  return check_computed(json.with(*returns), path, 0);
}

void Reader::read_block_key(Block& block, const KeyRow& row, const JsonRef& value, const Path* path) {
  const std::string_view key = row.word;
  for (const Phase phase : all_phases) {
    if (key == word(phase)) return read_nodes(block.lists[phase], value, path, word(phase));
  }
  const Path table_path{path, key};
  if (row.holds == Construct::values && !check_names(value, "value", &table_path)) return;
  if (const auto table = table_of(row.holds)) return read_table(block, *table, value, &table_path);
  if (key == "on") {
    for (const Syntax& handler : value->items())
      read_nodes(block.handlers[std::string(handler.key)], value.with(handler), &table_path, handler.key);
  } else if (key == "states") {
    const Override deeper(depth_, depth_ + 1);
    for (const Syntax& state : value->items()) {
      const Path state_path{&table_path, state.key};
      read_block(writable(block.states[std::string(state.key)]), value.with(state), &state_path, Role::state);
    }
  } else if (key == "include") {
    for (const Syntax& name : one_or_many(*value)) {
      if (Document file = read_other_file(value.with(name), path, Role::root, Naming::as_own))
        block.includes.push_back({value.with(name), std::move(file)});
    }
  } else if (row.shape == Expects::some) {
    read_records(block, row, value, path);
  } else {
    read_plain_key(block, row, value, path);
  }
}

void Reader::read_table(Block& block, Table table, const JsonRef& json, const Path* path) {
  for (const Syntax& member : json->items()) {
    const Path name{path, member.key};
    read_definition(block.definitions[table][std::string(member.key)], table, json.with(member), &name);
  }
}

void Reader::read_definition(Definition& definition, Table table, const JsonRef& json, const Path* path) {
  definition = {.at = json};
  if (is_supplied(*json) && table != Table::subtrees) {
    definition.declared = true;
    if (table == Table::conditions || table == Table::values) definition.callback = json->callback();
  } else if (table == Table::conditions) {
    definition.condition = read_condition(json, path);
  } else if (table == Table::maps) {
    definition.declared = !check_value(json, {"map", Expects::writes}, path);
  } else if (table == Table::functions) {
    definition.declared = !check_function(json, path);
  } else if (table == Table::values) {
    definition.declared = !check_computed(json, path, 0);
  } else {
    const Role role = table == Table::subtrees ? Role::subtree : Role::behavior;
    const Override deeper(depth_, depth_ + 1);
    definition.in_other_file = json->is(Tag::string);
    if (definition.in_other_file)
      definition.block = read_other_file(json, path, role, Naming::as_part);
    else
      read_block(writable(definition.block), json, path, role);
    if (!definition.block) writable(definition.block);
  }
}

SUTRA_NOINLINE void Reader::read_plain_key(Block& block, const KeyRow& row, const JsonRef& value, const Path* path) {
  const std::string_view key = row.word;
  const Path table{path, key};
  if (key == "initial") {
    block.initial = value;
  } else if (key == "extends") {
    block.base = {value};
  } else if (key == "strict") {
    block.strict = truthy(value->cell);
  } else if (key == "history") {
    block.history = value->is(Tag::string) ? History::deep : (truthy(value->cell) ? History::shallow : History::none);
  } else if (key == "options" || key == "defaults") {
    for (const Syntax& member : value->items())
      (key == "options" ? block.options : block.defaults)[std::string(member.key)] = value.with(member);
  } else if (row.holds == Construct::variables) {
    if (check_names(value, "variable", &table)) read_variables(block, row, value, &table);
  } else if (key == "attributes") {
    for (const Syntax& member : value->items()) {
      const Path name{&table, member.key};
      Edge attribute;
      if (read_record(attribute, Construct::attribute, value.with(member), &name))
        block.attributes[std::string(member.key)] = attribute;
    }
  } else if (key != "version") {
    std::erase_if(block.notes, [&](const JsonRef& note) { return note->key == value->key; });
    block.notes.push_back(value);
  }
}

void Reader::read_variables(Block& block, const KeyRow& row, const JsonRef& value, const Path* path) {
  for (const Syntax& member : value->items()) {
    const std::string name(member.key);
    const bool is_memory = row.word == "memory";
    JsonRef& first = block.variables[name];
    if (first && first.source == value.source && block.memory.contains(name) != is_memory)
      report_.error(where_key(value.with(member), path),
                    cat(in_quotes(name), R"( stands under both "variables" and "memory")"), "keep one of them");
    first = value.with(member);
    is_memory ? static_cast<void>(block.memory.insert(name)) : static_cast<void>(block.memory.erase(name));
  }
}

SUTRA_NOINLINE void Reader::read_records(Block& block, const KeyRow& row, const JsonRef& value, const Path* path) {
  std::size_t index = 0;
  for (const Syntax& item : one_or_many(*value)) {
    const Path item_at = item_path(path, row.word, index++);
    const JsonRef json = value.with(item);
    Edge record;
    if (row.holds == Construct::use && item.is(Tag::string))
      block.use.push_back({.at = json, .settings = {{Key::name, json}}});
    else if (!read_record(record, row.holds, json, &item_at))
      continue;
    else if (row.holds == Construct::transition)
      block.transitions.push_back(std::move(record));
    else
      (row.holds == Construct::use ? block.use : block.modifiers).push_back(record);
  }
}

bool Reader::read_record(Edge& record, Construct is, const JsonRef& json, const Path* path) {
  record.at = json;
  if (!json->is(Tag::object)) {
    mismatch(json, "this", "an object", cat("its keys are: ", join(words_of(is), ", ")), path);
    return false;
  }
  bool fine = true;
  for (const Syntax& member : json->items()) {
    const KeyRow* row = find_row(is, known_key(json, member, is, record.notes, path));
    if (row == nullptr) continue;
    if (row->holds == Construct::condition)
      (row->word == "if" ? record.condition : record.when) = read_condition(json.with(member), path);
    else if (row->holds == Construct::node)
      read_nodes(record.actions, json.with(member), path, row->word);
    else if (check_value(json.with(member), *row, path))
      record.set(row->key, json.with(member));
    else
      fine = false;
  }
  for (const KeyRow& row : rows_of(is)) {
    if (!fine || !row.needed || record.get(row.key)) continue;
    report_.error(where(json, path), cat("this has no ", in_quotes(row.word)),
                  cat("add it; the keys here are: ", join(words_of(is), ", ")));
    fine = false;
  }
  return fine;
}

}  // namespace sutra::detail
