#include "language/builtins.hpp"

namespace sutra::detail {

std::optional<Builtin> find_builtin(std::string_view name) {
  for (std::size_t i = 0; i < builtin_descriptors.size(); ++i) {
    if (builtin_descriptors[i].name == name) return static_cast<Builtin>(i);
  }
  return std::nullopt;
}

bool well_formed(const Expression& call, std::optional<Builtin> builtin) {
  using Form = Expression::Form;
  const auto& arguments = call.parts;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if ((arguments[i].form == Form::lambda) != (builtin && is_loop(*builtin) && i == 1)) return false;
  }
  if (!builtin) return true;
  if (arguments.size() < info(*builtin).least || arguments.size() > info(*builtin).most) return false;
  if (builtin == Builtin::random && arguments.size() == 1) return false;
  switch (info(*builtin).takes) {
    case Takes::quoted_name: return arguments[0].form == Form::literal && arguments[0].value.tag == Tag::string;
    case Takes::attribute_name: return is_path(arguments[0]);
    case Takes::numbers:
    case Takes::points:
    case Takes::list_and_lambda:
    case Takes::list:
    case Takes::texts:
    case Takes::anything: break;
  }
  return true;
}

bool is_root_word(std::string_view name) {
  return name == "entity" || name == "game" || name == "options" || name == "event" || name == "clock";
}

}  // namespace sutra::detail
