// Blocks: the root, its behaviors, and their states.
#include <algorithm>

#include "compile/compiler.hpp"
#include "support/text.hpp"

namespace sutra::detail {

void Compiler::compile_root() {
  Part& root = program_.root;
  const Block& block = *program_.document;
  const auto& behaviors = scopes_.root().entries[Table::behaviors];
  if (const std::string_view key = block.lifetime_key(); !key.empty())
    need_agent(cat("have ", in_quotes(key)), place_of(block.at));
  program_.plain = block.lifetime_key().empty() && behaviors.empty();
  root.top = &root;
  part_ = &root;
  declare_attributes();

  // A file that is written to be a subtree can be run alone, with its defaults.
  Options options;
  for (const auto& [name, fallback] : block.options) options.terms.emplace_back(name, value(fallback, nullptr));
  options_ = &options;
  part(root, scopes_.root());
  // The root's own words come last, so that rules with only a tree need none.
  if (!program_.plain) root.word = allocate_words(2);
  compile_attributes();
  program_.word_count = root.end_word = next_word_;
  compile_attachables();

  // The game may attach the rest, and only then does it matter if they lack something.
  const std::string reason = program_.agent_reason;
  for (const auto& [name, entry] : behaviors) {
    Report own;
    const Override report(report_, &own);
    const Entry* found = find(Table::behaviors, name);
    const std::size_t known = program_.attachable.size();
    program_.behaviors[name] = attachable(*found);
    compile_attachables();
    if (!own.has_errors()) continue;
    const Diagnostics& refusal = program_.refusals.emplace_back(own.take());
    for (std::size_t i = known; i < program_.attachable.size(); ++i) program_.attachable[i].refusal = &refusal;
    conditions_.clear();
  }
  program_.agent_reason = reason;
  program_.attaches = !program_.attachable.empty();
  check_attribute_cycles();
  resolve_state_queries();
  options_ = nullptr;
}

const Part* Compiler::attachable(const Entry& entry) {
  Part*& made = attachables_[&entry];
  if (made == nullptr) {
    made = &program_.attachable.emplace_back();
    pending_.emplace_back(&entry, made);
  }
  return made;
}

void Compiler::compile_attachables() {
  for (; !pending_.empty(); pending_.pop_front()) {
    const auto [entry, made] = pending_.front();
    next_word_ = 0;
    made->parent = &program_.root;
    made->top = made;
    behavior(*made, *entry, nullptr);
  }
}

SUTRA_NOINLINE void Compiler::behavior_options(Part& made, const Entry& entry, const Record* use, Options& options) {
  const Piece given = use != nullptr ? use->get(Key::options) : Piece();
  if (given) made.given_options = value(given, path_);
  const bool fixed = use != nullptr && (!given || made.given_options->is_constant());
  const Override scope(scope_, entry.inner);
  std::vector<std::pair<std::string_view, const Term*>> defaults;
  for (const auto& [name, fallback] : entry.inner->block->options) {
    const Term* term = defaults.emplace_back(name, value(fallback, entry.path)).second;
    if (!fixed) {
      Term* kept = make(Op::option, Sort::unknown, term->place, {&term, 1});
      kept->value = make_string(name);
      kept->detail = &made;
      term = kept;
    } else if (const Cell chosen = given ? member_of(made.given_options->value, name) : Cell();
               chosen.tag != Tag::missing) {
      term = constant(chosen, term->place);
    }
    options.terms.emplace_back(name, term);
  }
  made.default_options = object(defaults, place_of(entry.definition->at));
}

void Compiler::behavior(Part& made, const Entry& entry, const Record* use) {
  made.name = entry.name;
  made.id = use != nullptr ? id_or(*use, entry.name) : entry.name;
  made.path = entry.path;
  made.native = entry.definition->behavior.get();
  made.word = allocate_words(words::behavior_size);
  made.end_word = next_word_;
  if (!entry.definition->is_real())
    unsupplied("behavior", entry.name, place_of(use != nullptr ? use->at : entry.definition->at),
               "call add_behavior in C++; in sutra-cli use --with FILE");
  if (entry.inner == nullptr) {
    made.number = program_.numbers++;
    return;
  }
  Options options{.outer = options_, .terms = {}};
  behavior_options(made, entry, use, options);
  const Override inner(options_, &options);
  part(made, *entry.inner);
}

SUTRA_NOINLINE void Compiler::name_states(std::span<Part> states, Part& machine, const Scope& scope) {
  const Part* outer = &machine;
  while (outer != nullptr && outer->site == nullptr) outer = outer->parent;
  auto next = states.begin();
  for (const auto& [name, inner] : scope.states) {
    if (scope.block->initial && scope.block->initial->text() == name)
      machine.initial = static_cast<std::uint32_t>(next - states.begin());
    const std::string_view dotted = outer == nullptr ? name : arena_.copy(cat(outer->site->name, ".", name));
    *next = {.parent = &machine,
             .top = machine.top,
             .name = name,
             .site = site(EventKind::enter, dotted, where(inner->block->at, inner->path), nullptr)};
    states_.push_back(&*next++);
  }
  machine.states = states;
}

void Compiler::part(Part& made, const Scope& scope) {
  made.block = scope.block;
  made.number = program_.numbers++;
  made.path = scope.path;
  const Override inner_scope(scope_, &scope);
  const Override inner_part(part_, &made);
  const Override inner_path(path_, scope.path);
  const auto states = arena_.make_array<Part>(scope.states.size());
  name_states(states, made, scope);
  if (!states.empty()) made.machine_word = allocate_words(words::machine_size);

  const auto use = arena_.make_array<Part>(scope.block->use.size());
  for (std::size_t i = 0; i < use.size(); ++i) {
    const Record& entry = scope.block->use[i];
    use[i].parent = &made;
    use[i].top = made.top;
    path_ = arena_.make(item_path(scope.path, "use", i));
    if (const Entry* found = find(Table::behaviors, entry.text(Key::name))) behavior(use[i], *found, &entry);
  }
  made.use = use;
  path_ = scope.path;
  own_lists(made);
  modifiers_and_defaults(made);
  for (Part& state : states) {
    state.word = allocate_words(1);
    part(state, *scope.states.at(state.name));
  }
  ways(states, made);
  made.end_word = next_word_;
}

SUTRA_NOINLINE void Compiler::own_lists(Part& made) {
  for (const Phase phase : all_phases) {
    const Override within(within_, phase == Phase::enter || phase == Phase::exit ? Within::hook : Within::tree);
    made.lists[phase] = units(made.block->lists[phase], made.path, word(phase));
  }
  const Override within(within_, Within::handler);
  const Names native = made.native != nullptr ? Names(made.native->events.begin(), made.native->events.end()) : Names();
  const auto handlers = arena_.make_array<Handler>(made.block->handlers.size() + native.size());
  auto next = handlers.begin();
  for (const auto& [name, nodes] : made.block->handlers)
    *next++ = {channels_.intern(name), name, units(nodes, arena_.make(Path{made.path, "on"}), name),
               program_.numbers++};
  for (const std::string_view name : native) *next++ = {channels_.intern(name), name, {}, program_.numbers++, true};
  made.handlers = handlers;
}

SUTRA_NOINLINE void Compiler::ways(std::span<Part> states, const Part& machine) {
  const auto index_of = [&machine](std::string_view name) -> std::optional<std::uint32_t> {
    const auto [found, index] = find_machine(&machine, name);
    return found == &machine ? std::optional(index) : std::nullopt;
  };
  std::vector<std::vector<const Way*>> leaving(states.size());
  for (const Edge& edge : machine.block->transitions) {
    const Override path(path_,
                        arena_.make(item_path(machine.path, "transitions",
                                              static_cast<std::size_t>(&edge - machine.block->transitions.data()))));
    const Override within(within_, Within::hook);
    Way* way = arena_.make(Way{
        .to = index_of(edge.text(Key::to)).value_or(0), .number = program_.numbers++, .edge = &edge, .path = path_});
    if (edge.condition) way->guard = condition(*edge.condition);
    if (edge.when) way->when = condition(*edge.when);
    if (edge.when) way->quick_when = entity_range(*way->when, program_);
    if (edge.get(Key::on)) way->on = channels_.intern(edge.text(Key::on));
    program_.has_event_ways = program_.has_event_ways || way->on;
    Unit timer;
    amount(timer, edge.get(Key::after), "after", true);
    way->after = timer.amount;
    way->computed_after = timer.term;
    if (timer.term != nullptr) way->after_word = allocate_words(2);

    const auto add = [&](std::size_t from) {
      if (leaving[from].empty() || leaving[from].back() != way) leaving[from].push_back(way);
      if (++way_count_ == limits::terms)
        error(place_of(edge.at),
              cat("with each \"*\" written out, the transitions pass the limit of ", grouped(limits::terms)),
              "nest the states");
    };
    for (const Syntax& from : edge.from()) {
      for (std::size_t i = 0; from.text() == "*" && i < states.size() && way_count_ < limits::terms; ++i) {
        if (i != way->to) add(i);
      }
      if (const auto index = index_of(from.text())) add(*index);
    }
  }
  for (std::size_t i = 0; i < states.size(); ++i) states[i].ways = arena_.copy_array(leaving[i]);
}

SUTRA_NOINLINE void Compiler::modifiers_and_defaults(Part& made) {
  const Block& block = *made.block;
  const auto modifiers = arena_.make_array<Modifier>(block.modifiers.size());
  for (std::size_t i = 0; i < modifiers.size(); ++i) {
    const Record& written = block.modifiers[i];
    const Override path(path_, arena_.make(item_path(made.path, "modifiers", i)));
    const Override attribute(attribute_, find_attribute(written.text(Key::attribute)));
    if (!attribute_) {
      Names names;
      for (const CompiledAttribute& each : program_.attributes) names.push_back(each.name);
      error(place_of(written.get(Key::attribute)),
            cat("there is no attribute named ", in_quotes(written.text(Key::attribute))),
            suggest(written.text(Key::attribute), names, R"(define it under "attributes" at the root)"));
      continue;
    }
    Term* so_far = make(Op::local, Sort::unknown, place_of(written.at));
    so_far->detail = &program_.attributes[*attribute_];
    const Variable variable{nullptr, "value", so_far};
    const Override variables(variables_, &variable);
    const Piece& order = written.get(Key::order);
    modifiers[i] = {*attribute_, order ? static_cast<std::int64_t>(order->cell.to_double()) : 0,
                    formula(written.get(Key::apply))};
  }
  made.modifiers = modifiers;

  std::vector<Write> defaults;
  const auto add = [&](std::string_view name, const Piece& written) {
    defaults.push_back(write(name, place_of(written), value(written, path_), true));
  };
  for (const auto& [name, written] : block.defaults) add(name, written);
  for (const auto& [name, attribute] : block.attributes) {
    if (attribute.get(Key::base)) add(name, attribute.get(Key::base));
  }
  made.defaults = arena_.copy_array(defaults);
}

void Compiler::resolve_state_queries() {
  if (state_queries_.empty()) return;
  std::map<std::string_view, std::vector<const Part*>> by_tail;
  for (const Part* state : states_) {
    for (std::string_view tail = state->site->name;; tail.remove_prefix(tail.find('.') + 1)) {
      by_tail[tail].push_back(state);
      if (tail.find('.') == std::string_view::npos) break;
    }
  }
  Names tails;
  std::map<std::string_view, std::span<const Part* const>> kept;
  for (const auto& [tail, states] : by_tail) {
    tails.push_back(tail);
    kept[tail] = arena_.copy_array(states);
  }
  for (const auto& [query, term] : state_queries_) {
    const std::string_view wanted = (*term)[0].value.text();
    query->states = kept[wanted];
    if (query->states.empty() && !report_->full())
      report_->error({(*term)[0].place}, cat("there is no state named ", in_quotes(wanted)),
                     suggest_or_list(wanted, tails));
  }
}

}  // namespace sutra::detail
