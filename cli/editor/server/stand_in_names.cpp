#include "stand_in_names.hpp"

#include "palette.hpp"
#include "typed_text.hpp"

namespace cli::editor {
namespace {

void add_leaves(const Type& type, json keys, json& into) {
  if (type.item != nullptr && !keys.empty() && type.fields.empty()) return into.push_back({keys, "[]"});
  if ((type.fields.empty() || keys.size() == 2) && !keys.empty()) return into.push_back({keys, blank_of(type, 2)});
  for (const auto& [name, field] : type.fields) {
    keys.push_back(name);
    add_leaves(*field->type, keys, into);
    keys.erase(keys.size() - 1);
  }
}

json blanks_of(const Type& type) {
  json fields = json::object();
  for (const auto& [name, field] : type.fields) fields[name] = blank_of(*field->type);
  return fields;
}

/// A scenario's data says more than a blank does, and has the keys that only a definition reads.
void add_sent_data(json& events, const File& scenarios) {
  each_piece(scenarios.root(), [&](Piece piece) {
    const Syntax* data = piece.is == Construct::send && piece->is(Tag::object) ? piece.member("data") : nullptr;
    const std::string name(data != nullptr ? piece.text("name") : "");
    for (const Syntax& member :
         data != nullptr && data->is(Tag::object) && events.contains(name) ? data->items() : std::span<const Syntax>())
      events[name][std::string(member.key)] = to_compact_text(literal_of(member));
    return true;
  });
}

json behavior_offer(const Entry& entry, const Folder& folder) {
  const JsonRef& at = entry.inner->block->at ? entry.inner->block->at : entry.definition->at;
  json offer{{"path", folder.name_of(at.source->name)},
             {"address", address_at(at.source->root, at->offset)},
             {"options", json::object()}};
  for (const auto& [name, first] : entry.inner->block->options) {
    if (!is_computed(*first)) offer["options"][name] = to_compact_text(literal_of(*first));
  }
  return offer;
}

}  // namespace

AskedOfGame asked_of_game(Workspace& workspace, const Folder& folder, const std::string& path,
                          const std::string& address) {
  AskedOfGame asked{{{"tasks", json::object()},
                     {"events", json::object()},
                     {"behaviors", json::object()},
                     {"reads", {{"entity", json::array()}, {"game", json::array()}}}}};
  Index index(workspace, {path});
  const File& file = index.file(path);
  const auto way = file.exists() ? values_on_way(*file.json.root, address) : std::vector<const Syntax*>();
  const Context* context = way.empty() ? nullptr : index.context_of(*way.back());
  if (context == nullptr) return asked;
  const Rulebook& rules = *context->rules;
  add_leaves(*rules.entity, json::array(), asked.offers["reads"]["entity"]);
  add_leaves(*rules.game, json::array(), asked.offers["reads"]["game"]);
  for (const auto& [name, entry] : rules.scopes().root().entries[Table::behaviors]) {
    if (entry.inner != nullptr && entry.definition->at)
      asked.offers["behaviors"][std::string(name)] = behavior_offer(entry, folder);
  }
  for (const Mention& each : index.mentions) {
    const Symbol& symbol = *each.symbol;
    if (each.rules != &rules || symbol.name.empty()) continue;
    if (symbol.kind == SymbolKind::task) asked.offers["tasks"][symbol.name] = blanks_of(*symbol.outputs);
    if (symbol.kind == SymbolKind::event) asked.offers["events"][symbol.name] = blanks_of(*symbol.type);
    if (!symbol.of_game || symbol.kind > SymbolKind::value || symbol.kind == SymbolKind::subtree) continue;
    asked.supplied.push_back({static_cast<Table>(symbol.kind), symbol.name,
                              json::parse(symbol.kind == SymbolKind::condition ? "false" : blank_of(*symbol.type))});
  }
  for (const std::string& each : workspace.scenarios_of(path)) {
    if (const FilePointer scenarios = workspace.file(each); scenarios->exists())
      add_sent_data(asked.offers["events"], *scenarios);
  }
  return asked;
}

}  // namespace cli::editor
