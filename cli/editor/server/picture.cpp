#include "picture.hpp"

#include <algorithm>

#include "base/scope.hpp"
#include "captions.hpp"
#include "document/inheritance.hpp"
#include "tools/explain/prose.hpp"
#include "typed_text.hpp"

namespace cli::editor {
namespace {

/// Of what a value says, whatever its layout. With `own`, what is drawn inside it is left out.
std::uint64_t fingerprint(Piece piece, bool own) {
  std::uint64_t sum = std::hash<std::string>()(piece->has_items() ? "" : to_text(piece->cell));
  for (const Syntax& item : piece->items()) {
    const Piece child = piece.child(item);
    if (!own || !is_drawn(child.is))
      sum =
          (sum ^ std::hash<std::string_view>()(item.key) ^ fingerprint(child, own)) * 0x9e3779b97f4a7c15 + (sum >> 29U);
  }
  return sum;
}

class Painter {
 public:
  Painter(Index& index, const File& file, const Folder& folder)
      : index_(index), source_(file.source()), folder_(folder), offsets_(source_.text) {}

  json block(Piece piece, const std::string& address, std::string_view kind, std::string_view name) {
    json item = start("block", piece, address);
    item["kind"] = kind;
    item["title"] = name.empty() ? piece.text("name") : name;
    item["lists"] = json::array();
    if (piece.is == Construct::file) link(item, relative_to(source_.name, piece->text()), "");
    if (piece.is == Construct::declaration) item["text"] = "supplied by the game";
    if (piece.is != Construct::block && piece.is != Construct::node) return item;
    item["lists"].push_back("tree");
    if (piece.is == Construct::node) {
      item["title"] = name;
      add_nodes(item, piece, address, "tree");
      return item;
    }
    describe_block(item, piece);
    add_variables(item, piece, address);
    for (const Syntax* member : in_file_order(*piece.syntax)) {
      const Piece child = piece.child(*member);
      const std::string inner = address_in(address, member->key);
      if (child.is == Construct::node && lowered(member->key) == "tree")
        add_nodes(item, child, inner, "tree");
      else if (child.is == Construct::node)
        item["children"].push_back(list(child, inner, member->key, address_in("", member->key).substr(1)));
      else if (is_drawn(child.is))
        add_parts(item, piece, child, inner);
    }
    return item;
  }

  json scenarios(Piece root) {
    json item = start("file", root, "");
    item["kind"] = "scenarios";
    const bool shares = has_shared_set_up(*root.syntax);
    if (shares && !root.text("rules").empty()) item["text"] = cat("plays ", root.text("rules"));
    if (shares) add_held_rules(item, root, "");
    each_item(shares ? root.child(*root->find("scenarios")) : root, shares ? "/scenarios" : "",
              [&](Piece scenario, const std::string& address) {
                json& one = item["children"].emplace_back(start("scenario", scenario, address));
                one["kind"] = "scenario";
                one["title"] = scenario.text("name");
                one["text"] = scenario.text("rules").empty() ? "" : cat("plays ", scenario.text("rules"));
                add_held_rules(one, scenario, address);
                if (const Syntax* steps = scenario.member("steps"); steps != nullptr && steps->is(Tag::list)) {
                  each_item(scenario.child(*steps), address_in(address, steps->key),
                            [&](Piece step, const std::string& at) {
                              json& made = one["children"].emplace_back(start("step", step, at));
                              made["kind"] = "step";
                              made["title"] = step.text("name");
                              for (const Syntax* member : in_file_order(*step.syntax)) {
                                if (member->key != "name" && (member->key != "reload" || !member->has_items()))
                                  made["facts"].push_back(cat(member->key, " ", brief(step.child(*member), source_)));
                              }
                              add_held_rules(made, step, at);
                            });
                }
              });
    return item;
  }

 private:
  template <class F>
  static void each_item(Piece list, const std::string& address, F visit) {
    if (!list->is(Tag::list)) return list->is(Tag::null) ? void() : visit(list, address);
    for (const Syntax& item : list->items()) visit(list.child(item), address_in(address, *list.syntax, item));
  }

  /// The rules that a scenario or a step has written inside it.
  void add_held_rules(json& item, Piece owner, const std::string& address) {
    for (const char* key : {"rules", "reload"}) {
      if (const Syntax* rules = owner->find(key); rules != nullptr && rules->has_items())
        item["children"].push_back(
            block(piece_of(*rules, Construct::rules), address_in(address, key), "rules", "its rules"));
    }
    const Syntax* files = owner->find("files");
    for (const Syntax& held : files != nullptr && files->is(Tag::object) ? files->items() : std::span<const Syntax>()) {
      json& made = item["children"].emplace_back(block(
          piece_of(held, Construct::rules), address_in(address_in(address, "files"), held.key), "rules", held.key));
      made["heldAs"] = folder_.name_of(relative_to(source_.name, held.key));
    }
  }

