#include "tools/trace/probe.hpp"

#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "compile/compile.hpp"
#include "runtime/agent/agent.hpp"
#include "runtime/agent/queue.hpp"
#include "value/nothing.hpp"

namespace sutra::detail {
namespace {

constexpr std::size_t longest_operand = 80;
constexpr std::size_t longest_value = 1000;

std::string shown(Cell value, std::size_t longest = longest_operand) {
  if (is_missing_key(value)) return "missing";
  if (value.tag == Tag::missing)
    return cat("unknown (", printable(value.text()), comes_of_null(value) ? " is null)" : " is missing)");
  if (value.tag == Tag::real && !std::isfinite(value.real())) return describe(value);
  std::string text = cat(is_handle(value) ? "#" : "", to_text(value));
  if (text.size() <= longest) return text;
  while (decode_utf8(std::string_view(text).substr(longest)).bytes == 0 && longest > 0) --longest;
  return text.substr(0, longest) + "…";
}

/// The values of one call. A property that many conditions read has one place, so their marks do not change with it.
class Values {
 public:
  std::string gap(std::string_view label, std::string value) {
    const auto [known, fresh] = places_.try_emplace(cat(label, "=", value), all.size());
    if (fresh) all.push_back(std::move(value));
    return gap_sign + std::to_string(known->second) + gap_sign;
  }

  std::vector<std::string> all;

 private:
  std::unordered_map<std::string, std::size_t> places_;
};

/// A condition that is being evaluated.
struct Pending {
  std::vector<std::string> operands{};
  std::vector<std::string> reasons{};  // Of its parts.
  std::string lacking{};               // Why it has no answer, if it has none.
  SourcePos place{};
};

std::string comparison_reason(const Term& term, const std::vector<std::string>& read, bool held, Values& values) {
  constexpr std::array<std::string_view, 6> relations{"", "", "less than ", "at most ", "greater than ", "at least "};
  const auto side = [&](std::size_t i) { return term[i].text.empty() ? std::string_view("the value") : term[i].text; };
  const std::string left = cat(printable(side(0)), " is ", values.gap(side(0), read[0]));
  const std::string right = term[1].is_constant() && term[1].text.empty()
                                ? read[1]
                                : cat(printable(side(1)), " (", values.gap(side(1), read[1]), ")");
  const auto comparator = static_cast<Comparator>(term.which);
  if (comparator > Comparator::not_equal) return cat(left, held ? ", " : ", not ", relations[term.which], right);
  if (held != (comparator == Comparator::equal)) return cat(left, ", not ", right);
  return term[1].is_constant() ? left : cat(left, ", the same as ", printable(side(1)));
}

std::string reason_for(const Term& term, const Pending& pending, bool held, Values& values) {
  const std::string_view truth = held ? " is true" : " is false";
  if (!pending.lacking.empty())
    return cat(term.text.empty() ? "the condition" : printable(term.text), " has no answer, as ", pending.lacking);
  if (term.op == TermKind::comparison && pending.operands.size() >= 2)
    return comparison_reason(term, pending.operands, held, values);
  if (term.op == TermKind::named) {
    const TermKind body = term[0].op;
    const bool says_more =
        !pending.reasons.empty() && body != TermKind::constant && (body != TermKind::call || !term[0].parts.empty());
    return cat(printable(term.text), truth, says_more ? ", because " + pending.reasons.back() : "");
  }
  const bool joins = term.op == TermKind::all || term.op == TermKind::any || term.op == TermKind::negation;
  if (joins && !pending.reasons.empty())
    return held == (term.op == TermKind::all) ? join(pending.reasons, " and ") : pending.reasons.back();
  const std::string text = term.text.empty() ? "the condition" : printable(term.text);
  if (pending.operands.empty() || term.op == TermKind::loop) return cat(text, truth);
  const std::string value = values.gap(text, pending.operands.back());
  return term.op == TermKind::contains ? cat(text, truth, " for ", value) : cat(text, " is ", value);
}

/// Says whether any of the nodes is running.
bool add_running(CompiledNodes nodes, const std::uint32_t* words, std::vector<std::uint32_t>& into) {
  bool any = false;
  for (const CompiledNode& node : nodes) {
    if (!node.can_run || (node.word != no_word && words[node.word] == 0)) continue;
    if (!add_running(node.children, words, into) && node.word == no_word) continue;
    into.push_back(node.number);
    any = true;
  }
  return any;
}

class Recorder final : public Observer {
 public:
  Recorder(std::shared_ptr<TraceState> trace, const CompiledProgram& program, CallKind kind)
      : kept_(std::move(trace)), trace_(*kept_), entity_(trace_.entities[trace_.entity]), call_{.kind = kind} {
    auto& programs = trace_.programs;
    const auto known = std::find_if(programs.rbegin(), programs.rend(),
                                    [&program](const auto& each) { return each->program.get() == &program; });
    if (known != programs.rend()) {
      call_.rules = *known;
    } else {
      retire_unused_rules(trace_);
      call_.rules = programs.emplace_back(
          new TracedProgram{ProgramRef(&program), decltype(TracedProgram::counts)(program.numbers)});
      call_.rules->serial = ++trace_.programs_seen;
      call_.rules->calls_before = trace_.calls_made;
    }
    entity_.ticks += kind == CallKind::tick ? 1 : 0;
    call_.tick = trace_.tick.value_or(entity_.ticks);
    for (std::string& input : std::exchange(entity_.inputs, {})) add(Mark::Is::input, std::move(input));
  }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  ~Recorder() override {
    if (!is_news()) return;
    call_.serial = ++trace_.calls_made;
    entity_.ticks_kept += call_.kind == CallKind::tick ? 1 : 0;
    for (Mark& mark : marks_) add_mark(call_, std::move(mark));
    call_.values = std::move(values_.all);
    if (seen_) {
      call_.seen.emplace(entity_.last_seen, *seen_);
      entity_.last_seen = std::move(*seen_);
    }
    entity_.calls.push_back(std::move(call_));
    // An entity that is only sent events has no ticks to count.
    const auto too_many = [this] {
      return entity_.ticks_kept > trace_.keep || entity_.calls.size() / 64 > trace_.keep + 64;
    };
    for (; trace_.keep > 0 && too_many(); entity_.calls.pop_front()) {
      const TracedCall& oldest = entity_.calls.front();
      entity_.ticks_kept -= oldest.kind == CallKind::tick ? 1U : 0U;
      if (oldest.seen) oldest.seen->apply_to(entity_.first_seen);
    }
  }

