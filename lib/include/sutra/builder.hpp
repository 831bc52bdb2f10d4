// The fluent API. Each call adds a node to the same Document that a file loads into, so the two can do the same things.
#pragma once

#include <sutra/detail/cursor.hpp>

namespace sutra {

/// How a sequence or selector goes through its children.
struct Order {
  bool reactive = false;
  bool shuffle = false;
  std::vector<double> weights{};
  bool resume = false;  ///< Of a sequence.
};

/// Adds nodes to a list. It is valid while its rules are. A mistake is reported when the rules compile.
///
/// After `when`, nodes go under that condition, and after `otherwise` on its other side. A `when` straight after a
/// `when` nests in it; one after any other node starts the next rule. A scope is a callable that takes a Builder.
template <class Entity, class Game>
class Builder {
 public:
  using Data = sutra::Data<Entity, Game>;

  explicit Builder(detail::Cursor cursor) : cursor_(std::move(cursor)) {}

  /// A condition is a name, an expression, a comparison, JSON or a callable. All that are given must hold.
  Builder when(const Data& condition) const { return Builder(cursor_.when(condition)); }
  template <class... More>
  Builder when(const Data& first, const Data& second, const More&... more) const {
    return Builder(cursor_.when(Literal::list({first, second, Data(more)...})));
  }

  /// `name` is a subtree if the rules have one of that name, and then `data` is its options. Otherwise it is an action.
  Builder then(std::string_view name, const Data& data = {}) const {
    return Builder(cursor_.then().add_action_or_subtree(name, data));
  }
  Builder otherwise(std::string_view name, const Data& data = {}) const {
    return Builder(cursor_.otherwise().add_action_or_subtree(name, data));
  }
  template <detail::Callable Scope>
  Builder then(Scope scope) const {
    return fill(cursor_.then(), &detail::Cursor::here, scope);
  }
  template <detail::Callable Scope>
  Builder otherwise(Scope scope) const {
    return fill(cursor_.otherwise(), &detail::Cursor::here, scope);
  }

  Builder action(std::string_view name, const Data& data = {}) const { return add("action", name, "data", data); }
  Builder subtree(std::string_view name, const Data& options = {}) const {
    return add("subtree", name, "options", options);
  }
  /// The rest of the chain goes under the map, and so sees the copy if it returns one.
  Builder map(std::string_view name) const { return Builder(cursor_.add_map(name)); }
  Builder set(const Data& values) const { return add("set", values); }
  /// A node, or a list of nodes, as a rule file would have it.
  Builder node(const Data& nodes) const { return Builder(cursor_.add(nodes)); }

  Builder task(std::string_view name, const Data& data = {}) const { return add("task", name, "data", data); }
  Builder wait(const Data& seconds) const { return add("wait", seconds); }

  template <class Scope>
  Builder sequence(Scope scope) const {
    return sequence({}, scope);
  }
  template <class Scope>
  Builder sequence(const Order& order, Scope scope) const {
    return fill(cursor_.add_composite("sequence", order), &detail::Cursor::inside, scope);
  }
  template <class Scope>
  Builder selector(Scope scope) const {
    return selector({}, scope);
  }
  template <class Scope>
  Builder selector(const Order& order, Scope scope) const {
    return fill(cursor_.add_composite("selector", order), &detail::Cursor::inside, scope);
  }
  template <class Scope>
  Builder parallel(Scope scope) const {
    return open("parallel", scope);
  }
  /// `succeed` is "all", "any" or a count.
  template <class Scope>
  Builder parallel(const Literal& succeed, Scope scope) const {
    return open("parallel", scope, "succeed", succeed);
  }
  template <class Scope>
  Builder invert(Scope scope) const {
    return open("invert", scope);
  }
  template <class Scope>
  Builder succeed(Scope scope) const {
    return open("succeed", scope);
  }
  template <class Scope>
  Builder fail(Scope scope) const {
    return open("fail", scope);
  }
  template <class Scope>
  Builder repeat(Scope scope) const {
    return open("repeat", scope);
  }
  template <class Scope>
  Builder repeat(const Data& times, Scope scope) const {
    return open("repeat", scope, "times", times);
  }
  template <class Scope>
  Builder retry(Scope scope) const {
    return open("retry", scope);
  }
  template <class Scope>
  Builder retry(const Data& times, Scope scope) const {
    return open("retry", scope, "times", times);
  }
  template <class Scope>
  Builder timeout(const Data& seconds, Scope scope) const {
    return open("timeout", scope, "seconds", seconds);
  }
  template <class Scope>
  Builder cooldown(const Data& seconds, Scope scope) const {
    return open("cooldown", scope, "seconds", seconds);
  }

  template <class Scope>
  Builder every(const Data& seconds, Scope scope) const {
    return open("every", scope, "seconds", seconds);
  }
  template <class Scope>
  Builder limit(const Data& times, Scope scope) const {
    return open("limit", scope, "times", times);
  }
  /// `list` is an expression or a list.
  template <class Scope>
  Builder each(std::string_view item, const Data& list, Scope scope) const {
    return fill(cursor_.add("each", item, "in", list), &detail::Cursor::inside, scope);
  }
  Builder await(std::string_view event) const { return add("await", event); }
  /// In a subtree: the nodes that its caller gives with `fill_slot`.
  Builder slot(std::string_view name) const { return add("slot", name); }
  /// The same, with the nodes that run if the caller gives none.
  template <class Scope>
  Builder slot(std::string_view name, Scope by_default) const {
    return fill(cursor_.add("slot", name, "default", Literal::list()), &detail::Cursor::inside, by_default);
  }

  Builder emit(std::string_view name, const Data& data = {}) const { return add("emit", name, "data", data); }
  Builder consume() const { return add("consume", true); }
  Builder go_to(std::string_view state, const Data& data = {}) const { return add("goto", state, "data", data); }
  Builder attach(std::string_view behavior, const Data& options = {}) const {
    return add("attach", behavior, "options", options);
  }
  Builder detach(std::string_view id) const { return add("detach", id); }

  /// Lays one more key over the node just added: `.with("id", "attack")`, `.with("score", "anger * 2")`.
  Builder with(std::string_view key, const Data& value) const { return Builder(cursor_.annotate(key, value)); }
  /// Gives the subtree just added the nodes for one of its slots.
  template <class Scope>
  Builder fill_slot(std::string_view name, Scope scope) const {
    return fill(cursor_.aim_at_slot(name), &detail::Cursor::in_slot, scope);
  }
  /// Gives the node just added the nodes that run however it ends.
  template <class Scope>
  Builder finally(Scope scope) const {
    return fill(cursor_, &detail::Cursor::in_finally, scope);
  }

 private:
  Builder add(std::string_view kind, const Literal& value, std::string_view key = {}, const Literal& extra = {}) const {
    return Builder(cursor_.add(kind, value, key, extra));
  }

  template <class Scope>
  Builder open(std::string_view kind, Scope& scope, std::string_view key = {}, const Literal& extra = {}) const {
    return fill(cursor_.add(kind, Literal::list(), key, extra), &detail::Cursor::inside, scope);
  }

  template <class Scope>
  static Builder fill(detail::Cursor cursor, detail::Cursor (detail::Cursor::*where)() const, Scope& scope) {
    static_assert(std::is_invocable_v<Scope&, Builder&>,
                  "sutra: a scope takes the rules to add to: [](auto& rules) {...}");
    Builder inner((cursor.*where)());
    if constexpr (std::is_invocable_v<Scope&, Builder&>) scope(inner);
    return Builder(std::move(cursor));
  }

  detail::Cursor cursor_;
};

}  // namespace sutra
