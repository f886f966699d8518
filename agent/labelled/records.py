"""One row of a file, and what its fields may be called."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from agent.errors import InvalidInput

# Where a file has two names for one field, the earlier one here is read.
NAMES = {
    "id": ("id",),
    "title": ("title", "headline", "subject"),
    "text": ("text", "body", "content", "description", "summary"),
    "labels": ("labels", "label", "categories", "category", "classes", "class", "topics", "topic"),
    "user": ("user",),
}


@dataclass(frozen=True, slots=True)
class Record:
    """An article. Empty `labels` on an example mean "none of my categories"."""

    id: str | int
    title: str
    text: str
    labels: tuple[str, ...] = ()
    user: str = ""


def match_fields(names: Iterable[str]) -> dict[str, str]:
    """For each field that is present, its name as the file spells it."""
    spelt = {name.strip().lstrip("\ufeff").casefold(): name for name in names}
    return {field: spelt[name] for field, aliases in NAMES.items() for name in reversed(aliases) if name in spelt}


def require_fields(fields: Mapping[str, str], present: Iterable[str], labelled: bool, where: str) -> None:
    """Refuse a header or row that lacks what is needed."""
    if "title" not in fields and "text" not in fields:
        missing = '"title" or "text"'
    elif labelled and "labels" not in fields:
        missing = '"labels"'
    else:
        return
    found = ", ".join(repr(name[:30]) for name in [name for name in present if name.strip()][:12]) or "nothing"
    raise InvalidInput(f"{where} has no {missing} column; it has {found}. Add that column, or rename one.")


def record(values: Mapping[str, Any], number: int, where: str) -> Record:
    """The record for the fields of the file's `number`th row."""
    key, labels = values.get("id"), values.get("labels")
    labels = labels if isinstance(labels, list) else [labels]
    paths = (_text(label, "label", where).split("/") for label in labels)
    names = ("/".join(" ".join(part.split()) for part in path) for path in paths)
    return Record(
        id=key if type(key) is int and abs(key) < 2**63 else _text(key, "id", where) or str(number),
        title=_text(values.get("title"), "title", where),
        text=_text(values.get("text"), "text", where),
        labels=tuple(name for name in names if name and name.casefold() != "unsorted"),
        user=_text(values.get("user"), "user", where).strip(),
    )


def _text(value: Any, field: str, where: str) -> str:
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()  # JSON allows half a character
    if isinstance(value, list | dict):
        raise InvalidInput(f"{where}: the {field} must be text, not a list or an object.")
    return "" if value is None or value != value else str(value)  # NaN is how data frames write an empty cell
