"""Walking the whole route table, so that a route added tomorrow is covered without a new test."""

import re
from dataclasses import dataclass

import pytest
from aiohttp import web

from agent.service import access, categories, reading, rules, teaching, users
from agent.web import app as application
from agent.web import guard, reader
from tests.support.news import follow, story
from tests.support.reader import visiting

SECRET = "Confidential"
OPEN = {"/healthz", "/sign-in", "/static/{version}/{name}"}
APP_SIGN_IN = {"/accounts/ClientLogin", "/api/greader.php/accounts/ClientLogin"}
CHOICES = {"mark": "read", "star": "star", "lesson": "wrong", "opinion": "like", "version": "0"}


def filled(pattern, value):
    return re.sub(r"{(\w+)}", lambda found: CHOICES.get(found[1], value), pattern)


@dataclass
class Victim:
    account: object
    article: str
    feed: str
    category: str
    rule: str
    token: str

    def addresses(self, pattern):
        """The pattern filled in with each of the victim's ids and names in turn."""
        values = [self.article, self.feed, self.category, self.rule, self.token, "Hobby", "all"]
        values += [f"feed/{self.category}", f"user/{self.account.id}/state/com.google/reading-list"]
        return sorted({filled(pattern, value) for value in values})

    @property
    def fields(self):
        """Every parameter, in any of the interfaces, that names something."""
        mine = dict.fromkeys(("i", "articles", "with", "queue"), self.article)
        mine |= dict.fromkeys(("to", "from"), self.category) | {"s": f"feed/{self.category}", "category": "Hobby"}
        return mine | {"q": "harbour", "field": "word", "value": "harbour", "seen_by": "9e9", "user": "me"}

    async def everything(self):
        db = self.account.db
        keys = [db.key.user(self.account.id), *[k async for k in db.redis.scan_iter(db.key.owned(self.account.id))]]
        return {key: await db.redis.dump(key) for key in keys}


@pytest.fixture
async def victim(account, site):
    shelf = await categories.add(account, "Hobby", SECRET)
    feed = await follow(account, site, f"/{SECRET}", story(1, f"{SECRET} harbour plan"), story(2, f"{SECRET} too"))
    article = (await reading.page(account)).articles[0]
    await teaching.move(account, article.id, ["Hobby"])
    await reading.star(account, article.id)
    rule = await rules.add(account, "author", SECRET)
    await access.add_token(account, SECRET)
    [token] = await access.tokens(account)
    return Victim(account, article.id, str(feed.id), shelf.id, str(rule.id), token.id)


def table(service):
    routes = application.create_app(service).router.routes()
    return [(route.method, route.resource.canonical, guard.guard_of(route.handler)) for route in routes]


async def send(visitor, method, address, **options):
    async with visitor.session.request(method, visitor.url + address, allow_redirects=False, **options) as response:
        return response, await response.text()


async def test_nothing_answers_without_credentials(service, victim, stranger):
    routes, before = table(service), await victim.everything()
    assert len(routes) > 200
    assert {path for _, path, kind in routes if kind == "public"} == OPEN | APP_SIGN_IN
    forged = {"Accept": "*/*", "Authorization": "Bearer 00", "X-Forwarded-For": "127.0.0.1", "X-Remote-User": "me"}
    for method, pattern, kind in routes:
        for headers in ({}, forged) if pattern not in OPEN else ():
            address = filled(pattern, victim.article)
            response, text = await send(stranger, method, address, params=victim.fields, headers=headers)
            if kind == "signed_in" and not headers:
                assert (response.status, response.headers["Location"][:8]) == (303, "/sign-in"), (method, pattern)
            else:
                assert response.status in ((401, 404) if pattern.startswith("/feeds/") else (401,)), (method, pattern)
            assert SECRET not in text
            assert response.headers["Referrer-Policy"] == "no-referrer"
            assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert await victim.everything() == before


async def test_another_user_sees_and_changes_nothing(service, victim, url):
    other, before = await users.add(service, "other"), await victim.everything()
    token, app_token = await access.add_token(other, "script"), await access.add_token(other, access.APP_LABEL)
    bodies = [
        {"ids": [victim.article]},
        {"categories": []},
        {"category": "Hobby"},
        {"about": "x"},
        {"title": "x"},
        None,
    ]
    async with visiting(url, other) as intruder:
        csrf = (await intruder.open("/settings/account")).csrf
        for method, pattern, kind in sorted(table(service), key=lambda route: route[1] == "/sign-out"):
            if method == "HEAD" or kind == "public":
                continue
            headers = {"Authorization": f"Bearer {token}" if kind == "bearer" else f"GoogleLogin auth={app_token}"}
            if kind == "bearer":
                query = {"/api/v1/search": {"q": "harbour"}, "/api/v1/rule-preview": {"field": "word", "value": "plan"}}
                sent = [{"json": body, "params": query.get(pattern)} for body in bodies[-1 if method == "GET" else 0 :]]
            else:
                sent = [{"params": victim.fields} if method == "GET" else {"data": victim.fields | {"csrf": csrf}}]
            for address in victim.addresses(pattern):
                for options in sent:
                    response, text = await send(intruder, method, address, headers=headers, **options)
                    assert SECRET not in text, (method, address)
                    assert response.status < 500, (method, address)
                    assert response.status != 401 or pattern.startswith("/feeds/"), (method, address)
                    if re.search("{(article|feed|rule|token|id)}", pattern):
                        assert response.status in (400, 401, 404, 405), (method, address)
    assert await victim.everything() == before
    assert (await reading.page(other)).articles == []


async def test_every_browser_form_needs_its_token(service, victim, visitor):
    before = await victim.everything()
    csrf = (await visitor.open("/settings/account")).csrf
    attempts = [({}, {}), ({"csrf": "0" * 32}, {}), ({"csrf": csrf}, {"Sec-Fetch-Site": "cross-site"})]
    for method, pattern, kind in table(service):
        for fields, headers in attempts if (method, kind) == ("POST", "signed_in") else ():
            address = filled(pattern, victim.article)
            response, _ = await send(visitor, method, address, data=victim.fields | fields, headers=headers)
            assert response.status == 403, pattern
    assert await victim.everything() == before


async def test_a_session_opens_no_api_and_a_token_no_page(account, visitor, stranger):
    assert (await visitor.open("/api/v1/status")).status == 401
    assert (await visitor.open("/reader/api/0/user-info")).status == 401
    headers = {"Authorization": f"Bearer {await access.add_token(account, 'script')}"}
    assert (await stranger.open("/settings/account", headers=headers)).url.path == "/sign-in"


async def test_a_route_with_no_guard_stops_the_server(service, monkeypatch):
    async def forgotten(request):
        return web.Response()

    monkeypatch.setattr(reader, "routes", [web.get("/forgotten", forgotten)])
    with pytest.raises(TypeError, match="has no guard"):
        application.create_app(service)
    with pytest.raises(TypeError, match="two guards"):
        guard.public(guard.bearer(forgotten))
