-- The world of colony.hpp, over tables. Colonists and items have the same numbers as there, from 0.
local ffi = require("ffi")
local sqrt, min, max, floor = math.sqrt, math.min, math.max, math.floor
local CAPACITY, DT = 2048, 1 / 32

-- Rounds as a C float would, or the day would go another way. A store to an FFI float does the same, but is very slow
-- without the compiler.
local function float(x)
  local split = x * (2 ^ 29 + 1)
  return split - (split - x)
end
local HUNGER, TIRING, RESTING, RESTED = float(0.0003), float(0.0001), float(0.0005), float(0.6)

local world = { CAPACITY = CAPACITY, float = float }
local colonists, items, dice

local timetables = { [0] = {}, {} }
for h = 0, 23 do
  timetables[0][h] = (h < 6 or h >= 22) and "sleep" or h < 20 and "work" or "free"
  timetables[1][(h + 12) % 24] = timetables[0][h]
end

function world.roll(limit)
  dice = dice * 6364136223846793005ULL + 1442695040888963407ULL
  return tonumber(bit.rshift(dice, 33)) % limit
end
local function home(i) return i % 45 * 4, floor(i / 45) * 4 end
local function around(x, y) return x + world.roll(17) - 8, y + world.roll(17) - 8 end

function world.create()
  colonists, items, dice = {}, {}, 0ULL
  world.colonists, world.frame, world.hour, world.raiderX, world.raiderY = colonists, 0, 0, -50, -50
  for i = 0, 3 * CAPACITY - 1 do
    local x, y = around(home(floor(i / 3)))
    items[i] = { index = i, generation = 1, x = x, y = y, work = 0, owner = false, gone = false }
  end
  for i = 0, CAPACITY - 1 do colonists[i] = { alive = false, x = 0, y = 0, food = 0, rest = 0 } end
end

local function need() return float(float(0.4) + float(world.roll(60) / 100)) end
function world.bear(i)
  local bedX, bedY = home(i)
  local x, y = around(bedX, bedY)
  colonists[i] = { index = i, alive = true, x = x, y = y, bedX = bedX, bedY = bedY, food = need(), rest = need(),
    mood = 50, speed = 4, carrying = false, timetable = timetables[floor(i / 6) % 2] }
  return colonists[i]
end

function world.advance()
  local frame = world.frame + 1
  world.frame, world.hour = frame, floor(frame / 256) % 24
  world.raiderX, world.raiderY = frame % 2880 / 16, floor(frame / 2880) * 37 % 180 + 60
  for i = 0, CAPACITY - 1 do
    local c = colonists[i]
    c.food, c.rest = max(float(c.food - HUNGER), 0), max(float(c.rest - TIRING), 0)
  end
end

local kinds = { eat = 0, haul = 1, build = 2 }
function world.claim(c, job)
  for k = 0, 7 do
    local item = items[(c.index - c.index % 4 + k) % CAPACITY * 3 + kinds[job]]
    if not item.owner then item.owner = c; return item end
  end
  return false
end

function world.step(c, x, y, pace)
  local dx, dy = float(x - c.x), float(y - c.y)
  local left, stride = float(sqrt(float(float(dx * dx) + float(dy * dy)))), pace * DT
  if left <= stride then c.x, c.y = x, y; return true end
  c.x, c.y = float(c.x + float(float(dx * stride) / left)), float(c.y + float(float(dy * stride) / left))
  return false
end
function world.sleep(c)
  c.rest = min(float(c.rest + RESTING), 1)
  return c.rest > RESTED and c.timetable[world.hour] ~= "sleep"
end
function world.build(item)
  item.work = item.work + DT
  return item.work >= 4
end

function world.release(c, item)
  c.carrying = false
  if item.owner == c then item.owner = false end
end
function world.consume(c, item)
  if item.gone or item.owner ~= c then return end
  local i, generation = item.index, item.generation + 1
  if i % 3 == kinds.eat then c.food = 1 end
  local x, y = home(floor(i / 3))
  item.gone = true
  items[i] = { index = i, generation = generation, x = x + (generation * 7 + i) % 17 - 8,
    y = y + (generation * 11 + i) % 17 - 8, work = 0, owner = false, gone = false }
end

-- In decimal digits, as it has too many bits for a number.
function world.hash()
  local sum, cell = 14695981039346656037ULL, ffi.new("union { float real; uint32_t bits; }")
  for i = 0, CAPACITY - 1 do
    local c = colonists[i]
    for _, value in ipairs({ c.x, c.y, c.food, c.rest }) do
      cell.real = value
      sum = bit.bxor(sum, 0ULL + cell.bits) * 1099511628211ULL
    end
  end
  return tostring(sum):match("%d+")
end

return world
