"""`newsieve classify`: sort the articles in a file, with no store."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli.call import Call
from agent.cli.encoding import documents, load_encoder
from agent.errors import InvalidInput
from classifiers.catalogue import METHODS, REDUCTIONS, check
from classifiers.errors import ClassifierError

if TYPE_CHECKING:
    import numpy as np

    from agent.labelled import Record
    from classifiers.sorter import Category

MAX_CATEGORIES = 500

Articles = Annotated[Path, typer.Argument(help="JSON Lines or CSV with id, title and text.")]
Categories = Annotated[
    list[str] | None,
    typer.Option(
        "--category",
        metavar="NAME",
        help="A category, or NAME=DESCRIPTION. Repeat for each. Default: the examples' labels.",
    ),
]
Examples = Annotated[Path | None, typer.Option(help="Articles with their labels, oldest first. No label means none.")]
Method = Annotated[str, typer.Option(metavar="NAME", help=f"One of default, {', '.join(METHODS)}.")]
Reduce = Annotated[str, typer.Option(metavar="NAME", help=f"One of {', '.join(REDUCTIONS)}.", show_default=False)]


def classify(
    call: Call,
    articles: Articles,
    category: Categories = None,
    examples: Examples = None,
    method: Method = "default",
    reduce: Reduce = "",
) -> None:
    """Sort the articles in a file into categories, by their names, by examples or by both."""
    from agent.labelled import read_documents

    method, reduce = method.strip().lower(), reduce.strip().lower()
    _check_options(call, bool(category), examples, method, reduce)
    records = read_documents(articles, labelled=False)
    taught = read_documents(examples, labelled=True) if examples else []
    categories = _categories(call, category or [], taught)
    names = [each.name for each in categories]
    if not records:
        call.rows([], [], empty=f"{articles} has no articles.")
        return
    if method == "default":
        scores, filed = _by_sorter(call, records, taught, categories, reduce)
    else:
        from classifiers.methods import classify_with

        texts, known = ([f"{each.title}\n{each.text}" for each in part] for part in (records, taught))
        scores, filed = classify_with(method, reduce or None, texts, known, [each.labels for each in taught], names)
    rows = (
        {
            "id": record.id,
            "categories": [name for name, chosen in zip(names, places, strict=True) if chosen],
            "scores": dict(zip(names, own, strict=True)),
            "title": record.title or record.text[:80],
        }
        for record, own, places in zip(records, scores.tolist(), filed.tolist(), strict=True)
    )
    call.rows(rows, ["id", "categories", "title"])


def _check_options(call: Call, named: bool, examples: Path | None, method: str, reduce: str) -> None:
    from classifiers.sorter import Recipe

    if not named and not examples:
        raise typer.BadParameter("Name the categories with --category, or give labelled articles with --examples.")
    try:
        if method != "default":
            check(method, reduce)
        elif reduce:
            Recipe(call.settings.members, reduce, call.settings.combiner)
    except ClassifierError as error:
        raise typer.BadParameter(str(error)) from None
    if method != "default" and not examples:
        raise typer.BadParameter(f"The {method} method learns from labelled articles. Give them with --examples.")


def _categories(call: Call, given: Sequence[str], taught: "Sequence[Record]") -> "list[Category]":
    """The categories that were named or, with none named, the labels of the examples."""
    from classifiers.labels import label_marks
    from classifiers.sorter import Category

    labels = sorted({label for record in taught for label in record.labels})
    known, found = {label.casefold() for label in labels}, dict[str, Category]()
    for text in given or labels:
        name, _, about = (text, "", "") if text.casefold() in known else text.partition("=")
        if not name.strip():
            raise typer.BadParameter("A category needs a name.")
        found.setdefault(name.strip().casefold(), Category(name.strip(), about.strip()))
    if not found:
        raise InvalidInput("No example has a label. Name the categories with --category.")
    if len(found) > MAX_CATEGORIES:
        raise InvalidInput(f"There are {len(found):,} categories, and the most is {MAX_CATEGORIES}.")
    placed = label_marks([[label] for label in labels], [each.name for each in found.values()]).sum(axis=1)
    if others := [label for label, has_place in zip(labels, placed, strict=True) if not has_place]:
        call.note(f"These labels are not among the categories, and count as none of them: {', '.join(others[:20])}.")
    return list(found.values())


def _by_sorter(
    call: Call, records: "Sequence[Record]", taught: "Sequence[Record]", categories: "Sequence[Category]", reduce: str
) -> "tuple[np.ndarray, np.ndarray]":
    from classifiers.labels import label_marks
    from classifiers.sorter import Recipe, Sorter, examples_from

    recipe = Recipe(call.settings.members, reduce or call.settings.reduction, call.settings.combiner)
    encoder, names = load_encoder(call), [category.name for category in categories]
    both = documents(call, [*records, *taught], encoder)
    stream, known = both.take(range(len(records))), both.take(range(len(records), len(both)))
    examples = examples_from(known, label_marks([record.labels for record in taught], names), names)
    decisions = Sorter(categories, encoder.encode if encoder else None, recipe).fit(stream, examples).sort(stream)
    return decisions.scores, decisions.filed
