#include "console/outputs.hpp"

#include "console/input.hpp"
#include "console/terminal.hpp"
#include "syntax/encoding.hpp"
#include "syntax/rewrite/spacing.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

struct Output {
  std::string flag;
  fs::path file;
};

std::vector<Output> planned;

bool is_standard_output(const std::string& path) {
  std::error_code absent;
  return path.empty() || path == "-" || fs::equivalent(native(path), "/dev/stdout", absent);
}

/// In `test --junit *.json`, the flag takes the first test for its file.
bool holds_other_work(const std::string& path, Writes writes) {
  if (!path.ends_with(".json") && !path.ends_with(".jsonc")) return false;
  const sutra::JsonText old = *peek_json(path);
  const sutra::JsonText first = old.kind() == sutra::Value::Kind::list ? old[0] : old;
  return writes == Writes::other_text ? old.size() > 0 : first["rules"].exists() && first["entities"].exists();
}

/// No command writes a comment, so a person wrote this file.
bool holds_comments(const std::string& path) {
  const sutra::Result<sutra::JsonText> old = peek_json(path);
  return old && !sutra::detail::comments_in(old->file_text()).empty();
}

}  // namespace

void plan_output(std::string_view flag, const std::string& path, Writes writes) {
  std::error_code absent;
  // A device or a pipe loses nothing by being written to.
  if (is_standard_output(path) || fs::is_other(native(path), absent)) return;
  if (holds_other_work(path, writes))
    fail({.message = std::string(flag) + " would replace this file, which holds something else",
          .fix = "give " + std::string(flag) + " a file of its own, or remove this one first",
          .file = path},
         bad_call);
  if (holds_comments(path))
    fail({.message = std::string(flag) + " would replace this file, and its comments would be lost",
          .fix = "give " + std::string(flag) + " another file; sutra-cli format lays a file out and keeps its comments",
          .file = path},
         bad_call);
  const fs::path file = fs::weakly_canonical(fs::absolute(native(path), absent), absent);
  for (const Output& other : planned) {
    if (other.file == file && !file.empty())
      fail({.message = other.flag + " and " + std::string(flag) + " both write this file",
            .fix = "give each a file of its own",
            .file = path},
           bad_call);
  }
  planned.push_back({std::string(flag), file});
}

void protect_input(std::string_view path, std::string_view allowed) {
  for (const Output& output : planned) {
    std::error_code absent;
    if (output.flag != allowed && fs::equivalent(native(path == "-" ? "/dev/stdin" : path), output.file, absent))
      fail({.message = output.flag + " would replace this file, which the command reads",
            .fix = "give " + output.flag + " another file",
            .file = path == "-" ? utf8(output.file) : std::string(path)},
           bad_call);
  }
}

sutra::Result<> rewrite_file(const std::string& path, std::string_view old_bytes, std::string_view text) {
  return sutra::write_file(path, sutra::detail::Decoder::encode_like(old_bytes, text));
}

void print_to(const std::string& path, std::string_view text) {
  if (is_standard_output(path)) return print(text);
  flush_output();
  require(sutra::write_file(path, text));
}

}  // namespace cli
