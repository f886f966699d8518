"""How strongly two articles look like reports of one event. Every function compares all rows with all rows."""

import numpy as np
from scipy.sparse import csr_array

from classifiers.features.rarity import Rarity, narrow
from classifiers.grouping.reports import Reports

MAX_DAYS_APART = 4

_WORDS = 0.3  # the share of wording beside meaning
_WORDS_ALONE = 1.4
_UNRELATED = 0.25
_CROWD = 12, 60  # articles, in a small window and in a large one
_DOUBTED = 0.2  # under every bar, so a doubted pair meets only in a story that other articles hold together


def likeness(left: Reports, right: Reports, rarity: Rarity, stretch: np.ndarray) -> np.ndarray:
    """Return about 0 for unrelated articles, up to 1 for copies. `stretch` is each pair's, as in `survey`."""
    words = rarity.cosines(left.openings, right.openings)
    titles = rarity.cosines(left.title_words, right.title_words)
    meaning = left.vectors @ right.vectors.T
    blend = (1 - _WORDS) * _stretched(meaning, stretch) + _WORDS * np.maximum(words, titles)
    scores = np.where(meaning == 0, _WORDS_ALONE * words, blend)
    # Meaning alone shows only a common subject, or a language that the encoder does not know.
    scores = np.minimum(scores, np.minimum(0.4 + 1.5 * words, 0.45 + titles))
    np.minimum(scores, _DOUBTED, out=scores, where=_look_serial(left, right, titles))
    scores[_apart(left, right) | (_smaller(left.openings, right.openings) == 0)] = 0
    return scores


def survey(left: Reports, window: Reports, rarity: Rarity) -> tuple[np.ndarray, np.ndarray]:
    """Take a quick look at the whole window, to find what is worth comparing in full.

    Return each left row's stretch, and a guess, seldom too low, at each window row's best likeness to a left row.
    Among more close neighbours than one event would bring, closeness means a subject, a form or a script that the
    encoder cannot read. The stretch lengthens an article's distances until that crowd looks unrelated.
    """
    scores = left.vectors @ window.vectors.T
    crowd = int(np.clip(len(window) // 6, *_CROWD))
    level = np.partition(scores, -crowd, axis=1)[:, -crowd] if len(window) >= crowd else np.zeros(len(left))
    stretch = ((1 - _UNRELATED) / (1 - np.clip(level, _UNRELATED, 0.95))).astype(np.float32)
    scores = _stretched(scores, stretch[:, None])
    if not window.vectors.any(axis=1).all():
        scores = np.maximum(scores, 1.5 * _WORDS_ALONE * rarity.cosines(left.openings, window.openings))
    scores[_apart(left, window)] = 0
    return stretch, scores.max(axis=0)


def _stretched(cosines: np.ndarray, stretch: np.ndarray) -> np.ndarray:
    scores = cosines - 1
    scores *= stretch
    scores += 1
    return np.maximum(scores, 0, out=scores)


def _apart(left: Reports, right: Reports) -> np.ndarray:
    """Published far apart, or in one feed, which has no reason to say the same thing twice."""
    reach = MAX_DAYS_APART * 24 * 3600
    times = left.times[:, None]
    return (times < right.times - reach) | (times > right.times + reach) | (left.sources[:, None] == right.sources)


def _look_serial(left: Reports, right: Reports, titles: np.ndarray) -> np.ndarray:
    """Alike because they were made from one form: other numbers, other words in the same frame, or a stock body."""
    numbered = _differ(left.title_numbers, right.title_numbers)
    numbered |= (left.sequels[:, None] != right.sequels) & (_overlap(left.title_words, right.title_words) > 0.8)
    framed = (_overlap(left.title_pairs, right.title_pairs) >= 0.5) & _differ(left.title_words, right.title_words)
    stock = _overlap(left.body_phrases, right.body_phrases) > 0.25
    return numbered | framed | (stock & ((titles < 0.5) | _differ(left.body_numbers, right.body_numbers)))


def _overlap(left: csr_array, right: csr_array) -> np.ndarray:
    """How much of the smaller set is in the larger."""
    return _shared(left, right) / np.maximum(_smaller(left, right), 1)


def _differ(left: csr_array, right: csr_array) -> np.ndarray:
    """Whether each set has something that the other lacks."""
    return _shared(left, right) < _smaller(left, right)


def _shared(left: csr_array, right: csr_array) -> np.ndarray:
    _, (left, right) = narrow(left, right)
    return (left @ right.T).toarray()


def _smaller(left: csr_array, right: csr_array) -> np.ndarray:
    return np.minimum.outer(*(np.diff(each.indptr).astype(np.float32) for each in (left, right)))
