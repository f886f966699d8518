"""Checking and finding the names that people type."""

import difflib
import unicodedata
from collections.abc import Iterable

from agent.errors import InvalidInput


def tidy(text: str, what: str, limit: int) -> str:
    """One line of text, with its spaces and its Unicode form made regular."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if len(text) > limit:
        raise InvalidInput(f"{what} can have at most {limit} characters.")
    if any(unicodedata.category(each) in ("Cc", "Cs") or each in "\ufffe\uffff" for each in text):
        raise InvalidInput(f"{what} cannot contain control characters.")
    return text


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A question that offers the nearest name, or nothing."""
    folded = {name.casefold(): name for name in known}
    wanted = typed.casefold()
    close = [name for name in folded if name.endswith(f"/{wanted}")] or difflib.get_close_matches(wanted, folded, 1)
    return f" Did you mean {folded[close[0]]!r}?" if close else ""
