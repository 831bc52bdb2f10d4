-- usage: luajit colony.lua     (from this folder)
-- The rules in colony/ as a Lua programmer would write them, for one game day. Prints the nanoseconds and the hash.
local world = require("colony_world")
local sqrt, min, max, floor = math.sqrt, math.min, math.max, math.floor
local float, step = world.float, world.step
local FPS, POPULATION, WARM_UP, DAY, CAPACITY = 32, 2000, 64, 6144, world.CAPACITY
local TIRED = float(0.15)

local archetypes = { [0] = { appetite = 1.2, haul = 0.4, build = 0.41, fear = 10, breakPoint = 25 },
  { appetite = 1.5, haul = 0.5, build = 0.41, fear = 10, breakPoint = 25 },
  { appetite = 1.2, haul = 0.4, build = 0.41, fear = 20, breakPoint = 35 } }
local ateMeal = { mood = 6, seconds = 40, stack = 1 }
local builtSomething = { mood = 3, seconds = 30, stack = 3 }
local sawDeath = { mood = -12, seconds = 45, stack = 5 }
local needsItem = { eat = true, haul = true, build = true }

local crews
local doers, deeds, things, deedCount = {}, {}, {}, 0
local function later(deed, c, item)
  deedCount = deedCount + 1
  deeds[deedCount], doers[deedCount], things[deedCount] = deed, c, item
end
local askers, askerCount = {}, 0

local function spawn(i)
  local c = world.bear(i)
  c.traits, c.clock, c.since, c.thoughts, c.cheer, c.nextExpiry = archetypes[i % 3], 0, 0, {}, 0, math.huge
  c.choice, c.job, c.target, c.arrived, c.drafted, c.obeying, c.sulking = false, false, false, false, false, false, false
  c.path, c.corner, c.goalX, c.goalY, c.postX, c.postY = { 0, 0, 0, 0, 0, 0 }, false, 0, 0, 0, 0
  table.insert(crews[i % 6 + 1], c)
end

local function hasTarget(c) return c.target and not c.target.gone end

