// Fields against constants.
#pragma once

#include "runtime/instructions/body.hpp"
#include "runtime/instructions/interpreter.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {

SUTRA_BODY(range) { return Exit::by_test(range_in(i, 0).margin(f.entity + i.a) >= 0); }
SUTRA_BODY(ranges) { return Exit::by_test(ranges_hold(i, f.entity)); }
SUTRA_BODY(range_at) { return Exit::by_test(range_in(i, 0).margin(f.r.field(i.b, i.a)) >= 0); }
SUTRA_BODY(short_range) { return Exit::by_test(range_in(i, 0).holds_of_short(f.r.field(i.b, i.a), i.kind)); }

SUTRA_BODY(wide_range) {
  return Exit::by_test(i.operand<KeyRange>().holds(wide_key(i.kind_as<TypeKind>(), f.r.field(i.b, i.a))));
}

SUTRA_BODY(text_is) {
  return Exit::by_test(*static_cast<const std::string*>(f.r.field(i.b, i.a)) == subject<Term>(f, i).value.text());
}

SUTRA_INLINE bool has_json_key(Run& run, std::uint32_t slot) {
  if (run.json.has_key(slot)) return true;
  const JsonKey& key = run.code->json_keys[slot];
  return run.json.find_key(run, key, run.base(key.read->root));
}

/// How far a key is past its range. Two of these can be joined by `|`, so that there is one branch.
SUTRA_INLINE std::uint64_t past_range(std::uint64_t key, KeyRange range) {
  return std::max(key - range.low, range.span) - range.span;
}

SUTRA_BODY(json_ranges) {
  if (!has_json_key(f.run, i.a) || !has_json_key(f.run, i.b)) {
    f.locate();
    return f.test_unless_failed(json_tests_hold(f.run, subject<JsonTests>(f, i)));
  }
  return Exit::by_test((past_range(f.run.json.key(i.a), i.operand<KeyRange>(0)) |
                        past_range(f.run.json.key(i.b), i.operand<KeyRange>(1))) == 0);
}

}  // namespace sutra::detail
