// A precedence-climbing parser. Each function builds its result in place, which keeps its stack frame small.
#include "syntax/expression.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <sutra/limits.hpp>

#include "base/scope.hpp"
#include "base/text.hpp"
#include "syntax/expression_lexer.hpp"

namespace sutra::detail {

namespace {

using Form = Expression::Form;

enum Level : std::uint8_t { choice = 1, any, all, negation, comparison, fallback, sum, product, unary };

struct Infix {
  Level level{};
  Form form = Form::literal;
  std::size_t which = 0;
};

Infix infix_of(const Token& token) {
  if (token.is("?")) return {choice, Form::choice};
  if (token.is("or") || token.is("||")) return {any, Form::any};
  if (token.is("and") || token.is("&&")) return {all, Form::all};
  if (token.is("in")) return {comparison, Form::contains};
  if (token.is("??")) return {fallback, Form::fallback};
  if (token.type != Token::Type::symbol) return {};
  for (std::size_t i = 0; i < comparator_symbols.size(); ++i) {
    if (token.spelling == comparator_symbols[i]) return {comparison, Form::comparison, i};
  }
  const std::size_t which = std::string_view("+-*/%").find(token.spelling);
  if (which == std::string_view::npos) return {};
  return {which < 2 ? sum : product, Form::arithmetic, which};
}

/// The loosest operator that the right side of an operator may have.
Level right_side_of(Level level) {
  if (level == choice) return choice;
  return level == fallback ? unary : static_cast<Level>(level + 1);
}

class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, ParsedExpression& result) : text_(text), result_(result) {}

  bool parse_whole(Expression& out) {
    if (text_.size() > limits::expression_bytes) {
      return fail(0, cat("the expression is longer than the limit of ", grouped(limits::expression_bytes), " bytes"),
                  "split it into named conditions");
    }
    advance();
    return parse(out, choice) && (token_.type == Token::Type::end || unexpected("an operator"));
  }

 private:
  SUTRA_NOINLINE bool fail(std::size_t at, std::string_view message, std::string_view fix) {
    result_.mistake = message;
    result_.fix = fix;
    result_.mistake_at = at;
    return false;
  }

  SUTRA_NOINLINE bool unexpected(std::string_view wanted) {
    result_.meant = token_.is("=>") ? ">=" : token_.meant;
    if (token_.type == Token::Type::mistake) return fail(token_.begin, token_.text, token_.fix);
    if (token_.type == Token::Type::end)
      return fail(token_.begin, cat("the expression ends where ", wanted, " should be"), "finish the expression");
    std::string_view fix = "check the operators and brackets";
    const std::string lower = lowered(token_.spelling);
    if (token_.type == Token::Type::word)
      fix = "join the parts with an operator; if this is a condition's name, define it";
    if (lower == "and" || lower == "or" || lower == "not" || lower == "in")
      fix = "write and, or, not and in between values, in lower case";
    if (token_.is("not")) fix = "put not first, as in: not (x in list)";
    if (token_.is("=>")) fix = "write >= to compare; => belongs inside any, all and count";
    return fail(token_.begin, cat("expected ", wanted, " in the expression, but found ", in_quotes(token_.spelling)),
                fix);
  }

  SUTRA_NOINLINE bool too_deep() {
    return fail(token_.begin,
                cat("the expression is nested more than the limit of ", grouped(limits::depth), " levels deep"),
                "split it into smaller ones");
  }

  SUTRA_NOINLINE void advance() {
    last_end_ = token_.end();
    token_ = next_token(text_, last_end_, token_.is("."));
  }

  bool skip(std::string_view symbol) {
    const bool found = token_.is(symbol);
    if (found) advance();
    return found;
  }

  bool expect(std::string_view symbol) { return skip(symbol) || unexpected(symbol); }

  /// Makes `out` the first part of a new expression that takes its place.
  SUTRA_NOINLINE void wrap(Expression& out, Form form) const {
    Expression outer{.form = form, .at = token_.begin, .begin = out.begin, .depth = out.depth + 1};
    outer.parts.push_back(std::move(out));
    out = std::move(outer);
  }

  bool parse_part(Expression& out, Level level) {
    if (!parse(out.parts.emplace_back(), level)) return false;
    out.depth = std::max(out.depth, out.parts.back().depth + 1);
    return true;
  }

  bool finish(Expression& out) {
    out.end = last_end_;
    return out.depth <= limits::depth || too_deep();
  }

  bool parse(Expression& out, Level loosest) {
    const Override nested(nesting_, nesting_ + 1);
    if (nesting_ > limits::depth) return too_deep();
    if (!parse_operand(out, loosest)) return false;
    for (Level last{};;) {
      const Infix infix = infix_of(token_);
      if (infix.level < loosest) return true;
      if (infix.level == comparison && last == comparison)
        return fail(token_.begin, "comparisons do not chain", "join them with and: 0 < x and x < 50");
      if (std::min(infix.level, last) == fallback && std::max(infix.level, last) >= sum)
        return fail(token_.begin, "?? beside arithmetic needs brackets", "write (a ?? 0) + b, or a ?? (0 + b)");
      // A run of `and`s or `or`s is one list, so that a long one is not a deep one.
      if (infix.level != last || (last != all && last != any)) wrap(out, infix.form);
      if (infix.form == Form::arithmetic) out.arithmetic = static_cast<Arithmetic>(infix.which);
      if (infix.form == Form::comparison) out.comparator = static_cast<Comparator>(infix.which);
      advance();
      if (infix.level == choice && !(parse_part(out, choice) && expect(":"))) return false;
      if (!parse_part(out, right_side_of(infix.level)) || !finish(out)) return false;
      last = infix.level;
    }
  }

