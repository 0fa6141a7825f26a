-- Takes steps, each given as {kind, its shard's prefix, arguments}. One that fails has an error for its answer.

local answers = {}

local function take_each(kind, take)
  for n, step in ipairs(arguments) do
    if step[1] == kind then
      enter(step[2])
      local succeeded, answer = pcall(take, unpack(step[3]))
      if not succeeded and type(answer) ~= 'table' then answer = {err = answer} end
      answers[n] = answer
    end
  end
end

-- Pushes come first: a full Redis must refuse them, and refuses nothing once a commit has written.
take_each('push', push_once)
take_each('commit', commit)
return answers
