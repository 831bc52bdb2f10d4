// A vocabulary's names and types as symbols. Whatever is wrong with the file is for `check` to say.
#include "tools/workspace/pieces.hpp"
#include "tools/workspace/rulebook.hpp"

namespace sutra::detail {
namespace {

class VocabularyNames {
 public:
  VocabularyNames(const JsonRef& file, GameNames& names, Symbols& symbols, bool with_fields)
      : file_(file), names_(names), symbols_(symbols), with_fields_(with_fields) {}

  void learn() {
    for (std::size_t i = 0; i < items("types").size(); ++i) listed_.push_back(&symbols_.make_type("object"));
    for (std::size_t i = 0; i < listed_.size(); ++i) add_fields(*listed_[i], items("types")[i]);
    names_.entity = type(file_->find("entity"));
    names_.game = type(file_->find("game"));
    for (const Table table : all_tables) {
      for (const Syntax& member : items(table == Table::values ? "namedValues" : plural(table)))
        definition(of_key(symbol_kind(table), member), member);
    }
    for (const Syntax& name : items("tasks")) static_cast<void>(of_string(SymbolKind::task, &name));
    for (const Syntax& member : items("taskTypes")) {
      Symbol& task = of_key(SymbolKind::task, member);
      task.type = type(member.find("data"));
      task.outputs = type(member.find("outputs"));
    }
    for (const Syntax& listener : items("listeners")) {
      if (Symbol* action = of_string(SymbolKind::action, listener.find("action")))
        action->type = type(listener.find("data"));
    }
    for (const Syntax& member : items("events")) of_key(SymbolKind::event, member).type = type(&member);
    const Syntax* descriptions = file_->find("descriptions");
    for (const Mention& mention : names_.mentions) {
      if (descriptions != nullptr && mention.symbol->kind != SymbolKind::field)
        mention.symbol->description = Piece{descriptions}.text(mention.symbol->name);
    }
  }

 private:
  [[nodiscard]] std::span<const Syntax> items(std::string_view key) const { return items_of(file_->find(key)); }
  static std::span<const Syntax> items_of(const Syntax* json) {
    return json != nullptr ? json->items() : std::span<const Syntax>();
  }

  Symbol& named(SymbolKind kind, std::string_view name) {
    Symbol*& known = names_.named[kind][std::string(name)];
    return *(known = known != nullptr ? known : &symbols_.make(kind, name));
  }

  Symbol& supply(Symbol& symbol, Place place) {
    symbol.of_game = true;
    if (symbol.definition.source == nullptr) symbol.definition = place;
    names_.mentions.push_back({place, &symbol, nullptr, true});
    return symbol;
  }

  Symbol& of_key(SymbolKind kind, const Syntax& member) {
    return supply(named(kind, member.key), place_of_key(file_.with(member)));
  }

  Symbol* of_string(SymbolKind kind, const Syntax* name) {
    if (name == nullptr || !name->is(Tag::string)) return nullptr;
    const TextRange range = StringPlaces(*file_.source, name->range(), name->text()).range(0, SIZE_MAX);
    return &supply(named(kind, name->text()), {file_.source.get(), range});
  }

  void definition(Symbol& symbol, const Syntax& member) {
    if (symbol.kind != SymbolKind::function) return;
    symbol.type = type(member.find("result"));
    for (const Syntax& written : items_of(member.find("parameters"))) {
      const bool is_name = !is_supplied(member) && written.is(Tag::string);
      Symbol& parameter = symbols_.make(SymbolKind::local, is_name ? written.text() : "");
      if (!is_name) parameter.type = type(&written);
      symbol.parameters.push_back(&parameter);
    }
  }

  void add_fields(Type& record, const Syntax& json) {
    record.is_open = !with_fields_;
    for (const Syntax& member : items_of(with_fields_ ? json.find("fields") : nullptr)) {
      Symbol& field = supply(symbols_.make(SymbolKind::field, member.key), place_of_key(file_.with(member)));
      field.type = type(&member);
      field.is_optional = member.find("optional") != nullptr;
      record.fields[field.name] = &field;
    }
  }

  Type* type(const Syntax* json) {
    if (json == nullptr || (json->is(Tag::string) && json->text() == "json")) return &symbols_.make_type({}, true);
    if (json->is(Tag::string)) return &symbols_.make_type(json->text());
    for (const std::string_view wrapper : {"optional", "pointer", "handle"}) {
      if (const Syntax* inner = json->find(wrapper)) return type(inner);
    }
    if (const Syntax* index = json->find("type");
        index != nullptr && index->is(Tag::integer) && index->cell.bits < listed_.size())
      return listed_[static_cast<std::size_t>(index->cell.bits)];
    Type& made = symbols_.make_type("object");
    add_fields(made, *json);
    for (const Syntax& name : items_of(json->find("enum"))) {
      if (name.is(Tag::string)) made.enumerators.push_back(name.text());
    }
    made.is_map = json->find("map") != nullptr;
    if (const Syntax* item = json->find(made.is_map ? "map" : "list")) {
      made.name = made.is_map ? "map" : "list";
      made.item = &symbols_.make(SymbolKind::field, {});
      made.item->type = type(item);
    }
    return &made;
  }

  const JsonRef& file_;
  GameNames& names_;
  Symbols& symbols_;
  bool with_fields_;
  std::vector<Type*> listed_;
};

}  // namespace

GameNames::GameNames(const JsonRef& vocabulary, Symbols& symbols, bool with_fields) {
  VocabularyNames(vocabulary, *this, symbols, with_fields).learn();
}

}  // namespace sutra::detail
