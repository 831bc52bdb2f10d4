#pragma once

#include <memory>
#include <vector>

namespace sutra::detail {

/// Those that are gone are cleared out only when the list is full, so that adding to a long one stays cheap.
template <class T>
void add_weak(std::vector<std::weak_ptr<T>>& list, std::weak_ptr<T> added) {
  if (list.size() == list.capacity()) {
    std::erase_if(list, [](const std::weak_ptr<T>& each) { return each.expired(); });
    list.reserve(2 * list.size());
  }
  list.push_back(std::move(added));
}

}  // namespace sutra::detail
