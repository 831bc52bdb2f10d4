// Follows the way down to each node or transition that could do what is asked about, and tells where the last tick
// turned off it.
#include <algorithm>

#include "base/text.hpp"
#include "program/walk.hpp"
#include "tools/explain/wording.hpp"
#include "tools/trace/trace.hpp"

namespace sutra {
namespace detail {
namespace {

std::string_view why_passed_over(NodeKind parent) {
  if (parent == NodeKind::parallel) return "this child of the parallel had finished, or the parallel ended first";
  if (parent == NodeKind::limit) return "its limit is used up";
  if (parent == NodeKind::each) return "the list has no item left";
  if (parent == NodeKind::finally) return "what it cleans up after has not ended";
  return "it was not reached, or was dropped from the queue";
}

class Inquiry {
 public:
  Inquiry(std::string_view action, const CompiledProgram& program) : action_(action), program_(program) {}
  Inquiry(std::uint32_t number, const CompiledProgram& program) : number_(number), program_(program) {}

  void add(std::vector<Mark> call) {
    for (const Mark& mark : calls_.emplace_back(std::move(call))) {
      if (mark.is <= Mark::Is::transition) marks_[mark.number] = &mark;
      if (mark.is == Mark::Is::event && !mark.name.empty()) events_.insert(mark.name);
      if (mark.is == Mark::Is::error) errors_[mark.number] = &mark;
    }
  }

  /// A call that is no tick has no mark for a block, active or not.
  void add_active_blocks(const std::vector<std::uint32_t>& active) {
    for (const CompiledBlock* block : program_.blocks) {
      if (std::find(active.begin(), active.end(), block->number) != active.end())
        marks_.try_emplace(block->number, &under_way_);
    }
  }

  /// Nothing if it happened.
  std::vector<std::string> reasons(const std::set<const CompiledBlock*>& attached) {
    add_block(program_.root, {});
    const auto shown = attachables_to_show(program_);
    for (const CompiledBlock& behavior : program_.attachable) {
      if (attached.contains(&behavior) || std::find(shown.begin(), shown.end(), &behavior) != shown.end())
        add_block(behavior, {});
    }
    if (found_.empty()) found_.emplace_back(is_state_ ? "no transition leads there" : "no node fires it");
    return happened_ ? std::vector<std::string>() : std::move(found_);
  }

  [[nodiscard]] std::string_view verdict() const {
    if (is_event_ || (!is_state_ && !is_node_)) return " did not fire";
    return is_node_ ? " did not run" : " is not active";
  }

 private:
  [[nodiscard]] const Mark* mark_of(std::uint32_t number) const {
    const auto found = marks_.find(number);
    return found == marks_.end() ? nullptr : found->second;
  }

  static std::string at(std::string_view reason, SourcePos place, const Path* path) {
    const std::string line = short_place(place);
    const std::string place_text = printable(line.empty() ? to_string(path) : line);
    return place_text.empty() ? std::string(reason) : cat(reason, " (", place_text, ")");
  }

  /// The same with what the author and the game have to say of the node or transition.
  static std::string at(std::string_view reason, const Record& written, SourcePos place, const Path* path) {
    const std::string name = printable(written.text(Key::name));
    const std::string comment = Wording::comment(written.notes);
    return cat(at(name.empty() ? std::string(reason) : cat(reason, ", at ", in_quotes(name)), place, path),
               comment.empty() ? "" : " — ", comment);
  }

  [[nodiscard]] std::string at(std::string_view reason, const CompiledNode& node, SourcePos place = {}) const {
    const std::string described = description_of(*node.written, program_.bindings.descriptions);
    return cat(at(reason, *node.written, place.line() > 0 ? place : place_of(node.written->at), node.path),
               described.empty() ? "" : " — ", described);
  }

