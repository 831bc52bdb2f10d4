// A value with ordered modifiers, a clamp and listeners. It needs no rules, and can be bound to them as a field.
#pragma once

#include <list>
#include <string>
#include <sutra/detail/attribute_node.hpp>
#include <sutra/detail/modifiers.hpp>
#include <sutra/diagnostics.hpp>
#include <sutra/function.hpp>
#include <sutra/limits.hpp>
#include <sutra/subscription.hpp>
#include <vector>

namespace sutra {

struct AttributeInfo {
  std::vector<std::string> modifiers;  ///< Their ids, in the order that they apply.
  std::size_t listeners = 0;
  std::size_t sources = 0;
  std::size_t dependents = 0;
  std::size_t recalculations = 0;
};

/// It can be moved but not copied, since listeners and derived attributes know it by identity. One that is destroyed
/// keeps its last value for those derived from it.
template <class T>
class Attribute {
 public:
  using AttributeValue = T;
  using Change = Function<T(T)>;

  /// The clamp sees the value after every modifier.
  Attribute(T base = {}, Change clamp = {}) : state_(std::make_shared<State>(std::move(base), std::move(clamp))) {}
  Attribute(Attribute&&) noexcept = default;
  Attribute& operator=(Attribute&& other) noexcept {
    const Attribute old(std::move(*this));
    state_ = std::move(other.state_);
    return *this;
  }
  Attribute(const Attribute&) = delete;
  Attribute& operator=(const Attribute&) = delete;
  ~Attribute() {
    if (state_) state_->drop_listeners();
  }

  [[nodiscard]] const T& value() const { return state().value; }
  /// The stored base, which a derived attribute does not use.
  [[nodiscard]] const T& base() const { return state().base; }

  void set_base(T base) {
    state().base = std::move(base);
    state().changed();
  }

  /// Lower orders apply first, and equal ones in the order added.
  void add_modifier(std::string id, int order, Change apply) {
    detail::insert_modifier(state().modifiers, Modifier{std::move(id), order, std::move(apply)});
    state().changed();
  }

  /// Removes every modifier with this id, and says whether there was one.
  bool remove_modifier(std::string_view id) {
    const bool found = std::erase_if(state().modifiers, [id](const Modifier& each) { return each.id == id; }) > 0;
    if (found) state().changed();
    return found;
  }

  /// Takes the base from `calculate(values of the sources...)`. A cycle is refused, and changes nothing.
  template <class F, class... Source>
  Result<> derive(F calculate, const Attribute<Source>&... sources) {
    constexpr bool fits = std::is_invocable_r_v<T, F&, const Source&...>;
    static_assert(fits, "sutra: derive takes the sources' values, and returns this attribute's base");
    Result<> result = state().set_sources({sources.shared()...});
    if (!result) return result;
    if constexpr (fits) {
      state().derived = [calculate = std::move(calculate), ... inputs = sources.shared()]() mutable -> T {
        return calculate(inputs->value...);
      };
    }
    state().changed();
    return result;
  }

  /// Goes back to the stored base.
  void clear_derived() {
    state().derived = {};
    static_cast<void>(state().set_sources({}));
    state().changed();
  }

  /// Calls `listener(next, previous)` after each change of the value.
  Subscription subscribe(Function<void(const T& next, const T& previous)> listener) {
    const auto added = state().listeners.emplace_back(std::make_shared<Listener>(shared(), std::move(listener)));
    added->place = std::prev(state().listeners.end());
    return Subscription(added);
  }

  [[nodiscard]] AttributeInfo inspect() const {
    AttributeInfo info{
        {}, state().listeners.size(), state().source_count(), state().dependent_count(), state().recalculations};
    for (const Modifier& modifier : state().modifiers) info.modifiers.push_back(modifier.id);
    return info;
  }

 private:
  template <class>
  friend class Attribute;
  struct State;

  struct Modifier {
    std::string id;
    int order;
    Change apply;
  };

  struct Listener final : detail::Subscriber {
    Listener(std::weak_ptr<State> subject, Function<void(const T&, const T&)> function)
        : owner(std::move(subject)), call(std::move(function)) {}
    void remove() override {
      if (const auto alive = owner.lock()) alive->listeners.erase(place);
    }

    std::weak_ptr<State> owner;
    Function<void(const T&, const T&)> call;
    typename std::list<std::shared_ptr<Listener>>::iterator place{};
  };

  struct State final : detail::AttributeNode {
    State(T first, Change limit)
        : base(std::move(first)), clamp(std::move(limit)), value(clamp ? clamp(base) : base), announced(value) {}

    // It works on copies, since a callback may remove itself.
    void recalculate() override {
      ++recalculations;
      value = detail::resolve_attribute(
          derived ? Function<T()>(derived)() : base, std::vector(modifiers),
          [](const Modifier& modifier, T so_far) { return modifier.apply(std::move(so_far)); },
          [this](T modified) { return clamp ? clamp(std::move(modified)) : modified; });
    }

    // A change that a listener makes is told after the one that it is hearing, so every listener hears them in order.
    void announce() override {
      if (std::exchange(announcing, true)) return;
      const std::unique_ptr<bool, void (*)(bool*)> done(&announcing, [](bool* flag) { *flag = false; });
      for (std::size_t round = 0; round < limits::queue_chain && differs(); ++round) {
        const T previous = std::exchange(announced, value);
        for (const auto& listener : std::vector(listeners.begin(), listeners.end())) {
          if (!listener->silenced) listener->call(announced, previous);
        }
      }
    }

    [[nodiscard]] bool differs() const {
      // NOLINTNEXTLINE(misc-redundant-expression): NaN is the value that differs from itself.
      if constexpr (std::is_floating_point_v<T>)
        return value != announced && (value == value || announced == announced);
      else
        return !(value == announced);
    }

    void drop_listeners() {
      for (const auto& listener : std::exchange(listeners, {})) listener->removed = listener->silenced = true;
    }

    T base;
    Change clamp;
    T value;
    T announced;
    Function<T()> derived{};
    std::vector<Modifier> modifiers{};
    std::list<std::shared_ptr<Listener>> listeners{};
    std::size_t recalculations = 0;
    bool announcing = false;
  };

  /// One that was moved from starts afresh.
  [[nodiscard]] const std::shared_ptr<State>& shared() const {
    if (!state_) state_ = std::make_shared<State>(T{}, Change());
    return state_;
  }
  [[nodiscard]] State& state() const { return *shared(); }

  mutable std::shared_ptr<State> state_;
};

}  // namespace sutra
