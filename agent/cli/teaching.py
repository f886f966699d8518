"""Commands that give feedback: move, reject, like, dislike, undo."""

from typing import Annotated

import typer

from agent.cli import connect
from agent.cli.call import Call
from agent.cli.completion import category_names
from agent.cli.listing import place
from agent.cli.reading import Id

Withdraw = Annotated[bool, typer.Option("--remove", help="Withdraw your opinion.")]


async def move(
    call: Call,
    article_id: Id,
    categories: Annotated[list[str], typer.Argument(help="Or unsorted, for none.", autocompletion=category_names)],
) -> None:
    """Say that an article belongs there and nowhere else."""
    from agent.service import teaching

    async with connect.account(call) as account:
        article = await teaching.move(account, article_id, categories)
    call.done(f"Moved to {place(article)}: {article.headline}", article.row())


async def reject(
    call: Call, article_id: Id, category: Annotated[str, typer.Argument(autocompletion=category_names)]
) -> None:
    """Say that an article does not belong in one category."""
    from agent.service import teaching

    async with connect.account(call) as account:
        article = await teaching.reject(account, article_id, category)
    call.done(f"Not {category}: {article.headline}", article.row())


async def like(call: Call, article_id: Id, remove: Withdraw = False) -> None:
    """Ask for more like this in `list --best` and `list top`."""
    await _rate(call, article_id, "" if remove else "like")


async def dislike(call: Call, article_id: Id, remove: Withdraw = False) -> None:
    """Ask for less like this."""
    await _rate(call, article_id, "" if remove else "dislike")


async def undo(call: Call) -> None:
    """Take back your last piece of feedback."""
    from agent.service import teaching

    async with connect.account(call) as account:
        undone = await teaching.undo(account)
    about = f": {undone.article.headline}" if undone.article else "."
    call.done(
        f"Took back a {undone.action}{about}",
        (undone.article.row() if undone.article else {}) | {"undone": undone.action},
    )


async def _rate(call: Call, article_id: str, opinion: str) -> None:
    from agent.service import teaching

    async with connect.account(call) as account:
        article = await teaching.rate(account, article_id, opinion)
    said = {"like": "More like", "dislike": "Less like", "": "No opinion of"}[opinion]
    call.done(f"{said}: {article.headline}", article.row())
