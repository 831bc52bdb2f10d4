// The game's types as a vocabulary spells them. A struct that a pointer or a handle leads to is listed once, under
// "types", so that types may lead to each other.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include <sutra/data.hpp>
#include <sutra/json_text.hpp>
#include "base/report.hpp"
#include "bindings/bindings.hpp"

namespace sutra::detail {

template <class F>
void each_item(const JsonText& json, F visit) {
  for (std::size_t i = 0; i < json.size(); ++i) visit(json[i]);
}

class TypeWriter {
 public:
  explicit TypeWriter(const Shapes& shapes) : shapes_(shapes) {}

  [[nodiscard]] Literal type(const TypeInfo* info);
  /// Those that `type` has referred to. It does not exist if there are none.
  [[nodiscard]] Literal listed_types();

 private:
  Literal record(const Shape& shape);
  Literal listed(const Shape& shape);
  Literal link(const Shape& shape);

  const Shapes& shapes_;
  std::vector<const TypeInfo*> open_;
  std::vector<const TypeInfo*> listed_;
};

/// It makes types that can be checked against, and never run.
class TypeReader {
 public:
  TypeReader(const JsonText& listed, std::deque<TypeInfo>& types, Report& report);

  [[nodiscard]] const TypeInfo* type(const JsonText& json);

  Shapes shapes;

 private:
  TypeInfo& make(const JsonText& json);
  const TypeInfo* handle(const JsonText& json);
  void fields(const TypeInfo& owner, const JsonText& json);

  std::deque<TypeInfo>& types_;
  Report& report_;
  std::vector<const TypeInfo*> listed_;
  std::map<std::string, const TypeInfo*, std::less<>> handles_;
  std::size_t offset_ = 0;
};

}  // namespace sutra::detail
