"""Macro F1 of the default sorter from names alone, after corrections and with random labels, and what each part adds.

    python -m tests.benchmarks.sorting_quality CORPORA [--cache FOLDER] [--ablate]

With --ablate, each row is the mean over the readers with one step or member taken out.
"""

from contextlib import nullcontext
from statistics import mean
from unittest.mock import patch

from classifiers.sorter import Recipe
from classifiers.sorter.recipe import DEFAULT_MEMBERS
from tests.benchmarks.sorting_tasks import DEFAULT, READERS, arguments, load

COLUMNS = "names", "60 corrections", "1,000 labels"
EVERY, FROM_EXAMPLES, WITH_LABELS = COLUMNS, COLUMNS[1:], COLUMNS[2:]

# What is taken out: the setting that switches it off, and the columns that it could change.
STEPS = {
    "taking away vague words": ("names._VAGUE_SHARE", 0, EVERY[:1]),
    "the name's own words": ("names._keywords", lambda category: {}, EVERY[:1]),
    "smoothing over neighbours": ("window.Window.smoothed", lambda self, values, reach, hops=0: values, EVERY[:1]),
    "growing prototypes": ("spreading._ROUNDS", 0, EVERY[:1]),
    "a higher cut for small categories": ("cut._SIZE_PULL", 0, EVERY[:1]),
    "the neighbours' pull on the cut": ("cut._NEIGHBOUR_PULL", 0, EVERY[:1]),
    "bending scores to corrections": ("corrections.Corrections.applied", lambda self, odds: odds, FROM_EXAMPLES),
    "the check for a fair sample": ("training.fairness", lambda *odds: 1.0, FROM_EXAMPLES),
    "weights from held-out scores": ("training.fairness", lambda *odds: 0.0, FROM_EXAMPLES),
    "local accuracy": ("pool._GLOBAL", 1e6, FROM_EXAMPLES),
}


def score(task, column, recipe=DEFAULT):
    if column == "1,000 labels":
        return task.macro_f1(task.fitted(task.examples(task.pool[:1000]), recipe))
    sorter, fixed = task.fitted(), []
    for _ in range(3 if column == "60 corrections" else 0):
        fixed += task.mistakes(sorter, 20, skip=fixed)
        sorter = task.fitted(task.examples(fixed), recipe)
    return task.macro_f1(sorter)


def row(title, cells):
    print(f"| {title} |", " | ".join(cells), "|", flush=True)


def main(given):
    tasks = {reader: load(given, reader) for reader in READERS}
    row("reader", COLUMNS)
    scores = {reader: {column: score(task, column) for column in COLUMNS} for reader, task in tasks.items()}
    whole = {column: mean(each[column] for each in scores.values()) for column in COLUMNS}
    for reader, each in (scores | {"mean": whole}).items():
        row(reader, (f"{value:.1f}" for value in each.values()))

    def without(title, columns, recipe=DEFAULT, change=None):
        with change or nullcontext():
            gaps = {c: mean(score(task, c, recipe) for task in tasks.values()) - whole[c] for c in columns}
        row(title, (f"{gaps[column]:+.1f}" if column in gaps else "" for column in COLUMNS))

    if given.ablate:
        for title, (setting, value, columns) in STEPS.items():
            without(f"without {title}", columns, change=patch(f"classifiers.sorter.{setting}", value))
        for member in DEFAULT_MEMBERS:
            without(f"without {member}", WITH_LABELS, Recipe(tuple(each for each in DEFAULT_MEMBERS if each != member)))
        without("the stream member alone", FROM_EXAMPLES, change=patch("classifiers.sorter.panel.Panel.fit"))
        without("the published ACC instead", FROM_EXAMPLES, Recipe(combiner="acc"))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--ablate", action="store_true")
    main(parser.parse_args())
