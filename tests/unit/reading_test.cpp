#include <set>

#include "support.hpp"

namespace {

sutra::Result<> load(std::string text) { return sutra::Sutra<>().load_text(std::move(text), "test.json"); }

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit & 0xFFU);
    bytes += static_cast<char>(big_endian ? unit & 0xFFU : unit >> 8U);
  }
  return bytes;
}

void set_files(sutra::RuleSet& rules, std::map<std::string, std::string>& files) {
  rules.set_file_reader([&files](std::string_view path) -> sutra::Result<std::string> {
    const auto found = files.find(std::string(path));
    if (found == files.end()) return sutra::Diagnostic{.message = "not in the pack"};
    return found->second;
  });
}

}  // namespace

TEST_CASE("a file as people save it gives the same rules as a clean one") {
  const std::string expected = Recorded<>(R"([{"action": "é😀"}])").to_json();
  for (const std::string& text :
       {std::string("\xEF\xBB\xBF[{\"action\": \"é😀\"}]"),
        std::string("// note\r[ /* a\r\n b */ {\"action\": \"é😀\",},\r\n]\r"),
        std::string(R"([{"action": "\u00e9\ud83d\ude00"}])"), utf16(u"\uFEFF[{\"action\": \"é😀\"}]", false),
        utf16(u"\uFEFF[{\"action\": \"é😀\"}]", true), utf16(u"[{\"action\": \"é😀\"}]", false),
        std::string(R"({"Action": "é😀"})")}) {
    CHECK(Recorded<>(text).to_json() == expected);
  }
}

TEST_CASE("text that is not JSON gets its cause and its fix") {
  refused(load(R"([{"action": "a", "data": {"color": 0xff0000}}])"), {"hexadecimal", "16711680", "test.json:1:36"});
  refused(load(R"([{"wait": NaN}])"), {"NaN", "finite"});
  refused(load("[{'action': 'a'}]"), {"single quotes", "double quotes"});
  refused(load("[{“action”: “a”}]"), {"curly"});
  refused(load(R"([{action: "a"}])"), {"has no quotes"});
  refused(load("```json\n[]\n```"), {"code fence"});
  refused(load("[{\"action\": \"caf\xE9\"}]"), {"Windows-1252", "UTF-8"});
  refused(load("[\r{\"action\": \"a\""), {"truncated", "test.json:2:1"});
  refused(load(" \n"), {"empty"});
  refused(load(std::string("[]\0[", 4)), {"NUL"});
  refused(load("[{\"if\": true,\n\"if\": false}]"), {"twice", "line 1"});
  refused(load(R"([{"id": 1, "health": 40}])"), {"fixture"});
  refused(load(R"({"entities": [{}]})"), {"fixture"});
  refused(sutra::Sutra<>().load("."), {"folder"});
}

TEST_CASE("no cut or changed byte of a rule file crashes the library") {
  const std::string whole = *sutra::read_file(SUTRA_SOURCE "/rules/guard.json");
  std::size_t refusals = 0;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    refusals += load(whole.substr(0, i)) ? 0U : 1U;
    for (const char c : {'"', '[', '0', '\xFF'}) {
      Recorded<> rules;
      if (rules.load_text(std::string(whole).replace(i, 1, 1, c))) CHECK_FALSE(rules.to_english().empty());
    }
  }
  CHECK(refusals == whole.size() - 1);
}

TEST_CASE("an unknown key is an error, and notes are kept") {
  refused(load(R"([{"if": true, "than": []}])"), {"than", "did you mean \"then\"", "tree[0]"});
  refused(load(R"([{"action": "a", "jotting": 3}])"), {"unknown key", "x-jotting"});
  refused(load(R"([{"action": "a", "unless": "calm"}])"), {"unless", "not armed"});
  refused(load(R"({"functions": {"f": {"returns": "1", "Parameters": []}}})"), {"did you mean \"parameters\""});
  Recorded<> rules;
  const auto result =
      rules.load_text(R"([{"action": "a", "_n": 3, "comment": "hi", "x-at": [1], "id": "n", "sutraPath": "x"}])");
  CHECK(result.diagnostics().empty());
  CHECK(json::parse(rules.to_json())["tree"][0] ==
        json::parse(R"({"action": "a", "_n": 3, "comment": "hi", "x-at": [1], "id": "n"})"));
}

