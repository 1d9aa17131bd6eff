-- Every change to the sessions and shelves, each one atomic. ARGV[1] names the operation.
--
--   sentinel:session:ID   hash: head (JSON), token, env, places, stepped (ms), watched
--   sentinel:moves:TOKEN  list of one episode's moves (JSON)
--   sentinel:used         ids by last use; sentinel:finished, by when they finished
--   sentinel:gone         "ID:fate" by when the session went
--   sentinel:places       the sum of the sessions' places
local USED, FINISHED, GONE = 'sentinel:used', 'sentinel:finished', 'sentinel:gone'
local PLACES = 'sentinel:places'
local clock = redis.call('TIME')
local now = clock[1] * 1000 + clock[2] / 1000
local ttl, tombstones = tonumber(ARGV[2]), tonumber(ARGV[3])

local function session_key(id) return 'sentinel:session:' .. id end
local function moves_key(token) return 'sentinel:moves:' .. token end

local function places_of(id) return tonumber(redis.call('HGET', session_key(id), 'places') or 0) end

local function drop(id, fate)
  redis.call('DECRBY', PLACES, places_of(id))
  local token, watched = unpack(redis.call('HMGET', session_key(id), 'token', 'watched'))
  if watched then
    -- Watchers get a moment to read the last moves.
    redis.call('EXPIRE', moves_key(token), 30)
    redis.call('PUBLISH', 'sentinel:changed', token)
  elseif token then
    redis.call('DEL', moves_key(token))
  end
  redis.call('DEL', session_key(id))
  redis.call('ZREM', USED, id)
  redis.call('ZREM', FINISHED, id)
  if fate then
    redis.call('ZADD', GONE, now, id .. ':' .. fate)
    redis.call('ZREMRANGEBYRANK', GONE, 0, -tombstones - 1)
  end
end

local function fate_of(id)
  for _, fate in ipairs({'expired', 'evicted'}) do
    if redis.call('ZSCORE', GONE, id .. ':' .. fate) then return fate end
  end
  return 'closed'
end

local function alive(id)
  local used = redis.call('ZSCORE', USED, id)
  if used and now - used > ttl then
    drop(id, 'expired')
    return false
  end
  return used
end

local function expire()
  for _, id in ipairs(redis.call('ZRANGEBYSCORE', USED, '-inf', now - ttl)) do
    drop(id, 'expired')
  end
end

-- Who must go to free that many places, or nil if too many are protected.
local function victims(lacking, spared, protect)
  local chosen = {}
  for _, ranking in ipairs({FINISHED, USED}) do
    for first = 0, redis.call('ZCARD', ranking) - 1, 20 do
      if lacking <= 0 then return chosen end
      for _, id in ipairs(redis.call('ZRANGE', ranking, first, first + 19)) do
        local stepped = redis.call('HGET', session_key(id), 'stepped') or 0
        local idle = stepped + protect <= now and not redis.call('ZSCORE', FINISHED, id)
        if lacking > 0 and id ~= spared and (ranking == FINISHED or idle) then
          table.insert(chosen, id)
          lacking = lacking - places_of(id)
        end
      end
    end
  end
  return lacking <= 0 and chosen or nil
end

local operations = {}

function operations.add(id, token, env, head, places, limit, protect)
  expire()
  local lacking = (redis.call('GET', PLACES) or 0) - places_of(id) + places - limit
  local chosen = victims(lacking, id, tonumber(protect))
  if not chosen then return 0 end
  drop(id)
  for _, other in ipairs(chosen) do drop(other, 'evicted') end
  redis.call('ZREM', GONE, id .. ':expired', id .. ':evicted')
  redis.call('HSET', session_key(id), 'head', head, 'token', token, 'env', env, 'places', places)
  redis.call('ZADD', USED, now, id)
  redis.call('INCRBY', PLACES, places)
  return 1
end

-- Gives {fate}, or {token, head, moves}; head is empty if the caller's copy is of this episode.
function operations.fetch(id, env, known_token, known_steps)
  if not alive(id) then return {fate_of(id)} end
  local token, owner = unpack(redis.call('HMGET', session_key(id), 'token', 'env'))
  if owner ~= env then return {'closed'} end
  redis.call('ZADD', USED, now, id)
  if token == known_token then
    return {token, '', redis.call('LRANGE', moves_key(token), known_steps, -1)}
  end
  local head = redis.call('HGET', session_key(id), 'head')
  return {token, head, redis.call('LRANGE', moves_key(token), 0, -1)}
end

-- Appends only to the episode and at the place that the caller played the move on.
function operations.append(id, token, steps, move, done)
  if not alive(id) then return 0 end
  local current, watched = unpack(redis.call('HMGET', session_key(id), 'token', 'watched'))
  if current ~= token or redis.call('LLEN', moves_key(token)) ~= tonumber(steps) then return 0 end
  redis.call('RPUSH', moves_key(token), move)
  redis.call('HSET', session_key(id), 'stepped', now)
  redis.call('ZADD', USED, now, id)
  if done == '1' then redis.call('ZADD', FINISHED, now, id) end
  if watched then redis.call('PUBLISH', 'sentinel:changed', token) end
  return 1
end

function operations.follow(id, token, steps)
  local live = alive(id) and redis.call('HGET', session_key(id), 'token') == token
  if live then redis.call('HSETNX', session_key(id), 'watched', 1) end
  return {redis.call('LRANGE', moves_key(token), steps, -1), live and '' or fate_of(id)}
end

function operations.remove(id)
  drop(id)
end

function operations.count()
  expire()
  return redis.call('ZCARD', USED)
end

function operations.swap(shelf, key, old, new, limit)
  if (redis.call('HGET', shelf, key) or '') ~= old then return 0 end
  local order = shelf .. ':order'
  redis.call('HSET', shelf, key, new)
  redis.call('ZADD', order, now, key)
  if redis.call('ZCARD', order) > tonumber(limit) then
    redis.call('HDEL', shelf, redis.call('ZPOPMIN', order)[1])
  end
  return 1
end

function operations.log(log, entry, limit)
  redis.call('RPUSH', log, entry)
  redis.call('LTRIM', log, -tonumber(limit), -1)
end

return operations[ARGV[1]](unpack(ARGV, 4))
