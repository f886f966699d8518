"""Putting articles into a store the way they really arrive."""

from agent.demo.newspaper import CATEGORIES, serve_newspaper
from agent.service import categories, fetching, reading, subscriptions
from tests.support.publisher import item, rss


def story(number, title, body="", **more):
    return item(title, f"https://news.example/{number}", f"id-{number}", body or f"{title}.", **more)


async def follow(account, site, path, *items, sort=True):
    """Serve items at a path, subscribe if need be, and fetch. Returns the feed."""
    feed, _ = await subscriptions.add(account, site.serve(path, rss(*items, title=f"The {path[1:]} paper")))
    await fetching.fetch(account.service, sort=sort)
    return feed


async def read_newspaper(account):
    """Sort the demo's sample newspaper into its categories."""
    for name, about in CATEGORIES.items():
        await categories.add(account, name, about)
    async with serve_newspaper() as urls:
        for url in urls:
            await subscriptions.add(account, url)
        await fetching.fetch(account.service)


async def listed(account, name="all", **options):
    """A whole list, by title."""
    return {article.title: article for article in (await reading.page(account, name, limit=1000, **options)).articles}
