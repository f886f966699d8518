"""Each category as an Atom feed and a JSON Feed, at a secret address."""

import asyncio

from aiohttp import ETag, web

from agent.errors import NotFound
from agent.service import access, publishing
from agent.service.context import Account
from agent.service.views import Article
from agent.web.feeds import atom, json_feed
from agent.web.feeds.entries import entry_id, permanent_id
from agent.web.feeds.replies import reply
from agent.web.guard import guarded, service_of

routes = web.RouteTableDef()

SHELF = web.RequestKey("shelf", str)


async def _feed_token(request: web.Request) -> Account:
    if not (found := await access.by_feed_token(service_of(request), request.match_info["token"])):
        raise NotFound("There is no feed at this address. It may have been replaced; see: newsieve category list")
    account, request[SHELF] = found
    return account


@routes.get("/feeds/{token}.atom")
@routes.get("/feeds/{token}.json")
@guarded(_feed_token)
async def category_feed(request: web.Request, account: Account) -> web.Response:
    feed = await publishing.edition(account, request[SHELF], send=request.method == "GET")
    extension = request.path.rpartition(".")[2]
    version = f"{feed.version}-{extension}"
    if any(tag.value in (version, "*") for tag in request.if_none_match or ()):
        response = web.Response(status=304, headers={"Vary": "Accept-Encoding"})
    else:
        own_url = f"{feed.base_url}/feeds/{request.match_info['token']}.{extension}"
        write, media_type = (
            (_atom, atom.MEDIA_TYPE) if extension == "atom" else (json_feed.document, json_feed.MEDIA_TYPE)
        )
        articles = await publishing.entries(account, feed)
        body = await asyncio.to_thread(write, feed, articles, own_url, f"{feed.base_url}/")
        response = await reply(request, body, media_type)
    response.etag = ETag(version, is_weak=True)
    response.headers["Cache-Control"] = "private, no-cache"
    return response


def _atom(feed: publishing.Edition, articles: list[Article], own_url: str, page_url: str) -> bytes:
    heading = [
        atom.element("id", permanent_id("feed", own_url.rpartition("/")[2])),
        atom.element("title", feed.name, type="text"),
        atom.element("subtitle", feed.about, type="text") if feed.about else "",
        atom.element("link", rel="self", type=atom.MEDIA_TYPE, href=own_url),
        atom.element("link", rel="alternate", type="text/html", href=page_url),
    ]
    identities = (atom.element("id", entry_id(each)) for each in articles)
    return atom.document(heading, feed.updated, articles, identities, feed.base_url)
