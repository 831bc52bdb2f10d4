#include "compile/check/checker.hpp"

#include <algorithm>
#include <sutra/limits.hpp>

#include "base/scope.hpp"
#include "base/text.hpp"
#include "compile/check/block_checks.hpp"
#include "document/read/reader.hpp"
#include "document/targets.hpp"
#include "language/builtins.hpp"
#include "language/foreign_words.hpp"

namespace sutra::detail {

using Form = Expression::Form;

namespace {

/// How often a slot is written out in a piece, and how far down at most.
struct SlotUse {
  std::size_t count = 0;
  std::size_t depth = 0;
  bool needs_nodes = false;  // It has no default somewhere.
};

using SlotUses = std::map<std::string_view, SlotUse>;

/// The size of a piece once it is written out.
struct Extent {
  std::size_t nodes = 0;
  std::size_t terms = 0;
  std::size_t node_depth = 0;
  std::size_t term_depth = 0;
  const Node* slow = nullptr;  // A node in it that takes time.
  bool pauses = false;         // It has a task, a wait or an await with no `if` above it.

  void add(const Extent& other) {
    nodes = std::min(nodes + other.nodes, limits::nodes + 1);
    terms = std::min(terms + other.terms, limits::terms + 1);
    node_depth = std::max(node_depth, other.node_depth);
    term_depth = std::max(term_depth, other.term_depth);
    if (slow == nullptr) slow = other.slow;
    pauses = pauses || other.pauses;
  }
};

class Checker {
 public:
  Checker(const Scopes& scopes, Unknown unknown, Report& report)
      : scopes_(scopes), unknown_(unknown), report_(report) {}

  CheckResult run() {
    check_dropped_nodes(*scopes_.root().block, report_);
    Extent whole;
    block(scopes_.root(), whole);
    // The game may attach any behavior of the root's.
    for (const auto& [name, entry] : scopes_.root().entries[Table::behaviors]) expand(entry, {}, whole);
    std::set<const Entry*> counted;
    while (!attached_.empty()) {
      const Entry* entry = attached_.back();
      attached_.pop_back();
      if (counted.insert(entry).second && entry->scope != &scopes_.root()) expand(*entry, {}, whole);
    }
    check_extent(whole, where(scopes_.root().block->at, nullptr));
    for (const Visit& visit : visits_) result_.used.push_back(visit.named);

    reachable_ = false;
    for (std::size_t i = 0; i < scopes_.all().size(); ++i) {
      for (const Table table : all_tables) {
        for (const auto& [name, entry] : scopes_.all()[i].entries[table]) expand(entry, {}, whole = {});
      }
    }
    result_.expandable = result_.expandable && scopes_.complete();
    return std::move(result_);
  }

 private:
  struct Visit {
    enum class State : std::uint8_t { fresh, open, done };
    State state = State::fresh;
    bool named = false;
    Extent extent;
    SlotUses slots;
  };

  SUTRA_NOINLINE Visit& visit_of(const Entry& entry) {
    if (entry.number >= visits_.size()) visits_.resize(scopes_.entry_count());
    return visits_[entry.number];
  }

  SUTRA_NOINLINE void refuse_size(Where at, std::string_view what, std::size_t limit, std::string_view unit) {
    if (!std::exchange(result_.expandable, false)) return;
    report_.error(at, cat("with every name written out, the ", what, " pass the limit of ", grouped(limit), " ", unit),
                  "look for a definition that uses another twice, level after level, or for a very long chain");
  }

  void check_extent(const Extent& extent, Where at) {
    if (extent.nodes > limits::nodes) refuse_size(at, "rules", limits::nodes, "nodes");
    if (extent.terms > limits::terms) refuse_size(at, "conditions and values", limits::terms, "terms");
    if (extent.node_depth > limits::depth) refuse_size(at, "nodes", limits::depth, "levels");
    if (extent.term_depth > limits::depth) refuse_size(at, "conditions and values", limits::depth, "levels");
  }

