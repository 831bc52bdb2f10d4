#include "runtime/run.hpp"

namespace sutra::detail {

void Run::report(Diagnostic diagnostic) {
  if (observer != nullptr) observer->failed(diagnostic);
  json.forget();
  if (sink->error) sink->error(std::move(diagnostic));
}

Cell Run::fail(SourcePos place, std::string_view message, std::string_view fix) {
  failed = true;
  if (sink->error) report(make_diagnostic({place, path}, std::string(message), std::string(fix)));
  return {};
}

}  // namespace sutra::detail
