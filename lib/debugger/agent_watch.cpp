#include "agent_watch.hpp"

#include "api/inspection.hpp"
#include "runtime/agent/agent.hpp"
#include "runtime/agent/queue.hpp"
#include "tools/trace/probe.hpp"

namespace sutra::detail {

/// Tells the recorder and the game's own observer, and at the end looks for a breakpoint.
class AgentWatch::Call final : public Observer {
 public:
  Call(AgentWatch& watch, const CompiledProgram& program, const Agent& agent, CallKind kind, Observer* also)
      : watch_(watch), placed_(watch.placed_), recorder_(make_recorder(watch.trace, program, kind)), also_(also) {
    report = also != nullptr ? also->report : nullptr;
    if (!placed_->empty() && Inside::program(agent) == &program) before_ = active_numbers(agent);
  }

  void switch_rules(const CompiledProgram* old) override {
    tell([&](Observer& each) { each.switch_rules(old); });
  }
  void begin(const CompiledNode& node) override {
    tell([&](Observer& each) { each.begin(node); });
  }
  void end(const CompiledNode& node, Status status) override {
    tell([&](Observer& each) { each.end(node, status); });
  }
  void begin(const Term& condition) override {
    tell([&](Observer& each) { each.begin(condition); });
  }
  void end(const Term& condition, bool held) override {
    tell([&](Observer& each) { each.end(condition, held); });
  }
  void operand(Cell value) override {
    tell([&](Observer& each) { each.operand(value); });
  }
  void no_answer(const std::string& cause) override {
    tell([&](Observer& each) { each.no_answer(cause); });
  }
  void wrote(const PropertyWrite& write, Cell value, bool changed) override {
    tell([&](Observer& each) { each.wrote(write, value, changed); });
  }
  void took_item(const CompiledNode& loop, Cell item) override {
    tell([&](Observer& each) { each.took_item(loop, item); });
  }
  void cooling(const CompiledNode& node, std::int64_t left) override {
    tell([&](Observer& each) { each.cooling(node, left); });
  }
  void scored(const CompiledNode& selector, std::size_t child, Cell score) override {
    tell([&](Observer& each) { each.scored(selector, child, score); });
  }
  void ticking(const CompiledBlock& block) override {
    tell([&](Observer& each) { each.ticking(block); });
  }
  void handling(const CompiledHandler& handler) override {
    tell([&](Observer& each) { each.handling(handler); });
  }
  void begin(const CompiledTransition& transition) override {
    tell([&](Observer& each) { each.begin(transition); });
  }
  void end(const CompiledTransition& transition, bool taken) override {
    tell([&](Observer& each) { each.end(transition, taken); });
  }
  void failed(const Diagnostic& error) override {
    tell([&](Observer& each) { each.failed(error); });
  }

  void event(const Event& event) override {
    tell([&](Observer& each) { each.event(event); });
    if (event.kind() <= EventKind::emit) note_event(event.name(), Inside::cell(event.data()));
  }

  void asked(const Request& request) override {
    tell([&](Observer& each) { each.asked(request); });
    if (request.does == Request::Does::send) note_event(name_of(request, *placed_->program()), request.data);
  }

  void finished(const Agent* agent, Subject subject) override {
    tell([&](Observer& each) { each.finished(agent, subject); });
    const TraceState& recorded = *watch_.trace;
    const std::uint64_t calls = recorded.calls_made;
    recorder_.reset();
    if (recorded.calls_made > calls && !watch_.hit && Inside::program(*agent) == placed_->program())
      watch_.hit =
          placed_->find_hit({recorded.entities.at(recorded.entity).calls.back(), before_, events_}, *agent, subject);
  }

 private:
  void tell(const auto& what) {
    what(*recorder_);
    if (also_ != nullptr) what(*also_);
  }

  void note_event(std::string_view name, Cell data) {
    if (!placed_->waits_for(name)) return;
    Arena arena;
    const auto plain = Access(placed_->program()->bindings.shapes, arena).freeze(data);
    events_.emplace_back(name, KeptValue(plain.value_or(make_object({}))));
  }

  AgentWatch& watch_;
  std::shared_ptr<Watcher> kept_ = watch_.shared_from_this();  // A callback may destroy the debugger.
  std::shared_ptr<PlacedBreakpoints> placed_;
  std::unique_ptr<Observer> recorder_;
  Observer* also_;
  std::optional<std::vector<std::uint32_t>> before_;
  std::vector<std::pair<std::string, KeptValue>> events_;
};

void AgentWatch::set_up(bool is_shown, const Breakpoints& breakpoints) {
  trace->keep = is_shown ? 2000 : 120;
  is_shown_ = is_shown;
  if (breakpoints == breakpoints_) return;
  breakpoints_ = breakpoints;
  placed_.reset();
}

std::unique_ptr<Observer> AgentWatch::observe(const CompiledProgram& program, const Agent& agent, CallKind kind,
                                              Observer* also, bool in_batch) {
  trace->inspect = {};
  if (is_shown_) keep_values(*trace, !in_batch);
  prepare_for_probe(program, &agent);
  if (!placed_ || placed_->program() != &program) placed_ = std::make_shared<PlacedBreakpoints>(breakpoints_, program);
  trace->tick = agent.ticks() + (kind == CallKind::tick ? 1 : 0);
  return std::make_unique<Call>(*this, program, agent, kind, also);
}

}  // namespace sutra::detail