  /// Counts one node or term at the present depth. False if that is too deep to go on.
  bool count(Extent& into, Where at) {
    into.node_depth = std::max(into.node_depth, node_depth_);
    into.term_depth = std::max(into.term_depth, term_depth_);
    into.add(term_depth_ > 0 ? Extent{.terms = 1} : Extent{.nodes = 1});
    const bool fine = node_depth_ <= limits::depth && term_depth_ <= limits::depth;
    if (!fine) check_extent(into, at);
    return fine;
  }

  // Names

  SUTRA_NOINLINE void not_found(Table table, std::string_view name, Where at) {
    const bool is_shown = reachable_ ? !report_.full() : !report_.full("undefined-name");
    Names names = is_shown ? scopes_.names(table) : Names();
    if (table == Table::functions) {
      for (const BuiltinDescriptor& builtin : builtin_descriptors) names.push_back(builtin.name);
    }
    Advice fix = cat("define it under ", in_quotes(plural(table)));
    if (table == Table::functions)
      fix = cat(R"(declare it for the game to supply: "functions": {)", in_quotes(name),
                R"(: {"type": "customFunction"}})");
    if (table == Table::conditions) {
      fix.text += cat("; to test a field of that name, write ", in_quotes(cat(name, " == true")));
      fix.repairs.push_back(repair::respell(name, cat(name, " == true")));
    }
    constexpr PerTable<std::string_view> empty{{"false", "{}", R"({ "type": "customFunction" })", "[]", "{}", "0"}};
    // An empty subtree would pass every check, and do nothing.
    if (table != Table::subtrees) fix.repairs.push_back(repair::define(plural(table), name, empty[table]));
    const std::string_view ours = table == Table::functions ? our_way_for(name, WordIn::call) : "";
    if (!ours.empty())
      fix.text = cat(ours, "; or ", fix.text);
    else if (is_shown)
      fix = suggest(name, names, std::move(fix));
    std::string message = cat("there is no ", singular(table), " named ", in_quotes(name));
    if (reachable_)
      report_.error(at, std::move(message), std::move(fix));
    else
      report_.warning("undefined-name", at, std::move(message), std::move(fix));
  }

  SUTRA_NOINLINE void ambiguous(const Lookup& found, Where at) {
    const Entry& entry = *found.entry;
    const auto place = [](const Entry& owner, const Definition& definition) {
      const std::string line = short_place(place_of(definition.at));
      return cat(to_string(owner.path), line.empty() ? "" : cat(" (", line, ")"));
    };
    const std::string other =
        found.rival != nullptr ? place(*found.rival, *found.rival->definition) : place(entry, *entry.rival);
    report_.error(at,
                  cat("the ", singular(entry.table), " ", in_quotes(entry.name),
                      " has two different definitions: ", place(entry, *entry.definition), " and ", other),
                  "rename one, or define it here to settle which counts");
  }

  const Entry* find(Table table, std::string_view name, Where at, bool required = true) {
    const Lookup found = scopes_.find(*scope_, table, name);
    if (found.entry == nullptr) {
      if (required && unknown_ == Unknown::refused) not_found(table, name, at);
      return nullptr;
    }
    if (reachable_ && (found.rival != nullptr || found.entry->rival != nullptr)) ambiguous(found, at);
    visit_of(*found.entry).named = true;
    return found.entry;
  }

  SUTRA_NOINLINE void cycle(const Entry& entry, Where at) {
    Names chain;
    for (auto open = std::find(open_.begin(), open_.end(), &entry); open != open_.end(); ++open)
      chain.push_back((*open)->name);
    chain.push_back(entry.name);
    result_.expandable = false;
    report_.error(
        at, cat("the ", singular(entry.table), " ", in_quotes(entry.name), " reaches itself: ", join(chain, " -> ")),
        "break the cycle");
  }

