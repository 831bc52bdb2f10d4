#include "games.hpp"

#include "bindings/access.hpp"
#include "loopback.hpp"
#include "private_folder.hpp"

namespace cli::editor {
namespace {

constexpr std::string_view note_prefix = "game-";

json read_note(const Folder& folder, const std::string& path) {
  json note = json::parse(*folder.disk().read(path), nullptr, false);
  const bool is_whole = note.is_object() && note["name"].is_string() && note["token"].is_string() &&
                        has_only_token_characters(note["token"].get<std::string>());
  return is_whole ? note : json();
}

}  // namespace

json find_games(const Folder& folder) {
  json all = json::array();
  for (const std::filesystem::path& file : folder.private_files(note_prefix, true)) {
    const json note = read_note(folder, utf8(file));
    const std::string home = utf8(file.parent_path().parent_path() / "").substr(folder.path().size());
    if (!note.is_null()) all.push_back({{"id", folder.name_of(utf8(file))}, {"name", note["name"]}, {"folder", home}});
  }
  return all;
}

std::string ask_game(const Folder& folder, const std::string& id, const std::string& request) {
  const std::filesystem::path file = native(folder.path() + id).lexically_normal();
  const std::string name = utf8(file.filename());
  json note = name.starts_with(note_prefix) && file.parent_path().filename() == private_folder
                  ? read_note(folder, utf8(file))
                  : json();
  if (note.is_null()) return R"({"gone":true})";
  if (note["protocol"] != debug_protocol)
    throw Declined{"this game has another release of Sutra; use that release's sutra-cli"};
  const auto port = static_cast<int>(parse_index(name.substr(note_prefix.size())).value_or(0) % 65536);
  HttpReply reply = post_to_loopback(port, note["token"], "sync", request, std::chrono::seconds(3));
  if (reply.status == 200 && reply.body.starts_with('{')) return std::move(reply.body);
  if (reply.status == 200 || reply.status == 503 || reply.status < 0 || reply.status == 500) return R"({"busy":true})";
  if (reply.status == 413) throw Declined{"there are too many breakpoints to send"};
  // The game has crashed, and its port is free or is another program's.
  remove_private_file(file.parent_path().parent_path(), name);
  return R"({"gone":true})";
}

}  // namespace cli::editor
