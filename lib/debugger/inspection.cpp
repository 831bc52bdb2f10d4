#include "inspection.hpp"

#include "api/calling.hpp"
#include "base/text.hpp"
#include "runtime/agent/variables.hpp"

namespace sutra::detail {
namespace {

/// A game's state can be of any size, and this is written on each tick.
class ValueRows {
 public:
  explicit ValueRows(const Shapes& shapes, void* game) : shapes_(shapes), access_(shapes, arena_, game) {}

  void add(std::string_view key, Cell value, std::size_t depth = 0, std::string_view more = {}) {
    constexpr std::size_t deepest = 3;
    constexpr std::size_t longest_text = 200;
    if (depth > 0 && nested_++ >= most_rows) return;
    const Cell shown = is_handle(value) && depth == 0 ? access_.follow(value) : value;
    const auto length = access_.length(shown);
    const bool is_whole =
        is_scalar(value) && !is_handle(value) && (value.tag != Tag::string || value.size <= longest_text);
    std::string text = length ? cat("a list of ", grouped(*length)) : "";
    if (is_handle(value))
      text = cat("#", to_text(value), shown.tag == Tag::null ? " (gone)" : "");
    else if (is_scalar(value))
      text = is_whole ? to_text(value) : describe(value);
    append_json_string(out_ += cat(out_.empty() ? "[" : ",[", std::to_string(depth), ","), key);
    append_json_string(out_ += ',', text);
    out_ += cat(is_whole ? ",true" : ",false", more, "]");
    if (!is_scalar(shown) && depth < deepest) add_parts(shown, depth + 1);
  }

  void add_object(ShapeId shape, const void* object) {
    if (const Cell whole = object != nullptr ? access_.load(shape, object) : Cell(); !is_scalar(whole))
      add_parts(whole, 0);
  }

  /// The rows so far.
  std::string take() {
    nested_ = 0;
    return cat("[", std::exchange(out_, {}), "]");
  }

 private:
  static constexpr std::size_t most_rows = 200;
  static constexpr std::size_t most_items = 16;

  void add_parts(Cell owner, std::size_t depth) {
    std::size_t left = depth == 0 ? most_rows : 2 * most_items;
    if (const auto length = access_.length(owner)) {
      for (std::size_t i = 0; i < std::min(*length, most_items); ++i)
        add(std::to_string(i), access_.item(owner, i), depth);
    } else if (owner.tag == Tag::bound && shapes_[owner.size].kind == TypeKind::record) {
      for (const Field& field : shapes_[owner.size].fields) {
        if (depth == 0 || nested_ < most_rows) add(field.name, access_.field(field, owner.address()), depth);
      }
    } else if (const auto plain = owner.tag == Tag::bound ? access_.freeze(owner, 4096) : owner) {
      each_member(*plain, [&](std::string_view key, Cell value) {
        add(key, value, depth);
        return --left > 0;
      });
    }
  }

  const Shapes& shapes_;
  Arena arena_;
  Access access_;
  std::string out_;
  std::size_t nested_ = 0;
};

}  // namespace

std::string inspect(const Agent& agent, Subject subject, bool with_game) {
  const ReadMark reading(agent);
  const CompiledProgram& program = *Inside::program(agent);
  ValueRows rows(program.bindings.shapes, subject.game);
  rows.add_object(program.entity_shape, subject.entity);
  std::string json = R"({"entity":)" + rows.take();
  for (const auto& [name, value] : resolved_attributes(agent, subject)) rows.add(name, value);
  json += R"(,"attributes":)" + rows.take();
  for (const LiveVariable& each : live_variables(agent)) {
    Arena arena;
    std::string owner = cat(",", std::to_string(each.owner), ",");
    append_json_string(owner, each.owner_name);
    rows.add(each.variable->name, read_variable(agent, each.instance, *each.variable, arena), 0, owner);
  }
  json += R"(,"variables":)" + rows.take();
  if (with_game) rows.add_object(program.game_shape, subject.game);
  return cat(json, R"(,"game":)", rows.take(), "}");
}

Result<> change_value(Agent& agent, Subject subject, const JsonText& change) {
  const CompiledProgram& program = *Inside::program(agent);
  std::vector<std::string_view> keys;
  for (std::size_t i = 0; i < change["keys"].size(); ++i)
    keys.push_back(change["keys"][i].scalar().as<std::string_view>());
  if (keys.empty() || !change["value"].exists()) return Diagnostic{.message = "a change needs its keys and its value"};
  Refusal refusal = "it is not there any more";
  static_cast<void>(gather_errors(program, subject, [&](Run& run) {
    const Cell value = constant_of(*json_ref_of(change["value"]), run.scratch);
    if (change["group"].scalar() != "variables") {
      const bool of_game = change["group"].scalar() == "game";
      const SubjectTypes& types = program.bindings.types;
      const auto write = [&](bool commit) {
        return run.access().write(of_game ? program.game_shape : program.entity_shape,
                                  of_game ? subject.game : subject.entity, keys, {value, commit});
      };
      refusal = (of_game ? types.game_writable : types.entity_writable) ? write(false) : "the game has made it const";
      if (refusal.empty()) refusal = write(true);
      return;
    }
    for (const LiveVariable& each : live_variables(agent)) {
      if (each.variable->name != keys.front() || change["owner"].scalar() != each.owner) continue;
      run.agent = &agent;
      const InstanceScope inside(run, each.instance);
      refusal = write_variable(run, {.variable = each.variable}, PropertyPath(keys).subspan(1), {value});
      return;
    }
  }));
  if (refusal.empty()) return {};
  return Diagnostic{.message = cat("cannot write to ", in_quotes(join(keys, ".")), ": ", refusal)};
}

}  // namespace sutra::detail
