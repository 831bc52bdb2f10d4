// Turns a checked Document into a Program. The checker has reported what is wrong with names, so here a name that is
// not found is passed over; what is reported here is what depends on the game's types, or on who calls a subtree.
#pragma once

#include "compile/compile.hpp"
#include "document/expression.hpp"
#include "document/scopes.hpp"

namespace sutra::detail {

class Compiler {
 public:
  Compiler(Compiled& program, const Scopes& scopes, const CompileInput& input, Report& report);

  void compile_root();

 private:
  struct Variable {
    const Variable* outer;
    std::string_view name;
    const Term* term;
  };

  /// The options of a subtree or behavior around the place being compiled.
  struct Options {
    const Options* outer = nullptr;
    std::vector<std::pair<std::string_view, const Term*>> terms;
  };

  enum class Within : std::uint8_t { tree, hook, handler };

  using Terms = std::vector<const Term*>;

  // terms.cpp: conditions and values
  [[nodiscard]] const Term* condition(const Condition& written);
  [[nodiscard]] const Term* named_condition(const Entry& entry, Place place);
  [[nodiscard]] const Term* comparison_object(const Condition& written);
  [[nodiscard]] const Term* value(const Piece& written, const Path* path);
  [[nodiscard]] const Term* formula(const Piece& written);
  [[nodiscard]] const Term* supplied_value(const Piece& written, const Path* path);
  [[nodiscard]] const Term* object(const std::vector<std::pair<std::string_view, const Term*>>& members, Place place);
  [[nodiscard]] const Term* callback_term(const Callback& callback, const Terms& arguments, Place place,
                                          std::string_view name);
  void unsupplied(std::string_view what, std::string_view name, Place place, std::string_view how);

  // folding.cpp: making terms, and making them cheap
  [[nodiscard]] Term* make(Op op, Sort sort, Place place, std::span<const Term* const> parts = {});
  [[nodiscard]] Term* constant(Cell cell, Place place = {});
  /// Stands for what could not be compiled. Nothing is known of it, so it causes no further diagnostics.
  [[nodiscard]] Term* unknown(Place place) { return make(Op::local, Sort::unknown, place); }
  [[nodiscard]] const Term* fold(Term* term);
  /// A bound `bool` that stands alone as a condition gets the fast form of `flag == true`.
  [[nodiscard]] const Term* as_condition(const Term* term);
  [[nodiscard]] const Term* junction(Op op, const Terms& parts, Place place);
  [[nodiscard]] const Term* comparison(const Term* left, Comparator comparator, const Term* right, Place place,
                                       std::string_view text);
  void check_comparable(const Term& left, Comparator comparator, const Term& right, Place place);
  void need_number(const Term& term, std::string_view what);

  // expressions.cpp
  [[nodiscard]] const Term* expression_text(const Piece& text);
  [[nodiscard]] const Term* expression(const Expression& written);
  [[nodiscard]] const Term* operation(const Expression& written, const Terms& parts);
  [[nodiscard]] const Term* call(const Expression& written);
  [[nodiscard]] const Term* loop(const Expression& written, Builtin builtin);
  [[nodiscard]] const Term* builtin_call(const Expression& written, Builtin builtin, const Terms& arguments);
  [[nodiscard]] const Term* function_call(const Expression& written, const Terms& arguments);
  [[nodiscard]] const Term* maybe_missing(const Expression& written);
  [[nodiscard]] Place place_in(const Expression& written) const;
  [[nodiscard]] std::string_view text_of(const Expression& written) const;

  // reads.cpp
  [[nodiscard]] const Term* path_expression(const Expression& written, bool watched);
  [[nodiscard]] const Term* path_from_name(const Expression& name, Steps steps, const Expression& whole);
  [[nodiscard]] const Term* property(Root root, Steps steps, std::string_view whole, Place place);
  [[nodiscard]] const Term* stored_property(Root root, Steps steps, std::string_view whole, Place place);
  [[nodiscard]] const Term* struct_property(Root root, Steps steps, std::string_view whole, Place place);
  [[nodiscard]] const Term* members(const Term* owner, Steps steps, Place place);
  [[nodiscard]] const Term* option(Steps steps, Place place);
  [[nodiscard]] const Term* clock(Steps steps, Place place);
  [[nodiscard]] const Term* labelled(const Term* term, std::string_view text, Place place, bool watched);
  [[nodiscard]] const Field* find_field(ShapeId owner, std::string_view name, Place place);
  void give_shape(Term& term, ShapeId shape) const;
  void use_field(const Field& field, bool written);
  [[nodiscard]] Steps keep(const Names& steps);
  [[nodiscard]] std::optional<std::uint32_t> find_attribute(std::string_view name) const;
  [[nodiscard]] Write write(std::string_view key, Place place, const Term* written, bool is_default);
  void check_struct_write(Write& made, bool is_default);

