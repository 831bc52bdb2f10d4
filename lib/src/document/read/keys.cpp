// Keys and their values: which are known, which are slips, and whether a value has the form that its key needs.
#include <algorithm>
#include <cmath>
#include <sutra/limits.hpp>

#include "base/text.hpp"
#include "document/read/reader.hpp"
#include "document/targets.hpp"
#include "language/builtins.hpp"
#include "language/foreign_words.hpp"
#include "syntax/expression.hpp"

namespace sutra::detail {
namespace {

bool is_export_litter(std::string_view key) {
  return key == "sutraPath" || key == "state" || key == "satisfiedConditions" || key == "satisfiedActions";
}

bool is_name(const Syntax& value) { return value.is(Tag::string) && !value.text().empty(); }
bool is_formula(const Syntax& value) { return expression_in(value) != nullptr || is_supplied(value); }
bool is_whole(const Syntax& value) {
  return value.cell.is_number() && value.cell.to_double() == std::floor(value.cell.to_double());
}
bool is_amount(const Syntax& value) {
  return (value.cell.is_number() && value.cell.to_double() >= 0) || is_formula(value);
}

bool all_items(const Syntax& value, bool (*test)(const Syntax&)) {
  const auto items = value.items();
  return value.is(Tag::list) && !items.empty() && std::all_of(items.begin(), items.end(), test);
}

bool is_one_of(const Syntax& value, std::initializer_list<std::string_view> words) {
  return value.is(Tag::string) && std::find(words.begin(), words.end(), value.text()) != words.end();
}

bool is_object(const Syntax& value) { return value.is(Tag::object); }

/// Where an object or a list is wanted, "not an object" or "not a list" would explain nothing.
std::string describe_misfit(const Syntax& value, std::string_view wanted) {
  if (is_formula(value)) return expression_in(value) != nullptr ? R"(one "$expr")" : "a customFunction";
  std::string kind = describe(value);
  if (value.cell.tag < Tag::list || wanted.find(kind) == std::string_view::npos) return kind;
  if (value.items().empty()) return "an empty one";
  const auto fits = [wanted](const Syntax& item) {
    return wanted.find("numbers") != std::string_view::npos ? is_amount(item) : is_name(item);
  };
  const auto odd = std::find_if_not(value.items().begin(), value.items().end(), fits);
  return odd != value.items().end() ? cat("one that holds ", describe(*odd)) : "one like this";
}

struct Fit {
  bool fits;
  std::string_view wanted;
  std::string_view example;
};

Fit fit_of(const Syntax& value, Expects expects) {
  switch (expects) {
    case Expects::name: return {is_name(value), "a name", R"("name")"};
    case Expects::names:
      return {is_name(value) || all_items(value, is_name), "a name or a list of names", R"(["a", "b"])"};
    case Expects::object: return {value.is(Tag::object) && !is_formula(value), "an object", R"({"speed": 5})"};
    case Expects::writes:
      return {value.is(Tag::object) && expression_in(value) == nullptr, "an object of paths and values",
              R"({"health": 100})"};
    case Expects::flag: return {value.is(Tag::boolean), "true or false", "true"};
    case Expects::yes: return {value.is(Tag::boolean) && truthy(value.cell), "true", "true"};
    case Expects::number:
      return {value.cell.is_number() || is_formula(value), "a number", R"(5, or {"$expr": "level * 2"})"};
    case Expects::integer:
      return {is_whole(value) && std::fabs(value.cell.to_double()) <= INT32_MAX, "a whole number", "10"};
    case Expects::count:
      return {is_amount(value) && (is_formula(value) || is_whole(value)), "a whole number, 0 or more",
              R"(3, or {"$expr": "lives"})"};
    case Expects::seconds: return {is_amount(value), "a number of seconds, 0 or more", R"(1.5, or {"$expr": "delay"})"};
    case Expects::weights: return {all_items(value, is_amount), "a list of numbers, 0 or more", "[3, 1]"};
    case Expects::quorum:
      return {is_whole(value) || (value.is(Tag::string) && (value.text() == "all" || value.text() == "any")),
              R"("all", "any" or a count)", R"("any")"};
    case Expects::formula:
      return {is_name(value) || is_formula(value) || value.cell.is_number(), "an expression", R"("value * 2")"};
    case Expects::chosen_name:
      return {is_name(value) || is_formula(value), "a name", R"("name", or {"$expr": "kind"})"};
    case Expects::items:
      return {is_name(value) || is_formula(value) || value.is(Tag::list), "an expression or a list", R"("route")"};
    case Expects::outputs:
      return {value.is(Tag::object) && !is_formula(value) &&
                  std::all_of(value.items().begin(), value.items().end(), is_name),
              "an object of outputs and the paths that they go to", R"({"spot": "cover"})"};
    case Expects::halt_order: return {is_one_of(value, {"before", "after"}), R"("before" or "after")", R"("after")"};
    case Expects::outcome:
      return {is_one_of(value, {"success", "failure", "end"}), R"("success", "failure" or "end")", R"("failure")"};
    case Expects::ending:
      return {is_one_of(value, {"success", "failure"}) || (value.is(Tag::boolean) && truthy(value.cell)),
              R"("success", "failure" or true)", R"("success")"};
    case Expects::anything:
    case Expects::nodes: break;
  }
  return {true, "", ""};
}

}  // namespace

std::string_view Reader::known_key(const JsonRef& object, const Syntax& member, const Names& words, Notes& notes,
                                   const Path* path, const Names& later_words) {
  const std::string_view key = member.key;
  if (std::find(words.begin(), words.end(), key) != words.end()) return key;
  if (is_export_litter(key)) return {};
  const JsonRef piece = object.with(member);
  const auto same =
      std::find_if(words.begin(), words.end(), [key](std::string_view word) { return equal_ignoring_case(word, key); });
  if (same != words.end()) {
    const auto members = object->items();
    if (std::count_if(members.begin(), members.end(),
                      [key](const Syntax& other) { return equal_ignoring_case(other.key, key); }) > 1) {
      report_.error(where_key(piece, path),
                    cat("the key ", in_quotes(*same), " stands twice, once as ", in_quotes(key)), "remove one of them");
      return {};
    }
    report_.warning("key-case", where_key(piece, path),
                    cat("the key ", in_quotes(key), " is read as ", in_quotes(*same)), cat("write ", in_quotes(*same)));
    return *same;
  }
  if (!is_note(key)) {
    const bool of_edge = std::find(words.begin(), words.end(), "to") != words.end();
    const std::string_view ours =
        later_words.empty() ? "" : our_way_for(key, of_edge ? WordIn::transition : WordIn::node_or_block);
    if (const auto meant = near_miss(key, words)) {
      const bool is_slip = ours.empty() || *meant == "conditions";
      report_.error(where_key(piece, path), cat("unknown key ", in_quotes(key)),
                    is_slip ? did_you_mean(key, *meant) : Advice(ours));
    } else if (!ours.empty()) {
      report_.warning("unknown-key", where_key(piece, path),
                      cat("the key ", in_quotes(key), " means nothing in Sutra and is ignored"), std::string(ours));
    } else {
      report_.warning("unknown-key", where_key(piece, path),
                      cat("the key ", in_quotes(key), " means nothing here and is ignored"),
                      key == "variables" || key == "values"
                          ? R"(it goes beside "tree", in the root, a behavior, a state or a subtree)"
                          : suggest(key, later_words,
                                    cat("remove it, or call it ", in_quotes(cat("x-", key)), " if it is a note")));
    }
  }
  // One object cannot hold a key twice, so only an edit that lays keys over another can meet an earlier note.
  if (!notes.empty() && notes.front().source != object.source)
    std::erase_if(notes, [key](const JsonRef& note) { return note->key == key; });
  if (!member.is(Tag::null) || !object.source->text.empty()) notes.push_back(piece);
  return {};
}

void Reader::ignore_key(const JsonRef& member, Notes& notes, std::string_view why, std::string fix, const Path* path) {
  report_.warning("unknown-key", where_key(member, path),
                  cat("the key ", in_quotes(member->key), " ", why, " and is ignored"), std::move(fix));
  std::erase_if(notes, [&](const JsonRef& note) { return note->key == member->key; });
  notes.push_back(member);
}

bool Reader::check_later_value(const JsonRef& member, Expects expects, Notes& notes, const Path* path) {
  // The fluent API adds a list first and its nodes afterwards.
  const bool holds_nodes =
      is_object(*member) || all_items(*member, is_object) || (member->is(Tag::list) && member->items().empty());
  const Fit fit = expects == Expects::nodes ? Fit{holds_nodes, "a node or a list of nodes", R"({"action": "look"})"}
                                            : fit_of(*member, expects);
  if (fit.fits) return check_value(member, expects, member->key, path);
  ignore_key(member, notes, cat("is not ", fit.wanted), cat("for example ", in_quotes(member->key), ": ", fit.example),
             path);
  return false;
}

bool check_name(std::string_view name, std::string_view what, Where at, Report& report) {
  const Expression* parsed = nullptr;
  const Result<JsonRef> string = json_ref_of(Literal(name));
  if (string) parsed = expression_of(*string);
  if (parsed != nullptr && parsed->form == Expression::Form::name && parsed->text == name && !is_root_word(name))
    return true;
  report.error(at, cat("a ", what, " cannot be called ", in_quotes(name)),
               "use letters, digits and _, and no word that expressions have a meaning for");
  return false;
}

void Reader::mismatch(const JsonRef& value, std::string_view what, std::string_view wanted, std::string_view fix,
                      const Path* path) {
  report_.error(where(value, path), cat(what, " must be ", wanted, ", not ", describe_misfit(*value, wanted)),
                std::string(fix));
}

bool Reader::too_deep(std::size_t depth, std::string_view what, const JsonRef& at, const Path* path) {
  if (depth <= limits::depth) return false;
  report_.error(where(at, path),
                cat(what, " are nested more than the limit of ", grouped(limits::depth), " levels deep"),
                "make them flatter");
  return true;
}

bool Reader::check_value(const JsonRef& value, Expects expects, std::string_view word, const Path* path) {
  const Fit fit = fit_of(*value, expects);
  if (!fit.fits) {
    const bool computes_all = expects == Expects::object && is_formula(*value);
    mismatch(value, in_quotes(word), fit.wanted,
             computes_all ? cat("give what is computed a key: ", in_quotes(word), R"(: {"speed": {"$expr": "..."}})")
                          : cat("for example ", in_quotes(word), ": ", fit.example),
             path);
    return false;
  }
  if (expects == Expects::anything || expects == Expects::nodes) return true;
  if (!check_computed(value, path, 0)) return false;
  return (expects != Expects::writes && expects != Expects::outputs) ||
         check_targets(value, expects == Expects::writes, path);
}

bool Reader::check_computed(const JsonRef& value, const Path* path, std::size_t depth) {
  if (too_deep(depth, "values", value, path)) return false;
  if (const Syntax* text = expression_in(*value)) {
    const auto members = value->items();
    if (text->is(Tag::string) &&
        std::all_of(members.begin(), members.end(), [](const Syntax& m) { return is_note(m.key) && m.key != "id"; }))
      return true;
    report_.error(where(value, path), R"("$expr" takes an expression in quotes, and stands alone in its object)",
                  R"(write {"$expr": "health * 2"})");
    return false;
  }
  bool fine = true;
  for (const Syntax& item : value->items()) {
    if (!item.items().empty()) fine = check_computed(value.with(item), path, depth + 1) && fine;
  }
  return fine;
}

bool Reader::check_targets(const JsonRef& object, bool in_keys, const Path* path) {
  std::vector<std::pair<Names, Target>> targets;
  for (const Syntax& member : object->items()) {
    Target target = in_keys ? target_in_key(object.with(member)) : target_in_string(object.with(member));
    if (target.steps.empty() || target.steps.size() > limits::depth) {
      report_.error({target.place, path}, cat(in_quotes(target.text), " is not a path"),
                    "write it like health, position.x, items[0] or bag[item]");
      return false;
    }
    // A computed step keeps its bracket, so that `bag[item]` differs from `bag.item`.
    Names steps;
    for (const Target::Step& step : target.steps)
      steps.push_back(step.computed ? std::string_view(step.text.data(), step.text.size() + 1) : step.text);
    if (steps.size() > 1 && steps.front() == "entity") steps.erase(steps.begin());
    targets.emplace_back(std::move(steps), std::move(target));
  }
  // The order of keys means nothing, so two writes must not depend on which comes first.
  std::sort(targets.begin(), targets.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  for (std::size_t i = 1; i < targets.size(); ++i) {
    const Names& outer = targets[i - 1].first;
    const Names& inner = targets[i].first;
    if (outer.size() > inner.size() || !std::equal(outer.begin(), outer.end(), inner.begin())) continue;
    report_.error({targets[i].second.place, path},
                  cat(in_quotes(targets[i].second.text), " overlaps ", in_quotes(targets[i - 1].second.text),
                      ", which is written too"),
                  "use two set nodes");
    return false;
  }
  return true;
}

}  // namespace sutra::detail
