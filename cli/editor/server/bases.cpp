#include "bases.hpp"

#include <algorithm>
#include <set>

#include "tools/workspace/moving.hpp"

namespace cli::editor {

std::vector<FilePointer> bases_of(Workspace& workspace, const Source& source) {
  std::vector<FilePointer> bases;
  std::set<std::string> seen{source.name};
  for (const Source* heir = &source; root_piece(*heir).is == Construct::block; heir = &bases.back()->source()) {
    const std::string_view written = root_piece(*heir).text("extends");
    const std::string path = relative_to(heir->name, written);
    FilePointer base = !written.empty() && seen.insert(path).second ? workspace.file(path) : nullptr;
    if (base == nullptr || !base->exists() || base->json.errors.has_errors()) break;
    bases.push_back(std::move(base));
  }
  return bases;
}

bool inherits(Workspace& workspace, const Source& source, const std::string& address) {
  const std::vector<FilePointer> bases = bases_of(workspace, source);
  return std::any_of(bases.begin(), bases.end(), [&](const FilePointer& base) { return Rewrite(*base).has(address); });
}

std::optional<std::string> take_over(Rewrite& file, Workspace& workspace, const std::string& path) {
  const std::string address = "/" + path;
  if (file.has(address)) return std::nullopt;
  for (const FilePointer& base : bases_of(workspace, file.source())) {
    Rewrite from(*base);
    if (!from.has(address)) continue;
    from.apply(moved_paths(base->source(), base->source().name, file.source().name));
    const std::string table = owner_of(address);
    return file.set(table.empty() ? table : file.ensure_member("", table.substr(1), "{}"), from.at(address)->key,
                    from.copy(address, false));
  }
  return std::nullopt;
}

}  // namespace cli::editor
