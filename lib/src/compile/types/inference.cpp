#include "compile/types/inference.hpp"

#include <unordered_map>

#include "compile/types/unknown_members.hpp"
#include "program/walk.hpp"

namespace sutra::detail {
namespace {

using Is = Expected::Is;

/// Something that the rules give a variable, or a behavior's option.
struct Assignment {
  const Term* value;
  ShapeId event;                         // The struct of the event that is being handled there.
  const PropertyWrite* write = nullptr;  // If it may be to a place inside the variable.
  bool of_each_item = false;
};

struct Facts {
  std::vector<Assignment> assignments{};
  Expected type{};
  std::uint32_t round = 0;      // In which `type` was last brought up to date.
  bool is_taken_apart = false;  // Something other than an `each` reads it.
};

class Inference {
 public:
  explicit Inference(const CompiledProgram& program) : program_(program), shapes_(program.bindings.shapes) {}

  void run(Report& report) {
    each_place([this](const CompiledNode& node) { note_assignments(node); },
               [this](const CompiledBlock& block) { note_assignments(block); });
    settle();
    // What the rules give nothing but null is the game's to fill.
    for (Facts& facts : all_facts_) {
      if (facts.type.is == Is::null) facts.type.is = Is::anything;
    }
    settle();
    judging_ = true;
    each_place([this](const CompiledNode& node) { judge(node); }, [this](const CompiledBlock& block) { judge(block); });
    unknown_.report_to(report);
    for (const auto& [variable, facts] : variables_) choose_storage(const_cast<CompiledVariable&>(*variable));
  }

 private:
  // Where things are

  [[nodiscard]] ShapeId struct_of_event(std::string_view name) const {
    const auto found = program_.bindings.events.find(name);
    return found != program_.bindings.events.end() ? shapes_.id_of(found->second) : no_shape;
  }

  template <class OfNode, class OfBlock>
  void each_place(OfNode of_node, OfBlock of_block) {
    for (const CompiledBlock* block : program_.blocks) {
      event_ = no_shape;
      of_block(*block);
      for (const Phase phase : all_phases) each_compiled_node(block->lists[phase], of_node);
      for (const CompiledHandler& handler : block->handlers) {
        event_ =
            struct_of_event(handler.transition != nullptr ? handler.transition->written->text(Key::on) : handler.name);
        each_compiled_node(handler.nodes, of_node);
      }
    }
  }

  Facts& made_if_new(Facts*& facts) { return *(facts = facts != nullptr ? facts : &all_facts_.emplace_back()); }
  Facts& facts_of(const CompiledVariable& variable) { return made_if_new(variables_[&variable]); }

  /// An `attach` may renew a behavior that the rules `use`, so all of one definition share their facts.
  void note_options(const Block* behavior, const Term* computed, Cell fixed = {}) {
    if (computed != nullptr) fixed = computed->value;
    for (std::size_t i = 0; fixed.tag == Tag::object && i < fixed.size; ++i) {
      const auto& [name, value] = members_of(fixed)[i];
      Facts& facts = made_if_new(options_[{behavior, name}]);
      if (computed != nullptr && !computed->is_constant())
        facts.assignments.push_back({computed->parts[i], event_});
      else
        facts.type = either(shapes_, facts.type, Expected::of(value));
    }
  }

  void note_assignments(const CompiledBlock& block) {
    note_first_values(block.variables);
    note_options(block.written, block.given_options);
    note_options(block.written, block.default_options);
  }

  void note_first_values(CompiledVariables variables) {
    for (const CompiledVariable& variable : variables) {
      Facts& facts = facts_of(variable);
      if (variable.first.value != nullptr) facts.assignments.push_back({variable.first.value, event_});
    }
  }

