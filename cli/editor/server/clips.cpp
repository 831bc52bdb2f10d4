#include "clips.hpp"

#include <algorithm>

#include "bases.hpp"
#include "changes.hpp"

namespace cli::editor {
namespace {

/// The definitions and variables that these places use and do not hold, and those that they use in turn.
json needs_of(Workspace& workspace, const Source& source, std::vector<Place> places) {
  Index index(workspace, {workspace.roots_of(source.name).front()});
  json needs = json::array();
  std::set<const Symbol*> seen;
  const auto lies_in = [](const Place& inner, const Place& outer) {
    return inner.source == outer.source && outer.range.touches(inner.range.begin);
  };
  for (std::size_t i = 0; i < places.size(); ++i) {
    for (const Mention& use : index.mentions) {
      const Symbol& symbol = *use.symbol;
      if (use.rules == nullptr || symbol.kind > SymbolKind::variable || !lies_in(use.place, places[i]) ||
          !seen.insert(&symbol).second)
        continue;
      const bool is_variable = symbol.kind == SymbolKind::variable;
      const Scopes& scopes = use.rules->scopes();
      const Entry* declared =
          is_variable ? nullptr : scopes.find(scopes.root(), static_cast<Table>(symbol.kind), symbol.name).entry;
      const JsonRef written = symbol.written || declared == nullptr ? symbol.written : declared->definition->at;
      const Place place{written.source.get(), written ? written->whole_range() : TextRange()};
      if (!written ||
          std::any_of(places.begin(), places.end(), [&](const Place& each) { return lies_in(place, each); }))
        continue;
      places.push_back(place);
      const std::string& home = written.source->name;
      json& need = needs.emplace_back(
          json{{"table", is_variable ? "variables" : plural(static_cast<Table>(symbol.kind))}, {"name", symbol.name}});
      const std::string address = address_at(written.source->root, written->offset);
      if (!owner_of(owner_of(address)).empty()) need["isLocal"] = true;
      const bool is_block = symbol.kind == SymbolKind::subtree || symbol.kind == SymbolKind::behavior;
      if (!is_variable && home != source.name && owner_of(owner_of(address)).empty() && workspace.is_included(home))
        need["library"] = home;
      else if (is_block && written->is(Tag::string))
        need["file"] = relative_to(home, written->text());
      else
        need["text"] = Rewrite(index.file(home)).copy(address, false);
    }
  }
  return needs;
}

bool is_one_of(std::string_view path, const std::set<std::string, std::less<>>& states) {
  return states.contains(path) || states.contains(path.substr(0, path.find('.')));
}

Names origins_of(Piece transition) {
  Names names;
  const Syntax* from = transition.member("from");
  for (const Syntax& each : from != nullptr ? one_or_many(*from) : std::span<const Syntax>()) {
    if (each.is(Tag::string)) names.push_back(each.text());
  }
  return names;
}

void add_machine(json& clip, const Rewrite& file, const std::string& machine, std::vector<Place>& places) {
  std::set<std::string, std::less<>> names;
  for (const json& state : clip["states"]) names.insert(text_at(state, "name"));
  clip["machine"] = cat(file.source().name, machine);
  clip["initial"] = file.at(machine).text("initial");
  const Syntax* all = file.at(machine).member("transitions");
  std::size_t index = 0;
  for (const Syntax& each : all != nullptr ? one_or_many(*all) : std::span<const Syntax>()) {
    const std::string address = address_at(file.source().root, each.offset);
    const Names from = origins_of(file.at(address));
    const bool leads_in = is_one_of(file.at(address).text("to"), names);
    const bool leads_out =
        std::any_of(from.begin(), from.end(), [&names](std::string_view name) { return names.contains(name); });
    if (leads_in || leads_out) clip["transitions"].push_back({{"index", index}, {"text", file.copy(address, true)}});
    if (leads_in && leads_out) places.push_back({&file.source(), each.range()});
    ++index;
  }
}

/// Text from elsewhere is states if it is members of an object, and else nodes.
json with_states_in_text(json clip) {
  const File parsed{recover_json(cat("{\n", text_at(clip, "text"), "\n}"), "pasted")};
  if (clip.contains("states") || parsed.json.errors.has_errors()) return clip;
  for (const Syntax* member : in_file_order(*parsed.json.root)) {
    if (!member->has_items()) throw Declined{"what was pasted is neither nodes nor states"};
    clip["states"].push_back(
        {{"name", member->key}, {"text", Rewrite(parsed).copy(address_in("", member->key), true)}});
  }
  return clip;
}

class StatePaster {
 public:
  StatePaster(Rewrite& file, Workspace& workspace, const json& clip, std::string machine)
      : file_(file), workspace_(workspace), clip_(clip), machine_(std::move(machine)) {}

