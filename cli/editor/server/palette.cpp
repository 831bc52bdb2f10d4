#include "palette.hpp"

#include "rewrite.hpp"
#include "tools/workspace/snippets.hpp"

namespace cli::editor {
namespace {

json offer(std::string_view group, std::string_view kind, std::string_view label, std::string_view about,
           const std::string& text) {
  return {{"group", group}, {"kind", kind}, {"label", label}, {"about", about}, {"text", text}};
}

std::string naming(std::string_view kind, std::string_view name, const Type* data = nullptr) {
  std::vector<std::string> members{cat(json_string(kind), ": ", json_string(name))};
  if (data != nullptr && !data->is_open && !data->fields.empty()) members.push_back("\"data\": " + blank_of(*data));
  return object_text(members);
}

}  // namespace

std::string blank_of(const Type& type, std::size_t depth) {
  if (!type.enumerators.empty()) return json_string(type.enumerators.front());
  // A vocabulary has the names of C++.
  if (type.name == "text" || type.name == "string") return "\"\"";
  if (type.name == "boolean" || type.name == "bool") return "false";
  if (type.item != nullptr && !type.is_open) return type.is_map ? "{}" : "[]";
  if (type.fields.empty()) return "0";
  if (depth >= 2) return "null";
  std::vector<std::string> members;
  members.reserve(type.fields.size());
  for (const auto& [name, field] : type.fields) {
    if (!field->is_optional) members.push_back(cat(json_string(name), ": ", blank_of(*field->type, depth + 1)));
  }
  return members.empty() ? "{}" : object_text(members);
}

json palette_at(Index& index, const File& file, const std::string& address) {
  json all = json::array();
  for (const Completion& kind : object_snippets(Construct::node)) {
    const Rewrite node({recover_json(list_text(without_stops(kind.edit.text)), "")});
    const Piece piece = node.at("/0");
    const bool holds_nodes = std::any_of(piece->items().begin(), piece->items().end(), [piece](const Syntax& member) {
      return piece.child(member).is == Construct::node;
    });
    const std::string text = kind.label == "set" ? R"({ "set": {} })" : node.copy("/0", false);
    if (kind.label == "selector")
      all.push_back(offer("Flow", kind.label, "reactive selector",
                          "Chooses again on every tick, so an earlier branch interrupts a later one.",
                          R"({ "reactive": true, "selector": [] })"));
    all.push_back(offer(holds_nodes ? "Flow" : "Work", kind.label, kind.label, kind.description, text));
  }
  all.push_back(offer("Work", "if", "check", "Succeeds if a condition holds, and fails if not.", R"({ "if": "" })"));
  all.push_back(offer("Work", "note", "note", "A remark, which is passed over.", R"({ "comment": "" })"));

  const Context* context = nullptr;
  for (const Syntax* value : values_on_way(*file.json.root, address)) {
    if (const Context* inner = index.context_of(*value)) context = inner;
  }
  if (context == nullptr) return all;
  Rulebook& rules = *context->rules;
  for (const auto& [kind, group, word] :
       {std::tuple(SymbolKind::task, "Tasks", "task"), std::tuple(SymbolKind::action, "Actions", "action"),
        std::tuple(SymbolKind::event, "Events", "emit")}) {
    for (const auto& [name, symbol] : rules.all_named(kind)) {
      if (!name.empty()) all.push_back(offer(group, word, name, symbol->description, naming(word, name, symbol->type)));
    }
  }
  for (const auto& [table, group, word] :
       {std::tuple(Table::subtrees, "Subtrees", "subtree"), std::tuple(Table::behaviors, "Behaviors", "attach"),
        std::tuple(Table::maps, "Maps", "map")}) {
    const Names names = rules.scopes().names(table);
    for (const std::string_view name : std::set(names.begin(), names.end())) {
      if (const Symbol* symbol = rules.definition(table, name, *context->scope))
        all.push_back(offer(group, word, name, symbol->description, naming(word, name)));
    }
  }
  for (const Scope* scope = context->scope; scope != nullptr; scope = scope->parent) {
    for (const auto& [name, state] : scope->states)
      all.push_back(offer("States", "goto", name, "", naming("goto", name)));
  }
  return all;
}

}  // namespace cli::editor
