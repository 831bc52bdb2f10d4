#include "api/edit.hpp"

#include "base/text.hpp"

namespace sutra::detail {
namespace {

void intern_types(const Syntax& value, Bindings& bindings) {
  if (const auto callback = value.callback()) bindings.intern_types_of(*callback);
  for (const Syntax& item : value.items()) intern_types(item, bindings);
}

}  // namespace

Edit::Edit(Engine& engine)
    : reader(engine.source.reading, report), engine_(engine), made_up_names_(engine.source.made_up_names) {
  reader.on_callback([this](std::shared_ptr<const Callback> callback) {
    std::string name = callback->name;
    const Definitions& taken = engine_.source.document->definitions[Table::conditions];
    while (name.empty() || (callback->name.empty() && taken.contains(name)))
      name = cat("condition", std::to_string(++engine_.source.made_up_names));
    conditions_.emplace_back(name, std::move(callback));
    return name;
  });
}

JsonRef Edit::piece(const Literal& literal) {
  const Result<JsonRef> result = json_ref_of(literal);
  report.add(result.diagnostics());
  if (result) intern_types(**result, engine_.bindings);
  return *result;
}

JsonRef Edit::piece_or_text(const Literal& literal) {
  const std::string& text = Inside::text(literal);
  if (text.find_first_of("{[") == std::string::npos) return piece(literal);
  const Result<JsonText> json = JsonText::parse(text);
  report.add(json.diagnostics());
  return json_ref_of(*json);
}

void Edit::rewind() {
  conditions_.clear();
  engine_.source.made_up_names = made_up_names_;
}

Result<> Edit::finish_keeping_ids() {
  std::optional<NodeIds> ids = std::move(engine_.source.ids);
  Result<> result = finish();
  engine_.source.ids = std::move(ids);
  return result;
}

Result<> Edit::finish() {
  if (!fine()) return report.take();
  for (auto& [name, callback] : conditions_)
    engine_.define(Table::conditions, name, supplied_definition(std::move(callback)));
  engine_.source.unsettled = engine_.source.unsettled || (!engine_.source.children.empty() && reader.calls_subtree());
  engine_.changed();
  return report.take();
}

}  // namespace sutra::detail
