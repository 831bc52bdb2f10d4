#pragma once
// The entities and the game state of a scenario. They are JSON, or with a vocabulary objects of the game's own types.

#include <nlohmann/json.hpp>

#include "api/vocabulary.hpp"

namespace cli {

class World {
 public:
  using TypeInfo = sutra::detail::TypeInfo;
  using OwnedObject = sutra::detail::OwnedObject;

  /// An object or a field. With no address, nothing is there.
  struct Spot {
    sutra::detail::ShapeId shape = sutra::detail::no_shape;
    void* address = nullptr;
    std::string path{};  // As a handle spells it.
  };

  /// It lets the engine's rules follow its handles.
  explicit World(sutra::detail::Engine& engine);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() = default;

  /// Call it once the engine has taken them, and before anything is put here.
  void use_types(const sutra::detail::VocabularyTypes& types);
  /// Leaves a new game state, and nothing else.
  void clear();
  /// One that has just been made. With `only`, it takes the place of all others.
  Spot add_entity(bool only = false);

  [[nodiscard]] std::size_t size() const { return entities_.size(); }
  [[nodiscard]] Spot game() const;
  [[nodiscard]] Spot entity(std::size_t index) const;
  [[nodiscard]] sutra::detail::Subject subject(std::size_t index) const {
    return {entities_[index].get(), game_.get()};
  }
  /// Under a key of the object, or at the end of a path from it.
  [[nodiscard]] Spot find(const Spot& object, std::string_view key) const;
  /// Whether all that it holds is JSON with no handles, so that it needs no help to be printed.
  [[nodiscard]] bool is_plain() const { return types_ == nullptr && links_.empty(); }

  // world_links.cpp

  /// Takes note of what rules or a step have done. An object that has moved in its list gets its new path, and a handle
  /// that leads nowhere is dead for good, whatever comes to its path later.
  void settle();
  /// What the paths in `saved` stand for.
  [[nodiscard]] nlohmann::json saved_links() const;
  void restore_links(const sutra::JsonText& saved);

  // world_writing.cpp. What does not fit is left out, and goes to `take_errors`.

  /// Replaces these keys of the object. Those of a change may be paths.
  void lay_over(const Spot& object, const sutra::JsonText& keys, bool is_change);
  [[nodiscard]] OwnedObject make(const TypeInfo& type, const sutra::JsonText& value);
  /// With a type, it is what a field of that type would hold.
  [[nodiscard]] sutra::Literal value_of(const sutra::JsonText& value, const TypeInfo* type = nullptr);
  /// With those of the new handles that lead nowhere, unless they `may_be_dead`.
  [[nodiscard]] sutra::Diagnostics take_errors(bool may_be_dead = false);

  // world_showing.cpp

  /// As a scenario would write it. With `like`, a struct has only the fields that that has.
  [[nodiscard]] nlohmann::json shown(const Spot& spot, const nlohmann::json* like = nullptr) const;
  [[nodiscard]] nlohmann::json shown(sutra::Value value, const nlohmann::json* like = nullptr) const;
  /// Here every handle is a path.
  [[nodiscard]] nlohmann::json saved(const Spot& spot) const;

 private:
  /// What a handle or a pointer leads to: whatever is at a path, or an object that was written there in its place.
  struct Link {
    std::string path;  // It starts with # for an object that was written in no field, and for a link that is dead.
    OwnedObject object{};
    sutra::detail::ShapeId shape = sutra::detail::no_shape;
    sutra::JsonText saved{};  // The object, until its type is known.
  };

  struct NewHandle {
    std::uint64_t link;
    const TypeInfo* target;
    sutra::JsonText written;
  };

  struct Showing;
  using Links = std::map<std::string, std::uint64_t, std::less<>>;  // By path.

