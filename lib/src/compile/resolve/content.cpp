#include "compile/resolve/content.hpp"

#include <bit>

#include <sutra/detail/hash.hpp>

namespace sutra::detail {
namespace {

class Digest {
 public:
  void add(std::uint64_t number) { hash = (std::rotl(hash, 23) ^ number) * 0x9e3779b97f4a7c15; }
  void add(std::string_view text) { add(hash_text(text)); }

  void add(const Syntax& value) {
    if (value.cell.is_number()) return add(std::bit_cast<std::uint64_t>(value.cell.to_double()));
    if (value.is(Tag::string)) return add(value.text());
    if (is_supplied(value)) return add(supplied_name(value));
    add(value.has_items() ? std::uint64_t{value.cell.size} : value.cell.bits + (value.is(Tag::null) ? 3 : 1));
    for (const Syntax& item : value.items()) {
      add(item.key);
      add(item);
    }
  }

  void add(const Condition& condition) {
    if (condition.form == Condition::Form::constant) add(condition.holds ? "true" : "false");
    if (condition.form == Condition::Form::any) add("or");
    if (condition.form == Condition::Form::negation) add("not");
    if (condition.form == Condition::Form::comparison)
      add(comparator_symbols[static_cast<std::size_t>(condition.comparator)]);
    for (const JsonRef* part : {&condition.text, &condition.value}) {
      if (*part) add(**part);
    }
    for (const Condition& part : condition.parts) add(part);
  }

  std::uint64_t hash = 1;
};

}  // namespace

std::uint64_t ContentHasher::of(const Node& node) {
  if (const auto known = known_.find(&node); known != known_.end()) return known->second;
  Digest digest;
  Digest outline;
  outline.add(info(node.kind).word);
  outline.add(node.name());
  if (node.subject && node.children.empty()) digest.add(*node.subject);
  for (const auto& [key, value] : node.settings) {
    if (key == Key::id || key == Key::name) continue;
    digest.add(info(key).word);
    digest.add(*value);
  }
  if (node.condition) digest.add(*node.condition);
  bool has_nodes = false;
  each_list(node, [&](std::string_view key, const Nodes& nodes) {
    if (&nodes == &node.finally) return;
    for (const Node& child : nodes) {
      if (child.is_passed_over()) continue;
      digest.add(key);
      const std::uint64_t own = of(child);
      digest.add(own);
      outline.add(own >> 32U);
      has_nodes = true;
    }
  });
  const std::uint64_t both = outline.hash >> 32U << 32U | digest.hash >> 32U;
  if (has_nodes) known_.emplace(&node, both);
  return both;
}

}  // namespace sutra::detail
