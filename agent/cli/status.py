"""The `status` command."""

from agent.cli import connect
from agent.cli.call import Call, ago, counted


async def status(call: Call) -> None:
    """Show health and counts."""
    from agent.service import status as health

    async with connect.account(call) as account:
        mine, store = await health.of(account), await health.of_store(account.service)
    problems = [*store.problems, *mine.problems]
    own = {f"user_{name}": getattr(mine, name) for name in ("articles", "feeds", "failing_feeds")}
    failing = f", {store.failing_feeds} failing (see: newsieve feed list --failing)" if store.failing_feeds else ""
    lines = {
        "Daemon": f"{counted(mine.workers, 'process', 'processes')}, {mine.url}" if mine.workers else "not running",
        "Store": f"{store.place}, {store.redis_bytes / 1e6:,.0f} MB in memory",
        "Feeds": f"{store.feeds:,}{failing}",
        "Articles": f"{store.articles:,}",
        "Backlog": f"{counted(store.due_polls, 'poll')}, {counted(mine.backlog, 'article')} to sort",
        "User": f"{mine.user}: {counted(mine.categories, 'category', 'categories')}, {mine.unread:,} unread, "
        f"{counted(mine.feedback, 'piece')} of feedback",
        "Last retrain": ago(mine.last_retrain),
        "Encoder": mine.encoder + (" (not available)" if mine.encoder_error else ""),
    }
    text = [f"{name:14}{value}" for name, value in lines.items()] + [f"{'Problem':14}{each}" for each in problems]
    call.done("\n".join(text), mine.row() | own | store.row() | {"problems": problems})
