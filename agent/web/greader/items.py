"""Listing items, fetching them, and marking them."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace

from aiohttp import web

from agent.errors import InvalidInput
from agent.service import syncing
from agent.service.context import Account
from agent.service.syncing import Item
from agent.web.feeds import atom
from agent.web.feeds.entries import address, byline, contents, permanent_id
from agent.web.feeds.replies import reply
from agent.web.greader import names
from agent.web.greader.names import LABEL, MICROSECONDS, READING_LIST, STATE
from agent.web.greader.protocol import Answer, Parameters, endpoint

USUAL_COUNT, MOST_IDS, MOST_CONTENTS = 20, 50_000, 1000
TEXT_BUDGET = 64_000_000  # characters; an app fetches an item once, so only a huge reply gets summaries
STATE_SCHEME = "http://www.google.com/reader/"


@endpoint("api/0/stream/items/ids")
async def item_ids(request: web.Request, account: Account, given: Parameters) -> Answer:
    ids, continuation = await _page(request, account, given, MOST_IDS)
    return {"itemRefs": [{"id": str(each)} for each in ids], **continuation}


@endpoint("api/0/stream/items/contents")
async def item_contents(request: web.Request, account: Account, given: Parameters) -> Answer:
    return await _contents(account, READING_LIST, names.item_ids(given))


@endpoint("api/0/stream/contents", "api/0/stream/contents/{stream:.*}")
async def stream_contents(request: web.Request, account: Account, given: Parameters) -> Answer:
    ids, continuation = await _page(request, account, given, MOST_CONTENTS)
    return await _contents(account, _stream(request, given), ids) | continuation


@endpoint("atom/{stream:.*}")
async def stream_atom(request: web.Request, account: Account, given: Parameters) -> Answer:
    stream, base_url = _stream(request, given), await account.service.base_url()
    ids, continuation = await _page(request, account, given, MOST_CONTENTS)
    items = await syncing.items(account, ids)
    titles = {names.feed_id(origin): origin.name for origin in await syncing.origins(account)}
    heading = [
        atom.element("id", permanent_id("stream", account.id, stream)),
        atom.element("title", titles.get(stream) or stream.rpartition("/")[2], type="text"),
        atom.element("link", rel="alternate", type="text/html", href=f"{base_url}/"),
        *(atom.element("continuation", last, xmlns=f"{STATE_SCHEME}atom/") for last in continuation.values()),
    ]
    articles = [item.article for item in items]
    body = await asyncio.to_thread(atom.document, heading, time.time(), articles, map(_identity, items), base_url)
    return await reply(request, body, atom.MEDIA_TYPE)


@endpoint("api/0/edit-tag", changes=True)
async def edit_tag(request: web.Request, account: Account, given: Parameters) -> Answer:
    if not (ids := names.item_ids(given)):
        raise InvalidInput("The parameter i is missing.")
    added, removed = ([names.regular(tag) for tag in given.getall(name, ())] for name in "ar")
    if f"{STATE}read" in added:
        await syncing.mark(account, ids, True)
    elif f"{STATE}read" in removed or f"{STATE}kept-unread" in added:
        await syncing.mark(account, ids, False)
    if f"{STATE}starred" in added + removed:
        await syncing.star(account, ids, f"{STATE}starred" in added)
    if names.labels(added + removed):
        await syncing.label(account, ids, names.labels(added), names.labels(removed))
    return "OK"


@endpoint("api/0/mark-all-as-read", changes=True)
async def mark_all_as_read(request: web.Request, account: Account, given: Parameters) -> Answer:
    wanted = names.stream_selection(given.get("s", ""), await syncing.origins(account))
    await syncing.mark_all(account, replace(wanted, highest=names.span(given, "ts")[1]))
    return "OK"


def _stream(request: web.Request, given: Parameters) -> str:
    return names.regular(request.match_info.get("stream") or given.get("s") or READING_LIST)


async def _page(
    request: web.Request, account: Account, given: Parameters, most: int
) -> tuple[list[int], dict[str, str]]:
    """The ids asked for, and a field with the continuation unless they are the last."""
    wanted = names.selection(_stream(request, given), given, await syncing.origins(account))
    count = names.number(given, "n") or USUAL_COUNT
    ids, more = await syncing.ids(account, wanted, count if 0 < count < most else most)
    return ids, {"continuation": str(ids[-1])} if more else {}


async def _contents(account: Account, stream: str, ids: Sequence[int]) -> dict[str, object]:
    items, base_url = await syncing.items(account, ids), await account.service.base_url()
    texts = contents([item.article for item in items], base_url, TEXT_BUDGET)
    described = [_item(item, text, base_url) for item, text in zip(items, texts, strict=True)]
    return {"id": stream, "direction": "ltr", "updated": int(time.time()), "items": described}


def _item(item: Item, content: str, base_url: str) -> dict[str, object]:
    article, link = item.article, address(item.article, base_url)
    tags = {f"{STATE}read": item.read, f"{STATE}starred": item.starred, LABEL + item.origin.folder: item.origin.folder}
    return {
        "id": names.long_id(item.id),
        "crawlTimeMsec": str(item.id * MICROSECONDS // 1000),
        "timestampUsec": str(item.id * MICROSECONDS),
        "published": int(article.time),
        "updated": int(article.time),
        "title": article.headline,
        "author": byline(article),
        "summary": {"direction": "ltr", "content": content},
        "categories": [READING_LIST, *(tag for tag, applies in tags.items() if applies)],
        "origin": {"streamId": names.feed_id(item.origin), "title": item.origin.name, "htmlUrl": f"{base_url}/"},
        "alternate": [{"href": link, "type": "text/html"}],
        "canonical": [{"href": link}],
        "enclosure": [
            {"href": file.url, "url": file.url, "type": file.type, "length": file.length} for file in article.enclosures
        ],
    }


def _identity(item: Item) -> str:
    """Newsboat takes an entry's read mark from these labels."""
    states = ["read" if item.read else "fresh", *(["starred"] if item.starred else [])]
    tags = (atom.element("category", term=STATE + state, scheme=STATE_SCHEME, label=state) for state in states)
    return atom.element("id", names.long_id(item.id)) + "".join(tags)
