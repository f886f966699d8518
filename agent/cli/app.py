"""The table of commands, and the one place where errors become messages and exit codes."""

import atexit
import gc
import io
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from agent.cli import (
    backup,
    categories,
    classify,
    evaluate,
    feeds,
    group,
    preview,
    rank,
    reading,
    review,
    rules,
    running,
    status,
    teaching,
    tokens,
    users,
    why,
)
from agent.cli.call import Config, DataDir, User, command, printable
from agent.errors import NewsieveError
from classifiers.errors import ClassifierError

Body = Callable[..., Any]

COMMANDS: dict[str, list[Body]] = {
    "Run": [running.run, running.demo, running.fetch, status.status, users.link, running.worker, running.setup],
    "Read": [reading.list_, reading.search, reading.show, reading.open_, reading.read, reading.star],
    "Teach": [teaching.move, teaching.reject, teaching.like, teaching.dislike, teaching.undo, review.review, why.why],
    "Back up": list[Body]([backup.backup, backup.restore]),
    "Work on files, with no store": [classify.classify, rank.rank, group.group, evaluate.evaluate],
}
GROUPS: dict[tuple[str, str], list[Body]] = {
    ("feed", "Subscribe to feeds, sites and pages."): [
        feeds.add,
        feeds.list_,
        feeds.edit,
        feeds.remove,
        feeds.import_,
        feeds.export,
        feeds.starter,
        preview.preview,
    ],
    ("category", "Name the categories that your news is sorted into."): [
        categories.add,
        categories.list_,
        categories.rename,
        categories.describe,
        categories.remove,
        categories.rotate,
    ],
    ("rule", "Mute or force articles by word, feed or author."): [rules.add, rules.list_, rules.preview, rules.remove],
    ("user", "Manage users and their passwords."): [users.add, users.list_, users.remove, users.password],
    ("token", "Manage tokens for the JSON API."): [tokens.add, tokens.list_, tokens.revoke],
}


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"newsieve {version('newsieve')}")
        raise typer.Exit


def _root(
    context: typer.Context,
    user: User = None,
    config: Config = None,
    data_dir: DataDir = None,
    version: Annotated[bool, typer.Option("--version", callback=_version, is_eager=True, help="Print it.")] = False,
) -> None:
    """Sort your news into categories that you name, on your own machine. Start with: newsieve demo"""
    context.obj = {"user": user, "config": config, "data_dir": data_dir}


def build() -> typer.Typer:
    short_help = {"help_option_names": ["--help", "-h"]}
    app = typer.Typer(callback=_root, no_args_is_help=True, pretty_exceptions_enable=False, context_settings=short_help)
    for panel, bodies in COMMANDS.items():
        for body in bodies:
            app.command(body.__name__.rstrip("_"), rich_help_panel=panel)(command(body))
    for (name, summary), bodies in GROUPS.items():
        family = typer.Typer(no_args_is_help=True, help=summary)
        for body in bodies:
            family.command(body.__name__.rstrip("_"))(command(body))
        app.add_typer(family, name=name, rich_help_panel="Set up")
    return app


def _tune_interpreter() -> None:
    gc.set_threshold(20_000)  # collecting while modules load would take a third of a short command's time
    atexit.register(gc.freeze)  # and collecting them all at the end, a tenth
    sys.setswitchinterval(0.001)  # the encoder's threads and the event loop need the lock often, and briefly


def main() -> None:
    _tune_interpreter()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # JSON is UTF-8 whatever the locale says
    try:
        build()(prog_name="newsieve")
    except (NewsieveError, ClassifierError) as error:
        sys.exit(f"newsieve: {printable(error)}")