  [[nodiscard]] std::string sibling_reason(const CompiledNode& parent, const CompiledNode& child) const {
    const bool selector = parent.kind == NodeKind::selector;
    const CompiledNode* last = nullptr;
    for (const CompiledNode& each : parent.children) {
      if (const Mark* mark = mark_of(each.number); mark != nullptr && (last == nullptr || mark > mark_of(last->number)))
        last = &each;
    }
    const auto first = std::find_if(parent.children.begin(), parent.children.end(),
                                    [this](const CompiledNode& each) { return mark_of(each.number) != nullptr; });
    if (parent.scored) {
      const std::string& scores = mark_of(parent.number)->text;
      return at(scores.empty() ? "the selector went on with the branch that it had chosen"
                               : cat("its branch did not win (", scores, ")"),
                child);
    }
    if (last == nullptr) return at("its turn did not come", parent);
    if (&*first > &child && !parent.shuffled) {
      return at(cat("the ", info(parent.kind).word, " is already past it, and went on with a later ",
                    selector ? "branch" : "step"),
                *first);
    }
    const Mark& mark = *mark_of(last->number);
    if (selector)
      return at(mark.status == running ? "an earlier branch of the selector won and is running"
                                       : "an earlier branch of the selector won",
                *last);
    if (mark.status == running) return at("an earlier step of the sequence is still running", *last);
    return at(cat("an earlier step of the sequence failed", mark.text.empty() ? "" : ": ", mark.text), *last);
  }

  /// Why one of a node and its `then` did not run, where the other did.
  SUTRA_NOINLINE std::string then_reason(const CompiledNode& both) const {
    const CompiledNode& first = both.children.front();
    const Mark* mark = mark_of(first.number);
    if (mark == nullptr) return at(R"(it has succeeded, and its "then" is still running)", first);
    return at(mark->status == running ? R"(the node before this "then" is still running)"
                                      : R"(the node before this "then" failed)",
              first);
  }

  /// Why a node that ran did not go on to this child, or did not fire.
  SUTRA_NOINLINE std::string reason(const CompiledNode& node, const CompiledNode* child) const {
    const Mark& mark = *mark_of(node.number);
    if (const auto error = errors_.find(node.number); error != errors_.end())
      return at("a run-time error stopped it: " + error->second->text, node);
    const bool is_on_then_side = child != nullptr && (node.kind != NodeKind::branch || child < node.else_side().data());
    if (node.leads_then && is_on_then_side && mark.held.value_or(true)) return then_reason(node);
    if (node.kind == NodeKind::branch) return at(mark.text, node, mark.place);
    if (child != nullptr && (node.kind == NodeKind::sequence || node.kind == NodeKind::selector))
      return sibling_reason(node, *child);
    std::string_view text = mark.text;
    if (text.empty()) text = why_passed_over(node.kind);
    return at(text, node);
  }

  SUTRA_NOINLINE void found(const CompiledNode& node, const CompiledNode* stopper, const CompiledNode* next,
                            const std::string& outer) {
    std::string text = outer;
    if (mark_of(node.number) != nullptr)
      text = reason(node, nullptr);
    else if (stopper != nullptr)
      text = reason(*stopper, next);
    keep(std::move(text));
  }

  void keep(std::string text) {
    if (told_.insert(text).second) found_.push_back(std::move(text));
  }

  /// By its dotted path, or a tail of that.
  [[nodiscard]] bool is_asked(const CompiledBlock* state) const {
    if (state == nullptr || !state->is_state()) return false;
    if (number_) return state->number == *number_;
    const std::string_view path = state->site->name;
    return path == action_ || path.ends_with(cat(".", action_));
  }

  /// Whether to go to `goal` is to enter the state that is asked about.
  [[nodiscard]] bool leads_there(const CompiledBlock* goal, const CompiledBlock* machine) const {
    for (const CompiledBlock* state = goal; state != nullptr && state != machine; state = state->parent) {
      if (is_asked(state)) return true;
    }
    return false;
  }

  /// Whether the node is one that is asked about. Notes it if the node did its work.
  SUTRA_NOINLINE bool is_asked(const CompiledNode& node) {
    if (number_ && node.number == *number_) return note_asked(node);
    if (number_) return node.kind == NodeKind::go_to && is_asked(node.target) && mark_of(node.number) == nullptr;
    if ((node.kind == NodeKind::action || node.kind == NodeKind::emit) && node.site->name == action_)
      return is_event_ = true;
    if (node.kind == NodeKind::go_to && is_asked(node.target) && mark_of(node.number) == nullptr) return true;
    const Node& written = *node.written;
    // One written node may be several here, and its `if` must hold too.
    const bool is_its_work =
        node.kind == written.kind || (node.kind == NodeKind::branch && written.kind == NodeKind::none);
    const bool named = !action_.empty() && (written.text(Key::name) == action_ || written.id() == action_);
    return ((named && is_its_work) || (node.kind == NodeKind::task && written.name() == action_)) && note_asked(node);
  }

