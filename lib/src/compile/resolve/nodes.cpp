#include <algorithm>

#include "compile/resolve/list_copies.hpp"
#include "compile/resolve/nodes.hpp"
#include "program/walk.hpp"

namespace sutra::detail {
namespace {

std::size_t count_real(const Nodes& nodes) {
  return static_cast<std::size_t>(
      std::count_if(nodes.begin(), nodes.end(), [](const Node& node) { return !node.is_passed_over(); }));
}

/// An object without its computed members. A list with any is left out whole, as its items would lose their places.
Cell fixed_part(const Term& data, Arena& arena) {
  if (data.is_constant()) return data.value;
  std::vector<Member> fixed;
  for (std::size_t i = 0; data.op == TermKind::object && i < data.parts.size(); ++i) {
    const Cell part = fixed_part(data[i], arena);
    if (data[i].is_constant() || part.size > 0) fixed.push_back({members_of(data.value)[i].key, part});
  }
  return fixed.empty() ? make_object({}) : make_object(arena.copy_array(fixed));
}

/// Whether it has words even if it cannot be running.
bool always_has_words(const CompiledNode& node) {
  const auto state = info(node.kind).state;
  return node.has_order() || node.has_memory || node.kind == NodeKind::each || node.kind == NodeKind::finally ||
         std::any_of(state.begin(), state.end(), [](const StateField& field) { return field.outlasts(); });
}

std::string_view what_needs_words(const CompiledNode& node) {
  if (node.has_order()) return node.shuffled ? "shuffle" : "score";
  return info(node.kind).word;
}

const CompiledNode* first_slow(const CompiledNode& node) {
  if (info(node.kind).pace == Pace::takes_time) return &node;
  const auto child =
      std::find_if(node.children.begin(), node.children.end(), [](const CompiledNode& each) { return each.can_run; });
  return child != node.children.end() ? first_slow(*child) : nullptr;
}

}  // namespace

SUTRA_NOINLINE EventSite* NodeResolver::site_of(EventKind kind, const Node& node) {
  EventSite* made = context_.site(kind, node.name(), where(node.at, context_.path));
  made->id = node.id();
  const Key key = node.kind == NodeKind::attach ? Key::options : Key::data;
  if (const JsonRef& data = node.get(key)) {
    const Path path{context_.path, info(key).word};
    const Term* term = expressions_.value(data, &path);
    if (!term->is_constant()) made->computed = term;
    if (term->is_constant() || node.kind == NodeKind::task) made->data = fixed_part(*term, context_.arena);
  }
  return made;
}

void NodeResolver::amount(CompiledNode& made, const JsonRef& written, std::string_view key, bool is_time) {
  const Amount resolved = expressions_.amount(written, key, is_time);
  made.term = resolved.term;
  made.amount = resolved.fixed;
}

SUTRA_NOINLINE std::span<const PropertyWrite> NodeResolver::writes(const JsonRef& object) {
  const auto members = object->items();
  const auto made = context_.arena.make_array<PropertyWrite>(members.size());
  const Path set{context_.path, "set"};
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Path path{&set, members[i].key};
    made[i] = expressions_.write(object.with(members[i]), &path);
  }
  return made;
}

CompiledNodes NodeResolver::list(const Nodes& nodes, const Path* owner, std::string_view key) {
  const auto made = context_.arena.make_array<CompiledNode>(count_real(nodes));
  fill(made, nodes, owner, key);
  return made;
}

void NodeResolver::fill(std::span<CompiledNode> made, const Nodes& nodes, const Path* owner, std::string_view key) {
  auto next = made.begin();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].is_passed_over()) continue;
    const Override path(context_.path, context_.arena.make(item_path(owner, key, i)));
    const Override id(context_.id, nodes[i].id());
    whole_node(*next++, nodes[i]);
  }
}

void NodeResolver::start(CompiledNode& made, NodeKind kind, const Node& node) {
  made.kind = kind;
  made.written = &node;
  made.content = contents_.of(node);
  made.path = context_.path;
  made.number = context_.program.numbers++;
}

SUTRA_NOINLINE void NodeResolver::finish(CompiledNode& made) {
  made.can_run = info(made.kind).pace == Pace::takes_time;
  made.cleans_up = made.kind == NodeKind::finally;
  for (const CompiledNode& child : made.children) {
    made.can_run = made.can_run || child.can_run;
    made.remembers = made.remembers || child.remembers;
    made.cleans_up = made.cleans_up || child.cleans_up;
  }
  if (!made.has_mark() || !(made.can_run || always_has_words(made))) return;
  made.remembers = true;
  made.word = unplaced_word;
  if (made.can_run && !made.reactive && made.kind == made.written->kind && made.written->flag(Key::resume))
    made.place_word = unplaced_word;
  if (!context_.program.needs_agent())
    context_.need_agent(cat("use ", what_needs_words(made)), place_of(made.written->at));
}

