"""The `status` command."""

from typing import TYPE_CHECKING

from agent.cli import connect
from agent.cli.call import Call, ago
from agent.plurals import counted

if TYPE_CHECKING:
    from agent.service.status import Status, StoreStatus

LATE_SECONDS = 60


async def status(call: Call) -> None:
    """Show health and counts: backlog, failing feeds, last retrain and memory."""
    from agent.service import status as health

    async with connect.account(call) as account:
        mine, store = await health.of(account), await health.of_store(account.service)
    problems = [*store.problems, *mine.problems]
    lines = [*_lines(mine, store), *(("Problem", each) for each in problems), *(("Advice", a) for a in store.advice)]
    own = {f"user_{name}": getattr(mine, name) for name in ("articles", "feeds", "failing_feeds")}
    text = "\n".join(f"{name:14}{value}" for name, value in lines)
    call.done(text, mine.row() | own | store.row() | {"problems": problems})


def _lines(mine: "Status", store: "StoreStatus") -> list[tuple[str, str]]:
    failing = f", {store.failing_feeds:,} failing (see: newsieve feed list --failing)" if store.failing_feeds else ""
    late = max(queue.late_seconds for queue in store.jobs.values())
    behind = f", {late / 60:,.0f} min behind" if mine.workers and late > LATE_SECONDS else ""
    total = store.redis_resident_bytes + sum(process.resident_bytes for process in store.processes)
    categories = counted(mine.categories, "category", "categories")
    return [
        ("Daemon", _running(mine, store)),
        ("Store", store.place),
        ("Feeds", f"{store.feeds:,}{failing}"),
        ("Articles", f"{store.articles:,}"),
        ("Backlog", f"{counted(store.jobs['poll'].due, 'poll')}, {counted(mine.backlog, 'article')} to sort{behind}"),
        ("User", f"{mine.user}: {categories}, {mine.unread:,} unread, {counted(mine.feedback, 'piece')} of feedback"),
        ("Last retrain", ago(mine.last_retrain)),
        ("Encoder", mine.encoder + (" (not available)" if mine.encoder_error else "")),
        ("Memory", f"{_megabytes(total)} in all"),
        ("", f"{_megabytes(store.redis_resident_bytes)} Redis, with {_megabytes(store.redis_bytes)} of data"),
        *(("", f"{_megabytes(p.resident_bytes)} {p.role} {p.pid} on {p.host}") for p in store.processes),
    ]


def _running(mine: "Status", store: "StoreStatus") -> str:
    if not mine.workers:
        return "not running (start it with: newsieve run)"
    workers = sum(process.role == "worker" for process in store.processes)
    if workers == mine.workers:
        return f"not running, but {counted(workers, 'worker is', 'workers are')}"
    return f"running at {mine.url}" + (f", with {counted(workers, 'worker')}" if workers else "")


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"
