#include "rewrite.hpp"

#include <algorithm>

#include "picture.hpp"
#include "syntax/rewrite/formatter.hpp"
#include "syntax/rewrite/spacing.hpp"

namespace cli::editor {
namespace {

std::string with_margin(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    result.append(text.substr(0, end + 1)).append(to);
    text.remove_prefix(end + 1);
    if (text.starts_with(from)) text.remove_prefix(from.size());
  }
  return result.append(text);
}

void add_open_containers(const Source& source, const Syntax& value, std::set<const Syntax*>& open) {
  const auto items = value.items();
  const auto starts_later = [&](const Syntax& item) {
    return source.line_index(item.whole_range().begin) > source.line_index(value.offset);
  };
  if (!items.empty() && std::all_of(items.begin(), items.end(), starts_later)) open.insert(&value);
  for (const Syntax& item : items) add_open_containers(source, item, open);
}

std::string tidied(const Source& source) {
  std::set<const Syntax*> open;
  add_open_containers(source, source.root, open);
  return format_json(source, open);
}

std::size_t index_at_end_of(const std::string& address) { return std::stoul(address.substr(address.rfind('/') + 1)); }

}  // namespace

bool is_within(std::string_view address, std::string_view outer) {
  return address.starts_with(outer) && (address.size() == outer.size() || address[outer.size()] == '/');
}

std::string object_text(const std::vector<std::string>& members) {
  const std::string line = join(members, ", ");
  if (line.find('\n') == std::string::npos) return cat("{ ", line, " }");
  return cat("{\n  ", with_margin(join(members, ",\n"), "", "  "), "\n}");
}

std::string list_text(const std::string& item) {
  return item.find('\n') == std::string::npos ? cat("[", item, "]") : cat("[\n  ", with_margin(item, "", "  "), "\n]");
}

Rewrite::Rewrite(const File& file) : root_(file.json.root) {
  for (const sutra::Diagnostic& error : file.json.errors) {
    if (error.severity == sutra::Severity::error)
      throw Declined{cat("mend the text first", error.line > 0 ? ", at line " + std::to_string(error.line) : "", ": ",
                         error.message)};
  }
  was_tidy_ = trimmed(tidied(source())) == trimmed(source().text);
}

std::string Rewrite::finished_text() const {
  if (!was_tidy_) return source().text;
  const std::string_view text = source().text;
  return cat(trimmed(tidied(source())), text.substr(text.find_last_not_of(" \t\n") + 1));
}

std::vector<Piece> Rewrite::way_to(std::string_view address) const {
  std::vector<Piece> way = pieces_on_way(source(), address);
  if (way.empty()) throw Declined{"that is no longer in the file"};
  return way;
}

std::string Rewrite::copy(std::string_view address, bool with_comments) const {
  const std::vector<Piece> way = way_to(address);
  const Syntax& value = *way.back().syntax;
  std::string text;
  if (with_comments && way.size() > 1) {
    const auto items = in_file_order(*way[way.size() - 2].syntax);
    const auto spacings = spacings_in(source().text, *way[way.size() - 2].syntax, items);
    const auto before = spacings.begin() + (std::find(items.begin(), items.end(), &value) - items.begin());
    for (const auto comments :
         {std::span(before->comments).subspan(before->leading), std::span(before[1].comments).first(before[1].loose)}) {
      for (const Comment& each : comments) text += cat(each.range.of(source().text), "\n");
    }
  }
  return text + with_margin(value.range().of(source().text), source().indentation(value.offset), "");
}

void Rewrite::apply(const Splices& splices) {
  root_ = insist(parse_json(spliced(source().text, splices), source().name));
}

void Rewrite::replace(std::string_view address, std::string_view value, Comments comments) {
  apply({replace_value(source(), *at(address).syntax, value, comments)});
}

void Rewrite::remove(std::string_view address, Comments comments) {
  const std::vector<Piece> way = way_to(address);
  if (way.size() < 2) throw Declined{"a file cannot be removed from itself"};
  apply(remove_item(source(), *way[way.size() - 2].syntax, *way.back().syntax, comments));
}

