// Resolving turns a checked Document into a program's tables. The checker has reported what is wrong with names, so
// here a name that is not found is passed over; what is reported here is what depends on the game's types, or on who
// calls a subtree. Each resolver has one job and knows only those below it. This is what they share.
#pragma once

#include "base/text.hpp"
#include "document/scopes.hpp"
#include "program/program.hpp"

namespace sutra::detail {

using Terms = std::vector<const Term*>;
using NamedTerms = std::vector<std::pair<std::string_view, const Term*>>;

/// A name that stands for a term: a loop's item, or a modifier's `value`.
struct Variable {
  const Variable* outer;
  std::string_view name;
  const Term* term;
};

/// The options of a subtree or behavior around the present place.
struct Options {
  const Options* outer = nullptr;
  NamedTerms terms;
};

enum class Within : std::uint8_t { tree, hook, handler };

/// Of all the expressions that reading one attribute computes.
struct Formulas {
  std::vector<std::uint32_t> needs;  // The attributes that they read.
  std::size_t height = 0;
};

struct ResolveContext {
  ResolveContext(CompiledProgram& into, const Scopes& names, Channels& numbers, Report& mistakes, bool is_only_checking)
      : program(into),
        scopes(names),
        channels(numbers),
        report(&mistakes),
        arena(into.arena),
        shapes(into.bindings.shapes),
        only_checking(is_only_checking),
        scope(&names.root()) {}

  void error(SourcePos place, std::string message, std::string fix) const {
    report->error({place, path}, std::move(message), std::move(fix));
  }
  [[nodiscard]] const Entry* find(Table table, std::string_view name) const {
    return scopes.find(*scope, table, name).entry;
  }
  [[nodiscard]] std::optional<std::uint32_t> find_attribute(std::string_view name) const;
  void unsupplied(std::string_view what, std::string_view name, SourcePos place, std::string_view how) const;
  void need_agent(std::string_view what, SourcePos place) const;
  [[nodiscard]] std::uint32_t allocate_words(std::size_t count) {
    return std::exchange(next_word, next_word + static_cast<std::uint32_t>(count));
  }
  [[nodiscard]] EventSite* site(EventKind kind, std::string_view name, Where where);
  /// The block that the behavior has when it is attached. It is resolved later, from `pending`.
  [[nodiscard]] const CompiledBlock* attachable(const Entry& behavior);

  CompiledProgram& program;
  const Scopes& scopes;
  Channels& channels;
  Report* report;
  Arena& arena;
  const Shapes& shapes;
  bool only_checking;

  // The present place
  const Scope* scope;
  const Path* path = nullptr;
  const CompiledBlock* block = nullptr;
  const Options* options = nullptr;
  const Variable* variables = nullptr;
  const void* audience = nullptr;
  std::string_view id;  // Of the node.
  Within within = Within::tree;
  std::optional<std::uint32_t> attribute;  // The one whose value is being defined.
  bool depends_on_caller = false;          // The condition so far would differ somewhere else, so it cannot be shared.
  std::uint32_t next_word = 0;

  // What is left for later
  std::deque<std::pair<const Entry*, CompiledBlock*>> pending;
  std::vector<std::pair<StateQuery*, const Term*>> state_queries;
  std::vector<Formulas> formulas;

 private:
  std::map<const Entry*, CompiledBlock*> attachables_;
  std::vector<std::uint32_t> sites_by_channel_;
};

}  // namespace sutra::detail
