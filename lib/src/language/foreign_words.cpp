#include "language/foreign_words.hpp"

#include <array>

#include "base/text.hpp"

namespace sutra::detail {
namespace {

struct Translation {
  std::string_view words;  // In lower case, with a space on each side of each.
  std::string_view ours;
  WordIn place = WordIn::node_or_block;
};

constexpr auto translations = std::to_array<Translation>({
    {" fallback select priority priorityselector ", R"(write {"selector": [...]})"},
    {" reactivefallback reactiveselector dynamicselector ", R"(write {"selector": [...], "reactive": true})"},
    {" reactivesequence dynamicsequence ", R"(write {"sequence": [...], "reactive": true})"},
    {" sequencewithmemory sequencestar ", R"(write {"sequence": [...], "resume": true})"},
    {" simpleparallel service ", R"(write {"parallel": [...]}, with "main": true on the child that decides)"},
    {" inherits base parent prototype ", R"(write "extends", at the top of the file)"},
    {" action actions effect ", R"(write "do")", WordIn::transition},
    {" randomselector probabilityselector lotto ", R"(write {"selector": [...], "shuffle": true})"},
    {" condition precondition guard when while ", R"(write {"if": "health < 50", "then": [...]})"},
    {" unless ", R"(write {"if": "not armed", "then": [...]})"},
    {" onenter onentry entry ", R"(write "enter")"},
    {" onexit onleave ", R"(write "exit")"},
    {" onupdate ontick update root ", R"(write "tree")"},
    {" guard cond condition ", R"(write "when" to take it as soon as that holds, or "if" beside another trigger)",
     WordIn::transition},
    {" event trigger ", R"(write "on")", WordIn::transition},
    {" target destination ", R"(write "to")", WordIn::transition},
    {" source ", R"(write "from")", WordIn::transition},
    {" delay timeout ", R"(write "after")", WordIn::transition},
    {" len size ", "write items.length", WordIn::call},
    {" otherwise ", R"(write "else")"},
    {" inverter negate flip not ", R"(write {"invert": {...}})"},
    {" succeeder forcesuccess alwayssucceed ", R"(write {"succeed": {...}})"},
    {" failer forcefailure alwaysfail ", R"(write {"fail": {...}})"},
    {" loop repeater repeatuntilfailure keeprunninguntilfailure ", R"(write {"repeat": {...}}, perhaps with "times")"},
    {" retryuntilsuccessful repeatuntilsuccess ", R"(write {"retry": {...}, "times": 3})"},
    {" delay sleep ", R"(write {"wait": 1.5}, as a step of a sequence)"},
    {" timelimit ", R"(write {"timeout": {...}, "seconds": 5})"},
    {" runonce runlimit ", R"(write {"limit": {...}, "times": 1})"},
    {" foreach ", R"(write {"each": "item", "in": "list", "do": {...}})"},
    {" blackboard ", R"(write "variables", beside "tree")"},
    {" setblackboard setvar script ", R"(write {"set": {"name": 1}})"},
    {" params args arguments ports ", R"(write "data" on an action or a task, and "options" on a subtree)"},
    {" children child nodes ", R"(the nodes go under their parent's kind: {"sequence": [...]})"},
});

}  // namespace

std::string_view our_way_for(std::string_view foreign_word, WordIn place) {
  std::string word = lowered(foreign_word);
  std::erase_if(word, [](char c) { return c == '_' || c == '-' || c == ' '; });
  word = cat(" ", word, " ");
  for (const Translation& each : translations) {
    if (each.place == place && each.words.find(word) != std::string_view::npos) return each.ours;
  }
  return {};
}

}  // namespace sutra::detail
