// The kinds of node. Prose, the lint, the layout of an agent and its save all follow from a kind's descriptor. How a
// kind is written is in the grammar.
#pragma once

#include <span>

#include "language/descriptors.hpp"
#include "language/phrases.hpp"

namespace sutra::detail {

/// `none` is a node with only `if`, `then` or `else`. Only a Program has a `branch` or a `finally`: there each is a
/// node of its own.
enum class NodeKind : std::uint8_t {
  none,
  action,
  map,
  subtree,
  set,
  task,
  sequence,
  selector,
  parallel,
  invert,
  succeed,
  fail,
  repeat,
  retry,
  wait,
  timeout,
  cooldown,
  emit,
  consume,
  go_to,
  attach,
  detach,
  branch,
  each,
  every,
  limit,
  await,
  slot,
  finally,
};

/// How a node runs its children, which also says what its mark means. The mark is its first word in the agent, and is 0
/// unless it is running.
enum class Children : std::uint8_t {
  none,          // The mark is not 0.
  list,          // It has no mark: it is running if a child is.
  watched_list,  // The mark is 1.
  sides,         // The mark is 1 for `then`, and 2 for `else`.
  in_turn,   // The mark is the running child's turn, plus 1. A drawn or ranked order follows it, a word for each child.
  together,  // The mark is 1. A word for each child follows it: 0, or the status that it ended with, plus 1.
  guarded,   // The mark is 1. The first child is the work, and the second cleans up after it.
};

/// When a node can end with some status, run-time errors aside.
enum class Ends : std::uint8_t {
  never,
  may,
  if_list_succeeds,
  if_list_fails,
  if_every_child_does,
  if_any_child_does,
  if_counted,  // Only if it has `times`.
  as_a_side,
  as_first_child,
  as_its_if,  // As the `if` beside it. With none, it succeeds.
};

/// Something that a node keeps in the agent after its mark, with its name in a save.
struct StateField {
  enum class Holds : std::uint8_t {
    deadline,  // When the node's own time is up.
    ready,     // The same, but it outlasts the node's running.
    duration,  // The node's own time, as it was on entry.
    count,
    limit,   // The node's computed `times`, or the length of its list, as it was on entry.
    due,     // When its next period begins, plus 1; or 0 for at once. It outlasts the node's running, as these two do.
    result,  // 1 if its child last succeeded.
    tally,   // How often its child has succeeded.
    heard,   // 1 once its event has come.
  };

  std::string_view name;
  Holds holds;

