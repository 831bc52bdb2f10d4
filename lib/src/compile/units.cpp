#include <algorithm>

#include "agent/clock.hpp"
#include "compile/compiler.hpp"
#include "support/text.hpp"

namespace sutra::detail {
namespace {

std::size_t count_real(const Nodes& nodes) {
  return static_cast<std::size_t>(
      std::count_if(nodes.begin(), nodes.end(), [](const Node& node) { return !node.is_remark(); }));
}

std::size_t words_after_mark(const Unit& unit) {
  switch (unit.kind) {
    case Kind::wait:
    case Kind::timeout: return 2;
    case Kind::cooldown: return 4;
    case Kind::repeat:
    case Kind::retry: return 2;
    case Kind::parallel: return unit.children.size();
    case Kind::task: {
      const TypeInfo* state = unit.detail != nullptr ? unit.as<TaskInfo>().state : nullptr;
      // One spare word lets a state that needs eight-byte alignment have it.
      return state == nullptr ? 0 : (state->size + 3) / 4 + (state->align > 4 ? 1 : 0);
    }
    default: return unit.shuffled ? unit.children.size() : 0;
  }
}

}  // namespace

SUTRA_NOINLINE void Compiler::need_agent(std::string_view what, Place place) {
  if (!program_.agent_reason.empty()) return;
  const std::string line = short_place(place);
  program_.agent_reason = cat(what, " (", line.empty() ? to_string(path_) : line, ")");
}

std::uint32_t Compiler::allocate_words(std::size_t count) {
  return std::exchange(next_word_, next_word_ + static_cast<std::uint32_t>(count));
}

SUTRA_NOINLINE Site* Compiler::site(EventKind kind, std::string_view name, Where where, const Node* node) {
  Site* made = arena_.make(Site{.program = &program_, .kind = kind, .name = name, .where = where});
  if (kind == EventKind::action || kind == EventKind::emit) {
    made->action = channels_.intern(name);
    made->channel = audience_ == nullptr ? made->action : channels_.intern(name, audience_);
    made->number = static_cast<std::uint32_t>(program_.sites.size());
    program_.sites.push_back(made);
  }
  if (node == nullptr) return made;
  made->id = node->id();
  const Key key = node->kind == Kind::attach ? Key::options : Key::data;
  if (const Piece& data = node->get(key)) {
    const Path path{path_, info(key).word};
    const Term* term = value(data, &path);
    if (term->is_constant())
      made->data = term->value;
    else
      made->computed = term;
  }
  return made;
}

SUTRA_NOINLINE std::span<const Write> Compiler::writes(const Piece& object) {
  const auto members = object->items();
  const auto made = arena_.make_array<Write>(members.size());
  const Path set{path_, "set"};
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Path path{&set, members[i].key};
    made[i] = write(members[i].key, {object.source.get(), members[i].key_offset}, value(object.with(members[i]), &path),
                    false);
  }
  return made;
}

Units Compiler::units(const Nodes& nodes, const Path* owner, std::string_view key) {
  const auto made = arena_.make_array<Unit>(count_real(nodes));
  fill(made, nodes, owner, key);
  return made;
}

void Compiler::fill(std::span<Unit> made, const Nodes& nodes, const Path* owner, std::string_view key) {
  auto next = made.begin();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].is_remark()) continue;
    const Override path(path_, arena_.make(item_path(owner, key, i)));
    const Override id(id_, nodes[i].id());
    whole_node(*next++, nodes[i]);
  }
}

void Compiler::start(Unit& unit, Kind kind, const Node& node) {
  unit.kind = kind;
  unit.node = &node;
  unit.path = path_;
  unit.number = program_.numbers++;
}

SUTRA_NOINLINE void Compiler::finish(Unit& unit) {
  unit.run = runner_for(unit);
  unit.can_run = info(unit.kind).takes_time;
  for (const Unit& child : unit.children) {
    unit.can_run = unit.can_run || child.can_run;
    unit.remembers = unit.remembers || child.remembers;
  }
  if (unit.is_list() || !(unit.can_run || unit.kind == Kind::cooldown || unit.shuffled)) return;
  unit.remembers = true;
  unit.word = allocate_words(1 + words_after_mark(unit));
  if (program_.agent_reason.empty())
    need_agent(cat("have a ", unit.shuffled ? "shuffle" : info(unit.kind).word), place_of(unit.node->at));
}

