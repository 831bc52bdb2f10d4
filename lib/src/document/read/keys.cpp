// Which keys are known, which are notes, and which are slips.
#include <algorithm>

#include "base/text.hpp"
#include "document/read/reader.hpp"
#include "language/foreign_words.hpp"

namespace sutra::detail {
namespace {

/// Whether the value has the shape that the key takes in such an object. Almost anything would do as a condition or as
/// a title, so those ask for more here.
bool suits(Construct is, std::string_view word, const Syntax& value) {
  const auto rows = rows_of(is);
  return std::any_of(rows.begin(), rows.end(), [&](const KeyRow& row) {
    if (row.word != word) return false;
    if (row.shape == Expects::some) return value.has_items();
    if (row.shape == Expects::one)
      return row.holds == Construct::condition && word != "if" ? value.has_items() : value.is(Tag::string);
    return row.shape == Expects::anything ? value.is(Tag::string) : fit_of(value, row).fits;
  });
}

/// Where the keys belong that are one level further in or out.
Construct neighbour_of(Construct is) {
  if (is == Construct::node) return Construct::block;
  return is == Construct::block ? Construct::node : Construct::note;
}

/// Whether a key can hardly be anything but a slip for `meant`. A short word is near many others by chance, and free
/// text suits any key that takes a name, so a note such as "plot": "act two" must not become a slot.
bool is_sure_slip(const Syntax& object, const Syntax& member, std::string_view meant, Construct is) {
  Names words = words_of(is);
  std::erase(words, meant);
  if (member.key.size() < 4 || near_miss(member.key, words) || !suits(is, meant, member)) return false;
  if (is != Construct::node || kind_named(meant) == NodeKind::none) return !member.is(Tag::string);
  return kind_of_node(object) == NodeKind::none;
}

std::string how_to_note(std::string_view key) { return cat("call it ", in_quotes(cat("x-", key)), " if it is a note"); }

void keep_note(const JsonRef& member, Notes& notes) {
  // One object cannot hold a key twice, so only an edit that lays keys over another can meet an earlier note.
  if (!notes.empty() && notes.front().source != member.source)
    std::erase_if(notes, [&member](const JsonRef& note) { return note->key == member->key; });
  if (!member->is(Tag::null) || !member.source->text.empty()) notes.push_back(member);
}

}  // namespace

bool is_export_litter(std::string_view key) {
  return std::find(export_litter.begin(), export_litter.end(), key) != export_litter.end();
}

std::string_view Reader::known_key(const JsonRef& object, const Syntax& member, Construct is, Notes& notes,
                                   const Path* path) {
  const std::string_view key = member.key;
  const Names& words = words_of(is);
  if (std::find(words.begin(), words.end(), key) != words.end()) return key;
  if (is_export_litter(key)) return {};
  const JsonRef piece = object.with(member);
  const auto same =
      std::find_if(words.begin(), words.end(), [key](std::string_view word) { return equal_ignoring_case(word, key); });
  if (same != words.end()) {
    const auto members = object->items();
    if (std::count_if(members.begin(), members.end(),
                      [key](const Syntax& other) { return equal_ignoring_case(other.key, key); }) > 1) {
      report_.error(where_key(piece, path),
                    cat("the key ", in_quotes(*same), " stands twice, once as ", in_quotes(key)), "remove one of them");
      return {};
    }
    report_.warning("key-case", where_key(piece, path),
                    cat("the key ", in_quotes(key), " is read as ", in_quotes(*same)),
                    Advice(cat("write ", in_quotes(*same))).keeping(repair::replace_key(*same)));
    return *same;
  }
  const bool is_removal = member.is(Tag::null) && object.source->text.empty();
  if (is_note(key) || is_removal)
    keep_note(piece, notes);
  else if (suits(neighbour_of(is), key, member))
    idle_key(piece, {},
             is == Construct::block ? R"(it goes on a node, such as one in "tree")"
                                    : R"(it goes beside "tree", in the root, a behavior, a state or a subtree)",
             notes, path);
  else
    unknown_key(object, member, is, path);
  return {};
}

void Reader::unknown_key(const JsonRef& object, const Syntax& member, Construct is, const Path* path) {
  const std::string_view key = member.key;
  const Names& words = words_of(is);
  const auto meant = near_miss(key, words);
  const std::string_view ours =
      is == Construct::operation || is == Construct::function
          ? ""
          : our_way_for(key, is == Construct::transition ? WordIn::transition : WordIn::node_or_block);
  Advice advice;
  if (meant && (ours.empty() || *meant == "conditions")) {
    advice = did_you_mean(key, *meant).offering(repair::make_note(key));
    if (is_sure_slip(*object, member, *meant, is)) advice.repairs.front().effect = RepairEffect::changes_result;
  } else if (!ours.empty()) {
    // Its author counted on it, so making it a note would hide the mistake.
    advice = Advice(ours).offering(repair::make_note(key));
  } else {
    advice = Advice(cat("remove it, or ", how_to_note(key))).keeping(repair::make_note(key));
  }
  report_.error(where_key(object.with(member), path), cat("unknown key ", in_quotes(key)),
                std::move(advice).offering(repair::remove(key)));
}

void Reader::idle_key(const JsonRef& member, const KeyRow& row, std::string_view home, Notes& notes, const Path* path) {
  const std::string_view key = member->key;
  if (const Fit fit = fit_of(*member, row); !fit.fits) {
    return report_.error(where_key(member, path),
                         cat("the key ", in_quotes(key), " means nothing here, and is not ", fit.wanted),
                         Advice(cat(how_to_note(key), "; ", home)).keeping(repair::make_note(key)));
  }
  report_.warning("idle-key", where_key(member, path),
                  cat("the key ", in_quotes(key), " means nothing here and is ignored"),
                  Advice(home).offering(repair::remove(key)).offering(repair::make_note(key)));
  std::erase_if(notes, [key](const JsonRef& note) { return note->key == key; });
  notes.push_back(member);
}

}  // namespace sutra::detail
