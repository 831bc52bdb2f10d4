#include <ostream>
#include <sutra/json_text.hpp>

#include "syntax/encoding.hpp"
#include "syntax/json_tree.hpp"
#include "value/json.hpp"

namespace sutra {

Result<JsonText> JsonText::parse(std::string bytes, std::string_view name) {
  const Result<detail::JsonRef> piece = detail::parse_json(detail::Decoder::decode_file(std::move(bytes)), name);
  return {detail::json_text_of(*piece), piece.diagnostics()};
}

Value::Kind JsonText::kind() const { return exists() ? Value(syntax_->cell).kind() : Value::Kind::missing; }
Value JsonText::scalar() const { return exists() && detail::is_scalar(syntax_->cell) ? Value(syntax_->cell) : Value(); }
std::size_t JsonText::size() const { return exists() ? syntax_->items().size() : 0; }
std::string_view JsonText::key() const { return exists() ? syntax_->key : std::string_view(); }
std::string_view JsonText::file_text() const { return source_ ? source_->text : std::string_view(); }

std::string_view JsonText::text() const {
  return exists() ? file_text().substr(syntax_->offset, syntax_->end - syntax_->offset) : std::string_view();
}

JsonText JsonText::operator[](std::string_view key) const {
  return detail::json_text_of({source_, exists() ? syntax_->find(key) : nullptr});
}

JsonText JsonText::operator[](std::size_t index) const {
  return detail::json_text_of({source_, index < size() ? &syntax_->items()[index] : nullptr});
}

nlohmann::json JsonText::to_json() const {
  detail::Arena arena;
  return detail::to_json(exists() ? detail::constant_of(*syntax_, arena) : detail::Cell());
}

std::string JsonText::to_string() const {
  detail::Arena arena;
  return detail::to_text(exists() ? detail::constant_of(*syntax_, arena) : detail::Cell());
}

Diagnostic JsonText::error(std::string message, std::string fix) const {
  Diagnostic diagnostic{.message = std::move(message), .fix = std::move(fix)};
  detail::locate(diagnostic, {source_.get(), exists() ? syntax_->offset : 0});
  return diagnostic;
}

Diagnostic JsonText::key_error(std::string message, std::string fix) const {
  Diagnostic diagnostic{.message = std::move(message), .fix = std::move(fix)};
  detail::locate(diagnostic, {source_.get(), exists() ? syntax_->key_offset : 0});
  return diagnostic;
}

std::ostream& operator<<(std::ostream& out, const JsonText& json) { return out << json.to_string(); }

Literal::Literal(const JsonText& json)
    : Literal(json.exists() ? detail::literal_of(*detail::json_ref_of(json)) : Literal()) {}

}  // namespace sutra
