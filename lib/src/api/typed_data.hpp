// An action's data as a listener's own struct. Each site has one such struct, made when the rules take over: with fixed
// data it is filled once, and with computed numbers each goes straight to its offset.
#pragma once

#include "base/inside.hpp"
#include "compile/fractions.hpp"
#include "program/program.hpp"

namespace sutra::detail {

class TypedData {
 public:
  /// Reports data that cannot fit, whatever is computed.
  static void check(const EventSite& site, const TypeInfo& type, const Shapes& shapes, Fractions& fractions,
                    Report& report);
  /// The sites of one channel, in their order.
  void prepare(const EventSite& site, const TypeInfo& type, const Shapes& shapes);

  /// The struct for the event, if it takes no more than storing some numbers. Until the end of the call that it is
  /// for, `in_call` must be set.
  [[nodiscard]] SUTRA_INLINE const void* at_hand(const Event& event) const {
    const Prepared* prepared = find(Inside::site(event));
    if (prepared == nullptr) return nullptr;
    const Cell data = Inside::cell(event.data());
    if (prepared->numbers.empty()) return data.bits == prepared->site->data.bits ? prepared->object : nullptr;
    if (in_call) return nullptr;
    for (const Number& number : prepared->numbers) {
      const Cell& value = members_of(data)[number.member].value;
      if (!store_usual_number(number.kind, at_offset(prepared->object, number.offset), value)) return nullptr;
    }
    return prepared->object;
  }

  /// For any event. Calls `use(data)`, or `refuse(diagnostic)` if the event's data does not fit.
  template <class Use, class Refuse>
  void with(const Event& event, const TypeInfo& type, const Shapes& shapes, Use use, Refuse refuse) {
    const EventSite& site = Inside::site(event);
    const Cell data = Inside::cell(event.data());
    const Prepared* prepared = find(site);
    // The site's own struct keeps its strings' memory from one event to the next.
    void* own = prepared != nullptr && site.computed != nullptr && !in_call ? prepared->object : nullptr;
    const Override using_own(in_call, true);
    if (own != nullptr && store_numbers(*prepared, data)) return use(own);
    convert(site, data, own, type, shapes, use, refuse);
  }

  bool in_call = false;  // A listener may still be looking at one of the structs.

 private:
  /// Where a computed member of the data goes.
  struct Number {
    std::uint32_t member;
    std::uint32_t offset;
    TypeKind kind;
  };

  struct Prepared {
    const EventSite* site;
    void* object = nullptr;
    std::span<const Number> numbers{};  // Empty unless all that is computed goes to plain numeric fields.
  };

  [[nodiscard]] SUTRA_INLINE const Prepared* find(const EventSite& site) const {
    return site.rank < sites_.size() && sites_[site.rank].site == &site ? &sites_[site.rank] : nullptr;
  }

  static bool store_numbers(const Prepared& prepared, Cell data) {
    for (const Number& number : prepared.numbers) {
      if (!quick_store(number.kind, at_offset(prepared.object, number.offset), members_of(data)[number.member].value))
        return false;
    }
    return !prepared.numbers.empty();
  }

  template <class Use, class Refuse>
  SUTRA_NOINLINE static void convert(const EventSite& site, Cell data, void* object, const TypeInfo& type,
                                     const Shapes& shapes, Use use, Refuse refuse) {
    alignas(16) std::array<std::byte, 512> stack;  // Written before it is read.
    Arena scratch(stack.data(), stack.size());
    const Access access(shapes, scratch);
    const ShapeId shape = shapes.id_of(&type);
    if (const Refusal refusal = access.check(shape, data, Coverage::all); !refusal.empty())
      return refuse(misfit(site, refusal));
    if (object == nullptr) object = access.construct(type);
    access.assign(shape, object, data);
    use(object);
  }

  static Diagnostic misfit(const EventSite& site, const Refusal& refusal);

  std::vector<Prepared> sites_;
  std::unique_ptr<Arena> arena_ = std::make_unique<Arena>();
};

}  // namespace sutra::detail
