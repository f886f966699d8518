"""`newsieve group`: find the articles in a file that cover the same story."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from agent.cli.call import Call
from agent.cli.encoding import documents, load_encoder


def group(
    call: Call, articles: Annotated[Path, typer.Argument(help="JSON Lines or CSV with id, title and text.")]
) -> None:
    """Group the articles in a file by story. A story is named by the id of its first article."""
    from agent.labelled import read_documents
    from classifiers.documents import Documents
    from classifiers.stories import Heading, Stories

    records = read_documents(articles, labelled=False)
    batch = documents(call, records, load_encoder(call))
    by_row = Documents([str(row) for row in range(len(batch))], batch.texts, batch.vectors)
    firsts = list(map(int, Stories().add(by_row, [Heading(record.title) for record in records])))
    uses = Counter(batch.ids)  # a file may repeat an id, and two stories must not share a name
    names = [record.id if uses[str(record.id)] == 1 else f"{record.id}#{row}" for row, record in enumerate(records, 1)]
    results = (
        {"id": record.id, "story": names[first], "title": record.title or record.text[:80]}
        for record, first in zip(records, firsts, strict=True)
    )
    call.rows(results, ["id", "story", "title"], empty=f"{articles} has no articles.")
