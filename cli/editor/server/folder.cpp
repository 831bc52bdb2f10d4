#include "folder.hpp"

#include <algorithm>

#include "console/outputs.hpp"
#include "lsp/disk.hpp"
#include "private_folder.hpp"
#include "syntax/encoding.hpp"

namespace cli::editor {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_file_bytes = std::size_t{8} << 20U;

/// Calls `visit(line, its end)`.
template <class F>
void each_line(std::string_view text, F visit) {
  while (!text.empty()) {
    const std::size_t size = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view end = text.substr(size, text.substr(size).starts_with("\r\n") ? 2 : 1);
    visit(text.substr(0, size), end);
    text.remove_prefix(size + end.size());
  }
}

/// A line that the file had keeps its end, and a new one gets that of the line before.
std::string with_line_ends_of(std::string_view old, std::string_view text) {
  std::map<std::string_view, std::deque<std::string_view>> ends;
  std::string_view last;
  each_line(old, [&](std::string_view line, std::string_view end) {
    if (!end.empty()) ends[line].push_back(end);
    if (last.empty()) last = end;
  });
  std::string result;
  each_line(text, [&](std::string_view line, std::string_view end) {
    if (auto& known = ends[line]; !known.empty()) {
      last = known.front();
      known.pop_front();
    }
    result.append(line).append(end.empty() || last.empty() ? end : last);
  });
  return result;
}

std::string_view kind_of(const File& file) {
  const Piece root = file.root();
  if (root.is == Construct::scenario) return "scenario";
  if (root.is == Construct::note || looks_like_fixture(*root.syntax)) return is_ours(file) ? "rules" : "other";
  // A library has no nodes, and a file with a misspelt key is still rules.
  const Piece first = root->is(Tag::list) && !root->items().empty() ? root.child(root->items().front()) : root;
  const auto members = first->items();
  const auto known = std::count_if(members.begin(), members.end(), [first](const Syntax& member) {
    return is_note(member.key) || first.row(member.key) != nullptr;
  });
  return is_ours(file) || (first->has_items() && 3 * known >= 2 * std::ssize(members)) ? "rules" : "other";
}

std::string draft_name(const std::string& name) { return "draft-" + version_of(name); }

}  // namespace

std::string with_plain_line_ends(std::string_view text) {
  std::string result;
  each_line(text,
            [&](std::string_view line, std::string_view end) { result.append(line).append(end.empty() ? "" : "\n"); });
  return result;
}

bool Folder::holds(std::string_view path) const {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(native(path), error);
  if (error || path.find('\0') != std::string_view::npos || !utf8(real / "").starts_with(path_)) return false;
  // What is still a link leads to nothing yet, and a write would follow it.
  for (fs::path step = real; step.has_relative_path(); step = step.parent_path()) {
    if (fs::is_symlink(step, error)) return false;
  }
  return true;
}

std::string Folder::path_of(std::string_view name) const {
  std::string path = utf8(real_ / native(name));
  if (!path.starts_with(path_) || !holds(path))
    throw Declined{cat(in_quotes(name), " is outside the folder that is being edited")};
  if (!name.ends_with(".json") && !name.ends_with(".jsonc"))
    throw Declined{cat(in_quotes(name), " is no JSON file; end its name in .json")};
  if (path.find("/.", path_.size() - 1) != std::string::npos)
    throw Declined{cat(in_quotes(name), " is hidden; start no name with a dot")};
  return path;
}

std::string Folder::name_of(std::string_view path) const { return utf8(native(path).lexically_relative(real_)); }

std::string Folder::shortened(std::string message) const {
  for (std::size_t at = 0; path_.size() > 1 && (at = message.find(path_, at)) != std::string::npos;)
    message.erase(at, path_.size());
  return message;
}

Disk Folder::disk() const {
  const Disk real = lsp::real_disk();
  return {.read = [this, real](std::string_view path) -> sutra::Result<std::string> {
            if (holds(path)) return real.read(path);
            return sutra::Diagnostic{.message = "this file is outside the folder that is being edited",
                                     .fix = "start the editor on a folder that holds it too",
                                     .file = std::string(path)};
          },
          .stamp = [this, real](const std::string& path) { return holds(path) ? real.stamp(path) : 2; },
          .list =
              [this, real](const std::string& folder, bool deep) {
                Paths paths = holds(folder) ? real.list(folder, deep) : Paths();
                std::erase_if(paths, [this](const std::string& each) { return !holds(each); });
                return paths;
              },
          .real_path = real.real_path};
}

json Folder::list() {
  const Disk files = disk();
  ByName<json> rows;
  for (const std::string& path : files.list(path_, true)) {
    if (path.find("/.", path_.size() - 1) != std::string::npos) continue;
    Known& known = known_[path];
    if (const std::uint64_t stamp = files.stamp(path); stamp != known.stamp) {
      std::error_code error;
      const bool is_small = fs::file_size(native(path), error) <= most_file_bytes;
      known = {stamp, is_small ? kind_of({recover_json(Decoder::decode_file(*files.read(path)), path)}) : "other"};
    }
    rows[name_of(path)] = {{"kind", known.kind}, {"stamp", std::to_string(known.stamp)}};
  }
  for (const fs::path& each : private_files("draft-", false)) {
    const json draft = json::parse(*sutra::read_file(utf8(each)), nullptr, false);
    if (draft.contains("name") && draft["name"].is_string())
      rows.try_emplace(draft["name"], json{{"kind", "rules"}, {"stamp", ""}}).first->second["draft"] = true;
  }
  return rows;
}

