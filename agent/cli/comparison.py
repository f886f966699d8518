"""Running and printing the comparison that `newsieve evaluate` was asked for."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from agent.cli.call import Call, Row
from agent.errors import InvalidInput
from agent.labelled import Record
from classifiers.catalogue import MEMBERS
from classifiers.evaluation.choices import DEFAULT, Choice
from classifiers.evaluation.corpus import Corpus
from classifiers.evaluation.curves import Curve, feature_curve, learning_curve
from classifiers.evaluation.metrics import HEADINGS, largest_classes
from classifiers.evaluation.trial import Contender, Result, published, run
from classifiers.methods import classifier

if TYPE_CHECKING:
    from classifiers.documents import Documents
    from classifiers.sorter.types import Encode

MOST_CLASSES = 12  # in a confusion matrix that has to fit a terminal
FIGURE_METHODS = MEMBERS[:4]  # those in the thesis's figure


class Comparison:
    """Several methods, all on the same splits of the same examples."""

    def __init__(self, call: Call, train: Sequence[Record], test: Sequence[Record], folds: int, seed: int) -> None:
        self.call, self.seed, self.records = call, seed, [*train, *test]
        texts = [f"{record.title}\n{record.text}" for record in self.records]
        self.corpus = Corpus(texts, [record.labels for record in self.records], len(test))
        self.splits = self.corpus.splits(folds, seed)
        self.contenders: dict[Choice, Contender] = {}
        self.results: list[Result] = []

    @cached_property
    def notes(self) -> list[str]:
        """What is tested, and what to bear in mind."""
        corpus = self.corpus
        how = (
            f"tested on {len(corpus.test):,} others"
            if len(corpus.test)
            else f"{len(self.splits)}-fold cross-validation"
        )
        notes = [
            f"{len(corpus.train):,} examples in {len(corpus.sizes.nonzero()[0])} classes, {how}.",
            *corpus.cautions(),
        ]
        if unlabelled := sum(not record.labels for record in self.records):
            notes.append(
                f"Rows with no label ({unlabelled:,}) are in none of the categories. They are learnt, and count in F1 "
                "and break-even, but not in accuracy. --only-labelled skips them."
            )
        return notes

    def run(self, choices: Sequence[Choice]) -> None:
        """Test each choice, and print the results."""
        if any(choice.hierarchical for choice in choices) and not any("/" in name for name in self.corpus.names):
            raise InvalidInput("--hierarchical needs nested labels, such as Sport/Tennis, and these have no slash.")
        for note in self.notes:
            self.call.note(note)
        for choice in choices:
            self.contenders[choice] = self._contender(choice)
            self.results.append(self._tested(self.contenders[choice]))
            if self.call.json:
                self.call.rows([self._row(choice, self.results[-1])], ())
        if not self.call.json:
            self._print_tables()

    def write_report(self, path: Path) -> None:
        """Work out the curves, and write the page."""
        from classifiers.evaluation.report import render_report

        plain = {Choice(each.method, None, each.members): None for each in self.contenders if each.method != DEFAULT}
        plain = plain or dict.fromkeys(map(Choice, FIGURE_METHODS))
        learning: dict[str, Curve] = {}
        features: dict[str, Curve] = {}
        with self.call.progress("Plotting") as advance:
            for contender in self.contenders.values():
                advance(len(learning), len(self.contenders) + len(plain))
                learning[contender.name] = learning_curve(contender, self.corpus, self.splits, self.seed)
            for each in plain:
                advance(len(learning) + len(features), len(self.contenders) + len(plain))
                features[each.name] = feature_curve(
                    classifier(each.method, None, each.members), self.corpus, self.splits
                )
        page = render_report(self.results, self.corpus.names, self.notes, learning, features)
        try:
            path.write_text(page, encoding="utf-8")
        except OSError as error:
            raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from None
        self.call.note(f"Wrote {path}.")

    def _contender(self, choice: Choice) -> Contender:
        if choice.method != DEFAULT:
            model = classifier(choice.method, choice.reduce, choice.members)
            return published(choice.name, model, self.corpus, choice.hierarchical)
        from classifiers.evaluation.default import default_sorter
        from classifiers.sorter import Recipe

        settings = self.call.settings
        recipe = Recipe(choice.members or settings.members, choice.reduce or settings.reduction, settings.combiner)
        documents, encode, seconds = self._encoded
        return default_sorter(choice.name, self.corpus, documents, encode, recipe, seconds)

    @cached_property
    def _encoded(self) -> "tuple[Documents, Encode | None, float]":
        from agent.cli.encoding import documents, load_encoder

        encoder = load_encoder(self.call)
        start = time.perf_counter()
        return (
            documents(self.call, self.records, encoder),
            encoder.encode if encoder else None,
            time.perf_counter() - start,
        )

    def _tested(self, contender: Contender) -> Result:
        done = count(1)
        with self.call.progress(contender.name) as advance:
            return run(contender, self.corpus, self.splits, lambda: advance(next(done), len(self.splits)))

    def _row(self, choice: Choice, result: Result) -> Row:
        return {
            **asdict(choice),
            **{key: round(getattr(result.metrics, key), 6) for key in HEADINGS},
            "seconds": round(result.seconds, 3),
            "train_seconds": round(result.train_seconds, 3),
            "examples": len(self.corpus.train),
            "tested": sum(len(test) for _, test in self.splits),
            "labels": self.corpus.names,
            "confusion_matrix": result.metrics.confusion.tolist(),
        }

    def _print_tables(self) -> None:
        for result in self.results:
            confusion, names = largest_classes(result.metrics.confusion, self.corpus.names, MOST_CLASSES)
            lines = [
                [f"{place + 1} {names[place]}", *row, f"{row[place] / sum(row):.0%}" if sum(row) else ""]
                for place, row in enumerate(confusion.tolist())
            ]
            print(f"\nConfusion matrix of {result.name}: true class down, best-scored class across")
            self.call.table(["", *(str(place + 1) for place in range(len(names))), "right"], lines)
        print()
        self.call.table(
            ["method", *HEADINGS.values(), "seconds"],
            [
                [each.name, *(f"{getattr(each.metrics, key):.2%}" for key in HEADINGS), each.seconds]
                for each in self.results
            ],
        )
