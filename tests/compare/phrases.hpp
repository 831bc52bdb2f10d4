// Random text from a grammar. A seed gives the same text with every compiler.
#pragma once

#include <map>

#include "../unit/random_rules.hpp"

/// The ways to write one kind of thing. In a pattern, `@kind` is a blank for another kind, and `#` is a number that no
/// other pattern has. `@kind=text;` offers one more way to write that kind, up to the end of the pattern.
struct Phrase {
  Strings plain;
  Strings nested{};       ///< These may lead back to the same kind.
  std::size_t depth = 1;  ///< How many of those may stand inside one another.
};
using Grammar = std::map<std::string, Phrase>;

/// Fills each blank, from left to right.
std::string random_text(const Grammar& grammar, const std::string& pattern, RandomRules& random);