json Folder::read(const std::string& name) const {
  const std::string path = path_of(name);
  std::error_code error;
  if (!fs::exists(native(path), error)) return {};
  if (fs::is_regular_file(native(path), error) && fs::file_size(native(path), error) > most_file_bytes)
    throw Declined{name + " has more than 8 MB, which is the most that the editor opens; split it into files"};
  const std::string bytes = insist(disk().read(path));
  const std::string decoded = Decoder::decode_file(bytes);
  std::string text = with_plain_line_ends(decoded);
  // The page cannot hold bytes that are no text, and a save would lose them.
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(decode_utf8(rest).bytes)) {
    if (decode_utf8(rest).bytes == 0) {
      const auto line = 1 + std::count(std::as_const(text).data(), rest.data(), '\n');
      throw Declined{
          cat(name, ":", std::to_string(line), ": this is not UTF-8; save the file as UTF-8 in a text editor")};
    }
  }
  return text;
}

bool Folder::save(const std::string& name, const std::string& text, const json& base) const {
  const std::string path = path_of(name);
  if (read(name) != base) return false;
  std::error_code ignored;
  fs::create_directories(native(path).parent_path(), ignored);
  const std::string bytes = *disk().read(path);
  insist(rewrite_file(path, bytes, with_line_ends_of(Decoder::decode_file(bytes), text)));
  return true;
}

json Folder::kept(const std::string& file) const {
  const json found = json::parse(*disk().read(cat(path_, private_folder, "/", file)), nullptr, false);
  return found.is_structured() ? found : json();
}

sutra::Result<> Folder::keep(const std::string& file, const json& value) const {
  if (!value.empty()) return write_private_file(real_, file, text_of(value));
  remove_private_file(real_, file);
  return {};
}

json Folder::draft(const std::string& name) const { return kept(draft_name(name)); }

sutra::Result<> Folder::set_draft(const std::string& name, const json& draft) const {
  return keep(draft_name(name), draft);
}

std::string Folder::put_aside(const std::string& name, const std::string& text) const {
  const std::string file = cat("kept-", version_of(text).substr(0, 8), "-", utf8(native(path_of(name)).filename()));
  insist(write_private_file(real_, file, text));
  return cat(private_folder, "/", file);
}

std::vector<std::string> Folder::all_aside() const {
  std::vector<fs::path> files = private_files("kept-", false);
  std::error_code error;
  std::stable_sort(files.begin(), files.end(), [&error](const fs::path& a, const fs::path& b) {
    return fs::last_write_time(a, error) > fs::last_write_time(b, error);
  });
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const fs::path& file : files) names.push_back(name_of(utf8(file)));
  return names;
}

std::string Folder::aside(const std::string& where) const {
  const std::vector<std::string> all = all_aside();
  if (std::find(all.begin(), all.end(), where) == all.end())
    throw Declined{cat(in_quotes(where), " is not there any more")};
  return with_plain_line_ends(Decoder::decode_file(insist(disk().read(path_ + where))));
}

void Folder::move(const std::string& name, const std::string& to) const {
  const fs::path from = native(path_of(name));
  const fs::path goal = native(path_of(to));
  std::error_code error;
  // A name may differ only in its letters' case, on a disk that ignores that.
  const bool is_same = fs::equivalent(from, goal, error) && !fs::is_symlink(from, error) &&
                       !fs::is_symlink(goal, error) && fs::hard_link_count(from, error) == 1;
  if (fs::exists(fs::symlink_status(goal, error)) && !is_same) throw Declined{to + " is there already"};
  fs::create_directories(goal.parent_path(), error);
  fs::rename(from, goal, error);
  if (error) throw Declined{cat("cannot rename ", name, ": ", error.message())};
}

std::string Folder::remove(const std::string& name) const {
  std::string where = put_aside(name, insist(disk().read(path_of(name))));
  std::error_code error;
  if (!fs::remove(native(path_of(name)), error)) throw Declined{cat("cannot delete ", name, ": ", error.message())};
  return where;
}

std::vector<fs::path> Folder::private_files(std::string_view prefix, bool deep) const {
  std::set<fs::path> folders{real_};
  for (const std::string& path : deep ? disk().list(path_, true) : Paths()) {
    for (fs::path folder = native(path).parent_path(); folders.insert(folder).second;) folder = folder.parent_path();
  }
  std::vector<fs::path> found;
  for (const fs::path& folder : folders) {
    std::error_code error;
    if (fs::is_symlink(folder / private_folder, error)) continue;
    for (fs::directory_iterator entry(folder / private_folder, error), end; entry != end; entry.increment(error)) {
      if (utf8(entry->path().filename()).starts_with(prefix) && fs::is_regular_file(entry->symlink_status(error)))
        found.push_back(entry->path());
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace cli::editor
