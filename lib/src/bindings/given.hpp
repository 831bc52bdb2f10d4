// Copies an object that the game hands over, whose type need not be that of any field.
#pragma once

#include <sutra/detail/any_value.hpp>

#include "bindings/access.hpp"

namespace sutra::detail {

struct Given {
  Cell value{};  // It has nothing bound in it, but a text may still be the game's.
  std::string_view problem{};
  std::string_view fix{};
};

[[nodiscard]] Given read_given(AnyValue given, const Shapes& shapes, Arena& arena, void* game);

}  // namespace sutra::detail
