-- Articles as the Google Reader API's items, kept from the first time that a user signs in with an app.
--
-- An item has one origin, which is its best shelf, and an id, which is its time of arrival in ticks. It stands
-- under that id in a stream of its origin and in a stream of `all`, either `unread` or `read`. Listing a stream
-- counts as sending every id given out so far. From then on only the user's move changes an item's origin: the
-- article gets a new item, and the old one stays behind, read, as the member "article:id".
do
  local TICKS, MOST_RETIRED = 100000, 4
  local STATES = {'unread', 'read'}

  local is_syncing = once_for_each(function(user) return call('EXISTS', key.sync(user)) == 1 end)

  local function digits(number) return string.format('%.0f', number) end -- tostring keeps only 14

  local function origin_of(user, shelf) return filing_of(user, {shelf}) end -- `unsorted` once it is removed

  -- The article's present item, then its retired ones, newest first.
  local function items_of(user, article)
    local items = {}
    for id, origin in string.gmatch(call('HGET', key.items(user), article) or '', '(%d+):(%w+)') do
      local member = #items == 0 and article or article .. ':' .. id
      items[#items + 1] = {id = id, origin = origin_of(user, origin), member = member}
    end
    return items
  end

  local function withdraw(user, item)
    for _, state in ipairs(STATES) do
      if call('ZREM', key.stream(user, 'all', state), item.member) == 1 then
        call('ZREM', key.stream(user, item.origin, state), item.member)
      end
    end
    call('ZREM', key.stream(user, 'all', 'starred'), item.member)
  end

  local function offer(user, item, state)
    call('ZADD', key.stream(user, 'all', state), item.id, item.member)
    call('ZADD', key.stream(user, item.origin, state), item.id, item.member)
  end

  -- Put an article's items in their streams. A muted article is in none, unless it is starred.
  local function publish(user, article, items)
    local muted = call('HGET', key.filed(user), article) == 'muted'
    local starred = call('ZSCORE', key.shelf(user, 'starred'), article)
    if muted and not starred then return end
    offer(user, items[1], call('ZSCORE', key.unread(user, muted and 'muted' or 'all'), article) and 'unread' or 'read')
    if starred then call('ZADD', key.stream(user, 'all', 'starred'), items[1].id, article) end
    for i = 2, #items do offer(user, items[i], 'read') end
  end

  local function save(user, article, items)
    local words = {}
    for i, item in ipairs(items) do words[i] = item.id .. ':' .. item.origin end
    call('HSET', key.items(user), article, table.concat(words, ' '))
    publish(user, article, items)
  end

  local function take(user, article)
    local items = items_of(user, article)
    for _, item in ipairs(items) do withdraw(user, item) end
    return items
  end

  local function next_id(user)
    local id = digits(math.max(now * TICKS, call('HGET', key.sync(user), 'last') + 1))
    call('HSET', key.sync(user), 'last', id)
    return id
  end

  local function was_listed(user, origin, id)
    local marks = call('HMGET', key.sync(user), 'sent:all', 'sent:' .. origin)
    return tonumber(id) <= math.max(tonumber(marks[1]) or 0, tonumber(marks[2]) or 0)
  end

  local function best_shelf(filing) return string.match(filing, '^%w+') end

  local function filed(user, article, old, new, by_user)
    if not is_syncing(user) then return end
    local items, origin = take(user, article), best_shelf(new)
    local item = items[1]
    if origin ~= 'muted' and not (item and item.origin == origin) then
      local sent = item and was_listed(user, item.origin, item.id)
      if not item or (sent and by_user) then
        if item then item.member = article .. ':' .. item.id end
        table.insert(items, 1, {id = next_id(user), origin = origin, member = article})
        items[MOST_RETIRED + 2] = nil
      elseif not sent then
        -- An app that has listed the new origin will ask only for later ids.
        if by_user or was_listed(user, origin, item.id) then item.id = next_id(user) end
        item.origin = origin
      end
    end
    if items[1] then save(user, article, items) end
  end

  local function marked(user, article, read)
    local stored = is_syncing(user) and call('HGET', key.items(user), article)
    local from, to = read and 'unread' or 'read', read and 'read' or 'unread'
    if stored and call('ZREM', key.stream(user, 'all', from), article) == 1 then
      local id, origin = string.match(stored, '(%d+):(%w+)')
      local item = {id = id, origin = origin_of(user, origin), member = article}
      call('ZREM', key.stream(user, item.origin, from), article)
      offer(user, item, to)
    end
  end

  local function starred(user, article)
    local items = is_syncing(user) and take(user, article) or {}
    if items[1] then publish(user, article, items) end
  end

  local function released(user, article)
    if is_syncing(user) and take(user, article)[1] then call('HDEL', key.items(user), article) end
  end

  -- The category's items keep their ids, and `items_of` gives them the origin `unsorted` from now on.
  local function removed(user, shelf)
    if not is_syncing(user) then return end
    for _, state in ipairs(STATES) do
      local flat = call('ZRANGE', key.stream(user, shelf, state), 0, -1, 'WITHSCORES')
      for i = 1, #flat, 2 do call('ZADD', key.stream(user, 'unsorted', state), flat[i + 1], flat[i]) end
      call('UNLINK', key.stream(user, shelf, state))
    end
    local mark = call('HGET', key.sync(user), 'sent:' .. shelf)
    if mark and not was_listed(user, 'unsorted', mark) then call('HSET', key.sync(user), 'sent:unsorted', mark) end
    call('HDEL', key.sync(user), 'sent:' .. shelf)
  end

  watch({filed = filed, marked = marked, starred = starred, released = released, removed = removed})

  local function member_with(user, id)
    return call('ZRANGEBYSCORE', key.stream(user, 'all', 'unread'), id, id)[1]
      or call('ZRANGEBYSCORE', key.stream(user, 'all', 'read'), id, id)[1]
  end

  -- Begin to keep items. Returns the last id given out, below which `enrol` may give ids to older articles.
  function api.begin_sync(a)
    if call('EXISTS', key.user(a.user)) == 0 then return false end
    call('HSETNX', key.sync(a.user), 'begun', digits(now * TICKS))
    call('HSETNX', key.sync(a.user), 'last', digits(now * TICKS))
    return call('HGET', key.sync(a.user), 'begun')
  end

  -- Make items of articles that were sorted before syncing began, with the ids given if those are free.
  function api.enrol(a)
    if call('EXISTS', key.user(a.user)) == 0 then return end
    for i, article in ipairs(a.articles) do
      local filing = call('HGET', key.filed(a.user), article)
      local shown = filing and (filing ~= 'muted' or call('ZSCORE', key.shelf(a.user, 'starred'), article))
      if shown and call('HEXISTS', key.items(a.user), article) == 0 then
        local id = a.ids[i]
        while member_with(a.user, id) do id = id - 1 end
        local origin = filing == 'muted' and 'unsorted' or origin_of(a.user, best_shelf(filing))
        save(a.user, article, {{id = digits(id), origin = origin, member = article}})
      end
    end
    if a.finished then call('HSET', key.sync(a.user), 'ready', 1) end
  end

  -- Note that these origins are being listed, and return the last id that the listing may hold.
  function api.listing(a)
    local last = call('HGET', key.sync(a.user), 'last')
    for _, origin in ipairs(last and a.origins or {}) do
      if not was_listed(a.user, origin, last) then call('HSET', key.sync(a.user), 'sent:' .. origin, last) end
    end
    return last
  end

  -- For each id that is known: the id, its article, its origin, and 1 if a move has retired it.
  function api.items(a)
    local rows = {}
    for _, id in ipairs(a.ids) do
      local article = string.match(member_with(a.user, id) or '', '^%d+')
      for place, item in ipairs(article and items_of(a.user, article) or {}) do
        if tonumber(item.id) == id then rows[#rows + 1] = {id, tonumber(article), item.origin, place > 1} end
      end
    end
    return rows
  end
end
