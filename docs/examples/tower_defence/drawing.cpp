// Looks follow the names of each agent's active states and behaviors.
#include "drawing.hpp"

#include <algorithm>

namespace {

constexpr Colour ink = 0xe8ecf1ff;
constexpr Colour faint = 0x93a1b0ff;
constexpr Colour dark = 0x12181fff;
constexpr Colour gold = 0xf2c14eff;
constexpr int disc = 40;

struct Look {
  std::string_view name;
  Colour colour;
  int sides;
};

Look look_of(std::string_view name) {
  constexpr std::array<Look, 7> looks{{{"archer", 0x7fd17fff, 3},
                                       {"frost", 0x7cc8f5ff, 6},
                                       {"cannon", 0xf09a52ff, 4},
                                       {"grunt", 0xe0645cff, disc},
                                       {"runner", 0xf5dd6bff, 3},
                                       {"tank", 0xb9c0c9ff, 4},
                                       {"boss", 0xc377e0ff, 5}}};
  const auto* found = std::find_if(looks.begin(), looks.end(), [name](const Look& look) { return look.name == name; });
  return found != looks.end() ? *found : Look{name, ink, disc};
}

void draw_map(Canvas& canvas) {
  constexpr double half = 20;
  canvas.box({0, 0}, {map_width, map_height}, 0x22332bff);
  for (int lane = 0; lane < lane_count; ++lane) {
    const auto corners = corners_of(lane);
    for (std::size_t i = 1; i < corners.size(); ++i) {
      const auto [left, right] = std::minmax(corners[i - 1].x, corners[i].x);
      const auto [top, bottom] = std::minmax(corners[i - 1].y, corners[i].y);
      canvas.box({left - half, top - half}, {right - left + 2 * half, bottom - top + 2 * half}, 0x4d4639ff);
    }
    canvas.polygon(corners.front(), 26, 8, 0x7a3b4aff);
    canvas.polygon(corners.front(), 17, 8, dark);
    canvas.polygon(corners.back(), 30, 4, gold);
    canvas.polygon(corners.back(), 20, 4, dark);
  }
}

void draw_tower(Canvas& canvas, const Tower& tower, const sutra::Agent& mind) {
  canvas.polygon(tower.at, 23, disc, 0x17221dff);
  const std::vector<std::string> states = mind.states();
  if (tower.rank == 0 || states.empty()) return canvas.polygon(tower.at, 4, disc, faint);
  const Look look = look_of(states.front());
  canvas.polygon(tower.at, tower.range, 2 * disc, (look.colour & 0xffffff00) | 0x0c);
  canvas.polygon(tower.at, 18, look.sides, look.colour);
  canvas.text({tower.at.x - 3, tower.at.y - 5}, std::to_string(tower.rank), dark);
}

void draw_creep(Canvas& canvas, const Creep& creep, const sutra::Agent& mind, bool traced) {
  const Point at = creep.at();
  const std::vector<std::string> behaviors = mind.behaviors();
  const Look look = look_of(behaviors.empty() ? "" : behaviors.front());
  if (traced) canvas.polygon(at, creep.size + 9, disc, 0xffffff70);
  if (std::count(behaviors.begin(), behaviors.end(), "slow") > 0) canvas.polygon(at, creep.size + 4, 6, 0x7cc8f5c0);
  canvas.polygon(at, creep.size, look.sides, look.colour);
  const Point bar{at.x - creep.size, at.y - creep.size - 9};
  canvas.box(bar, {2 * creep.size, 3}, dark);
  canvas.box(bar, {2 * creep.size * std::clamp(creep.health / creep.max_health, 0.0, 1.0), 3}, 0x8fe388ff);
  for (const std::string& phase : mind.states())
    canvas.text({at.x - 4 * static_cast<double>(phase.size()), bar.y - 14}, phase, ink);
}

void draw_panels(Canvas& canvas, const Level& level, std::string_view chosen) {
  canvas.box({0, 0}, {map_width, 48}, dark);
  canvas.text({16, 16}, "round " + std::to_string(level.round), ink, 3);
  canvas.text({136, 16}, "lives " + std::to_string(level.lives), 0xe0645cff, 3);
  canvas.text({266, 16}, "gold " + std::to_string(level.gold), gold, 3);
  canvas.text({map_width - 16 - 12 * static_cast<double>(level.news.size()), 16}, level.news, ink, 3);

  canvas.box({0, map_height - 40}, {map_width, 40}, dark);
  Point at{24, map_height - 20};
  int key = 0;
  const Prices& prices = level.prices;
  for (const auto& [name, price] :
       {std::pair("archer", prices.archer), {"frost", prices.frost}, {"cannon", prices.cannon}}) {
    if (chosen == name) canvas.box({at.x - 16, at.y - 15}, {134, 30}, 0x2f3d4dff);
    canvas.polygon(at, 10, look_of(name).sides, look_of(name).colour);
    canvas.text({at.x + 16, at.y - 5}, std::to_string(++key) + " " + name + " " + std::to_string(price), ink);
    at.x += 140;
  }
  canvas.text({at.x + 4, at.y - 5}, "click: build or trace   space: pause   F5: save   F9: load", faint);
}

}  // namespace

void draw(Canvas& canvas, const World& world, std::string_view chosen) {
  draw_map(canvas);
  for (const Tower& tower : world.towers.all) draw_tower(canvas, tower, world.towers.minds.get(tower.id));
  for (const Creep& creep : world.creeps.all)
    draw_creep(canvas, creep, world.creeps.minds.get(creep.id), creep.id == world.creeps.traced);
  for (const Shot& shot : world.shots)
    canvas.polygon(shot.at, shot.splash > 0 ? 5 : 3, 8, shot.chill > 0 ? look_of("frost").colour : ink);
  draw_panels(canvas, world.level, chosen);
}
