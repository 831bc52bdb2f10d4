// The workspace's answers in the protocol's shapes.
#include "base/text.hpp"
#include "lsp/server.hpp"
#include "tools/workspace/colours.hpp"
#include "tools/workspace/completion.hpp"
#include "tools/workspace/contents.hpp"
#include "tools/workspace/fixes.hpp"
#include "tools/workspace/formatting.hpp"
#include "tools/workspace/hover.hpp"
#include "tools/workspace/references.hpp"
#include "tools/workspace/snippets.hpp"

namespace cli::lsp {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): the server is the workspace's front.

namespace {

/// The first four are in the order of Colour::Is, after `name`.
constexpr auto token_types =
    std::to_array<std::string_view>({"keyword", "number", "string", "operator", "function", "method", "class", "macro",
                                     "variable", "parameter", "enumMember", "event", "property"});

/// A kind of name as the protocol's completions, outlines and colours have it.
struct Look {
  int completion_kind;
  int symbol_kind;
  std::string_view token_type;
};

Look look_of(SymbolKind kind) {
  switch (kind) {
    case SymbolKind::condition: return {21, 17, "macro"};
    case SymbolKind::value: return {21, 14, "macro"};
    case SymbolKind::function:
    case SymbolKind::builtin: return {3, 12, "function"};
    case SymbolKind::map:
    case SymbolKind::task:
    case SymbolKind::action: return {2, 6, "method"};
    case SymbolKind::subtree:
    case SymbolKind::behavior: return {7, 5, "class"};
    case SymbolKind::variable:
    case SymbolKind::cooldown: return {6, 13, "variable"};
    case SymbolKind::local:
    case SymbolKind::option:
    case SymbolKind::slot: return {6, 7, "parameter"};
    case SymbolKind::state: return {20, 22, "enumMember"};
    case SymbolKind::event: return {23, 24, "event"};
    case SymbolKind::field: return {5, 8, "property"};
    case SymbolKind::file: break;
  }
  return {17, 1, "string"};
}

/// With a longer fence than any in the text, so that a file's text cannot become markup.
std::string fenced(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += fence;
  return cat(fence, "text\n", text, "\n", fence);
}

std::string as_markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : sutra::printable(text))
    escaped.append(std::string_view("\\`*_[]<>#|~&$!@").find(c) != std::string_view::npos ? 1 : 0, '\\') += c;
  return escaped;
}

json text_edits(const Splices& splices, const Source& source) {
  Positions positions(source);
  json edits = json::array();
  for (const Splice& splice : splices)
    edits.push_back({{"range", positions.range(splice.range)}, {"newText", splice.text}});
  return edits;
}

json nested_symbols(const std::vector<ContentsEntry>& headings, Positions& positions) {
  constexpr int object = 19;
  json all = json::array();
  for (const ContentsEntry& heading : headings) {
    json& symbol = all.emplace_back();
    symbol["name"] = heading.name;
    symbol["kind"] = heading.kind ? look_of(*heading.kind).symbol_kind : object;
    if (heading.kind) symbol["detail"] = word(*heading.kind);
    symbol["selectionRange"] = positions.range(heading.title);
    symbol["range"] = positions.range(heading.whole);
    symbol["children"] = nested_symbols(heading.inner, positions);
  }
  return all;
}

void flatten(const json& symbols, const std::string& uri, const json& container, json& into) {
  for (const json& symbol : symbols) {
    into.push_back({{"name", symbol.at("name")},
                    {"kind", symbol.at("kind")},
                    {"containerName", container},
                    {"location", {{"uri", uri}, {"range", symbol.at("range")}}}});
    flatten(symbol.at("children"), uri, symbol.at("name"), into);
  }
}

std::string sentence_of(const sutra::Diagnostic& diagnostic) {
  return sutra::printable(diagnostic.message) +
         (diagnostic.fix.empty() ? "" : "\nfix: " + sutra::printable(diagnostic.fix));
}

}  // namespace

json Server::capabilities() {
  json all = json::parse(R"({
    "positionEncoding": "utf-16",
    "textDocumentSync": {"openClose": true, "change": 2, "save": true},
    "completionProvider": {"triggerCharacters": ["\"", ".", "'", "/"]},
    "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
    "hoverProvider": true,
    "definitionProvider": true,
    "referencesProvider": true,
    "renameProvider": {"prepareProvider": true},
    "documentSymbolProvider": true,
    "documentFormattingProvider": true,
    "codeActionProvider": {"codeActionKinds": ["quickfix"]},
    "semanticTokensProvider": {"full": true, "legend": {"tokenModifiers": ["declaration"]}},
    "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}}
  })");
  all["semanticTokensProvider"]["legend"]["tokenTypes"] = token_types;
  return all;
}

