-- Hooks by which the records of what feed apps were sent follow each change, in the same atomic step.
-- outboxes.lua and streams.lua watch them.

local watchers = {}

local function watch(watcher) watchers[#watchers + 1] = watcher end

local function hook(event)
  return function(...)
    for _, watcher in ipairs(watchers) do
      if watcher[event] then watcher[event](...) end
    end
  end
end

local on_filed = hook('filed') -- user, article, old filing, new filing, and whether by a move, a reject or an undo
local on_marked = hook('marked') -- user, article, and whether it is now read
local on_starred = hook('starred') -- user, article: it gained or lost its star
local on_released = hook('released') -- user, article: before it leaves their shelves
local on_removed = hook('removed') -- user, category

local function set_of(list)
  local set = {}
  for _, member in ipairs(list) do set[member] = true end
  return set
end

-- Ask Redis about each user once in a script, however many of their articles it handles.
local function once_for_each(ask)
  local answers = {}
  return function(user)
    if answers[user] == nil then answers[user] = ask(user) end
    return answers[user]
  end
end
