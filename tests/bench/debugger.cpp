// What a debugger costs the agents of `patrol`.
#include <thread>

#include "../debugger/editor_stand_in.hpp"
#include "agent_world.hpp"
#include "workloads/patrol.hpp"

namespace bench {
namespace {

enum class Editor : std::uint8_t { none, absent, attached, asking };

/// An editor asks about once in five frames. `attached` times the frames between, and `asking` that one.
Entrant debugged(Editor state) {
  struct Debugged {
    std::shared_ptr<AgentWorld> world = spawn_agents("patrol", frames());
    sutra::Debugger debugger;
    EditorStandIn editor{debugger};
    std::future<sutra::detail::HttpReply> reply;

    bool may_step() {
      return debugger.may_step([this](sutra::Debugger::Agents& all) {
        for (std::size_t i = 0; i < world->agents.size(); ++i)
          all.add(world->rules, world->agents[i], frames()[0][i], world->game, i);
      });
    }
  };
  const auto game = std::make_shared<Debugged>();
  const std::string request = R"({"agent": "patrol 0", "recording": 1, "after": 1000000000})";
  return {.run =
              [game, state](std::size_t tick) {
                if (state != Editor::none && !game->may_step()) return;
                game->world->tick_agents(frames()[tick / ticks_per_frame]);
              },
          .checksum = [game] { return game->world->out.checksum(); },
          .before =
              [game, state, request] {
                if (state == Editor::attached &&
                    game->editor.ask(request, [&] { static_cast<void>(game->may_step()); }).find("\"seen\"") ==
                        std::string::npos)
                  require(sutra::Diagnostic{.message = "the game did not show the agent that is to be watched"});
                if (state == Editor::asking) game->reply = game->editor.post(request);
                // Every contestant waits as long, so that none has warmer caches.
                std::this_thread::sleep_for(std::chrono::milliseconds(2));
              }};
}

}  // namespace

void add_debugger_measures(Contest& contest) {
  const auto add = [&contest](const char* name, Editor state) {
    contest.push_back({"debugger", name, state == Editor::none ? "" : "no debugger", 16, 10'000,
                       [state] { return debugged(state); }});
  };
  add("no debugger", Editor::none);
  add("no editor", Editor::absent);
  add("one watched", Editor::attached);
  add("answering", Editor::asking);
}

}  // namespace bench
