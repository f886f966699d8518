"""JSON Feed 1 and 1.1, and RSS spelt in JSON."""

import json
import re
from contextlib import suppress
from typing import Any

from agent.crawl import limits
from agent.crawl.clean import Draft, as_html, clean_all, one_line, title_text
from agent.crawl.feed import Feed, check_count, whole_number
from agent.crawl.limits import NotAFeed, Unreadable
from agent.crawl.links import web_link
from agent.entry import Enclosure

Fields = dict[str, Any]

_DECODER = json.JSONDecoder(strict=False)  # control characters inside strings are let through, and cleaned later
_ITEMS = re.compile(r'"items"\s*:\s*\[')
_SEPARATOR = re.compile(r"[\s,]*")


def read_json(text: str, address: str) -> Feed:
    """Read a feed from its opening brace on."""
    if text.count("{") + text.count("[") > limits.MAX_TAGS:
        raise Unreadable(f"The document has more than the limit of {limits.MAX_TAGS:,} objects and lists.")
    try:
        head = _load(text)
    except RecursionError:
        raise Unreadable(f"The document passes the limit of {limits.MAX_DEPTH} levels of nesting.") from None
    for channel in (channel for rss in _objects(head, "rss") for channel in _objects(rss, "channel")):
        head = channel | {
            "version": "jsonfeed",
            "items": _objects(channel, "item"),
            "home_page_url": channel.get("link"),
        }
    items = _objects(head, "items")
    named = "jsonfeed" in _text(head, "version")
    if not isinstance(head.get("items"), list) or not (named or any("url" in item for item in items)):
        raise NotAFeed("The document is JSON, but not a JSON Feed.")
    check_count(items)
    site_url = web_link(_text(head, "home_page_url"), address)
    author = one_line(_author(head))
    entries = clean_all((_draft(item, author), address or site_url) for item in items)
    return Feed(one_line(_text(head, "title")), site_url, entries)


def _load(text: str) -> Fields:
    """The whole object or, if it is damaged, the items before the damage."""
    with suppress(ValueError):
        return _DECODER.raw_decode(text)[0]
    head: Fields = {}
    items: list[object] = []
    if found := _ITEMS.search(text):
        with suppress(ValueError):
            head, end = _DECODER.decode(text[: found.end()] + "]}"), found.end()
            while len(items) <= limits.MAX_ENTRIES and (gap := _SEPARATOR.match(text, end)):
                item, end = _DECODER.raw_decode(text, gap.end())
                items.append(item)
    if not items:
        raise NotAFeed("The document is not valid JSON.")
    return head | {"items": items}


def _text(fields: Fields, *names: str) -> str:
    values = (fields.get(name) for name in names)
    return next((str(value) for value in values if isinstance(value, str | int | float) and value != ""), "")


def _objects(fields: Fields, name: str) -> list[Fields]:
    value = fields.get(name)
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _author(fields: Fields) -> str:
    people = _objects(fields, "authors") or _objects(fields, "author")
    return ", ".join(filter(None, (_text(person, "name") for person in people))) or _text(fields, "author")


def _draft(item: Fields, author: str) -> Draft:
    guid = _text(item, "id", "guid")
    return Draft(
        title=title_text(_text(item, "title"), escaped_twice=False),
        link=_text(item, "url", "external_url", "link") or (guid if guid.startswith(("http://", "https://")) else ""),
        guid=guid,
        html=_text(item, "content_html", "description") or as_html(_text(item, "content_text", "summary")),
        author=_author(item) or author,
        dates=(_text(item, "date_published", "pubDate"), _text(item, "date_modified")),
        image=_text(item, "image", "banner_image"),
        enclosures=[
            Enclosure(_text(each, "url"), _text(each, "mime_type"), whole_number(each.get("size_in_bytes")))
            for each in _objects(item, "attachments")
        ],
    )
