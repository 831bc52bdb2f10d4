#include "console/input.hpp"

#include <fstream>
#include <iostream>

#include "console/outputs.hpp"
#include "console/terminal.hpp"
#include "document/inheritance.hpp"

namespace cli {
namespace {

constexpr std::string_view standard_input = "<stdin>";

std::size_t read_some(std::istream& in, char* buffer, std::size_t size, std::string_view name) {
  in.read(buffer, static_cast<std::streamsize>(size));
  if (in.bad()) fail({.message = "cannot read the file", .file = std::string(name)});
  return static_cast<std::size_t>(in.gcount());
}

}  // namespace

sutra::Result<std::string> read_text(std::string_view path) {
  protect_input(path);
  return sutra::read_file(path);
}

sutra::Result<sutra::JsonText> read_json(const std::string& path, std::string_view may_replace) {
  protect_input(path, may_replace);
  return peek_json(path);
}

sutra::Result<std::string> read_bytes(const std::string& path) {
  if (path != "-") return sutra::read_file(path);
  std::string bytes;
  std::string piece(std::size_t{1} << 16U, '\0');
  while (std::cin && bytes.size() <= sutra::limits::file_bytes)
    bytes.append(piece, 0, read_some(std::cin, piece.data(), piece.size(), standard_input));
  return bytes;
}

std::string_view shown_name(const std::string& path) { return path == "-" ? standard_input : path; }

sutra::Result<sutra::JsonText> peek_json(const std::string& path) {
  sutra::Result<std::string> bytes = read_bytes(path);
  return bytes ? sutra::JsonText::parse(std::move(*bytes), shown_name(path)) : bytes.diagnostics();
}

sutra::Result<sutra::JsonText> read_vocabulary(const sutra::JsonText& rules, const JsonOpener& open) {
  const sutra::JsonText named =
      json_text_of(vocabulary_named_by(sutra::detail::json_ref_of(rules), [&open](const std::string& path) {
        return sutra::detail::json_ref_of(*open(path));
      }));
  if (named.kind() != sutra::Value::Kind::string) return sutra::JsonText();
  const std::string file = beside(named.error({}).file, named.scalar().as<std::string_view>());
  sutra::Result<sutra::JsonText> vocabulary = open(file);
  if (vocabulary || vocabulary.diagnostics()[0].line > 0) return vocabulary;
  return named.error("cannot read the vocabulary " + file,
                     "the path is relative to this file; the game writes it with vocabulary()");
}

sutra::JsonStream open_stream(const std::string& path) {
  protect_input(path);
  if (path == "-")
    return {[](char* buffer, std::size_t size) { return read_some(std::cin, buffer, size, standard_input); },
            standard_input};
  const auto file = std::make_shared<std::ifstream>(native(path), std::ios::binary);
  std::error_code ignored;
  if (!*file || std::filesystem::is_directory(native(path), ignored)) require(sutra::read_file(path));
  return {[file, path](char* buffer, std::size_t size) { return read_some(*file, buffer, size, path); }, path};
}

void load_for_reading(Rules& rules, const sutra::JsonText& json) {
  rules.set_file_reader(read_text);
  require(rules.load(json));
  const sutra::Result<sutra::JsonText> vocabulary = read_vocabulary(json);
  for (sutra::Diagnostic reason : vocabulary.diagnostics()) {
    reason.severity = sutra::Severity::warning;
    show(reason);
  }
  const sutra::JsonText all = (*vocabulary)["descriptions"];
  for (std::size_t i = 0; i < all.size(); ++i) rules.describe(all[i].key(), all[i].scalar().as<std::string>());
}

std::string beside(const std::string& file, std::string_view name) {
  return utf8(native(file).parent_path() / native(name));
}

}  // namespace cli
