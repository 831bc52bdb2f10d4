#include "lsp/server.hpp"

#include <sutra/version.hpp>

#include "base/text.hpp"

namespace cli::lsp {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): the server is the workspace's front.

namespace {

/// An editor sends a file's broken bytes and half characters as they are, and JSON has room for neither. Each becomes
/// U+FFFD, which takes the same one column.
std::string with_whole_characters(std::string_view body) {
  const auto half_at = [](std::string_view text, std::string_view digits) {
    return text.size() >= 6 && text.starts_with("\\u") && to_lower(text[2]) == 'd' &&
           digits.find(to_lower(text[3])) != std::string_view::npos;
  };
  std::string mended;
  while (!body.empty()) {
    std::size_t size = body.starts_with("\\\\") ? 2 : decode_utf8(body).bytes;
    if (half_at(body, "89ab") && half_at(body.substr(6), "cdef")) size = 12;
    const bool is_half = size != 12 && half_at(body, "89abcdef");
    mended += size == 0 || is_half ? "\xEF\xBF\xBD" : body.substr(0, size);
    body.remove_prefix(is_half ? 6 : std::max<std::size_t>(size, 1));
  }
  return mended;
}

/// Null if any step is missing.
const json& find(const json& object, std::initializer_list<const char*> steps) {
  static const json none;
  const json* found = &object;
  for (const char* step : steps) found = found->contains(step) ? &found->at(step) : &none;
  return *found;
}

const std::string& text_at(const json& object, const char* key) { return object.at(key).get_ref<const std::string&>(); }

}  // namespace

void Server::send(json message) {
  message["jsonrpc"] = "2.0";
  send_(message.dump(-1, ' ', false, json::error_handler_t::replace));
}

void Server::handle(const std::string& body) {
  json message = json::parse(body, nullptr, false);
  if (message.is_discarded()) message = json::parse(with_whole_characters(body), nullptr, false);
  const json& id = find(message, {"id"});
  const json& method = find(message, {"method"});
  const bool is_request = id.is_string() || id.is_number();
  // It answers one of the server's own requests, which need no answer.
  if (message.contains("result") || message.contains("error")) return;
  json answer = {{"id", is_request ? id : json()}};
  const auto refuse = [&answer](int code, std::string_view reason) {
    answer["error"] = {{"code", code}, {"message", reason}};
  };
  try {
    if (message.is_discarded()) throw Refusal{parse_error, "this message is not JSON"};
    if (!method.is_string()) throw Refusal{invalid_request, "this message has no method"};
    json result = dispatch(method.get<std::string>(), find(message, {"params"}), is_request);
    answer["result"] = std::move(result);
  } catch (const Refusal& refusal) {
    refuse(refusal.code, refusal.message);
  } catch (const json::exception& error) {
    refuse(invalid_params, error.what());
  } catch (const std::invalid_argument& error) {
    refuse(invalid_params, error.what());
  } catch (const std::bad_alloc&) {
    refuse(internal_error, "out of memory");
  }
  if (is_request || !method.is_string()) send(std::move(answer));
}

json Server::dispatch(const std::string& method, const json& params, bool is_request) {
  static const std::map<std::string_view, json (Server::*)(const json&)> handlers{
      {"initialize", &Server::initialize},
      {"initialized", &Server::initialized},
      {"shutdown", &Server::shut_down},
      {"textDocument/didOpen", &Server::did_open},
      {"textDocument/didChange", &Server::did_change},
      {"textDocument/didClose", &Server::did_close},
      {"textDocument/didSave", &Server::did_save},
      {"workspace/didChangeWatchedFiles", &Server::did_change_files},
      {"workspace/didChangeWorkspaceFolders", &Server::did_change_folders},
      {"textDocument/completion", &Server::completion},
      {"textDocument/signatureHelp", &Server::signature_help},
      {"textDocument/hover", &Server::hover},
      {"textDocument/definition", &Server::definition},
      {"textDocument/references", &Server::references},
      {"textDocument/prepareRename", &Server::prepare_rename},
      {"textDocument/rename", &Server::rename},
      {"textDocument/documentSymbol", &Server::document_symbols},
      {"textDocument/formatting", &Server::formatting},
      {"textDocument/semanticTokens/full", &Server::semantic_tokens},
      {"textDocument/codeAction", &Server::code_actions},
      {"sutra/recognizes", &Server::recognizes},
      {"sutra/scenarios", &Server::scenarios},
  };
  has_exited_ = method == "exit";
  if (!is_initialized_ && method != "initialize") throw Refusal{not_initialized, "send initialize first"};
  if (was_shut_down_) throw Refusal{invalid_request, "the server has been shut down"};
  // An editor asks for colours after each keystroke, and its diagnostics must not wait for those.
  if (is_request) publish_diagnostics();
  const auto handler = handlers.find(method);
  if (handler == handlers.end()) throw Refusal{method_not_found, "there is no method " + in_quotes(method)};
  return (this->*handler->second)(params);
}