void NodeResolver::whole_node(CompiledNode& made, const Node& node) {
  if (!node.condition) return guarded(made, node, node.kind != NodeKind::none);
  if (node.kind != NodeKind::map) return branch(made, node, node.kind != NodeKind::none);
  // What stands beside a map goes under it, and so sees the copy if it returns one.
  start(made, NodeKind::map, node);
  map(made, node);
  made.has_if = true;
  const auto only = context_.arena.make_array<CompiledNode>(1);
  branch(only.front(), node, false);
  made.children = only;
  finish(made);
}

void NodeResolver::guarded(CompiledNode& made, const Node& node, bool with_kind) {
  if (count_real(node.finally) == 0) return unguarded(made, node, with_kind);
  start(made, NodeKind::finally, node);
  const auto children = context_.arena.make_array<CompiledNode>(2);
  unguarded(children[0], node, with_kind);
  start(children[1], NodeKind::none, node);
  children[1].children = list(node.finally, context_.path, "finally");
  finish(children[1]);
  check_cleanup(children[1]);
  made.children = children;
  keep_options(made);
  finish(made);
}

/// A halt comes with no tick around it, so a `finally` keeps the options that it reads from its last tick.
SUTRA_NOINLINE void NodeResolver::keep_options(CompiledNode& finally) {
  const std::set<const void*> read = locals_read_by(finally.children[1]);
  std::map<std::string, const Term*> by_name;
  for (const Options* around = context_.options; around != nullptr; around = around->outer) {
    for (const auto& [name, term] : around->terms) {
      if (term->op != TermKind::local || !read.contains(term->detail)) continue;
      std::string key(name);
      while (!by_name.try_emplace(key, term).second) key += CompiledVariable::kept_sign;
    }
  }
  const auto kept = context_.arena.make_array<CompiledVariable>(by_name.size());
  auto next = kept.begin();
  for (const auto& [name, term] : by_name) {
    variables_.keep(*next, name, StaticType::unknown, term->place);
    next++->first.value = term;
  }
  finally.variables = kept;
}

void NodeResolver::own_kind_and_then(CompiledNode& made, std::span<CompiledNode> children, const Node& node,
                                     bool with_kind) {
  if (with_kind) own_kind(children.front(), node);
  const auto then = children.subspan(with_kind ? 1 : 0);
  fill(then, node.then, context_.path, "then");
  made.leads_then = with_kind && !then.empty();
  if (made.leads_then && std::any_of(then.begin(), then.end(), [](const CompiledNode& each) { return each.can_run; }))
    made.then_word = unplaced_word;
}

SUTRA_NOINLINE void NodeResolver::check_cleanup(const CompiledNode& cleanup) {
  const CompiledNode* slow = first_slow(cleanup);
  if (slow == nullptr) return;
  context_.report->error(
      where(slow->written->at, slow->path),
      cat(in_quotes(info(slow->kind).word), R"( takes time, but "finally" holds instant nodes only)"),
      "use an action, or put it after the node in a sequence");
}

void NodeResolver::unguarded(CompiledNode& made, const Node& node, bool with_kind) {
  if (with_kind && node.kind == NodeKind::map) {
    start(made, NodeKind::map, node);
    map(made, node);
    made.children = list(node.then, context_.path, "then");
  } else if (with_kind && node.then.empty()) {
    return own_kind(made, node);
  } else {
    start(made, NodeKind::none, node);
    const std::size_t own = with_kind ? 1 : 0;
    const auto children = context_.arena.make_array<CompiledNode>(own + count_real(node.then));
    own_kind_and_then(made, children, node, with_kind);
    made.children = children;
  }
  finish(made);
}

void NodeResolver::branch(CompiledNode& made, const Node& node, bool with_kind) {
  start(made, NodeKind::branch, node);
  made.term = expressions_.condition(*node.condition);
  made.has_else = node.has_else;
  made.reactive = !node.get(Key::recheck) || node.flag(Key::recheck);
  const bool is_guarded = count_real(node.finally) > 0;
  const std::size_t own = with_kind ? 1 : 0;
  made.then_count = is_guarded ? 1 : static_cast<std::uint32_t>(own + count_real(node.then));
  const auto children = context_.arena.make_array<CompiledNode>(made.then_count + count_real(node.otherwise));
  if (is_guarded) {
    guarded(children.front(), node, with_kind);
  } else {
    own_kind_and_then(made, children.first(made.then_count), node, with_kind);
  }
  fill(children.subspan(made.then_count), node.otherwise, context_.path, "else");
  made.children = children;
  finish(made);
}

