"""Rows of a CSV file, as spreadsheets save them and people type them."""

import ast
import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from agent.errors import InvalidInput
from agent.labelled.records import Record, match_fields, record, require_fields

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # lines


def sheet_records(text: str, name: str, labelled: bool) -> Iterator[Record]:
    """The records under the header. Titles above it, empty rows and repeats of the header are passed over."""
    csv.field_size_limit(2**31 - 1)
    lines = io.StringIO(text, newline=None).readlines()
    start, separator, header = _find_header(lines)
    fields = match_fields(header)
    require_fields(fields, header, labelled, name)
    columns = {field: header.index(spelt) for field, spelt in fields.items()}
    for spelt in fields.values():
        if sum(cell.strip().casefold() == spelt.strip().casefold() for cell in header) > 1:
            raise InvalidInput(f"{name} has more than one column called {spelt!r}. Rename or remove the others.")
    width = max(place for place, cell in enumerate(header) if cell.strip()) + 1
    several = fields.get("labels", "").strip().casefold() not in ("label", "category", "class", "topic")

    number = 0
    for line, cells in _rows(lines, start + 1, separator, name):
        if cells == header or not "".join(cells).strip():
            continue
        where, number = f"{name}, line {line}", number + 1
        if "".join(cells[width:]).strip():
            raise InvalidInput(
                f"{where} has {len(cells)} cells, but the header has {width}. "
                f"Put double quotes around any cell that holds {separator!r}."
            )
        values = {field: cells[place].strip() for field, place in columns.items() if place < len(cells)}
        yield record({**values, "labels": _labels(values.get("labels", ""), several)}, number, where)


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The first of the opening lines that names the most fields, and the separator that makes it so."""
    readings = [
        (number, separator, next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), []))
        for number, line in enumerate(lines[:HEADER_WITHIN])
        if line.strip()
        for separator in SEPARATORS
    ]
    best = max(readings, key=lambda reading: len(match_fields(reading[2])), default=(0, ",", []))
    if match_fields(best[2]):
        return best
    return max(readings[: len(SEPARATORS)], key=lambda reading: len(reading[2]), default=best)


def _rows(lines: list[str], start: int, separator: str, name: str) -> list[tuple[int, list[str]]]:
    """The cells of each row, with the line that it starts on."""
    reader = csv.reader(islice(lines, start, None), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], start + 1
    try:
        for cells in reader:
            rows.append((line, cells))
            line = start + reader.line_num + 1
    except csv.Error:
        if separator == "\t":  # tab-separated files are also written with no quoting at all
            return [(number, each.rstrip("\n").split("\t")) for number, each in enumerate(lines[start:], start + 1)]
        raise InvalidInput(
            f'{name}, line {line} has a quoted cell that does not end properly. Inside one, write each " as "".'
        ) from None
    return rows


def _labels(cell: str, several: bool) -> list[str]:
    """Split a cell of labels. A comma separates them only where the column's name is plural."""
    if cell.startswith("[") and cell.endswith("]") and len(cell) < 10_000:
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return list(ast.literal_eval(cell))
        return re.split("[;|,]", cell[1:-1])
    return re.split("[;|,\n]" if several else "[;|\n]", cell)
