// The input is a message for the language server if it has a "method", and else a file that is being typed.
#include <random>

#include "lsp/server.hpp"
#include "promise.hpp"

namespace {

using nlohmann::json;

const std::map<std::string, std::string, std::less<>> files{
    {"/r/common.json",
     R"({"values": {"gap": "x - 1"}, "subtrees": {"s": {"options": {"by": 1}, "tree": {"slot": "work"}}}})"},
    {"/r/root.json",
     R"({"$vocabulary": "v.json", "include": "common.json", "tree": {"if": "gap > 1", "task": "walk"}})"},
    {"/r/a.test.json",
     R"({"rules": "a.json", "entities": [{"health": 1}], "steps": [{"expect": ["a", ["enter", "a"]]}]})"},
    {"/r/v.json", R"({"vocabulary": 2, "entity": {"fields": {"x": "float", "l": {"list": {"type": 0}}}}, "game": "json",
                      "tasks": ["walk"], "types": [{"fields": {"next": {"pointer": {"type": 0}}}}]})"}};

sutra::detail::Disk disk() {
  return {[](std::string_view path) -> sutra::Result<std::string> {
            const auto found = files.find(path);
            if (found == files.end()) return sutra::Diagnostic{.message = "no such file", .file = std::string(path)};
            return found->second;
          },
          [](const std::string&) { return std::uint64_t{1}; },
          [](const std::string&, bool) {
            std::vector<std::string> all;
            all.reserve(files.size());
            for (const auto& [path, text] : files) all.push_back(path);
            return all;
          },
          [](const std::string& path) { return path; }};
}

class Editor {
 public:
  Editor() : server_(disk(), [this](const std::string& body) { last_ = body; }) {
    ask("initialize", {{"rootUri", "file:///r"}});
  }

  void send(const std::string& body) {
    server_.handle(body);
    for (bool has_work = true; has_work;) has_work = server_.use_spare_time();
  }

  void open(const std::string& text) {
    send(dump({{"method", "textDocument/didOpen"}, {"params", {{"textDocument", {{"uri", uri}, {"text", text}}}}}}));
  }

  void ask(const std::string& method, json params) {
    params["textDocument"]["uri"] = uri;
    server_.handle(dump({{"id", 1}, {"method", method}, {"params", std::move(params)}}));
    fuzz::promise(last_.starts_with(R"({"id":1,)") ||
                      (method.ends_with("ename") && last_.starts_with(R"({"error":{"code":-32803)")),
                  "a sound request gets a result", last_);
    last_.clear();
  }

 private:
  static constexpr const char* uri = "file:///r/a.json";
  static std::string dump(const json& message) { return message.dump(-1, ' ', false, json::error_handler_t::replace); }

  std::string last_;
  cli::lsp::Server server_;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string text = fuzz::text_of(data, size);
  Editor editor;
  if (text.find("\"method\"") != std::string::npos) {
    editor.open(files.at("/r/root.json"));
    editor.send(text);
    return 0;
  }
  std::minstd_rand random(static_cast<unsigned>(std::hash<std::string>()(text)));
  std::size_t at = random() % (size + 1);
  // Most mutations keep the JSON whole, and an editor's seldom is.
  if (random() % 3 == 0) text.erase(at, random() % 6);
  editor.open(text);
  for (const char* method : {"completion", "hover", "signatureHelp", "definition", "references", "rename",
                             "prepareRename", "codeAction", "documentSymbol", "semanticTokens/full", "formatting"}) {
    if (random() % 3 != 0) continue;
    const std::string_view before = std::string_view(text).substr(0, at);
    const json position = {{"line", std::count(before.begin(), before.end(), '\n')},
                           {"character", before.size() - (before.rfind('\n') + 1)}};
    const json whole = {{"start", {{"line", 0}, {"character", 0}}}, {"end", {{"line", size + 1}, {"character", 0}}}};
    editor.ask(std::string("textDocument/") + method, {{"position", position}, {"range", whole}, {"newName", "b"}});
    at = random() % (size + 1);
  }
  return 0;
}
