#include "syntax/json_tree.hpp"

#include <algorithm>
#include <cmath>
#include <sutra/limits.hpp>

#include "base/inside.hpp"
#include "base/text.hpp"

namespace sutra::detail {
namespace {

using CallbackPointer = std::shared_ptr<const Callback>;

class LiteralCopier {
 public:
  explicit LiteralCopier(Arena& arena) : arena_(arena) {}

  void copy(const Literal& literal, Syntax& syntax, std::size_t depth) {
    syntax.cell = Inside::scalar(literal);
    if (const CallbackPointer& callback = Inside::callback(literal)) return keep(callback, syntax);
    if (syntax.is(Tag::missing)) syntax.cell.tag = Tag::null;
    if (syntax.is(Tag::string)) syntax.cell = make_string(arena_.copy(Inside::text(literal)));
    if (syntax.is(Tag::real)) copy_real(syntax.cell);
    if (is_scalar(syntax.cell)) return;
    if (depth >= limits::json_depth) {
      syntax.cell = make_cell(Tag::null);
      fault_ = cat("a value is nested more than ", grouped(limits::json_depth), " levels deep");
      return;
    }
    const auto& items = Inside::items(literal);
    const auto copies = arena_.make_array<Syntax>(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (syntax.is(Tag::object)) copies[i].key = arena_.copy(Inside::key(items[i]));
      copy(items[i], copies[i], depth + 1);
    }
    syntax.cell = make_reference(syntax.cell.tag, copies.data(), copies.size());
    if (!syntax.is(Tag::object)) return;
    if (const Syntax* twin = sort_members(copies))
      fault_ = cat("the key ", in_quotes(twin->key), " stands twice in one object");
  }

  [[nodiscard]] const std::string& fault() const { return fault_; }

 private:
  void keep(const CallbackPointer& callback, Syntax& syntax) {
    void* kept = ::new (arena_.allocate(sizeof(CallbackPointer), alignof(CallbackPointer))) CallbackPointer(callback);
    arena_.on_release([](void*, void* pointer) { static_cast<CallbackPointer*>(pointer)->~CallbackPointer(); }, nullptr,
                      kept);
    syntax.cell = make_reference(Tag::bound, kept);
  }

  /// A rule must mean what its export says, so `0.1f` is 0.1.
  void copy_real(Cell& cell) {
    if (std::isfinite(cell.real()))
      cell = make_real(parse_number(to_text(cell)).value_or(cell).to_double());
    else
      fault_ = "a rule cannot hold NaN or infinity, as JSON has neither";
  }

