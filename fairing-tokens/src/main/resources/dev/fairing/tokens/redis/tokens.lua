-- Runs a batch of requests on one stock, in order. docs/tokens.md describes the keys.
-- Script.java puts two lines before this file. They give Redis the flags, and set `full`.
--
-- No key is given a time to live, because a full Redis may evict such keys. A call with no requests removes what has
-- expired, and Sweeper.java makes such calls.
--
-- ARGV 1 to 9:
--   the id window in ms; the number of requests;
--   the epoch, which names this Redis's data from its last restart or promotion on;
--   the latest serial of the stock that the server has seen, or 0; the epoch in which that was written; and the one
--   in which it was last seen;
--   the server's field for turns; the turn that must be there for this call to run, or ''; and the turn to leave, or ''.
-- Then the id of each request, no two the same, or ''. Then the requests' arguments in runs, each as how many requests
-- share them and as a text such as "h2 60000 basket": an Operation's letter, the quantity, the time to live and the
-- reservation.
--
-- Reply: '' if no request ran, and the call must be sent again. Otherwise a byte of flags, the serial as a double, its
-- epoch with a zero byte after it, and a record for each request.
-- Record: a Verdict's position as a byte, plus 128 in a replay; what remains, as a double; and the arguments.

local GRANTED, SOLD_OUT, UNKNOWN_KEY, KEY_EXISTS, NOT_TAKEN, TOO_MANY = 0, 1, 2, 3, 4, 5
local RESERVATION_EXISTS, UNKNOWN_RESERVATION, ID_REUSED, REDIS_FULL, HALTED = 6, 7, 8, 9, 10
local FLAG_HALTED, FLAG_WROTE = 1, 2
local FORMAT, MAX_COUNT, MAX_RECLAIMED = '1', 9007199254740991, 2000
-- For an hour, a deleted stock leaves a trace. That tells it from a stock that Redis has lost.
local TRACE_MICROS = 3600 * 1000000
local BEFORE_IDS = 9

local stock, holds, ids, older_ids = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local ARGV, call, pack, format = ARGV, redis.call, struct.pack, string.format
local window, count, epoch = tonumber(ARGV[1]), tonumber(ARGV[2]), ARGV[3]
local seen, seen_written_in, last_seen_in = tonumber(ARGV[4]), ARGV[5], ARGV[6]
local turn_field, turn_before, turn = ARGV[7], ARGV[8], ARGV[9]

local saved = call('HMGET', stock, 'format', 'remaining', 'total', 'reserved', 'expires', 'serial', 'epoch', 'settled',
  'halted', turn_field)
if saved[1] and saved[1] ~= FORMAT then
  return redis.error_reply('ERR the stock has format ' .. saved[1] .. ', which needs a newer Fairing')
end
-- The server sent this call before the one ahead of it was answered. If that one has not run, this one must not.
if turn_before ~= '' and saved[10] ~= turn_before then return '' end

local time = call('TIME')
local micros = time[1] * 1000000 + time[2]
local now = math.floor(micros / 1000)

-- With no stock, remaining is -1.
local remaining, total, reserved = tonumber(saved[2]) or -1, tonumber(saved[3]), tonumber(saved[4])
local loaded_remaining, loaded_total, loaded_reserved = remaining, total, reserved
local expires, serial, written_in = tonumber(saved[5]), tonumber(saved[6]) or 0, saved[7]
local settled, halted = tonumber(saved[8]) or micros - TRACE_MICROS, saved[9]
local wrote, touched = false, false

local function whole(number) return format('%d', number) end

local function next_serial() return math.max(micros, serial + 1, seen + 1) end

local function save()
  if not touched and remaining == loaded_remaining and total == loaded_total and reserved == loaded_reserved then
    return
  end
  if written_in ~= epoch then
    if written_in then call('HSET', stock, 'ended:' .. written_in, whole(serial)) end
    call('HSET', stock, 'format', FORMAT, 'epoch', epoch, 'settled', whole(settled))
  end
  serial, written_in, wrote = math.max(next_serial(), settled), epoch, true
  if remaining < 0 then
    call('HSET', stock, 'serial', whole(serial))
  else
    call('HSET', stock, 'serial', whole(serial), 'remaining', whole(remaining), 'total', whole(total),
      'reserved', whole(reserved))
  end
end

-- What any server saw before this no longer matters.
local function delete()
  call('UNLINK', stock, holds)
  remaining, expires, halted, written_in, settled, touched = -1, nil, false, false, next_serial(), true
end

-- Whether the stock is without a change that this server has seen.
local function has_lost_changes()
  if seen <= settled then return false end
  -- Within one epoch Redis loses nothing, so somebody has removed the stock on purpose.
  if serial == 0 then return last_seen_in ~= epoch end
  local reached = written_in == seen_written_in and serial or call('HGET', stock, 'ended:' .. seen_written_in)
  return (tonumber(reached) or 0) < seen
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
  if ttl > 0 then call('HSET', stock, 'expires', whole(now + ttl + 1)) end
  remaining, total, reserved, touched = quantity, quantity, 0, true
  return GRANTED
