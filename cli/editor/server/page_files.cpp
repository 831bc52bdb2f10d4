#include "page_files.hpp"

#include "editor_page.hpp"
#include "editor_script.hpp"
#include "editor_style.hpp"

namespace cli::editor {

sutra::detail::HttpReply page_file(std::string_view path) {
  if (path.empty()) return {200, {editor_page.begin(), editor_page.end()}, "text/html; charset=utf-8"};
  if (path == "main.js") return {200, {editor_script.begin(), editor_script.end()}, "text/javascript; charset=utf-8"};
  if (path == "main.css") return {200, {editor_style.begin(), editor_style.end()}, "text/css; charset=utf-8"};
  return {404, "There is no such file."};
}

}  // namespace cli::editor
