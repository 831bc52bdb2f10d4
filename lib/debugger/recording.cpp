#include "recording.hpp"

#include <algorithm>

#include "addresses.hpp"
#include "base/text.hpp"

namespace sutra::detail {
namespace {

Literal write_rules(const CompiledProgram& program, const Function<std::string(const std::string&)>& name_of) {
  std::set<const CompiledBlock*> every;
  for (const CompiledBlock& behavior : program.attachable) every.insert(&behavior);
  Sources sources;
  Literal items = Literal::list();
  for (const OutlineItem& item : outline_of(program, every)) {
    Literal written = write_item(item);
    if (const SourceText* source = item.where.place.source; source != nullptr && !source->text.empty()) {
      const std::size_t index = sources.add(*source);
      written.add("source", index).add("address", address_at(sources.all[index].first->root, item.where.place.offset));
    }
    if (item.node != nullptr && item.node->kind == NodeKind::task) written.add("task", item.node->site->name);
    items.add(std::move(written));
  }
  Literal files = Literal::list();
  for (const auto& [source, version] : sources.all)
    files.add(Literal::object().add("path", name_of(source->name)).add("version", version).add("text", source->text));
  return Literal::object().add("items", std::move(items)).add("sources", std::move(files));
}

}  // namespace

std::string news_of(const TraceState& trace, std::uint64_t after,
                    const Function<std::string(const std::string&)>& name_of) {
  Literal rules = Literal::object();
  for (const auto& traced : trace.programs) {
    if (traced->calls_before >= after)
      rules.add(std::to_string(traced->serial), write_rules(*traced->program.get(), name_of));
  }
  return cat(R"({"last":)", std::to_string(trace.calls_made), R"(,"rules":)", to_compact_text(rules), ",",
             write_calls(trace, after, true, [](const TracedProgram& each) { return each.serial; }), "}");
}

Literal answer_why(const TraceState& trace, const JsonText& question) {
  std::vector<std::string> all;
  for (const auto& [entity, traced] : trace.entities) {
    const auto call = std::find_if(traced.calls.begin(), traced.calls.end(),
                                   [&](const TracedCall& each) { return question["serial"].scalar() == each.serial; });
    // A subtree may be called from thousands of places, and each reason takes a walk through all the rules.
    for (std::size_t i = 0; call != traced.calls.end() && i < std::min<std::size_t>(question["numbers"].size(), 16);
         ++i) {
      const auto reasons = reasons_against(*call, question["numbers"][i].scalar().as<std::uint32_t>());
      if (reasons.empty()) return Literal::list();
      for (const std::string& reason : reasons) {
        if (std::find(all.begin(), all.end(), reason) == all.end()) all.push_back(reason);
      }
    }
  }
  return Literal::list({all.begin(), all.end()});
}

}  // namespace sutra::detail
