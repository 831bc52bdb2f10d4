// The order of the modifiers of an `Attribute<T>`, which is that of a rule file's too.
#pragma once

#include <utility>

namespace sutra::detail {

/// Lower orders come first, and equal ones in the order added.
template <class List, class Modifier>
void insert_modifier(List& list, Modifier modifier) {
  auto place = list.end();
  while (place != list.begin() && (place - 1)->order > modifier.order) --place;
  list.insert(place, std::move(modifier));
}

/// The base, through each modifier in turn, and then the clamp.
template <class T, class List, class Apply, class Clamp>
T resolve_attribute(T value, const List& modifiers, Apply apply, Clamp clamp) {
  for (const auto& modifier : modifiers) value = apply(modifier, std::move(value));
  return clamp(std::move(value));
}

}  // namespace sutra::detail
