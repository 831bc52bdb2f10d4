// The rules of boss.json, wide.json and npc.json as a programmer would write them.
#pragma once

#include "world.hpp"

namespace bench {

inline void boss(const Entity& e, [[maybe_unused]] const Game& game, Events& out) {
  if (e.type == Type::Boss && e.health < 50) out.add(e.id, 0);
}

inline void wide(const Entity& e, [[maybe_unused]] const Game& game, Events& out) {
  if (e.stamina > 96 && e.type == Type::Player) out.add(e.id, 0);
  if (e.health >= 96 && !e.armed) out.add(e.id, 1);
  if (e.stamina > 87 && e.type == Type::Boss) out.add(e.id, 2);
  if (e.health <= 19 && !e.armed) out.add(e.id, 3);
  if (e.y < 157 && e.stamina <= 38) out.add(e.id, 4);
  if (e.ammo >= 29 && e.type == Type::Archer) out.add(e.id, 5);
  if (e.level >= 45 && e.ammo < 11) out.add(e.id, 6);
  if (e.stamina <= 14 && e.gold < 233) out.add(e.id, 7);
  if (e.level <= 7 && e.x <= 591) out.add(e.id, 8);
  if (e.ammo >= 27 && !e.alerted) out.add(e.id, 9);
  if (e.x >= 887 && e.x >= 465) out.add(e.id, 10);
  if (e.level > 42 && e.type == Type::Archer) out.add(e.id, 11);
  if (e.distance < 12 && e.alerted) out.add(e.id, 12);
  if (e.y <= 102 && e.alerted) out.add(e.id, 13);
  if (e.y <= 50 && e.ammo >= 23) out.add(e.id, 14);
  if (e.y >= 959 && e.alerted) out.add(e.id, 15);
  if (e.level < 10 && e.health <= 30) out.add(e.id, 16);
  if (e.level <= 7 && e.level > 29) out.add(e.id, 17);  // NOLINT(misc-redundant-expression): as in wide.json.
  if (e.y <= 31 && e.stamina > 75) out.add(e.id, 18);
  if (e.level > 42 && e.health <= 38) out.add(e.id, 19);
  if (e.health >= 95 && e.level <= 7) out.add(e.id, 20);
  if (e.level > 48 && e.armed) out.add(e.id, 21);
  if (e.ammo <= 1 && e.stamina >= 77) out.add(e.id, 22);
  if (e.gold <= 92 && e.type == Type::Boss) out.add(e.id, 23);
  if (e.ammo > 28 && e.alerted) out.add(e.id, 24);
  if (e.stamina > 88 && e.distance <= 14) out.add(e.id, 25);
  if (e.level < 2 && e.type == Type::Boss) out.add(e.id, 26);
  if (e.y < 102 && e.health < 11) out.add(e.id, 27);
  if (e.health <= 4 && e.type == Type::Player) out.add(e.id, 28);
  if (e.stamina >= 95 && e.y > 629) out.add(e.id, 29);
  if (e.x > 923 && e.y > 895) out.add(e.id, 30);
  if (e.level < 5 && e.gold < 292) out.add(e.id, 31);
  if (e.gold > 471 && e.x <= 204) out.add(e.id, 32);
  if (e.y < 35 && e.ammo <= 12) out.add(e.id, 33);
  if (e.health > 81 && e.y <= 496) out.add(e.id, 34);
  if (e.stamina <= 4 && e.level < 25) out.add(e.id, 35);
  if (e.stamina < 12 && e.ammo >= 23) out.add(e.id, 36);
  if (e.distance < 18 && e.alerted) out.add(e.id, 37);
  if (e.ammo > 24 && e.type == Type::Archer) out.add(e.id, 38);
  if (e.x <= 160 && e.alerted) out.add(e.id, 39);
  if (e.gold >= 429 && e.gold < 263) out.add(e.id, 40);  // NOLINT(misc-redundant-expression): as in wide.json.
  if (e.distance > 83 && e.armed) out.add(e.id, 41);
  if (e.distance <= 14 && e.y >= 408) out.add(e.id, 42);
  if (e.stamina <= 5 && e.armed) out.add(e.id, 43);
  if (e.gold <= 38 && e.armed) out.add(e.id, 44);
  if (e.ammo <= 6 && e.type == Type::Archer) out.add(e.id, 45);
  if (e.gold < 73 && e.type == Type::Player) out.add(e.id, 46);
  if (e.health >= 81 && !e.armed) out.add(e.id, 47);
  if (e.stamina > 83 && e.type == Type::Grunt) out.add(e.id, 48);
  if (e.level >= 40 && e.armed) out.add(e.id, 49);
  if (e.level < 2 && e.health <= 29) out.add(e.id, 50);
  if (e.health <= 12 && e.x > 758) out.add(e.id, 51);
  if (e.y >= 875 && e.stamina <= 35) out.add(e.id, 52);
  if (e.stamina < 6 && e.distance < 37) out.add(e.id, 53);
  if (e.y >= 877 && e.stamina >= 74) out.add(e.id, 54);
  if (e.level > 46 && e.armed) out.add(e.id, 55);
  if (e.x >= 801 && e.y <= 456) out.add(e.id, 56);
  if (e.x > 868 && e.type == Type::Player) out.add(e.id, 57);
  if (e.x > 891 && e.distance >= 54) out.add(e.id, 58);
  if (e.stamina < 17 && !e.alerted) out.add(e.id, 59);
  if (e.y >= 897 && e.y < 355) out.add(e.id, 60);
  if (e.stamina >= 97 && e.distance < 35) out.add(e.id, 61);
  if (e.y > 866 && e.type == Type::Grunt) out.add(e.id, 62);
  if (e.ammo >= 29 && e.type == Type::Grunt) out.add(e.id, 63);
  if (e.level <= 5 && e.ammo <= 16) out.add(e.id, 64);
  if (e.x < 193 && e.armed) out.add(e.id, 65);
  if (e.distance >= 97 && e.type == Type::Archer) out.add(e.id, 66);
  if (e.gold > 410 && !e.alerted) out.add(e.id, 67);
  if (e.level > 48 && !e.armed) out.add(e.id, 68);
  if (e.x < 180 && e.gold > 246) out.add(e.id, 69);
  if (e.distance < 4 && e.type == Type::Player) out.add(e.id, 70);
  if (e.x > 805 && e.gold > 353) out.add(e.id, 71);
  if (e.stamina <= 11 && e.health >= 89) out.add(e.id, 72);
  if (e.y <= 180 && e.armed) out.add(e.id, 73);
  if (e.health >= 91 && e.alerted) out.add(e.id, 74);
  if (e.distance < 12 && e.x < 316) out.add(e.id, 75);
  if (e.y <= 135 && e.armed) out.add(e.id, 76);
  if (e.distance > 97 && e.health > 62) out.add(e.id, 77);
  if (e.level < 6 && !e.alerted) out.add(e.id, 78);
  if (e.distance < 20 && e.health < 53) out.add(e.id, 79);
  if (e.stamina > 89 && e.gold <= 183) out.add(e.id, 80);
  if (e.gold < 79 && e.alerted) out.add(e.id, 81);
  if (e.health > 83 && e.level < 12) out.add(e.id, 82);
  if (e.x <= 37 && !e.alerted) out.add(e.id, 83);
  if (e.gold < 22 && !e.alerted) out.add(e.id, 84);
  if (e.distance < 9 && e.ammo >= 15) out.add(e.id, 85);
  if (e.y > 923 && e.type == Type::Boss) out.add(e.id, 86);
  if (e.y >= 899 && !e.armed) out.add(e.id, 87);
  if (e.gold > 478 && e.ammo >= 22) out.add(e.id, 88);
  if (e.ammo <= 3 && e.type == Type::Grunt) out.add(e.id, 89);
  if (e.level < 3 && e.type == Type::Archer) out.add(e.id, 90);
  if (e.stamina < 13 && e.level < 18) out.add(e.id, 91);
  if (e.gold > 409 && e.x >= 601) out.add(e.id, 92);
  if (e.x >= 858 && e.health >= 70) out.add(e.id, 93);
  if (e.level < 2 && !e.alerted) out.add(e.id, 94);
  if (e.y > 883 && e.level > 31) out.add(e.id, 95);
  if (e.gold <= 37 && e.level < 21) out.add(e.id, 96);
  if (e.y < 96 && e.level > 24) out.add(e.id, 97);
  if (e.ammo >= 28 && e.alerted) out.add(e.id, 98);
  if (e.health <= 9 && e.y >= 836) out.add(e.id, 99);
}

inline void npc(const Entity& e, [[maybe_unused]] const Game& game, Events& out) {
  if (game.running) {
    if (e.type == Type::Player || e.x <= 432) {
      if (e.x >= 638) {
        if (e.level > 33 || e.type == Type::Archer) {
          if (e.distance <= 47) {
            out.add(e.id, 0);
          } else {
            out.add(e.id, 1);
          }
        } else {
          if (e.distance >= 27) {
            out.add(e.id, 2);
          } else {
            if (e.health <= 46) {
              out.add(e.id, 3);
            } else {
              out.add(e.id, 4);
            }
          }
        }
      } else {
        if (e.ammo <= 7 || e.x >= 253) {
          if (e.armed || !e.armed) {
            out.add(e.id, 5);
          } else {
            if (e.y < 558) {
              out.add(e.id, 6);
            } else {
              out.add(e.id, 7);
            }
          }
        } else {
          if (e.ammo >= 23) {
            if (e.health < 21) {
              out.add(e.id, 8);
            } else {
              if (e.x < 564) {
                out.add(e.id, 9);
              } else {
                out.add(e.id, 10);
              }
            }
          } else {
            if (e.type == Type::Player) {
              out.add(e.id, 11);
            } else {
              out.add(e.id, 12);
            }
          }
        }
      }
    } else {
      if (e.level > 38) {
        if (e.y > 652) {
          if (e.ammo >= 8) {
            out.add(e.id, 13);
          } else {
            out.add(e.id, 14);
          }
        } else {
          if (e.y <= 506 || e.ammo < 21) {
            out.add(e.id, 15);
          } else {
            out.add(e.id, 16);
          }
        }
      } else {
        if (e.type == Type::Grunt && e.level >= 35) {
          out.add(e.id, 17);
        } else {
          if (e.ammo >= 14) {
            out.add(e.id, 18);
          } else {
            out.add(e.id, 19);
          }
        }
      }
    }
  }
}

}  // namespace bench
