// Each event has a routine of its own, which visits only the blocks that have a handler for it.
#include <algorithm>

#include "compile/emit/blocks.hpp"
#include "compile/emit/nodes.hpp"
#include "program/walk.hpp"

namespace sutra::detail {
namespace {

/// Who hears one event under one top block.
struct Hearers {
  struct Block {
    std::vector<const CompiledHandler*> handlers;
    std::vector<const CompiledBlock*> inner;  // Its behaviors and then its states, where they or any in them hear it.
  };

  std::map<const CompiledBlock*, Block> blocks;
};

std::map<Channel, Hearers> find_hearers(const CompiledBlock& top) {
  std::map<Channel, Hearers> all;
  auto visit = [&](const CompiledBlock& block) {
    for (const CompiledHandler& handler : block.handlers) {
      if (handler.transition != nullptr) continue;
      auto& blocks = all[handler.event].blocks;
      bool is_new = !blocks.contains(&block);
      blocks[&block].handlers.push_back(&handler);
      for (const CompiledBlock* inner = &block; is_new && inner != &top; inner = inner->parent) {
        is_new = !blocks.contains(inner->parent);
        blocks[inner->parent].inner.push_back(inner);
      }
    }
  };
  each_block(top, visit);
  return all;
}

bool may_consume(const CompiledHandler& handler) {
  bool found = handler.native;
  auto visit = [&found](const CompiledNode& node) { found = found || node.kind == NodeKind::consume; };
  each_compiled_node(handler.nodes, visit);
  return found;
}

class OfferEmitter {
 public:
  OfferEmitter(RoutineBuilder& out, Channel event, const Hearers& hearers, bool attached_may_hear)
      : out_(out), event_(event), hearers_(hearers), attached_may_hear_(attached_may_hear), done_(out.label()) {}

  void emit(const CompiledBlock& top) {
    offer(top);
    out_.bind(done_);
    out_.end();
  }

 private:
  void offer(const CompiledBlock& block) {
    static const Hearers::Block nobody;
    const auto found = hearers_.blocks.find(&block);
    const Hearers::Block& here = found != hearers_.blocks.end() ? found->second : nobody;
    const Override inside(out_.inside, &block);
    const Label end = out_.label();
    bool own_turn_had = false;
    for (const CompiledBlock* inner : here.inner) {
      if (inner->is_state() && !std::exchange(own_turn_had, true)) own_turn(block, here);
      const Label next = skip_unless_active(*inner);
      offer(*inner);
      out_.jump(inner->is_state() ? end : next);
      out_.bind(next);
    }
    if (!own_turn_had) own_turn(block, here);
    out_.bind(end);
  }

  SUTRA_NOINLINE Label skip_unless_active(const CompiledBlock& block) {
    const Label active = out_.label();
    const Label next = out_.label();
    if (block.is_state())
      out_.test({.op = Opcode::word_is, .a = block.parent->machine_word + words::state, .b = block.state_index() + 1},
                active, next);
    else
      out_.test({.op = Opcode::is_active, .a = block.word}, active, next);
    out_.bind(active);
    return next;
  }

  SUTRA_NOINLINE void own_turn(const CompiledBlock& block, const Hearers::Block& here) {
    if (block.parent == nullptr && attached_may_hear_) {
      const Label next = out_.label();
      out_.forget_distances();
      out_.test({.op = Opcode::offer_attached, .a = event_}, done_, next);
      out_.bind(next);
    }
    for (const CompiledHandler* handler : here.handlers) {
      const Label next = out_.label();
      out_.probe(ProbeKind::handling, handler);
      if (handler->native) {
        out_.add({.op = Opcode::call_behavior,
                  .kind = as_kind(Hook::event),
                  .a = static_cast<std::uint32_t>(handler - block.handlers.data()),
                  .k = address_bits(block)});
        out_.forget_distances();
      } else {
        emit_list(out_, handler->nodes, Outcomes::ignored(next));
      }
      out_.bind(next);
    }
    if (std::none_of(here.handlers.begin(), here.handlers.end(), [](const auto* each) { return may_consume(*each); }))
      return;
    const Label next = out_.label();
    out_.test({.op = Opcode::is_consumed}, done_, next);
    out_.bind(next);
  }

  RoutineBuilder& out_;
  Channel event_;
  const Hearers& hearers_;
  bool attached_may_hear_;
  Label done_;
};

Routine emit_offer(Emission& emission, const CompiledBlock& top, Channel event, const Hearers& hearers,
                   bool attached_may_hear) {
  RoutineBuilder out(emission, &top, &top);
  OfferEmitter(out, event, hearers, attached_may_hear).emit(top);
  return out.finish();
}

}  // namespace

void emit_handlers(Emission& emission, std::span<const CompiledBlock* const> tops) {
  const CompiledBlock& root = emission.program.root;
  std::map<Channel, Hearers> of_root = find_hearers(root);
  std::set<Channel> of_attached;
  for (const CompiledBlock* top : tops) {
    if (top == &root) continue;
    for (const auto& [event, hearers] : find_hearers(*top)) {
      emission.code.blocks[top->index].handlers.push_back(
          {.event = event, .offer = emit_offer(emission, *top, event, hearers, false)});
      of_attached.insert(event);
      of_root[event];
    }
  }
  std::set<Channel> moving;
  for (const CompiledTransition* transition : emission.program.transitions) {
    if (transition->on) of_root[*moving.insert(*transition->on).first];
  }
  std::map<Channel, std::vector<Waiter>> waiters;
  each_block(emission.program, [&](const CompiledBlock& block) {
    auto visit = [&](const CompiledNode& node) {
      if (node.kind != NodeKind::await) return;
      waiters[node.event].push_back({&node, &block});
      of_root[*moving.insert(node.event).first];
    };
    each_own_list(block, [&visit](CompiledNodes nodes) { each_compiled_node(nodes, visit); });
  });
  std::vector<HandlerCode>& handlers = emission.code.blocks[root.index].handlers;
  for (const auto& [event, hearers] : of_root) {
    const bool heard = !hearers.blocks.empty() || of_attached.contains(event);
    handlers.push_back({event, moving.contains(event),
                        heard ? emit_offer(emission, root, event, hearers, of_attached.contains(event)) : Routine(),
                        std::move(waiters[event])});
  }
  emission.code.events.resize(handlers.empty() ? 0 : handlers.back().event + 1);
  for (const HandlerCode& handler : handlers) emission.code.events[handler.event] = &handler;
}

}  // namespace sutra::detail