TEST_CASE("a value of the wrong shape is an error, whatever version the file has") {
  for (const std::string version : {"", R"("version": 1, )", R"("version": 2, )", R"("version": 3, )"}) {
    const auto with = [&version](const char* keys) { return load("{" + version + keys + "}"); };
    must(with(R"("tree": {"every": {"action": "a"}, "seconds": 3})"));
    refused(with(R"("tree": {"every": 3, "then": {"action": "a"}})"), {"every", "\"seconds\": 3"});
    refused(with(R"("tree": {"action": "a", "await": "e"})"), {"both"});
    refused(with(R"("tree": {"action": "a", "score": true})"), {"score", "an expression"});
    refused(with(R"("tree": {"subtree": "s", "slots": []})"), {"slots", "an object"});
    refused(with(R"("tree": [], "strict": "true")"), {"strict", "true or false"});
    refused(with(R"("tree": [], "variables": ["n"])"), {"variables", "an object"});
    refused(with(R"("attributes": {"hp": {"clampBase": "no"}})"), {"clampBase"});
    refused(with(R"("transitions": [{"from": "a", "to": "a", "ended": "yes"}])"), {"ended"});
  }
  refused(load(R"({"version": 4, "tree": []})"), {"newer"});
}

TEST_CASE("a known key that does nothing where it stands is a warning, and survives an export") {
  for (const char* member : {R"("times": 2)", R"("in": "the cave")", R"("recheck": false)", R"("do": [])",
                             R"("slots": {})", R"("variables": {"n": 1})", R"("description": "hi")"}) {
    const std::string node = std::string(R"({"action": "a", )") + member + "}";
    INFO(node);
    Recorded<> rules;
    const auto result = rules.load_text("[" + node + "]");
    REQUIRE(result.diagnostics().size() == 1);
    CHECK(result.diagnostics()[0].code == "idle-key");
    CHECK(json::parse(rules.to_json())["tree"][0] == json::parse(node));
  }
}

TEST_CASE("a Sutra.js export that has lost a condition is refused") {
  refused(load(R"([{"sutraPath": "tree[0]", "then": [{"action": "kill"}]}])"), {"lost", "\"if\""});
  must(load(R"([{"sutraPath": "tree[0]", "if": true, "then": [{"action": "kill"}]}])"));
}

TEST_CASE("a decorator's list is refused if it reads as steps in order") {
  const auto under = [](const std::string& decorator, const std::string& list) {
    return load(R"({"subtrees": {"walk": {"task": "t"}, "hold": {"slot": "s"}}, "tree": {)" + decorator + ": " + list +
                "}}");
  };
  for (const char* decorator : {R"("repeat")", R"("retry")", R"("invert")", R"("succeed")", R"("fail")",
                                R"("seconds": 1, "timeout")", R"("seconds": 1, "cooldown")", R"("seconds": 1, "every")",
                                R"("times": 1, "limit")", R"("each": "i", "in": "l", "do")"}) {
    INFO(decorator);
    for (const std::string pause :
         {R"({"wait": 2})", R"({"await": "e"})", R"({"subtree": "walk"})", R"({"sequence": [{"task": "t"}]})",
          R"({"subtree": "hold", "slots": {"s": {"task": "t"}}})"}) {
      const std::string list = R"([{"if": "near", "action": "a"}, )" + pause + "]";
      refused(under(decorator, list), {"sequence"});
      must(under(decorator, R"({"then": )" + list + "}"));
      must(under(decorator, R"([{"comment": "one node"}, {"action": "a", "disabled": true}, )" + pause + "]"));
    }
    must(under(decorator, R"([{"action": "a"}, {"action": "b"}])"));
    must(under(decorator, R"([{"if": "near", "task": "a"}, {"if": "far", "task": "b"}])"));
  }
  must(load(R"([{"wait": 1}, {"repeat": [{"action": "a"}, {"action": "b"}]}])"));
}

TEST_CASE("so is such a list that is built or edited in C++") {
  sutra::Sutra<> built;
  built.repeat([](auto steps) { steps.action("fire").wait(2); });
  refused(built.compile(), {"sequence"});

  sutra::Sutra<> edited;
  must(edited.load_text(R"([{"repeat": {"wait": 2}}])"));
  const sutra::Result<> added = edited.add_node("tree[0].repeat", sutra::Literal::object().add("action", "fire"));
  refused(added ? edited.compile() : added, {"sequence"});
}

