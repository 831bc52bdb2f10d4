// Every limit of the library. Going past one gives a diagnostic, never a crash.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sutra::limits {

/// One JSON document. Positions in it are 32 bits wide, and its parsed form is several times its size.
inline constexpr std::size_t file_bytes = std::size_t{128} << 20U;

/// Levels of nodes, of conditions, of a value, of files. Each level costs stack, and consoles have little.
inline constexpr std::size_t depth = 256;

/// Levels of JSON brackets. A level of nodes takes two, and its data needs some more.
inline constexpr std::size_t json_depth = 600;

/// Nodes and blocks once every subtree and behavior is written out where it is used.
inline constexpr std::size_t nodes = 2'000'000;

/// Comparisons, operators and values once every named condition is written out. It bounds the work of a tick.
inline constexpr std::size_t terms = 20'000'000;

/// Subtrees, behaviors and states, counting a file once for each place that names it.
inline constexpr std::size_t scopes = 250'000;

/// The text of one expression.
inline constexpr std::size_t expression_bytes = 65'536;

/// A value that a tick computes: its text, plus 16 bytes an item. It stops a value that doubles on every tick.
inline constexpr std::size_t value_bytes = std::size_t{4} << 20U;

/// What one variable holds, counted the same way. An agent keeps that much for as long as it lives, and saves it.
inline constexpr std::size_t variable_bytes = std::size_t{1} << 20U;

/// The steps of one tick, or of any other call on one entity: list items visited or copied, rounds of an `each`, and
/// the terms of attributes. Nested loops multiply them, and this many take a fraction of a second.
inline constexpr std::size_t loop_items = 10'000'000;

/// Ticks in a row on which a task may halt a later branch and end at once. That branch starts again each time, so it
/// has then got nowhere for a second of a usual game.
inline constexpr std::uint32_t interruptions = 60;

/// Children of a node with `weights`. Drawing their order takes quadratic time.
inline constexpr std::size_t weighted_children = 1024;

/// The state of a C++ task, which every agent makes room for.
inline constexpr std::size_t task_state_bytes = 256;
/// The largest struct that is copied with its unbound members. A larger one is most likely a whole entity or level.
inline constexpr std::size_t whole_struct_bytes = 4096;

/// Queue entries that each cause the next, and all the entries of one call. They stop rules that never settle.
inline constexpr std::size_t queue_chain = 64;
inline constexpr std::size_t queue_entries = 4096;
/// The computed data of all those entries.
inline constexpr std::size_t queue_bytes = std::size_t{32} << 20U;

/// Calls into one set of rules, each from a callback of the last. It stops a listener that ticks without end.
inline constexpr std::size_t nested_calls = 32;

/// Attributes that are each derived from the next. Reading one nests a whole expression for each.
inline constexpr std::size_t attribute_depth = 32;

/// Errors, and warnings, in one result. Nobody reads more, and each costs a search for the nearest spelling.
inline constexpr std::size_t diagnostics = 200;

}  // namespace sutra::limits
