#include "persist/save_format.hpp"

#include <algorithm>
#include <sutra/version.hpp>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "language/nodes.hpp"
#include "value/cells.hpp"

namespace sutra::detail {
namespace {

enum class Contains : std::uint8_t {
  anything,
  flag,
  text,
  word,
  count,
  time,
  deadline,
  seconds,
  bits,
  result,
  kind,
  object,
  scalars,
  deadlines,
  texts,
  names,
  exact,
  block,
  blocks,
  nodes,
  handlers,
  variables,
  times,
  dropped
};

struct KeyRule {
  std::string_view key;
  Contains holds;
  bool needed = false;
};

using KeyRules = std::span<const KeyRule>;

// Versions 1 and 2 have "attributes", "options", "own" and a task's "state" as plain JSON.
constexpr auto save_rules = std::to_array<KeyRule>({
    {"version", Contains::word, true},
    {"time", Contains::time, true},
    {"ticks", Contains::count, true},
    {"dt", Contains::seconds, true},
    {"random", Contains::bits, true},
    {"stopped", Contains::flag},
    {"interrupted", Contains::flag},
    {"stopping", Contains::flag},
    {"root", Contains::block},
    {"attached", Contains::blocks},
    {"attributes", Contains::scalars},
    {"exactAttributes", Contains::exact},
    {"dropped", Contains::dropped},
    {"cooldowns", Contains::deadlines},
});

constexpr auto block_rules = std::to_array<KeyRule>({
    {"id", Contains::text},        {"name", Contains::text},           {"path", Contains::text},
    {"entry", Contains::word},     {"detached", Contains::flag},       {"native", Contains::flag},
    {"given", Contains::text},     {"until", Contains::deadline},      {"entered", Contains::time},
    {"options", Contains::object}, {"own", Contains::anything},        {"enter", Contains::nodes},
    {"tree", Contains::nodes},     {"fixed", Contains::nodes},         {"exit", Contains::nodes},
    {"on", Contains::handlers},    {"use", Contains::blocks},          {"state", Contains::block},
    {"after", Contains::times},    {"variables", Contains::variables}, {"history", Contains::texts},
    {"ended", Contains::result},   {"exactOptions", Contains::exact},  {"exactOwn", Contains::exact},
    {"dormant", Contains::blocks},
});

Contains contents_of(const StateField& field) {
  switch (field.holds) {
    case StateField::Holds::deadline:
    case StateField::Holds::due:
    case StateField::Holds::ready: return Contains::deadline;
    case StateField::Holds::duration: return Contains::time;
    case StateField::Holds::count:
    case StateField::Holds::result:
    case StateField::Holds::tally:
    case StateField::Holds::heard:
    case StateField::Holds::limit: break;
  }
  return Contains::word;
}

KeyRules node_rules() {
  static const std::vector<KeyRule> rules = [] {
    std::vector<KeyRule> all{
        {"kind", Contains::kind, true},  {"name", Contains::text},           {"id", Contains::text},
        {"if", Contains::text},          {"running", Contains::flag},        {"held", Contains::flag},
        {"current", Contains::flag},     {"turn", Contains::word},           {"result", Contains::result},
        {"finished", Contains::result},  {"state", Contains::anything},      {"children", Contains::nodes},
        {"else", Contains::nodes},       {"variables", Contains::variables}, {"outputs", Contains::exact},
        {"label", Contains::text},       {"content", Contains::text},        {"around", Contains::object},
        {"exactState", Contains::exact}, {"data", Contains::exact},          {"handle", Contains::flag},
        {"paused", Contains::flag}};
    for (const NodeDescriptor& kind : node_descriptors) {
      for (const StateField& field : kind.state) all.push_back({field.name, contents_of(field)});
    }
    return all;
  }();
  return rules;
}

constexpr auto time_rules = std::to_array<KeyRule>({{"to", Contains::text, true}, {"duration", Contains::time, true}});

constexpr auto dropped_rules = std::to_array<KeyRule>({{"name", Contains::text, true},
                                                       {"id", Contains::text},
                                                       {"data", Contains::exact},
                                                       {"exactState", Contains::exact}});

constexpr auto exact_rules = std::to_array<KeyRule>({{"value", Contains::anything, true},
                                                     {"kinds", Contains::text},
                                                     {"parts", Contains::text},
                                                     {"bytes", Contains::flag},
                                                     {"handles", Contains::names},
                                                     {"any", Contains::flag}});

bool fits(const Syntax& value, Contains holds) {
  const auto up_to = [&value](std::int64_t most) {
    return value.is(Tag::integer) && value.cell.integer() >= 0 && value.cell.integer() <= most;
  };
  const auto items = value.items();
  const auto all_fit = [items](Contains each) {
    return std::all_of(items.begin(), items.end(), [each](const Syntax& item) { return fits(item, each); });
  };
  switch (holds) {
    case Contains::anything: return true;
    case Contains::flag: return value.is(Tag::boolean);
    case Contains::text: return value.is(Tag::string);
    case Contains::word: return up_to(UINT32_MAX);
    case Contains::count: return is_unsigned(value.cell);
    case Contains::time: return up_to(longest_time);
    case Contains::deadline: return up_to(2 * longest_time + 1);
    case Contains::seconds: return value.cell.is_number() && value.cell.to_double() >= 0;
    case Contains::bits:
      return value.is(Tag::string) && value.text().size() == 16 &&
             value.text().find_first_not_of("0123456789abcdef") == std::string_view::npos;
    case Contains::result: return value.is(Tag::string) && (value.text() == "success" || value.text() == "failure");
    case Contains::kind:
      return value.is(Tag::string) &&
             (value.text() == "list" ||
              std::any_of(node_descriptors.begin(), node_descriptors.end(),
                          [&](const NodeDescriptor& kind) { return !kind.word.empty() && kind.word == value.text(); }));
    case Contains::scalars:
      return value.is(Tag::object) &&
             std::all_of(items.begin(), items.end(), [](const Syntax& item) { return item.cell.tag < Tag::string; });
    case Contains::deadlines: return value.is(Tag::object) && all_fit(Contains::deadline);
    case Contains::texts: return value.is(Tag::object) && all_fit(Contains::text);
    case Contains::names: return value.is(Tag::list) && all_fit(Contains::text);
    case Contains::exact:
    case Contains::variables:
    case Contains::object:
    case Contains::block:
    case Contains::handlers: return value.is(Tag::object);
    case Contains::blocks:
    case Contains::nodes:
    case Contains::dropped:
    case Contains::times: break;
  }
  return value.is(Tag::list);
}

bool check_object(const JsonRef& object, KeyRules rules, Report& report);

/// Of the value, or of each of its items.
KeyRules rules_inside(Contains holds) {
  if (holds == Contains::exact || holds == Contains::variables) return exact_rules;
  if (holds == Contains::block || holds == Contains::blocks) return block_rules;
  if (holds == Contains::dropped) return dropped_rules;
  return holds == Contains::times ? KeyRules(time_rules) : node_rules();
}

bool check_inside(const JsonRef& value, Contains holds, Report& report) {
  if (holds < Contains::exact) return true;
  if (holds <= Contains::block) return check_object(value, rules_inside(holds), report);
  for (const Syntax& item : value->items()) {
    const JsonRef inner = value.with(item);
    if (holds == Contains::handlers ? !check_inside(inner, Contains::nodes, report)
                                    : !check_object(inner, rules_inside(holds), report))
      return false;
  }
  return true;
}

// These two are out of line, so that a deep save needs little stack for each level.
SUTRA_NOINLINE bool refuse_lack(const JsonRef& object, std::string_view key, Report& report) {
  report_damage(object, cat(in_quotes(key), " is missing"), report);
  return false;
}

SUTRA_NOINLINE bool refuse_member(const JsonRef& member, bool is_known, Report& report) {
  report_damage(member,
                cat(in_quotes(member->key), is_known ? cat(" cannot be ", describe(*member)) : " does not belong here"),
                report);
  return false;
}

bool check_object(const JsonRef& object, KeyRules rules, Report& report) {
  for (const KeyRule& rule : rules) {
    if (rule.needed && object->find(rule.key) == nullptr) return refuse_lack(object, rule.key, report);
  }
  for (const Syntax& member : object->items()) {
    const auto rule = std::find_if(rules.begin(), rules.end(),
                                   [&member](const KeyRule& each) { return same_key(each.key, member.key); });
    const JsonRef inner = object.with(member);
    if (rule == rules.end() || !fits(member, rule->holds)) return refuse_member(inner, rule != rules.end(), report);
    if (!check_inside(inner, rule->holds, report)) return false;
  }
  return true;
}

}  // namespace

void report_damage(const JsonRef& at, std::string_view what, Report& report) {
  report.error(where(at, nullptr), cat("this save is damaged, or is not an agent's save: ", what), "use another save");
}

bool check_save(const JsonRef& save, Report& report) {
  const Syntax* version = save->find("version");
  if (version != nullptr && version->cell.is_number() &&
      (version->cell.to_double() < 1 || version->cell.to_double() > save_format_version)) {
    if (version->cell.to_double() < save_format_version)
      report_damage(save.with(*version), "there is no such version", report);
    else
      report.error(
          where(save.with(*version), nullptr),
          cat("this save has format version ", to_text(version->cell), ", which is newer than this Sutra knows"),
          "update Sutra");
    return false;
  }
  if (!check_object(save, save_rules, report)) return false;
  if (save->find("root") == nullptr && save->find("stopped") == nullptr)
    report_damage(save, "\"root\" is missing", report);
  return !report.has_errors();
}

}  // namespace sutra::detail