  void note_assignments(const CompiledNode& node) {
    note_first_values(node.variables);
    if (node.kind == NodeKind::each && !node.variables.empty()) {
      facts_of(node.item()).assignments.push_back({node.term, event_, nullptr, true});
      if (node.kept() != nullptr) facts_of(*node.kept()).assignments.push_back({node.term, event_});
    }
    if (node.kind == NodeKind::attach)
      note_options(node.target != nullptr ? node.target->written : any_behavior, node.site->computed, node.site->data);
    for (const PropertyWrite& write : node.writes) {
      if (write.variable != nullptr) facts_of(*write.variable).assignments.push_back({write.value, event_, &write});
      if (write.root == Root::event && !write.steps.empty()) changed_in_events_.insert(write.steps.front());
      const Field* output = write.output != nullptr && node.task != nullptr && node.task->outputs != nullptr
                                ? shapes_[node.task->outputs_shape].find(write.output->text)
                                : nullptr;
      if (output != nullptr) outputs_[write.output->detail] = Expected::of(shapes_, output->shape);
    }
  }

  // Variables and options

  /// They may be given each other, so this goes on until none changes. Each change is a step toward `anything`.
  void settle() {
    const std::uint32_t last_round = round_ + most_rounds;
    do {
      ++round_;
      locals_ = outputs_;
      for (Facts& facts : all_facts_) {
        if (round_ > last_round) facts.type = Expected::anything();
        type_of(facts);
      }
    } while (std::exchange(has_changed_, false));
  }

  /// Whether a write inside a value leaves it of its type. One through a handle does not touch it.
  [[nodiscard]] bool stays_as_it_is(Expected type, const PropertyWrite& write, Expected value) const {
    for (std::size_t i = 0; i < write.steps.size(); ++i) {
      const ShapeId shape = type.bound_shape();
      if (shape != no_shape && shapes_[shape].kind == TypeKind::handle) return true;
      if (type.lists == 0 && type.is != Is::bound) return type.is != Is::point || is_axis(write.steps[i]);
      const bool is_computed = !write.keys.empty() && write.keys[i] != nullptr;
      // That is to be reported, and adds no key.
      if (!is_computed && is_misspelt_field(shapes_, type, write.steps[i])) return true;
      type = is_computed ? item_of(shapes_, type) : member_of(shapes_, type, write.steps[i]);
      if (type == Expected::anything()) return false;
    }
    return either(shapes_, type, value) == type;
  }

  Expected type_of(const CompiledVariable& variable) {
    if (variable.type == StaticType::number) return {Is::number};
    if (variable.type == StaticType::flag) return {Is::flag};
    if (variable.type == StaticType::text) return {Is::text};
    const auto found = variables_.find(&variable);
    return found != variables_.end() ? type_of(*found->second) : Expected::anything();
  }

  Expected type_of(Facts& facts) {
    // The end of a long chain of variables has its own turn, which keeps the stack small.
    if (judging_ || depth_ > most_depth || std::exchange(facts.round, round_) == round_) return facts.type;
    const Expected before = facts.type;
    for (const Assignment& each : facts.assignments) {
      const Override event(event_, each.event);
      const Expected value = infer(*each.value);
      if (each.write == nullptr || each.write->steps.empty())
        facts.type = either(shapes_, facts.type, each.of_each_item ? value.item() : value);
      else if (!stays_as_it_is(facts.type, *each.write, value))
        facts.type = Expected::anything();
    }
    has_changed_ = has_changed_ || facts.type != before;
    return facts.type;
  }

  void choose_storage(CompiledVariable& variable) {
    using Storage = CompiledVariable::Storage;
    const Expected type = type_of(variable);
    const Shape* shape = type.shape != no_shape ? &shapes_[type.shape] : nullptr;
    const bool may_be_number =
        type.is == Is::number || type.is == Is::anything || (shape != nullptr && shape->kind == TypeKind::handle);
    const bool may_be_scalar = type.lists == 0 && variable.type <= StaticType::number;
    variable.storage = may_be_number && may_be_scalar ? Storage::cell : Storage::word;
    // Only an `each` can read an array of structs without making objects of them all.
    if (shape == nullptr || !shape->is_small_struct() || type.lists > 1 ||
        (type.lists == 1 && facts_of(variable).is_taken_apart))
      return;
    variable.storage = type.lists == 0 ? Storage::structure : Storage::structs;
    variable.shape = type.shape;
  }

