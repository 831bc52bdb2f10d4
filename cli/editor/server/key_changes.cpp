// What the fields of a form do.
#include "changes.hpp"
#include "picture.hpp"
#include "typed_text.hpp"

namespace cli::editor {
namespace {

bool goes_first(std::string_view key) {
  return key == "name" || key == "if" || key == "score" || key == "disabled" || key == "comment";
}

/// What a new key, entry or item begins as.
std::string first_value(Piece owner, std::string_view key) {
  if (const KeyRow* row = owner->is(Tag::object) ? owner.row(key) : nullptr) return row->first_value();
  const Construct expected = owner.expects(key);
  if (expected == Construct::value) return "0";
  if (expected == Construct::function) return R"({ "parameters": [], "returns": "" })";
  if (expected == Construct::modifier) return R"({ "attribute": "", "apply": "value" })";
  if (expected == Construct::attribute) return R"({ "base": 0 })";
  if (expected == Construct::send) return R"({ "name": "" })";
  if (expected == Construct::node) return R"({ "action": "" })";
  if (expected == Construct::use) return "\"\"";
  return has_fixed_keys(expected) || has_named_keys(expected) || is_value(expected) ? "{}" : "\"\"";
}

/// `key` is a list's index too.
std::string set_field(Rewrite& file, const json& change) {
  std::string owner = owner_in(file, change);
  const std::string key = text_at(change, "key");
  const std::string typed = text_at(change, "typed");
  const Piece object = file.at(owner);
  std::string address = address_in(owner, key);
  const bool is_optional = has_fixed_keys(object.is) && object->is(Tag::object) && object.is != Construct::use &&
                           (key == "name" || key == "comment" || key == "description" ||
                            (key == "if" && (object.is != Construct::node || object.kind() != NodeKind::none)));
  if (!change.contains("json") && typed.empty() && is_optional) {
    if (file.has(address)) file.remove(address);
    return owner;
  }
  const Setting setting{object.row(key), object.expects(object->is(Tag::list) ? "" : key),
                        file.at("").is != Construct::scenario};
  const std::string value = change.contains("json") ? text_at(change, "json") : json_of_typed(typed, setting);
  // An expression that stays one keeps what stands around it.
  const bool stays_computed = !change.contains("json") && file.has(address) &&
                              file.at(address).is == Construct::computed &&
                              (!is_value(setting.expected) || (value.starts_with('{') && !json::accept(typed)));
  if (stays_computed)
    file.replace(address_in(address, "$expr"), json_string(typed));
  else if (file.has(address))
    file.replace(address, value);
  else
    address = file.set(owner, key, value, goes_first(key));
  return address;
}

/// With a `name`, it adds that entry to the table `key`. With neither, an item to the list.
std::string add_field(Rewrite& file, const json& change) {
  std::string owner = owner_in(file, change);
  const std::string key = text_at(change, "key");
  if (!change.contains("name") && !key.empty())
    return file.set(owner, key, first_value(file.at(owner), key), goes_first(key));
  if (!key.empty()) owner = file.ensure_member(owner, key, "{}");
  if (!change.contains("name")) file.ensure_list(owner);
  return file.insert(owner, SIZE_MAX, text_at(change, "name"), first_value(file.at(owner), text_at(change, "name")));
}

}  // namespace

std::optional<std::string> change_keys(Rewrite& file, const json& change) {
  const std::string what = text_at(change, "do");
  if (what == "set") return set_field(file, change);
  if (what == "add") return add_field(file, change);
  const std::string address = text_at(change, "address");
  if (what == "removeKey") {
    file.remove(address, Comments::removed);
    return owner_of(address);
  }
  if (what != "renameKey") return std::nullopt;
  file.rename_key(address, text_at(change, "name"));
  return address_in(owner_of(address), text_at(change, "name"));
}

}  // namespace cli::editor