json Server::diagnostic_json(const sutra::Diagnostic& diagnostic, const Source& source, Positions& positions) {
  json written = {{"range", positions.range(range_of(diagnostic, source))},
                  {"severity", diagnostic.severity == sutra::Severity::error ? 1 : 2},
                  {"source", "sutra"},
                  {"message", sentence_of(diagnostic)}};
  if (!diagnostic.code.empty()) written["code"] = diagnostic.code;
  return written;
}

json Server::edit_json(const ByName<Splices>& edits) {
  json edit;
  json& changes =
      client_can_.versioned_edits ? edit["documentChanges"] = json::array() : edit["changes"] = json::object();
  for (const auto& [path, splices] : edits) {
    json written = text_edits(splices, workspace_.file(path)->source());
    const json document = {{"uri", uri_for(path)},
                           {"version", open_.contains(path) ? json(open_[path].version) : json()}};
    if (client_can_.versioned_edits)
      changes.push_back({{"textDocument", document}, {"edits", std::move(written)}});
    else
      changes[uri_for(path)] = std::move(written);
  }
  return edit;
}

json Server::completion(const json& params) {
  constexpr std::array<int, 3> kinds{10, 15, 14};  // Of a key, a node and a word.
  Target target = target_of(params);
  json items = json::array();
  for (const Completion& each : complete(workspace_, target.path, target.positions.offset(params.at("position")))) {
    json& item = items.emplace_back();
    item["label"] = each.label;
    item["kind"] =
        each.is == Completion::Is::name ? look_of(each.kind).completion_kind : kinds[static_cast<std::size_t>(each.is)];
    item["sortText"] = hex(items.size(), 6);
    if (!each.detail.empty()) item["detail"] = each.detail;
    if (!each.description.empty()) item["documentation"] = each.description;
    const std::string plain = without_stops(each.edit.text);
    const bool is_snippet = client_can_.snippets && plain != each.edit.text;
    item["insertTextFormat"] = is_snippet ? 2 : 1;
    item["textEdit"]["range"] = target.positions.range(each.edit.range);
    item["textEdit"]["newText"] = is_snippet ? each.edit.text : plain;
  }
  return {{"isIncomplete", false}, {"items", std::move(items)}};
}

json Server::signature_help(const json& params) {
  const Target target = target_of(params);
  const auto found = signature_at(workspace_, target.path, target.positions.offset(params.at("position")));
  if (!found) return {};
  json signature = {{"label", found->label}, {"documentation", found->description}, {"parameters", json::array()}};
  const auto column = [&found](std::uint32_t at) { return utf16_size(TextRange{0, at}.of(found->label)); };
  for (const TextRange parameter : found->parameters)
    signature["parameters"].emplace_back()["label"] = client_can_.label_offsets
                                                          ? json{column(parameter.begin), column(parameter.end)}
                                                          : json(parameter.of(found->label));
  return {
      {"signatures", json::array({std::move(signature)})}, {"activeSignature", 0}, {"activeParameter", found->active}};
}

json Server::hover(const json& params) {
  Target target = target_of(params);
  const auto found = hover_at(workspace_, target.path, target.positions.offset(params.at("position")));
  if (!found) return {};
  const bool markdown = client_can_.markdown;
  std::vector<std::string> parts;
  if (!found->declaration.empty()) parts.push_back(markdown ? fenced(found->declaration) : found->declaration);
  if (!found->description.empty())
    parts.push_back(markdown ? as_markdown_text(found->description) : sutra::printable(found->description));
  if (!found->english.empty()) parts.push_back(markdown ? fenced(found->english) : found->english);
  return {{"range", target.positions.range(found->range)},
          {"contents", {{"kind", markdown ? "markdown" : "plaintext"}, {"value", join(parts, "\n\n")}}}};
}

json Server::definition(const json& params) {
  const Target target = target_of(params);
  Index index(workspace_, Index::paths_to_read(workspace_, target.path));
  json all = json::array();
  for (const Place& place :
       definitions_at(index, target.file->source(), target.positions.offset(params.at("position"))))
    all.push_back({{"uri", uri_for(place.source->name)}, {"range", Positions(*place.source).range(place.range)}});
  return all;
}

json Server::references(const json& params) {
  const Target target = target_of(params);
  const bool with_definitions = !params.contains("context") || params.at("context").value("includeDeclaration", true);
  const std::uint32_t offset = target.positions.offset(params.at("position"));
  const std::unique_ptr<Index> index = Index::for_uses(workspace_, target.path, offset);
  std::map<const Source*, Positions> positions;
  json all = json::array();
  for (const Mention& each : references_at(*index, target.file->source(), offset)) {
    const Source& source = *each.place.source;
    if (with_definitions || !each.defines)
      all.push_back({{"uri", uri_for(source.name)},
                     {"range", positions.try_emplace(&source, source).first->second.range(each.place.range)}});
  }
  return all;
}

