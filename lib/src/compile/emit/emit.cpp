// Which routines a program has.
#include "compile/emit/emit.hpp"

#include "compile/emit/blocks.hpp"
#include "compile/emit/expressions.hpp"
#include "compile/emit/nodes.hpp"
#include "program/walk.hpp"
#include "runtime/agent/options.hpp"
#include "runtime/instructions/interpreter.hpp"

namespace sutra::detail {
namespace {

/// `emit(yes, no)` decides. It succeeds or fails, or after a run-time error gives `running`.
template <class F>
Routine test_routine(RoutineBuilder out, F emit) {
  const Label yes = out.label();
  const Label no = out.label();
  const Label failed = out.on_error = out.label();
  emit(out, yes, no);
  for (const auto& [label, status] : {std::pair(yes, succeeded), {no, 0}, {failed, is_running}}) {
    out.bind(label);
    out.end(status);
  }
  return out.finish();
}

/// It gives the register that `emit` does.
template <class F>
Routine value_routine(RoutineBuilder builder, F emit) {
  return test_routine(std::move(builder), [&](RoutineBuilder& out, Label yes, Label) {
    out.add({.op = Opcode::give, .a = emit(out)});
    // A point is in the frame, which must then outlast the routine.
    if (out.temporaries_in_use() > 0) out.need_scratch();
    out.jump(yes);
  });
}

Routine shared(Routine routine) {
  routine.shared = true;
  return routine;
}

class ProgramEmitter {
 public:
  ProgramEmitter(const CompiledProgram& program, Bytecode& code, bool traced)
      : program_(program),
        root_(program.root),
        code_(code),
        emission_{program, code, traced, program.bindings.shapes.has_getters()} {
    code.blocks.resize(program.blocks.size());
    code.transitions.resize(program.transitions.size());
    code.attributes.resize(program.attributes.size());
    code.modifiers.resize(program.modifiers.size());
    emission_.attribute_is_small.resize(program.attributes.size());
  }

  void emit() {
    std::vector<const CompiledBlock*> tops{&root_};
    for (const CompiledBlock& behavior : program_.attachable) tops.push_back(&behavior);
    code_.tick = root_tick();
    auto visit = [this](const CompiledBlock& block) { own_routines(block); };
    for (const CompiledBlock* top : tops) {
      if (top != &root_) code_.blocks[top->index].lists[Phase::tree] = tick(*top, Phase::tree);
      if (!program_.plain) code_.blocks[top->index].lists[Phase::fixed] = tick(*top, Phase::fixed);
      each_block(*top, visit);
    }
    emit_handlers(emission_, tops);
    attributes();
    while (!emission_.cleanups.empty()) {
      const Cleanup cleanup = emission_.cleanups.back();
      emission_.cleanups.pop_back();
      RoutineBuilder out = inside(*cleanup.inside);
      emit_cleanup(out, cleanup);
      code_.cleanups[cleanup.node] = out.finish();
    }
    while (!emission_.unwritten.empty()) {
      const Term* named = emission_.unwritten.back().first;
      Routine* routine = emission_.unwritten.back().second;
      emission_.unwritten.pop_back();
      code_.conditions.emplace_back(named->text, routine);
      *routine = shared(test_routine(anywhere(), [named](RoutineBuilder& out, Label yes, Label no) {
        emit_condition(out, (*named)[0], yes, no);
      }));
    }
  }

 private:
  RoutineBuilder anywhere() { return {emission_, nullptr, nullptr}; }
  RoutineBuilder inside(const CompiledBlock& block) { return {emission_, block.top, &block}; }
  /// For what runs before the block is active.
  RoutineBuilder before(const CompiledBlock& block) { return {emission_, block.top, nullptr}; }

  Routine root_tick() {
    RoutineBuilder out = inside(root_);
    const auto is_json = [](const TypeInfo* type) { return type->kind == TypeKind::json; };
    if (const SubjectTypes& types = program_.bindings.types; is_json(types.entity) || is_json(types.game))
      out.add({.op = Opcode::begin_json, .kind = as_kind(is_json(types.entity))});
    emit_whole_tick(out);
    return out.finish();
  }

  Routine tick(const CompiledBlock& top, Phase phase) {
    RoutineBuilder out = inside(top);
    emit_tick(out, top, phase);
    out.end();
    return out.finish();
  }

  Routine hook(const CompiledBlock& block, Phase phase) {
    if (block.lists[phase].empty()) return {};
    return test_routine(inside(block), [&](RoutineBuilder& out, Label yes, Label) {
      emit_list(out, block.lists[phase], Outcomes::ignored(yes));
    });
  }

  Routine options(const CompiledBlock& block, const Term* term) {
    if (term == nullptr || term->is_constant()) return {};
    return value_routine(before(block), [&](RoutineBuilder& out) {
      out.begin_values(block.path);
      return emit_frozen(out, *term);
    });
  }

  Routine variables(const CompiledBlock& block) {
    RoutineBuilder out = inside(block);
    for (const CompiledVariable& variable : block.variables) {
      const Label next = out.label();
      const Label failed = out.on_error = out.label();
      emit_beginning(out, variable, block.path, true);
      out.jump(next);
      // A variable whose first value failed gets a blank one, or it would begin again after a restore.
      out.bind(failed);
      CompiledVariable* blank = code_.arena.make(variable);
      blank->first.value = code_.arena.make(Term{.value = blank_value(variable.type)});
      out.on_error = next;
      emit_beginning(out, *blank, block.path, false);
      out.bind(next);
    }
    out.end();
    return out.finish();
  }

