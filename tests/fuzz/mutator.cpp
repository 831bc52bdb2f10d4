// Changing bytes at random nearly always breaks the JSON, so most mutations here swap whole values.
#include <random>

#include "exercise.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

struct Piece {
  std::size_t start;
  std::string text;
  std::string key;
};

void collect(const sutra::JsonText& json, std::vector<Piece>& pieces) {
  pieces.push_back({static_cast<std::size_t>(json.text().data() - json.file_text().data()), std::string(json.text()),
                    std::string(json.key())});
  for (std::size_t i = 0; i < json.size(); ++i) collect(json[i], pieces);
}

std::vector<Piece> pieces_of(const std::string& text) {
  std::vector<Piece> pieces;
  if (const auto json = sutra::JsonText::parse(text); json && json->file_text() == text) collect(*json, pieces);
  return pieces;
}

std::string mutate_bytes(std::string text, std::size_t most) {
  const std::size_t size = text.size();
  text.resize(most);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, most));
  return text;
}

/// `text` with one of its values changed, perhaps to one of the donor's.
std::string mutate(std::string text, const std::string& donor, std::size_t most, unsigned seed) {
  constexpr std::array edges{
      "0",    "-1",   "1e308", "1e-320", "4294967294", "9223372036854775807", "4611686018427387903",
      "true", "null", "[]",    "{}",     "\"\"",       "18446744073709551615"};
  std::minstd_rand random(seed);
  const std::vector<Piece> own = pieces_of(text);
  const std::vector<Piece> others = pieces_of(donor);
  if (own.empty() || others.empty() || random() % 5 == 0) return mutate_bytes(text, most);
  const Piece& old = own[random() % own.size()];
  const Piece* other = &others[random() % others.size()];
  for (int tries = random() % 2 == 0 ? 20 : 0; tries > 0 && other->key != old.key; --tries)
    other = &others[random() % others.size()];

  std::string fresh = other->text;
  const auto way = random() % 6;
  const bool is_object = old.text.front() == '{';
  if (way == 0) fresh = edges[random() % edges.size()];
  if (way == 1 && old.text.front() == '"')
    fresh = '"' + mutate_bytes(old.text.substr(1, old.text.size() - 2), old.text.size() + 24) + '"';
  if (way > 3 && (is_object || old.text.front() == '['))
    fresh = old.text.front() + (is_object ? '"' + other->key + "\":" : "") + other->text + "," + old.text.substr(1);
  return text.replace(old.start, old.text.size(), fresh);
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
  const std::string text = fuzz::text_of(data, size);
  return mutate(text, text, most, seed).copy(reinterpret_cast<char*>(data), most);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                                 const std::uint8_t* second, std::size_t second_size, std::uint8_t* out,
                                                 std::size_t most, unsigned seed) {
  return mutate(fuzz::text_of(first, first_size), fuzz::text_of(second, second_size), most, seed)
      .copy(reinterpret_cast<char*>(out), most);
}
