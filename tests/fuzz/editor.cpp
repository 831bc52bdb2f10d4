// The input is a request to the editor's server if it has a "method". Else it is a file, which is edited and tried
// with requests such as the page makes.
#include <filesystem>
#include <random>

#include "promise.hpp"
#include "service.hpp"

namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// An empty folder of this process's own.
fs::path new_folder() {
  static const fs::path folder =
      fs::canonical(fs::temp_directory_path()) / ("sutra-fuzz-" + std::to_string(std::random_device()()));
  [[maybe_unused]] static const int cleaned = std::atexit([] { fs::remove_all(folder); });
  fs::remove_all(folder);
  fs::create_directory(folder);
  return folder;
}

class Page {
 public:
  explicit Page(const std::string& text) : random_(static_cast<unsigned>(std::hash<std::string>()(text))) {
    ask("hello", json::object());
    ask("save", {{"text", text}, {"base", nullptr}});
    show(text);
  }

  void send(const std::string& body) { static_cast<void>(service_.serve(body)); }

  void edit() {
    const json item = any_of(items_);
    const json other = any_of(items_);
    const std::string address = item["address"];
    const bool is_block = item["role"] == "block";
    const json owner = {{"owner", other["address"]}, {"block", other["role"] == "block"}};
    json into = owner;
    into["key"] = any_of(other.value("lists", json::array({"then"})), "then");
    const json form = ask("form", {{"address", address}, {"block", is_block}});
    const json field = any_of(form.is_object() ? form.value("fields", json::array()) : json::array(), json::object());
    const json offer = any_of(ask("palette", {{"address", address}}), json::object());
    const json fitting = item["role"] == "node"
                             ? json{"insert", "move", "removeNode", "wrap", "changeKind", "extract", "set", "paste"}
                         : item["role"] == "transition" ? json{"trigger", "removePart", "set"}
                         : item["kind"] == "state"      ? json{"removePart", "define", "connect", "set", "add", "paste"}
                                                        : json{"insert", "define", "set", "add"};
    json change = {{"do", any_of(fitting)},
                   {"address", address},
                   {"owner", address},
                   {"block", is_block},
                   {"into", into},
                   {"machine", owner},
                   {"around", ""},
                   {"top", ""},
                   {"text", offer.value("text", "{}")},
                   {"name", any_of({"a", "tree", "a.b", "\"~/"})},
                   {"key", field.value("key", "if")},
                   {"typed", any_of({"1", "a + ", "'a'", "[1, {}]", "", "// a"})},
                   {"trigger", any_of({"when", "on", "after", "ended", ""})},
                   {"table", any_of({"states", "on", "subtrees", "behaviors"})},
                   {"from", item.value("title", "a")},
                   {"to", other.value("title", "b")}};
    const bool is_state = item["kind"] == "state";
    const json clip =
        is_state || item["role"] == "node" ? ask("copy", {{"addresses", {address}}, {"areStates", is_state}}) : json();
    change["clip"] = clip.is_null() ? json{{"text", change["text"]}} : clip;
    // One that the page would not make may be refused in any way.
    json wild = {{"method", "change"}, {"page", 1}, {"path", "a.json"}, {"change", change}};
    wild["change"]["do"] = any_of({"move", "removeNode", "removePart", "removeKey", "renameKey", "wrap", "trigger"});
    send(dump(wild));
    ask("uses", {{"address", field.value("address", address)}});
    if (const json changed = ask("change", {{"change", change}}); !changed.is_null()) {
      const bool was_whole = !is_broken_;
      show(changed["text"]);
      fuzz::promise(!was_whole || !is_broken_, "a change leaves JSON", dump(change) + "\n" + dump(changed));
    }
  }

  void try_it() {
    ask("try", {{"order", {{"do", "start"}, {"path", "a.json"}}}});
    for (int i = 0; i < 4; ++i) {
      json order = {{"do", any_of({"tick", "tick", "send", "attach", "set", "assume", "replay", "fixed"})},
                    {"count", 2},
                    {"name", any_of(items_).value("title", "a")},
                    {"data", json::object()},
                    {"group", any_of({"entity", "variables", "game"})},
                    {"keys", {"health"}},
                    {"typed", any_of({"1", "true", "'a'", "[", "a + 1"})}};
      if (random_() % 4 == 0) order["at"] = random_() % 3;
      ask("try", {{"order", order}});
    }
    ask("keep", {{"name", "a run"}});
  }

  [[nodiscard]] bool is_drawn() const { return !items_.empty(); }

 private:
  static std::string dump(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

  json any_of(const json& all, const json& otherwise = {}) {
    return all.empty() ? otherwise : all[random_() % all.size()];
  }

  /// Null if it is declined.
  json ask(const char* method, json request) {
    request.update({{"method", method}, {"page", 1}, {"path", "a.json"}});
    const sutra::detail::HttpReply reply = service_.serve(dump(request));
    fuzz::promise(reply.status == 200, "a sound request gets an answer", dump(request) + "\n" + reply.body);
    return json::parse(reply.body).value("result", json());
  }

  void show(const std::string& text) {
    const json picture = ask("picture", {{"texts", {{{"name", "a.json"}, {"text", text}, {"base", nullptr}}}}});
    items_ = json::array();
    if (picture.is_null()) return;
    is_broken_ = picture["isBroken"];
    for (std::vector<const json*> left{&picture["root"]}; !left.empty();) {
      const json& item = *left.back();
      left.pop_back();
      for (const json& child : item["children"]) left.push_back(&child);
      items_.emplace_back(item).erase("children");
    }
  }

  std::minstd_rand random_;
  cli::editor::Service service_{new_folder(), ""};
  json items_;
  bool is_broken_ = false;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text = fuzz::text_of(data, size);
  if (text.find("\"method\"") != std::string::npos) {
    Page page(R"({"variables": {"v": 1}, "initial": "a", "states": {"a": {"tree": [{"if": "v > 0", "task": "t"}]}}})");
    page.try_it();
    page.send(text);
    return 0;
  }
  Page page(text);
  for (int i = 0; i < 3 && page.is_drawn(); ++i) page.edit();
  if (page.is_drawn()) page.try_it();
  return 0;
}
