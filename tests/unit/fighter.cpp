#include "fighter.hpp"

#include <bit>
#include <charconv>
#include <cmath>

namespace {

template <class T>
T small(RandomRules& random) {
  if constexpr (std::is_floating_point_v<T>) {
    const T whole = static_cast<T>(random.below(40)) - 8;
    return whole / random.pick<T>({1, 1, 4, 10});
  } else {
    return static_cast<T>(static_cast<int>(random.below(12)) - (std::is_signed_v<T> ? 3 : 0));
  }
}

template <class T>
T edge(RandomRules& random) {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_floating_point_v<T>) {
    return random.pick<T>({Limits::quiet_NaN(), -Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), -T{0},
                           Limits::max(), Limits::lowest(), Limits::denorm_min(), T{0x1p24}, T{0x1p53}, T{0x1p63},
                           T{-0x1p63}, T{0x1p64}});
  } else {
    const T half = Limits::max() / 2 + 1;
    const T exact_in_a_double = static_cast<T>(std::min<std::uint64_t>(std::uint64_t{1} << 53U, Limits::max() - 1));
    return random.pick<T>({Limits::min(), static_cast<T>(Limits::min() + 1), Limits::max(), half, exact_in_a_double,
                           static_cast<T>(exact_in_a_double + 1)});
  }
}

/// One in `odds` of the fields gets an edge.
template <class... T>
void draw(RandomRules& random, std::size_t odds, T&... fields) {
  ((fields = random.below(odds) == 0 ? edge<T>(random) : small<T>(random)), ...);
}

json point(Vec2 at) { return {{"x", at.x}, {"y", at.y}}; }

void append_exact(const json& value, std::string& out) {
  if (value.is_structured()) {
    out += value.is_array() ? '[' : '{';
    for (auto item = value.begin(); item != value.end(); ++item) {
      if (item != value.begin()) out += ' ';
      if (value.is_object()) out.append(item.key()).push_back('=');
      append_exact(*item, out);
    }
    out += value.is_array() ? ']' : '}';
  } else if (value.is_number_unsigned()) {
    out += std::to_string(value.get<std::uint64_t>());
  } else if (value.is_number_integer()) {
    out += std::to_string(value.get<std::int64_t>());
  } else if (!value.is_number_float()) {
    out += value.dump();
  } else if (std::isnan(value.get<double>())) {
    out += "nan";
  } else {
    std::array<char, 16> digits{};
    const auto bits = std::bit_cast<std::uint64_t>(value.get<double>());
    out.append("0x").append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), bits, 16).ptr);
  }
}

}  // namespace

Fighter random_fighter(RandomRules& random) {
  Fighter f;
  const auto odds = random.pick<std::size_t>({3, 12, 50, 1000});
  draw(random, odds, f.i8, f.u8, f.i16, f.u16, f.ammo, f.u32, f.i64, f.u64, f.health, f.f64, f.rage, f.speed, f.armour);
  draw(random, odds * 2, f.position.x, f.position.y, f.aim.x, f.aim.y, f.aim.z, f.home.x, f.home.y, f.tile.x, f.tile.y);
  f.armed = random.below(2) == 0;
  f.kind = static_cast<Kind>(random.below(3));
  f.name = random.pick({"", "a", "b", "ab", "7", "BOSS"});
  if (random.below(4) > 0) draw(random, odds, f.target.emplace());
  if (random.below(4) > 0) draw(random, odds, f.shield.emplace());
  f.items.resize(random.below(5));
  for (int& item : f.items) draw(random, odds, item);
  f.allies.resize(random.below(4));
  for (Ally& ally : f.allies) {
    draw(random, odds, ally.health, ally.level, ally.position.x, ally.position.y);
    ally.armed = random.below(2) == 0;
  }
  return f;
}

Arena random_arena(RandomRules& random) {
  Arena arena;
  draw(random, 30, arena.score, arena.player.x, arena.player.y, arena.difficulty, arena.heat, arena.tally);
  arena.running = random.below(4) > 0;
  arena.phase = random.pick({"", "a", "night"});
  return arena;
}

json to_json(const Fighter& f) {
  json made = to_json(static_cast<const Enemy&>(f));
  made["position"]["y"] = f.position.y;
  made["target"] = f.target ? json(*f.target) : json();
  made["shield"] = f.shield ? json(*f.shield) : json();
  made["items"] = f.items;
  made["aim"] = {{"x", f.aim.x}, {"y", f.aim.y}, {"z", f.aim.z}};
  made["home"] = {{"x", f.home.x}, {"y", f.home.y}};
  made["tile"] = {{"x", f.tile.x}, {"y", f.tile.y}};
  made["rage"] = f.rage;
  made["speed"] = f.speed;
  made["armour"] = f.armour;
  json& allies = made["allies"] = json::array();
  for (const Ally& a : f.allies)
    allies.push_back({{"health", a.health}, {"level", a.level}, {"armed", a.armed}, {"position", point(a.position)}});
  return made;
}

json to_json(const Arena& a) {
  return {{"score", a.score}, {"running", a.running}, {"player", point(a.player)}, {"difficulty", a.difficulty},
          {"heat", a.heat},   {"tally", a.tally},     {"phase", a.phase}};
}

std::string exact(const json& value) {
  std::string out;
  append_exact(value, out);
  return out;
}

void meddle(Fighter& fighter, int turn) {
  const int value = turn % 7;
  switch (turn % 5) {
    case 0: fighter.armed = value < 4; break;
    case 1: fighter.ammo = value; break;
    case 2: fighter.health = static_cast<float>(value * 15); break;
    case 3: fighter.position.x = static_cast<float>(value); break;
    default: fighter.speed = static_cast<float>(value);
  }
}

void meddle(json& fighter, int turn) {
  const int value = turn % 7;
  switch (turn % 5) {
    case 0: fighter["armed"] = value < 4; break;
    case 1: fighter["ammo"] = value; break;
    case 2: fighter["health"] = value * 15.0; break;
    case 3: fighter["position"]["x"] = value * 1.0; break;
    default: fighter["speed"] = value * 1.0;
  }
}
