#include "base/advice.hpp"

#include "base/text.hpp"

namespace sutra::detail {

Repair Repair::at(SourcePos place) && {
  for (RepairStep& step : steps) step.offset = place.offset;
  return std::move(*this);
}

Repair Repair::with(Repair other, std::string title_of_both) && {
  for (RepairStep& step : other.steps) steps.push_back(std::move(step));
  title = std::move(title_of_both);
  return std::move(*this);
}

namespace repair {
namespace {

using Kind = RepairStep::Kind;

Repair one_step(std::string title, Kind kind, std::string_view first = {}, std::string_view second = {},
                std::string_view table = {}) {
  return {std::move(title), {{kind, std::string(first), std::string(second), std::string(table)}}};
}

}  // namespace

Repair respell(std::string_view word, std::string_view meant) {
  return one_step(cat("Change to ", in_quotes(meant)), Kind::word, word, meant);
}

Repair replace_bytes(std::string_view written, std::string_view text) {
  return one_step(cat("Change to ", text), Kind::bytes, written, text);
}

Repair replace_token(std::string_view text) { return one_step(cat("Change to ", text), Kind::token, text); }
Repair replace_key(std::string_view key) { return one_step(cat("Change to ", in_quotes(key)), Kind::key, key); }
Repair replace_value(std::string_view json) { return one_step(cat("Change to ", json), Kind::value, json); }

Repair wrap_value(std::string_view key, std::string_view more) {
  const std::string before = cat("{ ", json_string(key), ": ");
  const std::string after = cat(more.empty() ? "" : ", ", more, " }");
  return one_step(cat("Change to ", before, "...", after), Kind::around_value, before, after);
}

Repair wrap_part_in_call(std::string_view function) {
  return one_step(cat("Change to ", function, "(...)"), Kind::call_of_part, function);
}

Repair wrap_in_call(std::string_view function) {
  return one_step(cat("Change to ", function, "(...)"), Kind::call_of_whole, function);
}

Repair add_member(std::string_view key, std::string_view json) {
  return one_step(cat("Add ", in_quotes(key), ": ", json), Kind::add_member, key, json);
}

Repair define(std::string_view table, std::string_view name, std::string_view json) {
  return one_step(cat("Define the ", table.substr(0, table.size() - 1), " ", in_quotes(name)), Kind::add_definition,
                  name, json, table);
}

Repair remove(std::string_view name) { return one_step(cat("Remove ", in_quotes(name)), Kind::remove); }
Repair make_note(std::string_view key) { return replace_key(cat("x-", key)); }

}  // namespace repair

Advice Advice::offering(Repair repair) && {
  repairs.push_back(std::move(repair));
  return std::move(*this);
}

Advice Advice::keeping(Repair repair) && {
  repair.effect = RepairEffect::keeps_result;
  return std::move(*this).offering(std::move(repair));
}

Advice Advice::changing(Repair repair) && {
  repair.effect = RepairEffect::changes_result;
  return std::move(*this).offering(std::move(repair));
}

Diagnostic advised(Diagnostic diagnostic, Advice advice) {
  diagnostic.fix = std::move(advice.text);
  if (!advice.repairs.empty()) diagnostic.repairs = std::make_shared<Repairs>(Repairs{std::move(advice.repairs)});
  return diagnostic;
}

}  // namespace sutra::detail
