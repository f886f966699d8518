"""Splitting text, in any script, into the terms that get counted."""

import re
import unicodedata
from functools import cache
from operator import add
from typing import Any

_ASCII_WORD = re.compile("[a-z]{2,}")
_UNSPACED = r"\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"


def words(text: str) -> list[str]:
    """The lower-cased words of two letters or more, without digits or punctuation.

    A script that is written without spaces gives its characters and each pair of neighbours.

    >>> words("Apple's Q3: 12% up in Köln")
    ['apple', 'up', 'in', 'köln']
    >>> words("北京队")
    ['北', '京', '队', '北京', '京队']
    """
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    found: list[str] = []
    for unspaced, word in _any_script().findall(unicodedata.normalize("NFKC", text).casefold()):
        if word:
            found.append(word)
        else:
            found += unspaced
            found += map(add, unspaced, unspaced[1:])
    return found


@cache
def _any_script() -> Any:
    import regex  # `re` knows no scripts, and breaks words at vowel signs

    letter = r"[\p{L}\p{M}]"
    return regex.compile(rf"(?V1)([{letter}&&[{_UNSPACED}]]+)|([\p{{L}}--[{_UNSPACED}]][{letter}--[{_UNSPACED}]]+)")