void NodeResolver::own_kind(CompiledNode& made, const Node& node) {
  start(made, node.kind, node);
  if (node.kind == NodeKind::subtree)
    subtree(made, node);
  else if (node.kind == NodeKind::slot)
    slot(made, node);
  else if (node.kind == NodeKind::each)
    each(made, node);
  else
    made.children = list(node.children, context_.path, info(node.kind).word);
  settings(made, node);
  finish(made);
}

SUTRA_NOINLINE void NodeResolver::each(CompiledNode& made, const Node& node) {
  // The reader has reported a missing one.
  const JsonRef& written = node.get(Key::in);
  const Term* items = made.term = written ? expressions_.formula(written) : terms_.unknown(place_of(node.at));
  if (items->type != StaticType::unknown && items->type != StaticType::list && (items->typed || items->is_constant()))
    context_.error(items->place, cat(R"("in" needs a list, not )", describe(items->type)),
                   R"(for example "in": "route")");
  const std::span<CompiledVariable> variables = variables_.loop(node);
  // The item is a copy, and may be set to anything. The shape is only for finding misspelt fields.
  const ShapeId shape =
      items->shape != no_shape ? context_.shapes.unwrapped(context_.shapes[items->shape].element) : no_shape;
  const bool is_struct = shape != no_shape && context_.shapes[context_.shapes.followed(shape)].kind == TypeKind::record;
  const Override aliases(context_.aliases, context_.aliases);
  for (const CompiledVariable& variable : variables.subspan(1)) {
    Term* term = context_.arena.make(*terms_.variable(variable, variable.first.place));
    if (is_struct && variable.role == CompiledVariable::Role::item) term->shape = shape;
    context_.aliases = context_.arena.make(Alias{context_.aliases, variable.name, term});
  }
  made.children = list(node.children, context_.path, "do");
  made.list_stays = items->is_constant();
  const bool outlasts_tick = !made.list_stays && std::any_of(made.children.begin(), made.children.end(),
                                                             [](const CompiledNode& child) { return child.can_run; });
  if (outlasts_tick) variables_.keep(variables.front(), "list", StaticType::list, items->place);
  made.variables = variables.subspan(outlasts_tick ? 0 : 1);
}

SUTRA_NOINLINE void NodeResolver::slot(CompiledNode& made, const Node& node) {
  const Caller* caller = context_.caller;
  const Filling* given = caller != nullptr ? caller->call->filling(node.name()) : nullptr;
  if (given == nullptr || given->nodes.empty()) {
    made.children = list(node.children, context_.path, children_word(node.kind));
    return;
  }
  const Override outer(context_.caller, caller->outer);
  const Override scope(context_.scope, caller->scope);
  const Override options(context_.options, caller->options);
  const Override aliases(context_.aliases, caller->aliases);
  const Override open(context_.open, caller->open);
  const Override audience(context_.audience, caller->audience);
  made.children = list(given->nodes, caller->path, given->key);
}

void NodeResolver::scores(CompiledNode& made, const Node& node) {
  Terms terms;
  for (const CompiledNode& child : made.children) {
    const JsonRef& score = child.written->get(Key::score);
    if (!score) return;
    const Override path(context_.path, child.path);
    terms.push_back(terms_.need_number(*expressions_.formula(score), "a score"));
  }
  made.scored = !terms.empty();
  if (!made.scored) return;
  const JsonRef& bias = node.get(Key::bias);
  terms.push_back(bias && made.reactive ? terms_.need_number(*expressions_.value(bias, context_.path), "a bias")
                                        : terms_.constant(make_integer(0)));
  made.terms = context_.arena.copy_array(terms);
}

void NodeResolver::weights(CompiledNode& made, const Node& node) {
  const JsonRef& written = node.get(Key::weights);
  if (!written) return;
  // A disabled child takes its weight with it.
  Terms kept;
  auto weight = written->items().begin();
  for (const Node& child : node.children) {
    if (child.is_remark() || weight == written->items().end()) continue;
    if (!child.is_disabled()) kept.push_back(expressions_.value(written.with(*weight), context_.path));
    ++weight;
  }
  made.term = terms_.fold(terms_.make(TermKind::list, StaticType::list, place_of(written), kept));
}

