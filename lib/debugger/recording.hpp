// A trace as the editor reads it: a piece at a time, with each call's values, and each item's place in its file.
#pragma once

#include "tools/trace/trace.hpp"

namespace sutra::detail {

/// JSON with the calls after the one with this serial, as a trace file has them. `rules` has, by their serials, those
/// versions that are new since then. `name_of` gives what the editor calls a file.
[[nodiscard]] std::string news_of(const TraceState& trace, std::uint64_t after,
                                  const Function<std::string(const std::string& path)>& name_of);

/// `question` has the `serial` of a call, and the `numbers` of the items that stand for one thing in a file. There are
/// no reasons if any of them ran.
[[nodiscard]] Literal answer_why(const TraceState& trace, const JsonText& question);

}  // namespace sutra::detail
