// Formatting and editing a file's text, against a model of its values and of whose each comment is.
#include "computed_rules.hpp"
#include "support.hpp"
#include "syntax/rewrite/edits.hpp"
#include "tools/workspace/formatting.hpp"
#include "tools/workspace/repairs.hpp"

namespace {

using sutra::detail::Comments;
using sutra::detail::JsonRef;
using sutra::detail::Splices;
using sutra::detail::Syntax;
using Ordered = nlohmann::ordered_json;

struct Item {
  std::string key{};
  Ordered shell{};  // A scalar, or an empty container.
  std::vector<Item> items{};
  Strings comments{};  // Its own, and those that stand alone inside it.

  [[nodiscard]] Ordered value() const {
    Ordered whole = shell;
    for (const Item& item : items) (shell.is_object() ? whole[item.key] : whole.emplace_back()) = item.value();
    return whole;
  }
  void gather(Strings& all) const {
    all.insert(all.end(), comments.begin(), comments.end());
    for (const Item& item : items) item.gather(all);
  }
};

Item model_of(const Ordered& value) {
  Item model{.shell = value.is_structured() ? Ordered(value.type()) : value};
  for (auto each = value.begin(); value.is_structured() && each != value.end(); ++each)
    model.items.emplace_back(model_of(*each)).key = value.is_object() ? each.key() : "";
  return model;
}

/// Writes a model as many different people might.
class Scribe {
 public:
  explicit Scribe(RandomRules& random)
      : random_(random), line_(random.pick({"\n", "\r\n"})), indent_(random.pick({"  ", "    ", "\t"})) {}

  std::string write(Item& root) {
    if (one_in(3)) text_ += comment(root, true) + line_;
    value(root, "");
    return text_ + (one_in(3) ? " " + comment(root, true) : "");
  }

 private:
  bool one_in(std::size_t odds) { return random_.below(odds) == 0; }

  std::string comment(Item& owner, bool may_end_line) {
    const std::string name = owner.comments.emplace_back("#" + std::to_string(++serial_) + "#");
    if (may_end_line && one_in(2)) return "// " + name + " \"é, ]";
    return "/* " + name + (may_end_line && one_in(4) ? line_ + "   more" : "") + " */";
  }

  void value(Item& item, const std::string& margin) {
    if (!item.shell.is_structured()) {
      text_ += item.shell.dump();
      return;
    }
    const bool is_tall = one_in(2);
    const std::string next = line_ + margin + indent_;
    text_ += item.shell.is_object() ? "{" : "[";
    if (is_tall && one_in(8)) text_ += " " + comment(item, true);
    const bool ends_in_comma = one_in(4);
    for (Item& each : item.items) {
      if (is_tall && one_in(10)) text_ += next + comment(item, true) + line_;
      if (is_tall && one_in(10)) text_ += line_;
      if (is_tall && one_in(5)) text_ += next + comment(each, true);
      text_ += is_tall ? next : random_.pick({"", " "});
      if (one_in(12)) text_ += comment(each, false) + " ";
      if (item.shell.is_object())
        text_ +=
            json(each.key).dump() + random_.pick({":", ": ", " : "}) + (one_in(20) ? comment(each, true) + next : "");
      value(each, is_tall ? margin + indent_ : margin);
      if (one_in(12)) text_ += " " + comment(each, false);
      if (&each != &item.items.back() || ends_in_comma) text_ += ",";
      if (is_tall && one_in(5)) text_ += " " + comment(each, true);
    }
    if (is_tall && one_in(10)) text_ += next + comment(item, true);
    text_ += (is_tall ? line_ + margin : "") + (item.shell.is_object() ? "}" : "]");
  }

