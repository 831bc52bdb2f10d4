// Structs are compared and copied whole, or not at all.
#include <any>
#include <variant>

#include "support.hpp"

namespace {

struct Padded {
  int n = 0;
  bool on = false;
  bool last = false;
};
struct Labelled {
  bool on = false;
  std::string text{};
  char code[3]{};  // NOLINT(modernize-avoid-c-arrays): each of its items counts as a member.
  std::optional<float> weight{};
};
struct OwnEqual {
  float n = 0;
  bool on = false;
  bool last = false;
  bool operator==(const OwnEqual& other) const { return n == other.n && last == other.last; }
};
struct Truthy : Padded {
  operator bool() const { return on; }
};
class Guarded {
 public:
  Guarded() = default;
  explicit Guarded(int writes) : writes_(writes) {}
  [[nodiscard]] int n() const { return n_; }
  [[nodiscard]] int writes() const { return writes_; }
  void set_n(int n) {
    n_ = n;
    ++writes_;
  }

 private:
  int n_ = 0;
  int writes_ = 0;
};

struct Awkward {
  std::variant<int, std::string> either;
  std::any any;
  std::unique_ptr<int> owned;
  json data;
  Vec2 nested;
  bool bit : 1;
};
struct WithUnion {
  bool first;
  union {
    int whole;
    float real;
  };
};
using sutra::detail::count_members;
static_assert(count_members<Padded>() == 3 && count_members<Labelled>() == 6 && count_members<Awkward>() == 6);
static_assert(count_members<Truthy>() == sutra::detail::unknown_member_count);
static_assert(count_members<WithUnion>() == sutra::detail::unknown_member_count);

template <class T>
struct Two {
  T a{}, b{};
};

template <class T>
struct TwoRules : Recorded<Two<T>> {
  TwoRules() { this->field("a", &Two<T>::a).field("b", &Two<T>::b); }

  /// What `a == b` gives, straight and through a variable.
  Strings compare() {
    Strings answers;
    for (const std::string other : {"b", "kept"}) {
      this->errors.clear();
      const bool ran =
          run(R"({"variables": {"kept": {"$expr": "b"}}, "tree": {"if": "a == )" + other + R"(", "action": "same"}})");
      answers.emplace_back(!ran ? "error" : (this->take().empty() ? "differ" : "same"));
    }
    return answers;
  }
  bool run(const std::string& text) {
    if (!this->reload_text(text)) return false;
    sutra::Agent agent = this->spawn(two, 0);
    this->tick(agent, two, 1);
    return this->errors.empty();
  }

  Two<T> two;
};

const std::string copy = R"([{"set": {"a": {"$expr": "b"}}}])";

}  // namespace

TEST_CASE("a last bool that is not bound is not taken for padding") {
  TwoRules<Padded> rules;
  rules.field("n", &Padded::n).field("on", &Padded::on).field("again", &Padded::on);
  rules.two.b.last = true;
  CHECK(rules.compare() == Strings{"error", "error"});
  rules.field("last", &Padded::last);
  CHECK(rules.compare() == Strings{"differ", "differ"});
  rules.two.a.last = true;
  CHECK(rules.compare() == Strings{"same", "same"});
}

TEST_CASE("a struct with padding and text is usable once each member is bound") {
  TwoRules<Labelled> rules;
  rules.field("text", &Labelled::text).field("code", &Labelled::code).field("weight", &Labelled::weight);
  rules.two.b = {true, "bow", "ab", 2};
  CHECK(!rules.run(copy));
  rules.field("on", &Labelled::on);
  CHECK(rules.run(copy));
  CHECK(rules.compare() == Strings{"same", "same"});
}

TEST_CASE("a struct's own == decides where members are not bound, and a conversion is no ==") {
  TwoRules<OwnEqual> rules;
  rules.field("n", &OwnEqual::n).field("on", &OwnEqual::on);
  rules.two.b.on = true;
  CHECK(rules.compare() == Strings{"same", "same"});
  rules.two.b.last = true;
  CHECK(rules.compare() == Strings{"differ", "differ"});

  TwoRules<Truthy> converting;
  converting.field<Truthy>("n", &Padded::n);
  CHECK(converting.compare() == Strings{"error", "error"});
}

TEST_CASE("a struct with a setter is compared and copied whole") {
  TwoRules<Guarded> rules;
  rules.field<Guarded>("n", &Guarded::n, &Guarded::set_n);
  rules.two.b = Guarded(7);
  CHECK(rules.compare() == Strings{"differ", "differ"});
  CHECK(rules.run(copy));
  CHECK(rules.two.a.writes() == 7);
  CHECK(rules.compare() == Strings{"same", "same"});
}

TEST_CASE("a behavior's options carry a struct whole") {
  TwoRules<Padded> rules;
  rules.field("n", &Padded::n);
  rules.two.b.last = true;
  CHECK(
      rules.run(R"({"behaviors": {"give": {"options": {"it": null}, "enter": {"set": {"a": {"$expr": "options.it"}}}}},
                      "tree": {"attach": "give", "options": {"it": {"$expr": "b"}}}})"));
  CHECK(rules.two.a.last);
}
