"""What an article looks like in a feed app, whichever way it gets there."""

import uuid
from collections.abc import Iterator, Sequence
from html import escape

from agent.service.views import Article

TEXT_BUDGET = 6_000_000  # characters of a reply; Miniflux, for one, refuses a feed past 15 MB
LESSONS = {"wrong": "wrong category", "more": "more like this", "less": "less like this"}

_NAMESPACE = uuid.UUID("5d0c3f4e-8a57-4c0b-9a2e-7b1f6e3d9c48")


def permanent_id(*parts: object) -> str:
    return uuid.uuid5(_NAMESPACE, "/".join(map(str, parts))).urn


def entry_id(article: Article) -> str:
    """The same in every feed. The time of arrival tells it from another store's article with that number."""
    return permanent_id("article", article.id, int(article.seen))


def byline(article: Article) -> str:
    """An app shows the category where it would show the source, so the source stands as the author."""
    if article.feed and article.author and article.author != article.feed:
        return f"{article.feed} · {article.author}"
    return article.feed or article.author


def contents(articles: Sequence[Article], base_url: str, budget: int | None = None) -> Iterator[str]:
    """Each article's HTML, ending with the links that teach.

    The budget goes first to the latest arrivals, which an app is least likely to have. The rest get a summary.
    """
    left, base, whole = budget or TEXT_BUDGET, escape(base_url), set()
    for article in sorted(articles, key=lambda article: article.seen, reverse=True):
        if len(article.html) <= left:
            left -= len(article.html)
            whole.add(article.id)
    for article in articles:
        html = article.html
        if article.id not in whole:
            html = f'<p>{escape(article.summary)} <a href="{base}/articles/{article.id}">Read it all</a></p>'
        links = " · ".join(f'<a href="{base}/teach/{article.id}/{path}">{text}</a>' for path, text in LESSONS.items())
        yield f"{html}\n<hr>\n<p>{links}</p>"


def address(article: Article, base_url: str) -> str:
    """Where the whole article is: at its publisher's, if it has a link."""
    return article.url or f"{base_url}/articles/{article.id}"
