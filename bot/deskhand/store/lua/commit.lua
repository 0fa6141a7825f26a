-- One atomic step by a lane's holder. Answers {whether it was applied, lanes now held}, where its own lane is
-- numbered as if it were the last that was pushed to.
--
-- The token changes with every step, so neither a worker that lost its lease nor a second run applies anything.

local function drop(lane, mark)
  local entries = prefix .. 'lane:' .. lane
  for n, entry in ipairs(call('LRANGE', entries, '0', '-1')) do
    if string.find(entry, mark, 1, true) then call('LSET', entries, n - 1, GONE) end
  end
end

local function replace(entries, places, instead)
  if #instead > 0 and call('LINDEX', entries, places[1]) == GONE then instead = {} end
  for _, place in ipairs(places) do call('LSET', entries, place, GONE) end
  for n = #instead, 1, -1 do call('LPUSH', entries, instead[n]) end
end

local function let_go(lane)
  call('HDEL', leases, lane)
  call('ZREM', due(lane), lane)
end

local function commit(lane, token, next_token, done, instead, writes, drops, pushes, only_at_length, lapsed)
  if call('HGET', leases, lane) ~= token then
    pushes[#pushes + 1] = {lane}
    return {0, taken_before(pushes, next_token)}
  end

  local entries = prefix .. 'lane:' .. lane
  local length = call('LLEN', entries)
  local applied = only_at_length == 0 or length == only_at_length
  local empties = applied and #done == length and #instead == 0
  -- A full Redis allows both of these, and lets a script go on once it has written, so work can still drain.
  call(empties and 'DEL' or 'PERSIST', entries)
  if empties then let_go(lane) else call('HSET', leases, lane, next_token) end

  local views = {}
  if applied then
    if not empties then replace(entries, done, instead) end
    write(writes)
    for _, dropped in ipairs(drops) do drop(dropped[1], dropped[2]) end
    push(pushes, next_token, views)
  end

  local left = not empties and entries_of(lane) or {}
  if lapsed and (applied and #done > 0 or #left == 0) then call('HDEL', lapses, lane) end
  if #left > 0 then
    call('ZADD', due(lane), after(LEASE_MS), lane)
    views[#views + 1] = {#pushes + 1, left, memory_of(lane)}
  elseif not empties then
    let_go(lane)
  end
  return {applied and 1 or 0, views}
end
