-- Runs a batch of requests on one stock, in order. docs/tokens.md describes the keys.
-- Script.java puts two lines before this file. They give Redis the flags, and set `full`.
--
-- ARGV: the id window in ms; the number of requests; the id of each, no two the same, or ''; and then the arguments
-- in runs, each as how many requests share them and as a text such as "h2 60000 basket": an Operation's letter,
-- the quantity, the time to live and the reservation.
-- Reply: a record for each request, or '' if nothing ran because expired reservations are still being returned.
-- Record: a Verdict's position as a byte, plus 128 in a replay; what remains, as a double; and the arguments.

local GRANTED, SOLD_OUT, UNKNOWN_KEY, KEY_EXISTS, NOT_TAKEN, TOO_MANY = 0, 1, 2, 3, 4, 5
local RESERVATION_EXISTS, UNKNOWN_RESERVATION, ID_REUSED, REDIS_FULL = 6, 7, 8, 9
local FORMAT, MAX_COUNT, MAX_RECLAIMED = '1', 9007199254740991, 2000

local stock, holds, ids, older_ids = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local ARGV, call, pack, format = ARGV, redis.call, struct.pack, string.format
local window, count = tonumber(ARGV[1]), tonumber(ARGV[2])

local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local saved = call('HMGET', stock, 'format', 'remaining', 'total', 'reserved')
if saved[1] and saved[1] ~= FORMAT then
  return redis.error_reply('ERR the stock has format ' .. saved[1] .. ', which needs a newer Fairing')
end
-- With no stock, remaining is -1.
local remaining, total, reserved = tonumber(saved[2]) or -1, tonumber(saved[3]), tonumber(saved[4])
local loaded_remaining, loaded_total, loaded_reserved = remaining, total, reserved

local function save()
  if remaining >= 0 and (remaining ~= loaded_remaining or total ~= loaded_total or reserved ~= loaded_reserved) then
    call('HSET', stock, 'remaining', format('%d', remaining), 'total', format('%d', total),
      'reserved', format('%d', reserved))
  end
end

local function end_hold(name, returning)
  local held = tonumber(call('HGET', stock, 'r:' .. name))
  call('ZREM', holds, name)
  if not held then return UNKNOWN_RESERVATION end
  call('HDEL', stock, 'r:' .. name)
  reserved = reserved - held
  if returning then remaining = remaining + held end
  return GRANTED
end

local function register(quantity, ttl)
  if remaining >= 0 then return KEY_EXISTS end
  call('UNLINK', holds)
  call('HSET', stock, 'format', FORMAT)
  if ttl > 0 then call('PEXPIREAT', stock, format('%d', now + ttl + 1)) end
  remaining, total, reserved, loaded_total = quantity, quantity, 0, nil
  return GRANTED
end

local function reserve(quantity, ttl, name)
  if call('HEXISTS', stock, 'r:' .. name) == 1 then return RESERVATION_EXISTS end
  if quantity > remaining then return SOLD_OUT end
  call('HSET', stock, 'r:' .. name, format('%d', quantity))
  call('ZADD', holds, format('%d', now + ttl), name)
  local expires = call('PEXPIRETIME', stock)
  if expires > 0 then call('PEXPIREAT', holds, format('%d', expires)) end
  remaining, reserved = remaining - quantity, reserved + quantity
  return GRANTED
end

-- A take that succeeds never comes here.
local function apply(letter, quantity, ttl, name)
  if letter == 'n' then return register(quantity, ttl) end
  if remaining < 0 then return UNKNOWN_KEY end
  if letter == 't' then
    return SOLD_OUT
  elseif letter == 'b' then
    if quantity > total - remaining - reserved then return NOT_TAKEN end
    remaining = remaining + quantity
  elseif letter == 'a' then
    if quantity > MAX_COUNT - total then return TOO_MANY end
    remaining, total = remaining + quantity, total + quantity
  elseif letter == 'd' then
    call('UNLINK', stock, holds)
    remaining = -1
  elseif letter == 'h' then
    return reserve(quantity, ttl, name)
  elseif letter == 'c' or letter == 'x' then
    return end_hold(name, letter == 'x')
  end
  return GRANTED
end

-- In a full Redis, a request runs only if it stores nothing new, or if it ends a stock or a reservation.
local function needs_room(letter, name, id)
  if letter == 'd' and remaining >= 0 then return false end
  if (letter == 'c' or letter == 'x') and call('HEXISTS', stock, 'r:' .. name) == 1 then return false end
  return id ~= '' or letter == 'n' or letter == 'h'
end

if remaining >= 0 and reserved > 0 then
  local expired = call('ZRANGEBYSCORE', holds, '-inf', format('%d', now), 'LIMIT', 0, MAX_RECLAIMED)
  for i = 1, #expired do end_hold(expired[i], true) end
  if #expired == MAX_RECLAIMED then
    save()
    return ''
  end
end

-- A call with no requests tries whether the keys can be read, those of the ids too.
local has_ids = count == 0
for i = 3, count + 2 do
  if ARGV[i] ~= '' then has_ids = true; break end
end

-- Ids are in two hashes, so that a batch takes three commands and no id needs a timer. The field '' holds when the
-- newer one was begun: once that is a window ago, all of the older one may go.
local newer, older, records, size = nil, nil, {}, 0
if has_ids then
  newer = call('HMGET', ids, '', unpack(ARGV, 3, count + 2))
  local begun = tonumber(newer[1])
  if begun and now - begun >= window and count > 0 then
    call('UNLINK', older_ids)
    call('RENAME', ids, older_ids)
    older = newer
  else
    older = call('HMGET', older_ids, '', unpack(ARGV, 3, count + 2))
  end
  if not begun or older == newer then
    records[1], records[2], size = '', format('%d', now), 2
  end
end

local replies, done, refused = {}, 0, 0
for run = count + 3, #ARGV, 2 do
  local arguments = ARGV[run + 1]
  local letter, quantity, ttl, name = string.match(arguments, '^(.)(%d+) (%d+) (.*)$')
  quantity, ttl = tonumber(quantity), tonumber(ttl)
  for i = done + 1, done + ARGV[run] do
    local id = ARGV[i + 2]
    local first = id ~= '' and (newer[i + 1] or older[i + 1])
    if full and not first and needs_room(letter, name, id) then
      replies[i], refused = pack('>Bdc0', REDIS_FULL, -1, arguments), refused + 1
    elseif not first then
      local verdict = GRANTED
      if letter == 't' and quantity <= remaining then
        remaining = remaining - quantity
      else
        verdict = apply(letter, quantity, ttl, name)
      end
      local record = pack('>Bdc0', verdict, remaining, arguments)
      replies[i] = record
      if id ~= '' then
        records[size + 1], records[size + 2], size = id, record, size + 2
      end
    elseif string.sub(first, 10) == arguments then
      replies[i] = string.char(string.byte(first) + 128) .. string.sub(first, 2)
    else
      replies[i] = pack('>Bdc0', ID_REUSED, -1, arguments)
    end
  end
  done = done + ARGV[run]
end

save()
-- If nothing ran, nothing is added to the ids.
if refused == count then return table.concat(replies) end
if size > 0 then call('HSET', ids, unpack(records)) end
-- A replay writes this too, so that a WAIT after it waits for the first attempt as well.
if has_ids then call('PEXPIRE', ids, format('%d', 2 * window)) end
return table.concat(replies)
