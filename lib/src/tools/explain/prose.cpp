#include "tools/explain/prose.hpp"

#include <algorithm>
#include <sutra/limits.hpp>

#include "base/scope.hpp"
#include "base/text.hpp"
#include "tools/explain/wrapping.hpp"

namespace sutra::detail {
namespace {

/// Which nodes can be running, by the rules as they are written.
class SlowNodes {
 public:
  explicit SlowNodes(const Scopes& scopes) : scopes_(scopes) {}

  bool takes_time(const Node& node, const Scope& scope) {
    const auto [known, is_new] = known_.try_emplace(&node, false);
    if (is_new && !node.is_disabled() && depth_ <= limits::depth) {
      const Override deeper(depth_, depth_ + 1);
      known->second = own_work_takes_time(node, scope) || any_of(node.then, scope) || any_of(node.otherwise, scope);
    }
    return known->second;
  }

  bool own_work_takes_time(const Node& node, const Scope& scope) {
    if (info(node.kind).pace == Pace::takes_time || any_of(node.children, scope)) return true;
    for (const Filling& slot : node.slots) {
      if (any_of(slot.nodes, scope)) return true;
    }
    const Entry* called =
        node.kind == NodeKind::subtree ? scopes_.find(scope, Table::subtrees, node.name()).entry : nullptr;
    return called != nullptr && called->inner != nullptr &&
           any_of(called->inner->block->lists[Phase::tree], *called->inner);
  }

 private:
  bool any_of(const Nodes& list, const Scope& scope) {
    return std::any_of(list.begin(), list.end(), [&](const Node& each) { return takes_time(each, scope); });
  }

  const Scopes& scopes_;
  std::map<const Node*, bool> known_;
  std::size_t depth_ = 0;
};

class ProseWriter {
 public:
  ProseWriter(const Wording& words, const Scope& scope, std::size_t indent)
      : words_(words), slow_(words.scopes()), indent_(indent), scope_(&scope) {}

  std::string write() {
    block(*scope_, 0);
    gap_ = true;
    if (!supplied_.empty())
      line(0, words_.say(phrases::all_supplied,
                         join(Names(supplied_.begin(), supplied_.end()), words_.say(phrases::comma))));
    return std::move(out_);
  }

  std::string write(const Node& one) {
    titled_node(one, 0);
    return std::move(out_);
  }

  std::vector<ProseLine> setting_lines(const Block& written) {
    lines_.emplace();
    settings(written, 0);
    return std::move(*lines_);
  }

  std::vector<ProseLine> definition_lines(const std::set<const Block*>& shown) {
    lines_.emplace();
    unshown_parts(*scope_, 0, shown);
    return std::move(*lines_);
  }

 private:
  void unshown_parts(const Scope& scope, std::size_t level, const std::set<const Block*>& shown) {
    const Override inner(scope_, &scope);
    for (const Table table : all_tables) {
      for (const auto& [name, entry] : scope.entries[table]) {
        const std::size_t before = lines_->size();
        if (short_definition(entry, level)) continue;
        if (!shown.contains(entry.inner->block)) {
          block(*entry.inner, level + 1);
          continue;
        }
        if (table == Table::subtrees) settings(*entry.inner->block, level + 1);
        unshown_parts(*entry.inner, level + 1, shown);
        if (lines_->size() == before + 1) lines_->pop_back();
      }
    }
    for (const auto& [name, state] : scope.states) {
      const std::size_t before = lines_->size();
      say(level, phrases::state, name);
      unshown_parts(*state, level + 1, shown);
      if (lines_->size() == before + 1) lines_->pop_back();
    }
  }

