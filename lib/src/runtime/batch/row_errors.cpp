#include "runtime/batch/row_errors.hpp"

#include <algorithm>
#include <sutra/limits.hpp>

namespace sutra::detail {
namespace {

/// A message may quote a value, which differs from row to row.
bool same_mistake(const Diagnostic& a, const Diagnostic& b) {
  return a.line == b.line && a.column == b.column && a.file == b.file && a.path == b.path && a.fix == b.fix &&
         (a.line > 0 || !a.path.empty() || a.message == b.message);
}

}  // namespace

bool RowErrors::repeats(std::uint32_t row, Where at, std::string_view fix) {
  const auto found = std::find_if(known_.begin(), known_.end(), [&](const Known& each) {
    return each.at && each.at->path == at.path && each.at->place.source == at.place.source &&
           each.at->place.offset == at.place.offset && each.error.fix == fix;
  });
  if (found != known_.end()) found->count(row);
  return found != known_.end();
}

void RowErrors::place_last(Where at) {
  if (last_ < known_.size()) known_[last_].at = at;
}

void RowErrors::add(std::uint32_t row, Diagnostic error) {
  const auto found =
      std::find_if(known_.begin(), known_.end(), [&](const Known& each) { return same_mistake(each.error, error); });
  last_ = static_cast<std::size_t>(found - known_.begin());
  if (found != known_.end()) return found->count(row);
  // One more than the limit is kept, so that the result can say that there were more.
  const auto is_as_grave = [&error](const Known& each) { return each.error.severity == error.severity; };
  if (static_cast<std::size_t>(std::count_if(known_.begin(), known_.end(), is_as_grave)) > limits::diagnostics) return;
  error.row = row;
  error.rows = 1;
  known_.push_back({std::move(error), row});
}

Diagnostics RowErrors::take() {
  if (known_.empty()) return {};
  Report report;
  for (Known& each : known_) report.add(std::move(each.error));
  known_.clear();
  return report.take();
}

}  // namespace sutra::detail
