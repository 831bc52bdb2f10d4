#include "village_bindings.hpp"

#include "print.hpp"

namespace {

struct Progress {
  int ticks = 0;
  Vec2 last{};
};

struct Walk {
  Vec2 to{};
  float pace = 0;
  std::optional<int> tries{};
};

struct Haul {
  CrateId crate{};
  Trade trade = Trade::farmer;
  bool gently = false;
  std::optional<SettlerId> helper{};
  std::optional<Spot> to{};
};

struct Study {
  std::string word{};
  std::vector<Vec2> route{};
  Purse purse{};
  std::optional<Vec3> aim{};
};

struct Found {
  SettlerId who{};
  CrateId crate{};
  Vec2 at{};
  std::vector<Vec2> path{};
  Purse purse{};
  std::optional<double> amount{};
};

Found found_on(int turn) {
  const float real = static_cast<float>(turn % 9) * 0.3F;
  Found found{static_cast<SettlerId>(turn % 4),
              {static_cast<std::uint16_t>(turn % 5), 1},
              {real, 1},
              std::vector<Vec2>(static_cast<std::size_t>(turn % 4), {2, real}),
              {turn % 6, real, false}};
  if (turn % 3 > 0) found.amount = turn % 7 * 0.5;
  return found;
}

void print_call(const std::string& what, const json& given) { print("  " + what + " " + exact(given)); }
void print_data(const std::string& what, const sutra::Task& task) {
  print("  " + what + " " + std::string(task.name()) + " " + shown(task.data()));
}

sutra::Status status_on(int turn) {
  if (turn % 3 > 0) return sutra::running;
  return turn % 4 == 0 ? sutra::failure : sutra::success;
}

}  // namespace

std::string shown(sutra::Value value) { return value.to_string() + " " + exact(value.to_json()); }

VillageBindings::VillageBindings() {
  bind_fields();
  bind_getters();
  bind_typed_tasks();
  bind_untyped_tasks();
  bind_listeners();
}

void VillageBindings::answer(RandomRules& random) {
  for (const sutra::TaskHandle& task : std::exchange(waiting_, {})) {
    bool taken = false;
    switch (random.below(6)) {
      case 0: taken = task.finish(sutra::failure); break;
      case 1: taken = task.finish(sutra::success, {{"amount", 2}, {"at", {{"x", 0.1}, {"y", 4}}}}); break;
      default: taken = task.finish(sutra::success, found_on(++turn_));
    }
    print_call("finish", taken);
  }
}

void VillageBindings::bind_fields() {
  enumeration<Trade>({{"farmer", Trade::farmer}, {"smith", Trade::smith}, {"guard", Trade::guard}});
  handle<SettlerId>(
      "settler", [](Village& village, SettlerId who) { return village.find(who); }, SettlerId{});
  handle<CrateId>(
      "crate", [](Village& village, CrateId crate) { return village.find(crate); }, CrateId{});
  field("x", &Vec2::x).field("y", &Vec2::y).field("x", &Spot::x).field("y", &Spot::y);
  field("x", &Vec3::x).field("y", &Vec3::y).field("z", &Vec3::z).field("rank", &Badge::rank);
  field("coins", &Purse::coins).field("debt", &Purse::debt).field("open", &Purse::open);
  field("trade", &Chore::trade).field("at", &Chore::at).field("effort", &Chore::effort).field("crate", &Chore::crate);
  field("position", &Crate::position).field("weight", &Crate::weight).field("trade", &Crate::trade);
  field("owner", &Crate::owner).field("id", &Settler::id).field("mate", &Settler::mate).field("load", &Settler::load);
  field("rival", &Settler::rival).field("n", &Settler::n).field("food", &Settler::food);
  field("wealth", &Settler::wealth).field("awake", &Settler::awake).field("trade", &Settler::trade);
  field("name", &Settler::name).field("position", &Settler::position).field("home", &Settler::home);
  field("aim", &Settler::aim).field("purse", &Settler::purse).field("badge", &Settler::badge);
  field("luck", &Settler::luck).field("goal", &Settler::goal).field("counts", &Settler::counts);
  field("route", &Settler::route).field("chores", &Settler::chores).field("friends", &Settler::friends);
  field("skills", &Settler::skills).field("rota", &Settler::rota).field("posts", &Settler::posts);
  field("stores", &Settler::stores).field("speed", &Settler::speed).field("armour", &Settler::armour);
  field("people", &Village::people).field("stock", &Village::stock).field("well", &Village::well);
  field("hour", &Village::hour);
}