  // Terms

  SUTRA_NOINLINE Expected infer_member(const Term& term) {
    const std::string_view key = term.value.text();
    if (term[0].op == TermKind::event) {
      const bool is_declared = event_ != no_shape && !changed_in_events_.contains(key);
      return is_declared ? member_of(shapes_, Expected::of(shapes_, event_), key) : Expected::anything();
    }
    const Expected owner = infer(term[0]);
    // The resolver has judged the members of what has a shape, and brackets may ask for any key.
    if (judging_ && term[0].shape == no_shape && term.key_form() != KeyForm::brackets)
      unknown_.note_use(owner, {key, term[0].text, term.place, path_, &term});
    return member_of(shapes_, owner, key);
  }

  SUTRA_NOINLINE Expected infer_local(const Term& term) {
    if (const auto known = locals_.find(term.detail); known != locals_.end()) return known->second;
    if (term.source == nullptr || depth_ > limits::depth) return Expected::anything();
    // The source is judged where it stands.
    const Override quiet(judging_, false);
    const Expected type = infer(*term.source);
    return locals_[term.detail] = type;
  }

  SUTRA_NOINLINE Expected infer_option(const Term& term) {
    Expected type;
    for (const Block* behavior : {term.as<CompiledBlock>().written, any_behavior}) {
      if (const auto found = options_.find({behavior, term.value.text()}); found != options_.end())
        type = either(shapes_, type, type_of(*found->second));
    }
    return type;
  }

  SUTRA_NOINLINE Expected infer_loop(const Term& term) {
    const Expected list = infer(term[0]);
    locals_[term.detail] = list.item();
    const Expected body = infer(term[1]);
    if (term.builtin() == Builtin::filter) return list;
    return term.builtin() == Builtin::map ? body.in_list() : given_by(term.builtin(), list);
  }

  /// Of a term that reads all its parts in the same way.
  SUTRA_NOINLINE Expected infer_from_parts(const Term& term) {
    std::array<Expected, 2> ends{};  // Of the first part, and of the last.
    Expected all;
    for (std::size_t i = 0; i < term.parts.size(); ++i) {
      ends[1] = infer(term[i]);
      if (i == 0) ends[0] = ends[1];
      if (i > 0 || term.op != TermKind::choice) all = either(shapes_, all, ends[1]);
    }
    if (term.op == TermKind::list) return all.in_list();
    if (term.op == TermKind::choice || term.op == TermKind::fallback) return all;
    if (term.op == TermKind::object) return {has_only_axes(term.value) ? Is::point : Is::object};
    if (term.op == TermKind::index) return item_of(shapes_, ends[0]);
    if (term.op == TermKind::arithmetic) return result_of(shapes_, ends[0], ends[1]);
    if (term.op == TermKind::builtin) return given_by(term.builtin(), ends[0]);
    if (term.op == TermKind::apply) return ends[1];
    if (term.op == TermKind::call) return Expected::of(shapes_, term.as<GameCall>().result);
    if (term.op == TermKind::clock || term.op == TermKind::minus) return {Is::number};
    return term.is_condition() ? Expected{Is::flag} : Expected::anything();
  }

  Expected infer_kind(const Term& term) {
    if (term.op == TermKind::number || term.op == TermKind::read)
      return Expected::of(shapes_, term.as<PropertyRead>().shape);
    if (term.op == TermKind::member) return infer_member(term);
    if (term.op == TermKind::local) return infer_local(term);
    if (term.op == TermKind::option) return infer_option(term);
    if (term.op == TermKind::loop) return infer_loop(term);
    if (term.op != TermKind::variable) return infer_from_parts(term);
    if (judging_ && &term != list_of_each_) facts_of(term.as<CompiledVariable>()).is_taken_apart = true;
    return type_of(term.as<CompiledVariable>());
  }