  void last_load(const Diagnostics& errors) override {
    const auto error = std::find_if(errors.begin(), errors.end(),
                                    [](const Diagnostic& each) { return each.severity == Severity::error; });
    std::string refusal =
        error != errors.end() ? cat(error->file, ":", std::to_string(error->line), error->message) : "";
    if (std::exchange(entity_.refusal, refusal) != refusal && error != errors.end())
      add(Mark::Is::input,
          cat("reload refused, so the old rules stay: ", values_.gap("error", printable(error->message))));
  }

  void finished(const Agent* agent, Subject subject) override {
    const CompiledProgram& program = *call_.rules->program.get();
    if (agent != nullptr) {
      // A call from inside another sees only half of that one's work.
      if (is_busy(*agent) || (agent->alive() && Inside::program(*agent) != &program)) return;
      call_.active = agent->alive() ? active_numbers(*agent) : std::vector<std::uint32_t>();
      for (const PoolOffset key : AttachedList::of(*agent)) call_.rules->attached.insert(Instance(*agent, key).block);
    }
    if (trace_.inspect && is_news()) seen_ = trace_.inspect(program, agent, subject);
  }

  void asked(const Request& request) override {
    constexpr std::array<std::string_view, 6> verbs{"send", "send", "goto", "attach", "detach", "set"};
    const std::string_view name = name_of(request, *call_.rules->program.get());
    std::string text = cat(verbs[static_cast<std::size_t>(request.does)], " ", printable(name));
    if (request.does == Request::Does::set_variable)
      text += " = " + values_.gap(name, shown(request.data, longest_value));
    else if (is_object(request.data) && size_of(request.data) > 0)
      text += " " + values_.gap(name, to_text(request.data));
    add(Mark::Is::input, std::move(text));
  }

