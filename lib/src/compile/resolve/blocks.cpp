#include <algorithm>

#include "compile/resolve/blocks.hpp"
#include "document/locate.hpp"
#include "value/literal.hpp"

namespace sutra::detail {

namespace {

/// What a save knows a transition's `do` by. `earlier` counts those that would have had the same name.
std::string name_in_save(const Edge& edge, std::map<std::string, std::size_t>& earlier) {
  std::string name = cat("$do ", edge.text(Key::name));
  if (!edge.get(Key::name)) {
    for (const Syntax& from : edge.from()) name.append(from.text()) += ' ';
    name += cat("> ", edge.text(Key::to), " ", edge.text(Key::on));
  }
  return cat(name, " ", std::to_string(earlier[name]++));
}

}  // namespace

void BlockResolver::resolve_root() {
  CompiledBlock& root = context_.program.root;
  const Block& written = *context_.program.document;
  const auto& behaviors = context_.scopes.root().entries[Table::behaviors];
  if (const std::string_view key = written.lifetime_key(); !key.empty())
    context_.need_agent(cat("have ", in_quotes(key)), place_of(written.at));
  context_.program.plain = written.lifetime_key().empty() && behaviors.empty() && written.variables.empty();
  root.top = &root;
  context_.block = &root;
  attributes_.declare();

  // A file that is written to be a subtree can be run alone, with its defaults.
  Options options;
  for (const auto& [name, fallback] : written.options)
    options.terms.emplace_back(name, expressions_.value(fallback, nullptr));
  context_.options = &options;
  survey_nodes();
  block(root, context_.scopes.root());
  context_.open = root_variables_;
  attributes_.define();
  close_top(root);
  resolve_pending();

  // The game may attach the rest, and only then do they need an agent.
  const std::string reason = context_.program.agent_reason;
  for (const auto& [name, entry] : behaviors) {
    context_.program.behaviors[name] = context_.attachable(*context_.find(Table::behaviors, name));
    resolve_pending();
  }
  context_.program.agent_reason = reason;
  attributes_.check_cycles();
  attributes_.order_modifiers();
  resolve_state_queries();
  context_.options = nullptr;
}

void BlockResolver::survey_nodes() {
  auto& shared = context_.program.shared_cooldowns;
  for (const Document& document : {context_.program.document, context_.program.overrides}) {
    if (!document) continue;
    each_node(*document, [&](const Node& node, const Path&) {
      if (node.kind == NodeKind::attach && node.get(Key::options)) attached_with_options_.insert(node.name());
      // These are the root's first words.
      if (node.get(Key::shared))
        shared.try_emplace(node.text(Key::shared), static_cast<std::uint32_t>(2 * shared.size()));
    });
  }
  if (shared.empty()) return;
  context_.program.plain = false;
  context_.need_agent("share a cooldown", place_of(context_.program.document->at));
}

void BlockResolver::close_top(CompiledBlock& top) {
  top.with_history = context_.arena.copy_array(std::exchange(with_history_, {}));
  top.lasting = context_.arena.copy_array(std::exchange(lasting_, {}));
}

void BlockResolver::resolve_pending() {
  for (; !context_.pending.empty(); context_.pending.pop_front()) {
    const auto [entry, made] = context_.pending.front();
    made->parent = &context_.program.root;
    made->top = made;
    behavior(*made, *entry, nullptr);
    close_top(*made);
  }
}

SUTRA_NOINLINE void BlockResolver::behavior_options(CompiledBlock& made, const Entry& entry, const Record* use,
                                                    Options& options) {
  const JsonRef given = use != nullptr ? use->get(Key::options) : JsonRef();
  if (given) made.given_options = expressions_.value(given, context_.path);
  const bool fixed = use != nullptr && (!given || made.given_options->is_constant());
  made.looks_up_options = !fixed || (made.parent->parent == nullptr && (attached_with_options_.contains(entry.name) ||
                                                                        attached_with_options_.contains("")));
  const Override scope(context_.scope, entry.inner);
  NamedTerms defaults;
  Names names;
  for (const auto& [name, fallback] : entry.inner->block->options) {
    const Term* term = defaults.emplace_back(name, expressions_.value(fallback, entry.path)).second;
    if (const Cell chosen = fixed && given ? member_of(made.given_options->value, name) : Cell();
        chosen.tag != Tag::missing)
      term = terms_.constant(chosen, term->place);
    if (made.looks_up_options) {
      Term* kept = terms_.make(TermKind::option, StaticType::unknown, term->place, {&term, 1});
      kept->value = make_string(name);
      kept->detail = &made;
      kept->text = context_.arena.copy(cat("options.", name));
      term = kept;
    }
    options.terms.emplace_back(name, term);
    names.push_back(name);
  }
  made.option_names = context_.arena.copy_array(names);
  if (given && !given->items().empty()) made.options_text = context_.arena.copy(to_compact_text(literal_of(*given)));
  made.default_options = terms_.object(defaults, place_of(entry.definition->at));
}

void BlockResolver::behavior(CompiledBlock& made, const Entry& entry, const Record* use) {
  made.name = entry.name;
  made.id = use != nullptr ? id_or(*use, entry.name) : entry.name;
  made.path = entry.path;
  made.native = entry.definition->behavior.get();
  if (!entry.definition->is_real())
    context_.unsupplied("behavior", entry.name, place_of(use != nullptr ? use->at : entry.definition->at),
                        "call add_behavior in C++; in sutra-cli use --with FILE");
  if (entry.inner == nullptr) return enrol(made);
  Options options{.outer = context_.options, .terms = {}};
  behavior_options(made, entry, use, options);
  const Override inner(context_.options, &options);
  block(made, *entry.inner);
}

SUTRA_NOINLINE void BlockResolver::name_states(std::span<CompiledBlock> states, CompiledBlock& machine,
                                               const Scope& scope) {
  const CompiledBlock* outer = &machine;
  while (outer != nullptr && outer->site == nullptr) outer = outer->parent;
  auto next = states.begin();
  for (const auto& [name, inner] : scope.states) {
    if (scope.block->initial && scope.block->initial->text() == name)
      machine.initial = static_cast<std::uint32_t>(next - states.begin());
    const std::string_view dotted = outer == nullptr ? name : context_.arena.copy(cat(outer->site->name, ".", name));
    EventSite* site = context_.site(EventKind::enter, dotted, where(inner->block->at, inner->path));
    site->owner = context_.program.numbers++;
    *next = {.parent = &machine, .top = machine.top, .name = name, .site = site};
    ++next;
  }
  machine.states = states;
}

void BlockResolver::block(CompiledBlock& made, const Scope& scope) {
  made.written = scope.block;
  enrol(made);
  made.path = scope.path;
  const Override inner_scope(context_.scope, &scope);
  const Override inner_block(context_.block, &made);
  const Override inner_path(context_.path, scope.path);
  const auto states = context_.arena.make_array<CompiledBlock>(scope.states.size());
  name_states(states, made, scope);
  const auto& edges = scope.block->transitions;
  made.notes_endings = std::any_of(edges.begin(), edges.end(),
                                   [](const Edge& edge) { return edge.get(Key::ended) && !edge.is_disabled(); });
  if (!states.empty() && (made.lasts || scope.block->history != History::none)) with_history_.push_back(&made);
  if (made.lasts) lasting_.push_back(&made);
  const Override open(context_.open, own_variables(made));

  const auto use = context_.arena.make_array<CompiledBlock>(scope.block->use.size());
  for (std::size_t i = 0; i < use.size(); ++i) {
    const Record& entry = scope.block->use[i];
    use[i].parent = &made;
    use[i].top = made.top;
    use[i].lasts = made.lasts;
    context_.path = context_.arena.make(item_path(scope.path, "use", i));
    if (const Entry* found = context_.find(Table::behaviors, entry.text(Key::name))) behavior(use[i], *found, &entry);
  }
  made.use = use;
  context_.path = scope.path;
  own_lists(made);
  made.modifiers = attributes_.modifiers(made);
  defaults(made);
  inner_states(states, made, scope);
  transitions(states, made);
}

void BlockResolver::inner_states(std::span<CompiledBlock> states, const CompiledBlock& machine, const Scope& scope) {
  for (CompiledBlock& state : states) {
    const Scope& inner = *scope.states.at(state.name);
    state.lasts = machine.lasts || inner.block->history == History::deep;
    block(state, inner);
  }
}

SUTRA_NOINLINE const OpenVariables* BlockResolver::own_variables(CompiledBlock& made) {
  const Override within(context_.within, Within::hook);
  const OpenVariables* open = variables_.declare();
  if (!made.written->variables.empty()) made.variables = open->variables;
  if (made.parent == nullptr) root_variables_ = open;
  return open;
}

SUTRA_NOINLINE void BlockResolver::own_lists(CompiledBlock& made) {
  for (const Phase phase : all_phases) {
    const Override within(context_.within, phase == Phase::enter || phase == Phase::exit ? Within::hook : Within::tree);
    made.lists[phase] = nodes_.list(made.written->lists[phase], made.path, word(phase));
  }
  const Override within(context_.within, Within::handler);
  const Names native = made.native != nullptr ? Names(made.native->events.begin(), made.native->events.end()) : Names();
  const auto handlers = context_.arena.make_array<CompiledHandler>(made.written->handlers.size() + native.size());
  auto next = handlers.begin();
  for (const auto& [name, nodes] : made.written->handlers)
    *next++ = {context_.channels.intern(name), name,
               nodes_.list(nodes, context_.arena.make(Path{made.path, "on"}), name), context_.program.numbers++};
  for (const std::string_view name : native)
    *next++ = {context_.channels.intern(name), name, {}, context_.program.numbers++, true};
  made.handlers = handlers;
}

SUTRA_NOINLINE void BlockResolver::transitions(std::span<CompiledBlock> states, CompiledBlock& machine) {
  const auto index_of = [&machine](std::string_view name) -> std::optional<std::uint32_t> {
    const CompiledBlock* state = find_own_state(machine, name);
    return state != nullptr ? std::optional(state->state_index()) : std::nullopt;
  };
  std::vector<std::vector<const CompiledTransition*>> leaving(states.size());
  std::vector<CompiledHandler> handlers(machine.handlers.begin(), machine.handlers.end());
  std::map<std::string, std::size_t> names;
  for (const Edge& edge : machine.written->transitions) {
    if (edge.is_disabled()) continue;
    const CompiledBlock* goal = find_inner_state(machine, edge.text(Key::to));
    const CompiledBlock* to = goal;
    while (to != nullptr && to->parent != &machine) to = to->parent;
    const Override path(context_.path, context_.arena.make(item_path(
                                           machine.path, "transitions",
                                           static_cast<std::size_t>(&edge - machine.written->transitions.data()))));
    const Override within(context_.within, Within::hook);
    CompiledTransition* transition =
        context_.arena.make(CompiledTransition{.machine = &machine,
                                               .to = to != nullptr ? to->state_index() : 0,
                                               .goal = goal,
                                               .number = context_.program.numbers++,
                                               .index = static_cast<std::uint32_t>(context_.program.transitions.size()),
                                               .written = &edge,
                                               .path = context_.path});
    context_.program.transitions.push_back(transition);
    if (edge.condition) transition->guard = expressions_.condition(*edge.condition);
    if (edge.when) transition->when = expressions_.condition(*edge.when);
    if (edge.get(Key::ended)) transition->endings = statuses_named(edge.text(Key::ended));
    if (edge.get(Key::on)) transition->on = context_.channels.intern(edge.text(Key::on));
    const Amount timer = expressions_.amount(edge.get(Key::after), "after", true);
    transition->after = timer.fixed;
    transition->computed_after = timer.term;
    if (!edge.actions.empty()) {
      handlers.push_back({.name = context_.arena.copy(name_in_save(edge, names)),
                          .nodes = nodes_.list(edge.actions, context_.path, "do"),
                          .number = context_.program.numbers++,
                          .transition = transition});
    }

    const auto add = [&](std::size_t from) {
      if (leaving[from].empty() || leaving[from].back() != transition) leaving[from].push_back(transition);
      if (++transition_count_ == limits::terms)
        context_.error(place_of(edge.at),
                       cat("with each \"*\" written out, the transitions pass the limit of ", grouped(limits::terms)),
                       "nest the states");
    };
    for (const Syntax& from : edge.from()) {
      for (std::size_t i = 0; from.text() == "*" && i < states.size() && transition_count_ < limits::terms; ++i) {
        if (i != transition->to) add(i);
      }
      const auto index = index_of(from.text());
      if (index) add(*index);
      if (index && edge.get(Key::ended) && states[*index].written->lists[Phase::tree].empty())
        context_.report->warning("never-runs", where(edge.get(Key::ended), context_.path),
                                 cat("the state ", in_quotes(from.text()), " has no tree of its own, so it never ends"),
                                 R"(give it a "tree", or let an inner state emit an event for "on")");
    }
  }
  if (!names.empty()) machine.handlers = context_.arena.copy_array(handlers);
  for (std::size_t i = 0; i < states.size(); ++i) states[i].transitions = context_.arena.copy_array(leaving[i]);
}

SUTRA_NOINLINE void BlockResolver::defaults(CompiledBlock& made) {
  // Defaults are written before any variable has begun, so they may read none.
  const Override open(context_.open, nullptr);
  std::vector<PropertyWrite> writes;
  const auto add = [&](std::string_view name, const JsonRef& written) {
    const Destination to{.steps = {name}, .whole = name, .written = name, .place = place_of(written)};
    writes.push_back(properties_.write(to, expressions_.value(written, context_.path), true));
  };
  for (const auto& [name, written] : made.written->defaults) add(name, written);
  for (const auto& [name, attribute] : made.written->attributes) {
    if (attribute.get(Key::base)) add(name, attribute.get(Key::base));
  }
  made.defaults = context_.arena.copy_array(writes);

  // A struct lacks a value only where it has an empty optional, or a view of nothing.
  const Shape& entity = context_.shapes[context_.program.entity_shape];
  const auto can_be_missing = [&entity](const PropertyWrite& write) {
    const Field* field = entity.find(write.whole);
    return field == nullptr || field->type->kind == TypeKind::optional || field->type->kind == TypeKind::value;
  };
  made.has_gaps_to_fill =
      context_.program.bindings.types.entity_writable &&
      (std::any_of(writes.begin(), writes.end(), can_be_missing) ||
       std::any_of(made.use.begin(), made.use.end(), [](const CompiledBlock& used) { return used.has_gaps_to_fill; }));
}

void BlockResolver::enrol(CompiledBlock& made) {
  made.number = made.is_state() ? made.site->owner : context_.program.numbers++;
  made.index = static_cast<std::uint32_t>(context_.program.blocks.size());
  context_.program.blocks.push_back(&made);
}

void BlockResolver::resolve_state_queries() {
  if (context_.state_queries.empty()) return;
  std::map<std::string_view, std::vector<const CompiledBlock*>> by_tail;
  for (const CompiledBlock* state : context_.program.blocks) {
    if (!state->is_state()) continue;
    for (std::string_view tail = state->site->name;; tail.remove_prefix(tail.find('.') + 1)) {
      by_tail[tail].push_back(state);
      if (tail.find('.') == std::string_view::npos) break;
    }
  }
  Names tails;
  std::map<std::string_view, std::span<const CompiledBlock* const>> kept;
  for (const auto& [tail, states] : by_tail) {
    tails.push_back(tail);
    kept[tail] = context_.arena.copy_array(states);
  }
  for (const auto& [query, term] : context_.state_queries) {
    const std::string_view wanted = (*term)[0].value.text();
    query->states = kept[wanted];
    if (query->states.empty() && !context_.report->full())
      context_.report->error({(*term)[0].place}, cat("there is no state named ", in_quotes(wanted)),
                             suggest_or_list(wanted, tails));
  }
}

}  // namespace sutra::detail