void VillageBindings::bind_getters() {
  // A getter is given a const entity, but rules may write through these three.
  field("mood", [](const Settler& s) -> float& { return const_cast<Settler&>(s).mood; });
  field("place", [](const Settler& s) -> Vec2& { return const_cast<Settler&>(s).position; });
  field("cargo", [](const Settler& s, Village& village) -> CrateId& {
    return village.settlers[static_cast<std::size_t>(s.id) - 1].load;
  });
  field(
      "grit", [](const Settler& s) { return s.grit; }, [](Settler& s, int grit) { s.grit = grit; });
  field("hunger", [](const Settler& s) { return 1 - s.food; });
  field("ahead", [](const Settler& s) { return Vec2{s.position.x + 0.1F, s.food}; });
  field("calling", [](const Settler& s) { return s.trade; });
  field("partner", [](const Settler& s) { return s.mate; });
  field("savings", [](const Settler& s) { return s.purse; });
  field("omen", [](const Settler& s) { return s.luck; });
  field("label", [](const Settler& s) { return s.name + "!"; });
  field("trail", [](const Settler& s) { return s.route; });
  field("worth", [](const Settler& s) -> const double& { return s.wealth; });
  field("alert", [](const Settler& s) -> const bool& { return s.awake; });
  field("hearth", [](const Settler& s) -> const Spot& { return s.home; });
  field("shifts", [](const Settler& s) -> const std::array<Trade, 4>& { return s.rota; });
  field("agenda", [](const Settler& s) -> const std::vector<Chore>& { return s.chores; });
  field("duty",
        [](const Settler& s, const Village& village) { return s.rota[static_cast<std::size_t>(village.hour % 4)]; });
  field("elder", [](const Settler&, Village& village) { return village.find(SettlerId{2}); });
  field<Crate>("bulk", [](const Crate& crate) { return crate.weight * 0.5; });
  field<Village>("late", [](const Village& village) { return village.hour > 2; });

  add_function("roll", [this] { return ++turn_ % 4; });
  add_function("mirror", [](Vec2 p) { return Vec2{p.y, p.x}; });
  add_function("secretOf", [](Badge badge) { return badge.secret; });
  add_function("numberOf", [](SettlerId who) { return static_cast<int>(who); });
}

void VillageBindings::bind_typed_tasks() {
  using sutra::NoData, sutra::NoState, sutra::Task;
  field("ticks", &Progress::ticks).field("last", &Progress::last);
  field("to", &Walk::to).field("pace", &Walk::pace).field("tries", &Walk::tries);
  field("crate", &Haul::crate).field("trade", &Haul::trade).field("gently", &Haul::gently);
  field("helper", &Haul::helper).field("to", &Haul::to);
  field("word", &Study::word).field("route", &Study::route).field("purse", &Study::purse).field("aim", &Study::aim);
  field("who", &Found::who).field("crate", &Found::crate).field("at", &Found::at).field("path", &Found::path);
  field("purse", &Found::purse).field("amount", &Found::amount);

  const auto walk = [](Settler& s, const Task& task, Progress& progress, const Walk& in) {
    print_call("walk", {in.to.x, in.to.y, in.pace, in.tries.value_or(-1), progress.last.x, task.starting()});
    progress.last = in.to;
    s.position.y += 0.25F;
    return ++progress.ticks > in.tries.value_or(2) ? sutra::success : sutra::running;
  };
  const auto halt = [](Settler&, const Task& task, Progress& progress) {
    print_data("halt after " + std::to_string(progress.ticks), task);
  };
  add_task<Progress, Walk>("walk", walk);
  add_task<Progress, Walk>("march", {.update = walk, .halt = halt});
  add_task<NoState, Walk>("stray", [this](Settler& s, const Task& task, const Walk& in) {
    meddle(s, ++turn_);
    s.position.x += 1;
    print_call("stray", {in.to.x, in.to.y, in.pace});
    print_data("changed", task);
    return status_on(turn_);
  });
  add_task<NoState, Haul, Found>("haul", [this](Settler&, const Task&, const Haul& in, Found& out) {
    print_call("haul", {in.crate.number, in.crate.generation, in.trade, in.gently, in.helper.value_or(SettlerId{99}),
                        in.to.value_or(Spot{-9, -9}).x});
    out = found_on(++turn_);
    return status_on(turn_);
  });
  const auto study = [this](Settler& s, const Task& task, Progress& progress, const Study& in) {
    meddle(s, ++turn_);
    print_call("study", {in.word, in.route.size(), in.route.empty() ? 0 : in.route.back().x, in.purse.coins,
                         in.purse.debt, in.aim.value_or(Vec3{}).z});
    if (++progress.ticks == 2) print_data("changed", task);
    return status_on(turn_);
  };
  add_task<Progress, Study>("study", {.start = study, .update = study, .halt = halt});
  add_task<NoState, NoData, Found>("look", [this](Settler&, const Task&, Found& out) {
    out = found_on(++turn_);
    return sutra::success;
  });
  add_task<NoState, Walk, Found>("ask", [this](Settler&, const Task& task, const Walk& in, Found&) {
    print_call("ask", {in.to.x, in.to.y, in.pace, task.has_handle()});
    if (!task.has_handle()) waiting_.push_back(task.handle());
    return sutra::running;
  });
}

void VillageBindings::bind_untyped_tasks() {
  const auto work = [this](Settler& s, const sutra::Task& task) {
    meddle(s, ++turn_);
    print_data("update", task);
    task.output("who", s.mate);
    task.output("at", s.home);
    if (turn_ % 2 == 0) task.output("amount", s.food);
    task.output("path", s.route);
    return status_on(turn_);
  };
  add_task("work", work);
  add_task("toil", {.update = work, .halt = [](Settler&, const sutra::Task& task) { print_data("halt", task); }});
  add_task("order", [this](Settler&, const sutra::Task& task) {
    if (!task.has_handle()) waiting_.push_back(task.handle());
    return sutra::running;
  });
}

void VillageBindings::bind_listeners() {
  field("who", &Call::who).field("at", &Call::at).field("amount", &Call::amount).field("trade", &Call::trade);
  add_event<Call>("call");
  on<Call>("greet", [this](Settler& s, const Call& call) {
    print_call("greet", {call.who, call.at.x, call.at.y, call.amount, call.trade});
    meddle(s, ++turn_);
  });
  on("tell", [](const Settler&, const sutra::Event& event) {
    print("  tell " + shown(event.data()) + " " + std::to_string(event.data()["a"].as(Badge{-1, -1}).secret));
  });
  on_error([](const sutra::Diagnostic& error) { print("  error " + error.to_string()); });
}
