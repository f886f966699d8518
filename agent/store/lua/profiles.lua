-- Users, and their categories and rules.

function api.add_user(a)
  if call('HEXISTS', key.users(), a.folded) == 1 then return false end
  local user = call('HINCRBY', key.meta(), 'users', 1)
  call('HSET', key.users(), a.folded, user)
  call('HSET', key.user(user), 'name', a.name, 'revision', 0)
  return user
end

-- Set fields of a user who still exists.
function api.note(a)
  if call('EXISTS', key.user(a.user)) == 0 then return false end
  for field, value in pairs(a.fields) do call('HSET', key.user(a.user), field, value) end
  return 1
end

function api.close_user(a)
  call('HSET', key.leaving(), a.user, a.folded)
  if call('EXISTS', key.subscriptions(a.user)) == 1 then return false end
  call('DEL', key.user(a.user))
  cancel('sort', a.user)
  cancel('retrain', a.user)
  return 1
end

-- Feedback that arrived after the user was closed has brought back their hash, and asked for sorting.
function api.drop_user(a)
  for _, owned in ipairs(a.keys) do call('UNLINK', owned) end
  api.close_user(a)
  call('HDEL', key.leaving(), a.user)
  if tonumber(call('HGET', key.users(), a.folded)) == a.user then call('HDEL', key.users(), a.folded) end
end

-- Returns nothing if the categories have changed since the caller read them.
function api.edit_categories(a)
  if call('EXISTS', key.user(a.user)) == 0 then return false end
  if (tonumber(call('HGET', key.user(a.user), 'edition')) or 0) ~= a.edition then return false end
  call('HSET', key.user(a.user), 'edition', a.edition + 1, 'last_category', a.last)
  for id, category in pairs(a.changed) do call('HSET', key.categories(a.user), id, category) end
  for _, id in ipairs(a.removed) do
    call('HDEL', key.categories(a.user), id)
    call('UNLINK', key.shelf(a.user, id), key.unread(a.user, id))
    on_removed(a.user, id)
  end
  for _, rule in ipairs(a.removed_rules) do call('HDEL', key.rules(a.user), rule) end
  revise(a.user, 'all')
  return 1
end

-- Saves a rule, under a new id if none is given, or with no rule removes one.
function api.edit_rule(a)
  if call('EXISTS', key.user(a.user)) == 0 then return false end
  local id = a.id or call('HINCRBY', key.user(a.user), 'last_rule', 1)
  if a.rule then call('HSET', key.rules(a.user), id, a.rule) else call('HDEL', key.rules(a.user), id) end
  revise(a.user, 'all')
  return id
end

function api.profile(a)
  return {
    call('HGETALL', key.user(a.user)), call('HVALS', key.categories(a.user)), call('HGETALL', key.rules(a.user)),
    call('ZCARD', key.pending(a.user)),
  }
end
