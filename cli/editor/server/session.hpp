// One page's work on the folder. It takes one request at a time, and knows nothing of HTTP.
#pragma once

#include "lsp/server.hpp"
#include "sandbox.hpp"

namespace cli::editor {

class Session {
 public:
  /// The runs under Try that are not shown outlive the page, in `left_runs`.
  Session(Folder& folder, Sandbox::Runs& left_runs);

  void leave_run() const;

  /// `Requests` in the page's protocol.ts has each method with its answer. A request may bring `texts` that have
  /// changed.
  [[nodiscard]] json answer(const json& request);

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
  json test(const json& request);
  json try_out(const json& request);
  json keep(const json& request);

  Folder& folder_;
  Sandbox::Runs& left_runs_;
  json from_server_ = json::array();
  lsp::Server server_;
  Workspace& workspace_ = server_.workspace();
  lsp::Diagnosis diagnosis_{workspace_};
  std::optional<Sandbox> sandbox_;
};

}  // namespace cli::editor