  Arena& arena_;
  std::string fault_;
};

/// The size of one byte or escape of a string, in the file and in the value.
struct Spelling {
  std::uint32_t written;
  std::uint32_t meant;
};

Spelling spelling_at(std::string_view text) {
  if (!text.starts_with('\\')) return {1, 1};
  if (!text.starts_with("\\u")) return {2, 1};
  // Each half of a surrogate pair counts for two of its four bytes.
  const std::string code = lowered(text.substr(2, 4));
  return {6, code < "0080" ? 1U : (code < "0800" || (code >= "d800" && code < "e000") ? 2U : 3U)};
}

void fill(Literal& literal, const Syntax& syntax) {
  if (const CallbackPointer callback = syntax.callback()) {
    literal.add("type", "customFunction");
    if (!callback->name.empty()) literal.add("name", callback->name);
    return;
  }
  Inside::scalar(literal) = is_scalar(syntax.cell) ? syntax.cell : make_cell(syntax.cell.tag);
  if (syntax.is(Tag::string)) Inside::text(literal) = syntax.text();
  auto& items = Inside::items(literal);
  items.reserve(syntax.items().size());
  for (const Syntax& item : syntax.items()) {
    Inside::key(items.emplace_back()) = item.key;
    fill(items.back(), item);
  }
}

}  // namespace

const Syntax* Syntax::find(std::string_view wanted) const {
  if (!is(Tag::object)) return nullptr;
  const auto members = items();
  // Most keys differ in length, which is quicker to see than their order.
  if (constexpr std::size_t few = 16; members.size() <= few) {
    for (const Syntax& member : members) {
      if (same_key(member.key, wanted)) return &member;
    }
    return nullptr;
  }
  const auto found = std::lower_bound(members.begin(), members.end(), wanted,
                                      [](const Syntax& member, std::string_view name) { return member.key < name; });
  return found != members.end() && found->key == wanted ? &*found : nullptr;
}

const Syntax* sort_members(std::span<Syntax> members) {
  std::sort(members.begin(), members.end(), [](const Syntax& a, const Syntax& b) {
    if (!a.key.empty() && !b.key.empty() && a.key.front() != b.key.front())
      return std::char_traits<char>::lt(a.key.front(), b.key.front());
    const int order = a.key.compare(b.key);
    return order != 0 ? order < 0 : a.key_offset < b.key_offset;
  });
  const auto twin = std::adjacent_find(members.begin(), members.end(),
                                       [](const Syntax& a, const Syntax& b) { return same_key(a.key, b.key); });
  return twin == members.end() ? nullptr : &*twin + 1;
}

std::vector<const Syntax*> in_file_order(const Syntax& container) {
  std::vector<const Syntax*> items;
  for (const Syntax& item : container.items()) items.push_back(&item);
  if (container.is(Tag::object))
    std::sort(items.begin(), items.end(), [](const auto* a, const auto* b) { return a->key_offset < b->key_offset; });
  return items;
}

std::vector<const Syntax*> values_around(const Syntax& root, std::uint32_t offset) {
  std::vector<const Syntax*> chain;
  for (const Syntax* next = &root; next != nullptr;) {
    const Syntax& around = *chain.emplace_back(std::exchange(next, nullptr));
    for (const Syntax& item : around.items()) {
      if (item.whole_range().touches(offset) && (next == nullptr || item.end > next->end)) next = &item;
    }
  }
  return chain;
}

SourcePos place_in_string(SourcePos string, std::size_t index) {
  if (string.source == nullptr || string.source->text.empty()) return string;
  const std::string_view text = string.source->text;
  std::size_t offset = string.offset + 1;
  for (std::size_t seen = 0; seen < index && offset + 1 < text.size() && text[offset] != '"';) {
    const Spelling next = spelling_at(text.substr(offset));
    offset += next.written;
    seen += next.meant;
  }
  return {string.source, static_cast<std::uint32_t>(std::min(offset, text.size()))};
}

StringPlaces::StringPlaces(const SourceText& source, TextRange written, std::string_view value)
    : start_(written.begin), size_(value.size()) {
  const std::string_view text = written.of(source.text);
  if (text.starts_with('"') || text.starts_with('\'')) ++start_;
  if (text.find('\\') == std::string_view::npos) return;
  for (std::uint32_t at = start_; offsets_.size() <= size_;) {
    const Spelling next = spelling_at(TextRange{at, written.end}.of(source.text));
    offsets_.insert(offsets_.end(), next.meant, at);
    at = std::min(at + next.written, written.end);
  }
}

std::uint32_t StringPlaces::offset(std::size_t index) const {
  index = std::min(index, size_);
  return offsets_.empty() ? start_ + static_cast<std::uint32_t>(index) : offsets_[index];
}

std::size_t StringPlaces::index(std::uint32_t offset) const {
  const auto found = std::lower_bound(offsets_.begin(), offsets_.end(), offset) - offsets_.begin();
  return std::min<std::size_t>(size_,
                               offsets_.empty() ? offset - std::min(offset, start_) : static_cast<std::size_t>(found));
}

Result<JsonRef> json_ref_of(const Literal& literal) {
  auto source = std::make_shared<Source>();
  LiteralCopier copier(source->arena);
  copier.copy(literal, source->root, 0);
  if (!copier.fault().empty()) return Diagnostic{.message = copier.fault()};
  return JsonRef{source, &source->root};
}

JsonRef json_ref_of(const JsonText& json) { return {Inside::source(json), Inside::syntax(json)}; }

JsonText json_text_of(JsonRef piece) {
  JsonText json;
  Inside::source(json) = std::move(piece.source);
  Inside::syntax(json) = piece.syntax;
  return json;
}

Literal literal_of(const Syntax& syntax) {
  Literal literal;
  fill(literal, syntax);
  return literal;
}

Cell constant_of(const Syntax& syntax, Arena& arena) {
  const auto items = syntax.items();
  if (syntax.is(Tag::list)) {
    const auto cells = arena.make_array<Cell>(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) cells[i] = constant_of(items[i], arena);
    return make_list(cells);
  }
  if (syntax.is(Tag::object)) {
    const auto members = arena.make_array<Member>(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) members[i] = {items[i].key, constant_of(items[i], arena)};
    return make_object(members);
  }
  Cell cell = syntax.is(Tag::bound) ? make_cell(Tag::null) : syntax.cell;
  if (cell.is_number()) cell.origin = Origin::rule;
  return cell;
}

std::string describe(const Syntax& syntax) { return syntax.is(Tag::bound) ? "a C++ callable" : describe(syntax.cell); }

}  // namespace sutra::detail
