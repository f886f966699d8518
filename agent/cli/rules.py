"""The `rule` commands."""

from typing import Annotated

import typer

from agent.cli import connect
from agent.cli.call import Call
from agent.cli.completion import category_names
from agent.cli.listing import Limit, print_pages

Word = Annotated[str | None, typer.Option(help="A word or phrase in the title or text.")]
Feed = Annotated[str | None, typer.Option(help="A feed's id, address or title.")]
Author = Annotated[str | None, typer.Option(help="An author's name.")]


async def add(
    call: Call,
    word: Word = None,
    feed: Feed = None,
    author: Author = None,
    mute: Annotated[bool, typer.Option("--mute", help="Hide what matches; `list muted` still shows it.")] = False,
    force: Annotated[
        str | None, typer.Option(metavar="CATEGORY", help="File what matches here.", autocompletion=category_names)
    ] = None,
) -> None:
    """Add a rule, such as: rule add --mute --word horoscope. It beats the model, for stored articles too."""
    from agent.service import rules

    if mute == (force is not None):
        raise typer.BadParameter("Give either --mute or --force CATEGORY.")
    field, value = _subject(word, feed, author)
    async with connect.account(call) as account:
        rule = await rules.add(account, field, value, force)
        await connect.let_daemon_sort(call, account)
    does = f"sends it to {rule.category}" if rule.category else "mutes it"
    call.done(f"Rule {rule.id} looks for the {rule.field} “{rule.value}” and {does}.", rule.row())


async def list_(call: Call) -> None:
    """List your rules."""
    from agent.service import rules

    async with connect.account(call) as account:
        found = await rules.every(account)
    hint = "No rules. See: newsieve rule add --help"
    call.rows((rule.row() for rule in found), ["id", "action", "field", "value", "category"], hint)


async def preview(call: Call, word: Word = None, feed: Feed = None, author: Author = None, limit: Limit = 50) -> None:
    """List the stored articles that a rule would match. Nothing changes."""
    from agent.service import rules

    field, value = _subject(word, feed, author)
    async with connect.account(call) as account:
        await print_pages(
            call, lambda count, cursor: rules.preview(account, field, value, count, cursor), limit, "Nothing matches."
        )


async def remove(call: Call, id: int) -> None:
    """Remove a rule. The articles that it matched are sorted again."""
    from agent.service import rules

    async with connect.account(call) as account:
        await rules.remove(account, id)
        await connect.let_daemon_sort(call, account)
    call.done(f"Removed rule {id}.", {"id": id})


def _subject(word: str | None, feed: str | None, author: str | None) -> tuple[str, str]:
    given = [
        (field, value) for field, value in [("word", word), ("feed", feed), ("author", author)] if value is not None
    ]
    if len(given) != 1:
        raise typer.BadParameter("Give one of --word, --feed and --author.")
    return given[0]
