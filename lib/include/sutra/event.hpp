#pragma once

#include <string>
#include <sutra/detail/program_ref.hpp>
#include <sutra/status.hpp>
#include <sutra/value.hpp>
#include <vector>

namespace sutra {

/// The node that an event or a callback comes from. Valid during that call.
class NodeRef {
 public:
  explicit NodeRef(const detail::EventSite& site) : site_(&site) {}

  /// Such as `tree[0].then[1]`. It is built on request.
  [[nodiscard]] std::string path() const;
  /// The node's `id`, or empty.
  [[nodiscard]] std::string_view id() const;

 private:
  const detail::EventSite* site_;
};

/// What a tick has found, for a caller that passes one to `tick`. Reuse it, and it stops allocating.
/// The names are valid until the rules change.
class TickReport {
 public:
  /// The named conditions that were asked and held, each once, in the order asked.
  [[nodiscard]] const std::vector<std::string_view>& conditions() const { return conditions_; }
  /// The actions that fired, in order.
  [[nodiscard]] const std::vector<std::string_view>& actions() const { return actions_; }

  [[nodiscard]] bool held(std::string_view condition) const;
  [[nodiscard]] bool fired(std::string_view action) const;

 private:
  friend struct detail::Inside;
  std::vector<std::string_view> conditions_;
  std::vector<std::string_view> actions_;
  detail::ProgramRef old_rules_;  // After a reload, the names in the exit hooks that ran are theirs.
};

/// What a listener is told. It, and all that it gives by view, is valid until the listener returns.
class Event {
 public:
  Event(const detail::EventSite& site, const detail::Cell& data, const void* entity, const TickReport* report = nullptr)
      : site_(&site), data_(&data), entity_(entity), report_(report) {}

  [[nodiscard]] EventKind kind() const;
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] NodeRef node() const { return NodeRef(*site_); }

  /// The action's data, with computed values filled in. Reading it allocates nothing.
  [[nodiscard]] Value data() const { return Value(*data_, site_); }

  /// The entity's fields with the data laid over them, built on request. The caller includes <nlohmann/json.hpp>.
  SUTRA_JSON_LAYOUT [[nodiscard]] nlohmann::json payload() const;

  /// What has held and fired so far in this tick; null unless `tick` was given a report.
  [[nodiscard]] const TickReport* report() const { return report_; }

 private:
  friend struct detail::Inside;
  const detail::EventSite* site_;
  const detail::Cell* data_;
  const void* entity_;
  const TickReport* report_;
};

}  // namespace sutra
