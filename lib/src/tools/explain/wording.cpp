#include "tools/explain/wording.hpp"

#include "base/scope.hpp"
#include "base/text.hpp"

namespace sutra::detail {

using Form = Expression::Form;

std::string Wording::path(std::string_view dotted) const {
  const std::size_t dot = dotted.find('.');
  const std::string_view root = dot == std::string_view::npos ? "" : dotted.substr(0, dot);
  const std::string rest = printable(dotted.substr(dot + 1));
  if (root == "game") return say(phrases::of_game, rest);
  if (root == "options") return say(phrases::of_options, rest);
  if (root == "event") return say(phrases::of_event, rest);
  if (root == "clock") return say(phrases::of_clock, rest);
  return root == "entity" ? rest : printable(dotted);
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
    if (&part != parts.data()) words.text += say(all ? phrases::conjunction : phrases::disjunction);
    // A reader should not have to know that `and` binds tighter than `or`.
    words.text += part.grip == words.grip ? part.text : part.within(Grip::negation);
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
    case Condition::Form::expression: return expression_text(written.text);
    case Condition::Form::text:
      if (looks_like_expression(written.text->text()) &&
          scopes_.find(scope, Table::conditions, written.text->text()).entry == nullptr)
        return expression_text(written.text);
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

std::string Wording::seconds(const JsonRef& written) const {
  const bool one = written->cell.is_number() && written->cell.to_double() == 1;
  return say(one ? phrases::second : phrases::seconds, value_words(written, {}).within(Grip::word));
}

SUTRA_NOINLINE Wording::Words Wording::expression_text(const JsonRef& text) const {
  const Expression* parsed = expression_of(text);
  return parsed != nullptr ? expression(*parsed, text->text()) : Words{printable(text->text())};
}

Wording::Words Wording::expression(const Expression& written, std::string_view source) const {
  std::vector<Words> parts;
  if (written.form != Form::member && written.form != Form::index) {
    for (const Expression& part : written.parts) parts.push_back(expression(part, source));
  }
  return operation(written, parts, source);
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
    case Form::index: {
      std::string_view text = source.substr(written.begin, written.end - written.begin);
      while (text.starts_with('(') && text.ends_with(')')) text = trimmed(text.substr(1, text.size() - 2));
      return {path(text)};
    }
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
  const auto builtin = scopes_.builtin(scopes_.root(), written.text);
  if (!builtin || !well_formed(written, builtin))
    return {cat(printable(written.text), "(", listed(parts, Grip::sum), ")")};
  const Phrase& phrase = builtin == Builtin::random && !parts.empty() ? phrases::random_between : info(*builtin).phrase;
  if (is_loop(*builtin))
    return {say(phrase, parts[0].within(Grip::word), printable(written.parts[1].text), parts[1].within(Grip::negation)),
            Grip::clause};
  if (info(*builtin).most == SIZE_MAX || builtin == Builtin::point)
    return {say(phrase, listed(parts, Grip::sum)), Grip::phrase};
  if (info(*builtin).takes == Takes::state_name)
    return {say(phrase, printable(written.parts[0].text)), Grip::comparison};
  const auto part = [&parts](std::size_t index) { return index < parts.size() ? parts[index].within(Grip::word) : ""; };
  return {say(phrase, part(0), part(1), part(2)),
          info(*builtin).gives == Gives::flag ? Grip::comparison : Grip::phrase};
}

std::string Wording::composite(const Node& written) const {
  const bool scored = written.kind == NodeKind::selector &&
                      std::any_of(written.children.begin(), written.children.end(),
                                  [](const Node& child) { return !child.is_passed_over() && child.get(Key::score); });
  std::string text = say(scored ? phrases::by_score : info(written.kind).phrase);
  if (written.flag(Key::shuffle)) text = say(phrases::shuffled, text);
  if (written.get(Key::weights)) text = say(phrases::weighted, text, value(written.get(Key::weights)));
  if (!written.flag(Key::reactive)) return text;
  text = say(scored ? phrases::rescored : phrases::reactive, text);
  if (scored && written.get(Key::bias)) text = say(phrases::biased, text, value(written.get(Key::bias)));
  return written.halts_after() ? say(phrases::halt_after, text) : text;
}

std::string Wording::chosen_name(const JsonRef& written) const {
  return is_computed(*written) ? cat("(", value(written), ")") : printable(written->text());
}

std::string Wording::test(const Node& written, const Scope& scope) const {
  const std::string text = say(info(NodeKind::branch).phrase, condition(*written.condition, scope));
  return written.get(Key::recheck) && !written.flag(Key::recheck) ? say(phrases::tested_once, text) : text;
}

std::string Wording::title(const Record& written) const {
  std::vector<Words> parts;
  if (written.get(Key::name)) parts.push_back({printable(written.text(Key::name))});
  if (written.get(Key::score)) parts.push_back({say(phrases::score, formula(written.get(Key::score)))});
  if (written.is_disabled()) parts.push_back({say(phrases::disabled)});
  return listed(parts, Grip::word);
}

std::vector<std::string> Wording::outputs(const Node& written) const {
  std::vector<std::string> all;
  if (!written.get(Key::out)) return all;
  for (const Syntax& output : written.get(Key::out)->items())
    all.push_back(say(phrases::output, printable(output.key), path(output.text())));
  return all;
}

std::string Wording::node(const Node& written) const {
  const Phrase& phrase = info(written.kind).phrase;
  std::string text = say(phrase, info(written.kind).expects == Expects::chosen_name ? chosen_name(written.subject)
                                                                                    : printable(written.name()));
  switch (written.kind) {
    case NodeKind::set: {
      std::vector<Words> writes;
      for (const Syntax& write : written.subject->items())
        writes.push_back({say(phrase, path(write.key), value(written.subject.with(write), write.key))});
      return writes.empty() ? say(phrases::nothing) : listed(writes, Grip::word);
    }
    case NodeKind::sequence:
    case NodeKind::selector: return composite(written);
    case NodeKind::parallel: {
      const JsonRef& quorum = written.get(Key::succeed);
      if (quorum && quorum->cell.is_number() && quorum->cell.to_double() != 1)
        return say(phrase, say(phrases::some_succeed, value(quorum)));
      return say(phrase,
                 say(!quorum || written.text(Key::succeed) == "all" ? phrases::all_succeed : phrases::one_succeeds));
    }
    case NodeKind::repeat:
    case NodeKind::retry:
      if (written.get(Key::times)) return say(phrase, value_words(written.get(Key::times), {}).within(Grip::word));
      return say(written.kind == NodeKind::repeat ? phrases::repeat_for_ever : phrases::retry_for_ever);
    case NodeKind::wait: return say(phrase, seconds(written.subject));
    case NodeKind::timeout:
    case NodeKind::cooldown:
    case NodeKind::every:
      text = say(phrase, written.get(Key::seconds) ? seconds(written.get(Key::seconds)) : "?");
      if (written.flag(Key::stagger)) text = say(phrases::staggered, text);
      if (written.get(Key::shared)) text = say(phrases::shared, text, printable(written.text(Key::shared)));
      if (written.text(Key::started_by) == "failure") return say(phrases::after_failure, text);
      return written.text(Key::started_by) == "end" ? say(phrases::after_end, text) : text;
    case NodeKind::limit:
      return say(phrase, written.get(Key::times) ? value_words(written.get(Key::times), {}).within(Grip::word) : "?");
    case NodeKind::each:
      return say(phrase, printable(written.name()), written.get(Key::in) ? formula(written.get(Key::in)) : "?");
    case NodeKind::attach:
      if (!written.id().empty())
        text = say(phrases::as_id, text, printable(written.id()));
      else if (const JsonRef& id = written.get(Key::id); id && is_computed(*id))
        text = say(phrases::as_id, text, chosen_name(id));
      return written.get(Key::duration) ? say(phrases::lasting, text, seconds(written.get(Key::duration))) : text;
    case NodeKind::none:
    case NodeKind::action:
    case NodeKind::map:
    case NodeKind::subtree:
    case NodeKind::task:
    case NodeKind::invert:
    case NodeKind::succeed:
    case NodeKind::fail:
    case NodeKind::emit:
    case NodeKind::consume:
    case NodeKind::go_to:
    case NodeKind::detach:
    case NodeKind::await:
    case NodeKind::slot:
    case NodeKind::finally:
    case NodeKind::branch: break;
  }
  return text;
}

std::string Wording::trigger(const Edge& edge, const Scope& scope) const {
  if (edge.when) return say(phrases::way_when, condition(*edge.when, scope));
  if (edge.get(Key::after)) return say(phrases::way_after, seconds(edge.get(Key::after)));
  if (edge.text(Key::ended) == "success") return say(phrases::way_succeeded);
  if (edge.get(Key::ended)) return say(edge.text(Key::ended) == "failure" ? phrases::way_failed : phrases::way_ended);
  return edge.get(Key::on) ? say(phrases::handler, printable(edge.text(Key::on))) : say(phrases::way_asked);
}

}  // namespace sutra::detail
