#include "runtime/run.hpp"

#include "base/text.hpp"
#include "runtime/batch/buffer.hpp"
#include "value/nothing.hpp"

namespace sutra::detail {

std::string Lacking::cause() const {
  const std::string_view name = nothing.tag == Tag::missing && nothing.size > 0 ? nothing.text() : term->text;
  return cat(name.empty() ? "a value" : in_quotes(name), comes_of_null(nothing) ? " is null" : " is missing");
}

bool Run::refuse_work(SourcePos place) {
  fail(place,
       cat("this tick takes more than the limit of ", grouped(limits::loop_items), " steps over lists and attributes"),
       "nest fewer loops, spread the work over several ticks, or let the game do it");
  return false;
}

void Run::report(Diagnostic diagnostic) {
  if (observer != nullptr) observer->failed(diagnostic);
  json.forget();
  if (sink->error) sink->error(std::move(diagnostic));
}

Cell Run::fail(SourcePos place, std::string_view message, std::string_view fix) {
  failed = true;
  RowErrors* const of_batch = sink->buffer != nullptr && observer == nullptr ? &sink->buffer->errors : nullptr;
  if (!sink->error || (of_batch != nullptr && of_batch->repeats(sink->row, {place, path}, fix))) return {};
  report(make_diagnostic({place, path}, std::string(message), std::string(fix)));
  if (of_batch != nullptr) of_batch->place_last({place, path});
  return {};
}

}  // namespace sutra::detail