  void expand(const Entry& entry, Where at, Extent& into) {
    Visit& visit = visit_of(entry);
    if (visit.state == Visit::State::open) return cycle(entry, at);
    if (visit.state == Visit::State::fresh) {
      visit.state = Visit::State::open;
      open_.push_back(&entry);
      {
        const Override slots(slots_, entry.table == Table::subtrees ? &visit.slots : nullptr);
        definition(entry, visit.extent);
      }
      open_.pop_back();
      visit.state = Visit::State::done;
      // Make its depths relative to itself, so that they serve every caller.
      visit.extent.node_depth -= std::min(visit.extent.node_depth, node_depth_);
      visit.extent.term_depth -= std::min(visit.extent.term_depth, term_depth_);
      for (auto& [name, use] : visit.slots) use.depth -= node_depth_;
      check_extent(visit.extent, where(entry.definition->at, entry.path));
    }
    into.add(visit.extent);
    into.node_depth = std::max(into.node_depth, node_depth_ + visit.extent.node_depth);
    into.term_depth = std::max(into.term_depth, term_depth_ + visit.extent.term_depth);
  }

  void definition(const Entry& entry, Extent& into) {
    const Definition& defined = *entry.definition;
    const Override scope(scope_, entry.scope);
    const Override own(own_name_, entry.table == Table::conditions ? entry.name : std::string_view());
    const Override variables(first_variable_, variables_.size());
    if (defined.condition)
      condition(*defined.condition, entry.path, into);
    else if (entry.inner != nullptr)
      block(*entry.inner, into);
    else if (!defined.declared && !defined.assumed)
      plain_definition(entry, into);
    if (entry.table == Table::subtrees) check_subtree_keys(entry, report_);
  }

  SUTRA_NOINLINE void plain_definition(const Entry& entry, Extent& into) {
    const Definition& defined = *entry.definition;
    if (entry.table == Table::maps) return writes(defined.at, entry.path, into);
    if (entry.table == Table::values) return formula(defined.at, entry.path, into);
    for (const std::string_view parameter : defined.parameters()) variables_.push_back(parameter);
    formula(defined.returns(), entry.path, into);
    variables_.resize(first_variable_);
  }

  // Conditions, values and expressions

  void condition(const Condition& checked, const Path* path, Extent& into) {
    const Override deeper(term_depth_, term_depth_ + 1);
    if (!count(into, where(checked.at, path))) return;
    if (checked.form == Condition::Form::text) {
      const bool formula = is_expression(checked.text->text());
      const Entry* entry = find(Table::conditions, checked.text->text(), where(checked.text, path), !formula);
      if (entry != nullptr)
        expand(*entry, where(checked.text, path), into);
      else if (formula)
        expression_text(checked.text, path, into, true);
    } else if (checked.form == Condition::Form::expression) {
      expression_text(checked.text, path, into);
    } else if (checked.value) {
      value(checked.value, path, into);
    }
    for (const Condition& part : checked.parts) condition(part, path, into);
  }

  [[nodiscard]] bool is_variable(std::string_view name) const {
    const auto visible = variables_.begin() + static_cast<std::ptrdiff_t>(first_variable_);
    return std::find(visible, variables_.end(), name) != variables_.end() || variable_owner(scope_, name) != nullptr;
  }

  /// A condition with no operator is still an expression if it starts with the name of a variable or a value.
  [[nodiscard]] SUTRA_NOINLINE bool is_expression(std::string_view text) const {
    return looks_like_expression(text) || is_variable(first_name(text)) ||
           scopes_.find(*scope_, Table::values, first_name(text)).entry != nullptr;
  }

  void formula(const JsonRef& checked, const Path* path, Extent& into) {
    if (checked->is(Tag::string))
      expression_text(checked, path, into);
    else
      value(checked, path, into);
  }

  SUTRA_NOINLINE void target(const Target& written, const Path* path, Extent& into) {
    const Override string(string_, Where{written.place, path});
    const Override deeper(term_depth_, term_depth_ + 1);
    if (!written.steps.empty()) bare_name(written.steps.front().text, true, into);
    for (const Target::Step& step : written.steps) {
      if (step.computed) expression_text(step.computed, path, into);
    }
  }

