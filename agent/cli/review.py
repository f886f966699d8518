"""The `review` command: one key for each article."""

import string
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli import connect
from agent.cli.call import Call, printable
from agent.cli.listing import place, wrapped
from agent.errors import InvalidInput, NewsieveError, NotFound
from agent.plurals import counted

if TYPE_CHECKING:
    from agent.service.context import Account
    from agent.service.views import Article

KEYS = "123456789" + "".join(letter for letter in string.ascii_lowercase if letter not in "nqsuy")
HELP = "y right as it is   n none of mine   / type a name   s skip   u undo   q quit"
ROUND = 5  # the questions are chosen again after this many, in the light of the answers


async def review(
    call: Call, count: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many.")] = 30
) -> None:
    """File articles with one key each, starting with those that teach the most. --json only lists them."""
    from agent.service import insight

    async with connect.account(call, sorted_first=True) as account:
        if not (names := [category.name for category in (await account.profile()).categories]):
            raise NewsieveError("There is nothing to review yet. Add a category with: newsieve category add NAME")
        if call.json:
            call.rows((article.row() for article in await insight.questions(account, count)), [])
        else:
            answered = await _interview(account, dict(zip(KEYS, names, strict=False)), count)
            print(f"\n{counted(answered, 'answer')} learnt.")


async def _interview(account: "Account", choices: dict[str, str], count: int) -> int:
    from agent.service import insight, teaching

    queue: list[Article] = []
    answered: list[Article] = []
    skipped: set[str] = set()
    while len(answered) < count:
        queue = queue or [a for a in await insight.questions(account, ROUND + len(skipped)) if a.id not in skipped]
        if not queue:
            break
        article = queue[0]
        key = _ask(article, choices, f"{len(answered) + 1}/{count}")
        if key == "q":
            break
        if key == "s":
            skipped.add(queue.pop(0).id)
        elif key == "u" and answered:
            await teaching.undo(account)
            queue.insert(0, answered.pop())
        elif key != "u":
            typed = [input("Category: ")] if key == "/" else [choices[key]] if key in choices else []
            try:
                moved = await teaching.move(account, article.id, article.categories if key == "y" else typed)
            except (NotFound, InvalidInput) as error:
                print(printable(error))
                continue
            print(printable(f"→ {place(moved)}"))
            answered.append(queue.pop(0))
    return len(answered)


def _ask(article: "Article", choices: dict[str, str], progress: str) -> str:
    menu = "   ".join(f"{key} {name}" for key, name in choices.items())
    about = f"{wrapped(article.summary)}\n{article.feed} · now in {place(article)}"
    print(printable(f"\n[{progress}] {article.headline}\n{about}\n{menu}\n{HELP}"), flush=True)
    while True:
        key = typer.getchar().lower().replace("\r", "y") if sys.stdin.isatty() else sys.stdin.read(1).lower() or "q"
        if key in choices or key in ("y", "n", "/", "s", "u", "q"):
            return key
