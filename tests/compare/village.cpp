#include "village.hpp"

namespace {

constexpr std::uint16_t settler_count = 3;

int random_count(RandomRules& random) { return static_cast<int>(random.below(7)); }
float random_real(RandomRules& random) { return random.pick({0.0F, 0.1F, 0.5F, 1.0F, 2.0F, 2.7F, -1.5F, 6.0F}); }
Vec2 random_point(RandomRules& random) { return {random_real(random), random_real(random)}; }
Spot random_spot(RandomRules& random) { return {random_count(random) * 0.1, random_count(random) / 3.0}; }
Trade random_trade(RandomRules& random) { return static_cast<Trade>(random.below(3)); }
SettlerId random_settler_id(RandomRules& random) { return static_cast<SettlerId>(random.below(settler_count + 1)); }
CrateId random_crate_id(RandomRules& random) { return {static_cast<std::uint16_t>(random.below(5)), 1}; }

Settler random_settler(SettlerId id, RandomRules& random) {
  Settler made{.id = id,
               .mate = random_settler_id(random),
               .load = random_crate_id(random),
               .n = random_count(random),
               .food = random_real(random),
               .wealth = random_count(random) * 0.3,
               .awake = random.below(2) == 0,
               .trade = random_trade(random),
               .name = random.pick({"", "smith", "a name too long for any small buffer"}),
               .position = random_point(random),
               .home = random_spot(random),
               .aim = {random_real(random), random_real(random), random_real(random)},
               .purse = {random_count(random), random_real(random), true},
               .badge = {random_count(random), random_count(random)},
               .speed = 1 + random_real(random),
               .armour = random_count(random),
               .mood = random_real(random),
               .grit = random_count(random)};
  if (random.below(2) == 0) made.rival = random_settler_id(random);
  if (random.below(3) > 0) made.luck = random_real(random);
  if (random.below(3) > 0) made.goal = random_point(random);
  for (int left = random.pick({0, 1, 2, 3, 3, 4, 9}); left > 0; --left) {
    made.counts.push_back(random_count(random));
    made.route.push_back(random_point(random));
    made.chores.push_back({random_trade(random), random_point(random), random_count(random), random_crate_id(random)});
    made.friends.push_back(random_settler_id(random));
  }
  for (float& skill : made.skills) skill = random_real(random);
  for (Trade& trade : made.rota) trade = random_trade(random);
  for (Spot& post : made.posts) post = random_spot(random);
  for (CrateId& store : made.stores) store = random_crate_id(random);
  return made;
}

template <class T>
json plain(const T& value) {
  return value;
}
json plain(const Vec2& p) { return {p.x, p.y}; }
json plain(const Spot& p) { return {p.x, p.y}; }
json plain(const CrateId& id) { return {id.number, id.generation}; }
json plain(const Chore& c) { return {c.trade, plain(c.at), c.effort, plain(c.crate)}; }
json plain(const Crate& c) { return {plain(c.position), c.weight, c.trade, c.owner}; }
template <class T>
json plain(const std::optional<T>& value) {
  return value ? plain(*value) : json();
}
template <class List>
json plain_list(const List& list) {
  json made = json::array();
  for (const auto& item : list) made.push_back(plain(item));
  return made;
}

}  // namespace

Village::Village(RandomRules& random) : well(random_point(random)) {
  for (std::uint16_t number = 1; number <= settler_count; ++number) {
    people.push_back(SettlerId{number});
    settlers.push_back(random_settler(people.back(), random));
  }
  for (Crate& crate : crates) {
    crate = {random_point(random), random_count(random), random_trade(random), random_settler_id(random)};
    stock.push_back({static_cast<std::uint16_t>(stock.size() + 1), 1});
  }
}

Settler* Village::find(SettlerId id) {
  const std::size_t index = static_cast<std::size_t>(id) - 1;
  return index < settlers.size() && !settlers[index].away ? &settlers[index] : nullptr;
}

Crate* Village::find(CrateId id) {
  const std::size_t index = std::size_t{id.number} - 1;
  if (index >= crates.size()) return nullptr;
  return !crates[index].gone && crates[index].generation == id.generation ? &crates[index] : nullptr;
}

void Village::stir(RandomRules& random) {
  hour = (hour + 1) % 5;
  Settler& settler = settlers[random.below(settlers.size())];
  const std::size_t index = random.below(crates.size());
  settler.away = random.below(6) == 0;
  crates[index].gone = random.below(5) == 0;
  if (random.below(12) == 0) stock[index].generation = ++crates[index].generation;
  if (random.below(8) == 0) settler = random_settler(settler.id, random);
  if (random.below(2) == 0) meddle(settlers[0], static_cast<int>(random.below(56)));
}

void meddle(Settler& settler, int turn) {
  const int value = turn % 7;
  const auto real = static_cast<float>(value);
  switch (turn % 8) {
    case 0: settler.n = value; break;
    case 1: settler.position.x = real; break;
    case 2: settler.speed = real; break;
    case 3: settler.mate = static_cast<SettlerId>(value % 4); break;
    case 4: settler.route.assign(static_cast<std::size_t>(turn % 4), {real, 0.1F}); break;
    case 5: settler.name.assign(static_cast<std::size_t>(value) * 5, 'a'); break;
    case 6: settler.purse.coins = settler.grit = value; break;
    default: settler.awake = !settler.awake;
  }
}

std::string exact(const Settler& s) {
  const json scalars{s.mate, plain(s.load), plain(s.rival), s.n, s.food, s.wealth, s.awake, s.trade, s.name};
  const json points{plain(s.position), plain(s.home), s.aim.x, s.aim.y, s.aim.z, plain(s.goal)};
  const json structs{s.purse.coins, s.purse.debt, s.purse.open, s.badge.rank, s.badge.secret, plain(s.luck)};
  const json vectors{s.counts, plain_list(s.route), plain_list(s.chores), s.friends};
  const json arrays{s.skills, s.rota, plain_list(s.posts), plain_list(s.stores)};
  return exact(json{scalars, points, structs, vectors, arrays, s.speed, s.armour, s.mood, s.grit});
}

std::string exact(const Village& village) { return exact(json{plain_list(village.crates), plain(village.well)}); }