void NodeResolver::cooldown(CompiledNode& made, const Node& node) {
  amount(made, node.get(Key::seconds), "seconds", true);
  made.cooled_by = statuses_named(node.text(Key::started_by).empty() ? "success" : node.text(Key::started_by));
  const auto& shared = context_.program.shared_cooldowns;
  if (const auto found = shared.find(node.text(Key::shared)); found != shared.end()) made.shared_word = found->second;
}

void NodeResolver::outputs(CompiledNode& made, const Node& node) {
  const JsonRef& written = node.get(Key::out);
  if (!written) return;
  std::vector<PropertyWrite> writes;
  for (const Syntax& output : written->items()) {
    const SourcePos place = where_key(written.with(output), nullptr).place;
    const CompiledVariable* variable =
        made.kind == NodeKind::subtree ? find_variable(made.variables, output.key) : nullptr;
    Term* given = variable == nullptr ? terms_.local(place, output.key) : nullptr;
    writes.push_back(expressions_.write(target_in_string(written.with(output)),
                                        given != nullptr ? given : terms_.variable(*variable, place)));
    writes.back().output = given;
  }
  made.writes = context_.arena.copy_array(writes);
}

SUTRA_NOINLINE void NodeResolver::settings(CompiledNode& made, const Node& node) {
  switch (node.kind) {
    case NodeKind::action: made.site = site_of(EventKind::action, node); break;
    case NodeKind::set: made.writes = writes(node.subject); break;
    case NodeKind::task:
      task(made, node);
      outputs(made, node);
      break;
    case NodeKind::subtree: outputs(made, node); break;
    case NodeKind::sequence:
    case NodeKind::selector:
      made.reactive = node.flag(Key::reactive);
      made.shuffled = node.flag(Key::shuffle);
      weights(made, node);
      if (node.kind == NodeKind::selector && !made.shuffled) scores(made, node);
      break;
    case NodeKind::parallel: {
      for (const CompiledNode& child : made.children) {
        if (child.written->flag(Key::main)) made.main = &child;
      }
      const JsonRef& quorum = node.get(Key::succeed);
      const auto all = static_cast<double>(made.children.size());
      if (quorum && quorum->cell.is_number())
        made.quorum = static_cast<std::uint32_t>(std::clamp(quorum->cell.to_double(), 0.0, all));
      else
        made.quorum = static_cast<std::uint32_t>(quorum && quorum->text() == "any" ? std::min(1.0, all) : all);
      break;
    }
    case NodeKind::wait: amount(made, node.subject, "wait", true); break;
    case NodeKind::timeout:
    case NodeKind::every: amount(made, node.get(Key::seconds), "seconds", true); break;
    case NodeKind::cooldown: cooldown(made, node); break;
    case NodeKind::await:
      context_.program.plain = false;
      made.event = context_.channels.intern(node.name());
      break;
    case NodeKind::limit:
    case NodeKind::repeat:
    case NodeKind::retry: amount(made, node.get(Key::times), "times", false); break;
    case NodeKind::emit:
    case NodeKind::consume:
    case NodeKind::go_to:
    case NodeKind::attach:
    case NodeKind::detach: request(made, node); break;
    case NodeKind::none:
    case NodeKind::branch:
    case NodeKind::map:
    case NodeKind::each:
    case NodeKind::slot:
    case NodeKind::finally:
    case NodeKind::invert:
    case NodeKind::succeed:
    case NodeKind::fail: break;
  }
}

void NodeResolver::task(CompiledNode& made, const Node& node) {
  EventSite* site = site_of(EventKind::start, node);
  site->owner = made.number;
  made.site = site;
  if (site->computed != nullptr) {
    const auto data = context_.arena.make_array<CompiledVariable>(1);
    variables_.keep(data.front(), "data", StaticType::object, site->computed->place);
    made.variables = data;
  }
  const auto& tasks = context_.program.bindings.tasks;
  auto found = tasks.find(node.name());
  if (found == tasks.end()) found = tasks.find(any_task);
  if (found != tasks.end()) {
    made.task = &found->second;
    return;
  }
  Names names;
  for (const auto& [name, bound] : tasks) names.push_back(name);
  context_.unsupplied("task", node.name(), place_of(node.subject),
                      suggest(node.name(), names, "call add_task in C++").text);
}