  void add_variables(json& item, Piece block, const std::string& address) const {
    for (const Syntax* table : in_file_order(*block.syntax)) {
      if (block.child(*table).is != Construct::variables || !table->is(Tag::object)) continue;
      for (const Syntax* each : in_file_order(*table)) {
        const Piece value = block.child(*table).child(*each);
        item["variables"].push_back({{"name", each->key},
                                     {"owner", address_in(address, table->key)},
                                     {"address", address_in(address_in(address, table->key), each->key)},
                                     {"typed", typed_text_of(value, source_)}});
      }
    }
  }

  json start(std::string_view role, Piece piece, const std::string& address) const {
    json item{{"role", role}, {"address", address}, {"children", json::array()}};
    item["own"] = hex(fingerprint(piece, true) >> 16U, 12);
    item["whole"] = hex(fingerprint(piece, false) >> 16U, 12);
    offsets_.add(item, piece->whole_range());
    return item;
  }

  void link(json& item, const std::string& path, const std::string& address) const {
    item["target"] = {{"path", folder_.name_of(path)}, {"address", address}};
  }

  [[nodiscard]] static Wording words_of(const Context& context) {
    return {context.rules->scopes(), sutra::Language::english};
  }

  void describe_block(json& item, Piece piece) const {
    const Context* context = index_.context_of(*piece.syntax);
    if (context == nullptr || context->scope->block->at.syntax != piece.syntax) return;
    const Block& written = *context->scope->block;
    item["note"] = Wording::comment(written.notes);
    std::vector<std::string_view> used;
    for (const sutra::detail::Record& use : written.use) used.push_back(use.text(Key::name));
    if (!used.empty()) item["facts"].push_back(cat("uses ", join(used, ", ")));
    if (written.base.path) item["rows"].push_back(cat("extends ", written.base.path->text()));
    if (!used.empty()) item["rows"].push_back(cat("uses ", join(used, ", ")));
    Names options;
    for (const auto& [name, first] : written.options) options.push_back(name);
    if (!options.empty()) item["rows"].push_back(cat("options: ", join(options, ", ")));
    for (const sutra::detail::Record& modifier : written.modifiers)
      item["rows"].push_back(
          cat(modifier.text(Key::attribute), " → ", words_of(*context).formula(modifier.get(Key::apply))));
    if (written.history != History::none) item["flags"].push_back("history");
    // The form has one line of each kind.
    std::vector<std::string> facts;
    std::size_t level = 0;
    for (const ProseLine& line : setting_lines(written, words_of(*context))) {
      if (line.level == 0) facts.emplace_back();
      facts.back() += cat(line.level == 0 ? "" : line.level > level ? " — " : ", ", line.text);
      level = line.level;
    }
    for (std::string& fact : facts) item["facts"].push_back(std::move(fact));
  }

  void add_parts(json& item, Piece owner, Piece table, const std::string& address) {
    if (table.is == Construct::transition) {
      return each_item(table, address,
                       [&](Piece each, const std::string& at) { item["children"].push_back(transition(each, at)); });
    }
    for (const Syntax* member : table->is(Tag::object) ? in_file_order(*table.syntax) : std::vector<const Syntax*>()) {
      const std::string inner = address_in(address, member->key);
      const std::string_view kind = table.is == Construct::states     ? "state"
                                    : table.is == Construct::subtrees ? "subtree"
                                                                      : "behavior";
      json& made = item["children"].emplace_back(
          table.is == Construct::handlers ? list(table.child(*member), inner, "on", address_in(table->key, member->key))
                                          : block(table.child(*member), inner, kind, member->key));
      if (table.is == Construct::handlers) made["title"] = member->key;
      if (table.is == Construct::states) made["initial"] = owner.text("initial") == member->key;
    }
  }

  json list(Piece piece, const std::string& address, std::string_view kind, const std::string& key) {
    json item = start("list", piece, address);
    item["kind"] = lowered(kind);
    item["lists"].push_back(key);
    add_nodes(item, piece, address, key);
    return item;
  }

  void add_nodes(json& item, Piece nodes, const std::string& address, const std::string& side) {
    each_item(nodes, address,
              [&](Piece each, const std::string& at) { item["children"].emplace_back(node(each, at))["side"] = side; });
  }

