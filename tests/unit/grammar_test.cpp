// The grammar, and what follows from it.
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <sutra/files.hpp>

#include "document/read/reader.hpp"
#include "schemas.hpp"

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): it is all about the grammar.

TEST_CASE("the schemas in schema/ are those that the grammar makes") {
  for (const auto& each :
       {std::pair("rules.schema.json", rules_schema()), {"scenario.schema.json", scenario_schema()}}) {
    const std::filesystem::path committed = std::filesystem::path(SUTRA_SOURCE) / "schema" / each.first;
    if (*sutra::read_file(committed.string()) == each.second) continue;
    std::ofstream(each.first, std::ios::binary) << each.second;
    FAIL_CHECK("out of date: cp " << std::filesystem::absolute(each.first) << " " << committed);
  }
}

TEST_CASE("each key is described, and a new one has the shape that it needs") {
  for (int object = static_cast<int>(Construct::block); object <= static_cast<int>(Construct::check); ++object) {
    for (const KeyRow& row : rows_of(static_cast<Construct>(object))) {
      CAPTURE(row.word);
      CHECK(row.description.ends_with('.'));
      // These are left for the author to fill in.
      if (row.first_value() == R"("")" || row.shape == Expects::weights) continue;
      CHECK(fit_of(**parse_json(row.first_value(), ""), row).fits);
    }
  }
}