  std::string paste() {
    std::string first;
    for (const json& state : clip_.at("states")) {
      const std::string old = text_at(state, "name");
      std::string name = old;
      // One that was cut may have been an override, and is one again.
      const auto is_taken = [&] { return is_at_home_ && name == old ? has_own_state(name) : has_state(name); };
      for (int number = 2; is_taken() || is_copied_too(name, old); ++number) name = old + std::to_string(number);
      names_[old] = name;
      const std::string address = *change_blocks(
          file_,
          {{"do", "define"}, {"owner", machine_}, {"table", "states"}, {"name", name}, {"text", state.at("text")}},
          workspace_);
      if (first.empty()) first = address;
      // A state that comes back under its own name was cut, and gets back all that went with it.
      is_back_ = is_back_ && name == old;
    }
    if (is_back_ && names_.contains(text_at(clip_, "initial")))
      file_.set(machine_, "initial", json_string(text_at(clip_, "initial")));
    for (const json& each : clip_.value("transitions", json::array())) add_transition(each);
    return first;
  }

 private:
  [[nodiscard]] bool has_own_state(std::string_view name) const {
    return file_.has(address_in(address_in(machine_, "states"), name));
  }

  [[nodiscard]] bool has_state(std::string_view name) const {
    return has_own_state(name) ||
           (machine_.empty() && inherits(workspace_, file_.source(), address_in("/states", name)));
  }

  [[nodiscard]] bool is_copied_too(const std::string& name, const std::string& own) const {
    return name != own && std::any_of(clip_["states"].begin(), clip_["states"].end(),
                                      [&name](const json& other) { return other.at("name") == name; });
  }

  /// Empty if the pasted states have no such path, and the machine's other states do not count or have none.
  [[nodiscard]] std::string path_now(std::string_view path, bool others_count) const {
    const std::string first(names_.contains(path) ? path : path.substr(0, path.find('.')));
    if (names_.contains(first)) return cat(names_.at(first), path.substr(first.size()));
    return others_count && (path == "*" || has_state(path) || has_state(first)) ? std::string(path) : "";
  }

  /// The one that stayed when a state was taken out of its `from`.
  [[nodiscard]] std::string remnant_of(Piece copied, const std::string& list) const {
    const auto rest = [](Piece transition) {
      json value = json::parse(to_compact_text(literal_of(*transition.syntax)));
      value.erase("from");
      return value;
    };
    // It has just the origins that were not cut.
    Names stayed = origins_of(copied);
    std::erase_if(stayed, [this](std::string_view name) { return names_.contains(name); });
    const bool may_have_stayed = is_back_ && !stayed.empty() && stayed.size() < origins_of(copied).size();
    for (std::size_t i = 0; may_have_stayed && i < file_.at(list)->items().size(); ++i) {
      std::string address = address_in(list, std::to_string(i));
      if (file_.at(address)->is(Tag::object) && origins_of(file_.at(address)) == stayed &&
          rest(file_.at(address)) == rest(copied))
        return address;
    }
    return {};
  }

  void add_transition(const json& written) {
    const File parsed{recover_json(cat("{\"transitions\": [\n", text_at(written, "text"), "\n]}"), "pasted")};
    const Rewrite source(parsed);
    const Piece copied{source.at("/transitions/0").syntax, Construct::transition};
    const std::string to = path_now(copied.text("to"), is_at_home_);
    std::vector<std::string> from;
    for (const std::string_view origin : origins_of(copied)) {
      if (const std::string now = path_now(origin, is_back_); !now.empty()) from.push_back(json_string(now));
    }
    if (to.empty() || from.empty()) return;
    if (machine_.empty()) take_over(file_, workspace_, "transitions");
    const std::string list = file_.ensure_member(machine_, "transitions", "[]");
    file_.ensure_list(list);
    std::string address = remnant_of(copied, list);
    if (address.empty())
      address =
          file_.insert(list, is_back_ ? written.value("index", SIZE_MAX) : SIZE_MAX, {}, text_at(written, "text"));
    if (to != copied.text("to")) file_.set(address, "to", json_string(to));
    std::vector<std::string> has;
    for (const std::string_view origin : origins_of(file_.at(address))) has.push_back(json_string(origin));
    if (has != from) file_.set(address, "from", from.size() == 1 ? from.front() : cat("[", join(from, ", "), "]"));
  }

