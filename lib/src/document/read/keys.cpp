// Which keys are known, which are notes, and which are slips.
#include <algorithm>

#include "base/text.hpp"
#include "document/read/reader.hpp"
#include "language/foreign_words.hpp"

namespace sutra::detail {
namespace {

bool is_export_litter(std::string_view key) {
  return key == "sutraPath" || key == "state" || key == "satisfiedConditions" || key == "satisfiedActions";
}

bool is_among(std::string_view word, const Names& words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

const NodeDescriptor* kind_with(std::string_view word) {
  const auto found = std::find_if(node_descriptors.begin() + 1, node_descriptors.end(),
                                  [word](const NodeDescriptor& kind) { return kind.word == word; });
  return found == node_descriptors.end() || word == "if" || word == "finally" ? nullptr : &*found;
}

/// Whether the value has the shape that this key of the format takes somewhere.
bool suits(std::string_view word, const Syntax& value) {
  if (const NodeDescriptor* kind = kind_with(word)) return fit_of(value, kind->expects).fits;
  if (is_among(word, {"then", "else", "do", "finally", "tree", "fixed", "enter", "exit"}))
    return fit_of(value, Expects::nodes).fits;
  if (is_among(word, {"history", "strict"})) return value.is(Tag::boolean);
  if (is_among(word, {"if", "description", "initial"})) return value.is(Tag::string);
  if (word == "on" && value.is(Tag::object)) return true;
  bool is_key = false;
  for (const KeyDescriptor& key : key_descriptors) {
    if (key.word == word && fit_of(value, key.expects).fits) return true;
    is_key = is_key || key.word == word;
  }
  return !is_key && value.has_items();
}

/// Whether a key can hardly be anything but a slip for `meant`. A short word is near many others by chance, and free
/// text suits any key that takes a name, so a note such as "plot": "act two" must not become a slot.
bool is_sure_slip(const Syntax& object, const Syntax& member, std::string_view meant, Names words) {
  std::erase(words, meant);
  if (member.key.size() < 4 || near_miss(member.key, words) || !suits(meant, member)) return false;
  if (kind_with(meant) == nullptr) return !member.is(Tag::string);
  const auto members = object.items();
  return std::none_of(members.begin(), members.end(),
                      [](const Syntax& other) { return kind_with(other.key) != nullptr; });
}

std::string how_to_note(std::string_view key) { return cat("call it ", in_quotes(cat("x-", key)), " if it is a note"); }

void keep_note(const JsonRef& member, Notes& notes) {
  // One object cannot hold a key twice, so only an edit that lays keys over another can meet an earlier note.
  if (!notes.empty() && notes.front().source != member.source)
    std::erase_if(notes, [&member](const JsonRef& note) { return note->key == member->key; });
  if (!member->is(Tag::null) || !member.source->text.empty()) notes.push_back(member);
}

}  // namespace

std::string_view Reader::known_key(const JsonRef& object, const Syntax& member, const Names& words, Notes& notes,
                                   const Path* path, const Names& neighbours) {
  const std::string_view key = member.key;
  if (is_among(key, words)) return key;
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
  else if (is_among(key, neighbours) && suits(key, member))
    idle_key(piece, Expects::anything,
             is_among("tree", words) ? R"(it goes on a node, such as one in "tree")"
                                     : R"(it goes beside "tree", in the root, a behavior, a state or a subtree)",
             notes, path);
  else
    unknown_key(object, member, words, path);
  return {};
}

void Reader::unknown_key(const JsonRef& object, const Syntax& member, const Names& words, const Path* path) {
  const std::string_view key = member.key;
  const auto meant = near_miss(key, words);
  const std::string_view ours =
      is_among("op", words) || is_among("returns", words)
          ? ""
          : our_way_for(key, is_among("to", words) ? WordIn::transition : WordIn::node_or_block);
  Advice advice;
  if (meant && (ours.empty() || *meant == "conditions")) {
    advice = did_you_mean(key, *meant).offering(repair::make_note(key));
    if (is_sure_slip(*object, member, *meant, words)) advice.repairs.front().effect = RepairEffect::changes_result;
  } else if (!ours.empty()) {
    // Its author counted on it, so making it a note would hide the mistake.
    advice = Advice(ours).offering(repair::make_note(key));
  } else {
    advice = Advice(cat("remove it, or ", how_to_note(key))).keeping(repair::make_note(key));
  }
  report_.error(where_key(object.with(member), path), cat("unknown key ", in_quotes(key)),
                std::move(advice).offering(repair::remove(key)));
}

void Reader::idle_key(const JsonRef& member, Expects expects, std::string_view home, Notes& notes, const Path* path) {
  const std::string_view key = member->key;
  if (const Fit fit = fit_of(*member, expects); !fit.fits) {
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
