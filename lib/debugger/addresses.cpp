#include "addresses.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "bindings/access.hpp"
#include "document/read/reader.hpp"

namespace sutra::detail {

std::string version_of(std::string_view text) {
  std::string plain(text);
  std::erase_if(plain, is_line_break);
  return hex(hash_of(std::move(plain)), 16);
}

std::string address_in(std::string_view owner, std::string_view key) {
  std::string address = cat(owner, "/");
  for (const char c : key) address += c == '~' ? "~0" : c == '/' ? "~1" : std::string_view(&c, 1);
  return address;
}

std::string address_in(std::string_view owner, const Syntax& container, const Syntax& item) {
  return container.is(Tag::list) ? address_in(owner, std::to_string(&item - container.items().data()))
                                 : address_in(owner, item.key);
}

std::vector<const Syntax*> values_on_way(const Syntax& root, std::string_view address) {
  std::vector<const Syntax*> way{&root};
  while (!address.empty()) {
    std::string key;
    std::size_t at = 1;
    for (; at < address.size() && address[at] != '/'; ++at)
      key += address[at] != '~' || at + 1 == address.size() ? address[at] : address[++at] == '0' ? '~' : '/';
    address.remove_prefix(at);
    const Syntax& owner = *way.back();
    const std::size_t index = owner.is(Tag::list) ? parse_index(key).value_or(SIZE_MAX) : SIZE_MAX;
    way.push_back(index < owner.items().size() ? &owner.items()[index] : owner.find(key));
    if (way.back() == nullptr) return {};
  }
  return way;
}

std::string address_at(const Syntax& root, std::uint32_t offset) {
  std::string address;
  for (const Syntax* owner = &root; owner->offset != offset;) {
    const auto items = owner->items();
    const auto is_around = [offset](const Syntax& item) {
      return item.whole_range().begin <= offset && offset < item.end;
    };
    const auto item = owner->is(Tag::list)
                          ? std::partition_point(items.begin(), items.end(),
                                                 [offset](const Syntax& each) { return each.end <= offset; })
                          : std::find_if(items.begin(), items.end(), is_around);
    if (item == items.end() || !is_around(*item)) break;
    address = address_in(address, *owner, *item);
    owner = &*item;
  }
  return address;
}

std::size_t Sources::add(const SourceText& source) {
  const auto [known, is_new] = indexes_.try_emplace(&source, all.size());
  if (is_new) all.emplace_back(static_cast<const Source*>(&source), version_of(source.text));
  return known->second;
}

}  // namespace sutra::detail