  void writes(const JsonRef& object, const Path* path, Extent& into) {
    for (const Syntax& member : object->items()) target(target_in_key(object.with(member)), path, into);
    value(object, path, into);
  }

  void value(const JsonRef& checked, const Path* path, Extent& into) {
    if (const Syntax* text = expression_in(*checked)) return expression_text(checked.with(*text), path, into);
    const Override deeper(term_depth_, term_depth_ + 1);
    if (!count(into, where(checked, path))) return;
    if (checked->is(Tag::object) && checked->items().size() == 1)
      refuse_near_expr(checked.with(checked->items().front()), path);
    for (const Syntax& item : checked->items()) value(checked.with(item), path, into);
  }

  SUTRA_NOINLINE void refuse_near_expr(const JsonRef& only, const Path* path) {
    if (!only->key.starts_with('$') || !only->is(Tag::string)) return;
    if (const std::string key = lowered(only->key);
        key != "$expr" && key != "$exp" && key != "$expression" && !near_miss(key, {"$expr"}))
      return;
    report_.error(where_key(only, path),
                  cat(in_quotes(only->key), " is only a key of the data, so nothing is computed"),
                  Advice(R"(did you mean "$expr"?)").changing(repair::replace_key("$expr")));
  }

  SUTRA_NOINLINE void expression_text(const JsonRef& text, const Path* path, Extent& into, bool may_be_name = false) {
    // "is boss" may yet be defined by the game, and then it is a name.
    const bool only_words = text->text().size() <= limits::expression_bytes &&
                            text->text().find_first_of("<>=!()&|") == std::string_view::npos;
    const Expression* parsed = may_be_name && only_words && unknown_ == Unknown::allowed
                                   ? expression_of(text)
                                   : expression_of(text, path, report_);
    const Override string(string_, where(text, path));
    if (parsed != nullptr) expression(*parsed, into);
  }

  [[nodiscard]] Where inside(const Expression& part) const {
    return {place_in_string(string_.place, part.at), string_.path};
  }

  void expression(const Expression& checked, Extent& into) {
    const Override deeper(term_depth_, term_depth_ + 1);
    if (!count(into, string_)) return;
    if (checked.form == Form::name) return bare_name(checked.text, false, into);
    const bool takes_path =
        checked.form == Form::call ? call(checked, into) : checked.form == Form::member || checked.form == Form::index;
    if (checked.form == Form::lambda) variables_.push_back(checked.text);
    for (const Expression& part : checked.parts) {
      if (takes_path && &part == checked.parts.data() && part.form == Form::name)
        bare_name(part.text, true, into);
      else
        expression(part, into);
    }
    if (checked.form == Form::lambda) variables_.pop_back();
  }

  /// The start of a path is never a condition.
  void bare_name(std::string_view name, bool starts_path, Extent& into) {
    if (is_root_word(name) || is_variable(name)) return;
    const Entry* entry = find(Table::values, name, string_, false);
    if (entry == nullptr && !starts_path && name != own_name_) entry = find(Table::conditions, name, string_, false);
    if (entry != nullptr) expand(*entry, string_, into);
  }

  /// Says whether the first argument is a path.
  SUTRA_NOINLINE bool call(const Expression& called, Extent& into) {
    const auto builtin = scopes_.builtin(*scope_, called.text);
    const Entry* entry = builtin ? nullptr : find(Table::functions, called.text, string_, false);
    if (entry != nullptr)
      expand(*entry, string_, into);
    else if (!builtin && unknown_ == Unknown::refused)
      not_found(Table::functions, called.text, inside(called));
    // The game may yet supply a function of this name.
    if (builtin && can_be_replaced(*builtin) && unknown_ == Unknown::allowed && well_formed(called, std::nullopt))
      return false;
    const bool takes_path = builtin == Builtin::has || builtin == Builtin::base;
    if (!well_formed(called, builtin)) {
      if (builtin)
        report_.error(inside(called), cat("these are not the arguments that ", called.text, " takes"),
                      cat("for example ", info(*builtin).example));
      else
        report_.error(inside(called), "only any, all, count, maxBy, minBy, filter, map and sum take a =>",
                      "pass a value");
    }
    return takes_path;
  }

