"""`newsieve evaluate`: its options, and the examples that it runs on."""

import asyncio
import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli.call import Call
from agent.errors import InvalidInput
from classifiers.catalogue import METHODS, REDUCTIONS
from classifiers.errors import ClassifierError

if TYPE_CHECKING:
    from agent.labelled import Record

Train = Annotated[
    Path | None,
    typer.Argument(help="Labelled examples: JSON Lines, CSV, or a folder for each class. Default: your own feedback."),
]
Test = Annotated[Path | None, typer.Argument(help="Labelled articles to test on. Default: cross-validation.")]
Methods = Annotated[
    list[str] | None,
    typer.Option("--method", metavar="NAME", help=f"One of default, {', '.join(METHODS)}, all. Repeat to compare."),
]
Reductions = Annotated[
    list[str] | None,
    typer.Option("--reduce", metavar="NAME", help=f"One of {', '.join(REDUCTIONS)}, none. Repeat to compare."),
]
Members = Annotated[
    list[str] | None, typer.Option("--members", metavar="NAME,NAME", help="What voting, dcs, acc or default combines.")
]
Hierarchical = Annotated[
    bool, typer.Option("--hierarchical", help="Train a classifier at each parent of labels such as Sport/Tennis.")
]
Folds = Annotated[int, typer.Option(min=2, max=100, help="Folds of cross-validation, when there is no test file.")]
TrainSize = Annotated[int | None, typer.Option(min=2, help="Use a random sample of this many examples.")]
Seed = Annotated[int, typer.Option(min=0, help="Decides the sample and the folds.")]
OnlyLabelled = Annotated[
    bool, typer.Option("--only-labelled", help="Skip rows with no label, which otherwise mean none of the categories.")
]
Report = Annotated[Path | None, typer.Option(metavar="FILE.html", dir_okay=False, help="Also write a page of plots.")]


def evaluate(
    call: Call,
    train: Train = None,
    test: Test = None,
    method: Methods = None,
    reduce: Reductions = None,
    members: Members = None,
    hierarchical: Hierarchical = False,
    folds: Folds = 5,
    train_size: TrainSize = None,
    seed: Seed = 0,
    only_labelled: OnlyLabelled = False,
    report: Report = None,
) -> None:
    """Compare sorting methods on labelled examples, or on your own feedback so far."""
    from classifiers.evaluation.choices import choose

    try:
        choices = choose(method or (), reduce or (), members or (), hierarchical)
    except ClassifierError as error:
        raise typer.BadParameter(str(error)) from None
    if report:
        _check_report(report, train, test)
    examples = _read(train, only_labelled) if train else _feedback(call, only_labelled)
    tested = _read(test, only_labelled) if test else []
    if train_size and train_size < len(examples):
        examples = random.Random(seed).sample(examples, train_size)

    from agent.cli.comparison import Comparison

    comparison = Comparison(call, examples, tested, folds, seed)
    comparison.run(choices)
    if report:
        comparison.write_report(report)


def _read(path: Path, only_labelled: bool) -> "list[Record]":
    from agent.labelled import read_documents

    records = read_documents(path, labelled=True)
    if not any(record.labels for record in records):
        raise InvalidInput(f"{path} has no row with a label.")
    return [record for record in records if record.labels or not only_labelled]


def _feedback(call: Call, only_labelled: bool) -> "list[Record]":
    from agent.cli.connect import feedback_records

    records = asyncio.run(feedback_records(call))
    if not any(record.labels for record in records):
        raise InvalidInput(
            "You have filed no articles yet. File some with `newsieve move ID CATEGORY`, "
            "or give a labelled file: `newsieve evaluate FILE`."
        )
    return [record for record in records if record.labels or not only_labelled]


def _check_report(report: Path, *inputs: Path | None) -> None:
    if any(path and path.resolve() == report.resolve() for path in inputs):
        raise InvalidInput(f"The report would overwrite {report}, which is an input. Give --report another name.")
    if report.suffix.lower() not in (".html", ".htm"):
        raise InvalidInput(f"The report is a web page, so its name must end in .html; {report} does not.")
    if not report.parent.is_dir():
        raise InvalidInput(f"Cannot write {report}: there is no folder {report.parent}.")
