"""Turning texts into a limited number of token ids."""

from collections.abc import Sequence
from pathlib import Path

_CHARACTERS_PER_TOKEN = 12  # more than prose needs, even once condensed
_PUNCTUATION = str.maketrans(dict.fromkeys("!\"#&'()*+,-./:;<=>?@[\\]^_`{|}~‘’“”–—…", " "))
_FUNCTION_WORDS = frozenset(
    """a an and are as at be been but by for from had has have he her his i in is it its of on or said she that the
    their they this to was we were which will with would you""".split()  # noqa: SIM905
)


class Tokens:
    """A model's tokenizer. A text that fills the limit is condensed first, so that more of it is read."""

    def __init__(self, file: Path, limit: int) -> None:
        from tokenizers import Tokenizer, Truncation, set_max_threads

        set_max_threads(1)  # tokenising is a hundredth of the work, and not worth a pool
        tokenizer = Tokenizer.from_file(file)
        tokenizer.padding, tokenizer.truncation = None, Truncation(limit)
        self._tokenizer, self._limit = tokenizer.compile(), limit

    def __call__(self, texts: Sequence[str]) -> list[tuple[int, ...]]:
        """Return each text's ids, at least one."""
        length = self._limit * _CHARACTERS_PER_TOKEN
        openings = [text[:length].encode(errors="replace").decode() for text in texts]  # no lone surrogates
        tokens = self._encode(openings)
        full = [row for row, ids in enumerate(tokens) if len(ids) >= self._limit]
        for row, ids in zip(full, self._encode([condense(openings[row]) for row in full]), strict=True):
            tokens[row] = ids
        return tokens

    def _encode(self, texts: Sequence[str]) -> list[tuple[int, ...]]:
        return [tuple(each.ids) or (0,) for each in self._tokenizer.encode_batch(texts, encode_special_tokens=True)]


def condense(text: str) -> str:
    """Drop punctuation and English function words.

    >>> condense("The bank's rate is 3%, for now.")
    'bank rate 3% now'
    """
    words = text.replace("'s ", " ").replace("’s ", " ").translate(_PUNCTUATION).split()
    return " ".join([word for word in words if word.lower() not in _FUNCTION_WORDS])
