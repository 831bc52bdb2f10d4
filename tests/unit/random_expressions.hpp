// Seeded random expressions over Fighter and Arena, well typed so that they compile.
#pragma once

#include "random_rules.hpp"

/// `portable` keeps to what must be the same over structs and over JSON. It leaves out what depends on a field's type:
/// a constant that is rounded for a float, and a write that is rounded, cut or refused.
enum class Dialect : std::uint8_t { full, portable };

class RandomExpressions {
 public:
  /// What an expression may read where it stands, besides the fields.
  struct Scope {
    Strings numbers{};
    Strings truths{};
    Strings points{};
    bool agent = false;          ///< The clock and the random stream.
    bool pure = false;           ///< No callback that counts its calls.
    bool without_speed = false;  ///< Where it is an attribute that must not reach itself.
  };

  RandomExpressions(RandomRules& random, Dialect dialect) : random_(random), dialect_(dialect) {}

  /// Fills each blank with an expression of up to `depth` levels, from left to right, which fixes the order of the
  /// draws. The blanks are @n a number, @v one that is not constant, @k a constant, @s a small constant, @i a small
  /// integer, @f a field, @b a truth, @c a comparison operator, @t a text and @p a point.
  std::string fill(std::string_view pattern, int depth);
  std::string fill_one_of(std::initializer_list<const char*> patterns, int depth);

  Scope scope;

 private:
  std::string blank(char kind, int depth);
  std::string number(int depth);
  std::string variable(int depth);
  std::string field();
  std::string point();
  std::string constant();
  std::string small_integer(int depth);
  std::string truth(int depth);
  std::string text(int depth);
  std::string over_list(const std::string& function, int depth);

  RandomRules& random_;
  Dialect dialect_;
};
