#!/bin/sh
# usage: tests/compare/compare.sh OLD_CHECKOUT NEW_CHECKOUT [FIRST_SEED COUNT]
# Builds this checkout's transcript against each one's lib/include and build/lib/libsutra.a, and compares what they
# print. Exits with 1 if that differs. CXX and CXXFLAGS choose the compiler, and SHOW how many seeds are shown.
set -eu

if [ $# -ne 2 ] && [ $# -ne 4 ]; then
  sed -n '2s/^# //p' "$0" >&2
  exit 2
fi
first=${3:-0}
count=${4:-1000}
tests=$(cd "$(dirname "$0")/.." && pwd)
cache=$tests/../build/compare
compiler="${CXX:-c++} -std=c++20 -ffp-contract=off ${CXXFLAGS:--O1}"

# Writes the transcript of the checkout $1 to $cache/$2.txt.
transcribe() {
  objects=
  for source in compare/transcript compare/fighter_player compare/random_edits compare/doctest_runtime unit/random_rules \
    unit/random_expressions unit/fighter unit/computed_rules unit/computed_blocks compare/phrases \
    compare/village compare/village_bindings compare/village_expressions compare/village_player compare/village_rules; do
    # An object is named after its preprocessed text, so checkouts with the same headers share it.
    key=$({ echo "$compiler" && $compiler -I"$1/lib/include" -I"$tests/support" -E -P "$tests/$source.cpp"; } | cksum)
    object=$cache/${source#*/}-${key%% *}.o
    [ -f "$object" ] || $compiler -I"$1/lib/include" -I"$tests/support" -c "$tests/$source.cpp" -o "$object"
    objects="$objects $object"
  done
  # shellcheck disable=SC2086
  $compiler $objects "$1/build/lib/libsutra.a" -pthread -o "$cache/$2"
  "$cache/$2" "$first" "$count" >"$cache/$2.txt" || {
    echo "$1 ended early, at $(grep -a '^seed ' "$cache/$2.txt" | tail -n 1)"
    ended_early=1
  }
}

mkdir -p "$cache"
ended_early=0
transcribe "$1" old
transcribe "$2" new
if cmp -s "$cache/old.txt" "$cache/new.txt"; then
  [ "$ended_early" = 0 ] || exit 1
  echo "the same: $count seeds, $(wc -l <"$cache/old.txt") lines"
else
  python3 "$tests/compare/differences.py" "$cache/old.txt" "$cache/new.txt" "${SHOW:-3}"
  exit 1
fi
