// Nodes and transitions in words.
#include <algorithm>

#include "base/text.hpp"
#include "tools/explain/wording.hpp"

namespace sutra::detail {
namespace {

bool is_one(const JsonRef& count) { return count && count->cell.is_number() && count->cell.to_double() == 1; }

/// Whether a word of any expression in the value passes the test.
template <class F>
bool any_word(const Syntax& value, const F& test) {
  const Syntax* expression = expression_in(value);
  const std::string_view text = expression != nullptr && expression->is(Tag::string) ? expression->text() : "";
  for (auto end = text.begin(); end != text.end();) {
    const auto start = std::find_if(end, text.end(), is_word);
    end = std::find_if_not(start, text.end(), is_word);
    if (test(std::string_view(start, end))) return true;
  }
  return std::any_of(value.items().begin(), value.items().end(),
                     [&test](const Syntax& item) { return any_word(item, test); });
}

/// Text, or a list of lines, as one line.
std::string one_line(const Syntax& note) {
  Names lines;
  for (const Syntax& line : one_or_many(note)) {
    if (line.is(Tag::string)) lines.push_back(line.text());
  }
  std::string text = join(lines, " ");
  std::replace_if(text.begin(), text.end(), is_space, ' ');
  return printable(trimmed(text));
}

}  // namespace

bool is_check(const Node& node) {
  return node.kind == NodeKind::none && node.condition && node.then.empty() && node.otherwise.empty() && !node.has_else;
}

bool reads_own_writes(const Syntax& writes) {
  // A path is taken for its last word, which errs toward saying so.
  std::map<std::string_view, std::size_t> written;
  const auto last_word = [](const Syntax& member) {
    const Names steps = split_property(member.key.substr(0, member.key.find('[')));
    return steps.empty() ? member.key : steps.back();
  };
  for (const Syntax& member : writes.items()) ++written[last_word(member)];
  return std::any_of(writes.items().begin(), writes.items().end(), [&](const Syntax& member) {
    const std::string_view own = last_word(member);
    return any_word(member, [&](std::string_view word) {
      const auto found = written.find(word);
      return found != written.end() && found->second > (word == own ? 1U : 0U);
    });
  });
}

bool is_scored(const Node& node) {
  return node.kind == NodeKind::selector &&
         std::any_of(node.children.begin(), node.children.end(),
                     [](const Node& child) { return !child.is_passed_over() && child.get(Key::score); });
}

std::string Wording::comment(const Notes& notes) {
  std::vector<std::string> texts;
  for (const JsonRef& note : notes) {
    if (note->key == "comment" || note->key == "description") texts.push_back(one_line(*note));
  }
  std::erase(texts, "");
  return join(texts, " ");
}

std::string description_of(const Node& node, const Descriptions& descriptions) {
  const bool is_the_games = node.kind == NodeKind::task || node.kind == NodeKind::action;
  const auto found = is_the_games ? descriptions.find(node.name()) : descriptions.end();
  return found != descriptions.end() ? one_line({.cell = make_string(found->second), .key = {}}) : "";
}

std::string Wording::noted(const std::string& text, std::string_view note) const {
  return note.empty() ? text : say(phrases::noted, text, note);
}

std::string Wording::write(const JsonRef& member) const {
  return change(member->key, member->key, {member.source, expression_in(*member)}, member);
}

std::string Wording::modifier(const Record& written) const {
  const JsonRef& apply = written.get(Key::apply);
  const std::string text =
      say(phrases::modifier, change(written.text(Key::attribute), "value", formula_text(apply), apply));
  return written.get(Key::order) ? say(phrases::in_order, text, value(written.get(Key::order))) : text;
}

std::string Wording::composite(const Node& written) const {
  const bool scored = is_scored(written);
  const bool chooses = written.kind == NodeKind::selector;
  std::string text = say(scored ? phrases::by_score : info(written.kind).phrase);
  if (written.flag(Key::shuffle)) text = say(chooses ? phrases::any_that_works : phrases::shuffled);
  if (written.get(Key::weights)) text = say(phrases::weighted, text, value(written.get(Key::weights)));
  if (written.flag(Key::resume)) text = say(phrases::resumed, text);
  if (!written.flag(Key::reactive)) return text;
  text = say(chooses ? phrases::rechosen : phrases::reactive, text);
  if (scored && written.get(Key::bias)) text = say(phrases::biased, text, value(written.get(Key::bias)));
  return written.halts_after() ? say(phrases::halt_after, text) : text;
}

std::string Wording::timed(const Node& written) const {
  const Phrase* phrase = &info(written.kind).phrase;
  const std::string_view start = written.text(Key::started_by);
  if (start == "failure" || start == "end") phrase = start == "end" ? &phrases::after_end : &phrases::after_failure;
  const JsonRef& time = written.get(Key::seconds);
  std::string text = say(*phrase, time ? seconds(time, written.kind == NodeKind::every) : "?");
  if (written.flag(Key::stagger)) text = say(phrases::staggered, text);
  return written.get(Key::shared) ? say(phrases::shared, text, printable(written.text(Key::shared))) : text;
}

std::string Wording::chosen_name(const JsonRef& written) const {
  return is_computed(*written) ? say(phrases::named_by, value(written)) : printable(written->text());
}

std::string Wording::test(const Node& written, const Scope& scope) const {
  const Condition& tested = *written.condition;
  if (is_check(written) && tested.form == Condition::Form::constant)
    return say(tested.holds ? phrases::just_succeed : phrases::just_fail);
  const std::string text =
      say(is_check(written) ? phrases::check : info(NodeKind::branch).phrase, condition(tested, scope));
  return written.get(Key::recheck) && !written.flag(Key::recheck) ? say(phrases::tested_once, text) : text;
}

std::string Wording::title(const Record& written) const {
  std::vector<Words> parts;
  if (written.get(Key::score)) parts.push_back({say(phrases::score, formula(written.get(Key::score)))});
  if (written.flag(Key::main)) parts.push_back({say(phrases::main)});
  if (written.is_disabled()) parts.push_back({say(phrases::disabled)});
  const std::string name = printable(written.text(Key::name));
  const std::string rest = listed(parts, Grip::word);
  return name.empty() || rest.empty() ? name + rest : say(phrases::qualified, name, rest);
}

std::string Wording::titled(const Record& written, const std::string& text) const {
  const std::string heading = title(written);
  return heading.empty() ? text : say(phrases::definition, heading, text);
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
  std::string text = say(phrase, row_of(written.kind).shape == Expects::chosen_name ? chosen_name(written.subject)
                                                                                    : printable(written.name()));
  switch (written.kind) {
    case NodeKind::set: {
      std::vector<Words> writes;
      for (const Syntax& member : written.subject->items()) writes.push_back({write(written.subject.with(member))});
      text = writes.empty() ? say(phrases::nothing) : listed(writes, Grip::word);
      return reads_own_writes(*written.subject) ? say(phrases::qualified, text, say(phrases::at_once)) : text;
    }
    case NodeKind::sequence:
    case NodeKind::selector: return composite(written);
    case NodeKind::parallel: {
      if (written.main_child() != nullptr) return say(phrases::until_main);
      const JsonRef& quorum = written.get(Key::succeed);
      if (quorum && quorum->cell.is_number() && quorum->cell.to_double() != 1)
        return say(phrase, say(phrases::some_succeed, value(quorum)));
      return say(phrase,
                 say(!quorum || written.text(Key::succeed) == "all" ? phrases::all_succeed : phrases::one_succeeds));
    }
    case NodeKind::repeat:
    case NodeKind::retry:
      if (is_one(written.get(Key::times))) return say(phrases::once);
      if (written.get(Key::times)) return say(phrase, amount(written.get(Key::times)));
      return say(written.kind == NodeKind::repeat ? phrases::repeat_for_ever : phrases::retry_for_ever);
    case NodeKind::wait: return say(phrase, seconds(written.subject));
    case NodeKind::timeout:
    case NodeKind::cooldown:
    case NodeKind::every: return timed(written);
    case NodeKind::limit:
      if (is_one(written.get(Key::times))) return say(phrases::only_once);
      return say(phrase, written.get(Key::times) ? amount(written.get(Key::times)) : "?");
    case NodeKind::each:
      text = say(phrase, printable(written.name()), written.get(Key::in) ? amount(written.get(Key::in)) : "?");
      if (written.get(Key::index)) text = say(phrases::indexed, text, printable(written.text(Key::index)));
      return written.flag(Key::resume) ? say(phrases::resumed, text) : text;
    case NodeKind::slot: return written.children.empty() ? text : say(phrases::or_default, text);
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

std::string Wording::origins(const Edge& edge) const {
  std::vector<std::string> from;
  for (const Syntax& state : edge.from())
    from.push_back(state.text() == "*" ? say(phrases::any_state) : printable(state.text()));
  return join(from, say(phrases::disjunction));
}

std::string Wording::on_the_way(const Edge& edge) const {
  return say(phrases::on_the_way, origins(edge), printable(edge.text(Key::to)));
}

std::string Wording::transition(const Edge& edge, const Scope& scope) const {
  const std::string text =
      titled(edge, say(phrases::way, origins(edge), printable(edge.text(Key::to)), trigger(edge, scope)));
  return edge.condition ? say(phrases::guarded, text, condition(*edge.condition, scope)) : text;
}

std::string Wording::headline(const Node& written, const Scope& scope) const {
  if (!written.condition) return titled(written, node(written));
  const std::string guard = test(written, scope);
  return titled(written, written.kind == NodeKind::none ? guard : cat(guard, say(phrases::comma), node(written)));
}

}  // namespace sutra::detail
