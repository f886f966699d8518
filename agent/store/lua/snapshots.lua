-- A backup sees the store as it was when the backup subscribed to its channel. While it stays subscribed,
-- `call` copies each key aside before first changing it. So every write must go through `call`.

local function listeners(channel)
  return redis.call('PUBSUB', 'NUMSUB', channel)[2]
end

if listeners(key.backups()) > 0 then
  local names, reads, copied = {}, {}, {}
  for i, channel in ipairs(call('PUBSUB', 'CHANNELS', key.backup('*'))) do names[i] = string.match(channel, '%w+$') end
  for command in string.gmatch([[
    EXISTS GET GETRANGE HEXISTS HGET HGETALL HKEYS HLEN HMGET HVALS LINDEX LLEN LRANGE MGET PUBLISH PUBSUB SCAN SCARD
    SISMEMBER SMEMBERS STRLEN SUNION ZCARD ZCOUNT ZMSCORE ZRANGE ZRANGEBYSCORE ZRANK ZREVRANGE ZREVRANGEBYSCORE
    ZREVRANK ZSCORE]], '%u+') do reads[command] = true end

  local function preserve(changing)
    for _, name in ipairs(copied[changing] and {} or names) do
      if redis.call('SADD', key.changed(name), changing) == 1 then
        redis.call('SADD', key.snapshots(), name)
        redis.call('COPY', changing, key.before(name, changing))
      end
    end
    copied[changing] = true
  end

  call = function(command, ...)
    if command == 'DEL' or command == 'UNLINK' or command == 'RENAME' then
      for _, changing in ipairs({...}) do preserve(changing) end
    elseif not reads[command] then
      preserve((select(command == 'COPY' and 2 or 1, ...)))
    end
    return redis.call(command, ...)
  end
end

-- For each key, until `most_bytes` are reached: its type, a part of its items, the cursor of the next part, its
-- expiry, and whether a copy was read. Returns nothing if the snapshot has ended.
function api.snapshot_read(a)
  if listeners(key.backup(a.name)) == 0 then return false end
  local rows, bytes = {}, 0
  for i, wanted in ipairs(a.keys) do
    local copied = redis.call('SISMEMBER', key.changed(a.name), wanted)
    local source = copied == 1 and key.before(a.name, wanted) or wanted
    local kind, cursor, items = redis.call('TYPE', source).ok, a.cursor or '0', {}
    if kind == 'hash' or kind == 'set' then -- a scan cannot carry on in another key, so it starts again
      local scan = kind == 'hash' and 'HSCAN' or 'SSCAN'
      cursor, items = unpack(redis.call(scan, source, copied == a.copied and cursor or '0', 'COUNT', a.part))
    elseif kind == 'zset' or kind == 'list' then
      local after = cursor + a.part
      items = kind == 'list' and redis.call('LRANGE', source, cursor, after - 1)
        or redis.call('ZRANGE', source, cursor, after - 1, 'WITHSCORES')
      cursor = redis.call(kind == 'list' and 'LLEN' or 'ZCARD', source) > after and tostring(after) or '0'
    elseif kind == 'string' then
      items = {redis.call('GET', source)}
    end
    rows[i] = {kind, items, cursor, redis.call('PEXPIRETIME', source), copied}
    for _, item in ipairs(items) do bytes = bytes + #item + 20 end
    if bytes > a.most_bytes then break end
  end
  return rows
end

-- Drop some of the copies that ended snapshots have left. Returns whether more may be left.
function api.snapshot_clear(a)
  for _, name in ipairs(redis.call('SMEMBERS', key.snapshots())) do
    if listeners(key.backup(name)) == 0 then
      local some = redis.call('SPOP', key.changed(name), a.limit)
      for _, changed in ipairs(some) do redis.call('UNLINK', key.before(name, changed)) end
      if #some < a.limit then redis.call('SREM', key.snapshots(), name) end
      return 1
    end
  end
  return 0
end
