// The trace file, and coverage.
#include <algorithm>
#include <sutra/version.hpp>

#include "base/text.hpp"
#include "tools/explain/outline.hpp"
#include "tools/trace/trace.hpp"
#include "value/literal.hpp"

namespace sutra {
namespace detail {
namespace {

/// `text` with each gap as `fill(index)`, and each other character as `plain(c)`.
template <class Fill, class Plain>
std::string with_gaps(std::string_view text, Fill fill, Plain plain) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != gap_sign) {
      out += plain(text[i]);
      continue;
    }
    const std::size_t end = text.find(gap_sign, i + 1);
    out += fill(text.substr(i + 1, end - i - 1));
    i = end;
  }
  return out;
}

void append_text(std::string& out, std::string_view text) {
  append_json_string(out += ',', with_gaps(
                                     text, [](std::string_view index) { return cat("${", index, "}"); },
                                     [](char c) { return std::string(c == '$' ? 2 : 1, c); }));
}

std::string number_list(const auto& numbers) {
  std::string text = "[";
  for (const auto number : numbers) text.append(text.size() > 1 ? "," : "") += std::to_string(number);
  return text + "]";
}

/// What it is, its number, its result, and then its text and comparisons.
void append_mark(std::string& out, const Mark& mark) {
  constexpr std::array<std::string_view, 11> kinds{"node",  "block", "handler", "transition", "event", "write",
                                                   "error", "input", "same",    "score",      "item"};
  out += cat("[\"", kinds[static_cast<std::size_t>(mark.is)], "\",",
             mark.number == UINT32_MAX ? "null" : std::to_string(mark.number), ",");
  out += mark.is <= Mark::Is::transition ? cat("\"", to_string(mark.status), "\"") : "null";
  if (!mark.text.empty()) append_text(out, mark.text);
  const bool checks_say_more = !mark.text.empty() && (mark.checks.size() != 1 || mark.checks.front() != mark.text);
  for (std::size_t i = 0; checks_say_more && i < mark.checks.size(); ++i) append_text(out, mark.checks[i]);
  out += ']';
}

/// Calls `visit(reach, place)`. The place tells it from the others, and is the same in a later version of the rules.
template <class F>
void each_reach(const TracedProgram& traced, F visit) {
  std::set<const CompiledBlock*> every;
  for (const CompiledBlock& behavior : traced.program->attachable) every.insert(&behavior);
  const Outline outline = outline_of(*traced.program.get(), every);
  // One scenario may hold several sets of rules.
  const std::string root = std::to_string(outline.front().where.place.offset);
  for (const OutlineItem& item : outline) {
    // An `if` stands for the task or action beside it, which is the next item.
    const OutlineItem* work = &item != &outline.back() && item.node != nullptr ? &item + 1 : nullptr;
    const bool has_work = work != nullptr && work->node != nullptr && work->node->written == item.node->written;
    const auto add = [&](std::string_view prefix, std::size_t outcome) {
      std::string what = cat(prefix, in_quotes(item.text));
      for (const OutlineItem* noted : {&item, has_work && outcome == 1 ? work : nullptr})
        what += noted != nullptr && !noted->note.empty() ? " — " + noted->note : "";
      const Diagnostic at = make_diagnostic(item.where, {});
      visit(Reach{at.file, at.line, at.column, at.path, std::move(what), traced.counts[item.number][outcome]},
            cat(at.file, ":", root, ":", at.path, prefix, item.kind == "handler" ? item.text : ""));
    };
    const std::string_view parent = item.parent != OutlineItem::none ? outline[item.parent].kind : "";
    if (item.kind == "if")
      add("the branch ", 1);
    else if (parent == "sequence" || parent == "selector" || parent == "parallel")
      add("the branch ", 0);
    if (item.kind == "if" && item.node->has_else) add("the else of ", 2);
    if (item.kind == "transition") add("the transition ", 1);
    if (item.kind == "handler") add("the handler ", 0);
  }
}

}  // namespace

void retire_unused_rules(TraceState& trace) {
  for (std::shared_ptr<TracedProgram>& traced : trace.programs) {
    if (traced.use_count() > 1) continue;
    each_reach(*traced, [&trace](Reach reach, const std::string& place) {
      Reach& kept = trace.retired[place];
      reach.count += kept.count;
      kept = std::move(reach);
    });
  }
  std::erase_if(trace.programs, [](const auto& traced) { return traced.use_count() == 1; });
}

void add_mark(TracedCall& call, Mark mark) {
  std::string key = cat(std::to_string(mark.number), ":", std::to_string(mark.place.offset), to_string(mark.status),
                        mark.text, "\n", join(mark.checks, "\n"));
  key += static_cast<char>(mark.is);
  TracedProgram& rules = *call.rules;
  const auto [known, fresh] =
      rules.mark_numbers.try_emplace(std::move(key), static_cast<std::uint32_t>(rules.marks.size()));
  if (fresh) rules.marks.push_back(std::move(mark));
  if (call.runs.empty() || call.runs.back().first + call.runs.back().second != known->second)
    call.runs.emplace_back(known->second, 0);
  ++call.runs.back().second;
}

std::vector<Mark> marks_of(const TracedCall& call, bool with_values) {
  std::vector<Mark> marks;
  for (const auto& [first, count] : call.runs) {
    for (std::size_t i = 0; i < count; ++i) marks.push_back(call.rules->marks[first + i]);
  }
  for (Mark& mark : marks) {
    mark.text = with_gaps(
        mark.text,
        [&](std::string_view index) { return with_values ? call.values[parse_index(index).value_or(0)] : ""; },
        [](char c) { return c; });
  }
  return marks;
}