  bool note_asked(const CompiledNode& node) {
    const Mark* mark = mark_of(node.number);
    // A cooldown or an `every` that holds its child back has a text that says so.
    const bool held_back =
        mark != nullptr &&
        (node.kind == NodeKind::cooldown || node.kind == NodeKind::every || node.kind == NodeKind::limit) &&
        !node.children.empty() && mark_of(node.children.front().number) == nullptr;
    happened_ = happened_ || (mark != nullptr && !held_back && !errors_.contains(node.number) &&
                              (node.kind != NodeKind::branch || mark->held.value_or(true)));
    return is_node_ = true;
  }

  [[nodiscard]] std::string why_not_taken(const CompiledTransition& transition, const CompiledBlock& state) const {
    const Mark* mark = mark_of(transition.number);
    if (mark != nullptr && mark->held == false) return mark->text;
    if (!transition.on && !transition.is_triggered()) return "the transition has no trigger, and no goto took it";
    const auto is_taken = [this](const CompiledTransition* other) {
      return mark_of(other->number) != nullptr && mark_of(other->number)->status == success;
    };
    if (mark == nullptr && std::any_of(state.transitions.begin(), state.transitions.end(), is_taken))
      return "another transition was taken";
    if (transition.on) return cat("no event ", printable(transition.written->text(Key::on)), " reached the transition");
    const auto has_ended = [this](const CompiledNode& node) {
      return mark_of(node.number) != nullptr && mark_of(node.number)->status != running;
    };
    const CompiledNodes tree = state.lists[Phase::tree];
    if (transition.when != nullptr || mark_of(state.number) == &under_way_ ||
        (transition.endings != 0 && !tree.empty() && std::all_of(tree.begin(), tree.end(), has_ended)))
      return "the transition is tested on the next tick";
    return transition.is_timed() ? "the time of the transition is not up"
                                 : "the tree of the state before it has not ended as the transition asks";
  }

  /// The ways into the states that are asked about. Those from the active state say all that matters, if it has any.
  SUTRA_NOINLINE void add_ways(const CompiledBlock& machine, const std::string& outer) {
    std::vector<std::string> from_active;
    std::vector<std::string> from_others;
    for (const CompiledBlock& state : machine.states) {
      const bool active = mark_of(state.number) != nullptr;
      if (is_asked(&state)) {
        is_state_ = true;
        happened_ = happened_ || active || events_.contains(state.site->name);
        if (!outer.empty()) return keep(outer);
      }
      for (const CompiledTransition* transition : state.transitions) {
        if (transition->number == number_) {
          const Mark* mark = mark_of(transition->number);
          happened_ = happened_ || (mark != nullptr && mark->status == success);
        } else if (!leads_there(transition->goal, &machine)) {
          continue;
        }
        const std::string reason = active
                                       ? why_not_taken(*transition, state)
                                       : cat("the transition is from ", printable(state.name), ", which is not active");
        (active ? from_active : from_others)
            .push_back(at(reason, *transition->written, place_of(transition->written->at), transition->path));
      }
    }
    for (std::string& reason : from_active.empty() ? from_others : from_active) keep(std::move(reason));
  }

  /// `stopper` is the last node above that ran, and `next` its child on this way.
  void nodes(CompiledNodes list, const CompiledNode* parent, const CompiledNode* stopper, const CompiledNode* next,
             const std::string& outer) {
    for (const CompiledNode& node : list) {
      const bool parent_ran = parent != nullptr && mark_of(parent->number) != nullptr;
      const CompiledNode* last = parent_ran ? parent : stopper;
      const CompiledNode* after = parent_ran ? &node : next;
      if (is_asked(node)) found(node, last, after, outer);
      nodes(node.children, &node, last, after, outer);
    }
  }