  RandomRules& random_;
  std::string line_;
  std::string indent_;
  std::string text_;
  int serial_ = 0;
};

Strings comments_in(const std::string& text) {
  Strings all;
  for (std::size_t at = text.find('#'), end = 0; at != std::string::npos; at = text.find('#', end + 1))
    all.push_back(text.substr(at, (end = text.find('#', at + 1)) - at + 1));
  return all;
}

Ordered value_of(const Syntax& written, std::string_view text) {
  if (!written.has_items()) return Ordered::parse(written.range().of(text));
  const bool is_object = written.is(sutra::detail::Tag::object);
  Ordered whole = is_object ? Ordered::object() : Ordered::array();
  for (const Syntax* item : in_file_order(written))
    (is_object ? whole[std::string(item->key)] : whole.emplace_back()) = value_of(*item, text);
  return whole;
}

JsonRef tree_of(const std::string& text) { return sutra::detail::json_ref_of(parsed(text)); }
std::string formatted(const std::string& text) { return format_file(*tree_of(text).source); }

void check_matches(const std::string& text, const Item& model) {
  REQUIRE(value_of(*tree_of(text), text) == model.value());
  Strings wanted;
  model.gather(wanted);
  Strings found = comments_in(text);
  std::sort(wanted.begin(), wanted.end());
  std::sort(found.begin(), found.end());
  REQUIRE(found == wanted);
}

/// Its export, or its errors without their places.
std::string loaded(const std::string& text) {
  sutra::Sutra<> rules;
  const sutra::Result<> result = rules.load_text(text);
  std::set<std::string> errors;
  for (const sutra::Diagnostic& each : result.diagnostics()) errors.insert(each.message);
  return result ? rules.to_json() : json(errors).dump();
}

struct Spot {
  Item* model;
  const Syntax* written;
};

void gather_containers(Spot spot, const Item* left_out, std::vector<Spot>& all) {
  if (!spot.model->shell.is_structured() || spot.model == left_out) return;
  all.push_back(spot);
  const auto written = in_file_order(*spot.written);
  for (std::size_t i = 0; i < written.size(); ++i)
    gather_containers({&spot.model->items[i], written[i]}, left_out, all);
}

/// No splice leaves the containers that are edited, or reaches into an item of theirs that stays as it is.
void check_reach(const Splices& splices, const std::vector<const Syntax*>& containers, const Syntax* changed) {
  const auto holds = [](const Syntax* outer, sutra::detail::TextRange inner) {
    return outer->offset < inner.begin && inner.end < outer->end;
  };
  for (const auto& splice : splices) {
    const Syntax* home = nullptr;
    for (const Syntax* each : containers)
      home = holds(each, splice.range) && (home == nullptr || each->offset > home->offset) ? each : home;
    REQUIRE(home != nullptr);
    for (const Syntax& item : home->items())
      CHECK((&item == changed || splice.range.end <= item.whole_range().begin || splice.range.begin >= item.end));
  }
}

/// Makes one random edit of both. With `only_nodes`, the rules stay as good as they were.
std::string edited(const std::string& text, Item& model, RandomRules& random, const std::string& fresh_key,
                   bool only_nodes) {
  const JsonRef root = tree_of(text);
  const auto pick_container = [&](const Item* left_out) {
    std::vector<Spot> all;
    gather_containers({&model, root.syntax}, left_out, all);
    const std::set<std::string> lists{"tree", "then", "else", "sequence", "selector"};
    if (only_nodes)
      std::erase_if(all, [&](Spot each) { return !each.model->shell.is_array() || !lists.contains(each.model->key); });
    return all.empty() ? Spot{nullptr, nullptr} : all[random.below(all.size())];
  };
  const auto [container, written] = pick_container(nullptr);
  if (container == nullptr) return text;
  auto& items = container->items;
  const std::size_t way = items.empty() ? 0 : random.below(only_nodes ? 4 : 5);
  const std::size_t index = random.below(items.size() + (way == 0 ? 1 : 0));
  const auto at = items.begin() + static_cast<std::ptrdiff_t>(index);
  const Syntax* old = way == 0 ? nullptr : in_file_order(*written)[index];
  Item fresh = model_of({{"action", fresh_key}, {"data", {{"a\"b", {1, 2}}}}});
  const std::string json_text = fresh.value().dump(random.pick({-1, 2}));
  std::vector<const Syntax*> touched{written};
  Splices splices;
  if (way == 0) {
    fresh.key = fresh_key;
    splices = *insert_item(*root.source, *written, index, fresh_key, json_text);
    items.insert(at, fresh);
  } else if (way == 1) {
    splices = remove_item(*root.source, *written, *old, Comments::removed);
    items.erase(at);
  } else if (way == 2) {
    splices = {replace_value(*root.source, *old, json_text, Comments::removed)};
    const Strings gone = comments_in(std::string(old->range().of(text)));
    std::erase_if(at->comments,
                  [&](const std::string& each) { return std::count(gone.begin(), gone.end(), each) > 0; });
    at->shell = fresh.shell;
    at->items = fresh.items;
  } else if (way == 3) {
    const Spot to = pick_container(&*at);
    const bool keeps_key =
        container->shell.is_object() && (to.written == written || to.written->find(old->key) == nullptr);
    const std::size_t place = random.below(to.model->items.size() + (to.written == written ? 0 : 1));
    splices = *move_item(*root.source, *written, *old, *to.written, place, keeps_key ? "" : fresh_key);
    touched.push_back(to.written);
    Item moved = std::exchange(*at, {.key = "\x01"});
    moved.key = keeps_key ? moved.key : fresh_key;
    auto& others = to.model->items;
    others.insert(
        others.begin() + static_cast<std::ptrdiff_t>(place + (to.written == written && place >= index ? 1 : 0)), moved);
    const auto sweep = [](const auto& self, Item& item) -> void {
      std::erase_if(item.items, [](const Item& each) { return each.key == "\x01"; });
      for (Item& each : item.items) self(self, each);
    };
    sweep(sweep, model);
  } else if (container->shell.is_object()) {
    splices = {sutra::detail::replace_in_string({old->key_offset + 1, old->key_end - 1}, at->key = fresh_key + "\"\\")};
  }
  check_reach(splices, touched, old);
  return spliced(text, splices);
}

Item random_rules(std::uint64_t seed) {
  ComputedRules rules(seed);
  return model_of(Ordered::parse((seed % 2 == 0 ? rules.stateless() : rules.timed()).dump()));
}

/// `edit` gets the file, its root and the root's items.
template <class F>
std::string after(const std::string& text, F edit) {
  const JsonRef root = tree_of(text);
  return spliced(text, edit(*root.source, *root, in_file_order(*root)));
}

}  // namespace

