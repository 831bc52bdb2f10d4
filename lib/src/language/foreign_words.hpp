// What other behavior-tree engines call things, so that an author who brings their words gets ours.
#pragma once

#include <cstdint>
#include <string_view>

namespace sutra::detail {

enum class WordIn : std::uint8_t { node_or_block, transition, call };

/// How to say it in Sutra. Empty for a word that is not known from elsewhere.
[[nodiscard]] std::string_view our_way_for(std::string_view foreign_word, WordIn place = WordIn::node_or_block);

}  // namespace sutra::detail
