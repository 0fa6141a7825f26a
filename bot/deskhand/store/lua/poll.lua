-- Turns timers that are due into events, then takes the lanes that are due.
-- Answers {lane, its first entries, how often it was abandoned, its memory} for each.

local platforms, clock, woke, token, most = unpack(arguments)
local views = {}

for _, platform in ipairs(platforms) do
  local timers, schedule = prefix .. 'timers:' .. platform, prefix .. 'due:' .. platform
  for _, person in ipairs(call('ZRANGE', timers, '-inf', clock, 'BYSCORE', 'LIMIT', '0', most)) do
    call('ZREM', timers, person)
    push({{platform .. '/inbox//' .. person, false, {woke}}})
  end
  for _, lane in ipairs(call('ZRANGE', schedule, '-inf', after(0), 'BYSCORE', 'LIMIT', '0', most)) do
    call('ZREM', schedule, lane)
    local entries = entries_of(lane)
    if #entries == 0 then
      call('HDEL', leases, lane)
      call('HDEL', lapses, lane)
    else
      local abandoned = (call('HGET', leases, lane) or '') ~= ''
      call('HSET', leases, lane, token)
      call('ZADD', schedule, after(LEASE_MS), lane)
      local lapsed = abandoned and call('HINCRBY', lapses, lane, 1) or tonumber(call('HGET', lapses, lane) or 0)
      views[#views + 1] = {lane, entries, lapsed, memory_of(lane)}
    end
  end
end
return views