  void line(std::size_t level, const std::string& text) {
    constexpr std::size_t width = 100;
    constexpr std::size_t narrowest = 60;
    constexpr std::size_t hanging = 4;
    const std::string said = std::exchange(is_meanwhile_, false) ? words_.say(phrases::meanwhile, text) : text;
    if (lines_)
      return lines_->push_back({level, std::exchange(marker_, {}) + words_.noted(said, std::exchange(note_, {}))});
    if (std::exchange(gap_, false) && !out_.empty()) out_ += '\n';
    const std::size_t margin = margin_ + level * indent_;
    std::vector<std::string> parts = wrapped(said, width - std::min(margin, width - narrowest));
    parts.back() = words_.noted(parts.back(), std::exchange(note_, {}));
    out_.append(margin - marker_.size(), ' ').append(std::exchange(marker_, {}));
    // Deeper than the nodes below it, so that it is not taken for one of them.
    for (const std::string& part : parts)
      out_.append(&part == parts.data() ? 0 : margin + indent_ + hanging, ' ').append(part) += '\n';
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
    const bool at_once = reads_own_writes(*object);
    if (at_once) say(level, phrases::at_once);
    for (const Syntax& each : object->items()) line(at_once ? level + 1 : level, words_.write(object.with(each)));
  }

  SUTRA_NOINLINE void own_line(const Node& node, std::size_t level) {
    if (node.kind == NodeKind::set) return writes(node.subject, level);
    if (node.kind == NodeKind::subtree || node.kind == NodeKind::map) called_.insert(printable(node.name()));
    if (const std::string described = words_.description(node);
        !described.empty() && described_.insert(node.name()).second)
      note_ = note_.empty() ? described : words_.noted(note_, described);
    line(level, words_.node(node));
    for (const Key key : {Key::data, Key::options}) {
      if (takes_key(node.kind, key)) members(node.get(key), level + 1);
    }
    for (const std::string& output : words_.outputs(node)) line(level + 1, output);
  }

  /// Says whether it has one.
  SUTRA_NOINLINE bool title_line(const Node& node, std::size_t level) {
    const std::string comment = Wording::comment(node.notes);
    if (node.is_remark() && !comment.empty()) line(level, words_.say(phrases::note, comment));
    if (node.is_remark()) return false;
    note_ = comment;
    const std::string title = words_.title(node);
    if (!title.empty()) line(level, comment.empty() ? words_.say(phrases::headings[0], title) : title);
    return !title.empty();
  }

  void titled_node(const Node& written, std::size_t level) {
    const bool titled = title_line(written, level);
    if (!written.is_remark()) node(written, titled ? level + 1 : level);
  }

  /// A list does not wait for a node to end, and lines one below another would say that it does.
  void nodes(const Nodes& list, std::size_t level) {
    bool follows_slow = false;
    for (const Node& each : list) {
      is_meanwhile_ = is_meanwhile_ || (follows_slow && !each.is_passed_over());
      titled_node(each, level);
      follows_slow = follows_slow || (&each != &list.back() && slow_.takes_time(each, *scope_));
    }
  }

  /// Gives the margin of all the lines of this child of a composite.
  SUTRA_NOINLINE std::size_t mark(const Node& child, bool is_ordered, std::size_t& number) {
    if (!child.is_remark()) marker_ = is_ordered && !child.is_disabled() ? std::to_string(++number) + ". " : "- ";
    return margin_ + marker_.size();
  }

  void children(const Node& parent, std::size_t level) {
    const Children how = info(parent.kind).children;
    if (how != Children::in_turn && how != Children::together) return nodes(parent.children, level);
    const bool is_ordered = how == Children::in_turn && !parent.flag(Key::shuffle) && !is_scored(parent);
    std::size_t number = 0;
    for (const Node& child : parent.children) {
      const Override margin(margin_, mark(child, is_ordered, number));
      titled_node(child, level);
    }
  }

