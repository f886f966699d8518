"""What counts as a word when searching and in rules: any script, ignoring letter case and accents."""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise

from agent.entry import Entry

# In Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean, spaces do not set words apart, so each
# character stands alone and a phrase is matched character by character.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # `\w` leaves out these scripts' vowel signs
_LETTER = f"(?:[^\\W_{_UNSPACED}]|[{_INDIC}])"
_WORD = re.compile(f"{_LETTER}+|[{_UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()


def distinct_words(text: str) -> set[str]:
    """The folded words of a text. Most of its distinct pieces are whole words already."""
    pieces = set(text.lower().split())
    words = {piece for piece in pieces if piece.isascii() and piece.isalnum()}
    return words.union(_WORD.findall(fold(" ".join(pieces - words))))


def searchable(entry: Entry) -> str:
    return f"{entry.title}\n{entry.text}\n{entry.author}"


def phrase_finder(phrase: str) -> Callable[[str], bool]:
    """A test of whether folded text has the phrase as whole words. Signs at its ends count: `C++` is not `C`."""
    folded = fold(phrase).strip()
    found = list(_WORD.finditer(folded))
    if not found:
        return lambda text: folded in text
    letter, body = re.compile(_LETTER), re.escape(folded[: found[0].end()])
    for before, word in pairwise(each[0] for each in found):
        body += (r"[\W_]+" if letter.match(before) and letter.match(word) else r"[\W_]*") + re.escape(word)
    body += re.escape(folded[found[-1].end() :])
    pattern = re.compile(body + (f"(?!{_LETTER})" if letter.match(folded[-1]) else ""))
    if not letter.match(folded):
        return lambda text: bool(pattern.search(text))
    # A look-behind in the pattern would stop `re` from scanning quickly for the first word.
    return lambda text: any(not (at := m.start()) or not letter.match(text, at - 1) for m in pattern.finditer(text))