TEST_CASE("formatting keeps values, key order and comments, and a second run changes nothing") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    RandomRules random(seed);
    Item model = random_rules(seed);
    const std::string text = Scribe(random).write(model);
    const std::string once = formatted(text);
    INFO("seed ", seed, "\n", once);
    CHECK(value_of(*tree_of(once), once) == model.value());
    CHECK(comments_in(once) == comments_in(text));
    CHECK(formatted(once) == once);
    CHECK(contains(once, "\r\n") == contains(text, "\r\n"));
  }
}

TEST_CASE("any sequence of edits keeps every other byte, and each comment goes where its item goes") {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    RandomRules random(seed);
    Item model = model_of(Ordered::parse(random.tree(1, true).dump()));
    std::string text = Scribe(random).write(model);
    for (int step = 0; step < 12; ++step) {
      // Formatting must not hand a comment to another item either.
      const std::string next =
          step == 6 ? formatted(text) : edited(text, model, random, "k" + std::to_string(step), false);
      INFO("seed ", seed, ", step ", step, "\n", text, "\n", next);
      check_matches(next, model);
      text = next;
    }
  }
}

TEST_CASE("edited text loads as the edited rules") {
  std::size_t good = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    RandomRules random(seed);
    Item model = random_rules(seed);
    std::string text = Scribe(random).write(model);
    for (int step = 0; step < 4; ++step) text = edited(text, model, random, "k" + std::to_string(step), true);
    INFO("seed ", seed, "\n", text);
    const std::string rules = loaded(text);
    CHECK(rules == loaded(model.value().dump()));
    good += rules.starts_with('{') ? 1U : 0U;
  }
  CHECK(good > 10);
}

