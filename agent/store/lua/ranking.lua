-- What ranking needs to know of many articles. Columns come back as strings, which the client reads far faster.

local function column(hash, ids)
  if #ids == 0 then return '' end
  local values = call('HMGET', hash, unpack(ids))
  for i = 1, #ids do values[i] = values[i] or '0' end
  return table.concat(values, ' ')
end

function api.recent(a)
  local ids, stories = call('ZREVRANGE', a.key, 0, a.limit - 1), {}
  for i, article in ipairs(ids) do stories[i] = call('HGET', key.article(article), 'story') or article end
  return {table.concat(ids, ' '), table.concat(stories, ' '), column(key.held(a.user), ids), column(key.best(a.user), ids)}
end

-- The articles after `start`, up to `finish` or else `limit` of them, with their scores. Then how many of them
-- do not come after `last`, and the time of the final one if the list goes on.
function api.block(a)
  local from = place_after(a.key, unpack(a.start))
  local to = #a.finish > 0 and math.min(place_after(a.key, unpack(a.finish)), from + 2 * a.limit) or from + a.limit
  local ids = to > from and call('ZREVRANGE', a.key, from, to - 1) or {}
  local edge = to < call('ZCARD', a.key) and to > 0 and call('ZREVRANGE', a.key, to - 1, to - 1, 'WITHSCORES') or {}
  return {table.concat(ids, ' '), column(key.best(a.user), ids), place_after(a.key, unpack(a.last)) - from, edge}
end
