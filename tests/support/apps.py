"""Being a feed app: a client of the real server, and a way to file articles as a model would."""

from dataclasses import dataclass
from urllib.parse import urlencode

import aiohttp
import orjson
import pytest
from lxml import etree
from multidict import CIMultiDictProxy
from yarl import URL

from agent.entry import Entry
from agent.service import access, categories
from agent.store import bodies, feeds, jobs, models
from agent.store.records import Subscription
from agent.web.server import serving

ATOM = {"a": "http://www.w3.org/2005/Atom"}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
STATE = "user/-/state/com.google/"
READ, STARRED = f"{STATE}read", f"{STATE}starred"
HOSTILE = """<script>alert("x")</script> & ]]> 'q' \U0001f600"""


@dataclass
class Reply:
    status: int
    headers: CIMultiDictProxy
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return orjson.loads(self.body)

    @property
    def xml(self):
        return etree.fromstring(self.body)

    @property
    def titles(self):
        assert self.status == 200, self.text
        return self.xml.xpath("a:entry/a:title/text()", namespaces=ATOM)


class Client:
    def __init__(self, session, url):
        self.session, self.url = session, url

    async def __call__(self, address, method="GET", **options):
        url = URL(self.url + address if address.startswith("/") else address, encoded=True)
        async with self.session.request(method, url, **options) as response:
            return Reply(response.status, response.headers, await response.read())


@pytest.fixture
async def http(service):
    async with serving(service) as url, aiohttp.ClientSession() as session:
        yield Client(session, url)


class Desk:
    """Stores articles through the store's own scripts, and files them where a test says that the model would."""

    def __init__(self, account):
        self.account, self.db, self.feed = account, account.db, None

    async def categories(self, *names):
        return [await categories.add(self.account, name) for name in names]

    async def arrive(self, *entries, into=None, dated=1_700_000_000):
        """Each entry is an Entry or a title. Returns their ids."""
        entries = [_entry(each) if isinstance(each, str) else each for each in entries]
        lease = await self._lease()
        ids = await feeds.claim(self.db, self.feed, lease.token, [[] for _ in entries])
        await self._record(lease, [{"id": id, "time": dated + id, "new": True} for id in ids], entries)
        if into:
            await self.file(ids, into)
        return [str(id) for id in ids]

    async def edit(self, article, entry):
        await self._record(await self._lease(), [{"id": int(article), "time": 0, "new": False}], [entry])

    async def file(self, ids, *names):
        profile = await self.account.profile()
        shelves = [categories.shelf_id(profile, name) for name in names]
        await models.file(self.db, self.account.id, profile.revision, {int(id): shelves for id in ids}, None)

    async def keys(self):
        """The user's keys that record what apps were sent."""
        found = [key.decode() async for key in self.db.redis.scan_iter(self.db.key.owned(self.account.id), 10_000)]
        names = {key.split(":", 3)[3] for key in found}
        return {name for name in names if name.startswith(("outbox", "sent", "sync", "items", "stream"))}

    async def _lease(self):
        if not self.feed:
            source = {"url": f"http://127.0.0.1:1/{self.account.id}", "kind": "feed", "headers": []}
            wanted = feeds.Wanted(source["url"], source, Subscription("The Gazette"))
            [(self.feed, _)] = await feeds.subscribe(self.db, self.account.id, [wanted])
        return await jobs.take(self.db, await self.account.service.presence(), jobs.POLL, subjects=[self.feed])

    async def _record(self, lease, items, entries):
        harvest = feeds.Harvest(items, list(map(bodies.pack, entries)), {}, b"")
        await feeds.record_poll(self.db, self.feed, lease.token, {}, failing=False, again=None, harvest=harvest)


@pytest.fixture
def desk(account):
    return Desk(account)


class ReaderApp:
    """A client of the Google Reader API. A list is a repeated parameter."""

    def __init__(self, http, token, root=""):
        self.http, self.token, self.root = http, token, root
        self.headers = {"Authorization": f"GoogleLogin auth={token}"}

    async def get(self, path, **query):
        return await self.http(f"{self.root}/reader/api/0/{path}?{urlencode(query, True)}", headers=self.headers)

    async def post(self, path, **form):
        address, body = f"{self.root}/reader/api/0/{path}", urlencode(form, True).encode()
        return await self.http(address, "POST", data=body, headers=self.headers | FORM)

    async def change(self, path, **form):
        reply = await self.post(path, **form)
        assert (reply.status, reply.text) == (200, "OK")

    async def ids(self, **query):
        return [each["id"] for each in (await self.get("stream/items/ids", **{"n": 10_000} | query)).json["itemRefs"]]

    async def items(self, **query):
        return (await self.get("stream/contents", **{"n": 1000} | query)).json["items"]

    async def titles(self, **query):
        return [item["title"] for item in await self.items(**query)]

    async def feeds(self):
        return {each["title"]: each["id"] for each in (await self.get("subscription/list")).json["subscriptions"]}


@pytest.fixture
async def app(http, account):
    return ReaderApp(http, await access.add_token(account, access.APP_LABEL))


def _entry(title):
    return Entry(title, f"https://news.example/{title.replace(' ', '-')}", f"On {title}.", f"<p>On {title}.</p>")
