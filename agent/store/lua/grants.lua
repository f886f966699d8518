-- Secrets are looked up by their digest.

local function revoke(user, digest)
  if call('HDEL', key.grants(user), digest) == 1 then call('DEL', key.grant(digest)) end
end

-- A feed's secret is also kept as it is, to be shown again. If the shelf has one, returns that instead.
function api.grant(a)
  if call('EXISTS', key.user(a.user)) == 0 then return false end
  if a.shelf and call('HSETNX', key.feed_tokens(a.user), a.shelf, a.secret) == 0 then
    return call('HGET', key.feed_tokens(a.user), a.shelf)
  end
  call('HSET', key.grants(a.user), a.digest, a.grant)
  call('SET', key.grant(a.digest), a.user)
  if a.seconds then call('EXPIRE', key.grant(a.digest), a.seconds) end
  return a.secret or 1
end

function api.look_up(a)
  local user = call('GET', key.grant(a.digest))
  local grant = user and call('HGET', key.grants(user), a.digest)
  if not grant or cjson.decode(grant).kind ~= a.kind then return false end
  if a.once then revoke(user, a.digest) end
  return grant
end

function api.revoke(a)
  for _, digest in ipairs(a.digests) do revoke(a.user, digest) end
  for _, shelf in ipairs(a.shelves) do call('HDEL', key.feed_tokens(a.user), shelf) end
end

function api.forget_attempt(a)
  if call('DECR', a.key) <= 0 then call('DEL', a.key) end
end
