#include "runs.hpp"

namespace cli::editor {

Runs::Runs(const Folder& folder) : folder_(folder), workspace_(folder.disk()) {
  workspace_.folders.insert(folder.path());
}

void Runs::take_texts(const ByName<std::string>& unsaved) {
  for (const auto& [path, file] : ByName<FilePointer>(workspace_.open_files())) {
    if (!unsaved.contains(path)) workspace_.close(path);
  }
  for (const auto& [path, text] : unsaved) {
    const auto known = workspace_.open_files().find(path);
    if (known == workspace_.open_files().end() || known->second->source().text != text) workspace_.open(path, text);
  }
}

json Runs::answer(const json& request, const ByName<std::string>& unsaved) {
  take_texts(unsaved);
  const std::string method = text_at(request, "method");
  if (method == "test") return run_scenarios(workspace_, folder_, folder_.path_of(text_at(request, "path")));
  if (method == "try" && request.at("order").at("do") == "start") {
    if (sandbox_) sandbox_->leave(left_);
    sandbox_.emplace(workspace_, folder_, request["order"], left_);
  }
  if (!sandbox_) throw Declined{"nothing is being tried"};
  if (method == "try") return sandbox_->obey(request.at("order"));
  const auto [path, text] = sandbox_->keep(text_at(request, "name"));
  return {{"path", folder_.name_of(path)}, {"text", with_plain_line_ends(text)}};
}

}  // namespace cli::editor