TEST_CASE("edits follow the layout that they find") {
  const auto append = [](const auto& source, const auto& root, const auto&) {
    return *insert_item(source, root, SIZE_MAX, "k", "0");
  };
  CHECK(after("[]", append) == "[0]");
  CHECK(after("{}", append) == R"({ "k": 0 })");
  CHECK(after("[1, 2]", append) == "[1, 2, 0]");
  CHECK(after("[\r\n\t1, // one\r\n]", append) == "[\r\n\t1, // one\r\n\t0,\r\n]");
  CHECK(after("[\n    1 // one\n]", append) == "[\n    1, // one\n    0\n]");
  const std::string three = "[\n  // about a\n  \"a\",\n\n  // a heading\n\n  \"b\", // about b\n  \"c\"\n]";
  CHECK(after(three, [](const auto& source, const auto& root, const auto& items) {
          return remove_item(source, root, *items[1], Comments::removed);
        }) == "[\n  // about a\n  \"a\",\n\n  // a heading\n\n  \"c\"\n]");
  CHECK(after(three, [](const auto& source, const auto& root, const auto& items) {
          return *move_item(source, root, *items[0], root, 2);
        }) == "[\n\n  // a heading\n\n  \"b\", // about b\n  \"c\",\n  // about a\n  \"a\"\n]");
}

TEST_CASE("what an edit takes away can leave its comments") {
  const std::string text = "[\n  // above\n  [1, /* in */ \"//\"], // beside\n  2\n]";
  CHECK(after(text, [](const auto& source, const auto& root, const auto& items) {
          return remove_item(source, root, *items[0], Comments::kept);
        }) == "[\n  // above\n  /* in */\n  // beside\n\n  2\n]");
  CHECK(after(text, [](const auto& source, const auto&, const auto& items) {
          return Splices{replace_value(source, *items[0], "0")};
        }) == "[\n  // above\n  /* in */ 0, // beside\n  2\n]");
}

TEST_CASE("each kind of repair changes the text at its place") {
  namespace repair = sutra::detail::repair;
  // The place is marked with @.
  const auto repaired = [](std::string text, const sutra::detail::Repair& wanted) -> std::string {
    const auto at = static_cast<std::uint32_t>(text.find('@'));
    const sutra::detail::File file{sutra::detail::recover_json(text.erase(at, 1), "a.json")};
    const auto fix = fix_from(wanted, file, at);
    return fix ? sutra::detail::spliced(text, fix->edits) : "no fix";
  };
  CHECK(repaired(R"({"if": "'\u00e9' + @hp + hp"})", repair::respell("hp", "mp")) == R"({"if": "'\u00e9' + mp + hp"})");
  CHECK(repaired(R"({@"x.xx.x2": 1})", repair::respell("x", "y")) == R"({"y.xx.x2": 1})");
  CHECK(repaired(R"({@"a": 1, "b": 2})", repair::respell("a", "b")) == "no fix");
  CHECK(repaired(R"({"if": @"other"})", repair::respell("hp", "mp")) == "no fix");
  CHECK(repaired(R"({"if": "a @or 1"})", repair::replace_token("??")) == R"({"if": "a ?? 1"})");
  CHECK(repaired(R"({"a": @1})", repair::replace_key("b")) == R"({"b": 1})");
  CHECK(repaired(R"({"a": @"1"})", repair::replace_value("1")) == R"({"a": 1})");
  CHECK(repaired(R"({@"n": "n - 1"})", repair::wrap_value("$expr")) == R"({"n": { "$expr": "n - 1" }})");
  CHECK(repaired(R"({"$expr": "mp + @hp - 1"})", repair::wrap_part_in_call("base")) ==
        R"({"$expr": "mp + base(hp) - 1"})");
  CHECK(repaired(R"({"$expr": "1 + (a + b) @/ 2"})", repair::wrap_part_in_call("trunc")) ==
        R"x({"$expr": "1 + trunc((a + b) / 2)"})x");
  for (const char* text :
       {R"({@"n": {"$expr": "a / 2"}})", R"({"n": @{"$expr": "a / 2"}})", R"({"n": {"$expr": "a @/ 2"}})"})
    CHECK(repaired(text, repair::wrap_in_call("trunc")) == R"x({"n": {"$expr": "trunc(a / 2)"}})x");
  CHECK(repaired(R"({"n": @2.5})", repair::wrap_in_call("trunc")) == R"x({"n": { "$expr": "trunc(2.5)" }})x");
  CHECK(repaired(R"({@"data": {}})", repair::add_member("k", "1")) == R"({"data": {}, "k": 1})");
  CHECK(repaired(R"({"a": 1, @"b": 2})", repair::remove("b")) == R"({"a": 1})");
  CHECK(repaired(R"({"tree": [@{}]})", repair::define("variables", "n", "0")) ==
        R"({"tree": [{}], "variables": { "n": 0 }})");
  CHECK(repaired(R"([@{}])", repair::define("variables", "n", "0")) == "no fix");
}

