"""From a path to records: a file of rows, or a folder for each class."""

import gzip
import json
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from agent.errors import InvalidInput
from agent.labelled.records import Record, match_fields, record, require_fields
from agent.labelled.sheets import sheet_records

MAX_BYTES = 512 * 2**20
MAX_ROWS = 1_000_000


def read_documents(path: Path, labelled: bool) -> list[Record]:
    """The rows of a JSON Lines or CSV file, in order, or the files in a folder. The path "-" is standard input.

    With `labelled`, the labels must be there. Labels that differ only in letter case get the first spelling.
    """
    records: list[Record] = []
    spellings: dict[str, str] = {}
    for each in _folder_records(path, labelled) if path.is_dir() else _file_records(path, labelled):
        if len(records) == MAX_ROWS:
            raise InvalidInput(f"{path} has more than {MAX_ROWS:,} rows. Split it, or use a sample.")
        labels = tuple(dict.fromkeys(spellings.setdefault(_key(label), label) for label in each.labels))
        records.append(each if labels == each.labels else replace(each, labels=labels))
    return records


def _key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold()


def _file_records(path: Path, labelled: bool) -> Iterator[Record]:
    text = _read_text(path, MAX_BYTES)
    if text.startswith("```"):  # pasted from Markdown
        text = text[text.find("\n") :].rstrip().removesuffix("```")
    if re.match(r"\s*(\{|\[\s*[{\]]|$)", text):
        return _json_records(text, str(path), labelled)
    return sheet_records(text, str(path), labelled)


def _json_records(text: str, name: str, labelled: bool) -> Iterator[Record]:
    match = lru_cache(64)(match_fields)
    for number, (where, row) in enumerate(_json_rows(text, name), 1):
        if not isinstance(row, dict):
            raise InvalidInput(f'{where} is not an object such as {{"title": "...", "text": "..."}}.')
        fields = match(tuple(row))
        require_fields(fields, row, labelled, where)
        yield record({field: row[key] for field, key in fields.items()}, number, where)


def _json_rows(text: str, name: str) -> Iterator[tuple[str, Any]]:
    """Each value in turn, on however many lines it is written, or each item of a list."""
    decode, start = json.JSONDecoder(strict=False).raw_decode, re.compile(r"[^\s\ufeff]")
    line, counted, end = 1, 0, 0
    while found := start.search(text, end):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        try:
            value, end = decode(text, counted)
        except (ValueError, RecursionError) as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else "it is nested too deeply or too long"
            raise InvalidInput(f"{name}, line {line} is not valid JSON: {reason}.") from None
        if isinstance(value, list):
            yield from ((f"{name}, item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"{name}, line {line}", value


def _folder_records(folder: Path, labelled: bool) -> Iterator[Record]:
    room = MAX_BYTES
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if _is_clutter(parts) or not path.is_file() or (labelled and len(parts) == 1):
            continue
        text = _read_text(path, room)
        room -= len(text)
        yield record({"id": "/".join(parts), "text": text, "labels": "/".join(parts[:-1])}, 0, str(path))
    if labelled and room == MAX_BYTES:
        raise InvalidInput(f"{folder} has no examples. Give it a folder for each class, with a text file for each.")


def _is_clutter(parts: tuple[str, ...]) -> bool:
    return any(part.startswith(".") or part.casefold() in ("__macosx", "thumbs.db", "desktop.ini") for part in parts)


def _read_text(path: Path, room: int) -> str:
    from bs4.dammit import UnicodeDammit

    try:
        with open(sys.stdin.fileno(), "rb", closefd=False) if str(path) == "-" else path.open("rb") as file:
            data = (gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file).read(room + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InvalidInput(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None
    if len(data) > room:
        raise InvalidInput(f"{path} takes the input past {MAX_BYTES >> 20} MB of text. Split it, or use a sample.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InvalidInput(f'{path} is a workbook or an archive. Save the sheet as "CSV UTF-8", or unpack it.')
    text = UnicodeDammit(data, user_encodings=["utf-8"]).unicode_markup if data else ""
    if text is None or text.count("\0", 0, 1000) > 5:
        raise InvalidInput(f"{path} is not a text file. Save it as UTF-8.")
    return text
