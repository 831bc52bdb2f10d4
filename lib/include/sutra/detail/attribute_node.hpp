// The half of an Attribute that does not depend on its type.
#pragma once

#include <memory>
#include <sutra/diagnostics.hpp>
#include <vector>

namespace sutra::detail {

/// An attribute's place among those derived from one another. It keeps its sources alive, and they do not keep it.
class AttributeNode : public std::enable_shared_from_this<AttributeNode> {
 public:
  using Sources = std::vector<std::shared_ptr<AttributeNode>>;

  AttributeNode() = default;
  AttributeNode(const AttributeNode&) = delete;
  AttributeNode& operator=(const AttributeNode&) = delete;
  virtual ~AttributeNode() = default;

  /// Recalculates this and all that is derived from it, each once, and only then tells any listener.
  void changed();
  /// An error, and no change, if that would make a cycle.
  Result<> set_sources(Sources sources);

  [[nodiscard]] std::size_t source_count() const { return sources_.size(); }
  [[nodiscard]] std::size_t dependent_count() const;

 private:
  virtual void recalculate() = 0;
  virtual void announce() = 0;
  void settle();
  /// This, then all that is derived from it, each after its sources.
  [[nodiscard]] Sources downstream();

  Sources sources_;
  std::vector<std::weak_ptr<AttributeNode>> dependents_;
  bool calculating_ = false;
  bool stale_ = false;
};

}  // namespace sutra::detail
