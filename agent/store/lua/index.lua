-- Replace the start of a run of postings, keeping whatever was appended since it was read.
function api.compact(a)
  local postings = key.postings(a.segment, a.bucket)
  local stored = call('GET', postings) or ''
  if redis.sha1hex(string.sub(stored, 1, a.length)) ~= a.digest then return end
  local compacted = blob(0) .. string.sub(stored, a.length + 1)
  if compacted == '' then call('DEL', postings) else call('SET', postings, compacted) end
end