  json node(Piece piece, const std::string& address) {
    json item = start("node", piece, address);
    const NodeKind kind = piece.kind();
    const bool has_if = piece.member("if") != nullptr;
    item["kind"] = kind != NodeKind::none            ? info(kind).word
                   : has_if                          ? "if"
                   : piece.member("then") != nullptr ? "then"
                                                     : "note";
    item["title"] = piece.text("name");
    json& lists = item["lists"] = json::array();
    if (holds_nodes(kind)) lists.push_back(children_word(kind));
    if (kind == NodeKind::none && item["kind"] != "note") lists.push_back("then");
    describe_node(item, piece);
    if (piece->is(Tag::object)) add_node_caption(item, piece, source_);
    const auto add = [&](Piece nodes, const std::string& at, const std::string& side) {
      if (std::find(lists.begin(), lists.end(), side) == lists.end() && side != "else" && side != "finally" &&
          side != "then")
        lists.push_back(side);
      if (side == "else" && nodes->is(Tag::list) && nodes->items().empty()) item["flags"].push_back("empty else");
      add_nodes(item, nodes, at, side);
    };
    // The node's own work runs first, wherever the file has its keys.
    std::vector<const Syntax*> members = in_file_order(*piece.syntax);
    const auto rank = [](const Syntax* member) {
      const std::string key = lowered(member->key);
      return key == "then" ? 1 : key == "finally" ? 2 : key == "else" ? 3 : 0;
    };
    std::stable_sort(members.begin(), members.end(),
                     [&](const Syntax* a, const Syntax* b) { return rank(a) < rank(b); });
    for (const Syntax* member : piece->is(Tag::object) ? members : std::vector<const Syntax*>()) {
      const Piece child = piece.child(*member);
      const std::string inner = address_in(address, member->key);
      if (child.is == Construct::node) add(child, inner, lowered(member->key));
      for (const Syntax* slot : child.is == Construct::slots ? in_file_order(*member) : std::vector<const Syntax*>())
        add(child.child(*slot), address_in(inner, slot->key), address_in("slots", slot->key));
    }
    return item;
  }

  void describe_node(json& item, Piece piece) const {
    const Context* context = index_.context_of(*piece.syntax);
    const Node* written = context != nullptr ? context->rules->node_at(*piece.syntax) : nullptr;
    if (written == nullptr) {
      item["text"] = item["kind"];
      return;
    }
    const Wording words = words_of(*context);
    if (written->condition) item["test"] = words.test(*written, *context->scope);
    if (written->kind != NodeKind::none) item["text"] = words.node(*written);
    item["note"] = Wording::comment(written->notes);
    if (written->is_disabled()) item["disabled"] = true;
    if (written->flag(Key::main)) item["facts"].push_back(words.say(phrases::main));
    if (written->get(Key::score))
      item["facts"].push_back(words.say(phrases::score, words.formula(written->get(Key::score))));
    for (const Key key : {Key::data, Key::options}) {
      const JsonRef& given = written->get(key);
      for (const Syntax* member : given ? in_file_order(*given) : std::vector<const Syntax*>())
        item["facts"].push_back(cat(member->key, ": ", words.value(given.with(*member), member->key)));
    }
    for (const std::string& output : words.outputs(*written)) item["facts"].push_back(output);
    if (context->called == nullptr) return;
    item["about"] = context->called->description;
    const Scope* inner = context->rules->scope_of(*context->called, *context->scope);
    if (inner == nullptr || !inner->block->at) return;
    const JsonRef& at = inner->block->at;
    link(item, at.source->name, address_at(at.source->root, at->offset));
    for (const auto& [name, slot] : context->rules->slots_of(*inner))
      item["lists"].push_back(address_in("slots", name));
  }

  json transition(Piece piece, const std::string& address) const {
    json item = start("transition", piece, address);
    item["kind"] = "transition";
    item["title"] = piece.text("name");
    item["goal"] = piece.text("to");
    item["origins"] = json::array();
    if (piece->is(Tag::object)) add_transition_caption(item, piece, source_);
    if (const Syntax* from = piece.member("from")) {
      for (const Syntax& state : one_or_many(*from))
        item["origins"].push_back(state.is(Tag::string) ? state.text() : "");
    }
    const Context* context = index_.context_of(*piece.syntax);
    const Edge* edge = context != nullptr ? edge_at(*context->scope, *piece.syntax) : nullptr;
    if (edge == nullptr) return item;
    const Wording words = words_of(*context);
    const std::string trigger = words.trigger(*edge, *context->scope);
    item["text"] = edge->condition
                       ? words.say(phrases::guarded, trigger, words.condition(*edge->condition, *context->scope))
                       : trigger;
    for (const Node& action : edge->actions) item["facts"].push_back(words.node(action));
    item["note"] = Wording::comment(edge->notes);
    if (edge->is_disabled()) item["disabled"] = true;
    return item;
  }