  // Nodes and blocks

  void settings(const Record& record, const Path* path, Extent& into) {
    if (record.condition) condition(*record.condition, path, into);
    for (const auto& [key, setting] : record.settings) {
      if (key == Key::out) {
        for (const Syntax& output : setting->items()) target(target_in_string(setting.with(output)), path, into);
      } else if (info(key).takes_expression()) {
        if (key != Key::score || scored_) formula(setting, path, into);
      } else if (key != Key::id) {
        value(setting, path, into);
      }
    }
  }

  void nodes(const Nodes& list, const Path* owner, std::string_view key, Extent& into, const Node* parent = nullptr) {
    const Override deeper(node_depth_, node_depth_ + 1);
    for (const Node& node : list) {
      const Path path = item_path(owner, key, static_cast<std::size_t>(&node - list.data()));
      if (node.is_disabled()) {
        pass_over(node);
        continue;
      }
      // A `finally` is a level of its own in a tick and in a save.
      const Override wrapped(node_depth_, node_depth_ + (node.finally.empty() ? 0U : 1U));
      if (!count(into, where(node.at, &path))) return;
      const bool others_pause = std::exchange(into.pauses, false);
      if (const Entry* entry = own_part(node, parent, &path, into)) {
        expand(*entry, where(node.subject, &path), into);
        if (node.kind == NodeKind::subtree) fill_slots(node, *entry, &path, into);
      }
      const std::size_t outer_variables = variables_.size();
      if (node.kind == NodeKind::each) add_loop_variables(node);
      nodes(node.children, &path, children_word(node.kind), into, &node);
      variables_.resize(outer_variables);
      if (into.pauses && is_decorator(node.kind)) check_decorated_list(node, &path, report_);
      nodes(node.then, &path, "then", into);
      nodes(node.otherwise, &path, "else", into);
      nodes(node.finally, &path, "finally", into);
      into.pauses = others_pause || (into.pauses && !node.condition);
    }
  }

  SUTRA_NOINLINE void add_loop_variables(const Node& each) {
    for (const JsonRef& name : each.loop_variables()) variables_.push_back(name->text());
  }

  /// A slot that is disabled may still be given nodes, so that its callers need no change.
  void pass_over(const Node& node) {
    if (node.kind == NodeKind::slot && slots_ != nullptr)
      (*slots_)[node.name()].depth = std::max((*slots_)[node.name()].depth, node_depth_);
    each_list(node, [this](std::string_view, const Nodes& inner) {
      for (const Node& child : inner) pass_over(child);
    });
  }

  void use_slot(std::string_view name, SlotUse use) {
    SlotUse& known = (*slots_)[name];
    known = {std::min(known.count + use.count, limits::nodes + 1), std::max(known.depth, use.depth),
             known.needs_nodes || use.needs_nodes};
  }

  /// What a call gives for a slot is written out wherever the subtree has that slot.
  SUTRA_NOINLINE void fill_slots(const Node& call, const Entry& subtree, const Path* path, Extent& into) {
    const Visit& visit = visits_[subtree.number];
    if (visit.state != Visit::State::done) return;
    check_slots(call, subtree, path);
    const auto times = [](std::size_t a, std::size_t b) {
      return static_cast<std::size_t>(std::min<std::uint64_t>(std::uint64_t{a} * b, limits::terms + 1));
    };
    for (const Filling& filling : call.slots) {
      const auto found = visit.slots.find(filling.name());
      if (found == visit.slots.end() || found->second.count == 0) continue;
      const SlotUse use = found->second;
      Extent given;
      SlotUses passed_on;
      {
        const Override slots(slots_, slots_ != nullptr ? &passed_on : nullptr);
        const Override deeper(node_depth_, node_depth_ + use.depth);
        nodes(filling.nodes, path, filling.key, given);
      }
      given.nodes = times(given.nodes, use.count);
      given.terms = times(given.terms, use.count);
      into.add(given);
      for (const auto& [name, inner] : passed_on)
        use_slot(name, {times(inner.count, use.count), inner.depth, inner.needs_nodes});
    }
  }

