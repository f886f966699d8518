"""Folding the coverage of one event into one story, as articles arrive."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from classifiers.documents import Documents
from classifiers.features.rarity import Rarity
from classifiers.grouping.likeness import likeness, survey
from classifiers.grouping.linkage import link
from classifiers.grouping.reports import Heading, Reports

__all__ = ["Heading", "Stories"]

_CHUNK = 500
_STRICT = 0.52, 0.7  # the bar for a lone pair among 10 articles, and among 10,000, where chance likeness is commoner
_LOOSE = 0.25  # the lowest that the bar goes
_ECHO = 0.55, 0.85  # an article with a partner this alike has been reported twice; above it, merely copied


class Stories:
    """Gives each article a story key: the id of the story's first article. A key, once given, never changes.

    A false merge hides news, so two lone articles must be very alike. The bar comes down for a story that already
    has many articles, and the more of the stream is covered several times over. Not thread-safe.

    >>> titles = ["Otters return to the Wendle", "Bank raises rates", "At last, otters return to the Wendle"]
    >>> Stories().add(Documents(["a", "b", "c"], titles, None))
    ['a', 'b', 'a']
    """

    WINDOW = 10_000
    """How many of the latest articles a new one is compared with."""

    def __init__(self) -> None:
        self._keys: dict[str, str] = {}  # by article id, in the order of the rows below
        self._reports = Reports.of(Documents([], [], None), [])
        self._echoed = np.zeros(0, bool)

    def add(self, documents: Documents, headings: Sequence[Heading] | None = None) -> list[str]:
        """Return each document's story key. Headings prevent most false merges; without them, titles are guessed."""
        headings = headings or _guess_headings(documents)
        keys = {each: self._keys[each] for each in documents.ids if each in self._keys}
        rows = {each: row for row, each in enumerate(documents.ids) if each not in keys}.values()
        order = sorted(rows, key=lambda row: headings[row].published or np.inf)
        for start in range(0, len(order), _CHUNK):
            chunk = documents.take(chosen := order[start : start + _CHUNK])
            found = self._place(chunk.ids, Reports.of(chunk, [headings[row] for row in chosen]))
            self._keys |= found
            keys |= found
        return [keys[each] for each in documents.ids]

    def restore(self, documents: Documents, keys: Sequence[str], headings: Sequence[Heading] | None = None) -> None:
        """Take back articles that already have keys, oldest first."""
        headings = headings or _guess_headings(documents)
        rows = list({each: row for row, each in enumerate(documents.ids) if each not in self._keys}.values())
        rows = rows[-self.WINDOW :]
        earlier = self._hold(Reports.of(documents.take(rows), [headings[row] for row in rows]))
        self._keys |= {documents.ids[row]: keys[row] for row in rows}
        sizes, rarity = Counter(keys), Rarity(self._reports.openings)
        folded = sorted((keys[row], place) for place, row in enumerate(rows, earlier) if sizes[keys[row]] > 1)
        for start in range(0, len(folded), _CHUNK):
            places = np.array([place for _, place in folded[start : start + _CHUNK]])
            reports = self._reports[places]
            stretch, _ = survey(reports, self._reports, rarity)
            self._note_echoes(likeness(reports, reports, rarity, np.maximum.outer(stretch, stretch)), places, places)

    def _place(self, ids: list[str], reports: Reports) -> dict[str, str]:
        earlier = self._hold(reports)
        reports, fresh = self._reports[earlier:], np.arange(earlier, len(self._reports))
        rarity = Rarity(self._reports.openings)

        numbers: dict[str, int] = {}
        story_of = np.array([numbers.setdefault(key, len(numbers)) for key in self._keys.values()], int)
        sizes = np.bincount(story_of)
        stretch, nearest = survey(reports, self._reports, rarity)
        stories = np.unique(story_of[nearest[:earlier] >= np.minimum(self._bar(sizes), _ECHO[0])[story_of]])
        members = np.flatnonzero(np.isin(story_of, stories))
        columns = np.concatenate([members[story_of[members].argsort(kind="stable")], fresh])

        stretches = np.maximum.outer(stretch, np.concatenate([np.ones(len(members), np.float32), stretch]))
        scores = likeness(reports, self._reports[columns], rarity, stretches)
        self._note_echoes(scores, fresh, columns)
        widths = np.concatenate([sizes[stories], np.ones(len(ids), int)])
        totals = np.add.reduceat(scores, widths.cumsum() - widths, axis=1)
        known = list(numbers)
        keys = [*(known[story] for story in stories), *ids]
        return {each: keys[end] for each, end in zip(ids, link(totals, sizes[stories], self._bar), strict=True)}

    def _bar(self, pairs: np.ndarray) -> np.ndarray:
        """The mean likeness that two groups need, given how many pairs of articles lie between them."""
        echoed = min(np.count_nonzero(self._echoed) / (len(self._echoed) + 20), 0.6)
        strict = np.interp(np.log10(len(self._echoed)), [1, 4], _STRICT)
        return np.maximum(strict - echoed * (0.35 + 0.25 * np.log(pairs)), _LOOSE).astype(np.float32)

    def _note_echoes(self, scores: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> None:
        echoes = (scores >= _ECHO[0]) & (scores < _ECHO[1]) & (rows[:, None] != columns)
        self._echoed[rows] |= echoes.any(axis=1)
        self._echoed[columns] |= echoes.any(axis=0)

    def _hold(self, reports: Reports) -> int:
        """Make room for the reports, append them, and return how many earlier ones remain."""
        if (extra := len(self._keys) + len(reports) - self.WINDOW) > 0:
            self._keys = dict(list(self._keys.items())[extra:])
            self._reports, self._echoed = self._reports[extra:], self._echoed[extra:]
        self._reports += reports
        self._echoed = np.concatenate([self._echoed, np.zeros(len(reports), bool)])
        return len(self._keys)


def _guess_headings(documents: Documents) -> list[Heading]:
    return [Heading(text.partition(". ")[0]) for text in documents.texts]