  static bool is_bare(const Node& node) {
    return node.notes.empty() && node.finally.empty() && !node.get(Key::name) && !node.get(Key::score) &&
           !node.flag(Key::main) && !node.is_disabled();
  }
  static bool always_holds(const Node& node) {
    return node.condition->form == Condition::Form::constant && node.condition->holds;
  }
  static bool has_work(const Node& node) {
    return (node.kind != NodeKind::none && node.kind != NodeKind::map) || !node.then.empty() || !node.finally.empty();
  }

  /// Says whether the node is a `retry` of a check, and is written.
  SUTRA_NOINLINE bool wait_line(const Node& node, std::size_t level) {
    if (node.kind != NodeKind::retry || node.get(Key::times) || node.children.size() != 1) return false;
    const Node& check = node.children.front();
    if (!is_check(check) || !is_bare(check)) return false;
    line(level, words_.say(phrases::wait_until, words_.condition(*check.condition, *scope_)));
    return true;
  }

  static void add_slots(const Nodes& list, const Node& call, std::vector<const Filling*>& into) {
    for (const Node& node : list) {
      const Filling* filling = node.kind == NodeKind::slot ? call.filling(node.name()) : nullptr;
      if (filling != nullptr && std::find(into.begin(), into.end(), filling) == into.end()) into.push_back(filling);
      each_list(node, [&](std::string_view /*key*/, const Nodes& inner) { add_slots(inner, call, into); });
    }
  }

  /// A call's slots, as its subtree comes to them.
  [[nodiscard]] SUTRA_NOINLINE std::vector<const Filling*> in_order_of_use(const Node& call) const {
    std::vector<const Filling*> slots;
    const Entry* called =
        call.slots.size() > 1 ? words_.scopes().find(*scope_, Table::subtrees, call.name()).entry : nullptr;
    if (called != nullptr && called->inner != nullptr) add_slots(called->inner->block->lists[Phase::tree], call, slots);
    const std::set<const Filling*> placed(slots.begin(), slots.end());
    for (const Filling& slot : call.slots) {
      if (!placed.contains(&slot)) slots.push_back(&slot);
    }
    return slots;
  }

  void work(const Node& written, std::size_t level) {
    if (written.kind != NodeKind::none && written.kind != NodeKind::map && !wait_line(written, level)) {
      own_line(written, level);
      children(written, level + 1);
    }
    for (const Filling* slot : in_order_of_use(written)) {
      say(level + 1, phrases::filling, slot->name());
      nodes(slot->nodes, level + 2);
    }
    const bool is_empty =
        written.kind == NodeKind::none && !is_check(written) &&
        std::all_of(written.then.begin(), written.then.end(), [](const Node& each) { return each.is_remark(); });
    if (is_empty) say(level, phrases::nothing);
    const bool waits = !written.then.empty() && written.kind != NodeKind::none && written.kind != NodeKind::map &&
                       (info(written.kind).fails != Ends::never || slow_.own_work_takes_time(written, *scope_));
    if (waits) say(level, phrases::afterwards);
    nodes(written.then, waits ? level + 1 : level);
    if (!written.finally.empty()) say(level, info(NodeKind::finally).phrase);
    nodes(written.finally, level + 1);
  }

  SUTRA_NOINLINE void if_line(const Node& node, std::size_t level, bool follows_else) {
    const bool never_holds =
        node.condition->form == Condition::Form::constant && !node.condition->holds && !is_check(node);
    const std::string text = never_holds ? words_.say(phrases::never_run) : words_.test(node, *scope_);
    line(level, follows_else ? words_.say(phrases::otherwise_if, text) : text);
  }

  SUTRA_NOINLINE void unless_line(const Node& node, std::size_t level) {
    line(level, words_.say(phrases::unless, words_.condition(*node.condition, *scope_)));
  }

