#include "tools/explain/graph.hpp"

#include "base/text.hpp"

namespace sutra::detail {
namespace {

struct Look {
  std::string_view mermaid_open;
  std::string_view mermaid_close;
  std::string_view graphviz;
};

Look look_of(std::string_view kind) {
  if (kind == "if") return {"{{", "}}", R"(shape=hexagon, fillcolor="#fff3cd")"};
  if (kind == "state") return {"([", "])", R"(style="rounded,filled,bold", fillcolor="#e2d9f3")"};
  if (kind == "task" || kind == "wait" || kind == "await") return {"[[", "]]", R"(peripheries=2, fillcolor="#cfe2ff")"};
  if (kind == "action" || kind == "emit" || kind == "set")
    return {"(", ")", R"(style="rounded,filled", fillcolor="#d1e7dd")"};
  return {"[", "]", R"(fillcolor="#f1f3f5")"};
}

struct Stroke {
  std::string_view mermaid;
  std::string_view graphviz;
};

constexpr Stroke to_child{" -->", ""};
constexpr Stroke to_state{" ==>", R"(, color="#6f42c1", fontcolor="#6f42c1", penwidth=2)"};
constexpr Stroke to_subtree{" -.->", ", style=dashed"};

std::string with_note(const std::string& text, const OutlineItem& item) {
  return item.note.empty() ? text : cat(text, " — ", item.note);
}

/// A quoted label, broken into lines. Every character that either language could take for markup is an entity.
std::string label(std::string_view text, GraphFormat format) {
  constexpr std::size_t line_width = 28;
  constexpr std::size_t longest = 400;
  const bool mermaid = format == GraphFormat::mermaid;
  std::string out = "\"";
  std::size_t column = 0;
  for (std::size_t i = 0; i < text.size(); ++i, ++column) {
    const char c = text[i];
    if (i >= longest && !is_continuation(c)) return out + "...\"";
    if (c == ' ' && column >= line_width) {
      out += mermaid ? "<br>" : "\\n";
      column = 0;
    } else if (c == '\\' && !mermaid) {
      out += "\\\\";
    } else if (std::string_view(mermaid ? "\"#&<>`\\|%$*_~;:[]{}" : "\"&<>").find(c) != std::string_view::npos ||
               // Mermaid takes any line with "direction TB" in it for that statement, even inside quotes.
               (mermaid && text.substr(i).starts_with("direction"))) {
      out += cat(mermaid ? "#" : "&#", std::to_string(c), ";");
    } else {
      out += c;
    }
  }
  return out + '"';
}

/// The label of the edge to each item. A layout may put children in any order, so those that run in turn are numbered.
std::vector<std::string> edge_labels(const Outline& outline) {
  using Siblings = std::tuple<std::uint32_t, std::string_view, bool>;
  const auto siblings_of = [](const OutlineItem& item) {
    return Siblings(item.parent, item.side, item.node != nullptr);
  };
  std::map<Siblings, std::pair<std::size_t, std::size_t>> counts;  // All of them, and those numbered so far.
  const auto takes_a_turn = [&outline](const OutlineItem& item) {
    if (item.parent == OutlineItem::none) return false;
    const OutlineItem& parent = outline[item.parent];
    if (item.node == nullptr) return item.kind == "behavior" && parent.kind != "heading";
    return parent.node == nullptr || !parent.node->has_order();
  };
  for (const OutlineItem& item : outline) counts[siblings_of(item)].first += takes_a_turn(item) ? 1U : 0U;
  std::vector<std::string> labels;
  labels.reserve(outline.size());
  for (const OutlineItem& item : outline) {
    const bool under_if = item.parent != OutlineItem::none && outline[item.parent].kind == "if";
    std::string& text = labels.emplace_back(item.side.empty() && under_if ? "then" : printable(item.side));
    auto& [all, numbered] = counts[siblings_of(item)];
    if (all < 2 || !takes_a_turn(item)) continue;
    if (item.node == nullptr) text = "use";
    text += cat(text.empty() ? "" : " ", std::to_string(++numbered));
  }
  return labels;
}

}  // namespace

std::string write_graph(const Outline& outline, GraphFormat format) {
  const bool mermaid = format == GraphFormat::mermaid;
  std::string out = mermaid ? "flowchart LR\n"
                            : "digraph rules {\n  rankdir=LR;\n  node [shape=box, style=filled, "
                              "fontname=\"sans-serif\"];\n  edge [fontname=\"sans-serif\", fontsize=11];\n";
  const auto id = [](std::size_t index) { return cat("n", std::to_string(index)); };
  const auto edge = [&](std::size_t from, std::size_t to, std::string_view text, const Stroke& stroke) {
    if (mermaid)
      out += cat("  ", id(from), stroke.mermaid, text.empty() ? "" : cat("|", label(text, format), "|"), " ", id(to),
                 "\n");
    else
      out += cat("  ", id(from), " -> ", id(to), " [label=", label(text, format), stroke.graphviz, "];\n");
  };
  const std::vector<std::string> labels = edge_labels(outline);
  std::map<std::uint32_t, std::size_t> states;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const OutlineItem& item = outline[i];
    if (item.kind == "state") states[item.number] = i;
    for (const std::uint32_t from : item.from)
      edge(states[from], states[item.to], with_note(item.trigger, item), to_state);
    if (item.kind == "transition") continue;
    const std::string text = label(with_note(item.text, item), format);
    const Look look = look_of(item.kind);
    out += mermaid ? cat("  ", id(i), look.mermaid_open, text, look.mermaid_close, "\n")
                   : cat("  ", id(i), " [label=", text, ", ordering=out, ", look.graphviz, "];\n");
    if (item.parent != OutlineItem::none) edge(item.parent, i, labels[i], to_child);
    if (item.body != OutlineItem::none) edge(i, item.body, {}, to_subtree);
  }
  return mermaid ? out : out + "}\n";
}

}  // namespace sutra::detail