  void switch_rules(const CompiledProgram* old) override { under_old_rules_ = old != nullptr; }
  void begin(const CompiledNode& node) override { open(Mark::Is::node, node.number); }
  void begin(const CompiledTransition& transition) override { open(Mark::Is::transition, transition.number); }

  void end(const CompiledNode& /*node*/, Status status) override { close(status); }
  void end(const CompiledTransition& transition, bool taken) override {
    if (!under_old_rules_ && taken) ++call_.rules->counts[transition.number][1];
    close(taken ? success : failure);
  }

  void ticking(const CompiledBlock& block) override {
    if (block.top->parent != nullptr) call_.rules->attached.insert(block.top);
    open(Mark::Is::block, block.number);
    close(running);
  }

  void handling(const CompiledHandler& handler) override {
    open(Mark::Is::handler, handler.number);
    close(success);
  }

  void begin(const Term& /*condition*/) override { pending_.emplace_back(); }
  void no_answer(const std::string& cause) override { pending_.back().lacking = printable(cause); }
  void operand(Cell value) override { pending_.back().operands.push_back(shown(value)); }

  void end(const Term& condition, bool held) override {
    constexpr std::size_t most_kept = 32;
    Pending done = std::move(pending_.back());
    pending_.pop_back();
    std::string reason = reason_for(condition, done, held, values_);
    const bool leaf = done.reasons.empty() || condition.op == TermKind::loop ||
                      (condition.op == TermKind::named && condition[0].op == TermKind::call);
    if (done.reasons.empty() || done.place.line() == 0) done.place = condition.place;
    Mark* owner = open_.empty() || under_old_rules_ ? nullptr : &marks_[open_.back()];
    if (owner != nullptr && leaf && condition.op != TermKind::call && owner->checks.size() < most_kept)
      owner->checks.push_back(reason);
    if (!pending_.empty()) {
      Pending& outer = pending_.back();
      if (outer.reasons.size() == most_kept) outer.reasons.pop_back();
      outer.reasons.push_back(std::move(reason));
      outer.place = done.place;
    } else if (owner != nullptr) {
      owner->held = held;
      owner->text = std::move(reason);
      owner->place = done.place;
      if (owner->is == Mark::Is::node) ++call_.rules->counts[owner->number][held ? 1 : 2];
    }
  }

  void scored(const CompiledNode& selector, std::size_t child, Cell score) override {
    if (under_old_rules_) return;
    const std::string_view name = selector.children[child].written->text(Key::name);
    const std::string label = name.empty() ? cat("#", std::to_string(child + 1)) : printable(name);
    const Cell rounded = std::fabs(score.real()) < 1e-3 || std::fabs(score.real()) > 1e9
                             ? score
                             : make_real(std::round(score.real() * 1e4) / 1e4);
    std::string value = values_.gap(label, shown(rounded));
    marks_[open_.back()].text += cat(child == 0 ? "scores: " : ", ", label, " ", value);
    add(Mark::Is::score, std::move(value));
    marks_.back().number = selector.children[child].number;
  }

  void took_item(const CompiledNode& loop, Cell item) override {
    if (under_old_rules_) return;
    const std::string_view name = loop.item().name;
    add(Mark::Is::item, cat(printable(name), " = ", values_.gap(name, shown(item, longest_value))));
  }

  void cooling(const CompiledNode& node, std::int64_t flicks_left) override {
    if (!under_old_rules_)
      marks_[open_.back()].text = cat(
          node.kind == NodeKind::every ? "not due for " : "on cooldown for ",
          values_.gap("cooldown", to_text(make_real(std::ceil(to_seconds(flicks_left) * 1000 - 1e-6) / 1000))), " s");
  }

