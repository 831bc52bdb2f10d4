#include "console/drafts.hpp"

#include "console/outputs.hpp"
#include "syntax/encoding.hpp"

namespace cli {

std::string Drafts::identity(const std::string& path) {
  if (path == "-" || path == shown_name("-")) return "-";
  std::error_code absent;
  const std::filesystem::path real = std::filesystem::canonical(native(path), absent);
  return absent ? path : utf8(real);
}

Drafts::Draft& Drafts::draft(const std::string& path) {
  const std::string key = identity(path);
  if (const auto known = by_identity_.find(key); known != by_identity_.end()) return known->second;
  Draft read{path, read_bytes(path)};
  read.text = sutra::detail::Decoder::decode_file(*read.bytes);
  return by_identity_.emplace(key, std::move(read)).first->second;
}

sutra::Result<std::string> Drafts::text(const std::string& path) {
  const Draft& found = draft(path);
  return {found.text, found.bytes.diagnostics()};
}

const sutra::detail::File& Drafts::file(const std::string& name) {
  const auto [entry, is_new] = parsed_.try_emplace(name);
  if (!is_new) return entry->second;
  const Draft& found = draft(name);
  if (found.bytes)
    entry->second.json = sutra::detail::recover_json(found.text, name);
  else
    entry->second.json.errors = found.bytes.diagnostics();
  return entry->second;
}

void Drafts::change(const std::string& path, std::string text) {
  Draft& changed = draft(path);
  changed.text = std::move(text);
  changed.is_changed = true;
  parsed_.clear();
}

sutra::Result<> Drafts::write() {
  std::vector<const Draft*> written;
  for (const auto& [key, each] : by_identity_) {
    if (!each.is_changed) continue;
    sutra::Diagnostics failure = rewrite_file(each.path, *each.bytes, each.text).diagnostics();
    if (failure.has_errors()) {
      for (const Draft* earlier : written) failure.add(sutra::write_file(earlier->path, *earlier->bytes).diagnostics());
      return failure;
    }
    written.push_back(&each);
  }
  return {};
}

}  // namespace cli
