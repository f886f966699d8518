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

local function queue(user, articles)
  local revision, entries = call('HGET', key.user(user), 'revision'), {}
  for i, held in ipairs(bulk('HMGET', key.held(user), articles)) do
    if held then push(entries, revision, articles[i]) end
  end
  bulk('ZADD', key.pending(user), entries)
  if #entries > 0 then request('sort', user) end
end

-- Hand a feed's articles to users. `dated` has each article followed by its time.
local function deliver(users, feed, dated)
  local articles, prepared = {}, {}
  for i = 1, #dated, 2 do push(articles, dated[i]) end
  for i, waiting in ipairs(bulk('ZMSCORE', key.fresh(), articles)) do
    if not waiting then push(prepared, articles[i]) end
  end
  feed = tostring(feed)
  for _, user in ipairs(users) do
    local holdings, entries = {}, {}
    for i, held in ipairs(bulk('HMGET', key.held(user), articles)) do
      if not held then
        push(holdings, articles[i], feed)
        push(entries, dated[2 * i], articles[i])
      end
    end
    bulk('HSET', key.held(user), holdings)
    bulk('ZADD', key.shelf(user, 'all'), entries)
    bulk('ZADD', key.unread(user, 'all'), entries)
    if #entries > 0 then call('HINCRBY', key.user(user), 'received', #entries / 2) end
    if #prepared > 0 then queue(user, prepared) end
  end
end

-- Shelves without the categories that have been removed since they were chosen.
local function filing_of(user, shelves)
  local valid = {}
  for _, shelf in ipairs(shelves) do
    if shelf == 'muted' or call('HEXISTS', key.categories(user), shelf) == 1 then push(valid, shelf) end
  end
  return #valid > 0 and table.concat(valid, ',') or 'unsorted'
end

-- The shelves that an article joins, and those that it leaves, when its filing changes.
local function difference(old, new)
  local before, joined, left = set_of(shelves_of(old)), {}, {}
  for _, shelf in ipairs(shelves_of(new)) do
    if before[shelf] then before[shelf] = nil else push(joined, shelf) end
  end
  for shelf in pairs(before) do push(left, shelf) end
  return {joined, left}
end

-- File each article on the shelves of its choice, a comma-separated list.
local function shelve(user, articles, choices, by_user)
  local olds, unreads = bulk('HMGET', key.filed(user), articles), bulk('ZMSCORE', key.unread(user, 'all'), articles)
  local valid, differences, filings, changed, joining, joining_unread, leaving = {}, {}, {}, {}, {}, {}, {}
  for i, article in ipairs(articles) do
    valid[choices[i]] = valid[choices[i]] or filing_of(user, split(choices[i]))
    local old, new, time, unread = olds[i], valid[choices[i]], unreads[i], unreads[i]
    if old ~= new and not time then time, unread = time_and_unread(user, article, old) end
    if old ~= new and time then
      local change = (old or '') .. '>' .. new
      differences[change] = differences[change] or difference(old, new)
      for _, shelf in ipairs(differences[change][1]) do
        push_under(joining, shelf, time, article)
        if unread then push_under(joining_unread, shelf, time, article) end
      end
      for _, shelf in ipairs(differences[change][2]) do push_under(leaving, shelf, article) end
      push(filings, article, new)
    end
    if (old ~= new and time) or (old == new and by_user) then push(changed, i) end
  end
  for shelf, entries in pairs(joining) do bulk('ZADD', key.shelf(user, shelf), entries) end
  for shelf, entries in pairs(joining_unread) do bulk('ZADD', key.unread(user, shelf), entries) end
  for shelf, gone in pairs(leaving) do
    bulk('ZREM', key.shelf(user, shelf), gone)
    bulk('ZREM', key.unread(user, shelf), gone)
  end
  bulk('HSET', key.filed(user), filings)
  for _, i in ipairs(changed) do on_filed(user, articles[i], olds[i], valid[choices[i]], by_user) end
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