  void event(const Event& event) override {
    const std::string data = event.data().size() > 0 ? " " + values_.gap(event.name(), event.data().to_string()) : "";
    add(Mark::Is::event, cat(to_string(event.kind()), " ", printable(event.name()), data));
    if (event.kind() <= EventKind::emit || event.kind() == EventKind::enter) marks_.back().name = event.name();
    if (const std::uint32_t owner = Inside::site(event).owner; owner != UINT32_MAX && !under_old_rules_)
      marks_.back().number = owner;
  }

  void wrote(const PropertyWrite& write, Cell value, bool changed) override {
    add(changed ? Mark::Is::write : Mark::Is::same,
        cat(printable(write.written), " = ", values_.gap(write.written, shown(value, longest_value))));
  }

  void failed(const Diagnostic& error) override {
    if (error.severity == Severity::error) add(Mark::Is::error, values_.gap("error", printable(error.message)));
  }

 private:
  [[nodiscard]] bool is_news() const {
    if (call_.kind == CallKind::tick || !marks_.empty()) return true;
    if (!call_.active) return false;
    if (entity_.calls.empty()) return !call_.active->empty();
    return entity_.calls.back().rules != call_.rules || entity_.calls.back().active != call_.active;
  }

  // An exit hook that a reload runs belongs to rules that this call's numbers do not describe, so only its effects are
  // kept.
  void open(Mark::Is is, std::uint32_t number) {
    if (under_old_rules_) return;
    open_.push_back(marks_.size());
    marks_.push_back({.is = is, .number = number});
    ++call_.rules->counts[number][0];
  }

  void close(Status status) {
    if (under_old_rules_) return;
    marks_[open_.back()].status = status;
    open_.pop_back();
  }

  void add(Mark::Is is, std::string text) {
    marks_.push_back(
        {.is = is, .number = open_.empty() ? UINT32_MAX : marks_[open_.back()].number, .text = std::move(text)});
  }

  std::shared_ptr<TraceState> kept_;
  TraceState& trace_;
  TracedEntity& entity_;
  TracedCall call_;
  std::vector<Mark> marks_;
  Values values_;
  std::optional<Seen> seen_;
  std::vector<std::size_t> open_;
  std::vector<Pending> pending_;
  bool under_old_rules_ = false;
};

}  // namespace

std::vector<std::uint32_t> active_numbers(const Agent& agent) {
  std::vector<std::uint32_t> numbers;
  const CompiledProgram& program = *Inside::program(agent);
  if (program.plain) {
    add_running(program.root.lists[Phase::tree], root_words(agent), numbers);
    return numbers;
  }
  each_active_block(agent, [&](const CompiledBlock& block, const Instance* instance) {
    numbers.push_back(block.number);
    for (const Phase phase : {Phase::tree, Phase::fixed})
      add_running(block.lists[phase], instance != nullptr ? instance->words : root_words(agent), numbers);
  });
  return numbers;
}

std::string_view name_of(const Request& request, const CompiledProgram& program) {
  const bool is_by_id = request.name.empty() && request.channel < program.channels.size();
  return is_by_id ? program.channels[request.channel].name : request.name;
}

void prepare_for_probe(const CompiledProgram& program, const Agent* agent) {
  make_traceable(program);
  if (const CompiledProgram* own = agent != nullptr ? Inside::program(*agent) : nullptr) make_traceable(*own);
}

std::unique_ptr<Observer> make_recorder(std::shared_ptr<TraceState> trace, const CompiledProgram& program,
                                        CallKind kind) {
  return std::make_unique<Recorder>(std::move(trace), program, kind);
}

ReportObserver::ReportObserver(TickReport& into) : into_(into) {
  report = &into;
  Inside::conditions(into).clear();
  Inside::actions(into).clear();
  Inside::old_rules(into) = {};
}

void ReportObserver::switch_rules(const CompiledProgram* old) {
  if (old != nullptr) Inside::old_rules(into_) = ProgramRef(old);
}

void ReportObserver::end(const Term& condition, bool held) {
  if (held && condition.op == TermKind::named && !into_.held(condition.text))
    Inside::conditions(into_).push_back(condition.text);
}

void ReportObserver::event(const Event& event) {
  if (event.kind() == EventKind::action) Inside::actions(into_).push_back(event.name());
}

}  // namespace sutra::detail
