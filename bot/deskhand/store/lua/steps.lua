-- Takes steps, each given as {kind, its shard's prefix, arguments…}. One that fails has an error for its answer.

local kinds, answers = {push = push_once, commit = commit}, {}

for n, step in ipairs(arguments) do
  enter(step[2])
  local succeeded, answer = pcall(kinds[step[1]], unpack(step, 3))
  if not succeeded and type(answer) ~= 'table' then answer = {err = answer} end
  answers[n] = answer
end
return answers
