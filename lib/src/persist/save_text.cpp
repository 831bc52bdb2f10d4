#include "persist/save_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <sutra/limits.hpp>

#include "base/text.hpp"

namespace sutra::detail {
namespace {

bool needs_no_escapes(std::string_view text) {
  static constexpr auto is_plain = [] {
    std::array<bool, 256> all{};
    for (std::size_t c = ' '; c <= '~'; ++c) all[c] = c != '"' && c != '\\';
    return all;
  }();
  return std::all_of(text.begin(), text.end(), [](char c) { return is_plain[static_cast<unsigned char>(c)]; });
}

std::size_t levels_of_brackets(std::string_view json) {
  std::size_t deepest = 0;
  std::size_t open = 0;
  bool in_text = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char letter = json[i];
    if (letter == '\\') ++i;
    if (letter == '"') in_text = !in_text;
    if (in_text) continue;
    if (letter == '[' || letter == '{') deepest = std::max(deepest, ++open);
    if (letter == ']' || letter == '}') --open;
  }
  return deepest;
}

}  // namespace

SaveText::SaveText(std::size_t room) : buffer_(room, ' ') {}

void SaveText::grow(std::size_t bytes) { buffer_.resize(std::max(size_ + bytes, 2 * size_)); }

SaveText& SaveText::any_key(std::string_view text) {
  this->text(text);
  *extend(1) = ':';
  wants_comma_ = false;
  return *this;
}

void SaveText::name(std::string_view name) {
  if (needs_no_escapes(name)) return word(name);
  text(name);
  check_name(name);
}

void SaveText::check_name(std::string_view name) {
  if (!is_utf8(name)) bad_names_.emplace_back(name);
}

void SaveText::text(std::string_view text) {
  if (needs_no_escapes(text)) return word(text);
  spelt_.clear();
  append_json_string(spelt_, text);
  json(spelt_);
}

void SaveText::bits(std::uint64_t bits) {
  char* const at = begin_value(18);
  at[0] = at[17] = '"';
  for (std::size_t i = 16; i > 0; --i, bits >>= 4U) at[i] = "0123456789abcdef"[bits & 15U];
  wants_comma_ = true;
}

void SaveText::scalar(Cell scalar) {
  if (scalar.tag == Tag::integer) {
    std::array<char, 20> digits{};
    const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), scalar.integer()).ptr;
    return json({digits.data(), static_cast<std::size_t>(end - digits.data())});
  }
  spelt_.clear();
  append_json(spelt_, scalar);
  // A plain -0 would be read back as the integer 0.
  if (scalar.tag == Tag::real && scalar.real() == 0 && std::signbit(scalar.real())) spelt_ += ".0";
  json(spelt_);
}

void SaveText::inner_save(std::string_view save) {
  // Most are too short of brackets to need a closer look.
  const auto brackets = std::count_if(save.begin(), save.end(), [](char c) { return c == '[' || c == '{'; });
  if (depth_ + static_cast<std::size_t>(brackets) > limits::json_depth)
    deepest_ = std::max(deepest_, depth_ + levels_of_brackets(save));
  json(save);
}

void SaveText::refuse_bad_names(Report& report) {
  for (; !bad_names_.empty(); bad_names_.pop_back()) {
    report.error({}, cat("a save cannot hold the name ", in_quotes(bad_names_.back()), ", which is not UTF-8"),
                 "give behaviors and states names and ids in UTF-8");
  }
}

std::string SaveText::finish(Report& report) {
  refuse_bad_names(report);
  const auto refuse = [&report](std::size_t limit, std::string_view unit, const char* fix) {
    report.error({}, cat("this save passes the limit of ", grouped(limit), unit, ", so it could not be read back"),
                 fix);
  };
  if (size_ > limits::file_bytes)
    refuse(limits::file_bytes, " bytes", "keep less in variables, or save a scene's agents one by one");
  else if (deepest_ > limits::json_depth)
    refuse(limits::json_depth, " levels of brackets", "nest the rules, or the values in their variables, less deeply");
  // A copy has no spare room, which a game that keeps many saves would pay for in each.
  return buffer_.substr(0, report.has_errors() ? 0 : size_);
}

}  // namespace sutra::detail