  [[nodiscard]] const sutra::detail::Shapes& shapes() const { return engine_.bindings.shapes; }
  [[nodiscard]] std::uint64_t link_to(const std::string& path);
  [[nodiscard]] const Link* link_of(std::uint64_t handle) const;
  [[nodiscard]] Link& link_at(std::uint64_t handle) { return *const_cast<Link*>(link_of(handle)); }
  /// The objects that were written in place at this path or inside it. Their paths no longer find them.
  [[nodiscard]] Links take_objects_under(const std::string& path);
  void move_link(std::uint64_t handle, std::string path);
  void end_link(std::uint64_t handle);
  void follow_moves();
  void restore_object(std::uint64_t handle, sutra::detail::ShapeId shape);
  /// The bytes of the handle or the pointer that is there, if one is.
  [[nodiscard]] std::optional<std::uint64_t> handle_at(const Spot& spot) const;
  [[nodiscard]] Spot target_of(std::uint64_t handle, std::size_t depth = 0) const;
  [[nodiscard]] const void* follow(std::uint64_t handle, const TypeInfo* target) const;
  [[nodiscard]] bool is_of_type(const Spot& spot, const TypeInfo* type) const;
  /// Past optionals, handles and pointers.
  [[nodiscard]] Spot opened(Spot spot, std::size_t depth = 0) const;
  [[nodiscard]] Spot inside(const Spot& owner, std::string_view step, std::size_t depth = 0) const;
  [[nodiscard]] Spot at_path(std::string_view path, std::size_t depth = 0) const;

  void renew(const Spot& spot);
  void put(const Spot& spot, const sutra::JsonText& value);
  void put_parts(const Spot& spot, const sutra::JsonText& value);
  void put_scalar(const Spot& spot, const sutra::JsonText& value);
  /// 0 unless the handle names a displaced object, which then moves to the spot.
  [[nodiscard]] std::uint64_t keep_displaced(const Spot& spot, const sutra::JsonText& written);
  void put_link(const Spot& spot, const sutra::JsonText& value);
  void put_member(const Spot& owner, std::string_view step, const sutra::JsonText& value);
  void replace(const Spot& owner, std::string_view step, const sutra::JsonText& value);
  /// 0 after an error.
  [[nodiscard]] std::uint64_t read_handle(const sutra::JsonText& written, const TypeInfo* target);
  [[nodiscard]] sutra::Literal untyped_value(const sutra::JsonText& value, bool in_json);
  [[nodiscard]] sutra::detail::Advice advise_on_path(const std::string& path) const;
  void refuse(sutra::Diagnostic error, sutra::detail::Advice fix);

  [[nodiscard]] nlohmann::json show(const Spot& spot, const Showing& how) const;
  [[nodiscard]] nlohmann::json show(sutra::detail::Cell value, const Showing& how) const;
  [[nodiscard]] nlohmann::json show_handle(std::uint64_t handle, std::string_view place, const Showing& how) const;

  sutra::detail::Engine& engine_;
  const sutra::detail::VocabularyTypes* types_ = nullptr;
  sutra::detail::ShapeId json_handle_;
  sutra::detail::Arena texts_;  // What the fields that are views point at.
  OwnedObject game_;
  std::vector<OwnedObject> entities_;
  std::deque<Link> links_;
  Links links_by_path_;
  Links displaced_;  // The objects in a field that is being replaced. A handle in the new value keeps one.
  std::vector<NewHandle> new_handles_;
  sutra::Diagnostics errors_;
  bool has_one_place_ = false;  // Entities take turns in it.
  // A damaged vocabulary or a tangle of paths could lead on for ever, so these are counted.
  mutable std::size_t hops_ = 0;
  std::size_t depth_ = 0;
  std::size_t renewing_ = 0;
  std::size_t renewed_ = 0;
};

/// `game.actors[0].hp`, however the path was spelt.
[[nodiscard]] std::string path_of(std::span<const std::string_view> steps);
[[nodiscard]] bool is_path_within(std::string_view path, std::string_view outer);
[[nodiscard]] std::string path_inside(const std::string& owner, std::string_view step);

}  // namespace cli
