"""The search index, which proposes articles; the caller checks each against what the user really has.

Articles fall into segments by id. A word's CRC-32 picks one of a segment's buckets, and the bucket holds
four bytes for each article with that word: more bits of the checksum, then the article's place in the
segment. A segment also holds the sign bits of its articles' vectors, for search by meaning.
"""

import hashlib
import zlib
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from functools import reduce

import numpy as np

from agent.store.database import BUCKET_BITS, SEGMENT_BITS, Database

POSTING = np.dtype("<u4")
PLACE = (1 << SEGMENT_BITS) - 1
CHECK = 0xFFFFFFFF ^ PLACE
BUCKET = (1 << BUCKET_BITS) - 1
SEGMENTS_AT_ONCE = 8


def checksums(words: Collection[str]) -> np.ndarray:
    return np.fromiter(map(zlib.crc32, map(str.encode, words)), POSTING, len(words))


def postings(words: Mapping[int, np.ndarray]) -> dict[tuple[int, int], bytes]:
    """From each article's checksums, what to append to each segment and bucket."""
    if not words:
        return {}
    sums = np.concatenate(list(words.values()))
    articles = np.repeat(list(words), [len(each) for each in words.values()])
    places = (articles >> SEGMENT_BITS << BUCKET_BITS) | (sums & BUCKET)
    order = places.argsort(kind="stable")
    data = ((sums & CHECK) | (articles & PLACE)).astype(POSTING)[order].tobytes()
    found, starts = np.unique(places[order], return_index=True)
    edges = [*(starts * POSTING.itemsize).tolist(), len(data)]
    return {divmod(place, BUCKET + 1): data[edges[i] : edges[i + 1]] for i, place in enumerate(found.tolist())}


async def containing(db: Database, words: Collection[str]) -> AsyncIterator[list[int]]:
    """Batches of the articles that seem to have all the words, latest arrivals first."""
    sums, segments = checksums(words).tolist(), await _segments(db)
    for start in range(0, len(segments) if sums else 0, SEGMENTS_AT_ONCE):
        some = segments[start : start + SEGMENTS_AT_ONCE]
        buckets = iter(await db.redis.mget([db.key.postings(each, word & BUCKET) for each in some for word in sums]))
        found: list[int] = []
        for segment in some:
            places = reduce(np.logical_and, [_places(next(buckets), word) for word in sums]).nonzero()[0]
            found += (places[::-1] + (segment << SEGMENT_BITS)).tolist()
        yield found


def signs(vectors: np.ndarray) -> np.ndarray:
    """One bit a dimension, padded to whole 64-bit words."""
    return np.packbits(np.pad(vectors > 0, [(0, 0), (0, -vectors.shape[1] % 64)]), axis=1)


async def resembling(db: Database, vector: np.ndarray) -> np.ndarray:
    """Every encoded article, those whose signs best agree with the vector's first."""
    query, segments = signs(vector[None]).view(np.uint64), await _segments(db)
    loose = {
        int(a): bits for a, bits in (await db.redis.hgetall(db.key.stragglers())).items() if len(bits) == query.nbytes
    }
    articles, distances = [np.fromiter(loose, int)], [_distances(b"".join(loose.values()), query)[0]]
    for segment, data in zip(segments, await _get(db, [db.key.signs(each) for each in segments]), strict=True):
        distance, present = _distances(data, query)
        articles.append(present + (segment << SEGMENT_BITS))
        distances.append(distance[present])
    return np.concatenate(articles)[np.concatenate(distances).argsort(kind="stable")]


async def compact(db: Database) -> None:
    """Drop the postings of removed articles."""
    for segment in map(int, await db.redis.smembers(db.key.thinned())):
        await db.redis.srem(db.key.thinned(), segment)
        await db.run("gather_signs", segment=segment)
        buckets = await _get(db, [db.key.postings(segment, bucket) for bucket in range(BUCKET + 1)])
        members = [(segment << SEGMENT_BITS) + place for place in range(PLACE + 1)]
        stored = np.array([score is not None for score in await db.redis.zmscore(db.key.arrivals(), members)])
        for bucket, data in enumerate(buckets):
            before = np.frombuffer(data, POSTING)
            after = np.unique(before[stored[before & PLACE]])
            if len(after) < len(before):
                place = {"segment": segment, "bucket": bucket, "length": len(data)}
                await db.run("compact", [after.tobytes()], **place, digest=hashlib.sha1(data).hexdigest())


def _distances(data: bytes, query: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many bits of each row differ from the query's, and which rows are filled."""
    bits = np.frombuffer(data, np.uint64, len(data) // query.nbytes * query.size).reshape(-1, query.size)
    return np.einsum("ij->i", np.bitwise_count(bits ^ query), dtype=np.uint16), (bits[:, 0] != 0).nonzero()[0]


async def _segments(db: Database) -> list[int]:
    return sorted(map(int, await db.redis.hkeys(db.key.segments())), reverse=True)


async def _get(db: Database, keys: Sequence[str]) -> list[bytes]:
    return [data or b"" for data in await db.redis.mget(keys)] if keys else []


def _places(bucket: bytes | None, word: int) -> np.ndarray:
    entries, found = np.frombuffer(bucket or b"", POSTING), np.zeros(PLACE + 1, bool)
    found[entries[entries & CHECK == word & CHECK] & PLACE] = True
    return found
