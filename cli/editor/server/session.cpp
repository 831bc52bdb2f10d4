#include "session.hpp"

#include "base/scope.hpp"
#include "bases.hpp"
#include "changes.hpp"
#include "clips.hpp"
#include "file_moves.hpp"
#include "form.hpp"
#include "palette.hpp"
#include "picture.hpp"
#include "tools/workspace/fixes.hpp"
#include "tools/workspace/references.hpp"

namespace cli::editor {

Session::Session(Folder& folder)
    : folder_(folder), server_(folder.disk(), [this](const std::string& body) { from_server_.push_back(body); }) {
  workspace_.folders.insert(folder.path());
  workspace_.is_watched = true;
  workspace_.scan();
}

json Session::answer(const json& request) {
  static const std::map<std::string_view, json (Session::*)(const json&)> methods{
      {"lsp", &Session::lsp},
      {"read", &Session::read},
      {"save", &Session::save},
      {"putAside", &Session::put_aside},
      {"picture", &Session::picture},
      {"form", &Session::form},
      {"complete", &Session::complete},
      {"palette", &Session::palette},
      {"copy", &Session::copy},
      {"change", &Session::change},
      {"rename", &Session::rename},
      {"uses", &Session::uses},
      {"aside", &Session::aside},
      {"moveFile", &Session::move_file},
      {"removeFile", &Session::remove_file},
      {"namers", &Session::namers},
      {"breakpoints", &Session::breakpoints}};
  take_texts(request.value("texts", json::array()));
  const std::string method = text_at(request, "method");
  if (method == "texts") return {};
  if (method == "rescan") {
    workspace_.scan();
    return {};
  }
  const auto found = methods.find(method);
  if (found == methods.end()) throw Declined{"there is no method " + in_quotes(method)};
  return (this->*found->second)(request);
}

void Session::take_texts(const json& texts) {
  for (const json& each : texts) {
    const std::string path = folder_.path_of(text_at(each, "name"));
    each.at("text").is_null() ? workspace_.close(path) : workspace_.open(path, each.at("text"));
  }
  for (const json& each : texts) {
    const bool is_unsaved = !each.at("text").is_null() && each.at("text") != each.at("base");
    is_unsaved ? void(drafts_[text_at(each, "name")] = each) : void(drafts_.erase(text_at(each, "name")));
    if (const sutra::Result<> kept = folder_.set_draft(each.at("name"), is_unsaved ? each : json()); !kept)
      draft_failure = folder_.shortened(cat(kept.diagnostics()[0].file, ": ", sentence_of(kept.diagnostics()[0])));
  }
}

ByName<std::string> Session::unsaved_texts() const {
  ByName<std::string> texts;
  for (const auto& [name, draft] : drafts_) texts[folder_.path_of(name)] = text_at(draft, "text");
  return texts;
}

void Session::keep_again() {
  for (const auto& [name, draft] : drafts_) static_cast<void>(folder_.set_draft(name, draft));
  static_cast<void>(folder_.keep("breakpoints", breakpoints_));
}

FilePointer Session::file_for(const json& request) {
  FilePointer file = workspace_.file(folder_.path_of(text_at(request, "path")));
  if (!file->exists()) insist(sutra::Result<>(file->json.errors));
  return file;
}

json Session::lsp(const json& request) {
  server_.handle(text_at(request, "message"));
  return std::exchange(from_server_, json::array());
}

json Session::read(const json& request) {
  const std::string name = text_at(request, "path");
  return {{"text", folder_.read(name)}, {"draft", folder_.draft(name)}, {"uri", lsp::uri_of(folder_.path_of(name))}};
}

json Session::save(const json& request) {
  return folder_.save(request.at("path"), request.at("text"), request.at("base"));
}

json Session::put_aside(const json& request) { return folder_.put_aside(request.at("path"), request.at("text")); }

json Session::breakpoints(const json& request) {
  if (request.contains("keep")) insist(folder_.keep("breakpoints", request["keep"]));
  return breakpoints_ = folder_.kept("breakpoints");
}

json Session::problems_in(const std::string& path) {
  ByName<lsp::FileDiagnostics> found = diagnosis_.of_open_files();
  json all = json::array();
  // What is wrong in a file that this one takes in keeps it from running too.
  const Paths family = workspace_.named_by(workspace_.roots_of(path).front());
  for (const auto& [other, diagnostics] : found) {
    if (std::find(family.begin(), family.end(), other) == family.end() || diagnostics.all.empty()) continue;
    const PageOffsets offsets(diagnostics.file->source().text);
    for (const sutra::Diagnostic& each : diagnostics.all) {
      json& problem = all.emplace_back(json{{"path", folder_.name_of(other)},
                                            {"line", each.line},
                                            {"message", folder_.shortened(each.message)},
                                            {"fix", folder_.shortened(each.fix)},
                                            {"isError", each.severity == sutra::Severity::error},
                                            {"fixes", json::array()}});
      offsets.add(problem, range_of(each, diagnostics.file->source()));
      for (const Fix& fix :
           other == path && all.size() <= 20 ? quick_fixes(workspace_, each, *diagnostics.file) : std::vector<Fix>()) {
        json& made = problem["fixes"].emplace_back(json{{"title", fix.title}, {"changes", json::array()}});
        for (const Splice& splice : fix.edits)
          offsets.add(made["changes"].emplace_back(json{{"insert", splice.text}}), splice.range);
      }
    }
  }
  return all;
}

json Session::picture(const json& request) {
  // Of another version, only the shape is wanted.
  if (request.contains("text")) {
    Index none(workspace_, {});
    return picture_of(none, {recover_json(text_at(request, "text"), text_at(request, "path"))}, {}, folder_);
  }
  const FilePointer file = file_for(request);
  const std::string& path = file->source().name;
  Index index(workspace_, {workspace_.roots_of(path).front()});
  json made = picture_of(index, *file, bases_of(workspace_, file->source()), folder_);
  made["isBroken"] = file->json.errors.has_errors();
  made["problems"] = problems_in(path);
  return made;
}

json Session::form(const json& request) {
  return form_of(*file_for(request), text_at(request, "address"), request.value("block", false));
}

json Session::complete(const json& request) {
  return complete_field(workspace_, file_for(request)->source().name, request.at("change"));
}

json Session::palette(const json& request) {
  const FilePointer file = file_for(request);
  Index index = index_for(file->source().name);
  return palette_at(index, *file, text_at(request, "address"));
}

json Session::copy(const json& request) {
  return copy_parts(workspace_, *file_for(request), request.at("addresses"), request.value("areStates", false));
}

json Session::change(const json& request) {
  const FilePointer file = file_for(request);
  const json& wanted = request.at("change");
  Rewrite rewrite(*file);
  const std::string what = text_at(wanted, "do");
  if (what == "paste") {
    const Pasted pasted = paste_clip(rewrite, wanted, workspace_);
    return {{"text", rewrite.finished_text()}, {"address", pasted.address}, {"brought", pasted.brought}};
  }
  // A list of the file's own takes the place of the inherited one, so it starts as a copy of that.
  if (const json into = wanted.value("into", json::object()); into.contains("owner") && text_at(into, "owner").empty())
    take_over(rewrite, workspace_, text_at(into, "key"));
  if (what == "connect" && text_at(wanted, "owner").empty()) take_over(rewrite, workspace_, "transitions");
  if (const std::string name = text_at(wanted, "name");
      what == "define" && text_at(wanted, "owner").empty() &&
      inherits(workspace_, file->source(), address_in(address_in("", text_at(wanted, "table")), name)))
    throw Declined{cat("this file inherits ", in_quotes(name), "; choose another name, or override that with O")};
  std::optional<std::string> address = what == "override" ? take_over(rewrite, workspace_, text_at(wanted, "key"))
                                                          : change_nodes(rewrite, wanted, workspace_);
  if (!address) address = change_blocks(rewrite, wanted, workspace_);
  if (!address) address = change_keys(rewrite, wanted);
  if (!address) throw Declined{"there is no such change"};
  return {{"text", rewrite.finished_text()}, {"address", *address}};
}

/// The name is the key of the value at the address, or with `inValue` that value.
json Session::rename(const json& request) {
  const FilePointer file = file_for(request);
  const Syntax& value = *Rewrite(*file).at(text_at(request, "address")).syntax;
  const std::uint32_t offset = (request.value("inValue", false) ? value.offset : value.key_offset) + 1;
  json texts = json::object();
  for (const auto& [path, splices] :
       insist(sutra::detail::rename(workspace_, file->source().name, offset, text_at(request, "name"))))
    texts[folder_.name_of(path)] = with_plain_line_ends(spliced(workspace_.file(path)->source().text, splices));
  return texts;
}

/// Of the name that is the key of the value at the address.
json Session::uses(const json& request) {
  const FilePointer file = file_for(request);
  const std::uint32_t offset = Rewrite(*file).at(text_at(request, "address"))->key_offset + 1;
  const std::unique_ptr<Index> index = Index::for_uses(workspace_, file->source().name, offset);
  json all = json::array();
  std::map<const Source*, PageOffsets> offsets;
  for (const Mention& use : references_at(*index, file->source(), offset)) {
    if (use.defines || all.size() == 1000) continue;
    const Source& source = *use.place.source;
    const Syntax& around = *values_around(source.root, use.place.range.begin).back();
    json& row = all.emplace_back(json{{"path", folder_.name_of(source.name)},
                                      {"line", source.line_index(use.place.range.begin) + 1},
                                      {"text", around.whole_range().of(source.text).substr(0, 200)}});
    offsets.try_emplace(&source, source.text).first->second.add(row, use.place.range);
  }
  return all;
}

json Session::aside(const json& request) {
  return request.contains("name") ? json(folder_.aside(request["name"])) : json(folder_.all_aside());
}

json Session::move_file(const json& request) {
  json texts = texts_after_move(workspace_, folder_, folder_.path_of(text_at(request, "path")),
                                folder_.path_of(text_at(request, "to")));
  for (const auto& [name, draft] : drafts_) {
    if (texts.contains(name) || name == text_at(request, "path"))
      throw Declined{cat("save or discard your changes to ", name, " first")};
  }
  folder_.move(request.at("path"), request.at("to"));
  return texts;
}

json Session::remove_file(const json& request) { return folder_.remove(request.at("path")); }

json Session::namers(const json& request) {
  json names = json::array();
  for (const std::string& path : workspace_.namers_of(folder_.path_of(text_at(request, "path"))))
    names.push_back(folder_.name_of(path));
  return names;
}

}  // namespace cli::editor
