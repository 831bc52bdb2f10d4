#include "village_expressions.hpp"

namespace {

Grammar numbers() {
  return {
      {"digit", {{"0", "1", "1", "2", "2", "3"}}},
      {"index", {{"0", "0", "1", "2", "n % 3", "n % 2", "game.hour", "clock.tick % 3", "n - 1"}}},
      {"int",
       {{"@digit", "n", "n", "game.hour", "purse.coins", "savings.coins", "badge.rank", "route.length", "roll()",
         "clock.tick % 4", "base(armour)", "randomInt(0, 3)"},
        {"counts[@index]", "(counts[@index] ?? 5)", "(@who.n ?? 1)", "(@crate.weight ?? 2)", "@chore.effort",
         "@list.length", "floor(@num) % 5", "count(@people, p# => has(p#))", "numberOf(@who)", "secretOf(@badge)",
         "(@int + @int)", "@purse.coins"}}},
      {"num",
       {{"@int",    "@int",    "0.1",      "2.5",   "food",       "wealth",        "hunger",
         "worth",   "speed",   "armour",   "mood",  "grit",       "power",         "position.x",
         "place.y", "ahead.x", "hearth.y", "aim.z", "purse.debt", "(luck ?? 0.5)", "(omen ?? 2)"},
        {"(@num + @num)", "(@num * @num)", "(@num - @num)", "@num / 4", "min(@num, @num)", "(@test ? @num : @num)",
         "distance(@point, @point)", "length(@point)", "dot(@point, @point)", "@place.x", "(@place.y ?? 0)",
         "skills[@index]", "@who.food", "@crate.bulk", "(@who.speed ?? 1)", "@purse.debt", "luck",
         "sum(@numbers, k# => k# * food)", "sum(@points, q# => q#.x)"},
        2}},
  };
}

Grammar others() {
  return {
      {"order", {{"<", "<=", ">", ">=", "==", "!="}}},
      {"same", {{"==", "!="}}},
      {"test",
       {{"clock.tick % 5 < 3", "clock.tick % 3 != 0", "n < 4", "awake == true", "not alert", "not game.late",
         "food < 2", "has(goal)", "luck != null", "has(rival)", "has(elder)"},
        {"@num @order @num",
         "@num @order @digit",
         "has(@who)",
         "has(@crate)",
         "@who @same @who",
         "@crate @same @crate",
         "@who @same null",
         "@trade @same @name",
         "@trade @same @name",
         "@trade @same @trade",
         "@trade in ['smith', 'guard']",
         "@word @same @word",
         "@place @same @place",
         "@purse @same @purse",
         "@badge @same @badge",
         "@who in @people",
         "@int in @numbers",
         "distance(@point, @point) < 3",
         "any(@chores, c# => c#.trade == @name)",
         "(@test and @test)",
         "(@test or @test)",
         "not (@test)"},
        3}},
      {"name", {{"'farmer'", "'smith'", "'guard'"}}},
      {"trade",
       {{"trade", "calling", "duty", "rota[1]", "shifts[game.hour % 4]"},
        {"rota[@index]", "shifts[@index]", "@who.trade", "@crate.trade", "@chore.trade"}}},
      {"word", {{"@name", "name", "label", "''", "@trade"}, {"('k' + text(@int))", "(@test ? @word : @word)"}}},
      {"who",
       {{"id", "mate", "partner", "rival", "game.people[1]"},
        {"friends[@index]", "game.people[@index]", "@who.mate", "@crate.owner", "(@who ?? id)",
         "maxBy(@people, p# => p#.n)"}}},
      {"crate",
       {{"load", "cargo", "stores[0]", "game.stock[2]"},
        {"stores[@index]", "game.stock[@index]", "@who.load", "@chore.crate",
         "minBy(game.stock, c# => distance(c#.position, position))"}}},
      // A place is a point that has a path, and so can be followed by an axis.
      {"place",
       {{"position", "position", "place", "ahead", "home", "hearth", "game.well", "aim", "posts[1]"},
        {"goal", "route[@index]", "trail[@index]", "posts[@index]", "@who.position", "@who.home", "@crate.position",
         "@chore.at", "elder.position", "(goal ?? home)", "@who.ahead"}}},
      {"point",
       {{"@place"},
        {"point(@num, @num)", "point(n, 0.1, food)", "(@point + @point)", "(@point - @point)", "(@point * @num)",
         "normalize(@point)", "mirror(@flat)", "(@test ? @point : @point)"}}},
      // What fits a struct of two axes.
      {"flat",
       {{"position", "place", "ahead", "home", "game.well", "point(n, 0.1)"},
        {"route[@index]", "@who.position", "@crate.position", "(goal ?? home)", "(@flat + @flat)", "(@flat * @num)",
         "(position + normalize(position - @flat) * 5)", "point(@num, @num)"}}},
      {"purse", {{"purse", "savings"}, {"@who.purse"}}},
      {"badge", {{"badge"}, {"@who.badge"}}},
      {"chore", {{"chores[0]", "agenda[0]", "chores[@index]", "agenda[@index]"}, {"maxBy(@chores, c# => c#.effort)"}}},
  };
}

Grammar lists() {
  return {
      {"numbers", {{"counts", "skills", "[1, 2.5, 3]", "range(3)"}, {"@who.counts", "map(@chores, c# => c#.effort)"}}},
      {"points",
       {{"route", "route", "trail", "posts"},
        {"@who.route", "[position, home, point(1, n)]", "filter(route, q# => q#.x > 0)"}}},
      {"people", {{"friends", "game.people"}, {"@who.friends", "filter(game.people, p# => has(p#))", "[mate, id]"}}},
      {"chores", {{"chores", "agenda"}, {"@who.chores", "filter(chores, c# => c#.trade != @name)"}}},
      {"list", {{"@numbers", "@points", "@people", "@chores", "rota", "stores"}}},
      {"any",
       {{"@num", "@int", "@test", "@word", "@trade", "@who", "@crate", "@point", "@place", "@place", "@purse", "@chore",
         "@list", "luck", "goal", "null"}}},
  };
}

}  // namespace

Grammar village_expressions() {
  Grammar all = numbers();
  all.merge(others());
  all.merge(lists());
  return all;
}
