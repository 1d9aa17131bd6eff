-- Every change to the sessions and shelves, each one atomic. ARGV[1] names the operation.
-- redis.py puts the constants ahead of this text. Times are in milliseconds.
--
--   sentinel:session:ID   hash: head (JSON), token, env, number, bytes, summary (JSON), watched
--   sentinel:moves:TOKEN  list of one episode's moves (JSON)
--   sentinel:used         running ids by last use; sentinel:finished, finished ones
--   sentinel:gone         "ID:fate" by when the session went
--   sentinel:bytes        the sum of the entries' bytes
--   sentinel:earlier      how many of the entries are sessions' earlier episodes
local RUNNING, FINISHED, GONE = 'sentinel:used', 'sentinel:finished', 'sentinel:gone'
local BYTES, EARLIER = 'sentinel:bytes', 'sentinel:earlier'
local NO_ROOM = 'no room'
local clock = redis.call('TIME')
local now = clock[1] * 1000 + clock[2] / 1000

local function session_key(id) return 'sentinel:session:' .. id end
local function moves_key(token) return 'sentinel:moves:' .. token end

-- Clients' ids are stripped of spaces, so no client can pass this off as a session.
local function earlier_id(id, number) return ' ' .. id .. ':' .. number end
local function is_earlier(id) return id:sub(1, 1) == ' ' end

local function field(id, name) return redis.call('HGET', session_key(id), name) end
local function bytes_of(id) return tonumber(field(id, 'bytes') or 0) end
local function number_of(id) return tonumber(field(id, 'number') or 1) end

-- At maxmemory, Redis refuses a script whose first write may take memory, and allows every write
-- after one that cannot. So each operation starts with one of these two.
local function allow_writes() redis.call('DEL', 'sentinel:nothing') end

local full = false
local function note_if_full()
  full = type(redis.pcall('INCRBY', BYTES, 0)) == 'table'
  if full then allow_writes() end
end

local dropped_bytes = 0
local function drop(id, fate)
  local token, bytes, watched =
    unpack(redis.call('HMGET', session_key(id), 'token', 'bytes', 'watched'))
  redis.call('ZREM', RUNNING, id)
  redis.call('ZREM', FINISHED, id)
  if not token then return end
  redis.call('DEL', session_key(id))
  redis.call('DECRBY', BYTES, bytes or 0)
  dropped_bytes = dropped_bytes + (bytes or 0)
  if watched then redis.call('PUBLISH', 'sentinel:changed', id) end
  if watched and not full then
    -- Watchers get a moment to read the last moves.
    redis.call('EXPIRE', moves_key(token), 30)
  else
    redis.call('DEL', moves_key(token))
  end
  if is_earlier(id) then
    redis.call('DECR', EARLIER)
  elseif fate then
    redis.call('ZADD', GONE, now, id .. ':' .. fate)
    redis.call('ZREMRANGEBYRANK', GONE, 0, -(full and MIN_TOMBSTONES or TOMBSTONES) - 1)
  end
end

local function fate_of(id)
  for _, fate in ipairs({'expired', 'evicted'}) do
    if redis.call('ZSCORE', GONE, id .. ':' .. fate) then return fate end
  end
  return 'closed'
end

local function alive(id)
  local used = redis.call('ZSCORE', RUNNING, id) or redis.call('ZSCORE', FINISHED, id)
  if used and now - used > TTL then
    drop(id, 'expired')
    return false
  end
  return used
end

local function unused_for(age, ranking, first, count)
  return redis.call('ZRANGEBYSCORE', ranking, '-inf', now - age, 'LIMIT', first, count)
end

-- Version 1.0.0 counted places in place of bytes, and kept finished sessions in both rankings.
local function migrate()
  if redis.call('DEL', 'sentinel:places') == 0 then return end
  for _, id in ipairs(redis.call('ZRANGE', RUNNING, 0, -1)) do
    local token, head = unpack(redis.call('HMGET', session_key(id), 'token', 'head'))
    if token then
      local bytes = ENTRY_BYTES + #head
      for _, move in ipairs(redis.call('LRANGE', moves_key(token), 0, -1)) do
        bytes = bytes + MOVE_BYTES + #move
      end
      redis.call('INCRBY', BYTES, bytes - bytes_of(id))
      redis.call('HSET', session_key(id), 'bytes', bytes)
    end
    if redis.call('ZSCORE', FINISHED, id) then
      redis.call('ZADD', FINISHED, redis.call('ZSCORE', RUNNING, id), id)
      redis.call('ZREM', RUNNING, id)
    end
  end
