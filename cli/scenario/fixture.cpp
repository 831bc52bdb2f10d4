#include "scenario/fixture.hpp"

#include <algorithm>

#include "console/input.hpp"
#include "console/terminal.hpp"

namespace cli {

using sutra::JsonText;

Fixture::Fixture(const std::string& path, const std::string& scenario_name) : lines_(open_stream(path)) {
  scenario.file = path;
  const JsonText first = require(lines_->next());
  const JsonText second = require(lines_->next());
  const bool is_list = first.kind() == sutra::Value::Kind::list;
  if (second.exists() && (is_list || is_scenario(first))) {
    fail(second.error("there is more text after the end of the fixture",
                      "remove it; JSON Lines has one entity on each line and no list around them"));
  }
  const bool picks = !scenario_name.empty() || is_scenario_list(first);
  if (picks || is_scenario(first) || (!second.exists() && has_expectations(first))) {
    scenario = require(read_scenario(picks ? require(pick_scenario(first, scenario_name)) : first, path));
    list_ = scenario.entities;
  } else if (is_list) {
    list_ = first;
  } else {
    read_ahead_ = {second, first};
  }
}

bool Fixture::has_handles() const {
  const auto has = [](const JsonText& json) {
    return json.exists() && json.text().find("$handle") != std::string_view::npos;
  };
  return has(list_) || has(scenario.game) || std::any_of(read_ahead_.begin(), read_ahead_.end(), has) ||
         std::any_of(scenario.assume.begin(), scenario.assume.end(),
                     [&](const auto& each) { return has(each.second); });
}

JsonText Fixture::next_entity() {
  JsonText entity = list_[next_++];
  if (!read_ahead_.empty()) {
    entity = read_ahead_.back();
    read_ahead_.pop_back();
  } else if (!list_.exists() && lines_) {
    entity = require(lines_->next());
  }
  if (entity.exists()) require(check_object(entity, "an entity"));
  return entity;
}

}  // namespace cli
