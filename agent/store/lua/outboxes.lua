-- What each category's Atom or JSON feed holds. A shelf has an outbox from the first time that its feed is fetched.
--
-- An article's first fetch, from any feed, records the shelves that it was on. Automatic sorting can then take it
-- out of a feed that has not sent it yet, but never put it in another. The user's own move starts afresh.
do
  -- A feed holds a day's entries, from LEAST to USUAL. Up to MOST, it also holds the unsent and the very recent.
  local LEAST, USUAL, MOST, DAY, VERY_RECENT = 100, 1000, 5000, 86400, 7200
  local RECENT_FEEDBACK = 200

  local open_shelves = once_for_each(function(user) return set_of(call('SMEMBERS', key.outboxes(user))) end)

  -- A table from each shelf that the article may appear on to whether that feed has sent it. Nothing if none has.
  local function pins_of(user, article)
    local stored, pins = call('HGET', key.sent(user), article), {}
    for shelf, mark in string.gmatch(stored or '', '(%w+)(!?)') do pins[shelf] = mark == '!' end
    return stored and pins
  end

  local function save_pins(user, article, pins)
    local words, any_sent = {}, false
    for shelf, sent in pairs(pins) do
      words[#words + 1], any_sent = shelf .. (sent and '!' or ''), any_sent or sent
    end
    if any_sent then
      call('HSET', key.sent(user), article, table.concat(words, ','))
    else
      call('HDEL', key.sent(user), article)
    end
  end

  local function arrival(article) return call('HGET', key.article(article), 'seen') end

  -- `time` is the article's arrival, or the user's move. Old news enters only while there is little that is newer.
  local function enter(user, shelf, article, time, pins)
    local outbox = key.outbox(user, shelf)
    if pins and pins[shelf] == nil then return end
    if tonumber(time) < now - DAY and call('ZCOUNT', outbox, time, '+inf') >= LEAST then return end
    call('ZADD', outbox, 'GT', time, article)
    call('ZREMRANGEBYRANK', outbox, 0, -MOST - 1)
  end

  local function filed(user, article, old, new, by_user)
    local open = open_shelves(user)
    if not next(open) then return end
    local pins, staying = pins_of(user, article), set_of(split(new))
    local before = set_of(split(old))
    for shelf in pairs(pins or {}) do before[shelf] = true end
    for shelf in pairs(before) do
      if not staying[shelf] and (by_user or not (pins and pins[shelf])) then
        call('ZREM', key.outbox(user, shelf), article)
      end
    end
    if by_user and pins then
      for shelf in pairs(before) do pins[shelf] = staying[shelf] and pins[shelf] end
      for shelf in pairs(staying) do pins[shelf] = pins[shelf] or false end
      save_pins(user, article, pins)
    end
    for shelf in pairs(staying) do
      if open[shelf] and (by_user or not (pins and pins[shelf])) then
        enter(user, shelf, article, by_user and now or arrival(article), pins)
      end
    end
  end

  local function released(user, article)
    if not next(open_shelves(user)) then return end
    local shelves = set_of(split(call('HGET', key.filed(user), article)))
    for shelf in pairs(pins_of(user, article) or {}) do shelves[shelf] = true end
    for shelf in pairs(shelves) do call('ZREM', key.outbox(user, shelf), article) end
    call('HDEL', key.sent(user), article)
  end

  local function removed(user, shelf)
    call('SREM', key.outboxes(user), shelf)
    call('UNLINK', key.outbox(user, shelf))
  end

  watch({filed = filed, released = released, removed = removed})

  -- Start with the shelf's newest articles, and those that the user has lately moved there, however old.
  local function fill(user, shelf)
    for _, article in ipairs(call('ZREVRANGE', key.shelf(user, shelf), 0, USUAL - 1)) do
      enter(user, shelf, article, arrival(article), pins_of(user, article))
    end
    for _, text in ipairs(call('LRANGE', key.log(user), -RECENT_FEEDBACK, -1)) do
      local entry = cjson.decode(text)
      if entry.action == 'move' and call('ZSCORE', key.shelf(user, shelf), entry.article) then
        enter(user, shelf, entry.article, entry.time, pins_of(user, entry.article))
      end
    end
  end

  local function worth_keeping(outbox)
    local function since(seconds) return call('ZCOUNT', outbox, now - seconds, '+inf') end
    return math.max(LEAST, math.min(since(DAY), USUAL), since(VERY_RECENT))
  end

  -- One line for each article: its id, then a stamp that changes when a publisher edits it.
  local function listing(articles)
    local lines = {}
    for i, article in ipairs(articles) do
      lines[i] = article .. ' ' .. (call('HGET', key.article(article), 'edited') or '')
    end
    return table.concat(lines, '\n')
  end

  function api.editions(a) return listing(a.articles) end

  -- The feed's articles, which count as sent if `a.send`, and when the latest entered. Unless one is new,
  -- nothing is written or dropped.
  function api.outbox(a)
    local user, shelf, outbox = a.user, a.shelf, key.outbox(a.user, a.shelf)
    if call('EXISTS', key.user(user)) == 0 or filing_of(user, {shelf}) ~= shelf then return false end
    if call('SADD', key.outboxes(user), shelf) == 1 then fill(user, shelf) end
    local articles = call('ZREVRANGE', outbox, 0, -1)
    if #articles == 0 then return {'', 0} end
    local filings = call('HMGET', key.filed(user), unpack(articles))
    local records = call('HMGET', key.sent(user), unpack(articles))
    local new, shown = {}, {}
    for i in ipairs(a.send and articles or {}) do
      new[i] = not string.find(',' .. (records[i] or ''), ',' .. shelf .. '!', 1, true) or nil
    end
    local kept = next(new) and worth_keeping(outbox) or MOST
    for i, article in ipairs(articles) do
      if new[i] then
        local pins = pins_of(user, article) or {}
        for _, other in ipairs(records[i] and {} or split(filings[i])) do pins[other] = false end
        pins[shelf] = true
        save_pins(user, article, pins)
      end
      if i > kept and not new[i] then
        call('ZREM', outbox, article)
      elseif filings[i] ~= 'muted' then
        shown[#shown + 1] = article
      end
    end
    return {listing(shown), call('ZSCORE', outbox, articles[1])}
  end
end
