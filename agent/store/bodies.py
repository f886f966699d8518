"""The stored form of one version of an article: a JSON array, compressed with zstd."""

import threading

import orjson
import zstandard

from agent.entry import Enclosure, Entry


class _Codecs(threading.local):
    """A zstd context is costly to make and not thread-safe, so each thread has its own."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=3).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codecs = _Codecs()


def pack(entry: Entry) -> bytes:
    files = [(each.url, each.type, each.length) for each in entry.enclosures]
    fields = [entry.title, entry.url, entry.text, entry.html, entry.author, entry.published, entry.image, files]
    return _codecs.compress(orjson.dumps(fields))


def unpack(body: bytes) -> Entry:
    title, url, text, html, author, published, image, files = orjson.loads(_codecs.decompress(body))
    enclosures = tuple(Enclosure(*each) for each in files)
    return Entry(title, url, text, html, author, published, image=image, enclosures=enclosures)
