-- One user's view of an article: the shelves that it is on, and whether it is read or starred.

local function split(filing)
  local shelves = {}
  for shelf in string.gmatch(filing or '', '[^,]+') do shelves[#shelves + 1] = shelf end
  return shelves
end

-- Everything but muted articles is also on `all`, which comes first.
local function shelves_of(filing)
  return split(filing == 'muted' and filing or 'all,' .. (filing or ''))
end

local function is_held(user, article)
  return call('HEXISTS', key.held(user), article) == 1
end

local function is_kept(user, article)
  return call('ZSCORE', key.shelf(user, 'starred'), article)
    or call('HEXISTS', key.verdicts(user), article) == 1
    or call('HEXISTS', key.opinions(user), article) == 1
end

local function put(user, shelf, article, time, unread)
  call('ZADD', key.shelf(user, shelf), time, article)
  if unread then call('ZADD', key.unread(user, shelf), time, article) end
end

local function pull(user, shelf, article)
  call('ZREM', key.shelf(user, shelf), article)
  call('ZREM', key.unread(user, shelf), article)
end

local function time_and_unread(user, article, filing)
  local home = filing == 'muted' and 'muted' or 'all'
  local unread = call('ZSCORE', key.unread(user, home), article)
  return unread or call('ZSCORE', key.shelf(user, home), article), unread
end

local function queue(user, article)
  call('ZADD', key.pending(user), call('HGET', key.user(user), 'revision'), article)
  request('sort', user)
end

local function deliver(user, article, feed, time)
  if call('HSETNX', key.held(user), article, feed) == 1 then
    put(user, 'all', article, time, true)
    call('HINCRBY', key.user(user), 'received', 1)
  end
  if not call('ZSCORE', key.fresh(), article) then queue(user, article) end
end

local category_exists = {}

-- Shelves without the categories that have been removed since they were chosen.
local function filing_of(user, shelves)
  local valid = {}
  for _, shelf in ipairs(shelves) do
    local id = user .. ':' .. shelf
    if category_exists[id] == nil then
      category_exists[id] = shelf == 'muted' or call('HEXISTS', key.categories(user), shelf) == 1
    end
    if category_exists[id] then valid[#valid + 1] = shelf end
  end
  return #valid > 0 and table.concat(valid, ',') or 'unsorted'
end

local function shelve(user, article, shelves, by_user)
  local old, new = call('HGET', key.filed(user), article), filing_of(user, shelves)
  if old ~= new then
    local time, unread = time_and_unread(user, article, old)
    if not time then return end
    local leaving = {}
    for _, shelf in ipairs(shelves_of(old)) do leaving[shelf] = true end
    for _, shelf in ipairs(shelves_of(new)) do
      if leaving[shelf] then leaving[shelf] = nil else put(user, shelf, article, time, unread) end
    end
    for shelf in pairs(leaving) do pull(user, shelf, article) end
    call('HSET', key.filed(user), article, new)
  end
  if old ~= new or by_user then on_filed(user, article, old, new, by_user) end
end

local function release(user, article)
  on_released(user, article)
  for _, shelf in ipairs(shelves_of(call('HGET', key.filed(user), article))) do pull(user, shelf, article) end
  pull(user, 'starred', article)
  call('ZREM', key.pending(user), article)
  call('HDEL', key.article(article), 'k' .. user)
  for _, hash in ipairs({key.held, key.filed, key.best}) do call('HDEL', hash(user), article) end
end

local function keep(user, article)
  call('HSET', key.article(article), 'k' .. user, '')
end

-- Returns how many changed. `counted` articles were read one by one, not swept away.
function api.mark(a)
  local changed = 0
  for _, article in ipairs(a.articles) do
    local filing, count = call('HGET', key.filed(a.user), article), 0
    for _, shelf in ipairs({'starred', unpack(shelves_of(filing))}) do
      if a.read then
        count = count + call('ZREM', key.unread(a.user, shelf), article)
      else
        local time = call('ZSCORE', key.shelf(a.user, shelf), article)
        if time then count = count + call('ZADD', key.unread(a.user, shelf), time, article) end
      end
    end
    if count > 0 then
      changed = changed + 1
      on_marked(a.user, article, a.read)
      local feed = a.counted and call('HGET', key.held(a.user), article)
      if feed and call('HEXISTS', key.subscriptions(a.user), feed) == 1 then
        call('HINCRBY', key.reads(a.user), feed, 1)
      end
    end
  end
  return changed
end

function api.star(a)
  if not is_held(a.user, a.article) then return false end
  if a.starred then
    put(a.user, 'starred', a.article, time_and_unread(a.user, a.article, call('HGET', key.filed(a.user), a.article)))
    keep(a.user, a.article)
  else
    pull(a.user, 'starred', a.article)
  end
  on_starred(a.user, a.article)
  return 1
end

-- How many of a list, newest first, do not come after an article (which may be gone by now).
local function place_after(list, time, article)
  if not time then return 0 end
  local place = call('ZCOUNT', list, '(' .. time, '+inf')
  for _, tied in ipairs(call('ZRANGEBYSCORE', list, time, time)) do
    if tied >= article then place = place + 1 end
  end
  return place
end

-- Newest first, with times, after the article that ended the previous page.
function api.page(a)
  local start = place_after(a.key, unpack(a.after))
  return call('ZREVRANGE', a.key, start, start + a.limit - 1, 'WITHSCORES')
end

function api.counts(a)
  local rows = {}
  for i, shelf in ipairs(a.shelves) do
    rows[i] = {call('ZCARD', key.shelf(a.user, shelf)), call('ZCARD', key.unread(a.user, shelf))}
  end
  return rows
end
