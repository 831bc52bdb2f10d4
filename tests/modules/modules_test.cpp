// A type that the host binds is the same type in a shared library.
#include "plugin.hpp"
#include "support.hpp"

using sutra::detail::is_same_type;
using sutra::detail::type_of;

namespace {

struct Secret {
  int value = 0;
};

const sutra::detail::TypeInfo* make_local() {
  struct Local {
    int value = 0;
  };
  return type_of<Local>();
}

constexpr Noise bang{2.5F, Mood::angry, 7};

struct Host : Recorded<Ear> {
  Host() {
    field("last", &Ear::last).field("loudness", &Noise::loudness).field("mood", &Noise::mood);
    field("taken", &Steps::taken);
    enumeration<Mood>({{"calm", Mood::calm}, {"angry", Mood::angry}});
  }

  void start(std::string text) {
    must(load_text(std::move(text)));
    agent = spawn(ear, 1);
  }
  void step() { tick(agent, ear, 0.1); }

  /// The unbound member comes along only if the copy is known to be of the field's own type.
  void has_bang() const {
    CHECK(errors == Strings{});
    CHECK(ear.last.loudness == bang.loudness);
    CHECK(ear.last.mood == bang.mood);
    CHECK(ear.last.unbound == bang.unbound);
  }

  Ear ear;
  sutra::Agent agent;
};

}  // namespace

TEST_CASE("two modules share a type, unless it is local or in an anonymous namespace") {
  REQUIRE(plugin::noise_type() != type_of<Noise>());
  CHECK(is_same_type(plugin::noise_type(), type_of<Noise>()));
  CHECK_FALSE(is_same_type(plugin::local_type(), make_local()));
  CHECK_FALSE(is_same_type(plugin::anonymous_type(), type_of<Secret>()));
}

TEST_CASE("a list from a module that was built with an older item is another type") {
  sutra::detail::TypeInfo item = *plugin::noise_type();
  sutra::detail::TypeInfo list = *type_of<std::vector<Noise>>();
  list.module = item.module;
  list.element = &item;
  CHECK(is_same_type(&list, type_of<std::vector<Noise>>()));
  item.size -= sizeof(int);
  CHECK_FALSE(is_same_type(&list, type_of<std::vector<Noise>>()));
}

TEST_CASE("a shared library sends its host's struct") {
  Host host;
  host.start(R"({"on": {"noise": {"action": "heard", "data": {"mood": {"$expr": "event.mood"}}}}})");
  plugin::send(host, host.agent, host.ear, bang);
  CHECK(host.errors == Strings{});
  CHECK(host.events.back() == R"(heard {"mood":"angry"})");
}

TEST_CASE("a shared library sets a variable to its host's struct") {
  Host host;
  host.start(R"({"variables": {"kept": null}, "tree": {"set": {"last": {"$expr": "kept"}}}})");
  plugin::set_variable(host, host.agent, host.ear, bang);
  host.step();
  host.has_bang();
}

TEST_CASE("a shared library's task gives its host's struct") {
  Host host;
  plugin::add_tasks(host, bang);
  host.start(R"([{"task": "hear", "out": {"noise": "last"}}])");
  host.step();
  host.has_bang();
}

TEST_CASE("a shared library finishes a task with its host's struct") {
  Host host;
  sutra::TaskHandle handle;
  host.add_task("ask", {.start = [&](Ear&, const sutra::Task& task) { handle = task.handle(); }});
  host.start(R"([{"task": "ask", "out": {"loudness": "last.loudness"}}])");
  host.step();
  plugin::finish(handle, bang);
  host.step();
  CHECK(host.errors == Strings{});
  CHECK(host.ear.last.loudness == bang.loudness);
}

TEST_CASE("a shared library listens with its host's struct") {
  Host host;
  Noise heard;
  plugin::listen(host, heard);
  host.start(R"([{"action": "shout", "data": {"loudness": 2.5, "mood": "angry"}}])");
  host.step();
  CHECK(host.errors == Strings{});
  CHECK(heard.loudness == bang.loudness);
  CHECK(heard.mood == bang.mood);
}

TEST_CASE("a task keeps its state when a shared library takes it over") {
  Host host;
  host.add_task<Steps>("walk", [](Ear&, const sutra::Task&, Steps& steps) { ++steps.taken; });
  host.start(R"([{"task": "walk"}])");
  host.step();
  host.step();
  plugin::add_tasks(host, bang);
  host.step();
  CHECK(host.errors == Strings{});
  CHECK(host.ear.last.unbound == 3);
}