SUTRA_NOINLINE void NodeResolver::map(CompiledNode& made, const Node& node) {
  const Entry* entry = context_.find(Table::maps, node.name());
  if (entry == nullptr) return;
  const Definition& definition = *entry->definition;
  made.map = definition.callback.get();
  if (!definition.is_real())
    context_.unsupplied("map", entry->name, place_of(node.subject),
                        "call add_map in C++; in sutra-cli use --with FILE");
  if (definition.declared) return;
  const Override scope(context_.scope, entry->scope);
  const Override aliases(context_.aliases, nullptr);
  made.writes = writes(definition.at);
}

SUTRA_NOINLINE void NodeResolver::bind_options(CompiledNode& made, const Entry& entry, Options& options) {
  const JsonRef given = made.written->get(Key::options);
  const Path given_path{context_.path, "options"};
  NamedTerms computed;
  Terms locals;
  for (const auto& [name, fallback] : entry.inner->block->options) {
    const Syntax* chosen = given ? given->find(name) : nullptr;
    const Override scope(context_.scope, chosen != nullptr ? context_.scope : entry.inner);
    const Override aliases(context_.aliases, chosen != nullptr ? context_.aliases : nullptr);
    const Path path{&given_path, name};
    const Term* term = expressions_.value(chosen != nullptr ? given.with(*chosen) : fallback, &path);
    if (!term->is_constant()) {
      computed.emplace_back(name, term);
      term = locals.emplace_back(terms_.local(term->place, context_.arena.copy(cat("options.", name)), term));
    }
    options.terms.emplace_back(name, term);
  }
  if (computed.empty()) return;
  made.term = terms_.object(computed, computed.front().second->place);
  made.options = context_.arena.copy_array(locals).data();
}

void NodeResolver::subtree(CompiledNode& made, const Node& node) {
  const Entry* entry = context_.find(Table::subtrees, node.name());
  if (entry == nullptr) return;
  Options options{.outer = context_.options, .terms = {}};
  bind_options(made, *entry, options);
  const Override caller(context_.caller, context_.arena.make(Caller{context_.caller, &node, context_.path,
                                                                    context_.scope, context_.options, context_.aliases,
                                                                    context_.open, context_.audience}));
  const Override aliases(context_.aliases, nullptr);
  const Override inner_options(context_.options, &options);
  const Override scope(context_.scope, entry->inner);
  const Override audience(context_.audience,
                          entry->definition->audience ? entry->definition->audience.get() : context_.audience);
  const Override open(context_.open, variables_.declare());
  if (!entry->inner->block->variables.empty()) made.variables = context_.open->variables;
  made.has_memory = !entry->inner->block->memory.empty();
  made.children = list(entry->inner->block->lists[Phase::tree], entry->path, "tree");
  if (!made.variables.empty()) spare_list_copies(made);
}

void NodeResolver::request(CompiledNode& made, const Node& node) {
  const SourcePos place = place_of(node.subject);
  context_.program.plain = false;
  context_.need_agent(cat("have ", in_quotes(info(node.kind).word)), place);
  made.site = site_of(node.kind == NodeKind::emit ? EventKind::emit : EventKind::enter, node);
  if (node.kind == NodeKind::consume && context_.within != Within::handler) {
    context_.error(place, "there is no event to consume here", R"(move it to an "on" handler)");
  } else if (node.kind == NodeKind::go_to) {
    go_to(made, node);
  } else if (row_of(node.kind).shape == Expects::chosen_name) {
    const JsonRef& id = node.get(Key::id);
    const auto computed = [this](const JsonRef& written) {
      return written && is_computed(*written) ? expressions_.value(written, context_.path) : nullptr;
    };
    const std::array names{computed(node.subject), node.kind == NodeKind::attach ? computed(id) : nullptr};
    if (names[0] != nullptr || names[1] != nullptr) made.terms = context_.arena.copy_array(names);
    if (node.kind == NodeKind::detach) return;
    if (const Entry* entry = context_.find(Table::behaviors, node.name())) made.target = context_.attachable(*entry);
    amount(made, node.get(Key::duration), "for", true);
  }
}

void NodeResolver::go_to(CompiledNode& made, const Node& node) {
  Names names;
  bool is_path = false;
  for (const CompiledBlock* around = context_.block; around != nullptr; around = around->parent) {
    made.target = find_own_state(*around, node.name());
    if (made.target != nullptr) return;
    // The states further in are not made yet, so a path is followed when it is asked for.
    is_path = is_path || !state_path(*around->written, node.name()).empty();
    for (const CompiledBlock& each : around->states) names.push_back(each.name);
  }
  if (!is_path)
    context_.error(place_of(node.subject), cat("no machine around this has a state named ", in_quotes(node.name())),
                   suggest_or_list(node.name(), names));
}

}  // namespace sutra::detail
