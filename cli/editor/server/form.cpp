#include "form.hpp"

#include <algorithm>

#include "base/scope.hpp"
#include "changes.hpp"
#include "picture.hpp"
#include "tools/workspace/snippets.hpp"
#include "typed_text.hpp"

namespace cli::editor {
namespace {

std::string_view hint_for(Construct is) {
  if (is == Construct::condition) return "such as health < 25";
  if (is == Construct::expression) return "an expression";
  return is == Construct::value ? "a number, 'text' or an expression" : "";
}

/// If one child of a selector has a score, all need one.
bool is_among_scored(const std::vector<Piece>& way) {
  if (way.size() < 2 || !way[way.size() - 2]->is(Tag::list)) return false;
  const Piece list = way[way.size() - 2];
  const auto has_score = [list](const Syntax& each) { return list.child(each).member("score") != nullptr; };
  return std::any_of(list->items().begin(), list->items().end(), has_score);
}

/// A transition's nodes are few and instant, so they are in its form.
bool is_in_form(std::span<const Piece> around, Construct member) {
  return !is_drawn(member) ||
         std::any_of(around.begin(), around.end(), [](Piece each) { return each.is == Construct::transition; });
}

class FormMaker {
 public:
  explicit FormMaker(const Source& source) : source_(source), offsets_(source.text) {}

  json group(std::vector<Piece> way, const std::string& address) {
    const Piece piece = way.back();
    json made{{"is", "group"}, {"address", address}, {"fields", json::array()}};
    made["adds"] = piece->is(Tag::list) ? "item" : has_fixed_keys(piece.is) ? "key" : "name";
    for (const Syntax* member : in_file_order(*piece.syntax)) {
      way.push_back(piece.child(*member));
      // A list of thousands is for the text.
      if (is_in_form(std::span(way).first(way.size() - 1), way.back().is) && member->key != "$schema" &&
          made["fields"].size() < 300)
        made["fields"].push_back(field(way, address));
      way.pop_back();
    }
    if (made["adds"] == "key") offer_keys(made, way, address);
    return made;
  }

  /// What is nearly always wanted is shown even where it is absent.
  static void offer_keys(json& made, const std::vector<Piece>& way, const std::string& address) {
    const Piece piece = way.back();
    made["offers"] = json::array();
    for (const Completion& offer : key_snippets({.around = way})) {
      const KeyRow* row = piece.row(offer.label);
      if (row == nullptr || !is_in_form(way, row->holds) || offer.label == "id" || offer.label == "disabled") continue;
      if (row->kind != NodeKind::none || (piece.is == Construct::transition && is_trigger(*row))) continue;
      const bool is_table = piece.is == Construct::block
                                ? offer.label == "conditions"
                                : piece.is == Construct::node && (offer.label == "data" || offer.label == "options");
      const bool is_text = (piece.is == Construct::node || piece.is == Construct::transition) &&
                           (offer.label == "if" || offer.label == "name" || offer.label == "comment" ||
                            (offer.label == "score" && is_among_scored(way)));
      // Without it a branch that is under way is never interrupted, which is seldom what a newcomer expects.
      const bool is_flag = offer.label == "reactive";
      json absent{{"owner", address},
                  {"key", offer.label},
                  {"help", row->description},
                  {"address", address_in(address, offer.label)}};
      if (is_table)
        absent.update({{"is", "group"}, {"adds", "name"}, {"fields", json::array()}});
      else if (is_flag)
        absent.update({{"is", "flag"}, {"typed", "false"}});
      else
        absent.update({{"is", "text"},
                       {"typed", ""},
                       {"code", offer.label == "if" || offer.label == "score"},
                       {"hint", offer.label == "if" ? "always" : ""}});
      made[is_table || is_text || is_flag ? "fields" : "offers"].push_back(std::move(absent));
    }
  }

 private:
  [[nodiscard]] bool is_group(Piece value) const {
    if (!value->has_items() || value.is == Construct::computed || value.is == Construct::declaration) return false;
    const auto items = value->items();
    const bool is_simple =
        std::none_of(items.begin(), items.end(), [](const Syntax& item) { return item.has_items(); }) &&
        value->range().of(source_.text).find_first_of("/\n") == std::string_view::npos;
    return value.is != Construct::value || value->is(Tag::object) || !is_simple;
  }