  SUTRA_NOINLINE void check_slots(const Node& call, const Entry& subtree, const Path* path) {
    const SlotUses& slots = visits_[subtree.number].slots;
    Names names;
    for (const auto& [name, use] : slots) {
      names.push_back(name);
      const Filling* given = call.filling(name);
      if (!use.needs_nodes || (given != nullptr && !given->nodes.empty())) continue;
      report_.error(
          where(call.at, path),
          cat("this gives no nodes for the slot ", in_quotes(name), " of the subtree ", in_quotes(subtree.name)),
          cat(R"(add "slots": {)", in_quotes(name), R"(: {"action": "..."}})"));
    }
    for (const Filling& given : call.slots) {
      if (slots.contains(given.name()) || report_.full()) continue;
      report_.error(given.at ? where_key(given.at, path) : where(call.at, path),
                    cat("the subtree ", in_quotes(subtree.name), " has no slot ", in_quotes(given.name())),
                    suggest(given.name(), names,
                            cat(R"(write {"slot": )", in_quotes(given.name()), "} where these nodes are to run")));
    }
  }

  /// Gives the definition that is written out in this node's place, if any.
  SUTRA_NOINLINE const Entry* own_part(const Node& node, const Node* parent, const Path* path, Extent& into) {
    warn_of_idle_keys(node, parent, path, report_);
    scored_ = parent != nullptr && parent->kind == NodeKind::selector;
    if (node.authoring.serial != 0) check_shape(node, path, report_);
    if (info(node.kind).pace == Pace::takes_time && into.slow == nullptr) into.slow = &node;
    into.pauses = info(node.kind).pace == Pace::takes_time && !holds_nodes(node.kind);
    settings(node, path, into);
    if (node.kind == NodeKind::set) writes(node.subject, path, into);
    if (node.kind == NodeKind::slot && slots_ != nullptr) use_slot(node.name(), {1, node_depth_, !node.has_default});
    if (node.kind == NodeKind::slot && slots_ == nullptr && !node.has_default)
      report_.error(where(node.at, path),
                    cat("nothing can fill the slot ", in_quotes(node.name()), ", as it is not in a subtree"),
                    R"(move it under "subtrees", and call that with "slots")");
    if (node.kind == NodeKind::attach && node.get(Key::id) && is_computed(*node.get(Key::id)))
      value(node.get(Key::id), path, into);
    if (node.kind == NodeKind::wait || (row_of(node.kind).shape == Expects::chosen_name && node.name().empty())) {
      value(node.subject, path, into);
      return nullptr;
    }
    if (node.kind == NodeKind::map) return find(Table::maps, node.name(), where(node.subject, path));
    if (node.kind != NodeKind::subtree && node.kind != NodeKind::attach) return nullptr;
    const Entry* entry = find(node.kind == NodeKind::subtree ? Table::subtrees : Table::behaviors, node.name(),
                              where(node.subject, path));
    if (entry == nullptr) return nullptr;
    check_options(node, *entry, path, report_);
    if (node.kind == NodeKind::subtree) check_outputs(node, *entry, path, report_);
    if (node.kind == NodeKind::subtree) return entry;
    // A behavior is compiled once however it is attached, so it may attach itself.
    if (reachable_) attached_.push_back(entry);
    return nullptr;
  }

