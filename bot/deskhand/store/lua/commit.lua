-- One atomic step by a lane's holder. Answers {whether it was applied, lanes now held}.
--
-- The token changes with every step, so neither a worker that lost its lease nor a second run applies anything.

local function commit(lane, token, next_token, done, instead, writes, drops, pushes, only_at_length, lapsed)
  local entries = prefix .. 'lane:' .. lane

  if call('HGET', leases, lane) ~= token then
    pushes[#pushes + 1] = {lane}
    return {0, taken_before(pushes, next_token)}
  end

  local length = call('LLEN', entries)
  local applied = only_at_length == 0 or length == only_at_length
  local views, is_empty = {}, false
  if applied then
    is_empty = #done == length and #instead == 0
    -- A full Redis allows both of these, and lets a script go on once it has written, so work can still drain.
    call(is_empty and 'DEL' or 'PERSIST', entries)
    if not is_empty then
      if #instead > 0 and call('LINDEX', entries, done[1]) == GONE then instead = {} end
      for _, place in ipairs(done) do call('LSET', entries, place, GONE) end
      for n = #instead, 1, -1 do call('LPUSH', entries, instead[n]) end
    end
    write(writes)
    for _, drop in ipairs(drops) do
      local from = prefix .. 'lane:' .. drop[1]
      for n, entry in ipairs(call('LRANGE', from, '0', '-1')) do
        if string.find(entry, drop[2], 1, true) then call('LSET', from, n - 1, GONE) end
      end
    end
    for _, pushed in ipairs(pushes) do is_empty = is_empty and pushed[1] ~= lane end
    push(pushes, next_token, views)
  end

  local left = is_empty and {} or entries_of(lane)
  if lapsed and (applied and #done > 0 or #left == 0) then call('HDEL', lapses, lane) end
  if #left == 0 then
    call('HDEL', leases, lane)
    call('ZREM', due(lane), lane)
  else
    call('HSET', leases, lane, next_token)
    call('ZADD', due(lane), after(LEASE_MS), lane)
    views[#views + 1] = view(lane, left)
  end
  return {applied and 1 or 0, views}
end
