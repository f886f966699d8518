-- The feedback log, and the verdicts and opinions that sum it up.

-- Count a change to what a user's articles are sorted by, and ask for them to be sorted again:
-- `recent` unread ones, all `unread` ones, or `all`.
local function revise(user, depth)
  local revision = call('HINCRBY', key.user(user), 'revision', 1)
  call('HSET', key.user(user), 'resort_' .. depth, revision)
  request('sort', user)
end

local function summary_of(a)
  return a.opinion and key.opinions(a.user) or key.verdicts(a.user)
end

local function apply(a)
  if a.value == '' then call('HDEL', summary_of(a), a.article) else call('HSET', summary_of(a), a.article, a.value) end
  revise(a.user, 'unread')
  if not is_held(a.user, a.article) then return 1 end
  keep(a.user, a.article)
  if a.shelves then shelve(a.user, {a.article}, {table.concat(a.shelves, ',')}, true) end
  queue(a.user, {a.article})
  return 1
end

-- Both return nothing if somebody else got there first, and the caller must look again.
function api.teach(a)
  if not is_held(a.user, a.article) or (call('HGET', summary_of(a), a.article) or '') ~= a.before then return false end
  call('RPUSH', key.log(a.user), a.entry)
  return apply(a)
end

function api.undo(a)
  if call('LINDEX', key.log(a.user), -1) ~= a.entry then return false end
  call('RPOP', key.log(a.user))
  if not is_held(a.user, a.article) then a.value = '' end
  return apply(a)
end
