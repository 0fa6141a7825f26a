-- Adds an entry to a lane, unless `once` has been seen. Answers {whether it was new, lanes taken}, or nil if full.

local function push_once(once, seconds, token, pushes, writes, longest)
  if longest > 0 and call('LLEN', prefix .. 'lane:' .. pushes[1][1]) >= longest then return false end
  if not call('SET', once, '', 'NX', 'EX', seconds) then
    -- A write, so that a WAIT after this run also covers the first.
    call('EXPIRE', once, seconds)
    return {0, taken_before(pushes, token)}
  end
  write(writes)
  return {1, push(pushes, token, {})}
end