  Routine fill_gaps(const CompiledBlock& block) {
    RoutineBuilder out = before(block);
    for (const PropertyWrite& write : block.defaults) {
      const Label lacks = out.label();
      const Label next = out.on_error = out.label();
      out.test({.op = Opcode::lacks_field, .k = address_bits(write)}, lacks, next);
      out.bind(lacks);
      out.begin_values(block.path);
      emit_writes(out, {&write, 1}, next);
      out.bind(next);
    }
    out.end();
    return out.finish();
  }

  SUTRA_NOINLINE void own_routines(const CompiledBlock& block) {
    BlockCode& code = code_.blocks[block.index];
    for (const Phase phase : {Phase::enter, Phase::exit}) code.lists[phase] = hook(block, phase);
    if (!block.variables.empty()) code.variables = variables(block);
    code.given_options = options(block, block.given_options);
    if (block.native != nullptr) code.default_options = options(block, block.default_options);
    if (block.has_gaps_to_fill && !block.defaults.empty()) code.fill_gaps = fill_gaps(block);
    for (std::size_t i = 0; i < block.defaults.size() && !block.is_state() && !emission_.traced; ++i) {
      code.write_default.push_back(test_routine(before(block), [&](RoutineBuilder& out, Label yes, Label) {
        out.begin_values(nullptr);
        emit_writes(out, block.defaults.subspan(i, 1), yes);
      }));
    }
    for (const CompiledModifier& modifier : block.modifiers) {
      if (program_.attributes[modifier.attribute].listed) code_.modifiers[modifier.index] = modifier_code(modifier);
    }
    for (const CompiledHandler& handler : block.handlers) {
      if (handler.transition == nullptr) continue;
      code_.transitions[handler.transition->index].actions =
          test_routine(inside(block), [&](RoutineBuilder& out, Label yes, Label) {
            out.probe(ProbeKind::handling, &handler);
            emit_list(out, handler.nodes, Outcomes::ignored(yes));
          });
    }
    transitions(block);
  }

  ModifierCode modifier_code(const CompiledModifier& modifier) {
    const Routine routine = shared(value_routine(anywhere(), [&](RoutineBuilder& out) {
      return emit_modifier(out, modifier, out.compute(out.next_free(), {.op = Opcode::take}),
                           without({}, ValueType::missing));
    }));
    const Term& apply = *modifier.apply;
    if (apply.op != TermKind::arithmetic || apply[0].op != TermKind::local) return {routine};
    if (apply[1].op == TermKind::option) return {routine, &apply[1], apply.arithmetic(), option_word(apply[1])};
    return apply[1].is_constant() ? ModifierCode{routine, &apply[1], apply.arithmetic()} : ModifierCode{routine};
  }

  void transitions(const CompiledBlock& machine) {
    const bool apart = keeps_transitions_apart(machine);
    std::set<const CompiledTransition*> done;
    for (const CompiledBlock& state : machine.states) {
      for (const CompiledTransition* each : state.transitions) {
        if (done.insert(each).second) transition(*each, apart);
      }
    }
  }

  void transition(const CompiledTransition& each, bool apart) {
    TransitionCode& code = code_.transitions[each.index];
    if (each.guard != nullptr || emission_.traced)
      code.allows = test_routine(inside(*each.machine), [&](RoutineBuilder& out, Label yes, Label no) {
        emit_guard(out, each, nullptr, yes, no);
      });
    if (apart && each.is_triggered())
      code.is_due = test_routine(inside(*each.machine),
                                 [&](RoutineBuilder& out, Label yes, Label no) { emit_is_due(out, each, yes, no); });
    if (each.computed_after == nullptr) return;
    code.after = value_routine(inside(*each.machine), [&](RoutineBuilder& out) {
      out.begin_values(each.path);
      return emit_measure(out, *each.computed_after, false);
    });
  }

  void attributes() {
    for (std::size_t i = 0; i < program_.attributes.size(); ++i) {
      const CompiledAttribute& attribute = program_.attributes[i];
      AttributeCode& code = code_.attributes[i];
      code.value =
          shared(value_routine(before(root_), [&](RoutineBuilder& out) { return emit_resolving(out, attribute); }));
      if (attribute.derived)
        code.base =
            shared(value_routine(before(root_), [&](RoutineBuilder& out) { return emit_value(out, *attribute.base); }));
      for (const Term* term : {attribute.base, attribute.min, attribute.max})
        code.weight += term != nullptr ? term->weight : 0;
      for (const CompiledModifier* modifier : attribute.modifiers) code.weight += modifier->apply->weight;
    }
    if (program_.attributes.empty()) return;
    RoutineBuilder out = inside(root_);
    emit_announcing(out);
    out.end();
    code_.announce = out.finish();
  }

  const CompiledProgram& program_;
  const CompiledBlock& root_;
  Bytecode& code_;
  Emission emission_;
};

}  // namespace

void emit_program(const CompiledProgram& program, Bytecode& code, bool traced) {
  ProgramEmitter(program, code, traced).emit();
}

std::optional<Cell> evaluate_constant(const CompiledProgram& program, const Term& term, Arena& into) {
  Bytecode code;
  Emission emission{program, code};
  const Routine routine =
      value_routine({emission, nullptr, nullptr}, [&](RoutineBuilder& out) { return emit_answer(out, term); });
  EventSink unheard;
  Run run(unheard);
  run.program = &program;
  run.code = &code;
  if (execute_for_value(run, routine) != success) return std::nullopt;
  return Access(program.bindings.shapes, into).freeze(run.value);
}

}  // namespace sutra::detail