local function kill(c)
  if hasTarget(c) then world.release(c, c.target) end
  local crew = crews[c.index % 6 + 1]
  for row = 1, #crew do
    if crew[row] == c then crew[row] = crew[#crew]; break end
  end
  crew[#crew], c.alive = nil, false
end

-- Thoughts are added up only when one comes or goes, which keeps a loop out of the tick.
local function recount(c)
  c.cheer, c.nextExpiry = 0, math.huge
  for thought, expiries in pairs(c.thoughts) do
    for _, expiry in ipairs(expiries) do
      if expiry > c.clock then c.cheer, c.nextExpiry = c.cheer + thought.mood, min(c.nextExpiry, expiry) end
    end
  end
end

local function feel(c, thought)
  local expiries = c.thoughts[thought] or {}
  c.thoughts[thought] = expiries
  if #expiries == thought.stack then table.remove(expiries, 1) end
  expiries[#expiries + 1] = c.clock + thought.seconds * FPS
  recount(c)
end

local function pace(c) return c.sulking and c.speed * 0.5 or c.speed end

local function letGo(c)
  if hasTarget(c) then later(world.release, c, c.target) end
  c.target, c.job = false, false
end

local function stop(c)
  if not c.drafted and needsItem[c.choice] then letGo(c) end
  c.choice, c.arrived, c.corner = false, false, false
end

-- `corner` is the place in `path` of the next x. Says whether the colonist has arrived.
local function goTo(c, x, y)
  local corner = c.corner
  if not corner then
    askerCount = askerCount + 1
    askers[askerCount], c.goalX, c.goalY = c, x, y
    return false
  end
  if not step(c, c.path[corner], c.path[corner + 1], pace(c)) then return false end
  c.corner = corner < 5 and corner + 2
  return not c.corner or goTo(c, x, y)
end

local function findPath(c)
  local path, middle = c.path, float(c.x + c.goalX) / 2
  path[1], path[2], path[3], path[4], path[5], path[6] = middle, c.y, middle, c.goalY, c.goalX, c.goalY
  c.corner = 1
end

local function begin(c, what)
  if needsItem[what] and not (hasTarget(c) and c.job == what) then
    letGo(c)
    c.target = world.claim(c, what)
    if not c.target then return false end
    c.job = what
  end
  c.choice, c.since, c.arrived = what, c.clock, what == "idle" or (what == "haul" and c.carrying)
  return true
end

local function flee(c, dx, dy, danger)
  local scale = danger > 0 and 1 / danger or 0
  return step(c, float(c.x + dx * scale * 5), float(c.y + dy * scale * 5), pace(c) * 1.5)
end

-- Says whether the job is done.
local function work(c, what)
  if not c.arrived then
    local x, y = c.bedX, c.bedY
    if what ~= "sleep" then x, y = c.target.x, c.target.y end
    if not goTo(c, x, y) then return false end
    c.arrived, c.since = true, c.clock
    if what == "haul" then c.carrying = true end
  end
  if what == "sleep" then return world.sleep(c) end
  if what == "idle" then return c.clock - c.since >= FPS end
  if what == "haul" then
    if not goTo(c, c.bedX, c.bedY) then return false end
  elseif what == "eat" then
    if c.clock - c.since < 2 * FPS then return false end
    feel(c, ateMeal)
  else
    if not world.build(c.target) then return false end
    feel(c, builtSomething)
  end
  later(world.consume, c, c.target)
  return true
end

local scores = { flee = 0, eat = 0, sleep = 0, haul = 0, build = 0, idle = 0 }
local function highest()
  local best, top = "flee", scores.flee
  if scores.eat > top then best, top = "eat", scores.eat end
  if scores.sleep > top then best, top = "sleep", scores.sleep end
  if scores.haul > top then best, top = "haul", scores.haul end
  if scores.build > top then best, top = "build", scores.build end
  return scores.idle > top and "idle" or best
end

local function switchTo(c, best)
  stop(c)
  while not begin(c, best) do
    scores[best] = 0
    best = highest()
  end
end

local function choose(c)
  local traits, shift = c.traits, c.timetable[world.hour]
  local dx, dy = c.x - world.raiderX, c.y - world.raiderY
  local danger = sqrt(dx * dx + dy * dy)
  scores.flee = danger < traits.fear and 3 or 0
  scores.eat = c.food < 0.5 and (1 - c.food) * traits.appetite or 0
  scores.sleep = shift == "sleep" and 0.7 or c.rest < TIRED and 0.9 or 0
  scores.haul = shift == "work" and traits.haul + (c.job == "haul" and 0.1 or 0) or 0
  scores.build = shift == "work" and traits.build + (c.job == "build" and 0.1 or 0) or 0
  scores.idle = 0.05
  local choice = c.choice
  if choice and scores[choice] > 0 then scores[choice] = scores[choice] + 0.25 end
  local best = highest()
  if best ~= choice then switchTo(c, best) end
  if c.choice == "flee" then
    if flee(c, dx, dy, danger) then stop(c) end
  elseif work(c, c.choice) then
    stop(c)
  end
end

local function tick(c)
  c.clock = c.clock + 1
  if c.clock >= c.nextExpiry then recount(c) end
  local mood, breakPoint = c.mood + c.cheer, c.traits.breakPoint
  if mood < breakPoint then c.sulking = true elseif mood > breakPoint + 10 then c.sulking = false end
  if c.drafted ~= c.obeying then stop(c); c.obeying = c.drafted end
  if c.obeying then c.arrived = c.arrived or goTo(c, c.postX, c.postY) else choose(c) end
end

local function replaceOne()
  local colonists, dead, free = world.colonists, world.roll(CAPACITY), 0
  while not colonists[dead].alive do dead = (dead + 1) % CAPACITY end
  kill(colonists[dead])
  for i = max(dead - 5, 0), min(dead + 5, CAPACITY - 1) do
    if colonists[i].alive then feel(colonists[i], sawDeath) end
  end
  while colonists[free].alive do free = free + 1 end
  spawn(free)
end

local function giveOrders()
  for i = floor(world.frame / 512) % 20, CAPACITY - 1, 20 do
    local c = world.colonists[i]
    if c.alive then c.drafted, c.postX, c.postY = world.frame % 512 == 100, c.bedX + 6, c.bedY end
  end
end

local function decide()
  deedCount, askerCount = 0, 0
  for _, crew in ipairs(crews) do
    for row = 1, #crew do tick(crew[row]) end
  end
  for i = 1, deedCount do deeds[i](doers[i], things[i]) end
  for i = 1, askerCount do findPath(askers[i]) end
  if world.frame % 8 == 0 then replaceOne() end
  if world.frame % 256 == 100 then giveOrders() end
end

local best, began = math.huge, os.clock()
for _ = 1, 3 do
  world.create()
  crews = { {}, {}, {}, {}, {}, {} }
  for i = 0, POPULATION - 1 do spawn(i) end
  local spent = 0
  for frame = 1, WARM_UP + DAY do
    world.advance()
    local start = os.clock()
    decide()
    if frame > WARM_UP then spent = spent + os.clock() - start end
  end
  best = min(best, spent)
  if os.clock() - began > 3 then break end -- Without the compiler, a round can take seconds.
end
print(string.format("colony %.1f %s", best * 1e9 / (DAY * POPULATION), world.hash()))