  Rewrite& file_;
  Workspace& workspace_;
  const json& clip_;
  std::string machine_;
  ByName<std::string> names_;  // By the names that they were copied under.
  bool is_at_home_ = text_at(clip_, "machine") == cat(file_.source().name, machine_);
  bool is_back_ = is_at_home_;
};

/// Those that the rules lack at this address.
std::vector<json> lacking(Workspace& workspace, const std::string& path, const std::string& address,
                          const json& needs) {
  Index index(workspace, {workspace.roots_of(path).front()});
  const Context* context = nullptr;
  for (const Syntax* value : values_on_way(*index.file(path).json.root, address)) {
    if (const Context* inner = index.context_of(*value)) context = inner;
  }
  std::vector<json> found;
  for (const json& need : context != nullptr ? needs : json::array()) {
    const std::string name = text_at(need, "name");
    const auto table = std::find_if(all_tables.begin(), all_tables.end(),
                                    [&need](Table each) { return plural(each) == text_at(need, "table"); });
    // A new variable or value would take the place of a field that these rules read under its name.
    const bool is_bare = table == all_tables.end() || *table == Table::values;
    const bool is_there = (is_bare && (context->rules->variable(name, *context->scope) != nullptr ||
                                       context->rules->entity->fields.contains(name))) ||
                          context->rules->scopes()
                                  .find(*context->scope, table != all_tables.end() ? *table : Table::values, name)
                                  .entry != nullptr;
    if (!is_there) found.push_back(need);
  }
  return found;
}

std::string bring(Rewrite& file, const std::string& top, const json& need) {
  const auto from_here = [&file](const std::string& path) {
    return utf8(native(path).lexically_proximate(native(file.source().name).parent_path()));
  };
  if (!need.contains("library")) {
    const std::string table = text_at(need, "table");
    file.set(file.ensure_member(top, table, "{}"), text_at(need, "name"),
             need.contains("file") ? json_string(from_here(need["file"])) : text_at(need, "text"));
    return cat("the ", table.substr(0, table.size() - 1), " ", text_at(need, "name"));
  }
  const std::string library = from_here(need["library"]);
  if (const Syntax* known = file.at(top).member("include")) {
    const std::string list = address_in(top, known->key);
    const auto all = one_or_many(*known);
    if (std::any_of(all.begin(), all.end(),
                    [&](const Syntax& each) { return each.is(Tag::string) && each.text() == library; }))
      return {};
    file.ensure_list(list);
    file.insert(list, SIZE_MAX, {}, json_string(library));
  } else {
    file.set(top, "include", json_string(library), true);
  }
  return "an include of " + library;
}

}  // namespace

json copy_parts(Workspace& workspace, const File& file, const std::vector<std::string>& addresses, bool are_states) {
  const Rewrite source(file);
  json clip = json::object();
  std::vector<std::string> texts;
  std::vector<Place> places;
  for (const std::string& address : addresses) {
    const Piece piece = source.at(address);
    places.push_back({&file.source(), piece->whole_range()});
    texts.push_back(are_states ? cat(json_string(piece->key), ": ", source.copy(address, false))
                               : source.copy(address, true));
    if (are_states) clip["states"].push_back({{"name", piece->key}, {"text", source.copy(address, true)}});
  }
  if (clip.contains("states")) add_machine(clip, source, owner_of(owner_of(addresses.front())), places);
  clip["text"] = join(texts, ",\n");
  clip["needs"] = needs_of(workspace, file.source(), std::move(places));
  return clip;
}

Pasted paste_clip(Rewrite& file, const json& change, Workspace& workspace) {
  const json clip = with_states_in_text(change.at("clip"));
  const bool are_states = clip.contains("states");
  if (!change.contains(are_states ? "machine" : "into")) throw Declined{"that cannot go here"};
  const json& place = change[are_states ? "machine" : "into"];
  const std::vector<json> needs =
      lacking(workspace, file.source().name, text_at(place, "owner"), clip.value("needs", json::array()));
  Pasted pasted;
  if (!are_states && text_at(place, "owner").empty()) take_over(file, workspace, text_at(place, "key"));
  pasted.address = are_states
                       ? StatePaster(file, workspace, clip, owner_in(file, place)).paste()
                       : *change_nodes(file, {{"do", "insert"}, {"into", place}, {"text", clip.at("text")}}, workspace);
  // In a scenario, the rules are a part of the file, so even their top has an address.
  for (const json& need : needs) {
    const std::string block = text_at(change, need.contains("isLocal") && !are_states ? "around" : "top");
    file.followed = {&pasted.address};
    file.ensure_block(block);
    file.followed = {};
    pasted.brought.push_back(bring(file, block, need));
  }
  std::erase(pasted.brought, "");
  return pasted;
}

}  // namespace cli::editor
