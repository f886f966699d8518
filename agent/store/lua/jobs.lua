-- What is due, and who is doing it. A lease is "token owner expiry", and ends early when its owner's
-- connection to Redis closes.

local SKEW = 1 -- seconds by which a caller's idea of now may lag the one that made a job due
local woken = false

local function wake()
  if not woken then call('PUBLISH', key.wake(), '') end
  woken = true
end

local function request(kind, subject, at)
  call('ZADD', key.due(kind), 'LT', at or now, subject)
  if (at or now) <= now then wake() end
end

local function cancel(kind, subject)
  call('ZREM', key.due(kind), subject)
  call('HDEL', key.running(kind), subject)
  call('HDEL', key.problems(), kind .. ' ' .. subject)
end

local function is_present(name) return listeners(key.alive(name)) > 0 end

local function is_live(lease)
  if not lease then return false end
  local owner, expiry = string.match(lease, '^%S+ (%S+) (%S+)$')
  return tonumber(expiry) > now and is_present(owner)
end

local function holds(kind, subject, token)
  return string.match(call('HGET', key.running(kind), subject) or '', '^%S+') == token
end

local function grant_lease(kind, subject, a)
  call('HSET', key.running(kind), subject, a.token .. ' ' .. a.owner .. ' ' .. (now + a.seconds))
end

local function recover(kind)
  local leases, live = call('HGETALL', key.running(kind)), {}
  for i = 1, #leases, 2 do
    local lease = leases[i + 1]
    if live[lease] == nil then live[lease] = is_live(lease) end
    if not live[lease] then
      call('HDEL', key.running(kind), leases[i])
      call('ZADD', key.due(kind), 'LT', now, leases[i])
    end
  end
end

local function finish(kind, subject, token, again)
  if not holds(kind, subject, token) then return end
  call('HDEL', key.running(kind), subject)
  local at = tonumber(call('ZSCORE', key.due(kind), subject))
  if again or at then request(kind, subject, math.min(again or at, at or again)) end
  return true
end

function api.request(a)
  for _, subject in ipairs(a.subjects) do request(a.kind, subject, a.at) end
end

-- Lease the given subjects, or else due ones until `limit` are running for each worker.
function api.take(a)
  if not is_present(a.owner) then return {} end
  recover(a.kind)
  local running, taken = key.running(a.kind), {}
  local limit = a.subjects and math.huge or a.limit * math.max(1, listeners(key.wake()))
  local room = limit - call('HLEN', running)
  for _, subject in ipairs(a.subjects or call('ZRANGEBYSCORE', key.due(a.kind), '-inf', now, 'LIMIT', 0, limit)) do
    if a.kind == 'poll' and call('EXISTS', key.feed(subject)) == 0 then
      cancel(a.kind, subject)
      taken[#taken + 1] = subject -- to be found missing, not waited for
    elseif #taken < room and call('HEXISTS', running, subject) == 0 then
      grant_lease(a.kind, subject, a)
      call('ZREM', key.due(a.kind), subject)
      taken[#taken + 1] = subject
    end
  end
  return taken
end

-- Pass leases to the process that will do the work, under a new token, so a second delivery gets nothing.
function api.adopt(a)
  local adopted = {}
  for _, subject in ipairs(is_present(a.owner) and a.subjects or {}) do
    if holds(a.kind, subject, a.old) then
      grant_lease(a.kind, subject, a)
      adopted[#adopted + 1] = subject
    end
  end
  return adopted
end

function api.finish(a)
  for _, subject in ipairs(a.subjects) do
    local job = a.kind .. ' ' .. subject
    if finish(a.kind, subject, a.token, a.again) then
      if a.problem == '' then call('HDEL', key.problems(), job) else
        call('HSET', key.problems(), job, now .. ' ' .. a.problem)
      end
    end
  end
end

function api.outstanding(a)
  local found = {}
  for _, subject in ipairs(a.subjects) do
    local due = tonumber(call('ZSCORE', key.due(a.kind), subject)) or math.huge
    if due <= now + SKEW or call('HEXISTS', key.running(a.kind), subject) == 1 then found[#found + 1] = subject end
  end
  return found
end

-- For each kind: how many jobs are due, and how many are running.
function api.backlog(a)
  local counts = {}
  for i, kind in ipairs(a.kinds) do
    counts[i] = {call('ZCOUNT', key.due(kind), '-inf', now), call('HLEN', key.running(kind))}
  end
  return counts
end

-- Returns 1 for a slot, 0 if the host is busy, or the time until which it is paused.
function api.enter_host(a)
  local paused = call('GET', key.pause(a.host))
  if paused then return paused end
  local slots = key.slots(a.host)
  if call('ZCARD', slots) >= a.limit then
    call('ZREMRANGEBYSCORE', slots, '-inf', now)
    for _, slot in ipairs(call('ZRANGE', slots, 0, -1)) do
      if not is_present(string.match(slot, '^%S+')) then call('ZREM', slots, slot) end
    end
    if call('ZCARD', slots) >= a.limit then return 0 end
  end
  call('ZADD', slots, now + a.seconds, a.slot)
  call('EXPIRE', slots, a.seconds)
  return 1
end
