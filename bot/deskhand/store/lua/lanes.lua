-- What the scripts that work on lanes share. A lane's name is PLATFORM/KIND/TOPIC/PERSON.
--
-- A lane with entries is always in its platform's `due` set, scored by when any worker may take it. Its
-- field in `leases` is the holder's token, or '' while it rests. With no field, it is free for the taking.
--
-- A holder names entries by their places, so only it may move them. Anyone else overwrites an entry with GONE,
-- which is swept out whenever a holder is shown the lane.

local call = redis.call
local arguments = cmsgpack.unpack(ARGV[1])
local LEASE_MS, LAST_IN_VIEW, GONE = 6000, '31', ''

local prefix, leases, lapses
local function enter(shard)
  prefix, leases, lapses = shard, shard .. 'leases', shard .. 'lapses'
end
enter(KEYS[1])

local now, moments = nil, {}
local function after(milliseconds)
  if not now then
    local time = call('TIME')
    now = time[1] * 1000 + math.floor(time[2] / 1000)
  end
  moments[milliseconds] = moments[milliseconds] or string.format('%d', now + milliseconds)
  return moments[milliseconds]
end

local function due(lane)
  return prefix .. 'due:' .. string.match(lane, '^[^/]*')
end

local function entries_of(lane)
  local key = prefix .. 'lane:' .. lane
  call('LREM', key, '0', GONE)
  return call('LRANGE', key, '0', LAST_IN_VIEW)
end

-- What a lane's holder needs besides its entries.
local function memory_of(lane)
  local platform, kind, topic, person = string.match(lane, '^([^/]*)/([^/]*)/([^/]*)/(.*)$')
  if kind == 'inbox' then
    local memory = call('HMGET', prefix .. 'conversation:' .. person, 'state', 'delivered')
    if not memory[1] then memory[3] = call('INCR', prefix .. 'numbers') end
    return memory
  elseif kind == 'replies' then
    return call('HMGET', prefix .. 'conversation:' .. person, 'delivered')
  elseif kind == 'staff' then
    return call('HMGET', prefix .. 'ticket:' .. topic, 'card:' .. platform)
  end
  return {}
end

local function write(commands)
  for _, command in ipairs(commands) do call(unpack(command)) end
end

-- Each push is {lane, whether to take it if it is free, entries}. For each lane that is taken, `views` gains
-- {the push's number, the lane's first entries or false if they are just those pushed, its memory}.
local function push(pushes, token, views)
  for n, pushed in ipairs(pushes) do
    local lane, entries = pushed[1], pushed[3]
    local length = call('RPUSH', prefix .. 'lane:' .. lane, unpack(entries))
    if pushed[2] and call('HSETNX', leases, lane, token) == 1 then
      call('ZADD', due(lane), after(LEASE_MS), lane)
      views[#views + 1] = {n, length > #entries and entries_of(lane), memory_of(lane)}
    else
      call('ZADD', due(lane), 'NX', after(0), lane)
    end
  end
  return views
end

-- For a script that is run again because its answer was lost: the lanes that its first run took.
local function taken_before(pushes, token)
  local views = {}
  for n, pushed in ipairs(pushes) do
    local lane = pushed[1]
    if call('HGET', leases, lane) == token then
      call('ZADD', due(lane), after(LEASE_MS), lane)
      views[#views + 1] = {n, entries_of(lane), memory_of(lane)}
    end
  end
  return views
end
