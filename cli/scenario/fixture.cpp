#include "scenario/fixture.hpp"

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
