// One page's work on the folder. It takes one request at a time, and knows nothing of HTTP.
#pragma once

#include "folder.hpp"
#include "lsp/server.hpp"

namespace cli::editor {

class Session {
 public:
  explicit Session(Folder& folder);

  /// `Requests` in the page's protocol.ts has each method with its answer. A request may bring `texts` that have
  /// changed.
  [[nodiscard]] json answer(const json& request);

  /// By their paths.
  [[nodiscard]] ByName<std::string> unsaved_texts() const;
  /// Writes the drafts and the breakpoints again.
  void keep_again();

  /// Why unsaved work could not be written. That stops no request, as the browser keeps the work too.
  std::string draft_failure;

 private:
  void take_texts(const json& texts);
  [[nodiscard]] FilePointer file_for(const json& request);
  [[nodiscard]] Index index_for(const std::string& path) {
    return {workspace_, Index::paths_to_read(workspace_, path)};
  }
  [[nodiscard]] json problems_in(const std::string& path);

  json lsp(const json& request);
  json read(const json& request);
  json save(const json& request);
  json breakpoints(const json& request);
  json put_aside(const json& request);
  json picture(const json& request);
  json form(const json& request);
  json complete(const json& request);
  json palette(const json& request);
  json copy(const json& request);
  json change(const json& request);
  json rename(const json& request);
  json uses(const json& request);
  json aside(const json& request);
  json move_file(const json& request);
  json remove_file(const json& request);
  json namers(const json& request);

  Folder& folder_;
  ByName<json> drafts_;
  json breakpoints_;
  json from_server_ = json::array();
  lsp::Server server_;
  Workspace& workspace_ = server_.workspace();
  lsp::Diagnosis diagnosis_{workspace_};
};

}  // namespace cli::editor