void Rewrite::rename_key(std::string_view address, std::string_view key) {
  if (at(address)->key != key && at(owner_of(std::string(address)))->find(key) != nullptr)
    throw Declined{cat("there is a ", in_quotes(key), " here already")};
  apply({{at(address)->key_range(), json_string(key)}});
}

std::string Rewrite::set(const std::string& object, std::string_view key, std::string_view value, bool first) {
  const Piece owner = at(object);
  if (const Syntax* member = has_fixed_keys(owner.is) ? owner.member(key) : owner->find(key)) {
    std::string address = address_in(object, member->key);
    replace(address, value);
    return address;
  }
  const auto members = in_file_order(*owner.syntax);
  const auto comes_after = [&](const Syntax* member) {
    if (!has_fixed_keys(owner.is)) return false;
    if (first) return member->key != "name" && !member->key.starts_with('$');
    const bool is_definition = table_of(owner.expects(key)).has_value();
    return is_drawn(owner.child(*member).is) &&
           (is_definition ? !table_of(owner.child(*member).is) : !is_drawn(owner.expects(key)));
  };
  return insert(object,
                static_cast<std::size_t>(std::find_if(members.begin(), members.end(), comes_after) - members.begin()),
                key, value);
}

std::string Rewrite::insert(const std::string& container, std::size_t index, std::string_view key,
                            std::string_view value) {
  const Syntax& owner = *at(container).syntax;
  if (!owner.has_items()) throw Declined{"nothing can be added there; mend it in the text"};
  const bool is_list = owner.is(Tag::list);
  std::string address = address_in(container, is_list ? std::to_string(std::min(index, owner.items().size())) : key);
  apply(insist(insert_item(source(), owner, index, key, value)));
  return address;
}

std::string Rewrite::move(const std::string& item, const std::string& list, std::size_t index) {
  const std::string from = owner_of(item);
  const std::size_t was = index_at_end_of(item);
  index = std::min(index, at(list)->items().size());
  if (from == list && was < index) --index;
  apply(insist(move_item(source(), *at(from).syntax, *at(item).syntax, *at(list).syntax, index)));
  std::string address = address_in(list, std::to_string(index));
  if (from == list || !is_within(list, from)) return address;
  // The item has moved into one of its siblings, whose index may have dropped by one.
  const std::size_t end = address.find('/', from.size() + 1);
  const std::size_t sibling = index_at_end_of(address.substr(0, end));
  return address_in(from, std::to_string(sibling - (sibling > was ? 1 : 0))) + address.substr(end);
}

void Rewrite::put_inside(const std::string& address, std::string_view step) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it may be one of those that are followed.
  const std::string outer = address;
  for (std::string* each : followed) {
    if (is_within(*each, outer)) each->insert(outer.size(), step);
  }
}

void Rewrite::ensure_block(const std::string& address) {
  if (at(address).is == Construct::block) return;
  if (at(address).is != Construct::node) throw Declined{"this is defined elsewhere"};
  replace(address, object_text({"\"tree\": " + copy(address, false)}), Comments::removed);
  put_inside(address, "/tree");
}

std::string Rewrite::ensure_member(std::string object, std::string_view path, std::string_view empty) {
  for (std::size_t begin = 0; begin <= path.size();) {
    const std::size_t end = std::min(path.find('/', begin), path.size());
    const std::string key = json::json_pointer(cat("/", path.substr(begin, end - begin))).back();
    const Piece owner = at(object);
    const Syntax* member = has_fixed_keys(owner.is) ? owner.member(key) : owner->find(key);
    object = member != nullptr && !member->is(Tag::null) ? address_in(object, member->key)
                                                         : set(object, key, end == path.size() ? empty : "{}");
    begin = end + 1;
  }
  return object;
}

void Rewrite::ensure_list(const std::string& address) {
  if (at(address)->is(Tag::list)) return;
  replace(address, list_text(copy(address, false)), Comments::removed);
  put_inside(address, "/0");
}

}  // namespace cli::editor
