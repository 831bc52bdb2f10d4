// Each command gives the exit status.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cli {

int explain(const std::string& rules, const std::string& language);
int export_rules(const std::string& rules, bool bundle, const std::string& output);
int graph(const std::string& rules, const std::string& format, bool subtrees_once, const std::string& output);
int format(const std::vector<std::string>& files, bool only_check);
int serve_editor();
int view(const std::string& trace, const std::string& output);

struct EditOptions {
  std::string path = ".";
  std::optional<std::uint64_t> port;
  bool no_open = false;
};

int edit(const EditOptions& options);

struct CheckOptions {
  std::vector<std::string> rules;
  std::vector<std::string> with;
  std::string fixture;
  std::string scenario;
  std::string vocabulary;
  std::string format = "text";
  bool werror = false;
  bool fix = false;
};

int check(const CheckOptions& options);

struct CompileOptions {
  std::vector<std::string> rules;
  std::string output;
  std::string name;
  std::string vocabulary;
  std::string depfile;
};

int compile(const CompileOptions& options);

struct RunOptions {
  std::string rules;
  std::string fixture;
  std::string scenario;
  std::string game;
  std::optional<std::uint64_t> ticks;
  std::optional<double> dt;
  std::optional<std::uint64_t> seed;
  std::vector<std::string> with;
  std::vector<std::string> assume;
  std::string format = "text";
  std::string save;
  std::string resume;
  std::string trace;
  std::string why;
  bool strict = false;
  bool final = false;
  bool watch = false;
};

int run(const RunOptions& options);

struct TestOptions {
  std::vector<std::string> paths;
  std::string junit;
  std::string lcov;
  std::string trace;
  std::string scenario;
  bool coverage = false;
  bool update = false;
  bool watch = false;
};

int test(const TestOptions& options);

}  // namespace cli
