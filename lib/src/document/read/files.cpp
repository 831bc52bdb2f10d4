// Rules in several files. Each is read once, however many others name it.
#include <algorithm>

#include <sutra/detail/hash.hpp>
#include "base/scope.hpp"
#include "base/text.hpp"
#include "document/inheritance.hpp"
#include "document/read/reader.hpp"
#include "syntax/encoding.hpp"

namespace sutra::detail {

std::string normalised(std::string path) {
  std::replace(path.begin(), path.end(), '\\', '/');
  const std::size_t slashes = std::min(path.find_first_not_of('/'), path.size());
  Names steps;
  for (std::string_view rest = std::string_view(path).substr(slashes); !rest.empty();) {
    const std::string_view step = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(step.size() + 1, rest.size()));
    if (step == ".." && !steps.empty() && steps.back() != "..")
      steps.pop_back();
    else if (step != "." && (!step.empty() || (!steps.empty() && steps.back().ends_with(':'))))
      steps.push_back(step);
  }
  return path.substr(0, slashes) + join(steps, "/");
}

std::string relative_to(std::string_view from, std::string_view name) {
  const bool absolute = name.starts_with('/') || name.starts_with('\\') || name.find(':') < name.find('/');
  const std::size_t slash = from.find_last_of("/\\");
  return normalised(absolute || slash == std::string_view::npos ? std::string(name)
                                                                : cat(from.substr(0, slash + 1), name));
}

std::uint64_t hash_of(const Result<std::string>& contents) { return contents ? hash_text(*contents) : 0; }

SUTRA_NOINLINE JsonRef Reader::open(const std::string& file, const JsonRef& named_at, const Path* path) {
  const auto start = std::find(loading_.begin(), loading_.end(), file);
  if (start != loading_.end()) {
    report_.error(
        where(named_at, path),
        cat("these files name each other in a cycle: ", join(std::span(start, loading_.end()), " -> "), " -> ", file),
        "move what they share into a file of its own");
    return {};
  }
  const Result<JsonRef> json = settings_.open_file ? settings_.open_file(file) : parse_file(file);
  for (const Diagnostic& reason : json.diagnostics()) {
    // What is wrong with a whole file has no line there, so it is shown where the file is named.
    if (named_at && reason.line == 0)
      report_.error(where(named_at, path), cat(file, ": ", reason.message),
                    cat(reason.fix, reason.fix.empty() ? "" : "; ", "a path is relative to the file that names it"));
    else
      report_.add(reason);
  }
  return *json;
}

Result<JsonRef> Reader::parse_file(const std::string& file) {
  Result<std::string> bytes = settings_.read_file(file);
  files_[file] = hash_of(bytes);
  return bytes ? parse_json(Decoder::decode_file(std::move(*bytes)), file) : bytes.diagnostics();
}

Document Reader::read_file(std::string_view path) {
  const JsonRef json = open(std::string(path), {}, nullptr);
  return json ? read_document(json) : nullptr;
}

Document Reader::read_document(const JsonRef& json) {
  Document document;
  // Rules that stand inside another file, such as a scenario, are not that file.
  if (json.syntax == &json.source->root) loading_.push_back(normalised(json.source->name));
  read_whole_file(writable(document), json, nullptr, Role::root);
  loading_.clear();
  return document;
}

void Reader::read_whole_file(Block& block, const JsonRef& json, const Path* path, Role role) {
  const Override whole(whole_file_, json.syntax);
  read_block(block, json, path, role);
  // It is read last, as what is inherited only fills the gaps.
  if (block.base.path && block.base.path.source == json.source && !block.base.block) {
    if (Document base = read_other_file(block.base.path, path, role, Naming::as_own))
      inherit(block, {block.base.path, std::move(base)}, *json);
  }
}

SUTRA_NOINLINE bool Reader::check_file_name(const JsonRef& name, const Path* path) {
  return check_value(name, {name->key.empty() ? "include" : name->key, Expects::name}, path);
}

Document Reader::read_other_file(const JsonRef& name, const Path* path, Role role, Naming naming) {
  if (!check_file_name(name, path)) return nullptr;
  const auto key = std::make_unique<FileKey>(relative_to(name.source->name, name->text()), role);
  const auto known = loaded_.find(*key);
  const Loaded& file = known != loaded_.end() ? known->second : load(*key, name, path, naming);
  // A file is read where it is first named, and may be named again further in.
  deepest_ = std::max(deepest_, depth_ + file.levels);
  return too_deep(depth_ + file.levels, "subtrees, states and files", name, path) ? nullptr : file.block;
}

const Reader::Loaded& Reader::load(const FileKey& key, const JsonRef& name, const Path* path, Naming naming) {
  const Role role = key.second;
  const Override deepest(deepest_, depth_);
  Document block;
  if (const JsonRef json = open(key.first, name, path)) {
    const Override deeper(depth_, depth_ + (naming == Naming::as_own ? 1 : 0));
    loading_.push_back(key.first);
    read_whole_file(writable(block), json, path, role);
    loading_.pop_back();
  }
  return loaded_[key] = {block, deepest_ - depth_};
}

}  // namespace sutra::detail
