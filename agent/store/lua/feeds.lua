-- Feeds, who subscribes to them, and the result of a poll.

local function find_or_create(identity, source)
  local feed = call('HGET', key.feeds(), identity)
  if feed then return tonumber(feed), false end
  feed = call('HINCRBY', key.meta(), 'feeds', 1)
  call('HSET', key.feeds(), identity, feed)
  call('HSET', key.feed(feed), 'identity', identity, 'source', source)
  return feed, true
end

local function subscribe(user, feed, subscription)
  if call('HSETNX', key.subscriptions(user), feed, subscription) == 0 then return 0 end
  call('SADD', key.subscribers(feed), user)
  local carried = call('ZRANGE', key.carried(feed), 0, -1, 'WITHSCORES')
  deliver({user}, feed, carried)
  if #carried == 0 then request('poll', feed) end
  return 1
end

local function leave(user, article, retaining)
  for _, other in ipairs(sources(article)) do
    if call('HEXISTS', key.subscriptions(user), other) == 1 then
      call('HSET', key.held(user), article, other)
      return
    end
  end
  if retaining then keep(user, article) elseif not is_kept(user, article) then release(user, article) end
end

-- With `retaining`, the user has the feed's articles until retention takes them.
local function unsubscribe(user, feed, retaining)
  if call('HDEL', key.subscriptions(user), feed) == 0 then return end
  call('HDEL', key.reads(user), feed)
  call('SREM', key.subscribers(feed), user)
  local carried = call('ZRANGE', key.carried(feed), 0, -1)
  for _, article in ipairs(carried) do
    if tonumber(call('HGET', key.held(user), article)) == feed then leave(user, article, retaining) end
  end
  if call('EXISTS', key.subscribers(feed)) == 1 then return end
  call('HDEL', key.feeds(), call('HGET', key.feed(feed), 'identity'))
  call('DEL', key.feed(feed), key.carried(feed))
  call('SREM', key.failing(), feed)
  cancel('poll', feed)
  for _, article in ipairs(carried) do sweep(article) end
end

-- Returns, for each feed, its id and whether the subscription is new.
function api.subscribe(a)
  if call('EXISTS', key.user(a.user)) == 0 then return false end
  local results = {}
  for i, wanted in ipairs(a.feeds) do
    local feed = find_or_create(wanted.identity, wanted.source)
    if wanted.title ~= '' then call('HSETNX', key.feed(feed), 'title', wanted.title) end
    results[i] = {feed, subscribe(a.user, feed, wanted.subscription)}
  end
  return results
end

function api.unsubscribe(a) unsubscribe(a.user, a.feed) end

function api.retitle(a)
  if call('HEXISTS', key.subscriptions(a.user), a.feed) == 1 then
    call('HSET', key.subscriptions(a.user), a.feed, a.subscription)
  end
end

-- Move one subscriber to a feed that is fetched in another way. They keep their articles, and nobody else
-- is affected: a feed that already exists gains nothing from the old one.
function api.resubscribe(a)
  local subscription = call('HGET', key.subscriptions(a.user), a.feed)
  if not subscription then return false end
  local feed, created = find_or_create(a.identity, a.source)
  if feed == a.feed then return feed end
  if created then
    for _, field in ipairs({'title', 'site_url', 'memory'}) do
      call('HSET', key.feed(feed), field, call('HGET', key.feed(a.feed), field) or '')
    end
    call('COPY', key.carried(a.feed), key.carried(feed))
    for _, article in ipairs(call('ZRANGE', key.carried(feed), 0, -1)) do
      call('HSET', key.article(article), 'f' .. feed, call('HGET', key.article(article), 'f' .. a.feed))
    end
  end
  subscribe(a.user, feed, subscription)
  local reads = call('HGET', key.reads(a.user), a.feed)
  if reads then call('HINCRBY', key.reads(a.user), feed, reads) end
  unsubscribe(a.user, a.feed, true)
  request('poll', feed)
  return feed
end

-- Blobs: each item's body, then each run of postings, then the identity memory.
-- Returns how many articles are new, or nothing if the lease was lost or the feed removed.
function api.polled(a)
  if not holds('poll', a.feed, a.token) then return false end
  local new = 0
  for field, value in pairs(a.fields) do call('HSET', key.feed(a.feed), field, value) end
  call(a.failing and 'SADD' or 'SREM', key.failing(), a.feed)
  if a.items then
    local dated = {}
    for i, item in ipairs(a.items) do
      if item.new then
        if add_version(a.feed, item.id, item.time, blob(i - 1)) then new = new + 1 end
        push(dated, tostring(item.id), string.format('%.3f', item.time))
      else
        edit_version(a.feed, item.id, blob(i - 1))
      end
    end
    if #dated > 0 then deliver(call('SMEMBERS', key.subscribers(a.feed)), a.feed, dated) end
    for i, place in ipairs(a.postings) do
      if call('HEXISTS', key.segments(), place[1]) == 1 then
        call('APPEND', key.postings(place[1], place[2]), blob(#a.items + i - 1))
      end
    end
    call('HSET', key.feed(a.feed), 'memory', blob(#a.items + #a.postings))
  end
  finish('poll', a.feed, a.token, a.again)
  return new
end

function api.feeds(a)
  local rows = {}
  for _, feed in ipairs(a.feeds) do
    local fields = call('HMGET', key.feed(feed), 'source', 'state', 'title', 'site_url')
    if fields[1] then rows[#rows + 1] = {feed, unpack(fields)} end
  end
  return rows
end

function api.titles(a)
  local rows = {}
  for _, feed in ipairs(a.feeds) do
    local subscription = call('HGET', key.subscriptions(a.user), feed)
    if subscription then
      local own = cjson.decode(subscription).title
      rows[#rows + 1] = {feed, own ~= '' and own or call('HGET', key.feed(feed), 'title') or ''}
    end
  end
  return rows
end

function api.usage(a)
  local rows = {}
  for i, feed in ipairs(a.feeds) do
    rows[i] = {call('ZCARD', key.carried(feed)), call('HGET', key.reads(a.user), feed)}
  end
  return rows
end