TEST_CASE("rules with nothing to run may not count on an included file for it") {
  std::map<std::string, std::string> files{{"tree", R"([{"action": "a"}])"},
                                           {"states", R"({"initial": "a", "states": {"a": {}}})"},
                                           {"further", R"({"include": "tree"})"},
                                           {"library", R"({"values": {"w": 1}})"}};
  sutra::Sutra<> rules;
  set_files(rules, files);
  refused(rules.load_text(R"({"include": "tree", "values": {"w": 2}})"), {"nothing to run", "\"tree\""});
  refused(rules.load_text(R"({"include": ["library", "states"], "tree": []})"), {"nothing to run", "\"states\""});
  refused(rules.load_text(R"({"include": "further"})"), {"nothing to run", "\"tree\""});
  must(rules.load_text(R"({"include": "library"})"));
  must(rules.load_text(R"({"include": "tree", "tree": {"action": "b"}})"));
  must(rules.reload_text(R"({"behaviors": {"base": "states"}, "use": ["base"]})"));
}

TEST_CASE("a key that a block ignores is still ignored after an export") {
  const Recorded<> rules(
      R"({"subtrees": {"s": {"action": "a", "tree": []}}, "behaviors": {"b": {"action": "b", "on": {}}},
      "states": {"t": {"wait": 1, "use": []}}, "initial": "t", "use": ["b"], "tree": {"subtree": "s"}})");
  Recorded<> again(rules.to_json());
  json entity;
  sutra::Agent agent = again.spawn(entity, 1);
  CHECK(again.tick(agent, entity, 0) == sutra::success);
  CHECK(again.events == Strings{"enter t"});
}

TEST_CASE("a negative zero keeps its sign through an export") {
  Recorded<> again(Recorded<>(R"([{"action": "a", "data": {"n": [-0.0, -0e320, -0, 0.0]}}])").to_json());
  json entity;
  CHECK(again.fired(entity) == Strings{R"(a {"n":[-0,-0,0,0]})"});
}

TEST_CASE("a file's text cannot drive the terminal") {
  const std::string text =
      load("[{\"if\": true, \"then\": \"\\u001b[2J\\n\"} /* \x1b[0m */]").diagnostics().to_string();
  CHECK(contains(text, "\\u001b[2J"));
  CHECK_FALSE(contains(text, "\x1b"));
  CHECK_FALSE(contains(
      Recorded<>(R"([{"if": "\u001b", "action": "\u009b", "data": {"\u001b": "\u001b"}}])").to_english(), "\x1b"));
}

TEST_CASE("nesting is allowed up to its limit, and refused past it") {
  const auto nodes = [](std::size_t levels) {
    return repeated(R"([{"if": "n < 1", "then": )", levels - 1) + R"([{"action": "a"}])" + repeated("}]", levels - 1);
  };
  Recorded<> deepest(nodes(sutra::limits::depth));
  CHECK(deepest.fired(json{{"n", 0}}) == Strings{"a"});
  CHECK(Recorded<>(deepest.to_json()).to_english() == deepest.to_english());
  refused(load(nodes(sutra::limits::depth + 1)), {"limit of 256"});
  refused(load(repeated("[", 100'000)), {"limit of 600"});

  const auto expression = [](std::size_t levels) {
    return R"([{"action": "a", "if": ")" + repeated("(", levels) + "1" + repeated(")", levels) + "\"}]";
  };
  CHECK(Recorded<>(expression(250)).fired(json::object()) == Strings{"a"});
  refused(load(expression(257)), {"limit of 256"});
  refused(load(R"([{"if": "n > )" + repeated("1 + ", 300) + "1\"}]"), {"limit of 256"});
  refused(load(R"([{"if": ")" + repeated("a or ", 14'000) + "a\"}]"), {"65,536"});
  must(load(R"([{"if": ")" + repeated("a or ", 13'000) + "a\"}]"));
}

