// Follows the way down to each node that could fire an action, and tells where the last tick turned off it.
#include <algorithm>

#include "base/text.hpp"
#include "program/walk.hpp"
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

  void add(std::vector<Mark> call) {
    for (const Mark& mark : calls_.emplace_back(std::move(call))) {
      if (mark.is <= Mark::Is::transition) marks_[mark.number] = &mark;
      if (mark.is == Mark::Is::error) errors_[mark.number] = &mark;
    }
  }

  std::vector<std::string> reasons(const std::set<const CompiledBlock*>& attached) {
    add_block(program_.root, {});
    const auto shown = attachables_to_show(program_);
    for (const CompiledBlock& behavior : program_.attachable) {
      if (attached.contains(&behavior) || std::find(shown.begin(), shown.end(), &behavior) != shown.end())
        add_block(behavior, {});
    }
    return std::move(found_);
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
                place_of(child.written->at), child.path);
    }
    if (last == nullptr) return at("its turn did not come", place_of(parent.written->at), parent.path);
    if (&*first > &child && !parent.shuffled) {
      return at(cat("the ", info(parent.kind).word, " is already past it, and went on with a later ",
                    selector ? "branch" : "step"),
                place_of(first->written->at), first->path);
    }
    const Mark& mark = *mark_of(last->number);
    if (selector)
      return at(mark.status == running ? "an earlier branch of the selector won and is running"
                                       : "an earlier branch of the selector won",
                place_of(last->written->at), last->path);
    if (mark.status == running)
      return at("an earlier step of the sequence is still running", place_of(last->written->at), last->path);
    return at(cat("an earlier step of the sequence failed", mark.text.empty() ? "" : ": ", mark.text),
              place_of(last->written->at), last->path);
  }

  /// Why a node that ran did not go on to this child, or did not fire.
  SUTRA_NOINLINE std::string reason(const CompiledNode& node, const CompiledNode* child) const {
    const Mark& mark = *mark_of(node.number);
    if (const auto error = errors_.find(node.number); error != errors_.end())
      return at("a run-time error stopped it: " + error->second->text, place_of(node.written->at), node.path);
    if (node.kind == NodeKind::branch)
      return at(mark.text, mark.place.line() > 0 ? mark.place : place_of(node.written->at), node.path);
    if (child != nullptr && (node.kind == NodeKind::sequence || node.kind == NodeKind::selector))
      return sibling_reason(node, *child);
    std::string_view text = mark.text;
    if (text.empty()) text = why_passed_over(node.kind);
    return at(text, place_of(node.written->at), node.path);
  }

  SUTRA_NOINLINE void found(const CompiledNode& node, const CompiledNode* stopper, const CompiledNode* next,
                            const std::string& outer) {
    std::string text = outer;
    if (mark_of(node.number) != nullptr)
      text = reason(node, nullptr);
    else if (stopper != nullptr)
      text = reason(*stopper, next);
    if (std::find(found_.begin(), found_.end(), text) == found_.end()) found_.push_back(std::move(text));
  }

  /// `stopper` is the last node above that ran, and `next` its child on this way.
  void nodes(CompiledNodes list, const CompiledNode* parent, const CompiledNode* stopper, const CompiledNode* next,
             const std::string& outer) {
    for (const CompiledNode& node : list) {
      const bool parent_ran = parent != nullptr && mark_of(parent->number) != nullptr;
      const CompiledNode* last = parent_ran ? parent : stopper;
      const CompiledNode* after = parent_ran ? &node : next;
      if ((node.kind == NodeKind::action || node.kind == NodeKind::emit) && node.site->name == action_)
        found(node, last, after, outer);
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
            outer.empty() ? at(cat("no event ", printable(handler.name), " reached its handler"),
                               place_of(first.written->at), first.path)
                          : outer);
    }
    for (const CompiledBlock& used : block.use) add_block(used, outer);
    for (const CompiledBlock& state : block.states) add_block(state, outer);
  }

  std::string_view action_;
  const CompiledProgram& program_;
  std::deque<std::vector<Mark>> calls_;
  std::map<std::uint32_t, const Mark*> marks_;
  std::map<std::uint32_t, const Mark*> errors_;
  std::vector<std::string> found_;
};

}  // namespace
}  // namespace detail

std::vector<std::string> Tracer::why_not(std::string_view action) const {
  using detail::CallKind;
  using detail::cat;
  const auto entity = state_->entities.find(state_->entity);
  if (entity == state_->entities.end() || entity->second.ticks == 0)
    return {cat("no tick of entity ", std::to_string(state_->entity), " has been traced")};

  // The last tick, with what was sent to the entity since the one before.
  const auto& calls = entity->second.calls;
  const auto is_tick = [](const detail::TracedCall& call) { return call.kind == CallKind::tick; };
  const auto tick = std::find_if(calls.rbegin(), calls.rend(), is_tick);
  if (tick == calls.rend()) return {};
  const detail::TracedProgram& traced = state_->programs[tick->program];
  detail::Inquiry inquiry(action, *traced.program.get());
  for (auto call = std::find_if(tick + 1, calls.rend(), is_tick).base(); call != calls.end(); ++call) {
    std::vector<detail::Mark> marks = marks_of(*state_, *call);
    if (std::any_of(marks.begin(), marks.end(), [action](const detail::Mark& mark) { return mark.name == action; }))
      return {};
    if (call->program == tick->program) inquiry.add(std::move(marks));
  }
  std::vector<std::string> reasons = inquiry.reasons(traced.attached);
  if (reasons.empty()) reasons.emplace_back("no node fires it");
  for (std::string& reason : reasons) {
    reason = cat(printable(action), " did not fire for entity ", std::to_string(state_->entity), " on tick ",
                 std::to_string(tick->tick), ": ", reason);
  }
  return reasons;
}

}  // namespace sutra
