#include "document/document.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sutra::detail {

const JsonRef& Record::get(Key key) const {
  static const JsonRef none;
  for (const auto& setting : settings) {
    if (setting.first == key) return setting.second;
  }
  return none;
}

std::string_view Record::text(Key key) const {
  const JsonRef& piece = get(key);
  if (!piece) return {};
  if (piece->is(Tag::string)) return piece->text();
  // An editor's numeric `id` works as it is spelt.
  return piece->cell.is_number() ? json_text_of(piece).text() : std::string_view();
}

void Record::set(Key key, JsonRef value) {
  std::erase_if(settings, [key](const auto& setting) { return setting.first == key; });
  if (!value) return;
  const auto later =
      std::find_if(settings.begin(), settings.end(), [key](const auto& setting) { return setting.first > key; });
  settings.emplace(later, key, std::move(value));
}

std::vector<JsonRef> Node::loop_variables() const {
  if (kind != NodeKind::each) return {};
  return get(Key::index) ? std::vector{subject, get(Key::index)} : std::vector{subject};
}

const Node* Node::main_child() const {
  const auto found = std::find_if(children.begin(), children.end(),
                                  [](const Node& child) { return !child.is_passed_over() && child.flag(Key::main); });
  return kind == NodeKind::parallel && found != children.end() ? &*found : nullptr;
}

const Filling* Node::filling(std::string_view slot) const {
  const auto found =
      std::partition_point(slots.begin(), slots.end(), [slot](const Filling& each) { return each.name() < slot; });
  return found != slots.end() && found->name() == slot ? &*found : nullptr;
}

Filling& Node::fill(std::string_view slot) {
  const auto found =
      std::partition_point(slots.begin(), slots.end(), [slot](const Filling& each) { return each.name() < slot; });
  return found != slots.end() && found->name() == slot ? *found
                                                       : *slots.insert(found, {cat(Filling::prefix, slot), {}, {}});
}

Names Definition::parameters() const {
  Names names;
  if (const Syntax* list = at->find("parameters")) {
    for (const Syntax& name : list->items()) names.push_back(name.text());
  }
  return names;
}

Names state_path(const Block& machine, std::string_view path) {
  if (machine.states.contains(path)) return {path};
  for (std::size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.', dot + 1)) {
    const auto outer = machine.states.find(path.substr(0, dot));
    Names steps = outer != machine.states.end() ? state_path(*outer->second, path.substr(dot + 1)) : Names();
    if (steps.empty()) continue;
    steps.insert(steps.begin(), outer->first);
    return steps;
  }
  return {};
}

std::string_view Block::lifetime_key() const {
  for (const Phase phase : {Phase::enter, Phase::fixed, Phase::exit}) {
    if (!lists[phase].empty()) return word(phase);
  }
  if (!handlers.empty()) return "on";
  if (!use.empty()) return "use";
  if (!states.empty()) return "states";
  if (!transitions.empty()) return "transitions";
  if (!modifiers.empty()) return "modifiers";
  if (!attributes.empty()) return "attributes";
  return defaults.empty() ? "" : "defaults";
}

std::vector<std::string_view> silenced_in(const Block& root) {
  std::vector<std::string_view> codes;
  for (const JsonRef& note : root.notes) {
    if (!equal_ignoring_case(note->key, "silence")) continue;
    for (const Syntax& code : one_or_many(*note)) codes.push_back(code.text());
  }
  return codes;
}

Block& writable(std::shared_ptr<const Block>& block) {
  if (!block)
    block = std::make_shared<Block>();
  else if (block.use_count() > 1)
    block = std::make_shared<Block>(*block);
  return const_cast<Block&>(*block);  // Every Block is made non-const, and this is its only owner.
}

bool is_note(std::string_view key) {
  return key == "comment" || key == "id" || key.starts_with("x-") || key.starts_with('_') || key.starts_with('$');
}

const Syntax* expression_in(const Syntax& value) { return value.find("$expr"); }

JsonRef formula_text(const JsonRef& value) {
  return value->is(Tag::string) ? value : JsonRef{value.source, expression_in(*value)};
}

bool is_supplied(const Syntax& value) {
  const Syntax* type = value.find("type");
  return value.is(Tag::bound) || (type != nullptr && type->is(Tag::string) && type->text() == "customFunction");
}

std::string_view supplied_name(const Syntax& value) {
  if (const auto callback = value.callback()) return callback->name;
  const Syntax* name = value.find("name");
  return name != nullptr && name->is(Tag::string) ? name->text() : std::string_view();
}

bool is_computed(const Syntax& value) {
  if (expression_in(value) != nullptr || is_supplied(value)) return true;
  const auto items = value.items();
  return std::any_of(items.begin(), items.end(), is_computed);
}

bool looks_like_expression(std::string_view text) { return text.find_first_of(" <>=!()&|") != std::string_view::npos; }

std::vector<std::string_view> split_property(std::string_view path) {
  std::vector<std::string_view> steps;
  for (bool first = true; !path.empty(); first = false) {
    std::size_t end = 0;
    if (path.front() == '[') {
      end = path.find(']');
      if (end == std::string_view::npos) return {};
      std::string_view step = path.substr(1, end++ - 1);
      if (step.size() > 1 && (step.front() == '"' || step.front() == '\'') && step.back() == step.front())
        step = step.substr(1, step.size() - 2);
      steps.push_back(step);
    } else {
      if (!first && path.front() != '.') return {};
      if (!first) path.remove_prefix(1);
      end = std::min(path.find_first_of(".["), path.size());
      steps.push_back(path.substr(0, end));
    }
    if (steps.back().empty()) return {};
    path.remove_prefix(end);
  }
  return steps;
}

}  // namespace sutra::detail
