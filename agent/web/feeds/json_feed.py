"""JSON Feed 1.1."""

from collections.abc import Sequence
from typing import Any

import orjson

from agent.service.publishing import Edition
from agent.service.views import Article, iso
from agent.web.feeds.entries import address, byline, contents, entry_id

MEDIA_TYPE = "application/feed+json"


def document(feed: Edition, articles: Sequence[Article], own_url: str, page_url: str) -> bytes:
    heading = {
        "version": "https://jsonfeed.org/version/1.1",
        "title": feed.name,
        "description": feed.about,
        "home_page_url": page_url,
        "feed_url": own_url,
    }
    pairs = zip(articles, contents(articles, feed.base_url), strict=True)
    return orjson.dumps(_given(heading) | {"items": [_item(*pair, feed.base_url) for pair in pairs]})


def _item(article: Article, content: str, base_url: str) -> dict[str, Any]:
    author = byline(article)
    files = [
        _given({"url": file.url, "mime_type": file.type or "application/octet-stream", "size_in_bytes": file.length})
        for file in article.enclosures
    ]
    return _given(
        {
            "id": entry_id(article),
            "url": address(article, base_url),
            "title": article.headline,
            "content_html": content,
            "image": article.image,
            "date_published": iso(article.time),
            "authors": author and [{"name": author}],
            "attachments": files,
        }
    )


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
