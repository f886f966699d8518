-- The last step of a restore, which swaps the staged keys in for the store's.

-- Whether there is anything more than a first command makes: the default user, with nothing set up.
function api.in_use(a)
  local user = call('HGET', key.users(), a.default) or 0
  if call('HLEN', key.users()) > (user == 0 and 0 or 1) then return 1 end
  if call('EXISTS', key.feeds(), key.arrivals(), key.categories(user), key.rules(user), key.log(user)) > 0 then
    return 1
  end
  for _, grant in ipairs(call('HVALS', key.grants(user))) do
    if cjson.decode(grant).kind == 'token' then return 1 end
  end
  return call('HEXISTS', key.user(user), 'password')
end

-- Returns 'done', or else why nothing was changed: 'interrupted', 'workers' or 'in use'.
function api.swap_in(a)
  if not holds('restore', 0, a.token) then return 'interrupted' end
  if listeners(key.wake()) > 0 then return 'workers' end
  for _, kind in ipairs(a.kinds) do -- with no worker, a command may be doing jobs itself
    for _, lease in ipairs(call('HVALS', key.running(kind))) do
      if is_live(lease) then return 'workers' end
    end
  end
  if not a.replace and api.in_use(a) == 1 then return 'in use' end
  local stage, copies, staged, old, cursor = key.staged(''), key.snapshots(), {}, {}, '0'
  repeat
    local found = call('SCAN', cursor, 'MATCH', key.any('*'), 'COUNT', 10000)
    for _, name in ipairs(found[2]) do
      if string.sub(name, 1, #stage) == stage then
        staged[name] = true
      elseif string.sub(name, 1, #copies) ~= copies then
        old[name] = true
      end
    end
    cursor = found[1]
  until cursor == '0'
  for name in pairs(old) do call('UNLINK', name) end
  for name in pairs(staged) do call('RENAME', name, key.any(string.sub(name, #stage + 1))) end
  return 'done'
end
