"""`newsieve rank`: order a file's articles by a reader's likes."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli.call import Call
from agent.cli.encoding import documents, load_encoder
from agent.errors import InvalidInput

if TYPE_CHECKING:
    from agent.labelled import Record

_VERDICTS = {"like": "like", "liked": "like", "dislike": "dislike", "disliked": "dislike"}


def rank(
    call: Call,
    articles: Annotated[Path, typer.Argument(help="JSON Lines or CSV with id, title and text.")],
    examples: Annotated[Path, typer.Option(help="The same, with labels: like or dislike.")],
) -> None:
    """Score the articles in a file by what a reader liked. Rows with a `user` field are ranked for that user."""
    from agent.labelled import read_documents
    from classifiers.ranking import Ranker

    records, taught = read_documents(articles, labelled=False), read_documents(examples, labelled=True)
    verdicts = _verdicts(taught, examples, first_row=len(records))
    readers = _readers(records, verdicts, examples)
    if untaught := sorted(readers.keys() - verdicts.keys()):
        call.note(f"{examples} has no like or dislike for {_users(untaught)}, whose articles all score 0.5.")

    batch = documents(call, [*records, *taught], load_encoder(call))
    distinct = {text: row for row, text in enumerate(batch.texts[: len(records)])}
    ranker = Ranker().observe(batch.take(distinct.values()))
    scores: dict[int, float] = {}
    for user, rows in readers.items():
        own = verdicts.get(user, {})
        ranker.teach(batch.take(own.get("like", [])), batch.take(own.get("dislike", [])))
        scores.update(zip(rows, ranker.score(batch.take(rows)).tolist(), strict=True))

    results = [
        {"id": record.id, "score": round(scores[row], 6), "title": record.title or record.text[:80]}
        | ({"user": record.user} if record.user else {})
        for row, record in enumerate(records)
    ]
    columns = ["id", "score", *(["user"] if any(record.user for record in records) else []), "title"]
    call.rows(results, columns, empty=f"{articles} has no articles.")


def _verdicts(taught: "Sequence[Record]", path: Path, first_row: int) -> dict[str, dict[str, list[int]]]:
    """Each user's rows under "like" and "dislike"."""
    verdicts: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, record in enumerate(taught, first_row):
        given = {_VERDICTS.get(label.casefold(), "") for label in record.labels}
        if "" in given or len(given) > 1:
            labels = ", ".join(record.labels)
            raise InvalidInput(f"{path}: example {record.id} is labelled {labels!r}. Write like or dislike.")
        for verdict in given:
            verdicts[record.user.casefold()][verdict].append(row)
    if not verdicts:
        raise InvalidInput(f"{path} has no example labelled like or dislike.")
    return dict(verdicts)


def _readers(
    records: "Sequence[Record]", verdicts: dict[str, dict[str, list[int]]], path: Path
) -> dict[str, list[int]]:
    """The rows to score with each user's examples. Where only one file names users, it must be clear whose they are."""
    readers: dict[str, list[int]] = defaultdict(list)
    for row, record in enumerate(records):
        user = record.user.casefold()
        if not user and "" not in verdicts:
            if len(verdicts) > 1:
                raise InvalidInput(
                    f"{path} has examples of {_users(sorted(verdicts))}. Give article {record.id} a user."
                )
            (user,) = verdicts
        readers["" if verdicts.keys() == {""} else user].append(row)
    return readers


def _users(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:3])) + (f" and {len(names) - 3} more users" if len(names) > 3 else "")