  /// An `else` that holds one more `if` stays at its level, so a chain of them reads down the page.
  void node(const Node& written, std::size_t level, bool follows_else = false) {
    if (written.kind == NodeKind::map) own_line(written, level);
    const bool is_map = written.kind == NodeKind::map;
    if (!written.condition || (always_holds(written) && (has_work(written) || is_map || !written.otherwise.empty()))) {
      work(written, level);
      if (!written.condition || written.otherwise.empty()) return;
      say(level, phrases::never_run);
    } else if (!has_work(written) && !written.otherwise.empty()) {
      unless_line(written, level);
    } else if (is_map && !has_work(written) && !written.has_else) {
      line(level, words_.say(phrases::check, words_.condition(*written.condition, *scope_)));
    } else {
      if_line(written, level, follows_else);
      work(written, level + 1);
      if (!written.has_else) return;
      const Node* next = written.otherwise.size() == 1 ? &written.otherwise.front() : nullptr;
      if (next != nullptr && next->condition && next->condition->form != Condition::Form::constant && is_bare(*next) &&
          next->kind != NodeKind::map && has_work(*next))
        return node(*next, level, true);
      say(level, phrases::otherwise);
      if (written.otherwise.empty()) say(level + 1, phrases::nothing);
    }
    nodes(written.otherwise, level + 1);
  }

  SUTRA_NOINLINE void settings(const Block& written, std::size_t level) {
    if (written.base.path) say(level, phrases::extends, written.base.path->text());
    if (written.strict) say(level, phrases::strict);
    if (written.history != History::none)
      say(level, written.history == History::deep ? phrases::deep_history : phrases::history);
    const auto table = [&](const ByName<JsonRef>& values, const Phrase& heading, const auto& belongs) {
      bool is_first = true;
      for (const auto& [name, value] : values) {
        if (!belongs(name)) continue;
        if (std::exchange(is_first, false)) say(level, heading);
        member(name, value, level + 1);
      }
    };
    const auto all = [](const std::string& /*name*/) { return true; };
    table(written.options, phrases::options, all);
    table(written.variables, phrases::variables,
          [&](const std::string& name) { return !written.memory.contains(name); });
    table(written.variables, phrases::memory, [&](const std::string& name) { return written.memory.contains(name); });
    table(written.defaults, phrases::defaults, all);
    for (const auto& [name, attribute] : written.attributes) {
      std::string text = words_.say(phrases::attribute, printable(name));
      for (const auto& [key, phrase] :
           {std::pair(Key::base, &phrases::with_base), std::pair(Key::derive, &phrases::derived),
            std::pair(Key::min, &phrases::at_least), std::pair(Key::max, &phrases::at_most)}) {
        if (attribute.get(key)) text = words_.say(*phrase, text, words_.formula(attribute.get(key)));
      }
      line(level, clamps_base(attribute) ? text : words_.say(phrases::unclamped_base, text));
    }
    for (const Record& use : written.use) {
      if (lines_ && !use.get(Key::options)) continue;
      const std::string text = words_.say(phrases::use, printable(use.text(Key::name)));
      line(level, use.text(Key::id).empty() ? text : words_.say(phrases::as_id, text, printable(use.text(Key::id))));
      members(use.get(Key::options), level + 1);
    }
    for (const Record& modifier : written.modifiers)
      line(level, words_.noted(words_.modifier(modifier), Wording::comment(modifier.notes)));
  }

  SUTRA_NOINLINE void transitions(const Block& written, std::size_t level) {
    for (const Edge& edge : written.transitions) {
      line(level, words_.noted(words_.transition(edge, *scope_), Wording::comment(edge.notes)));
      nodes(edge.actions, level + 1);
    }
  }

  SUTRA_NOINLINE void state_line(std::string_view name, const Block& state, bool is_first, std::size_t level) {
    note_ = Wording::comment(state.notes);
    say(level, is_first ? phrases::first_state : phrases::state, name);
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
    if (const std::string about = meaning.empty() && defined.block ? Wording::comment(defined.block->notes) : "";
        !about.empty())
      line(level + 1, words_.say(phrases::note, about));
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
        state_line(name, *state->block, first, level);
        block(*state, level + 1);
      }
    }
    transitions(written, level);
    if (out_.size() == start && level == 0) say(level, phrases::nothing);

