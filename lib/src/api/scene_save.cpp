#include <algorithm>
#include <sutra/detail/scene_save.hpp>

#include <sutra/version.hpp>

#include "base/inside.hpp"
#include "base/random.hpp"
#include "base/report.hpp"
#include "base/text.hpp"
#include "persist/save_text.hpp"
#include "value/cells.hpp"

namespace sutra::detail {
namespace {

Diagnostic damage(const JsonText& at, std::string_view what) {
  return at.error(cat("this save is damaged, or is not a scene's save: ", what), "use what Scene::save gave");
}

std::optional<std::uint64_t> whole_number(const JsonText& json) {
  const Cell cell = Inside::cell(json.scalar());
  return is_unsigned(cell) ? std::optional(cell.bits) : std::nullopt;
}

/// A tool that keeps numbers as doubles would round a seed, so that is saved as text.
std::optional<std::uint64_t> seed_in(const JsonText& json) {
  const auto number = parse_number(json.scalar().as<std::string_view>());
  return number && number->tag != Tag::real ? std::optional(number->bits) : std::nullopt;
}

}  // namespace

Result<std::string> write_scene(const RuleSet& rules, const SavedScene& scene) {
  SaveText out(0);
  out.open('{');
  out.key("version").number(save_format_version);
  out.key("seed").word(std::to_string(scene.seed));
  out.key("lastId").number(scene.last_id);
  out.key("takenStreams").open('[');
  for (const std::uint64_t stream : scene.restored_streams) out.word(std::to_string(stream));
  out.close(']');
  out.key("actors").open('[');
  Report report;
  for (const SavedActor& actor : scene.actors) {
    const Result<std::string> agent = rules.save(actor.agent);
    if (!agent) return agent.diagnostics();
    report.add(agent.diagnostics());
    out.open('{');
    out.key("id").number(actor.id);
    out.key("list").open('[');
    for (const std::string& id : actor.list) out.name(id);
    out.close(']');
    out.refuse_bad_names(report);
    out.key("agent").inner_save(*agent);
    out.close('}');
  }
  out.close(']');
  out.close('}');
  std::string text = out.finish(report);
  return {std::move(text), report.take()};
}

Result<SavedScene> read_scene(RuleSet& rules, const JsonText& save) {
  if (!save.exists())
    return Diagnostic{.message = "there is no save to restore", .fix = "check the result that it came from"};
  const auto version = whole_number(save["version"]);
  if (version > std::uint64_t{save_format_version})
    return save["version"].error("this save is newer than this Sutra knows", "update Sutra");
  const auto seed = seed_in(save["seed"]);
  const auto last_id = whole_number(save["lastId"]);
  const JsonText streams = save["takenStreams"];
  const JsonText actors = save["actors"];
  if (version < 1U || !seed || !last_id || actors.kind() != Value::Kind::list || streams.kind() != Value::Kind::list ||
      save.size() != 5)
    return damage(save, R"(it has just "version", "seed", "lastId", "takenStreams" and "actors")");

  SavedScene scene{*seed, *last_id};
  for (std::size_t i = 0; i < streams.size(); ++i) {
    const auto stream = seed_in(streams[i]);
    if (!stream) return damage(streams[i], "a stream is a whole number in quotes");
    scene.restored_streams.push_back(*stream);
  }
  Report warnings;
  for (std::size_t i = 0; i < actors.size(); ++i) {
    const JsonText actor = actors[i];
    const JsonText list = actor["list"];
    const auto id = whole_number(actor["id"]);
    if (!id || list.kind() != Value::Kind::list || !actor["agent"].exists() || actor.size() != 3)
      return damage(actor, R"(an actor has just "id", "list" and "agent")");
    if (*id <= (i > 0 ? scene.actors.back().id : 0) || *id > scene.last_id)
      return damage(actor["id"], R"(the ids rise from 1 to at most "lastId")");
    Result<Agent> agent = rules.restore(actor["agent"]);
    if (!agent) return agent.diagnostics();
    warnings.add(agent.diagnostics());
    SavedActor& saved = scene.actors.emplace_back(SavedActor{*id, {}, std::move(*agent)});
    for (std::size_t k = 0; k < list.size(); ++k) {
      if (list[k].kind() != Value::Kind::string) return damage(list[k], "a behavior's id is text");
      saved.list.push_back(list[k].scalar().as<std::string>());
    }
  }
  return {std::move(scene), warnings.take()};
}

std::uint64_t stream_position(const Agent& agent) { return steps_to(Inside::core(agent).random); }
std::uint64_t stream_start(std::uint64_t seed) { return steps_to(scramble(seed)); }

}  // namespace sutra::detail
