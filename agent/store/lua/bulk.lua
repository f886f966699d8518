-- Commands on many members of a key at once, which cost far less than a call for each.

local MOST_WORDS = 4000 -- `unpack` fails near 8,000; even, so that no pair is split

-- Returns the replies for the members, in order, if the command has them.
local function bulk(command, name, words)
  local replies = {}
  for first = 1, #words, MOST_WORDS do
    local reply = call(command, name, unpack(words, first, math.min(#words, first + MOST_WORDS - 1)))
    for i = 1, type(reply) == 'table' and #reply or 0 do replies[first + i - 1] = reply[i] end
  end
  return replies
end

local function push(list, first, second)
  list[#list + 1] = first
  list[#list + 1] = second
end

-- Add one or two words to the list that `lists` has for `name`.
local function push_under(lists, name, first, second)
  lists[name] = lists[name] or {}
  push(lists[name], first, second)
end