end

-- Drops one batch of idle entries from each ranking. True if there may be more.
local function expire()
  migrate()
  local more = false
  for _, ranking in ipairs({RUNNING, FINISHED}) do
    local batch = unused_for(TTL, ranking, 0, BATCH)
    for _, id in ipairs(batch) do drop(id, 'expired') end
    more = more or #batch == BATCH
  end
  return more
end

-- The bytes by which a request would cut into its headroom, in a space of `limit` bytes.
local function excess(used, added, size, limit)
  return used + added + limit / 2 * math.min(1, size / LARGE_BYTES) - limit
end

-- The same under maxmemory, so that large requests do not use up a Redis that is smaller than the
-- store's own bound. An ACL may forbid INFO.
local function excess_in_redis(added, size)
  local info = redis.pcall('INFO', 'memory')
  local limit = type(info) == 'string' and tonumber(info:match('\nmaxmemory:(%d+)')) or 0
  if limit == 0 then return 0 end
  return excess(tonumber(info:match('\nused_memory:(%d+)')), added, size, limit)
end

-- Evicts `chosen`, and as many more as the bytes require, as room.py explains. A refusal evicts
-- nobody. While Redis itself is full, every request must free twice what it adds, and what
-- it has expired counts.
local function make_room(added, size, spared, chosen)
  local over = excess(redis.call('GET', BYTES) or 0, added, size, MAX_BYTES)
  -- The steps of a usual episode are spared the cost of asking.
  if size >= ENTRY_BYTES then over = math.max(over, excess_in_redis(added, size)) end
  local lacking = full and 2 * added - dropped_bytes or math.min(2 * added, over)
  local passed = {[spared] = true}
  for _, id in ipairs(chosen) do passed[id], lacking = true, lacking - bytes_of(id) end
  for _, source in ipairs({{GRACE, FINISHED}, {PROTECT, RUNNING}}) do
    local first, batch = 0, nil
    while lacking > 0 and (not batch or #batch > 0) do
      batch, first = unused_for(source[1], source[2], first, 20), first + 20
      for _, id in ipairs(batch) do
        if lacking > 0 and not passed[id] then
          table.insert(chosen, id)
          passed[id], lacking = true, lacking - bytes_of(id)
        end
      end
    end
  end
  if lacking > 0 then return false end
  for _, id in ipairs(chosen) do drop(id, 'evicted') end
  return true
end

-- Keeps a replaced episode if it finished, and lets go of one that is now too far back.
local function retire(id, number)
  local kept = earlier_id(id, number)
  drop(earlier_id(id, number + 1 - EPISODES_KEPT))
  drop(kept)
  local used = redis.call('ZSCORE', FINISHED, id)
  if not used then return drop(id) end
  redis.call('RENAME', session_key(id), session_key(kept))
  redis.call('ZREM', FINISHED, id)
  redis.call('ZADD', FINISHED, used, kept)
  redis.call('INCR', EARLIER)
end

local operations = {}

function operations.add(id, token, env, head, number, reach)
  note_if_full()
  expire()
  local size, replaces = ENTRY_BYTES + #head, alive(id)
  local freed = replaces and redis.call('ZSCORE', RUNNING, id) and bytes_of(id) or 0
  local over, surplus = redis.call('ZCARD', RUNNING) + 1 - MAX_RUNNING, {}
  if over > 0 and not replaces then
    surplus = unused_for(PROTECT, RUNNING, 0, math.min(over, 2))
    if #surplus == 0 and REFUSES_BY_COUNT then return NO_ROOM end
  end
  if not make_room(size - freed, tonumber(reach), id, surplus) then return NO_ROOM end
  local watched = field(id, 'watched')
  number = replaces and number_of(id) + 1 or tonumber(number)
  if replaces then retire(id, number - 1) end
  redis.call('ZREM', GONE, id .. ':expired', id .. ':evicted')
  redis.call('HSET', session_key(id),
    'head', head, 'token', token, 'env', env, 'number', number, 'bytes', size)
  redis.call('ZADD', RUNNING, now, id)
  redis.call('INCRBY', BYTES, size)
  if watched then
    redis.call('HSET', session_key(id), 'watched', 1)
    redis.call('PUBLISH', 'sentinel:changed', id)
  end
  return number
end

-- Gives the fields of `Stored`; or {fate}; or {the current number}, if only the episode is missing.
function operations.look(id, env, number, purpose, known_token, known_steps)
  if purpose == 'step' then note_if_full() else allow_writes() end
  local current = alive(id) and field(id, 'env') == env and number_of(id)
  local entry = id
  if number ~= '0' and tonumber(number) ~= current then
    entry = earlier_id(id, number)
    if not alive(entry) or field(entry, 'env') ~= env then return {current or fate_of(id)} end
  elseif not current then
    return {fate_of(id)}
  end
  if purpose == 'watch' then
    redis.call('HSETNX', session_key(entry), 'watched', 1)
  else
    redis.call('ZADD', RUNNING, 'XX', now, entry)
    redis.call('ZADD', FINISHED, 'XX', now, entry)
  end
  if purpose == 'step' and bytes_of(id) > LARGE_BYTES and not field(id, 'summary') then
    if not make_room(USUAL_STEP_BYTES, bytes_of(id) / STEP_ADVANTAGE, id, {}) then
      return NO_ROOM
    end
  end
  local token = field(entry, 'token')
  local first = token == known_token and known_steps or 0
  return {
    token,
    entry == id and current or tonumber(number),
    entry == id and 1 or 0,
    token == known_token and '' or field(entry, 'head'),
    redis.call('LLEN', moves_key(token)),
    redis.call('LRANGE', moves_key(token), first, first + BATCH - 1),
  }
end

function operations.later(id, token, steps)
  allow_writes()
  local live = alive(id) and field(id, 'token') == token
  local moves = redis.call('LRANGE', moves_key(token), steps, steps + BATCH - 1)
  return {moves, live and '' or fate_of(id)}
end

-- Appends only to the episode and at the place that the caller played the move on.
function operations.append(id, token, steps, move, summary)
  note_if_full()
  if not alive(id) then return 0 end
  local current, bytes, watched =
    unpack(redis.call('HMGET', session_key(id), 'token', 'bytes', 'watched'))
  if current ~= token or redis.call('LLEN', moves_key(token)) ~= tonumber(steps) then return 0 end
  redis.call('ZADD', RUNNING, now, id)
  local added = MOVE_BYTES + #move
  if not make_room(added, (bytes or 0) / STEP_ADVANTAGE, id, {}) then return NO_ROOM end
  redis.call('RPUSH', moves_key(token), move)
  redis.call('HINCRBY', session_key(id), 'bytes', added)
  redis.call('INCRBY', BYTES, added)
  if summary ~= '' then
    redis.call('HSET', session_key(id), 'summary', summary)
    redis.call('ZREM', RUNNING, id)
    redis.call('ZADD', FINISHED, now, id)
  end
  if watched then redis.call('PUBLISH', 'sentinel:changed', id) end
  return 1
end

function operations.summaries(id, env)
  allow_writes()
  if not alive(id) or field(id, 'env') ~= env then return {fate_of(id)} end
  local current, kept = number_of(id), {}
  for number = math.max(1, current + 1 - EPISODES_KEPT), current do
    local entry = number == current and id or earlier_id(id, number)
    if alive(entry) and redis.call('ZSCORE', FINISHED, entry) then
      table.insert(kept, field(entry, 'summary') or number)
    end
  end
  return {current, kept}
end

function operations.remove(id, earlier)
  note_if_full()
  local current = number_of(id)
  drop(id)
  if earlier == '0' then return end
  for number = math.max(1, current + 1 - EPISODES_KEPT), current - 1 do
    drop(earlier_id(id, number))
  end
end

-- Gives -1 while there are more sessions to expire.
function operations.count()
  allow_writes()
  if expire() then return -1 end
  local entries = redis.call('ZCARD', RUNNING) + redis.call('ZCARD', FINISHED)
  return entries - (redis.call('GET', EARLIER) or 0)
end

-- Shelves and logs have bounds of their own, so only a full Redis refuses them.
local function has_room_for(added)
  note_if_full()
  if not full then return true end
  expire()
  return make_room(added, 0, '', {})
end

function operations.swap(shelf, key, old, new, limit)
  if (redis.call('HGET', shelf, key) or '') ~= old then return 0 end
  if not has_room_for(old == '' and #new or 0) then return NO_ROOM end
  local order = shelf .. ':order'
  redis.call('HSET', shelf, key, new)
  redis.call('ZADD', order, now, key)
  if redis.call('ZCARD', order) > tonumber(limit) then
    redis.call('HDEL', shelf, redis.call('ZPOPMIN', order)[1])
  end
  return 1
end

function operations.log(log, entry, limit)
  if not has_room_for(#entry) then return NO_ROOM end
  redis.call('RPUSH', log, entry)
  redis.call('LTRIM', log, -tonumber(limit), -1)
end

return operations[ARGV[1]](unpack(ARGV, 2))