json Server::prepare_rename(const json& params) {
  Target target = target_of(params);
  const std::uint32_t offset = target.positions.offset(params.at("position"));
  const std::unique_ptr<Index> index = Index::for_uses(workspace_, target.path, offset);
  const auto here = index->mentions_at(target.file->source(), offset);
  if (here.empty()) return {};
  const auto range = renamable_at(*index, target.file->source(), offset);
  if (!range) throw Refusal{request_failed, sentence_of(range.diagnostics()[0])};
  return {{"range", target.positions.range(*range)}, {"placeholder", here.front()->symbol->name}};
}

json Server::rename(const json& params) {
  const Target target = target_of(params);
  const auto edits = sutra::detail::rename(workspace_, target.path, target.positions.offset(params.at("position")),
                                           params.at("newName").get<std::string>());
  if (!edits) throw Refusal{request_failed, sentence_of(edits.diagnostics()[0])};
  return edit_json(*edits);
}

json Server::document_symbols(const json& params) {
  Target target = target_of(params);
  json nested = nested_symbols(contents_of(workspace_, target.path), target.positions);
  if (client_can_.nested_symbols) return nested;
  json flat = json::array();
  flatten(nested, uri_for(target.path), "", flat);
  return flat;
}

json Server::formatting(const json& params) {
  const Target target = target_of(params);
  const Source& source = target.file->source();
  const std::string text = target.file->json.errors.has_errors() ? source.text : format_file(source);
  if (text == source.text) return json::array();
  return text_edits({narrowed(source.text, {{0, static_cast<std::uint32_t>(source.text.size())}, text})}, source);
}

json Server::semantic_tokens(const json& params) {
  Target target = target_of(params);
  std::vector<std::size_t> data;
  std::size_t last_line = 0;
  std::size_t last_column = 0;
  for (const Colour& colour : colours_of(workspace_, target.path)) {
    const auto [line, column] = target.positions.line_and_column(colour.range.begin);
    const auto type =
        colour.is == Colour::Is::name
            ? std::find(token_types.begin(), token_types.end(), look_of(colour.kind).token_type) - token_types.begin()
            : static_cast<int>(colour.is) - 1;
    data.insert(data.end(), {line - last_line, line == last_line ? column - last_column : column,
                             utf16_size(colour.range.of(target.file->source().text)), static_cast<std::size_t>(type),
                             colour.defines ? 1U : 0U});
    last_line = line;
    last_column = column;
  }
  return {{"data", data}};
}

json Server::code_actions(const json& params) {
  Target target = target_of(params);
  const TextRange asked = target.positions.bytes(params.at("range"));
  json actions = json::array();
  if (params.contains("context") && params.at("context").contains("only")) {
    const json& kinds = params.at("context").at("only");
    if (kinds.is_array() && std::find(kinds.begin(), kinds.end(), "quickfix") == kinds.end()) return actions;
  }
  ByName<FileDiagnostics> found = diagnosis_.of_open_files();
  for (const sutra::Diagnostic& diagnostic : found[target.path].all) {
    const TextRange range = range_of(diagnostic, target.file->source());
    if (range.begin > asked.end || range.end < asked.begin) continue;
    for (const Fix& fix : quick_fixes(workspace_, diagnostic, *target.file)) {
      actions.push_back(
          {{"title", sutra::printable(fix.title)},
           {"kind", "quickfix"},
           {"diagnostics", json::array({diagnostic_json(diagnostic, target.file->source(), target.positions)})},
           {"edit", edit_json({{target.path, fix.edits}})}});
    }
  }
  return actions;
}

json Server::recognizes(const json& params) {
  const std::string path = path_of(params.at("uri").get<std::string>());
  const File file{recover_json(params.at("text").get<std::string>(), path)};
  if (is_ours(file)) return true;
  // A library or a subtree may be too plain to tell, but then a file beside it names it.
  for (const std::string& near : workspace_.files_near(path)) workspace_.notice(near);
  const std::string root = workspace_.roots_of(path).front();
  return root != path && is_ours(*workspace_.file(root));
}

json Server::scenarios(const json& params) {
  const Target target = target_of(params);
  workspace_.scan();
  json all = json::array();
  for (const std::string& path : workspace_.scenarios_of(target.path)) all.push_back(uri_for(path));
  return all;
}

}  // namespace cli::lsp