  void add_block(const CompiledBlock& block, std::string outer) {
    const std::string name = block.parent == nullptr
                                 ? "the entity"
                                 : cat(block.site != nullptr ? "state " : "behavior ", printable(block.name));
    const SourcePos place = block.written != nullptr ? place_of(block.written->at) : SourcePos();
    if (outer.empty() && block.parent != nullptr && mark_of(block.number) == nullptr)
      outer = at(name + (block.site != nullptr ? " is not active" : " is not attached"), place, block.path);
    const PerPhase<std::string> unmet{{name + " did not begin on this tick", "the tree did not run",
                                       "there was no fixed tick", name + " did not end on this tick"}};
    for (const Phase phase : all_phases)
      nodes(block.lists[phase], nullptr, nullptr, nullptr, outer.empty() ? at(unmet[phase], place, block.path) : outer);
    for (const CompiledHandler& handler : block.handlers) {
      if (handler.nodes.empty()) continue;
      const CompiledNode& first = handler.nodes.front();
      nodes(handler.nodes, nullptr, nullptr, nullptr,
            outer.empty()
                ? at(handler.transition != nullptr ? "its transition was not taken"
                                                   : cat("no event ", printable(handler.name), " reached its handler"),
                     place_of(first.written->at), first.path)
                : outer);
    }
    add_ways(block, outer);
    for (const CompiledBlock& used : block.use) add_block(used, outer);
    for (const CompiledBlock& state : block.states) add_block(state, outer);
  }

  const Mark under_way_{.is = Mark::Is::block, .status = running};

  // The question is about a name, or about a node's number.
  std::string_view action_;
  std::optional<std::uint32_t> number_;
  const CompiledProgram& program_;
  std::deque<std::vector<Mark>> calls_;
  std::map<std::uint32_t, const Mark*> marks_;
  std::map<std::uint32_t, const Mark*> errors_;
  std::set<std::string_view> events_;
  std::vector<std::string> found_;
  std::set<std::string> told_;
  bool happened_ = false;
  // What the name has turned out to stand for. It may be several.
  bool is_event_ = false;
  bool is_node_ = false;
  bool is_state_ = false;
};

}  // namespace

std::vector<std::string> reasons_against(const TracedCall& call, std::uint32_t number) {
  Inquiry inquiry(number, *call.rules->program.get());
  inquiry.add(marks_of(call));
  if (call.active) inquiry.add_active_blocks(*call.active);
  std::set<const CompiledBlock*> every;
  for (const CompiledBlock& behavior : call.rules->program->attachable) every.insert(&behavior);
  return inquiry.reasons(every);
}

Absence absence_of(const TraceState& trace, std::string_view name) {
  const auto entity = trace.entities.find(trace.entity);
  if (entity == trace.entities.end() || entity->second.ticks == 0)
    return {{cat("no tick of entity ", std::to_string(trace.entity), " has been traced")}, {}};

  // The last tick, with what was sent to the entity since the one before.
  const auto& calls = entity->second.calls;
  const auto is_tick = [](const TracedCall& call) { return call.kind == CallKind::tick; };
  const auto tick = std::find_if(calls.rbegin(), calls.rend(), is_tick);
  if (tick == calls.rend()) return {};
  const TracedProgram& traced = *tick->rules;
  Inquiry inquiry(name, *traced.program.get());
  Inquiry without_values(name, *traced.program.get());
  for (auto call = std::find_if(tick + 1, calls.rend(), is_tick).base(); call != calls.end(); ++call) {
    std::vector<Mark> marks = marks_of(*call);
    if (std::any_of(marks.begin(), marks.end(), [name](const Mark& mark) { return mark.name == name; })) return {};
    if (call->rules != tick->rules) continue;
    inquiry.add(std::move(marks));
    without_values.add(marks_of(*call, false));
  }
  Absence absence{inquiry.reasons(traced.attached), without_values.reasons(traced.attached)};
  for (std::string& reason : absence.reasons) {
    reason = cat(printable(name), inquiry.verdict(), " for entity ", std::to_string(trace.entity), " on tick ",
                 std::to_string(tick->tick), ": ", reason);
  }
  return absence;
}

}  // namespace detail

std::vector<std::string> Tracer::why_not(std::string_view name) const { return absence_of(*state_, name).reasons; }

}  // namespace sutra