  Expected infer(const Term& term) {
    if (term.is_constant()) return Expected::of(term.value);
    if (term.is_condition() && (!judging_ || (term.shared && !judged_.emplace(&term, event_).second)))
      return {Is::flag};
    if (judging_ && (term.op == TermKind::has || term.op == TermKind::fallback)) unknown_.ask_about(term[0]);
    const Override deeper(depth_, depth_ + 1);
    const Expected type = infer_kind(term);
    if (!judging_) return type;
    const_cast<Term&>(term).expected = type.bound_shape();  // The program is still being made.
    if (term.op == TermKind::comparison && term.comparator() <= Comparator::not_equal) {
      unknown_.note_equality(term[0], term[1], path_);
      unknown_.note_equality(term[1], term[0], path_);
    }
    return type;
  }

  // Mistakes

  /// A write may add a key to an event, or to a copy of a struct.
  void judge_event_write(const PropertyWrite& write) {
    const Expected event = Expected::of(shapes_, event_);
    if (is_misspelt_field(shapes_, event, write.steps.front()))
      unknown_.note_use(event, {write.steps.front(), "event", write.place, path_});
  }

  void judge_path(const PropertyWrite& write) {
    Expected type = type_of(*write.variable);
    facts_of(*write.variable).is_taken_apart = true;
    std::string_view name = write.variable->name;
    for (std::size_t i = 0; i < write.steps.size(); name = write.steps[i++]) {
      const bool is_computed = !write.keys.empty() && write.keys[i] != nullptr;
      if (!is_computed) unknown_.note_use(type, {write.steps[i], name, write.place, path_});
      type = is_computed ? item_of(shapes_, type) : member_of(shapes_, type, write.steps[i]);
    }
  }

  void judge(const CompiledNode& node) {
    path_ = node.path;
    list_of_each_ = node.kind == NodeKind::each ? node.term : nullptr;
    node.each_term([this](const Term& term) { infer(term); });
    list_of_each_ = nullptr;
    for (const PropertyWrite& write : node.writes) {
      if (write.variable != nullptr && !write.steps.empty()) judge_path(write);
      if (write.root == Root::event && !write.steps.empty() && write.keys.empty()) judge_event_write(write);
    }
  }

  void judge(std::initializer_list<const Term*> terms, const Path* path) {
    path_ = path;
    for (const Term* term : terms) {
      if (term != nullptr) infer(*term);
    }
  }

  void judge(const CompiledBlock& block) {
    judge({block.given_options, block.default_options}, block.path);
    for (const CompiledVariable& variable : block.variables) judge({variable.first.value}, block.path);
    for (const CompiledModifier& modifier : block.modifiers) judge({modifier.apply}, block.path);
    if (block.parent != nullptr) return;
    for (const CompiledAttribute& each : program_.attributes)
      judge({each.base, each.min, each.max}, each.changed->where.path);
    for (const CompiledTransition* each : program_.transitions) {
      const Override event(event_, struct_of_event(each->written->text(Key::on)));
      judge({each->guard, each->when, each->computed_after}, each->path);
    }
  }

  static constexpr const Block* any_behavior = nullptr;  // Of an `attach` whose name is computed.
  static constexpr std::size_t most_depth = 64;
  static constexpr std::uint32_t most_rounds = 16;

  const CompiledProgram& program_;
  const Shapes& shapes_;
  std::deque<Facts> all_facts_;
  std::unordered_map<const CompiledVariable*, Facts*> variables_;
  std::map<std::pair<const Block*, std::string_view>, Facts*> options_;
  std::unordered_map<const void*, Expected> outputs_;
  std::unordered_map<const void*, Expected> locals_;
  std::set<std::string_view> changed_in_events_;
  std::set<std::pair<const Term*, ShapeId>> judged_;
  UnknownMembers unknown_{shapes_};
  std::uint32_t round_ = 0;
  std::size_t depth_ = 0;
  bool has_changed_ = false;
  bool judging_ = false;  // The variables' types are settled.
  // The present place
  ShapeId event_ = no_shape;
  const Path* path_ = nullptr;
  const Term* list_of_each_ = nullptr;
};

}  // namespace

void infer_types(CompiledProgram& program, Report& report) { Inference(program).run(report); }

}  // namespace sutra::detail
