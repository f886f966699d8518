"""How good a method's answers are (Li 1998, section 5.1)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

HEADINGS = {
    "accuracy": "accuracy",
    "top2_recall": "top-2 recall",
    "micro_f1": "micro F1",
    "macro_f1": "macro F1",
    "break_even": "break-even",
}


@dataclass(frozen=True)
class Metrics:
    """Shares from 0 to 1. `confusion[i, j]` counts the rows of class i whose best-scored class is j.

    Accuracy, top-2 recall and the confusion matrix cover the rows that have a label. The others cover every row.
    """

    accuracy: float
    top2_recall: float
    micro_f1: float
    macro_f1: float
    break_even: float
    confusion: np.ndarray


def measure(scores: np.ndarray, filed: np.ndarray, truth: np.ndarray) -> Metrics:
    """Compare scores and decisions with the truth. Each has a row for each document and a column for each class."""
    labelled = truth.any(axis=1)
    ranked = np.argsort(-scores[labelled], axis=1, kind="stable")[:, :2]
    right = np.take_along_axis(truth[labelled], ranked, axis=1)
    confusion = np.zeros((truth.shape[1], truth.shape[1]), int)
    np.add.at(confusion, (np.where(right[:, 0], ranked[:, 0], truth[labelled].argmax(axis=1)), ranked[:, 0]), 1)
    hits, chances = (filed & truth).sum(axis=0), filed.sum(axis=0) + truth.sum(axis=0)
    return Metrics(
        accuracy=float(right[:, 0].mean()),
        top2_recall=float(right.any(axis=1).mean()),
        micro_f1=float(2 * hits.sum() / chances.sum()),
        macro_f1=float(np.mean(2 * hits[chances > 0] / chances[chances > 0])),
        break_even=break_even(scores, truth),
        confusion=confusion,
    )


def break_even(scores: np.ndarray, truth: np.ndarray) -> float:
    """Micro-averaged precision at the cut where it equals recall: where as many are accepted as are true.

    Scores that tie at the cut are accepted in part, which interpolates linearly.
    """
    wanted = int(truth.sum())
    cut = np.partition(scores, -wanted, axis=None)[-wanted]
    above = scores > cut
    return float((truth[above].sum() + (wanted - above.sum()) * truth[scores == cut].mean()) / wanted)


def largest_classes(confusion: np.ndarray, names: Sequence[str], most: int) -> tuple[np.ndarray, list[str]]:
    """A confusion matrix that is small enough to show: past `most` classes, the smallest are merged into one."""
    if len(names) <= most:
        return confusion, list(names)
    kept = np.sort(np.argsort(-confusion.sum(axis=1), kind="stable")[: most - 1])
    merge = np.eye(len(names), dtype=int)[kept]
    merge = np.vstack([merge, 1 - merge.sum(axis=0)])
    return merge @ confusion @ merge.T, [*(names[each] for each in kept), f"({len(names) - len(kept)} others)"]
