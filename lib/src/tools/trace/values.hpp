// The values that a person sees beside a run, as rows of text. A trace keeps only the rows that each call changed.
#pragma once

#include "bindings/access.hpp"
#include "program/program.hpp"

namespace sutra::detail {

struct LiveVariable {
  const CompiledVariable* variable;
  std::uint32_t instance;  // The attached behavior that it is in, or 0.
  std::uint32_t owner;     // The number of its block or node.
  std::string_view owner_name;
  std::string_view owner_id{};  // Of a behavior.
};

/// Outer ones come first.
[[nodiscard]] std::vector<LiveVariable> live_variables(const Agent& agent);

/// A row is JSON: its depth, its key, its value as text, and whether that text is the whole value. The row of a
/// variable adds its owner's number and name.
using ValueRows = std::vector<std::string>;

struct Seen {
  enum Group : std::uint8_t { entity, attributes, variables, game };

  std::array<ValueRows, 4> groups{};

  [[nodiscard]] std::string to_json() const;
};

/// What makes one Seen of another.
class SeenChanges {
 public:
  SeenChanges(const Seen& before, const Seen& after);

  void apply_to(Seen& seen) const;
  /// For each group that differs, an object with its `length` and the new rows by their indexes.
  [[nodiscard]] std::string to_json() const;

 private:
  struct Change {
    std::size_t group;
    std::size_t length;
    std::vector<std::pair<std::size_t, std::string>> rows;
  };

  std::vector<Change> changes_;
};

/// A game's state can be of any size, and rows are made on each tick, so large values are cut short.
class RowWriter {
 public:
  /// With no game state, no handle is followed, and nothing of the game's is called for a variable.
  RowWriter(const Shapes& shapes, void* game)
      : shapes_(shapes), access_(shapes, arena_, game), has_game_(game != nullptr) {}

  [[nodiscard]] ValueRows of_object(ShapeId shape, const void* object);
  [[nodiscard]] ValueRows of_values(std::span<const std::pair<std::string_view, Cell>> values);
  [[nodiscard]] ValueRows of_variables(const Agent& agent);

 private:
  struct Limits {
    std::size_t items;  // Of one list.
    std::size_t nested_rows;
  };

  void begin(Limits limits);
  void add(std::string_view key, Cell value, std::size_t depth, std::string_view more = {});
  void add_parts(Cell owner, std::size_t depth);

  const Shapes& shapes_;
  Arena arena_;
  Access access_;
  bool has_game_;
  Limits limits_{};
  std::size_t nested_ = 0;
  ValueRows rows_;
};

}  // namespace sutra::detail
