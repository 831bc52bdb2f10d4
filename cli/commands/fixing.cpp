#include "commands/fixing.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "tools/workspace/repairs.hpp"

namespace cli {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): this file is a front of the workspace.

namespace {

/// A check shows only so many errors, so a large file takes many rounds. Repairs that undo each other would never end.
constexpr int most_rounds = 1000;

bool names_json_files(const Syntax& value) {
  const auto names = one_or_many(value);
  return std::any_of(names.begin(), names.end(), [](const Syntax& name) {
    const std::string_view path = name.is(Tag::string) ? name.text() : "";
    return (path.ends_with(".json") || path.ends_with(".jsonc")) && path.find('*') == std::string_view::npos;
  });
}

/// `check --fix *.json` also meets saves and other programs' files, whose every key would be taken for a note.
bool holds_rules_or_scenarios(const File& file) {
  const Piece root = file.root();
  if (root.is != Construct::block) return root.is != Construct::note;
  const auto members = root->items();
  return std::any_of(members.begin(), members.end(), [root](const Syntax& member) {
    const Construct is = root.expects(member.key);
    if (is == Construct::included_file) return names_json_files(member);
    // A save has attributes too.
    if (is == Construct::attributes) return root->find("ticks") == nullptr;
    return is == Construct::node || is == Construct::handlers || is == Construct::use || member.key == "initial" ||
           (table_of(is) && member.is(Tag::object));
  });
}

/// Edits that only touch count too, as the order of two insertions at one place would matter.
bool collide(const Splices& some, const Splices& others) {
  return std::any_of(some.begin(), some.end(), [&others](const Splice& a) {
    return std::any_of(others.begin(), others.end(),
                       [&a](const Splice& b) { return a.range.begin <= b.range.end && b.range.begin <= a.range.end; });
  });
}

std::string account_of(const sutra::Diagnostic& diagnostic, const Fix& fix) {
  return cat(sutra::printable(diagnostic.file), ":", std::to_string(diagnostic.line), ":",
             std::to_string(diagnostic.column), ": fixed: ", sutra::printable(diagnostic.message), "\n  ",
             sutra::printable(fix.title),
             fix.effect == RepairEffect::keeps_result ? "; the result stays the same\n" : "; the result changes\n");
}

/// A repair that collides with an earlier one waits for the next round, which finds it again in the new text.
sutra::Result<std::string> apply_round(const sutra::Diagnostics& found, Drafts& drafts) {
  std::map<std::string, std::pair<std::string, Splices>> by_file;
  std::string account;
  for (const sutra::Diagnostic& diagnostic : found) {
    if (!diagnostic.repairs || diagnostic.line == 0) continue;
    const File& file = drafts.file(diagnostic.file);
    if (file.json.errors.has_errors()) continue;
    for (const Fix& fix : fixes_in(diagnostic, file)) {
      if (fix.effect == RepairEffect::choice) continue;
      auto& [name, edits] = by_file[Drafts::identity(diagnostic.file)];
      if (collide(fix.edits, edits)) continue;
      name = diagnostic.file;
      edits.insert(edits.end(), fix.edits.begin(), fix.edits.end());
      account += account_of(diagnostic, fix);
    }
  }
  for (const auto& [identity, change] : by_file) {
    const auto& [name, edits] = change;
    std::string text = spliced(*drafts.text(name), edits);
    // It may have grown past a limit of size or depth.
    if (const sutra::Result<JsonRef> again = parse_json(text, name); !again)
      return sutra::Diagnostic{.message = cat("nothing was fixed, as this file could not be read afterwards: ",
                                              again.diagnostics()[0].message),
                               .fix = again.diagnostics()[0].fix,
                               .file = name};
    drafts.change(name, std::move(text));
  }
  return account;
}

}  // namespace

sutra::Result<std::string> apply_repairs(const std::string& path, Drafts& drafts,
                                         const std::function<sutra::Diagnostics()>& check) {
  std::string account;
  if (const File& file = drafts.file(path); !file.exists() || !holds_rules_or_scenarios(file)) return account;
  for (int round = 0; round < most_rounds; ++round) {
    sutra::Result<std::string> more = apply_round(check(), drafts);
    if (!more) return more;
    if (more->empty()) return account;
    account += *more;
  }
  return sutra::Diagnostic{
      .message = cat("nothing was fixed, as there was still more to fix after ", grouped(most_rounds), " rounds"),
      .fix = "run check without --fix, and mend what it shows",
      .file = path};
}

}  // namespace cli
