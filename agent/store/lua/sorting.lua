-- What the models write: vectors, stories, filings, and their own fitted state.

-- Blobs: each article's vector, then its sign bits.
function api.save_vectors(a)
  for i, article in ipairs(a.articles) do
    if call('HEXISTS', key.article(article), 'seen') == 1 then
      local signs = blob(2 * i - 1)
      call('HSET', key.article(article), 'vector', blob(2 * i - 2))
      if i == 1 then call('HSET', key.meta(), 'sign_bytes', #signs) end
      if call('HEXISTS', key.stragglers(), article) == 1 then
        call('HSET', key.stragglers(), article, signs)
      else
        call('SETRANGE', key.signs(segment_of(article)), (article % SEGMENT_SIZE) * #signs, signs)
      end
    end
  end
end

-- Record stories, and hand the articles to their readers for sorting. Returns the last serial number.
function api.prepared(a)
  local by_feed = {}
  for i, article in ipairs(a.articles) do
    if call('ZREM', key.fresh(), article) == 1 and call('HEXISTS', key.article(article), 'seen') == 1 then
      if call('HSETNX', key.article(article), 'story', a.stories[i]) == 1 then
        call('ZADD', key.grouped(), call('HINCRBY', key.meta(), 'grouped', 1), article)
      end
      for _, feed in ipairs(sources(article)) do push_under(by_feed, feed, tostring(article)) end
    end
  end
  for feed, articles in pairs(by_feed) do
    for _, user in ipairs(call('SMEMBERS', key.subscribers(feed))) do queue(user, articles) end
  end
  call('ZREMRANGEBYRANK', key.grouped(), 0, -a.remembered - 1)
  if call('EXISTS', key.fresh()) == 1 then request('prepare', 0) end
  return tonumber(call('HGET', key.meta(), 'grouped')) or 0
end

-- An article that the user has taught since `revision` is left for the next round.
-- Filings older than some that are already in come from a process that has lost its lease, and are dropped.
function api.file(a)
  if call('EXISTS', key.user(a.user)) == 0 then return end
  if (tonumber(call('HGET', key.user(a.user), 'filed_at')) or 0) > a.revision then return end
  call('HSET', key.user(a.user), 'filed_at', a.revision)
  local articles, choices, done, scores = {}, {}, {}, {}
  local held = a.scores and bulk('HMGET', key.held(a.user), a.articles) or {}
  for i, wanted in ipairs(bulk('ZMSCORE', key.pending(a.user), a.articles)) do
    if not wanted or tonumber(wanted) <= a.revision then
      push(articles, a.articles[i])
      push(choices, a.choices[i])
      if wanted then push(done, a.articles[i]) end
      if held[i] then push(scores, a.articles[i], a.scores[i]) end
    end
  end
  shelve(a.user, articles, choices)
  bulk('ZREM', key.pending(a.user), done)
  bulk('HSET', key.best(a.user), scores)
  if not a.scores then call('UNLINK', key.best(a.user)) end
end

-- Swap in a model. With `replaces`, only if that one is still the current one. Returns its stamp.
function api.save_model(a)
  local user = key.user(a.user)
  if call('EXISTS', user) == 0 then return false end
  if a.replaces and (tonumber(call('HGET', user, 'model')) or 0) ~= a.replaces then return false end
  call('HSET', key.model(a.user), 'sorter', blob(0), 'notes', blob(1))
  for field, value in pairs(a.fields) do call('HSET', user, field, value) end
  revise(a.user, a.depth)
  return call('HINCRBY', user, 'model', 1)
end