  [[nodiscard]] constexpr std::uint32_t words() const { return is_time() ? 2 : 1; }
  [[nodiscard]] constexpr bool is_time() const { return holds <= Holds::duration || holds == Holds::due; }
  [[nodiscard]] constexpr bool outlasts() const {
    return holds == Holds::ready || holds == Holds::due || holds == Holds::result || holds == Holds::tally;
  }
};

inline constexpr std::array<StateField, 1> timer_state{{{"deadline", StateField::Holds::deadline}}};
inline constexpr std::array<StateField, 2> cooldown_state{
    {{"ready", StateField::Holds::ready}, {"duration", StateField::Holds::duration}}};
inline constexpr std::array<StateField, 1> position_state{{{"count", StateField::Holds::count}}};
inline constexpr std::array<StateField, 2> counter_state{
    {{"count", StateField::Holds::count}, {"limit", StateField::Holds::limit}}};

inline constexpr std::array<StateField, 2> period_state{
    {{"due", StateField::Holds::due}, {"succeeded", StateField::Holds::result}}};
inline constexpr std::array<StateField, 1> tally_state{{{"successes", StateField::Holds::tally}}};
inline constexpr std::array<StateField, 1> await_state{{{"heard", StateField::Holds::heard}}};

enum class Pace : std::uint8_t {
  instant,     // Unless a child is not.
  takes_time,  // It can be running even if its children are not.
};

struct NodeDescriptor {
  std::string_view word;
  Children children;
  Pace pace;
  Ends succeeds;
  Ends fails;
  std::span<const StateField> state;
  Phrase phrase;
};

constexpr std::optional<NodeDescriptor> describe_node(NodeKind kind) {
  using Is = NodeDescriptor;
  // clang-format off
  switch (kind) {
    case NodeKind::none:
      return Is{"", Children::list,
                Pace::instant, Ends::if_list_succeeds, Ends::if_list_fails, {},
                {"do all of these", "执行以下各项", "以下をすべて行う"}};
    case NodeKind::action:
      return Is{"action", Children::none,
                Pace::instant, Ends::may, Ends::never, {},
                {"{0}", "{0}", "{0}"}};
    case NodeKind::map:
      return Is{"map", Children::list,
                Pace::instant, Ends::as_its_if, Ends::as_its_if, {},
                {"apply the map {0}", "应用映射 {0}", "マップ {0} を適用する"}};
    case NodeKind::subtree:
      return Is{"subtree", Children::list,
                Pace::instant, Ends::if_list_succeeds, Ends::if_list_fails, {},
                {"run the subtree {0}", "运行子树 {0}", "サブツリー {0} を実行する"}};
    case NodeKind::set:
      return Is{"set", Children::none,
                Pace::instant, Ends::may, Ends::never, {},
                {"set {0} to {1}", "将 {0} 设为 {1}", "{0} を {1} に設定する"}};
    case NodeKind::task:
      return Is{"task", Children::none,
                Pace::takes_time, Ends::may, Ends::may, {},
                {"do the task {0}", "执行任务 {0}", "タスク {0} を行う"}};
    case NodeKind::sequence:
      return Is{"sequence", Children::in_turn,
                Pace::instant, Ends::if_every_child_does, Ends::if_any_child_does, {},
                {"do these steps in order", "按顺序执行以下步骤", "次の手順を順に行う"}};
    case NodeKind::selector:
      return Is{"selector", Children::in_turn,
                Pace::instant, Ends::if_any_child_does, Ends::if_every_child_does, {},
                {"do the first of these that works", "执行以下第一个可行的选项", "次のうち最初に成功するものを行う"}};
    case NodeKind::parallel:
      return Is{"parallel", Children::together,
                Pace::instant, Ends::may, Ends::may, {},
                {"do these at the same time, until {0}", "同时执行以下各项，直到{0}", "{0}まで、次を同時に行う"}};
    case NodeKind::invert:
      return Is{"invert", Children::list,
                Pace::instant, Ends::if_list_fails, Ends::if_list_succeeds, {},
                {"succeed only if this fails", "仅当以下内容失败时才算成功", "次が失敗したときだけ成功とする"}};
    case NodeKind::succeed:
      return Is{"succeed", Children::list,
                Pace::instant, Ends::may, Ends::never, {},
                {"try this, and carry on even if it fails", "尝试以下内容，即使失败也继续", "次を試し、失敗しても先へ進む"}};
    case NodeKind::fail:
      return Is{"fail", Children::list,
                Pace::instant, Ends::never, Ends::may, {},
                {"do this, then count it as a failure", "执行以下内容，然后算作失败", "次を行い、失敗として扱う"}};
    case NodeKind::repeat:
      return Is{"repeat", Children::watched_list,
                Pace::takes_time, Ends::if_counted, Ends::if_list_fails, counter_state,
                {"repeat {0} times", "重复 {0} 次", "{0} 回繰り返す"}};
    case NodeKind::retry:
      return Is{"retry", Children::watched_list,
                Pace::takes_time, Ends::if_list_succeeds, Ends::if_counted, counter_state,
                {"try up to {0} times", "最多尝试 {0} 次", "最大 {0} 回試す"}};
    case NodeKind::wait:
      return Is{"wait", Children::none,
                Pace::takes_time, Ends::may, Ends::never, timer_state,
                {"wait {0}", "等待 {0}", "{0}待つ"}};
    case NodeKind::timeout:
      return Is{"timeout", Children::watched_list,
                Pace::takes_time, Ends::if_list_succeeds, Ends::may, timer_state,
                {"allow {0} for this, then give up", "限时 {0}，超时则放弃", "{0}以内に終わらなければ中止する"}};
    case NodeKind::cooldown:
      return Is{"cooldown", Children::watched_list,
                Pace::instant, Ends::if_list_succeeds, Ends::may, cooldown_state,
                {"once this succeeds, do not try it again for {0}", "以下内容成功后，{0}内不再尝试", "次が成功したら、{0}は再び試さない"}};
    case NodeKind::emit:
      return Is{"emit", Children::none,
                Pace::instant, Ends::may, Ends::never, {},
                {"send the event {0}", "发送事件 {0}", "イベント {0} を送る"}};
    case NodeKind::consume:
      return Is{"consume", Children::none,
                Pace::instant, Ends::may, Ends::never, {},
                {"consume the event", "消耗该事件", "イベントを消費する"}};
    case NodeKind::go_to:
      return Is{"goto", Children::none,
                Pace::instant, Ends::may, Ends::never, {},
                {"go to the state {0}", "转到状态 {0}", "状態 {0} に移る"}};
    case NodeKind::attach:
      return Is{"attach", Children::none,
                Pace::instant, Ends::may, Ends::never, {},
                {"attach the behavior {0}", "附加行为 {0}", "ビヘイビア {0} を付ける"}};
    case NodeKind::detach:
      return Is{"detach", Children::none,
                Pace::instant, Ends::may, Ends::never, {},
                {"detach the behavior {0}", "移除行为 {0}", "ビヘイビア {0} を外す"}};
    case NodeKind::branch:
      return Is{"if", Children::sides,
                Pace::instant, Ends::as_a_side, Ends::as_a_side, {},
                {"if {0}", "如果 {0}", "もし {0} なら"}};
    case NodeKind::each:
      return Is{"each", Children::watched_list, Pace::instant,
                Ends::may, Ends::if_list_fails, position_state,
                {"for each {0} in {1}", "对 {1} 中的每个 {0}", "{1} の各 {0} について"}};
    case NodeKind::every:
      return Is{"every", Children::watched_list, Pace::instant,
                Ends::if_list_succeeds, Ends::if_list_fails, period_state,
                {"every {0}", "每隔 {0}", "{0}ごとに"}};
    case NodeKind::limit:
      return Is{"limit", Children::watched_list, Pace::instant,
                Ends::if_list_succeeds, Ends::may, tally_state,
                {"only until this has succeeded {0} times", "最多成功 {0} 次", "{0} 回成功するまでに限る"}};
    case NodeKind::await:
      return Is{"await", Children::none, Pace::takes_time,
                Ends::may, Ends::never, await_state,
                {"wait for the event {0}", "等待事件 {0}", "イベント {0} を待つ"}};
    case NodeKind::slot:
      return Is{"slot", Children::list, Pace::instant,
                Ends::if_list_succeeds, Ends::if_list_fails, {},
                {"run the slot {0}, which the caller fills", "运行调用方填入的插槽 {0}", "呼び出し元が渡すスロット {0} を実行する"}};
    case NodeKind::finally:
      return Is{"finally", Children::guarded, Pace::instant,
                Ends::as_first_child, Ends::as_first_child, {},
                {"afterwards, however that ends", "之后，无论以何种方式结束", "その後、どのように終わっても"}};
  }
  // clang-format on
  return std::nullopt;
}

inline constexpr auto node_descriptors = descriptor_table<NodeKind, describe_node>();

[[nodiscard]] constexpr const NodeDescriptor& info(NodeKind kind) {
  return node_descriptors[static_cast<std::size_t>(kind)];
}

/// How far a field's first word is from the node's mark.
[[nodiscard]] constexpr std::uint32_t state_offset(std::span<const StateField> state, StateField::Holds holds) {
  std::uint32_t offset = 1;
  for (std::size_t i = 0; state[i].holds != holds; ++i) offset += state[i].words();
  return offset;
}

}  // namespace sutra::detail
