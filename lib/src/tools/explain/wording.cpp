#include "tools/explain/wording.hpp"

#include <algorithm>
#include <cmath>

#include "base/scope.hpp"
#include "base/text.hpp"

namespace sutra::detail {

using Form = Expression::Form;

namespace {

/// Without any brackets around the whole.
std::string_view source_of(const Expression& written, std::string_view source) {
  std::string_view text = source.substr(written.begin, written.end - written.begin);
  const auto starts_inside = [&](const Expression& part) { return source.data() + part.begin > text.data(); };
  while (text.starts_with('(') && (written.parts.empty() || starts_inside(written.parts.front())))
    text = trimmed(text.substr(1, text.size() - 2));
  return text;
}

bool is_plain(const Expression& written) {
  if (written.form == Form::member || written.form == Form::index || written.form == Form::minus)
    return is_plain(written.parts[0]);
  if (written.form == Form::list) return std::all_of(written.parts.begin(), written.parts.end(), is_plain);
  return written.form == Form::literal || written.form == Form::name;
}

/// Up to three plain operands that need no brackets. Words make anything longer harder to read, not easier.
bool is_short_sum(const Expression& written) {
  if (written.form != Form::arithmetic) return is_plain(written);
  const Expression& left = written.parts[0];
  const Expression& right = written.parts[1];
  const auto is_step = [](const Expression& part, bool must_bind) {
    return part.form == Form::arithmetic && is_plain(part.parts[0]) && is_plain(part.parts[1]) &&
           part.arithmetic != Arithmetic::remainder && (!must_bind || part.arithmetic > Arithmetic::subtract);
  };
  const bool is_sum = written.arithmetic <= Arithmetic::subtract;
  if (is_plain(right)) return is_plain(left) || (written.arithmetic != Arithmetic::remainder && is_step(left, !is_sum));
  return is_sum && is_plain(left) && is_step(right, true);
}

/// Whether it has a `?` or a `=>`, whose words do not nest.
bool has_clause(const Expression& written) {
  return written.form == Form::choice || written.form == Form::lambda ||
         std::any_of(written.parts.begin(), written.parts.end(), has_clause);
}

std::optional<double> number_in(const Expression& written) {
  return written.form == Form::literal && written.value.is_number() ? std::optional(written.value.to_double())
                                                                    : std::nullopt;
}

/// Of `random()`, `random(1, 2)` or `1 + random() * 1`.
std::optional<std::pair<double, double>> random_range(const Expression& written) {
  const auto& parts = written.parts;
  if (written.form == Form::call && written.text == info(Builtin::random).name) {
    if (parts.empty()) return std::pair(0.0, 1.0);
    if (parts.size() == 2 && number_in(parts[0]) && number_in(parts[1]))
      return std::pair(*number_in(parts[0]), *number_in(parts[1]));
  }
  if (written.form != Form::arithmetic) return std::nullopt;
  const std::size_t drawn = number_in(parts[0]) ? 1 : 0;
  const auto number = number_in(parts[1 - drawn]);
  const auto range = number ? random_range(parts[drawn]) : std::nullopt;
  if (range && written.arithmetic == Arithmetic::add) return std::pair(range->first + *number, range->second + *number);
  if (range && written.arithmetic == Arithmetic::multiply)
    return std::pair(range->first * *number, range->second * *number);
  return std::nullopt;
}

/// To seven digits, so that 0.1 + 0.2 reads as 0.3.
std::string number_text(double number) {
  const bool fits = std::fabs(number) < 1e7 && std::fabs(number) > 1e-7;
  const Cell cell =
      fits ? make_real(static_cast<double>(static_cast<float>(number)), Origin::single) : make_real(number);
  return to_text(number == std::floor(number) ? narrowed(number) : cell);
}

}  // namespace

std::string Wording::path(std::string_view dotted) const {
  const std::size_t dot = dotted.find('.');
  const std::string_view root = dot == std::string_view::npos ? "" : dotted.substr(0, dot);
  const std::string rest = printable(dotted.substr(dot + 1));
  if (root == "game") return say(phrases::of_game, rest);
  if (root == "event") return say(phrases::of_event, rest);
  if (root == "clock") return say(phrases::of_clock, rest);
  return printable(dotted);
}

SUTRA_NOINLINE std::string Wording::scalar(Cell cell, std::string_view key) const {
  if (cell.tag == Tag::boolean) return say(truthy(cell) ? phrases::yes : phrases::no);
  if (cell.tag == Tag::null) return say(phrases::null);
  const std::string lower = lowered(key);
  const Cell whole = cell.tag == Tag::real ? narrowed(cell.real()) : cell;
  const bool colour = (lower.ends_with("color") || lower.ends_with("colour")) && is_unsigned(whole);
  return colour ? "0x" + hex(whole.bits, 6) : to_text(cell);
}

std::string Wording::listed(const std::vector<Words>& parts, Grip needed) const {
  std::string text;
  for (const Words& part : parts) text += cat(&part == parts.data() ? "" : say(phrases::comma), part.within(needed));
  return text;
}

SUTRA_NOINLINE Wording::Words Wording::joined(const std::vector<Words>& parts, bool all) const {
  if (parts.empty()) return {say(all ? phrases::always : phrases::never)};
  if (parts.size() == 1) return parts.front();
  Words words{"", all ? Grip::all : Grip::any};
  for (const Words& part : parts) {
    if (&part != parts.data()) words.text += cat(before_joint, say(all ? phrases::conjunction : phrases::disjunction));
    // A reader should not have to know that `and` binds tighter than `or`, and `not` tighter than both.
    words.text += part.grip == words.grip ? part.text : part.within(Grip::comparison);
  }
  return words;
}

SUTRA_NOINLINE Wording::Words Wording::negated(const Words& words) const {
  return {say(phrases::negation, words.within(Grip::word)), Grip::negation};
}

std::string Wording::conjunct(const Condition& written, const Scope& scope, bool negate) const {
  const Words words = condition_words(written, scope);
  return negate ? negated(words).text : words.within(Grip::all);
}

Wording::Words Wording::condition_words(const Condition& written, const Scope& scope) const {
  switch (written.form) {
    case Condition::Form::constant: return {say(written.holds ? phrases::always : phrases::never)};
    case Condition::Form::expression: return expression_text(written.text, true);
    case Condition::Form::text:
      if (looks_like_expression(written.text->text()) &&
          scopes_.find(scope, Table::conditions, written.text->text()).entry == nullptr)
        return expression_text(written.text, true);
      return {printable(written.text->text())};
    case Condition::Form::comparison: {
      const std::string property = printable(written.text->text());
      return {say(phrases::comparisons[static_cast<std::size_t>(written.comparator)],
                  written.of_game ? say(phrases::of_game, property) : property,
                  value_words(written.value, property).within(Grip::phrase)),
              Grip::comparison};
    }
    case Condition::Form::all:
    case Condition::Form::any:
    case Condition::Form::negation: break;
  }
  std::vector<Words> parts;
  for (const Condition& part : written.parts) parts.push_back(condition_words(part, scope));
  const Words all = joined(parts, written.form != Condition::Form::any);
  return written.form == Condition::Form::negation ? negated(all) : all;
}

Wording::Words Wording::value_words(const JsonRef& written, std::string_view key) const {
  if (const Syntax* text = expression_in(*written)) return expression_text(written.with(*text));
  if (is_supplied(*written))
    return {supplied_name(*written).empty() ? say(phrases::supplied)
                                            : say(phrases::supplied_as, printable(supplied_name(*written))),
            Grip::clause};
  if (is_scalar(written->cell)) return {scalar(written->cell, key)};
  const bool is_list = written->is(Tag::list);
  std::vector<Words> parts;
  for (const Syntax& item : written->items()) {
    parts.push_back(value_words(written.with(item), is_list ? key : item.key));
    if (!is_list) parts.back() = {say(phrases::definition, printable(item.key), parts.back().within(Grip::sum))};
  }
  return {cat(is_list ? "[" : "{", listed(parts, Grip::sum), is_list ? "]" : "}")};
}

std::string Wording::formula(const JsonRef& written) const {
  return written->is(Tag::string) ? expression_text(written).text : value(written);
}

std::string Wording::amount(const JsonRef& written) const {
  const JsonRef text = formula_text(written);
  const Expression* parsed = text ? expression_of(text) : nullptr;
  return (parsed != nullptr ? as_written(*parsed, text->text()) : value_words(written, {})).within(Grip::word);
}

std::string Wording::seconds(const JsonRef& written, bool is_period) const {
  const Syntax* text = expression_in(*written);
  const Expression* parsed = text != nullptr ? expression_of(written.with(*text)) : nullptr;
  if (const auto range = parsed != nullptr ? random_range(*parsed) : std::nullopt)
    return say(phrases::random_seconds, number_text(range->first), number_text(range->second));
  if (!written->cell.is_number() || written->cell.to_double() != 1) return say(phrases::seconds, amount(written));
  return say(is_period ? phrases::each_second : phrases::second, amount(written));
}

std::string Wording::change(std::string_view target, std::string_view old_value, const JsonRef& text,
                            const JsonRef& written) const {
  const Expression* parsed = text ? expression_of(text) : nullptr;
  const bool adjusts = parsed != nullptr && parsed->form == Form::arithmetic &&
                       parsed->arithmetic <= Arithmetic::multiply &&
                       source_of(parsed->parts[0], text->text()) == old_value;
  if (!adjusts)
    return say(info(NodeKind::set).phrase, path(target), text ? expression_text(text).text : value(written, target));
  constexpr std::array changes{&phrases::add, &phrases::subtract, &phrases::multiply};
  const Expression& by = parsed->parts[1];
  Words words = expression(by, text->text());
  if (words.grip < Grip::product) words.text = as_written(by, text->text()).within(Grip::word);
  return say(*changes[static_cast<std::size_t>(parsed->arithmetic)], path(target), words.text);
}

SUTRA_NOINLINE Wording::Words Wording::expression_text(const JsonRef& text, bool is_condition) const {
  const Expression* parsed = expression_of(text);
  return parsed != nullptr ? expression(*parsed, text->text(), is_condition) : Words{printable(text->text())};
}

SUTRA_NOINLINE Wording::Words Wording::as_written(const Expression& written, std::string_view source) {
  const bool is_whole = written.form <= Form::call;
  return {printable(source_of(written, source)),
          is_whole ? Grip::word : (written.form <= Form::arithmetic ? Grip::sum : Grip::clause)};
}

SUTRA_NOINLINE bool Wording::stays_formula(const Expression& written) const {
  const auto& parts = written.parts;
  if (written.form == Form::arithmetic || written.form == Form::minus) return !is_short_sum(written);
  if (written.form == Form::choice || written.form == Form::fallback)
    return std::any_of(parts.begin(), parts.end(), has_clause);
  if (written.form != Form::call) return is_path(written) && !is_plain(written);
  const auto builtin = scopes_.builtin(scopes_.root(), written.text);
  if (!builtin || !well_formed(written, builtin)) return true;
  if (is_loop(*builtin)) return !is_plain(parts[0]) || has_clause(parts[1].parts[0]);
  const bool is_bounded = parts.size() == 2 && (builtin == Builtin::min || builtin == Builtin::max) &&
                          (is_plain(parts[0]) || is_plain(parts[1]));
  return !std::all_of(parts.begin(), parts.end(), is_bounded ? is_short_sum : is_plain);
}

SUTRA_NOINLINE std::optional<Wording::Words> Wording::idiom(const Expression& written, std::string_view source) const {
  if (const auto range = random_range(written))
    return Words{say(phrases::random_between, number_text(range->first), number_text(range->second)), Grip::phrase};
  const auto& parts = written.parts;
  if (written.form == Form::comparison && written.comparator == Comparator::less &&
      random_range(parts[0]) == std::pair(0.0, 1.0) && number_in(parts[1]).value_or(1) <= 0.9999)
    return Words{say(phrases::chance, number_text(*number_in(parts[1]) * 100)), Grip::comparison};
  if (written.form != Form::negation || stays_formula(parts[0])) return std::nullopt;
  const auto operand = [&](std::size_t index) {
    return expression(parts[0].parts[index], source).within(Grip::phrase);
  };
  const auto builtin = parts[0].form == Form::call ? find_builtin(parts[0].text) : std::nullopt;
  if (builtin == Builtin::has) return Words{say(phrases::absent, operand(0)), Grip::comparison};
  if (builtin == Builtin::in_state)
    return Words{say(phrases::out_of_state, printable(parts[0].parts[0].text)), Grip::comparison};
  if (parts[0].form == Form::contains) return Words{say(phrases::lacks, operand(0), operand(1)), Grip::comparison};
  return std::nullopt;
}

Wording::Words Wording::expression(const Expression& written, std::string_view source, bool is_condition) const {
  if (auto words = idiom(written, source)) return std::move(*words);
  if (stays_formula(written)) return as_written(written, source);
  const bool of_conditions = written.form == Form::all || written.form == Form::any || written.form == Form::negation ||
                             (written.form == Form::choice && is_condition);
  std::vector<Words> parts;
  if (written.form != Form::member && written.form != Form::index) {
    for (const Expression& part : written.parts) parts.push_back(expression(part, source, of_conditions));
  }
  return written.form == Form::choice && is_condition ? either(parts) : operation(written, parts, source);
}

/// `a ? b : c` where it is a condition.
SUTRA_NOINLINE Wording::Words Wording::either(const std::vector<Words>& parts) const {
  return joined({joined({parts[0], parts[1]}, true), joined({negated(parts[0]), parts[2]}, true)}, false);
}

SUTRA_NOINLINE Wording::Words Wording::operation(const Expression& written, const std::vector<Words>& parts,
                                                 std::string_view source) const {
  switch (written.form) {
    case Form::literal: {
      const bool hexadecimal = written.value.is_number() && lowered(source.substr(written.at, 2)) == "0x";
      return {hexadecimal ? "0x" + hex(written.value.bits, 1) : scalar(written.literal(), {})};
    }
    case Form::list: return {cat("[", listed(parts, Grip::sum), "]")};
    case Form::name: return {printable(written.text)};
    case Form::member:
    case Form::index: return {path(source_of(written, source))};
    case Form::call: return call(written, parts);
    case Form::lambda: return parts[0];
    case Form::minus: return {"-" + parts[0].within(Grip::word), Grip::product};
    case Form::negation: return negated(parts[0]);
    case Form::comparison:
    case Form::contains: {
      const Phrase& phrase = written.form == Form::contains
                                 ? phrases::contains
                                 : phrases::comparisons[static_cast<std::size_t>(written.comparator)];
      return {say(phrase, parts[0].within(Grip::phrase), parts[1].within(Grip::phrase)), Grip::comparison};
    }
    case Form::all:
    case Form::any: return joined(parts, written.form == Form::all);
    case Form::choice:
      return {say(phrases::choice, parts[0].within(Grip::any), parts[1].within(Grip::phrase),
                  parts[2].within(Grip::phrase)),
              Grip::clause};
    case Form::fallback: {
      const Grip first = written.parts[0].form == Form::fallback ? Grip::clause : Grip::phrase;
      return {say(phrases::fallback, parts[0].within(first), parts[1].within(Grip::phrase)), Grip::clause};
    }
    case Form::arithmetic: break;
  }
  if (written.arithmetic == Arithmetic::remainder)
    return {say(phrases::modulo, parts[0].within(Grip::word), parts[1].within(Grip::word)), Grip::phrase};
  constexpr std::array<std::string_view, 4> signs{" + ", " − ", " × ", " ÷ "};
  const bool sum = written.arithmetic <= Arithmetic::subtract;
  return {cat(parts[0].within(sum ? Grip::sum : Grip::product), signs[static_cast<std::size_t>(written.arithmetic)],
              parts[1].within(sum ? Grip::product : Grip::word)),
          sum ? Grip::sum : Grip::product};
}

Wording::Words Wording::call(const Expression& written, const std::vector<Words>& parts) const {
  const auto builtin = find_builtin(written.text);
  if (parts.size() == 2 && (builtin == Builtin::min || builtin == Builtin::max)) {
    const bool is_min = builtin == Builtin::min;
    const std::size_t bound = is_plain(written.parts[0]) ? 0 : 1;
    if (!is_plain(written.parts[1 - bound]))
      return {say(is_min ? phrases::capped : phrases::floored, parts[1 - bound].text, parts[bound].text), Grip::clause};
    return {say(is_min ? phrases::lesser : phrases::greater, parts[0].text, parts[1].text), Grip::phrase};
  }
  const Phrase& phrase = builtin == Builtin::random && !parts.empty() ? phrases::random_between : info(*builtin).phrase;
  if (is_loop(*builtin))
    return {say(phrase, parts[0].within(Grip::word), printable(written.parts[1].text), parts[1].within(Grip::all)),
            Grip::clause};
  if (info(*builtin).most == SIZE_MAX || builtin == Builtin::point)
    return {say(phrase, listed(parts, Grip::sum)), Grip::phrase};
  if (info(*builtin).takes == Takes::quoted_name)
    return {say(phrase, printable(written.parts[0].text)), Grip::comparison};
  const auto part = [&parts](std::size_t index) { return index < parts.size() ? parts[index].within(Grip::word) : ""; };
  return {say(phrase, part(0), part(1), part(2)),
          info(*builtin).gives == Gives::flag ? Grip::comparison : Grip::phrase};
}

}  // namespace sutra::detail
