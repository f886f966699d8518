"""The backup file: JSON Lines, compressed with zstd. docs/operating.md describes it."""

import binascii
import hashlib
import io
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

import orjson
import zstandard

from agent.errors import InvalidInput
from agent.store.keys import FORMAT
from agent.store.snapshots import Part, is_data

MAGIC = "newsieve backup"
MAX_HEADER, MAX_LINE = 2**12, 2**29
_ITEMS_COME_IN = {"string": 1, "list": 1, "set": 1, "hash": 2, "zset": 2}


class Writer:
    def __init__(self, file: BinaryIO, header: dict[str, Any]) -> None:
        self._stream = zstandard.ZstdCompressor(level=1).stream_writer(file, closefd=False)
        self._digest = hashlib.sha256()
        self._lines([{"file": MAGIC, "format": FORMAT} | header])

    def write(self, parts: Iterable[Part]) -> None:
        self._lines(map(_record, parts))

    def finish(self, counts: dict[str, int]) -> int:
        """Return the file's size."""
        self._lines([{"counts": counts}])
        self._lines([{"sha256": self._digest.hexdigest()}])
        self._stream.close()
        return self._stream.tell()

    def _lines(self, records: Iterable[dict[str, Any]]) -> None:
        data = b"".join(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)
        self._digest.update(data)
        self._stream.write(data)


class Reader:
    """Making one reads only the header. Each pass over the rest checks all of it."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self._file, self._name = file, name
        self.counts: dict[str, int] = {}
        try:
            self.header = orjson.loads(self._open().readline(MAX_HEADER))
            ours, version = self.header["file"] == MAGIC, int(self.header["format"])
        except (zstandard.ZstdError, ValueError, LookupError, TypeError):
            ours = False
        if not ours:
            raise InvalidInput(f"{name} is not a newsieve backup, or its start is damaged. Nothing was changed.")
        if version != FORMAT:
            raise InvalidInput(
                f"{name} has format {version}, from a newer newsieve; this one reads format {FORMAT}. "
                "Nothing was changed. Upgrade newsieve to restore it."
            )

    def verify(self, progress: Callable[[int], None]) -> None:
        for _ in self.parts(progress):
            pass

    def parts(self, progress: Callable[[int], None]) -> Iterator[Part]:
        """`progress` is told how many of the file's bytes have been read."""
        lines, place = self._open(), 0
        digest = hashlib.sha256(lines.readline(MAX_HEADER))
        try:
            while "sha256" not in (record := orjson.loads(line := lines.readline(MAX_LINE))):
                digest.update(line)
                if "counts" in record:
                    self.counts = {name: int(record["counts"][name]) for name in ("users", "feeds", "articles")}
                else:
                    yield _part(record)
                if place != (place := self._file.tell()):
                    progress(place)
            whole = self.counts and record["sha256"] == digest.hexdigest() and not lines.read(1)
        except (zstandard.ZstdError, ValueError, LookupError, TypeError):
            whole = False
        if not whole:
            raise InvalidInput(f"{self._name} is damaged or cut short. Nothing was changed.")

    def _open(self) -> BinaryIO:
        self._file.seek(0)
        stream = zstandard.ZstdDecompressor().stream_reader(self._file, read_across_frames=True, closefd=False)
        return io.BufferedReader(stream, 2**16)


def _record(part: Part) -> dict[str, Any]:
    record = {"key": part.key, "type": part.type, "items": [_spelled(item) for item in part.items]}
    return record | {"expires": part.expires} if part.expires else record


def _spelled(item: bytes) -> str | dict[str, str]:
    try:
        return item.decode()
    except UnicodeDecodeError:
        return {"base64": binascii.b2a_base64(item, newline=False).decode()}


def _part(record: dict[str, Any]) -> Part:
    items = [
        each.encode() if isinstance(each, str) else binascii.a2b_base64(each["base64"]) for each in record["items"]
    ]
    part = Part(str(record["key"]), record["type"], items, int(record.get("expires", 0)) or None)
    if not (items and is_data(part.key)) or len(items) % _ITEMS_COME_IN[part.type]:
        raise ValueError(part.key)
    return part
