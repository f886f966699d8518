"""`feed preview`: what would be stored from a feed or page, with no store."""

import os
import re
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from agent.cli.call import Call, Row
from agent.entry import Entry
from agent.errors import InvalidInput

Place = Annotated[str, typer.Argument(metavar="FILE_OR_URL", help="A saved feed or page, or any address.")]
BaseUrl = Annotated[str, typer.Option("--base-url", help="The address that a file came from, for its relative links.")]
AsPage = Annotated[bool, typer.Option("--as-page", help="Read the page's links even if it advertises a feed.")]
Selector = Annotated[str, typer.Option("--selector", help="A CSS selector for the article links of a page.")]
FullText = Annotated[bool, typer.Option("--full-text", help="Fetch each article's page for its whole text.")]

_FILE_NAME = re.compile(r"[./~].*|[^/:]*\.(?:xml|rss|atom|rdf|json|html?|opml)", re.IGNORECASE)
_NEEDS_BASE = "If links are missing, give the address that the file came from with --base-url."
_EXCERPT = 80


async def preview(
    call: Call,
    place: Place,
    base_url: BaseUrl = "",
    as_page: AsPage = False,
    selector: Selector = "",
    full_text: FullText = False,
) -> None:
    """Show what would be stored from a feed or page, without subscribing. A file makes no request."""
    if _is_file(place):
        if full_text:
            raise InvalidInput("--full-text needs an address: previewing a file makes no request.")
        entries = _from_file(call, Path(place).expanduser(), base_url, as_page, selector)
    else:
        entries = await _from_web(call, place, as_page, selector, full_text)
    rows = [_row(entry, whole=call.json) for entry in entries]
    call.rows(rows, ["published", "title", "url", "text"], empty="The feed is valid, and has no entries just now.")


def _is_file(place: str) -> bool:
    if "://" in place or place.startswith("//"):
        return False
    return bool(_FILE_NAME.fullmatch(place)) or os.path.isfile(place)  # noqa: PTH113 (it never raises)


def _from_file(call: Call, path: Path, base_url: str, as_page: bool, selector: str) -> list[Entry]:
    from agent.crawl import limits
    from agent.crawl.advertised import advertised_feeds
    from agent.crawl.identity import distinct
    from agent.crawl.markup import page_tree
    from agent.crawl.pages import is_page, read_page
    from agent.crawl.parse import parse_feed
    from agent.crawl.source import parse_address

    address = parse_address(base_url).url if base_url else ""
    try:
        with path.open("rb") as file:
            data = file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > limits.MAX_BYTES:
        raise InvalidInput(f"{path} is larger than the size limit of {limits.MAX_BYTES // limits.MEBIBYTE} MiB.")
    try:
        entries = distinct(parse_feed(data, address).entries)
    except limits.NotAFeed:
        if not is_page(data):
            raise
    else:
        if not address and not all(entry.url for entry in entries):
            call.note(_NEEDS_BASE)
        return entries
    if not (as_page or selector) and (feeds := advertised_feeds(page_tree(data), address)):
        call.note(f"This page advertises a feed, which `feed add` would use instead of its links: {feeds[0]}")
    if not address:
        call.note(_NEEDS_BASE)
    return read_page(data, address, selector=selector).entries


async def _from_web(call: Call, place: str, as_page: bool, selector: str, full_text: bool) -> list[Entry]:
    from agent.crawl.crawler import Crawler
    from agent.crawl.source import parse_address

    source = replace(parse_address(place), selector=selector, full_text=full_text)
    async with Crawler(call.settings) as crawler:
        with call.progress("Fetching"):
            found = await crawler.preview(source, as_page)
    kind = "the links of a page" if found.source.kind == "page" else "a feed"
    call.note(f"{found.title or 'Untitled'}: {kind} at {found.source.url.partition('?')[0]}")
    return found.entries


def _row(entry: Entry, whole: bool) -> Row:
    date = None if entry.published is None else datetime.fromtimestamp(entry.published, UTC)
    text = entry.text if whole or len(entry.text) <= _EXCERPT else entry.text[:_EXCERPT] + "…"
    return asdict(entry) | {"published": date and date.strftime("%Y-%m-%dT%H:%M:%SZ"), "text": text}
