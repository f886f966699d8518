-- Replace the start of a run of postings, keeping whatever was appended since it was read.
function api.compact(a)
  local postings = key.postings(a.segment, a.bucket)
  local stored = call('GET', postings) or ''
  if redis.sha1hex(string.sub(stored, 1, a.length)) ~= a.digest then return end
  local compacted = blob(0) .. string.sub(stored, a.length + 1)
  if compacted == '' then call('DEL', postings) else call('SET', postings, compacted) end
end

-- One starred article would keep a whole segment's sign bits for good, so the last few move to a hash.
function api.gather_signs(a)
  local first, width = a.segment * SEGMENT_SIZE, tonumber(call('HGET', key.meta(), 'sign_bytes'))
  local left = tonumber(call('HGET', key.segments(), a.segment)) or 0
  local still_filling = first + SEGMENT_SIZE > tonumber(call('HGET', key.meta(), 'articles'))
  local signs = width and not still_filling and left <= SEGMENT_SIZE / 8 and call('GET', key.signs(a.segment))
  if not signs then return end
  for place = 0, SEGMENT_SIZE - 1 do
    local bits = string.sub(signs, place * width + 1, (place + 1) * width)
    if string.find(bits, '%Z') and call('ZSCORE', key.arrivals(), first + place) then
      call('HSET', key.stragglers(), first + place, bits)
    end
  end
  call('DEL', key.signs(a.segment))
end
