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

/// A name that stands for a term: the item of a loop or an `each`, a parameter, or a modifier's `value`.
struct Alias {
  const Alias* outer;
  std::string_view name;
  const Term* term;
};

/// The options of a subtree or behavior around the present place.
struct Options {
  const Options* outer = nullptr;
  NamedTerms terms;
};

/// The variables of a block or a subtree that is sure to be active at the present place.
struct OpenVariables {
  const OpenVariables* outer = nullptr;
  const Scope* scope = nullptr;
  CompiledVariables variables{};
  const CompiledVariable* beginning = nullptr;  // The one whose first value this is.
};

/// The call of the subtree that the present place is in, with all that its slots' nodes see.
struct Caller {
  const Caller* outer;
  const Node* call;
  const Path* path;
  const Scope* scope;
  const Options* options;
  const Alias* aliases;
  const OpenVariables* open;
  const void* audience;
};

/// A value that goes to the game as one of its types.
struct Handover {
  const Term* value;
  ShapeId shape;
  const Path* path;
  std::string taker;  // Such as `"health"`.
  Repair repair;      // Cuts the value to a whole number.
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

  void error(SourcePos place, std::string message, Advice fix) const {
    report->error({place, path}, std::move(message), std::move(fix));
  }
  [[nodiscard]] const Entry* find(Table table, std::string_view name) const {
    return scopes.find(*scope, table, name).entry;
  }
  [[nodiscard]] std::optional<std::uint32_t> find_attribute(std::string_view name) const;
  [[nodiscard]] const Term* find_alias(std::string_view name) const;
  /// Nothing if the name is no variable here. Null, after an error, if it is one that cannot be read here.
  [[nodiscard]] std::optional<const CompiledVariable*> find_variable(std::string_view name, SourcePos place);
  /// Where some other part of the rules declares a variable of this name, or null.
  [[nodiscard]] const Scope* foreign_owner(std::string_view name);
  void unsupplied(std::string_view what, std::string_view name, SourcePos place, std::string_view how) const;
  /// Notes that the value must be whole where the shape is, which is checked once all that it can come from is known.
  void hand_over(const Term& value, ShapeId shape, std::string taker, Repair repair);
  void need_agent(std::string_view what, SourcePos place) const;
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
  const Alias* aliases = nullptr;
  const OpenVariables* open = nullptr;
  const Caller* caller = nullptr;
  const void* audience = nullptr;
  std::string_view id;  // Of the node.
  Within within = Within::tree;
  KeyForm key_form = KeyForm::dot;
  std::optional<std::uint32_t> attribute;  // The one whose value is being defined.
  bool depends_on_caller = false;          // The condition so far would differ somewhere else, so it cannot be shared.

  // What is left for later
  std::deque<std::pair<const Entry*, CompiledBlock*>> pending;
  std::vector<std::pair<StateQuery*, const Term*>> state_queries;
  std::vector<Formulas> formulas;
  std::vector<Handover> handovers;
  /// By name, each write to JSON that may be a misspelt variable. It is not, if the rules read such a field.
  std::multimap<std::string_view, Diagnostic> near_variables;
  std::set<std::string_view> json_fields_read;

 private:
  std::map<const Entry*, CompiledBlock*> attachables_;
  std::vector<std::uint32_t> sites_by_channel_;
  std::optional<std::map<std::string_view, const Scope*>> variable_owners_;
};

}  // namespace sutra::detail