  bool parse_operand(Expression& out, Level loosest) {
    const std::uint32_t begin = out.at = out.begin = token_.begin;
    if (token_.is("-") || token_.is("!") || (token_.is("not") && loosest <= negation)) {
      out.form = token_.is("-") ? Form::minus : Form::negation;
      const Level level = token_.is("not") ? negation : unary;
      advance();
      return parse_part(out, level) && finish(out);
    }
    bool fine = true;
    if (skip("(")) {
      fine = parse(out, choice) && expect(")");
      out.begin = begin;
    } else if (skip("[")) {
      out.form = Form::list;
      fine = parse_items(out, "]");
    } else if (!parse_atom(out)) {
      return false;
    } else if (out.form == Form::name && skip("(")) {
      out.form = Form::call;
      fine = parse_items(out, ")");
    }
    return fine && finish(out) && parse_suffixes(out);
  }

  SUTRA_NOINLINE bool parse_atom(Expression& out) {
    if (token_.type == Token::Type::number) {
      out.value = token_.number;
    } else if (token_.type == Token::Type::string) {
      out.value = make_cell(Tag::string);
      out.text = token_.text;
    } else if (token_.is("true") || token_.is("false")) {
      out.value = make_boolean(token_.is("true"));
    } else if (token_.is("null")) {
      out.value = make_cell(Tag::null);
    } else if (token_.type == Token::Type::word && infix_of(token_).level == 0 && !token_.is("not")) {
      out.form = Form::name;
      out.text = token_.spelling;
    } else {
      return unexpected("a value");
    }
    advance();
    return true;
  }

  bool parse_items(Expression& out, std::string_view closer) {
    while (!skip(closer)) {
      if (!parse_part(out, choice)) return false;
      if (Expression& item = out.parts.back(); out.form == Form::call && item.form == Form::name && skip("=>")) {
        item.form = Form::lambda;
        if (!parse_part(item, choice) || !finish(item)) return false;
        out.depth = std::max(out.depth, item.depth + 1);
      }
      if (!skip(",")) return expect(closer);
    }
    return true;
  }

  bool parse_suffixes(Expression& out) {
    while (token_.is(".") || token_.is("[")) {
      wrap(out, token_.is(".") ? Form::member : Form::index);
      advance();
      out.at = token_.begin;
      if (out.form == Form::index) {
        if (!parse_part(out, choice) || !expect("]")) return false;
      } else {
        if (token_.type != Token::Type::word) return unexpected("a key");
        out.text = token_.spelling;
        advance();
      }
      if (!finish(out)) return false;
    }
    return true;
  }

  std::string_view text_;
  ParsedExpression& result_;
  Token token_;
  std::uint32_t last_end_ = 0;
  std::size_t nesting_ = 0;
};

}  // namespace

/// Rules on several threads may share one file, so it has a lock.
struct ParsedExpressions {
  std::mutex lock;
  std::map<const Syntax*, ParsedExpression> by_string;
  std::map<std::pair<const char*, std::size_t>, Syntax> parts;
};

Source::Source() : expressions(std::make_unique<ParsedExpressions>()) {}
Source::~Source() = default;

ParsedExpression parse_expression(std::string_view text) {
  ParsedExpression parsed;
  ExpressionParser(text, parsed).parse_whole(parsed.tree);
  return parsed;
}

const ParsedExpression& parsed_once(const JsonRef& string) {
  ParsedExpressions& all = *string.source->expressions;
  const std::lock_guard guard(all.lock);
  if (const auto known = all.by_string.find(string.syntax); known != all.by_string.end()) return known->second;
  return all.by_string[string.syntax] = parse_expression(string->text());
}

const Expression* expression_of(const JsonRef& string) {
  const ParsedExpression& parsed = parsed_once(string);
  return parsed.mistake.empty() ? &parsed.tree : nullptr;
}

const Expression* expression_of(const JsonRef& string, const Path* path, Report& report) {
  const ParsedExpression& parsed = parsed_once(string);
  if (parsed.mistake.empty()) return &parsed.tree;
  Advice advice = parsed.fix;
  if (!parsed.meant.empty()) advice.repairs.push_back(repair::replace_token(parsed.meant));
  report.error({place_in_string(place_of(string), parsed.mistake_at), path}, parsed.mistake, std::move(advice));
  return nullptr;
}

JsonRef part_of_string(const JsonRef& owner, std::uint32_t offset, std::string_view whole, std::string_view part) {
  ParsedExpressions& all = *owner.source->expressions;
  const std::lock_guard guard(all.lock);
  const SourcePos start =
      place_in_string({owner.source.get(), offset}, static_cast<std::size_t>(part.data() - whole.data()));
  // A string's place is that of its opening quote.
  const std::uint32_t quote = start.offset - (start.offset > 0 ? 1 : 0);
  const Syntax made{.cell = make_string(part), .key = {}, .offset = quote, .end = quote};
  return owner.with(all.parts.try_emplace({part.data(), part.size()}, made).first->second);
}

bool mentions(const Expression& expression, std::string_view name) {
  return (expression.form == Expression::Form::name && expression.text == name) ||
         std::any_of(expression.parts.begin(), expression.parts.end(),
                     [name](const Expression& part) { return mentions(part, name); });
}

}  // namespace sutra::detail