  json field(const std::vector<Piece>& way, const std::string& owner_address) {
    const Piece value = way.back();
    const Piece owner = way[way.size() - 2];
    const std::string address = address_in(owner_address, *owner.syntax, *value.syntax);
    const KeyRow* row = owner->is(Tag::object) ? owner.row(value->key) : nullptr;
    json made = is_group(value) ? group(way, address) : json{{"is", "text"}, {"address", address}};
    made["owner"] = owner_address;
    made["key"] = owner->is(Tag::list) ? address.substr(address.rfind('/') + 1) : std::string(value->key);
    made["help"] = row != nullptr ? row->description : "";
    offsets_.add(made, value->whole_range());
    made["removable"] = row == nullptr || (!row->needed && row->kind == NodeKind::none);
    // The key of a definition is renamed wherever it is used.
    if (owner->is(Tag::object) && !has_fixed_keys(owner.is))
      made["renames"] =
          table_of(owner.is) || owner.is == Construct::variables || owner.is == Construct::options ? "symbol" : "key";
    // A point or a list can be typed over as a whole.
    if (made["is"] == "group" && value.is == Construct::value)
      made.update({{"code", true}, {"hint", "or an expression"}});
    if (made["is"] == "group") return made;

    const Construct expected = owner.expects(value->key);
    made["typed"] = typed_text_of(value, source_);
    made["code"] = expected != Construct::note;
    made["hint"] = hint_for(expected);
    if (value.is == Construct::declaration) made.update({{"is", "fixed"}, {"typed", "supplied by the game"}});
    if (value->is(Tag::boolean) && expected == Construct::note) made["is"] = "flag";
    if (row != nullptr && row->shape == Expects::choice) {
      made["is"] = "choice";
      made["typed"] = value->range().of(source_.text);
      made["choices"] = row->all_choices();
    }
    return made;
  }

  const Source& source_;
  PageOffsets offsets_;
};

}  // namespace

json form_of(const File& file, const std::string& address, bool is_block) {
  static const Syntax nothing{.cell = make_cell(Tag::object), .key = {}};
  std::vector<Piece> way = pieces_on_way(file.source(), address);
  if (!way.empty() && is_block && way.back().is == Construct::node) way.back() = {&nothing, Construct::block};
  if (way.empty() || !way.back()->is(Tag::object) || !has_fixed_keys(way.back().is)) return {};
  return FormMaker(file.source()).group(way, address);
}

json complete_field(Workspace& workspace, const std::string& path, json change) {
  // It asks in a copy of the file where what is typed stands in a string, with a mark after it.
  constexpr std::string_view mark = "\xEF\xA3\xBF";
  const FilePointer file = workspace.file(path);
  Rewrite trial(*file);
  const bool is_key = change.contains("name");
  const std::string typed = text_at(change, is_key ? "name" : "typed");
  change[is_key ? "name" : "typed"] = cat(typed, mark);
  const std::string address = change_keys(trial, change).value_or("");
  const TextRange range = is_key ? trial.at(address)->key_range() : trial.at(address)->range();
  std::string text = trial.source().text;
  const std::size_t offset = text.rfind(mark, range.end);
  if (offset == std::string::npos || offset < range.begin) return json::array();
  workspace.open(path, text.erase(offset, mark.size()));
  const Finally back([&] { workspace.open(path, file->source().text); });
  json all = json::array();
  for (const Completion& each : complete(workspace, path, static_cast<std::uint32_t>(offset))) {
    if (each.is == Completion::Is::node || each.edit.range.begin < range.begin || each.edit.range.begin > offset)
      continue;
    std::string_view replaced = TextRange{each.edit.range.begin, static_cast<std::uint32_t>(offset)}.of(text);
    const bool is_whole = is_key || replaced.starts_with('"');
    const json inserted = json::parse(cat("\"", without_stops(each.edit.text), "\""), nullptr, false);
    const json old = json::parse(cat("\"", replaced, "\""), nullptr, false);
    all.push_back({{"label", each.label},
                   {"detail", each.detail},
                   {"info", each.description},
                   {"text", is_whole || !inserted.is_string() ? json(each.label) : inserted},
                   {"replaces", lsp::utf16_size(old.is_string() ? old.get<std::string>() : typed)}});
  }
  return all;
}

}  // namespace cli::editor