  void hook(const Nodes& list, const Path* owner, std::string_view key, std::string_view name, Extent& into) {
    const Node* const slow = std::exchange(into.slow, nullptr);
    nodes(list, owner, key, into);
    if (into.slow != nullptr) refuse_slow_hook(*into.slow, name, Path{owner, key}, report_);
    into.slow = slow;
  }

  void block(const Scope& scope, Extent& into) {
    const Override inner(scope_, &scope);
    for (const Phase phase : all_phases) {
      if (phase == Phase::tree || phase == Phase::fixed)
        nodes(scope.block->lists[phase], scope.path, word(phase), into);
      else
        hook(scope.block->lists[phase], scope.path, word(phase), word(phase), into);
    }
    handlers_and_records(scope, into);
    inner_blocks(scope, into);
  }

  SUTRA_NOINLINE void handlers_and_records(const Scope& scope, Extent& into) {
    const Path on{scope.path, "on"};
    for (const auto& [name, list] : scope.block->handlers) hook(list, &on, name, "on", into);
    for (const Edge& edge : scope.block->transitions) {
      const Path path =
          item_path(scope.path, "transitions", static_cast<std::size_t>(&edge - scope.block->transitions.data()));
      if (!edge.is_disabled()) hook(edge.actions, &path, "do", "do", into);
    }
    records(scope, into);
  }

  SUTRA_NOINLINE void inner_blocks(const Scope& scope, Extent& into) {
    const Block& checked = *scope.block;
    const Override deeper(node_depth_, node_depth_ + 1);
    for (const Record& use : checked.use) {
      const Path path = item_path(scope.path, "use", static_cast<std::size_t>(&use - checked.use.data()));
      if (!count(into, where(use.at, &path))) return;
      const Entry* entry = find(Table::behaviors, use.text(Key::name), where(use.get(Key::name), &path));
      if (entry == nullptr) continue;
      check_options(use, *entry, &path, report_);
      expand(*entry, where(use.at, &path), into);
    }
    for (const auto& [name, state] : scope.states) {
      if (count(into, where(state->block->at, state->path))) block(*state, into);
    }
  }

  SUTRA_NOINLINE void records(const Scope& scope, Extent& into) {
    const Block& checked = *scope.block;
    check_machine(checked, scope.path, report_);
    check_variables(scopes_, scope, report_);
    const auto each = [&](const auto& list, std::string_view key) {
      for (std::size_t i = 0; i < list.size(); ++i) {
        if (list[i].is_disabled()) continue;
        const Path path = item_path(scope.path, key, i);
        settings(list[i], &path, into);
        if constexpr (requires { list[i].when; }) {
          if (list[i].when) condition(*list[i].when, &path, into);
        }
      }
    };
    each(checked.use, "use");
    each(checked.transitions, "transitions");
    each(checked.modifiers, "modifiers");
    const Path attributes{scope.path, "attributes"};
    for (const auto& [name, attribute] : checked.attributes) settings(attribute, &attributes, into);
    for (const auto& [name, option] : checked.options) value(option, scope.path, into);
    for (const auto& [name, variable] : checked.variables) value(variable, scope.path, into);
    for (const auto& [name, field] : checked.defaults) value(field, scope.path, into);
  }

  const Scopes& scopes_;
  Unknown unknown_;
  Report& report_;
  CheckResult result_;
  std::deque<Visit> visits_;
  std::vector<const Entry*> open_;
  std::vector<const Entry*> attached_;
  const Scope* scope_ = nullptr;
  SlotUses* slots_ = nullptr;  // Of the subtree that this is in.
  bool scored_ = false;        // The node's score counts.
  std::string_view own_name_;
  Names variables_;
  std::size_t first_variable_ = 0;
  Where string_;
  std::size_t node_depth_ = 0;
  std::size_t term_depth_ = 0;
  bool reachable_ = true;
};

}  // namespace

CheckResult check_document(const Scopes& scopes, Unknown unknown, Report& report) {
  return scopes.complete() ? Checker(scopes, unknown, report).run() : CheckResult{.expandable = false, .used = {}};
}

}  // namespace sutra::detail
