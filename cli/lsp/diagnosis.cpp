#include "lsp/diagnosis.hpp"

#include "console/input.hpp"
#include "lsp/scenario_check.hpp"

namespace cli::lsp {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): the server is the workspace's front.

namespace {

sutra::Diagnostics check_rules(RuleChecker& checker, const File& file, const Opener& open) {
  const auto vocabulary = read_vocabulary(json_text_of(file.json.root), [&open](const std::string& path) {
    const File& found = open(path);
    return sutra::Result<sutra::JsonText>(json_text_of(found.json.root), found.json.errors);
  });
  sutra::Diagnostics found = vocabulary.diagnostics();
  found.add(checker.check(file.json, vocabulary ? *vocabulary : sutra::JsonText(), [&open](const std::string& path) {
    const File& other = open(path);
    return sutra::Result<JsonRef>(other.json.root, other.json.errors);
  }));
  return found;
}

bool is_same(const sutra::Diagnostic& a, const sutra::Diagnostic& b) {
  return a.line == b.line && a.column == b.column && a.message == b.message;
}

bool is_about_a_guess(const sutra::Diagnostic& diagnostic, const File& file) {
  const std::uint32_t offset = file.json.guessed.empty() ? 0 : offset_of(diagnostic, file.source());
  return std::any_of(file.json.guessed.begin(), file.json.guessed.end(),
                     [offset](TextRange each) { return each.touches(offset); });
}

}  // namespace

bool Diagnosis::is_current(const Checked& checked) {
  return !checked.read.empty() && std::all_of(checked.read.begin(), checked.read.end(), [this](const auto& each) {
    return workspace_.file(each.first) == each.second;
  });
}

Diagnosis::Checked Diagnosis::check(const std::string& root) {
  Checked checked;
  const Opener open = [&](const std::string& path) -> const File& {
    FilePointer& known = checked.read[path];
    return *(known = known ? known : workspace_.file(path));
  };
  const File& file = open(root);
  if (!file.exists()) return checked;
  const Piece piece = file.root();
  if (piece.is == Construct::scenario) {
    checked.found = check_scenarios(file, open);
  } else if (piece.is != Construct::note && (!looks_like_fixture(*piece.syntax) || is_ours(file))) {
    checked.found = check_rules(checker_, file, open);
  }
  return checked;
}

bool Diagnosis::check_another_root() {
  if (waiting_.empty()) return false;
  const std::string root = waiting_.extract(waiting_.begin()).value();
  by_root_[root] = check(root);
  return true;
}

ByName<FileDiagnostics> Diagnosis::of_open_files() {
  waiting_.clear();
  ByName<Checked> earlier = std::exchange(by_root_, {});
  ByName<FileDiagnostics> all;
  const auto entry_for = [&all](const std::string& path, const FilePointer& file) -> FileDiagnostics& {
    const auto [entry, is_new] = all.try_emplace(path, FileDiagnostics{file, {}});
    if (is_new) entry->second.all.assign(file->json.errors.begin(), file->json.errors.end());
    return entry->second;
  };
  for (const auto& [path, file] : workspace_.open_files()) {
    entry_for(path, file);
    const Paths roots = workspace_.roots_of(path);
    for (const std::string& root : roots) {
      if (by_root_.contains(root)) continue;
      if (is_current(earlier[root]))
        by_root_[root] = std::move(earlier[root]);
      else if (root == roots.front())
        by_root_[root] = check(root);
      else
        waiting_.insert(root);
    }
  }
  for (const auto& [root, checked] : by_root_) {
    for (const sutra::Diagnostic& diagnostic : checked.found) {
      const auto read = checked.read.find(diagnostic.file);
      const auto& [path, file] =
          read != checked.read.end() && read->second->exists() ? *read : *checked.read.find(root);
      std::vector<sutra::Diagnostic>& kept = entry_for(path, file).all;
      const auto is_twin = [&diagnostic](const sutra::Diagnostic& other) { return is_same(diagnostic, other); };
      if (kept.size() <= 2 * sutra::limits::diagnostics && std::none_of(kept.begin(), kept.end(), is_twin) &&
          !is_about_a_guess(diagnostic, *file))
        kept.push_back(diagnostic);
    }
  }
  return all;
}

}  // namespace cli::lsp
