#include "tools/explain/prose.hpp"

#include <algorithm>

#include "base/scope.hpp"
#include "base/text.hpp"
#include "tools/explain/wording.hpp"

namespace sutra::detail {
namespace {

class ProseWriter {
 public:
  ProseWriter(const Scopes& scopes, Language language, std::size_t indent)
      : words_(scopes, language), indent_(indent), scope_(&scopes.root()) {}

  std::string write() {
    block(*scope_, 0);
    return std::move(out_);
  }

 private:
  void line(std::size_t level, std::string_view text) {
    if (std::exchange(gap_, false) && !out_.empty()) out_ += '\n';
    out_.append(level * indent_, ' ').append(text) += '\n';
  }

  template <class... Parts>
  SUTRA_NOINLINE void say(std::size_t level, const Phrase& phrase, const Parts&... parts) {
    line(level, words_.say(phrase, printable(parts)...));
  }

  SUTRA_NOINLINE void member_line(std::string_view key, const JsonRef& value, std::size_t level) {
    line(level, words_.say(phrases::definition, printable(key), words_.value(value, key)));
  }

  void member(std::string_view key, const JsonRef& value, std::size_t level) {
    if (!value->is(Tag::object) || value->items().empty() || expression_in(*value) != nullptr || is_supplied(*value))
      return member_line(key, value, level);
    say(level, phrases::headings[0], key);
    members(value, level + 1);
  }

  void members(const JsonRef& object, std::size_t level) {
    if (!object) return;
    for (const Syntax& each : object->items()) member(each.key, object.with(each), level);
  }

  SUTRA_NOINLINE void writes(const JsonRef& object, std::size_t level) {
    if (object->items().empty()) say(level, phrases::nothing);
    for (const Syntax& write : object->items()) {
      line(level,
           words_.say(info(NodeKind::set).phrase, words_.path(write.key), words_.value(object.with(write), write.key)));
    }
  }

  SUTRA_NOINLINE void own_line(const Node& node, std::size_t level) {
    if (node.kind == NodeKind::set) return writes(node.subject, level);
    line(level, words_.node(node));
    for (const Key key : {Key::data, Key::options}) {
      if (info(node.kind).keys.has(key)) members(node.get(key), level + 1);
    }
    for (const std::string& output : words_.outputs(node)) line(level + 1, output);
  }

  SUTRA_NOINLINE void if_line(const Node& node, std::size_t level) { line(level, words_.test(node, *scope_)); }

  /// Says whether it has one.
  SUTRA_NOINLINE bool title_line(const Node& node, std::size_t level) {
    const std::string title = words_.title(node);
    if (!title.empty()) line(level, words_.say(phrases::headings[0], title));
    return !title.empty();
  }

  /// Under a composite each child counts as one, so a child that takes several lines gets a heading.
  void nodes(const Nodes& list, std::size_t level, bool counted = false) {
    for (const Node& each : list) {
      const bool several = each.kind == NodeKind::map
                               ? each.condition || !each.then.empty()
                               : !each.condition && (!each.then.empty() || !each.finally.empty() ||
                                                     (each.kind == NodeKind::set && each.subject->items().size() > 1));
      const bool titled = title_line(each, level);
      if (!titled && counted && several) say(level, info(NodeKind::none).phrase);
      node(each, titled || (counted && several) ? level + 1 : level);
    }
  }

  void node(const Node& written, std::size_t level) {
    if (written.kind == NodeKind::map) own_line(written, level);
    if (written.condition) if_line(written, level);
    const std::size_t inner = written.condition ? level + 1 : level;
    if (written.kind != NodeKind::none && written.kind != NodeKind::map) own_line(written, inner);
    nodes(written.children, inner + 1,
          info(written.kind).children == Children::in_turn || info(written.kind).children == Children::together);
    for (const Filling& slot : written.slots) {
      say(inner + 1, phrases::filling, slot.name());
      nodes(slot.nodes, inner + 2);
    }
    nodes(written.then, inner);
    if (!written.finally.empty()) say(inner, info(NodeKind::finally).phrase);
    nodes(written.finally, inner + 1);
    if (!written.condition || !written.has_else) return;
    if (written.then.empty() && (written.kind == NodeKind::none || written.kind == NodeKind::map))
      say(inner, phrases::nothing);
    say(level, phrases::otherwise);
    if (written.otherwise.empty()) say(inner, phrases::nothing);
    nodes(written.otherwise, inner);
  }