Literal write_item(const OutlineItem& item) {
  Literal out = Literal::object().add("kind", item.kind).add("text", item.text);
  if (item.number != OutlineItem::none) out.add("number", item.number);
  if (item.parent != OutlineItem::none) out.add("parent", item.parent);
  if (!item.state.empty()) out.add("state", item.state);
  if (!item.note.empty()) out.add("note", item.note);
  if (!item.side.empty()) out.add("side", item.side);
  if (item.where.path != nullptr) out.add("path", to_string(item.where.path));
  if (item.where.place.line() > 0) out.add("place", short_place(item.where.place));
  if (item.to != OutlineItem::none)
    out.add("from", Literal::list({item.from.begin(), item.from.end()}))
        .add("to", item.to)
        .add("trigger", item.trigger);
  return out;
}

std::string write_calls(const TraceState& trace, std::uint64_t after, bool with_serials,
                        const Function<std::uint64_t(const TracedProgram&)>& index_of) {
  constexpr std::array<std::string_view, 6> kinds{"spawn", "tick", "fixed", "send", "reload", "stop"};
  std::string marks = "\"marks\":[";
  std::string calls = "\"calls\":[";
  std::unordered_map<const Mark*, std::size_t> written;
  for (const auto& [entity, traced] : trace.entities) {
    const auto first = std::partition_point(traced.calls.begin(), traced.calls.end(),
                                            [after](const TracedCall& call) { return call.serial <= after; });
    bool has_values = first != traced.calls.begin();  // Whoever reads this has those of the call before.
    for (auto call = first; call != traced.calls.end(); ++call) {
      std::vector<std::size_t> runs;
      for (const auto& [start, count] : call->runs) {
        for (std::size_t i = start; i < start + count; ++i) {
          const auto [known, is_new] = written.try_emplace(&call->rules->marks[i], written.size());
          if (is_new) append_mark(marks += marks.back() == '[' ? "\n" : ",\n", *known->first);
          if (runs.empty() || runs[runs.size() - 2] + runs.back() != known->second)
            runs.insert(runs.end(), {known->second, 0});
          ++runs.back();
        }
      }
      calls +=
          cat(calls.back() == '[' ? "\n" : ",\n", R"({"entity":)", std::to_string(entity), R"(,"tick":)",
              std::to_string(call->tick), R"(,"call":")", kinds[static_cast<std::size_t>(call->kind)], R"(","rules":)",
              std::to_string(index_of(*call->rules)), R"(,"marks":)", number_list(runs), R"(,"values":[)");
      for (const std::string& value : call->values)
        append_json_string(calls += &value == call->values.data() ? "" : ",", value);
      calls += ']';
      if (call->active) calls += R"(,"active":)" + number_list(*call->active);
      if (with_serials) calls += R"(,"serial":)" + std::to_string(call->serial);
      if (call->seen && std::exchange(has_values, true)) {
        calls += R"(,"seen":)" + call->seen->to_json();
      } else if (call->seen) {
        Seen whole = traced.first_seen;
        call->seen->apply_to(whole);
        calls += R"(,"seen":)" + whole.to_json();
      }
      calls += '}';
    }
  }
  return cat(marks, "],\n", calls, "]");
}

std::string write_trace(const TraceState& trace) {
  Literal rules = Literal::list();
  std::map<const TracedProgram*, std::size_t> indexes;
  for (const auto& traced : trace.programs) {
    Literal items = Literal::list();
    for (const OutlineItem& item : outline_with_definitions(*traced->program.get(), traced->attached))
      items.add(write_item(item));
    rules.add(std::move(items));
    indexes.emplace(traced.get(), indexes.size());
  }
  return cat(R"({"trace":)", std::to_string(trace_format_version), ",\n\"rules\":", to_compact_text(rules), ",\n",
             write_calls(trace, 0, false, [&indexes](const TracedProgram& each) { return indexes[&each]; }), "}\n");
}

}  // namespace detail

Tracer::Tracer(std::size_t ticks) : state_(std::make_shared<detail::TraceState>()) {
  using namespace detail;  // NOLINT(google-build-using-namespace): this is the bridge to it.
  state_->keep = ticks;
  // The game's own values would take calls of its getters, which tracing must not make.
  state_->inspect = [](const CompiledProgram& program, const Agent* agent, Subject /*subject*/) {
    Seen seen;
    if (agent != nullptr)
      seen.groups[Seen::variables] = RowWriter(program.bindings.shapes, nullptr).of_variables(*agent);
    return seen;
  };
}
Tracer::Tracer(Tracer&& other) noexcept = default;
Tracer& Tracer::operator=(Tracer&& other) noexcept = default;
Tracer::~Tracer() = default;

void Tracer::set_entity(std::uint64_t entity) { state_->entity = entity; }
void Tracer::set_tick(std::uint64_t tick) { state_->tick = tick; }
std::string Tracer::to_json() const { return write_trace(*state_); }

std::vector<Reach> Tracer::coverage() const {
  std::vector<Reach> all;
  for (const auto& [place, reach] : state_->retired) all.push_back(reach);
  for (const auto& traced : state_->programs)
    detail::each_reach(*traced, [&all](Reach reach, const std::string&) { all.push_back(std::move(reach)); });
  return all;
}

}  // namespace sutra
