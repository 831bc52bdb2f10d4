#pragma once
// The JSON Schemas, as the grammar makes them. The files in `schema/` are these texts.

#include <string>

[[nodiscard]] std::string rules_schema();
[[nodiscard]] std::string scenario_schema();