end

local function reserve(quantity, ttl, name)
  if call('HEXISTS', stock, 'r:' .. name) == 1 then return RESERVATION_EXISTS end
  if quantity > remaining then return SOLD_OUT end
  call('HSET', stock, 'r:' .. name, whole(quantity))
  call('ZADD', holds, whole(now + ttl), name)
  remaining, reserved, touched = remaining - quantity, reserved + quantity, true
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
    delete()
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

-- Format 1 also allows the expiry as the key's own time to live.
local key_expires = remaining >= 0 and call('PEXPIRETIME', stock) or -1
if key_expires > 0 then
  expires = key_expires
  call('HSET', stock, 'expires', whole(expires))
  call('PERSIST', stock)
  call('PERSIST', holds)
end

if expires and now >= expires then
  delete()
elseif not halted and has_lost_changes() then
  halted = true
  call('HSET', stock, 'format', FORMAT, 'halted', whole(now))
end

if remaining >= 0 and reserved > 0 and not halted then
  local expired = call('ZRANGEBYSCORE', holds, '-inf', whole(now), 'LIMIT', 0, MAX_RECLAIMED)
  for i = 1, #expired do end_hold(expired[i], true) end
  if #expired == MAX_RECLAIMED then
    save()
    return ''
  end
end

local has_ids = false
for i = BEFORE_IDS + 1, BEFORE_IDS + count do
  if ARGV[i] ~= '' then has_ids = true; break end
end

-- Ids are in two hashes, so that a batch takes few commands and no id needs a timer. The field '' of the newer one holds
-- when it was begun. Once that is a window ago, all of the older one may go, and the newer one takes its place.
local begun, older_since
if has_ids or count == 0 then
  begun, older_since = tonumber(call('HGET', ids, '')), tonumber(call('HGET', older_ids, ''))
  if begun and now - begun >= window then
    call('UNLINK', older_ids)
    call('RENAME', ids, older_ids)
    call('HSET', older_ids, '', whole(now))
    begun, older_since, wrote = nil, now, true
  elseif not begun and older_since and now - older_since >= window then
    call('UNLINK', older_ids)
    older_since, wrote = nil, true
  end
  if begun then call('PERSIST', ids) end
  if older_since then call('PERSIST', older_ids) end
end

local function look_up(hash, exists)
  return has_ids and exists and call('HMGET', hash, unpack(ARGV, BEFORE_IDS + 1, BEFORE_IDS + count)) or {}
end
local newer, older = look_up(ids, begun), look_up(older_ids, older_since)

local replies, records, size, done, refused = {}, {'', whole(begun or now)}, 2, 0, 0
for run = BEFORE_IDS + count + 1, #ARGV, 2 do
  local arguments = ARGV[run + 1]
  local letter, quantity, ttl, name = string.match(arguments, '^(.)(%d+) (%d+) (.*)$')
  quantity, ttl = tonumber(quantity), tonumber(ttl)
  for i = done + 1, done + ARGV[run] do
    local id = ARGV[BEFORE_IDS + i]
    local first = id ~= '' and (newer[i] or older[i])
    if first then
      if string.sub(first, 10) == arguments then
        replies[i] = string.char(string.byte(first) + 128) .. string.sub(first, 2)
      else
        replies[i] = pack('>Bdc0', ID_REUSED, -1, arguments)
      end
    elseif halted and letter ~= 'd' then
      replies[i], refused = pack('>Bdc0', HALTED, -1, arguments), refused + 1
    elseif full and not halted and needs_room(letter, name, id) then
      replies[i], refused = pack('>Bdc0', REDIS_FULL, -1, arguments), refused + 1
    else
      local verdict = GRANTED
      if halted then
        delete()
      elseif letter == 't' and quantity <= remaining then
        remaining = remaining - quantity
      else
        verdict = apply(letter, quantity, ttl, name)
      end
      local record = pack('>Bdc0', verdict, remaining, arguments)
      replies[i] = record
      if id ~= '' then
        records[size + 1], records[size + 2], size = id, record, size + 2
      end
    end
  end
  done = done + ARGV[run]
end

save()
-- A replay writes the field '' too, so that a WAIT after it waits for the first attempt as well.
if has_ids and refused < count then
  call('HSET', ids, unpack(records))
  wrote = true
end
if turn ~= '' and remaining >= 0 then call('HSET', stock, turn_field, turn) end
if count == 0 and saved[1] and remaining < 0 and not halted and micros - serial > TRACE_MICROS then
  call('UNLINK', stock)
  serial, wrote = 0, true
end
local flags = (halted and FLAG_HALTED or 0) + (wrote and FLAG_WROTE or 0)
return pack('>Bds', flags, serial, written_in or '') .. table.concat(replies)