void Compiler::whole_node(Unit& unit, const Node& node) {
  if (node.kind == Kind::map) {
    // What stands beside a map goes under it, and so sees the copy if it returns one.
    start(unit, Kind::map, node);
    map(unit, node);
    unit.has_then = node.condition != nullptr;
    if (node.condition) {
      const auto only = arena_.make_array<Unit>(1);
      branch(only.front(), node, false);
      unit.children = only;
    } else {
      unit.children = units(node.then, path_, "then");
    }
  } else if (node.condition) {
    return branch(unit, node, node.kind != Kind::none);
  } else if (node.kind != Kind::none && node.then.empty()) {
    return own_kind(unit, node);
  } else {
    start(unit, Kind::none, node);
    const std::size_t own = node.kind != Kind::none ? 1 : 0;
    const auto children = arena_.make_array<Unit>(own + count_real(node.then));
    if (own > 0) own_kind(children.front(), node);
    fill(children.subspan(own), node.then, path_, "then");
    unit.children = children;
  }
  finish(unit);
}

void Compiler::branch(Unit& unit, const Node& node, bool with_kind) {
  start(unit, Kind::branch, node);
  unit.term = condition(*node.condition);
  unit.has_else = node.has_else;
  const std::size_t own = with_kind ? 1 : 0;
  unit.split = static_cast<std::uint32_t>(own + count_real(node.then));
  const auto children = arena_.make_array<Unit>(unit.split + count_real(node.otherwise));
  if (with_kind) own_kind(children.front(), node);
  fill(children.subspan(own, unit.split - own), node.then, path_, "then");
  fill(children.subspan(unit.split), node.otherwise, path_, "else");
  unit.children = children;
  const auto range = entity_range(*unit.term, program_);
  unit.quick = range.has_value();
  unit.range = range.value_or(Range());
  finish(unit);
}

void Compiler::own_kind(Unit& unit, const Node& node) {
  start(unit, node.kind, node);
  if (node.kind == Kind::subtree) {
    subtree(unit, node);
  } else {
    unit.children = units(node.children, path_, info(node.kind).word);
    leaf(unit, node);
  }
  finish(unit);
}

SUTRA_NOINLINE void Compiler::leaf(Unit& unit, const Node& node) {
  switch (node.kind) {
    case Kind::action: unit.site = site(EventKind::action, node.name(), where(node.at, path_), &node); break;
    case Kind::set: unit.writes = writes(node.subject); break;
    case Kind::task: task(unit, node); break;
    case Kind::sequence:
    case Kind::selector:
      unit.reactive = node.flag(Key::reactive);
      unit.shuffled = node.flag(Key::shuffle);
      if (const Piece& weights = node.get(Key::weights)) unit.term = value(weights, path_);
      break;
    case Kind::parallel: {
      const Piece& quorum = node.get(Key::succeed);
      const auto all = static_cast<double>(unit.children.size());
      if (quorum && quorum->cell.is_number())
        unit.split = static_cast<std::uint32_t>(std::clamp(quorum->cell.to_double(), 0.0, all));
      else
        unit.split = static_cast<std::uint32_t>(quorum && quorum->text() == "any" ? 1 : all);
      break;
    }
    case Kind::wait: amount(unit, node.subject, "wait", true); break;
    case Kind::timeout:
    case Kind::cooldown: amount(unit, node.get(Key::seconds), "seconds", true); break;
    case Kind::repeat:
    case Kind::retry: amount(unit, node.get(Key::times), "times", false); break;
    case Kind::emit:
    case Kind::consume:
    case Kind::go_to:
    case Kind::attach:
    case Kind::detach: request(unit, node); break;
    default: break;
  }
}

void Compiler::amount(Unit& unit, const Piece& written, std::string_view key, bool is_time) {
  if (!written) return;
  const Path path{path_, key};
  const Term* term = value(written, &path);
  need_number(*term, in_quotes(key));
  if (!term->is_constant() || !term->value.is_number())
    unit.term = term;
  else if (is_time)
    unit.amount = to_flicks(term->value.to_double());
  else
    unit.amount = static_cast<std::int64_t>(std::clamp<double>(term->value.to_double(), 0, UINT32_MAX));
}