  SUTRA_NOINLINE void settings(const Block& written, std::size_t level) {
    if (written.strict) say(level, phrases::strict);
    if (written.history) say(level, phrases::history);
    for (const auto& [values, heading] :
         {std::pair(&written.options, &phrases::options), std::pair(&written.variables, &phrases::variables),
          std::pair(&written.defaults, &phrases::defaults)}) {
      if (!values->empty()) say(level, *heading);
      for (const auto& [name, value] : *values) member(name, value, level + 1);
    }
    for (const auto& [name, attribute] : written.attributes) {
      std::string text = words_.say(phrases::attribute, printable(name));
      for (const auto& [key, phrase] :
           {std::pair(Key::base, &phrases::with_base), std::pair(Key::derive, &phrases::derived),
            std::pair(Key::min, &phrases::at_least), std::pair(Key::max, &phrases::at_most)}) {
        if (attribute.get(key)) text = words_.say(*phrase, text, words_.formula(attribute.get(key)));
      }
      line(level, attribute.flag(Key::clamp_base) ? words_.say(phrases::clamped_base, text) : text);
    }
    for (const Record& use : written.use) {
      const std::string text = words_.say(phrases::use, printable(use.text(Key::name)));
      line(level, use.text(Key::id).empty() ? text : words_.say(phrases::as_id, text, printable(use.text(Key::id))));
      members(use.get(Key::options), level + 1);
    }
    for (const Record& modifier : written.modifiers) {
      const std::string text = words_.say(phrases::modifier, printable(modifier.text(Key::attribute)),
                                          words_.formula(modifier.get(Key::apply)));
      line(level, modifier.get(Key::order) ? words_.say(phrases::in_order, text, words_.value(modifier.get(Key::order)))
                                           : text);
    }
  }

  SUTRA_NOINLINE void transitions(const Block& written, std::size_t level) {
    for (const Edge& edge : written.transitions) {
      std::vector<std::string> from;
      for (const Syntax& state : edge.from())
        from.push_back(state.text() == "*" ? words_.say(phrases::any_state) : printable(state.text()));
      std::string text = words_.say(phrases::way, join(from, words_.say(phrases::disjunction)),
                                    printable(edge.text(Key::to)), words_.trigger(edge, *scope_));
      if (const std::string title = words_.title(edge); !title.empty())
        text = words_.say(phrases::definition, title, text);
      line(level,
           edge.condition ? words_.say(phrases::guarded, text, words_.condition(*edge.condition, *scope_)) : text);
    }
  }

  /// Says whether that was all of it.
  SUTRA_NOINLINE bool short_definition(const Entry& entry, std::size_t level) {
    const Definition& defined = *entry.definition;
    std::string meaning;
    if (defined.condition) meaning = words_.condition(*defined.condition, *scope_);
    if (defined.declared) meaning = words_.say(phrases::supplied);
    std::string name = printable(entry.name);
    if (!defined.declared && entry.table == Table::values) meaning = words_.formula(defined.at);
    if (!defined.declared && entry.table == Table::functions) {
      name += cat("(", join(defined.parameters(), ", "), ")");
      meaning = words_.formula(defined.returns());
    }
    if (defined.in_other_file) {
      const auto [first, fresh] = files_.try_emplace(defined.block.get(), entry.name);
      if (!fresh) meaning = words_.say(phrases::as_above, printable(first->second));
    }
    std::string heading = words_.say(phrases::headings[static_cast<std::size_t>(entry.table)], name);
    if (!meaning.empty() && heading.back() == ':') heading += ' ';
    line(level, heading + meaning);
    if (meaning.empty() && entry.table == Table::maps) writes(defined.at, level + 1);
    return !meaning.empty() || entry.inner == nullptr;
  }

  void block(const Scope& scope, std::size_t level) {
    const Override inner(scope_, &scope);
    const Block& written = *scope.block;
    const std::size_t start = out_.size();
    const bool only_tree = written.lifetime_key().empty();
    settings(written, level);
    for (const Phase phase : all_phases) {
      if (!written.lists[phase].empty() && !only_tree) say(level, phrases::phases[static_cast<std::size_t>(phase)]);
      nodes(written.lists[phase], only_tree ? level : level + 1);
    }
    for (const auto& [name, list] : written.handlers) {
      say(level, phrases::handler, name);
      nodes(list, level + 1);
    }
    const std::string_view initial = written.initial ? written.initial->text() : "";
    for (const bool first : {true, false}) {
      for (const auto& [name, state] : scope.states) {
        if ((name == initial) != first) continue;
        say(level, first ? phrases::first_state : phrases::state, name);
        block(*state, level + 1);
      }
    }
    transitions(written, level);
    if (out_.size() == start && level == 0) say(level, phrases::nothing);

    gap_ = level == 0;
    for (const Table table : all_tables) {
      for (const auto& [name, entry] : scope.entries[table]) {
        gap_ = gap_ || (level == 0 && entry.inner != nullptr);
        if (!short_definition(entry, level)) block(*entry.inner, level + 1);
      }
    }
  }

  Wording words_;
  std::size_t indent_;
  const Scope* scope_;
  std::string out_;
  bool gap_ = false;
  std::map<const Block*, std::string_view> files_;
};

}  // namespace

std::string write_prose(const Block& root, Language language, std::size_t indent) {
  Arena paths;
  Report ignored;
  const Scopes scopes(root, nullptr, paths, ignored, Scopes::Included::at_once);
  return ProseWriter(scopes, language, std::min<std::size_t>(indent, 16)).write();
}

}  // namespace sutra::detail
