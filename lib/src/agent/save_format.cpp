#include "agent/save_format.hpp"

#include <algorithm>
#include <sutra/version.hpp>

#include "agent/clock.hpp"
#include "support/text.hpp"

namespace sutra::detail {
namespace {

enum class Holds : std::uint8_t {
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
  object,
  scalars,
  part,
  parts,
  units,
  handlers,
  times
};

struct Rule {
  std::string_view key;
  Holds holds;
  bool needed = false;
};

using Rules = std::span<const Rule>;

constexpr auto save_rules = std::to_array<Rule>({
    {"version", Holds::word, true},
    {"time", Holds::time, true},
    {"ticks", Holds::count, true},
    {"dt", Holds::seconds, true},
    {"random", Holds::bits, true},
    {"stopped", Holds::flag},
    {"interrupted", Holds::flag},
    {"stopping", Holds::flag},
    {"root", Holds::part},
    {"attached", Holds::parts},
    {"attributes", Holds::scalars},
});

constexpr auto part_rules = std::to_array<Rule>({
    {"id", Holds::text},       {"name", Holds::text},      {"path", Holds::text},    {"entry", Holds::word},
    {"detached", Holds::flag}, {"native", Holds::flag},    {"given", Holds::text},   {"until", Holds::deadline},
    {"entered", Holds::time},  {"options", Holds::object}, {"own", Holds::anything}, {"enter", Holds::units},
    {"tree", Holds::units},    {"fixed", Holds::units},    {"exit", Holds::units},   {"on", Holds::handlers},
    {"use", Holds::parts},     {"state", Holds::part},     {"after", Holds::times},
});

constexpr auto unit_rules = std::to_array<Rule>({
    {"kind", Holds::text, true},
    {"name", Holds::text},
    {"id", Holds::text},
    {"if", Holds::text},
    {"running", Holds::flag},
    {"held", Holds::flag},
    {"current", Holds::flag},
    {"turn", Holds::word},
    {"result", Holds::result},
    {"finished", Holds::result},
    {"count", Holds::word},
    {"limit", Holds::word},
    {"deadline", Holds::deadline},
    {"ready", Holds::deadline},
    {"duration", Holds::time},
    {"state", Holds::anything},
    {"children", Holds::units},
    {"else", Holds::units},
});

constexpr auto time_rules = std::to_array<Rule>({{"to", Holds::text, true}, {"duration", Holds::time, true}});

bool fits(const Syntax& value, Holds holds) {
  const auto up_to = [&value](std::int64_t most) {
    return value.is(Tag::integer) && value.cell.integer >= 0 && value.cell.integer <= most;
  };
  const auto items = value.items();
  switch (holds) {
    case Holds::anything: return true;
    case Holds::flag: return value.is(Tag::boolean);
    case Holds::text: return value.is(Tag::string);
    case Holds::word: return up_to(UINT32_MAX);
    case Holds::count: return up_to(INT64_MAX) || value.is(Tag::big);
    case Holds::time: return up_to(longest_time);
    case Holds::deadline: return up_to(2 * longest_time);
    case Holds::seconds: return value.cell.is_number() && value.cell.to_double() >= 0;
    case Holds::bits:
      return value.is(Tag::string) && value.text().size() == 16 &&
             value.text().find_first_not_of("0123456789abcdef") == std::string_view::npos;
    case Holds::result: return value.is(Tag::string) && (value.text() == "success" || value.text() == "failure");
    case Holds::scalars:
      return value.is(Tag::object) &&
             std::all_of(items.begin(), items.end(), [](const Syntax& item) { return item.cell.tag < Tag::string; });
    case Holds::object:
    case Holds::part:
    case Holds::handlers: return value.is(Tag::object);
    default: return value.is(Tag::list);
  }
}

bool check_object(const Piece& object, Rules rules, Report& report);

bool check_inside(const Piece& value, Holds holds, Report& report) {
  if (holds == Holds::part) return check_object(value, part_rules, report);
  const auto items = holds > Holds::part ? value->items() : std::span<const Syntax>();
  return std::all_of(items.begin(), items.end(), [&](const Syntax& item) {
    if (holds == Holds::handlers) return check_inside(value.with(item), Holds::units, report);
    if (holds == Holds::times) return check_object(value.with(item), time_rules, report);
    return check_object(value.with(item), holds == Holds::parts ? Rules(part_rules) : Rules(unit_rules), report);
  });
}

bool check_object(const Piece& object, Rules rules, Report& report) {
  for (const Rule& rule : rules) {
    if (!rule.needed || object->find(rule.key) != nullptr) continue;
    report_damage(object, cat(in_quotes(rule.key), " is missing"), report);
    return false;
  }
  for (const Syntax& member : object->items()) {
    const auto rule =
        std::find_if(rules.begin(), rules.end(), [&member](const Rule& each) { return each.key == member.key; });
    if (rule == rules.end() || !fits(member, rule->holds)) {
      report_damage(object.with(member),
                    cat(in_quotes(member.key),
                        rule == rules.end() ? " does not belong here" : cat(" cannot be ", describe(member))),
                    report);
      return false;
    }
    if (!check_inside(object.with(member), rule->holds, report)) return false;
  }
  return true;
}

}  // namespace

void report_damage(const Piece& at, std::string_view what, Report& report) {
  report.error(where(at, nullptr), cat("this save is damaged, or is not an agent's save: ", what), "use another save");
}

bool check_save(const Piece& save, Report& report) {
  const Syntax* version = save->find("version");
  if (version != nullptr && version->cell.is_number() && version->cell.to_double() != save_format_version) {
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
