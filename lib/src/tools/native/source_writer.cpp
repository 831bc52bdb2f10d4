#include "tools/native/source_writer.hpp"

#include <sutra/version.hpp>

#include "base/text.hpp"
#include "program/routines.hpp"
#include "tools/native/comments.hpp"
#include "tools/native/function_writer.hpp"

namespace sutra::detail {
namespace {

bool is_in_identifier(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

bool can_name_a_global(std::string_view name) {
  constexpr std::string_view taken =
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
      " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
      " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline"
      " int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
      " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template"
      " this thread_local throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t"
      " while xor xor_eq main nlohmann std sutra ";
  return !name.empty() && !is_digit(name.front()) && std::all_of(name.begin(), name.end(), is_in_identifier) &&
         taken.find(cat(" ", name, " ")) == std::string_view::npos;
}

/// For a profiler to show.
std::string function_name(std::size_t serial, std::string_view routine) {
  std::string name = cat("routine_", std::to_string(serial), "_");
  for (const char c : routine.substr(0, 60)) {
    if (is_letter(c) || is_digit(c))
      name += c;
    else if (name.back() != '_')
      name += '_';
  }
  return name.back() == '_' ? name.substr(0, name.size() - 1) : name;
}

}  // namespace

void SourceWriter::add(const CompiledProgram& program, std::size_t longest) {
  for (const auto& [name, routine] : routines_of(program)) {
    const std::vector<PortableCode> forms = native_forms(program, *routine);
    for (const PortableCode& form : forms)
      add(form, *routine, name, &form != forms.data() ? ", where memory is laid out otherwise" : "", longest);
  }
}

void SourceWriter::add(const PortableCode& form, const Routine& routine, std::string_view name, std::string_view remark,
                       std::size_t longest) {
  const auto [entry, is_new] = names_.try_emplace(form.hash(), function_name(names_.size(), name));
  if (is_new)
    functions_ +=
        cat("// ", quoted_for_comment(name), remark, "\n", write_function(entry->second, form, routine, longest), "\n");
}

Result<std::string> SourceWriter::finish(std::string_view name) const {
  if (!can_name_a_global(name))
    return Diagnostic{.message = cat(in_quotes(name), " cannot be the name of a C++ variable"),
                      .fix = "use letters, digits and _, as in guard_code"};
  const std::string space = cat("sutra::detail::generated::of_", name);
  std::string table;
  for (const auto& [hash, function] : names_) table += cat("    {0x", hex(hash, 16), "U, ", function, "},\n");
  return cat("// Rules compiled to C++ by Sutra ", version, ". Change the rules, and not this file.\n",
             "// Routines that have the same bytecode share a function, whose comments are those of the first.\n",
             "// clang-format off\n// NOLINTBEGIN\n", "#include <sutra/detail/src/runtime/native/options.hpp>\n",
             "SUTRA_BEGIN_NATIVE\n", "#include <sutra/detail/src/runtime/native/native_frame.hpp>\n\n",
             "static_assert(sutra::version == \"", version,
             "\", \"another version of Sutra wrote this file: compile the rules again\");\n\n", "namespace ", space,
             " {\n\nusing namespace exits;\nusing registers::entity, registers::game, registers::r;\n\n", functions_,
             "constexpr NativeRoutine routines[] = {\n", table, "};\n\n}  // namespace ", space, "\n",
             "SUTRA_END_NATIVE\n\n", "extern const sutra::NativeCode ", name, ";\n",
             "constinit const sutra::NativeCode ", name, "(", space, "::routines, SUTRA_NATIVE_IS_EXACT ? ",
             std::to_string(names_.size()), " : 0);\n// NOLINTEND\n// clang-format on\n");
}

}  // namespace sutra::detail
