-- Articles, which all users share. Each source feed has its own version, so none can edit another's.

local function numbered_fields(article, letter)
  local numbers = {}
  for _, field in ipairs(call('HKEYS', key.article(article))) do
    numbers[#numbers + 1] = string.match(field, '^' .. letter .. '(%d+)$')
  end
  table.sort(numbers, function(x, y) return tonumber(x) < tonumber(y) end)
  return numbers
end

local function sources(article) return numbered_fields(article, 'f') end

local function keepers(article) return numbered_fields(article, 'k') end

local function subscribers(article)
  local sets = {}
  for i, feed in ipairs(sources(article)) do sets[i] = key.subscribers(feed) end
  return #sets > 0 and call('SUNION', unpack(sets)) or {}
end

local function segment_of(article) return math.floor(article / SEGMENT_SIZE) end

local function erase(article)
  for twin in string.gmatch(call('HGET', key.article(article), 'twins') or '', '%S+') do
    if tonumber(call('HGET', key.twins(), twin)) == tonumber(article) then call('HDEL', key.twins(), twin) end
  end
  call('DEL', key.article(article))
  call('ZREM', key.fresh(), article)
  call('ZREM', key.grouped(), article)
  call('HDEL', key.stragglers(), article)
  if call('ZREM', key.arrivals(), article) == 0 then return end
  local segment = segment_of(article)
  call('SADD', key.thinned(), segment)
  if call('HINCRBY', key.segments(), segment, -1) == 0 then
    call('HDEL', key.segments(), segment)
    call('SREM', key.thinned(), segment)
    call('DEL', key.signs(segment))
    for bucket = 0, BUCKETS - 1 do call('DEL', key.postings(segment, bucket)) end
  end
end

-- Drop the versions that no feed carries and nobody keeps, and the article with its last version.
-- With `expired`, feeds stop carrying the versions that nobody keeps.
local function sweep(article, expired)
  local kept, left = {}, 0
  for _, user in ipairs(keepers(article)) do kept[call('HGET', key.held(user), article) or ''] = true end
  for _, feed in ipairs(sources(article)) do
    if expired and not kept[feed] then call('ZREM', key.carried(feed), article) end
    if kept[feed] or call('ZSCORE', key.carried(feed), article) then
      left = left + 1
    else
      call('HDEL', key.article(article), 'f' .. feed)
    end
  end
  if left == 0 then erase(article) end
  return left == 0
end

-- Give ids to a feed's new items. One that another feed has stored, or is storing now, gets that article's.
function api.claim(a)
  local ids, used = {}, {}
  if not holds('poll', a.feed, a.token) then return false end
  for i, twins in ipairs(a.twins) do
    local id
    for _, twin in ipairs(twins) do
      local found = tonumber(call('HGET', key.twins(), twin))
      if found and not used[found] and call('HEXISTS', key.article(found), 'f' .. a.feed) == 0 then id = id or found end
    end
    id = id or call('HINCRBY', key.meta(), 'articles', 1)
    for _, twin in ipairs(twins) do
      if call('HSETNX', key.twins(), twin, id) == 1 then
        call('HSET', key.article(id), 'twins', (call('HGET', key.article(id), 'twins') or '') .. ' ' .. twin)
      end
    end
    -- Until a version is stored, retention knows the claim only from here.
    if call('HEXISTS', key.article(id), 'seen') == 0 then call('ZADD', key.claimed(), now, id) end
    ids[i], used[id] = id, true
  end
  return ids
end

local function refresh(article)
  call('ZADD', key.fresh(), article, article)
  request('prepare', 0)
end

-- Returns whether the article is new to the store.
local function add_version(feed, article, time, body)
  local hash = key.article(article)
  local new = call('HSETNX', hash, 'seen', now) == 1
  if new then
    call('HSET', hash, 'time', time)
    call('ZREM', key.claimed(), article)
    call('ZADD', key.arrivals(), now, article)
    call('HINCRBY', key.segments(), segment_of(article), 1)
    refresh(article)
  end
  call('HSET', hash, 'f' .. feed, body)
  call('ZADD', key.carried(feed), time, article)
  return new
end

local function edit_version(feed, article, body)
  local hash = key.article(article)
  if call('HEXISTS', hash, 'f' .. feed) == 0 then return end
  call('HSET', hash, 'f' .. feed, body, 'edited', now)
  call('HINCRBY', key.meta(), 'edits', 1)
  if #sources(article) == 1 then call('HDEL', hash, 'vector') end
  refresh(article)
end

function api.held(a)
  local rows = {}
  for _, article in ipairs(a.articles) do
    local feed = call('HGET', key.held(a.user), article)
    if feed then
      local filing = call('HGET', key.filed(a.user), article)
      local time, unread = time_and_unread(a.user, article, filing)
      local stored = call('HMGET', key.article(article), 'f' .. feed, 'seen', 'story')
      rows[#rows + 1] = {
        article, stored[1], feed, table.concat(sources(article), ','), time, stored[2], stored[3], filing, unread,
        call('ZSCORE', key.shelf(a.user, 'starred'), article), call('HGET', key.opinions(a.user), article),
        call('HGET', key.verdicts(a.user), article), call('HGET', key.best(a.user), article),
      }
    end
  end
  return rows
end

function api.samples(a)
  local rows = {}
  for _, article in ipairs(a.articles) do
    local feed = sources(article)[1]
    if feed then
      rows[#rows + 1] = {article, feed, unpack(call('HMGET', key.article(article), 'f' .. feed, 'vector'))}
    end
  end
  return rows
end

function api.field(a)
  local values = {}
  for i, article in ipairs(a.articles) do values[i] = call('HGET', key.article(article), a.name) end
  return values
end

-- Returns how many articles were looked at and how many went. Kept ones are looked at again in a day.
-- It stops early if the articles have many readers.
function api.expire(a)
  local old, removed = call('ZRANGEBYSCORE', key.arrivals(), '-inf', a.before, 'LIMIT', 0, a.limit), 0
  local examined, readers = 0, 0
  for _, article in ipairs(old) do
    if readers > 10 * a.limit then break end
    examined = examined + 1
    for _, users in ipairs({subscribers(article), keepers(article)}) do
      readers = readers + #users
      for _, user in ipairs(users) do
        if not is_kept(user, article) then release(user, article) end
      end
    end
    if sweep(article, true) then removed = removed + 1 else call('ZADD', key.arrivals(), a.before + 86400, article) end
  end
  for _, abandoned in ipairs(call('ZRANGEBYSCORE', key.claimed(), '-inf', now - 3600, 'LIMIT', 0, a.limit)) do
    call('ZREM', key.claimed(), abandoned)
    erase(abandoned)
  end
  return {examined, removed}
end

-- For a user who is being removed.
function api.release(a)
  for _, article in ipairs(a.articles) do
    release(a.user, article)
    sweep(article)
  end
end
