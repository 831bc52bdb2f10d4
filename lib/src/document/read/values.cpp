// Whether a value has the shape that its key needs.
#include <algorithm>
#include <cmath>
#include <sutra/limits.hpp>

#include "base/text.hpp"
#include "document/read/reader.hpp"
#include "document/targets.hpp"
#include "language/builtins.hpp"
#include "syntax/expression.hpp"
#include "syntax/json_scanner.hpp"

namespace sutra::detail {
namespace {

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

Fit fit_of_choice(const Syntax& value, const KeyRow& row) {
  std::vector<std::string> all = row.all_choices();
  if (!value.has_items() && std::find(all.begin(), all.end(), to_text(value.cell)) != all.end()) return {true};
  const std::string last = std::move(all.back());
  all.pop_back();
  return {false, cat(join(all, ", "), " or ", last), last};
}

Fit fit_if(bool fits, const char* wanted, const char* example) {
  return fits ? Fit{true} : Fit{false, wanted, example};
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

/// Adds the repair for a flag or a number that is written in another way, such as "true" in quotes.
Advice with_plain_value(Advice advice, const Syntax& value, const KeyRow& row) {
  const Expects expects = row.shape;
  if (value.cell.is_number() && (value.cell.to_double() == 0 || value.cell.to_double() == 1) &&
      fit_of({.cell = make_boolean(truthy(value.cell)), .key = {}}, row).fits)
    return std::move(advice).changing(repair::replace_value(truthy(value.cell) ? "true" : "false"));
  if (!is_name(value)) return advice;
  std::string word = lowered(trimmed(value.text()));
  if (word == "yes" || word == "no") word = word == "yes" ? "true" : "false";
  if (const auto cell = value_of_word(word);
      cell && cell->tag != Tag::null && fit_of({.cell = *cell, .key = {}}, row).fits)
    return std::move(advice).changing(repair::replace_value(word));
  const bool may_be_computed = expects == Expects::number || expects == Expects::count || expects == Expects::seconds;
  if (may_be_computed && parse_expression(value.text()).mistake.empty())
    return std::move(advice).offering(repair::wrap_value("$expr"));
  return advice;
}

}  // namespace

Fit fit_of(const Syntax& value, const KeyRow& row) {
  const bool is_empty_list = value.is(Tag::list) && value.items().empty();
  const bool is_plain_object = value.is(Tag::object) && !is_formula(value);
  const bool is_not_negative = value.cell.is_number() && value.cell.to_double() >= 0;
  switch (row.shape) {
    case Expects::text: return fit_if(value.is(Tag::string), "text", R"("text")");
    case Expects::name: return fit_if(is_name(value), "a name", R"("name")");
    case Expects::names:
      return fit_if(is_name(value) || all_items(value, is_name) || (is_empty_list && !row.needed),
                    "a name or a list of names", R"(["a", "b"])");
    case Expects::chosen_name:
      return fit_if(is_name(value) || is_formula(value), "a name", R"("name", or {"$expr": "kind"})");
    case Expects::flag: return fit_if(value.is(Tag::boolean), "true or false", "true");
    case Expects::yes: return fit_if(value.is(Tag::boolean) && truthy(value.cell), "true", "true");
    case Expects::choice: return fit_of_choice(value, row);
    case Expects::integer:
      return fit_if(is_whole(value) && std::fabs(value.cell.to_double()) <= INT32_MAX, "a whole number", "10");
    case Expects::whole:
      return fit_if(is_unsigned(value.cell) || (is_not_negative && is_whole(value) && value.cell.to_double() < 0x1p64),
                    "a whole number, 0 or more", "3");
    case Expects::duration: return fit_if(is_not_negative, "a number of seconds, 0 or more", "0.5");
    case Expects::number:
      return fit_if(value.cell.is_number() || is_formula(value), "a number", R"(5, or {"$expr": "level * 2"})");
    case Expects::count:
      return fit_if(is_amount(value) && (is_formula(value) || is_whole(value)), "a whole number, 0 or more",
                    R"(3, or {"$expr": "lives"})");
    case Expects::seconds:
      return fit_if(is_amount(value), "a number of seconds, 0 or more", R"(1.5, or {"$expr": "delay"})");
    case Expects::weights: return fit_if(all_items(value, is_amount), "a list of numbers, 0 or more", "[3, 1]");
    case Expects::quorum:
      return fit_if(is_whole(value) || (value.is(Tag::string) && (value.text() == "all" || value.text() == "any")),
                    R"("all", "any" or a count)", R"("any")");
    case Expects::formula:
      return fit_if(is_name(value) || is_formula(value) || value.cell.is_number(), "an expression", R"("value * 2")");
    case Expects::items:
      return fit_if(is_name(value) || is_formula(value) || value.is(Tag::list), "an expression or a list",
                    R"("route")");
    case Expects::object: return fit_if(is_plain_object, "an object", R"({"speed": 5})");
    case Expects::writes:
      return fit_if(value.is(Tag::object) && expression_in(value) == nullptr, "an object of paths and values",
                    R"({"health": 100})");
    case Expects::outputs:
      return fit_if(is_plain_object && std::all_of(value.items().begin(), value.items().end(), is_name),
                    "an object of outputs and the paths that they go to", R"({"spot": "cover"})");
    case Expects::nodes:
      return fit_if(is_object(value) || all_items(value, is_object) || is_empty_list, "a node or a list of nodes",
                    R"({"action": "look"})");
    case Expects::list: return fit_if(value.is(Tag::list), "a list", "[...]");
    case Expects::table: return fit_if(is_object(value), "an object of names", R"({"name": ...})");
    case Expects::one:
      if (row.holds == Construct::rules)
        return fit_if(value.cell.tag >= Tag::string, "a path, or what that file would hold", R"("guard.json")");
      return fit_if(is_object(value) || row.first_value() != "{}", "an object", "{...}");
    case Expects::some:
    case Expects::anything: break;
  }
  return {true};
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

void Reader::mismatch(const JsonRef& value, std::string_view what, std::string_view wanted, Advice fix,
                      const Path* path) {
  report_.error(where(value, path), cat(what, " must be ", wanted, ", not ", describe_misfit(*value, wanted)),
                std::move(fix));
}

bool Reader::too_deep(std::size_t depth, std::string_view what, const JsonRef& at, const Path* path) {
  if (depth <= limits::depth) return false;
  report_.error(where(at, path),
                cat(what, " are nested more than the limit of ", grouped(limits::depth), " levels deep"),
                "make them flatter");
  return true;
}

bool Reader::check_value(const JsonRef& value, const KeyRow& row, const Path* path) {
  const Expects expects = row.shape;
  const std::string_view word = row.word;
  // Nodes are judged one by one as they are read.
  if (expects == Expects::anything || expects == Expects::nodes) return true;
  if (const Fit fit = fit_of(*value, row); !fit.fits) {
    Advice advice = expects == Expects::object && is_formula(*value)
                        ? cat("give what is computed a key: ", in_quotes(word), R"(: {"speed": {"$expr": "..."}})")
                        : cat("for example ", in_quotes(word), ": ", fit.example);
    if (word == "name" && value->cell.is_number())
      advice = std::move(advice).keeping(repair::replace_value(json_string(to_text(value->cell))));
    mismatch(value, in_quotes(word), fit.wanted, with_plain_value(std::move(advice), *value, row), path);
    return false;
  }
  if (expects > Expects::nodes) return true;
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