json Server::initialize(const json& params) {
  if (is_initialized_) throw Refusal{invalid_request, "the server is initialized already"};
  const json& can = find(params, {"capabilities", "textDocument"});
  const json& formats = find(can, {"hover", "contentFormat"});
  client_can_.markdown = formats.is_array() && std::find(formats.begin(), formats.end(), "markdown") != formats.end();
  client_can_.snippets = find(can, {"completion", "completionItem", "snippetSupport"}) == true;
  client_can_.label_offsets =
      find(can, {"signatureHelp", "signatureInformation", "parameterInformation", "labelOffsetSupport"}) == true;
  client_can_.versioned_edits = find(params, {"capabilities", "workspace", "workspaceEdit", "documentChanges"}) == true;
  client_can_.nested_symbols = find(can, {"documentSymbol", "hierarchicalDocumentSymbolSupport"}) == true;
  client_can_.watches_files =
      find(params, {"capabilities", "workspace", "didChangeWatchedFiles", "dynamicRegistration"}) == true;
  for (const json& folder : find(params, {"workspaceFolders"}))
    workspace_.folders.insert(path_of(text_at(folder, "uri")));
  if (find(params, {"rootUri"}).is_string()) workspace_.folders.insert(path_of(text_at(params, "rootUri")));
  is_initialized_ = true;
  return {{"capabilities", capabilities()}, {"serverInfo", {{"name", "sutra"}, {"version", sutra::version}}}};
}

json Server::initialized(const json& /*params*/) {
  workspace_.is_watched = client_can_.watches_files && !workspace_.folders.empty();
  if (client_can_.watches_files) {
    send(json::parse(R"({"id": "watch", "method": "client/registerCapability", "params": {"registrations": [{
      "id": "watch", "method": "workspace/didChangeWatchedFiles",
      "registerOptions": {"watchers": [{"globPattern": "**/*.{json,jsonc}"}]}}]}})"));
  }
  return {};
}

json Server::shut_down(const json& /*params*/) {
  was_shut_down_ = true;
  return {};
}

json Server::did_open(const json& params) {
  const json& document = params.at("textDocument");
  const std::string path = path_of(text_at(document, "uri"));
  const OpenFile opened{text_at(document, "uri"), document.value("version", std::int64_t{0})};
  workspace_.open(path, text_at(document, "text"));
  open_[path] = opened;
  published_.erase(path);
  // Other files may take this one in, and it is checked as a part of those.
  if (std::exchange(has_scanned_, true)) {
    for (const std::string& near : workspace_.files_near(path)) workspace_.notice(near);
  } else {
    workspace_.scan();
  }
  is_stale_ = true;
  return {};
}

json Server::did_change(const json& params) {
  const json& document = params.at("textDocument");
  const auto opened = open_.find(path_of(text_at(document, "uri")));
  if (opened == open_.end()) return {};
  SourceText now = workspace_.file(opened->first)->source();
  for (const json& change : params.at("contentChanges")) {
    TextRange range{0, static_cast<std::uint32_t>(now.text.size())};
    if (const json& given = find(change, {"range"}); !given.is_null()) {
      for (const char* edge : {"start", "end"}) now.index_lines(given.at(edge).value("line", std::size_t{0}));
      range = Positions(now).bytes(given);
    }
    now.text.replace(range.begin, range.end - range.begin, text_at(change, "text"));
    // A rename comes back as thousands of changes, so the lines before each are not counted again.
    now.line_starts.erase(std::lower_bound(now.line_starts.begin(), now.line_starts.end(), range.begin),
                          now.line_starts.end());
  }
  opened->second.version = document.value("version", opened->second.version);
  workspace_.open(opened->first, std::move(now.text));
  is_stale_ = true;
  return {};
}

json Server::did_close(const json& params) {
  const std::string path = path_of(text_at(params.at("textDocument"), "uri"));
  if (!open_.contains(path)) return {};
  workspace_.close(path);
  is_stale_ = true;
  // While the editor's own spelling of the URI is still known.
  publish_diagnostics();
  open_.erase(path);
  return {};
}

json Server::did_save(const json& /*params*/) {
  is_stale_ = true;
  return {};
}

json Server::did_change_files(const json& params) {
  for (const json& change : params.at("changes")) workspace_.notice(path_of(text_at(change, "uri")));
  is_stale_ = true;
  return {};
}

json Server::did_change_folders(const json& params) {
  for (const json& folder : params.at("event").at("removed")) workspace_.folders.erase(path_of(text_at(folder, "uri")));
  for (const json& folder : params.at("event").at("added")) workspace_.folders.insert(path_of(text_at(folder, "uri")));
  workspace_.scan();
  is_stale_ = true;
  return {};
}

Server::Target Server::target_of(const json& params) {
  std::string path = path_of(text_at(params.at("textDocument"), "uri"));
  const FilePointer file = workspace_.file(path);
  if (!file->exists()) throw Refusal{request_failed, cat(path, ": ", file->json.errors[0].message)};
  return {std::move(path), file, Positions(file->source())};
}

std::string Server::uri_for(const std::string& path) const {
  const auto opened = open_.find(path);
  return opened != open_.end() ? opened->second.uri : uri_of(path);
}

bool Server::use_spare_time() {
  if (!is_stale_ && !was_shut_down_) is_stale_ = diagnosis_.check_another_root();
  const bool has_work = is_stale_;
  publish_diagnostics();
  return has_work;
}

void Server::publish_diagnostics() {
  if (!std::exchange(is_stale_, false) || was_shut_down_) return;
  ByName<json> earlier = std::exchange(published_, {});
  const auto publish = [this](json params) {
    send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(params)}});
  };
  for (const auto& [path, found] : diagnosis_.of_open_files()) {
    json& params = published_[path] = {{"uri", uri_for(path)}, {"diagnostics", json::array()}};
    if (workspace_.open_files().contains(path)) params["version"] = open_[path].version;
    Positions positions(found.file->source());
    for (const sutra::Diagnostic& diagnostic : found.all)
      params["diagnostics"].push_back(diagnostic_json(diagnostic, found.file->source(), positions));
    if (auto old = earlier.extract(path); !old || old.mapped() != params) publish(params);
  }
  for (const auto& [path, old] : earlier) publish({{"uri", old.at("uri")}, {"diagnostics", json::array()}});
}

}  // namespace cli::lsp
