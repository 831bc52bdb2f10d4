#include <algorithm>

#include "compile/resolve/nodes.hpp"

namespace sutra::detail {
namespace {

std::size_t count_real(const Nodes& nodes) {
  return static_cast<std::size_t>(
      std::count_if(nodes.begin(), nodes.end(), [](const Node& node) { return !node.is_remark(); }));
}

std::size_t words_after_mark(const CompiledNode& node) {
  std::size_t words = 0;
  for (const StateField& field : info(node.kind).state) words += field.words();
  if (node.shuffled || info(node.kind).children == Children::together) words += node.children.size();
  // One spare word lets a state that needs eight-byte alignment have it.
  if (const TypeInfo* state = node.task_state()) words += (state->size + 3) / 4 + (state->align > 4 ? 1 : 0);
  return words;
}

bool keeps_state_while_idle(const CompiledNode& node) {
  const auto state = info(node.kind).state;
  return node.shuffled || std::any_of(state.begin(), state.end(),
                                      [](const StateField& field) { return field.holds == StateField::Holds::ready; });
}

}  // namespace

SUTRA_NOINLINE const EventSite* NodeResolver::site_of(EventKind kind, const Node& node) {
  EventSite* made = context_.site(kind, node.name(), where(node.at, context_.path));
  made->id = node.id();
  const Key key = node.kind == NodeKind::attach ? Key::options : Key::data;
  if (const JsonRef& data = node.get(key)) {
    const Path path{context_.path, info(key).word};
    const Term* term = expressions_.value(data, &path);
    if (term->is_constant())
      made->data = term->value;
    else
      made->computed = term;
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
    made[i] = properties_.write(members[i].key, {object.source.get(), members[i].key_offset},
                                expressions_.value(object.with(members[i]), &path), false);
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
    if (nodes[i].is_remark()) continue;
    const Override path(context_.path, context_.arena.make(item_path(owner, key, i)));
    const Override id(context_.id, nodes[i].id());
    whole_node(*next++, nodes[i]);
  }
}

void NodeResolver::start(CompiledNode& made, NodeKind kind, const Node& node) {
  made.kind = kind;
  made.written = &node;
  made.path = context_.path;
  made.number = context_.program.numbers++;
}

SUTRA_NOINLINE void NodeResolver::finish(CompiledNode& made) {
  made.can_run = info(made.kind).pace == Pace::takes_time;
  for (const CompiledNode& child : made.children) {
    made.can_run = made.can_run || child.can_run;
    made.remembers = made.remembers || child.remembers;
  }
  if (!made.has_mark() || !(made.can_run || keeps_state_while_idle(made))) return;
  made.remembers = true;
  made.word = context_.allocate_words(1 + words_after_mark(made));
  if (!context_.program.needs_agent())
    context_.need_agent(cat("have a ", made.shuffled ? "shuffle" : info(made.kind).word), place_of(made.written->at));
}

void NodeResolver::whole_node(CompiledNode& made, const Node& node) {
  if (node.kind == NodeKind::map) {
    // What stands beside a map goes under it, and so sees the copy if it returns one.
    start(made, NodeKind::map, node);
    map(made, node);
    made.has_if = node.condition != nullptr;
    if (node.condition) {
      const auto only = context_.arena.make_array<CompiledNode>(1);
      branch(only.front(), node, false);
      made.children = only;
    } else {
      made.children = list(node.then, context_.path, "then");
    }
  } else if (node.condition) {
    return branch(made, node, node.kind != NodeKind::none);
  } else if (node.kind != NodeKind::none && node.then.empty()) {
    return own_kind(made, node);
  } else {
    start(made, NodeKind::none, node);
    const std::size_t own = node.kind != NodeKind::none ? 1 : 0;
    const auto children = context_.arena.make_array<CompiledNode>(own + count_real(node.then));
    if (own > 0) own_kind(children.front(), node);
    fill(children.subspan(own), node.then, context_.path, "then");
    made.children = children;
  }
  finish(made);
}

void NodeResolver::branch(CompiledNode& made, const Node& node, bool with_kind) {
  start(made, NodeKind::branch, node);
  made.term = expressions_.condition(*node.condition);
  made.has_else = node.has_else;
  const std::size_t own = with_kind ? 1 : 0;
  made.then_count = static_cast<std::uint32_t>(own + count_real(node.then));
  const auto children = context_.arena.make_array<CompiledNode>(made.then_count + count_real(node.otherwise));
  if (with_kind) own_kind(children.front(), node);
  fill(children.subspan(own, made.then_count - own), node.then, context_.path, "then");
  fill(children.subspan(made.then_count), node.otherwise, context_.path, "else");
  made.children = children;
  finish(made);
}

void NodeResolver::own_kind(CompiledNode& made, const Node& node) {
  start(made, node.kind, node);
  if (node.kind == NodeKind::subtree) {
    subtree(made, node);
  } else {
    made.children = list(node.children, context_.path, info(node.kind).word);
    settings(made, node);
  }
  finish(made);
}

SUTRA_NOINLINE void NodeResolver::settings(CompiledNode& made, const Node& node) {
  switch (node.kind) {
    case NodeKind::action: made.site = site_of(EventKind::action, node); break;
    case NodeKind::set: made.writes = writes(node.subject); break;
    case NodeKind::task: task(made, node); break;
    case NodeKind::sequence:
    case NodeKind::selector:
      made.reactive = node.flag(Key::reactive);
      made.shuffled = node.flag(Key::shuffle);
      if (const JsonRef& weights = node.get(Key::weights)) made.term = expressions_.value(weights, context_.path);
      break;
    case NodeKind::parallel: {
      const JsonRef& quorum = node.get(Key::succeed);
      const auto all = static_cast<double>(made.children.size());
      if (quorum && quorum->cell.is_number())
        made.quorum = static_cast<std::uint32_t>(std::clamp(quorum->cell.to_double(), 0.0, all));
      else
        made.quorum = static_cast<std::uint32_t>(quorum && quorum->text() == "any" ? 1 : all);
      break;
    }
    case NodeKind::wait: amount(made, node.subject, "wait", true); break;
    case NodeKind::timeout:
    case NodeKind::cooldown: amount(made, node.get(Key::seconds), "seconds", true); break;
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
    case NodeKind::subtree:
    case NodeKind::invert:
    case NodeKind::succeed:
    case NodeKind::fail: break;
  }
}

void NodeResolver::task(CompiledNode& made, const Node& node) {
  made.site = site_of(EventKind::start, node);
  const auto& tasks = context_.program.bindings.tasks;
  auto found = tasks.find(node.name());
  if (found == tasks.end()) found = tasks.find(any_task);
  if (found != tasks.end()) {
    made.task = &found->second;
    return;
  }
  Names names;
  for (const auto& [name, bound] : tasks) names.push_back(name);
  context_.unsupplied("task", node.name(), place_of(node.subject), suggest(node.name(), names, "call add_task in C++"));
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
    const Path path{&given_path, name};
    const Term* term = expressions_.value(chosen != nullptr ? given.with(*chosen) : fallback, &path);
    if (!term->is_constant()) {
      computed.emplace_back(name, term);
      term = locals.emplace_back(terms_.local(term->place));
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
  const Override inner_options(context_.options, &options);
  const Override scope(context_.scope, entry->inner);
  const Override audience(context_.audience,
                          entry->definition->audience ? entry->definition->audience.get() : context_.audience);
  made.children = list(entry->inner->block->lists[Phase::tree], entry->path, "tree");
}

void NodeResolver::request(CompiledNode& made, const Node& node) {
  const SourcePos place = place_of(node.subject);
  context_.program.plain = false;
  context_.need_agent(cat("have ", in_quotes(info(node.kind).word)), place);
  made.site = site_of(node.kind == NodeKind::emit ? EventKind::emit : EventKind::enter, node);
  if (node.kind == NodeKind::consume && context_.within != Within::handler) {
    context_.error(place, "there is no event to consume here", R"(move it to an "on" handler)");
  } else if (node.kind == NodeKind::attach) {
    if (const Entry* entry = context_.find(Table::behaviors, node.name())) made.target = context_.attachable(*entry);
    amount(made, node.get(Key::duration), "for", true);
  } else if (node.kind == NodeKind::go_to) {
    made.target = find_state(context_.block, node.name());
    if (made.target != nullptr) return;
    Names names;
    for (const CompiledBlock* around = context_.block; around != nullptr; around = around->parent) {
      for (const CompiledBlock& each : around->states) names.push_back(each.name);
    }
    context_.error(place, cat("no machine around this has a state named ", in_quotes(node.name())),
                   suggest_or_list(node.name(), names));
  }
}

}  // namespace sutra::detail