TEST_CASE("an edit that would break the file is refused") {
  const JsonRef root = tree_of(R"({"a": {"b": []}, "b": 1})");
  const Syntax& a = *root->find("a");
  refused(insert_item(*root.source, *root, 0, "b", "2"), {"already"});
  refused(move_item(*root.source, a, *a.find("b"), *root, 0), {"already"});
  refused(move_item(*root.source, *root, a, *a.find("b"), 0), {"into itself"});
}

TEST_CASE("a node that fits gets one line, and a table that was written open stays open") {
  CHECK(formatted("{\"conditions\":{\n\"a\":\"x<1\",\"b\":true},\"tree\":[{\n\"if\":\"a\",\n\"then\":[\n{\"wait\":1.50}"
                  ",],}]}") ==
        "{\n  \"conditions\": {\n    \"a\": \"x<1\",\n    \"b\": true\n  },\n"
        "  \"tree\": [{ \"if\": \"a\", \"then\": [{ \"wait\": 1.50 }] }]\n}\n");
  const auto node = [](std::size_t letters) { return "{ \"action\": \"" + repeated("é", letters) + "\" }"; };
  CHECK(formatted(node(104)) == node(104) + "\n");
  CHECK(contains(formatted(node(105)), "{\n"));
}

TEST_CASE("after a mistake, the rest of a file is still read") {
  const std::string whole =
      "{\n  \"tree\": [\n    { \"if\": \"a\", \"then\": [{ \"wait\": 1 }] },\n    {\n      \"task\": \"b\"\n    },\n"
      "    { \"action\": \"c\" }\n  ],\n  \"maps\": { \"last\": {} }\n}\n";
  std::size_t broken = 0;
  for (std::size_t at = 1; at < whole.find("\n  \"maps\""); ++at) {
    // What is typed into the indentation takes away the one clue that there is.
    if (whole[whole.find_last_not_of(' ', at - 1)] == '\n' && whole[at] == ' ') continue;
    for (const char* typed : {"", "\"", "}", "]", "{", "[", ",", ":", "x"}) {
      const std::string text = std::string(whole).replace(at, *typed == '\0' ? 1 : 0, typed);
      const sutra::detail::RecoveredJson read = sutra::detail::recover_json(text, "a.json");
      const auto strict = sutra::JsonText::parse(text, "a.json");
      INFO(text);
      REQUIRE(read.errors.has_errors() == !strict);
      if (strict) continue;
      ++broken;
      CHECK(read.errors[0].to_string() == strict.diagnostics()[0].to_string());
      const Syntax* maps = read.root->find("maps");
      CHECK((maps != nullptr && maps->find("last") != nullptr));
    }
  }
  CHECK(broken > 400);
}
