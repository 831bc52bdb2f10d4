// The Language Server Protocol over a workspace. It takes and gives whole messages, and does one thing at a time.
#pragma once

#include <functional>

#include "lsp/diagnosis.hpp"
#include "lsp/positions.hpp"
#include "syntax/rewrite/edits.hpp"

namespace cli::lsp {

class Server {
 public:
  using Send = std::function<void(const std::string& body)>;

  Server(sutra::detail::Disk disk, Send send)
      : workspace_(std::move(disk)), diagnosis_(workspace_), send_(std::move(send)) {}

  /// Any bytes at all. A request always gets its answer.
  void handle(const std::string& body);
  /// Sends what has changed since the last time.
  void publish_diagnostics();
  /// Does a little of what can wait until the editor is quiet, and says whether there was any.
  bool use_spare_time();

  /// For the visual editor, which gives it the texts itself.
  [[nodiscard]] sutra::detail::Workspace& workspace() { return workspace_; }

  [[nodiscard]] bool was_shut_down() const { return was_shut_down_; }
  [[nodiscard]] bool has_exited() const { return has_exited_; }

 private:
  /// Thrown to answer a request with an error.
  struct Refusal {
    int code;
    std::string message;
  };
  enum : int {
    parse_error = -32700,
    invalid_request = -32600,
    method_not_found = -32601,
    invalid_params = -32602,
    internal_error = -32603,
    not_initialized = -32002,
    request_failed = -32803,
  };

  /// The file that a request is about.
  struct Target {
    std::string path;
    sutra::detail::FilePointer file;
    Positions positions;
  };

  struct OpenFile {
    std::string uri;  // As the editor spells it.
    std::int64_t version = 0;
  };

  // server.cpp: the session, and the editor's texts
  json dispatch(const std::string& method, const json& params, bool is_request);
  void send(json message);
  [[nodiscard]] Target target_of(const json& params);
  [[nodiscard]] std::string uri_for(const std::string& path) const;
  json initialize(const json& params);
  json initialized(const json& params);
  json shut_down(const json& params);
  json did_open(const json& params);
  json did_change(const json& params);
  json did_close(const json& params);
  json did_save(const json& params);
  json did_change_files(const json& params);
  json did_change_folders(const json& params);

  // answers.cpp: what is asked about a file
  [[nodiscard]] static json capabilities();
  [[nodiscard]] static json diagnostic_json(const sutra::Diagnostic& diagnostic, const sutra::detail::Source& source,
                                            Positions& positions);
  [[nodiscard]] json edit_json(const sutra::detail::ByName<sutra::detail::Splices>& edits);
  json completion(const json& params);
  json signature_help(const json& params);
  json hover(const json& params);
  json definition(const json& params);
  json references(const json& params);
  json prepare_rename(const json& params);
  json rename(const json& params);
  json document_symbols(const json& params);
  json formatting(const json& params);
  json semantic_tokens(const json& params);
  json code_actions(const json& params);
  json recognizes(const json& params);
  json scenarios(const json& params);

  sutra::detail::Workspace workspace_;
  Diagnosis diagnosis_;
  Send send_;
  sutra::detail::ByName<OpenFile> open_;
  sutra::detail::ByName<json> published_;

  struct {
    bool snippets = false;
    bool markdown = false;
    bool nested_symbols = false;
    bool watches_files = false;
    bool label_offsets = false;
    bool versioned_edits = false;
  } client_can_;
  bool is_initialized_ = false;
  bool was_shut_down_ = false;
  bool has_exited_ = false;
  bool has_scanned_ = false;
  bool is_stale_ = false;
};

}  // namespace cli::lsp