TEST_CASE("rules that double at each level are refused, not expanded") {
  json conditions{{"c0", "n > 0"}};
  json subtrees{{"s0", {{"action", "a"}}}};
  std::map<std::string, std::string> files{{"f0", "[]"}, {"i0", R"({"conditions": {"c": true}})"}};
  for (int i = 1; i <= 40; ++i) {
    const std::string n = std::to_string(i);
    const std::string below = std::to_string(i - 1);
    conditions["c" + n] = {"c" + below, "c" + below};
    subtrees["s" + n] = {{{"subtree", "s" + below}}, {{"subtree", "s" + below}}};
    files["f" + n] = json{{"subtrees", {{"a", "f" + below}, {"b", "f" + below}}}}.dump();
    files["i" + n] = json{{"include", {"i" + below, "./i" + below}}}.dump();
  }
  refused(load(json{{"conditions", conditions}, {"tree", {{"if", "c40"}}}}.dump()), {"limit of 20,000,000"});
  refused(load(json{{"subtrees", subtrees}, {"tree", {{"subtree", "s40"}}}}.dump()), {"limit of 2,000,000"});
  sutra::Sutra<> rules;
  set_files(rules, files);
  refused(rules.load("f40"), {"250,000"});
  must(rules.load("i40"));
}

TEST_CASE("files come through the game's reader, and a bundle needs none of them") {
  std::map<std::string, std::string> files{
      {"ai/main.json",
       R"({"include": ["../common.json"], "subtrees": {"s": "parts\\s.json"}, "tree": [{"subtree": "s"}]})"},
      {"common.json", R"({"conditions": {"low": "n < 5"}})"},
      {"ai/parts/s.json", R"([{"if": "low", "action": "first"}])"}};
  Recorded<> rules;
  set_files(rules, files);
  must(rules.load("ai/main.json"));
  CHECK(contains(rules.to_json(), "../common.json"));
  CHECK(Recorded<>(rules.to_json(sutra::Files::bundled)).fired(json{{"n", 1}}) == Strings{"first"});

  SUBCASE("poll picks up an included file, and reports a broken one once") {
    CHECK_FALSE(*rules.poll());
    files["common.json"] = R"({"conditions": {"low": "n < 1"}})";
    CHECK(*rules.poll());
    CHECK(rules.fired(json{{"n", 1}}) == Strings{});
    files["ai/parts/s.json"] = R"([{"if": "lwo", "action": "second"}])";
    refused(rules.poll(), {"lwo"});
    must(rules.poll());
    CHECK(rules.fired(json{{"n", 0}}) == Strings{"first"});
    files["ai/parts/s.json"] = R"([{"action": "second"}])";
    CHECK(*rules.poll());
    CHECK(rules.fired(json{{"n", 0}}) == Strings{"second"});
  }
}

TEST_CASE("a stream gives one value after another, wherever its reads end") {
  const std::string text = utf16(u"\uFEFF{\"a\": \"}\\\"\"}\r\n\r\n// {\r{\"a\": /* ] */ 2,}\n{\"a\": }", false);
  std::size_t at = 0;
  sutra::JsonStream stream([&](char* buffer, std::size_t) { return at < text.size() ? text.copy(buffer, 1, at++) : 0; },
                           "lines");
  CHECK((*stream.next())["a"].scalar() == "}\"");
  CHECK((*stream.next())["a"].scalar() == 2);
  refused(stream.next(), {"lines:5:7"});
  CHECK_FALSE(stream.next()->exists());
}

TEST_CASE("rules that lack any one key are checked and reloaded, or refused") {
  refused(sutra::Sutra<>().reload_text(R"({"each": "x", "do": {"wait": 1}})"), {R"("each" needs "in")"});
  const json cases = json::parse(*sutra::read_file(SUTRA_SOURCE "/tests/cases/6-language.json"));
  std::size_t refusals = 0;
  for (const json& each : cases) {
    std::set<std::string> keys;
    const json leaves = each["rules"].flatten();
    for (const auto& leaf : leaves.items()) {
      for (json::json_pointer key(leaf.key()); !key.empty(); key.pop_back()) keys.insert(key.to_string());
    }
    for (const std::string& path : keys) {
      const json::json_pointer key(path);
      json rules = each["rules"];
      if (!rules[key.parent_pointer()].is_object()) continue;
      rules[key.parent_pointer()].erase(key.back());
      const sutra::JsonText text = parsed(rules.dump());
      const bool is_sound = sutra::Sutra<>().check(text).ok();
      CHECK((is_sound || !sutra::Sutra<>().reload(text)));
      refusals += is_sound ? 0U : 1U;
    }
  }
  CHECK(refusals > 100);
}
