"""How the default sorter learns: from its own questions, after a swap of two categories, and how fast.

    python -m tests.benchmarks.learning CORPORA [review] [swap] [speed] [--cache FOLDER]

Times are CPU time, so set OMP_NUM_THREADS=1.
"""

import time
from dataclasses import replace
from statistics import mean

import numpy as np

from classifiers.sorter import Sorter
from tests.benchmarks.sorting_tasks import READERS, arguments, load
from tests.support.encoded import default_encoder


def review(given):
    """Macro F1 after answering 30 questions, ten at a time, and after 60 random labels (the mean of three draws)."""
    for reader in READERS:
        task, asked = load(given, reader), []
        sorter = task.fitted()
        names_alone = task.macro_f1(sorter)
        for _ in range(3):
            unasked = np.setdiff1d(task.pool, asked)
            asked += unasked[sorter.questions(task.documents.take(unasked), 10)].tolist()
            sorter = task.fitted(task.examples(asked))
        drawn = mean(task.macro_f1(task.fitted(task.examples(rows))) for rows in np.split(task.pool[:180], 3))
        print(f"{reader:9} names {names_alone:.1f}, 30 answers {task.macro_f1(sorter):.1f}, 60 random {drawn:.1f}")


def swap(given):
    """Accuracy before two categories swap meanings, and after 30 corrections given five at a time, with no refit."""
    for reader, pair in ("ag", [1, 2]), ("ag", [0, 3]), ("bbc", [0, 1]), ("mind", [0, 1]), ("reuters", [0, 3]):
        task = load(given, reader)
        swapped = task.truth.copy()
        swapped[:, pair] = task.truth[:, pair[::-1]]
        for earlier in 0, 200:
            used = task.pool[:earlier].tolist()
            sorter = task.fitted(task.examples(used))
            before = _accuracy(task, sorter, task.truth)
            for _ in range(6):
                rows = task.mistakes(sorter, 5, used, swapped)
                for row, example in zip(rows, task.examples(rows, swapped), strict=True):
                    sorter.learn(replace(example, key=f"later {row}"))
                sorter.observe(task.documents)
                used += rows
            after, names = _accuracy(task, sorter, swapped), " and ".join(task.names[each] for each in pair)
            print(f"{reader:9} {names}, {earlier} earlier examples: {before:.1f}, then {after:.1f}")


def speed(given):
    task = load(given, "ag", size=5020 + Sorter.WINDOW)
    stream = task.documents.take(range(5020, len(task.documents)))
    task, examples, batch = replace(task, documents=stream), task.examples(range(5020)), stream.take(range(1000))
    task.fitted(examples[:40]).learn(examples[40])  # so that imports are not timed
    for count in 0, 20, 100, 5000:
        sorter, fit = _timed(task.fitted, examples[:count])
        observe, data = _timed(sorter.observe, stream)[1], sorter.dumps()
        loads = _timed(Sorter.loads, data, default_encoder().encode, examples[:count])[1]
        rate, size = len(batch) / min(_timed(sorter.sort, batch)[1] for _ in range(3)), sorter.nbytes
        learn = max(_timed(sorter.learn, example)[1] for example in examples[5000:])
        print(
            f"{count:5} examples: fit {fit:.2f} s, observe {observe:.2f} s, slowest learn {1000 * learn:.0f} ms, "
            f"{rate:,.0f} articles a second, {size / 1000:,.0f} KB held, {len(data) / 1000:,.0f} KB saved, "
            f"loaded in {loads:.2f} s"
        )


def _accuracy(task, sorter, truth):
    """How often the best score is a true category, among articles that have one."""
    rows = task.scored[truth[task.scored].any(axis=1)]
    return 100 * truth[rows, sorter.sort(task.documents).scores[rows].argmax(axis=1)].mean()


def _timed(action, *values):
    start = time.process_time()
    return action(*values), time.process_time() - start


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("parts", nargs="*", default=["review", "swap", "speed"])
    options = parser.parse_args()
    for part in options.parts:
        {"review": review, "swap": swap, "speed": speed}[part](options)