    gap_ = level == 0;
    definitions(scope, level);
  }

  /// Whether the text so far speaks of it. The game may attach any behavior.
  bool is_used(const Entry& entry) {
    if (entry.table == Table::behaviors) return true;
    const std::string name = printable(entry.name);
    if (entry.table == Table::subtrees || entry.table == Table::maps) return called_.contains(name);
    // Chinese and Japanese put no space around a name.
    const auto is_plain = [](char c) { return is_ascii(c) && is_word(c); };
    if (!std::all_of(name.begin(), name.end(), is_plain)) return out_.find(name) != std::string::npos;
    for (auto end = out_.begin() + static_cast<std::ptrdiff_t>(std::exchange(read_to_, out_.size()));
         end != out_.end();) {
      const auto start = std::find_if(end, out_.end(), is_plain);
      words_said_.emplace(start, end = std::find_if_not(start, out_.end(), is_plain));
    }
    return words_said_.contains(name);
  }

  /// A library may hold much that these rules do not use, so what is included comes last, and only if it is used.
  SUTRA_NOINLINE void definitions(const Scope& scope, std::size_t level) {
    const auto write = [&](const Entry& entry) {
      if (entry.definition->declared && !lines_) return void(supplied_.insert(printable(entry.name)));
      gap_ = gap_ || (level == 0 && entry.inner != nullptr);
      if (!short_definition(entry, level)) block(*entry.inner, level + 1);
      gap_ = gap_ || (level == 0 && entry.inner != nullptr);
    };
    std::vector<const Entry*> included;
    for (const Table table : all_tables) {
      for (const auto& [name, entry] : scope.entries[table])
        lines_ || scope.block->definitions[table].contains(name) ? write(entry) : included.push_back(&entry);
    }
    for (bool has_grown = true; has_grown;) {
      has_grown = false;
      for (const Entry*& entry : included) {
        if (entry == nullptr || !is_used(*entry)) continue;
        write(*std::exchange(entry, nullptr));
        has_grown = true;
      }
    }
  }

  const Wording& words_;
  SlowNodes slow_;
  std::size_t indent_;
  const Scope* scope_;
  std::string out_;
  std::optional<std::vector<ProseLine>> lines_;  // If set, lines go here and not to `out_`.
  std::size_t margin_ = 0;                       // What the numbers of the steps around add to the indentation.
  // For the next line.
  std::string marker_;
  std::string note_;
  bool is_meanwhile_ = false;
  bool gap_ = false;
  std::map<const Block*, std::string_view> files_;
  std::set<std::string_view> described_;  // What the game says of a task or an action is said once.
  std::set<std::string> supplied_;
  std::set<std::string> called_;
  std::set<std::string> words_said_;
  std::size_t read_to_ = 0;  // Where in `out_` those end.
};

}  // namespace

std::string write_prose(const Block& root, Language language, std::size_t indent, const Descriptions& descriptions) {
  Arena paths;
  Report ignored;
  const Scopes scopes(root, nullptr, paths, ignored, Scopes::Included::at_once);
  Wording words(scopes, language, &descriptions);
  words.before_joint = joint_sign;
  return ProseWriter(words, scopes.root(), std::min<std::size_t>(indent, 16)).write();
}

std::vector<ProseLine> setting_lines(const Block& block, const Wording& words) {
  return ProseWriter(words, words.scopes().root(), 0).setting_lines(block);
}

std::vector<ProseLine> definition_lines(const Wording& words, const std::set<const Block*>& shown) {
  return ProseWriter(words, words.scopes().root(), 0).definition_lines(shown);
}

std::string write_prose(const Node& node, const Scope& scope, const Wording& words) {
  return ProseWriter(words, scope, 2).write(node);
}

}  // namespace sutra::detail