void Compiler::task(Unit& unit, const Node& node) {
  unit.site = site(EventKind::start, node.name(), where(node.at, path_), &node);
  unit.split = static_cast<std::uint32_t>(program_.tasks.size());
  program_.tasks.push_back(&unit);
  const auto& tasks = program_.bindings.tasks;
  auto found = tasks.find(node.name());
  if (found == tasks.end()) found = tasks.find(any_task);
  if (found != tasks.end()) {
    unit.detail = &found->second;
    return;
  }
  Names names;
  for (const auto& [name, bound] : tasks) names.push_back(name);
  unsupplied("task", node.name(), place_of(node.subject), suggest(node.name(), names, "call add_task in C++"));
}

SUTRA_NOINLINE void Compiler::map(Unit& unit, const Node& node) {
  const Entry* entry = find(Table::maps, node.name());
  if (entry == nullptr) return;
  const Definition& definition = *entry->definition;
  unit.detail = definition.callback.get();
  if (!definition.is_real())
    unsupplied("map", entry->name, place_of(node.subject), "call add_map in C++; in sutra-cli use --with FILE");
  if (definition.declared) return;
  const Override scope(scope_, entry->scope);
  unit.writes = writes(definition.at);
}

SUTRA_NOINLINE void Compiler::bind_options(Unit& unit, const Entry& entry, Options& options) {
  const Piece given = unit.node != nullptr ? unit.node->get(Key::options) : Piece();
  const Path given_path{path_, "options"};
  std::vector<std::pair<std::string_view, const Term*>> computed;
  for (const auto& [name, fallback] : entry.inner->block->options) {
    const Syntax* chosen = given ? given->find(name) : nullptr;
    const Override scope(scope_, chosen != nullptr ? scope_ : entry.inner);
    const Path path{&given_path, name};
    const Term* term = value(chosen != nullptr ? given.with(*chosen) : fallback, &path);
    if (!term->is_constant()) {
      computed.emplace_back(name, term);
      Term* all = make(Op::local, Sort::unknown, term->place);
      all->detail = &unit;
      term = members(all, std::array<std::string_view, 1>{name}, term->place);
    }
    options.terms.emplace_back(name, term);
  }
  if (!computed.empty()) unit.term = object(computed, computed.front().second->place);
}

void Compiler::subtree(Unit& unit, const Node& node) {
  const Entry* entry = find(Table::subtrees, node.name());
  if (entry == nullptr) return;
  Options options{.outer = options_, .terms = {}};
  bind_options(unit, *entry, options);
  const Override inner_options(options_, &options);
  const Override scope(scope_, entry->inner);
  const Override audience(audience_, entry->definition->audience ? entry->definition->audience.get() : audience_);
  unit.children = units(entry->inner->block->lists[Phase::tree], entry->path, "tree");
}

void Compiler::request(Unit& unit, const Node& node) {
  const Place place = place_of(node.subject);
  program_.plain = false;
  need_agent(cat("have ", in_quotes(info(node.kind).word)), place);
  unit.site =
      site(node.kind == Kind::emit ? EventKind::emit : EventKind::enter, node.name(), where(node.at, path_), &node);
  if (node.kind == Kind::consume && within_ != Within::handler) {
    error(place, "there is no event to consume here", R"(move it to an "on" handler)");
  } else if (node.kind == Kind::attach) {
    if (const Entry* entry = find(Table::behaviors, node.name())) unit.detail = attachable(*entry);
    amount(unit, node.get(Key::duration), "for", true);
  } else if (node.kind == Kind::go_to) {
    const auto [machine, state] = find_machine(part_, node.name());
    unit.detail = machine;
    unit.split = state;
    if (machine != nullptr) return;
    Names names;
    for (const Part* part = part_; part != nullptr; part = part->parent) {
      for (const Part& each : part->states) names.push_back(each.name);
    }
    error(place, cat("no machine around this has a state named ", in_quotes(node.name())),
          suggest_or_list(node.name(), names));
  }
}

}  // namespace sutra::detail
