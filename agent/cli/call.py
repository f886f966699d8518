"""What every command shares: the common options, its settings, and how it prints."""

import asyncio
import inspect
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer

if TYPE_CHECKING:
    from agent.settings import Settings

Row = Mapping[str, Any]
Advance = Callable[[int, int], None]

_PANEL = "Common options"
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.", rich_help_panel=_PANEL)]
User = Annotated[str | None, typer.Option("--user", help="Whose feeds and categories.", rich_help_panel=_PANEL)]
Config = Annotated[Path | None, typer.Option("--config", help="A TOML settings file.", rich_help_panel=_PANEL)]
DataDir = Annotated[Path | None, typer.Option("--data-dir", help="Where the store is kept.", rich_help_panel=_PANEL)]

_UNITS = (("y", 365 * 86400), ("d", 86400), ("h", 3600), ("m", 60), ("s", 1))
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """Drop whatever a terminal would obey instead of show."""
    return _CONTROL.sub("", str(text))


class Call:
    """One run of a command."""

    def __init__(self, json: bool, flags: dict[str, Any]) -> None:
        self.json = json
        self.flags = flags

    @cached_property
    def settings(self) -> "Settings":
        from agent.settings import load_settings

        return load_settings(**self.flags)

    def rows(self, rows: Iterable[Row], columns: Sequence[str], empty: str = "") -> None:
        """Print whole rows as JSON, or the named columns as a table."""
        if self.json:
            for row in rows:
                _print_json(row)
        elif rows := list(rows):
            self.table(columns, [[row.get(column) for column in columns] for row in rows])
        elif empty:
            self.note(empty)

    def table(self, heads: Sequence[str], lines: Sequence[Sequence[Any]], title: str = "") -> None:
        """Print a table. A cell is always text, never markup."""
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=None, pad_edge=False, title=Text(printable(title)) if title else None, title_justify="left")
        for head in heads:
            table.add_column(Text(printable(head).replace("_", " ")), overflow="fold", no_wrap=head == "id")
        for line in lines:
            table.add_row(*(Text(_cell(value)) for value in line))
        console = Console(width=None if sys.stdout.isatty() else 1000)
        with console.capture() as captured:
            console.print(table)
        print("\n".join(line.rstrip() for line in captured.get().splitlines()))

    def done(self, message: str, row: Row) -> None:
        """Report one result: the row as JSON, or the message."""
        if self.json:
            _print_json(row)
        else:
            print(printable(message))

    def note(self, message: str) -> None:
        """Tell the person something, on standard error."""
        print(printable(message), file=sys.stderr)

    @contextmanager
    def progress(self, label: str) -> Iterator[Advance]:
        """Show a bar on a terminal's standard error. Call what this yields with (done, total)."""
        with self.progresses(label) as (advance,):
            yield advance

    @contextmanager
    def progresses(self, *labels: str) -> Iterator[list[Advance]]:
        """Several bars at once. The first shows from the start, and the others once they advance."""
        if not sys.stderr.isatty():
            yield [lambda done, total: None for _ in labels]
            return
        from rich.console import Console
        from rich.progress import Progress, TaskID

        def advance(task: TaskID, done: int, total: int) -> None:
            bars.update(task, completed=done, total=total, visible=True)

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
            yield [partial(advance, bars.add_task(each, total=None, visible=each == labels[0])) for each in labels]


def read_secret(prompt: str, twice: bool = False, from_stdin: bool = False) -> str:
    """Ask for a password, or read a line if nobody is there to ask. As an argument, other users could see it."""
    if from_stdin or not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt(prompt, hide_input=True, confirmation_prompt=twice, err=True))


def ago(moment: float | None, short: bool = False) -> str:
    if moment is None:
        return "never"
    seconds = max(0, time.time() - moment)
    unit, size = next(((unit, size) for unit, size in _UNITS if seconds >= size), _UNITS[-1])
    return f"{seconds // size:.0f}{unit}" + ("" if short else " ago")


def command(body: Callable[..., Any]) -> Callable[..., None]:
    """Turn `body(call, ...)`, plain or async, into a Typer command that also takes the common options."""

    def common(
        context: typer.Context, json: Json = False, user: User = None, config: Config = None, data_dir: DataDir = None
    ) -> Call:
        flags = {"user": user, "config": config, "data_dir": data_dir}
        return Call(json, (context.obj or {}) | {name: value for name, value in flags.items() if value is not None})

    shared = inspect.signature(common).parameters
    own = list(inspect.signature(body).parameters.values())[1:]

    @wraps(body)
    def run(**values: Any) -> None:
        result = body(common(**{name: values.pop(name) for name in shared}), **values)
        if inspect.iscoroutine(result):
            asyncio.run(result)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in [*own, *shared.values()]]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _print_json(row: Row) -> None:
    line = orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    print(re.sub("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]", lambda found: f"\\u{ord(found[0]):04x}", line))


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return f"{value:.2f}"
    return "" if value is None else " ".join(printable(value).split())
