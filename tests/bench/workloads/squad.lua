-- usage: luajit squad.lua
-- The guards of squad.hpp as a Lua programmer would write them, over tables. Prints the nanoseconds and checksum.
local sqrt, min, max, floor, abs = math.sqrt, math.min, math.max, math.floor, math.abs
local DT, GUARDS, TICKS, LOUDNESS = 1 / 60, 10000, 960, 9
local SHOT, SHOUTED = 0, 1

local state = 1ULL
local function below(limit)
  state = state * 6364136223846793005ULL + 1442695040888963407ULL
  return tonumber(bit.rshift(state, 48)) / 65536 * limit
end

local archetypes = { { sight = 12, nerve = 40, damage = 6 }, { sight = 16, nerve = 50, damage = 6 },
  { sight = 9, nerve = 20, damage = 12 } }
local offsets = { { x = 0, y = 0 }, { x = 3, y = 0 }, { x = -2, y = 2 } }
local pillars, covers, intruders, squads, guards = {}, {}, {}, {}, {}
for i = 0, 2 do
  pillars[i + 1] = { x = 30 + 30 * i, y = 22 + 8 * i, radius = 2 }
  intruders[i + 1] = { x = 0, y = 12 + 18 * i, health = 100 }
end
for i = 0, 7 do covers[i + 1] = { x = below(120), y = below(60), height = 1 + i % 2 } end
for i = 0, GUARDS - 1 do
  local x, y = below(120), below(60)
  if i % 4 == 0 then squads[#squads + 1] = { attackers = 0 } end
  guards[i + 1] = { id = i + 4, traits = archetypes[i % 3 + 1], squad = squads[#squads], x = x, y = y,
    route = { { x = x, y = y }, { x = x + below(12), y = y }, { x = x, y = y + below(12) } },
    health = 10 + below(150), speed = 1.5 + below(1.5), state = "patrol", doing = "nothing", foe = false,
    suspicion = 0, leadX = 0, leadY = 0, goalX = 0, goalY = 0, now = 0, due = 0, round = 1, stop = 1 }
end

local who, what, amount, count = {}, {}, {}, 0
local function record(g, event, x, y) count = count + 1; who[count], what[count], amount[count] = g.id, event, x + y end
local function distance(ax, ay, bx, by) return sqrt((ax - bx) * (ax - bx) + (ay - by) * (ay - by)) end

local function lineOfSight(ax, ay, bx, by)
  local wx, wy = bx - ax, by - ay
  local squared = max(wx * wx + wy * wy, 1e-9)
  for i = 1, #pillars do
    local p = pillars[i]
    local share = min(max(((p.x - ax) * wx + (p.y - ay) * wy) / squared, 0), 1)
    if distance(p.x, p.y, ax + wx * share, ay + wy * share) < p.radius then return false end
  end
  return true
end

local function walk(g, x, y, seconds)
  local left, step = distance(g.x, g.y, x, y), g.speed * seconds
  if left <= step then g.x, g.y = x, y; return true end
  g.x, g.y = g.x + (x - g.x) * step / left, g.y + (y - g.y) * step / left
  return false
end

local function hear(g, x, y)
  if distance(g.x, g.y, x, y) < LOUDNESS then g.leadX, g.leadY, g.suspicion = x, y, max(g.suspicion, 0.6) end
end

local function look(g)
  local foe, worst, sight = false, 0, g.traits.sight
  for i = 1, #intruders do
    local other = intruders[i]
    local gap = distance(g.x, g.y, other.x, other.y)
    if gap < sight and lineOfSight(g.x, g.y, other.x, other.y) then
      local threat = other.health / 20 - gap
      if not foe or threat > worst then foe, worst = other, threat end
    end
  end
  g.foe = foe
  if foe then
    g.leadX, g.leadY = foe.x, foe.y
    g.suspicion = min(g.suspicion + (0.5 + (0.1 - 0.5) * (distance(g.x, g.y, foe.x, foe.y) / sight)), 1.5)
  else
    g.suspicion = max(g.suspicion - 0.02, 0)
  end
end

local function dropToken(g)
  if g.doing == "aiming" then g.squad.attackers, g.doing = g.squad.attackers - 1, "nothing" end
end
local function enter(g, name) dropToken(g); g.state, g.doing, g.round = name, "nothing", 1 end

-- Walks to the goal and rests there. Says whether that is over.
local function visit(g, x, y, haste, rest)
  if g.doing ~= "waiting" then
    g.doing, g.due = walk(g, x, y, DT * haste) and "waiting" or "walking", g.now + rest
  elseif g.now >= g.due then
    g.doing = "nothing"
    return true
  end
  return false
end

-- A visit never ends on its first tick, so this needs no loop, which would end the compiler's trace.
local function patrol(g)
  local stop = g.route[g.stop]
  if not visit(g, stop.x, stop.y, 1, 60) then return end
  stop = g.route[g.stop + 1]
  g.stop = stop and g.stop + 1 or 1
  if stop then visit(g, stop.x, stop.y, 1, 60) end
end

local function findSpot(g)
  while g.round <= #offsets do
    local offset = offsets[g.round]
    local x, y = floor(g.leadX + offset.x) + 0.5, floor(g.leadY + offset.y) + 0.5
    if lineOfSight(x, y, x, y) then g.goalX, g.goalY = x, y; return true end
    g.round = g.round + 1
  end
  return false
end

local function search(g)
  if g.doing ~= "nothing" then
    if not visit(g, g.goalX, g.goalY, 1, 30) then return end
    g.round = g.round + 1
  end
  if findSpot(g) then visit(g, g.goalX, g.goalY, 1, 30) end
end

local function findCover(g)
  local best = -math.huge
  for i = 1, #covers do
    local c = covers[i]
    local safety = c.height * 4 + distance(c.x, c.y, g.leadX, g.leadY) / 2 - distance(c.x, c.y, g.x, g.y)
    if safety > best then best, g.goalX, g.goalY = safety, c.x, c.y end
  end
end

local function fight(g)
  local foe = g.foe
  if not foe or g.health < g.traits.nerve then
    dropToken(g)
  elseif g.doing ~= "aiming" and g.squad.attackers < 2 then
    g.squad.attackers, g.doing, g.due = g.squad.attackers + 1, "aiming", g.now + 30
  end
  if g.doing ~= "aiming" then
    if g.doing == "nothing" then findCover(g) end
    visit(g, g.goalX, g.goalY, 2, 60)
  elseif g.now >= g.due then
    record(g, SHOT, foe.x, foe.y)
    foe.health = foe.health - g.traits.damage
    dropToken(g)
  end
end

local function tick(g)
  if g.now % 15 == 0 then look(g) end
  g.now = g.now + 1
  local was = g.state
  if was ~= "combat" and g.suspicion >= 1 and g.foe then
    enter(g, "combat")
    record(g, SHOUTED, g.leadX, g.leadY)
  elseif (was == "patrol" and g.suspicion >= 0.5) or (was == "combat" and g.suspicion < 1) then
    enter(g, "search")
  elseif was == "search" and g.round > #offsets then
    enter(g, "patrol")
  end
  if g.state == "patrol" then patrol(g) elseif g.state == "search" then search(g) else fight(g) end
end

local frame = 0
local function step()
  frame, count = frame + 1, 0
  for i, intruder in ipairs(intruders) do
    intruder.x, intruder.health = math.fmod(frame * 2.5 * DT + 40 * (i - 1), 120), 100
  end
  if frame % 120 == 0 then
    local noisy = intruders[frame / 120 % 3 + 1]
    for i = 1, GUARDS do hear(guards[i], noisy.x, noisy.y) end
  end
  for i = 1, GUARDS do tick(guards[i]) end
end

local function frameChecksum()
  local places, events = 0, 0
  for i = 1, GUARDS do places = places + abs(guards[i].x + 3 * guards[i].y) end
  for i = 1, count do events = events + (who[i] + 1) * (what[i] + 1) * floor(amount[i] * 1024) end
  return events + floor(places * 1024)
end

local best, checksum, began = math.huge, 0, os.clock()
for round = 1, 5 do
  local spent = 0
  for _ = 1, TICKS do
    local start = os.clock()
    step()
    spent = spent + os.clock() - start
    if round == 1 then checksum = checksum + frameChecksum() end
  end
  best = min(best, spent)
  if os.clock() - began > 3 then break end -- Without the compiler, a round can take seconds.
end
print(string.format("squad %.1f %.0f", best * 1e9 / (TICKS * GUARDS), checksum))