  Index& index_;
  const Source& source_;
  const Folder& folder_;
  PageOffsets offsets_;
};

/// Its address gets the base's version in front, so that no change can take it for a place in the heir.
void mark_inherited(json& item, const json& origin, const std::string& version) {
  item["inherited"] = origin;
  item["inherited"]["address"] = item["address"];
  item["address"] = version + text_at(item, "address");
  item["from"] = item["to"] = -1;
  for (std::size_t i = 0; item.contains("variables") && i < item["variables"].size(); ++i)
    item["variables"][i]["path"] = origin["path"];
  for (json& child : item["children"]) mark_inherited(child, origin, version);
}

bool is_replaced(std::span<const Piece> heirs, const KeyRow& row, std::string_view name) {
  return std::any_of(heirs.begin(), heirs.end(), [&](Piece heir) { return replaces(*heir.syntax, row, name); });
}

/// The definitions, variables and the like that come from the base. They have no card.
Names inherited_names(Piece base, std::span<const Piece> heirs) {
  Names names;
  for (const Syntax* table : base.is == Construct::block ? in_file_order(*base.syntax) : std::vector<const Syntax*>()) {
    const KeyRow* row = base.row(table->key);
    if (row == nullptr || !is_inherited_by_name(*row) || is_drawn(row->holds) || !table->is(Tag::object)) continue;
    for (const Syntax* entry : in_file_order(*table)) {
      if (!is_replaced(heirs, *row, entry->key)) names.push_back(entry->key);
    }
  }
  return names;
}

void add_inherited(json& top, Index& index, const File& file, std::span<const FilePointer> bases,
                   const Folder& folder) {
  std::vector<Piece> heirs{file.root()};
  std::string_view initial = file.root().text("initial");
  for (const FilePointer& base : bases) {
    json drawn = Painter(index, *base, folder).block(base->root(), "", "rules", "");
    for (json& part : drawn["children"]) {
      const std::vector<Piece> way = pieces_on_way(base->source(), text_at(part, "address"));
      const KeyRow* row = way.size() > 1 && way[0].is == Construct::block ? way[0].row(way[1]->key) : nullptr;
      if (row == nullptr) continue;
      const std::string_view name = is_inherited_by_name(*row) ? way.at(2)->key : "";
      if (is_replaced(heirs, *row, name)) continue;
      const std::string key = name.empty() ? std::string(way[1]->key) : address_in(way[1]->key, name);
      mark_inherited(part, {{"path", folder.name_of(base->source().name)}, {"key", key}},
                     version_of(base->source().text));
      top["children"].push_back(std::move(part));
    }
    for (json& variable : drawn["variables"]) {
      const std::vector<Piece> way = pieces_on_way(base->source(), text_at(variable, "address"));
      if (is_replaced(heirs, *way.at(0).row(way.at(1)->key), way.at(2)->key)) continue;
      variable["path"] = folder.name_of(base->source().name);
      top["variables"].push_back(std::move(variable));
    }
    if (const Names names = inherited_names(base->root(), heirs); !names.empty()) {
      json& facts = top.emplace("facts", json::array()).first.value();
      facts.insert(facts.begin() + (facts.empty() ? 0 : 1),
                   cat("from ", folder.name_of(base->source().name), ": ", join(names, ", ")));
    }
    if (initial.empty()) initial = base->root().text("initial");
    heirs.push_back(base->root());
  }
  for (json& part : top["children"]) {
    if (part.contains("initial")) part["initial"] = text_at(part, "title") == initial;
  }
}

}  // namespace

bool is_drawn(Construct member) {
  return member == Construct::node || member == Construct::slots || member == Construct::handlers ||
         member == Construct::states || member == Construct::transition || member == Construct::subtrees ||
         member == Construct::behaviors || member == Construct::step;
}

json picture_of(Index& index, const File& file, std::span<const FilePointer> bases, const Folder& folder) {
  Painter painter(index, file, folder);
  const Piece root = file.root();
  json top = root.is == Construct::scenario ? painter.scenarios(root) : painter.block(root, "", "rules", "");
  if (!bases.empty()) add_inherited(top, index, file, bases, folder);
  if (text_at(top, "title").empty()) top["title"] = utf8(native(file.source().name).stem());
  return {{"version", version_of(file.source().text)}, {"root", std::move(top)}};
}

}  // namespace cli::editor