  // units.cpp
  [[nodiscard]] Units units(const Nodes& nodes, const Path* owner, std::string_view key);
  void fill(std::span<Unit> made, const Nodes& nodes, const Path* owner, std::string_view key);
  void whole_node(Unit& unit, const Node& node);
  void branch(Unit& unit, const Node& node, bool with_kind);
  void own_kind(Unit& unit, const Node& node);
  void leaf(Unit& unit, const Node& node);
  void subtree(Unit& unit, const Node& node);
  void bind_options(Unit& unit, const Entry& entry, Options& options);
  void map(Unit& unit, const Node& node);
  void task(Unit& unit, const Node& node);
  void request(Unit& unit, const Node& node);
  void amount(Unit& unit, const Piece& written, std::string_view key, bool is_time);
  void start(Unit& unit, Kind kind, const Node& node);
  void finish(Unit& unit);
  [[nodiscard]] Site* site(EventKind kind, std::string_view name, Where where, const Node* node);
  [[nodiscard]] std::span<const Write> writes(const Piece& object);
  [[nodiscard]] std::uint32_t allocate_words(std::size_t count);
  void need_agent(std::string_view what, Place place);

  // parts.cpp
  void part(Part& made, const Scope& scope);
  void own_lists(Part& made);
  void behavior(Part& made, const Entry& entry, const Record* use);
  void behavior_options(Part& made, const Entry& entry, const Record* use, Options& options);
  void name_states(std::span<Part> states, Part& machine, const Scope& scope);
  void ways(std::span<Part> states, const Part& machine);
  void modifiers_and_defaults(Part& made);
  [[nodiscard]] const Part* attachable(const Entry& entry);
  void compile_attachables();
  void declare_attributes();
  void compile_attributes();
  void check_attribute_cycles();
  void resolve_state_queries();

  void error(Place place, std::string message, std::string fix) {
    report_->error({place, path_}, std::move(message), std::move(fix));
  }
  [[nodiscard]] const Entry* find(Table table, std::string_view name) const {
    return scopes_.find(*scope_, table, name).entry;
  }

  Compiled& program_;
  const Scopes& scopes_;
  Channels& channels_;
  Report* report_;
  Arena& arena_;
  const Shapes& shapes_;
  bool only_checking_;

  // Where the compiler is.
  const Scope* scope_ = nullptr;
  const Path* path_ = nullptr;
  const Part* part_ = nullptr;
  const Options* options_ = nullptr;
  const Variable* variables_ = nullptr;
  const void* audience_ = nullptr;
  Piece string_;               // The expression.
  std::string_view id_;        // Of the node.
  std::string_view own_name_;  // Of the condition.
  Within within_ = Within::tree;
  bool depends_on_caller_ = false;  // The condition so far would differ somewhere else, so it cannot be shared.
  std::uint32_t next_word_ = 0;
  std::size_t way_count_ = 0;
  std::optional<std::uint32_t> attribute_;  // The one whose value is being defined.

  std::map<const Entry*, const Term*> conditions_;
  std::map<std::string, const Read*> json_reads_;
  std::map<const Entry*, Part*> attachables_;
  std::deque<std::pair<const Entry*, Part*>> pending_;
  std::vector<const Part*> states_;
  std::vector<std::pair<StateQuery*, const Term*>> state_queries_;
  /// Of all the expressions that reading one attribute computes.
  struct Formulas {
    std::vector<std::uint32_t> needs;  // The attributes that they read.
    std::size_t height = 0;
  };
  std::vector<Formulas> formulas_;
};

/// The fast form of a comparison of a struct's field with a constant, or nothing if it has none.
[[nodiscard]] std::optional<Test> make_test(const Term& field, Comparator comparator, Cell constant,
                                            const Shapes& shapes);
/// The same for any number of this type.
[[nodiscard]] std::optional<Test> number_test(TypeKind kind, Comparator comparator, Cell constant);
/// Nothing if the field is wider than 32 bits, or the struct narrower.
[[nodiscard]] std::optional<Range> make_range(const Test& test, const Compiled& program);

/// The same for a condition that is one such test of the entity.
[[nodiscard]] std::optional<Range> entity_range(const Term& condition, const Compiled& program);

void build_steps(Compiled& program);
void find_shortcuts(Compiled& program);
void plan_batch(Compiled& program);

}  // namespace sutra::detail
