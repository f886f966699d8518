"""Listening, proxies, limits, errors and logs."""

import asyncio
import logging
from unittest.mock import Mock

import pytest
from aiohttp.test_utils import make_mocked_request

from agent.errors import NewsieveError
from agent.service import access, categories, overview
from agent.service.context import open_service
from agent.settings import Settings
from agent.web import guard, site
from agent.web.server import serving
from tests.support.processes import redis_server
from tests.support.reader import visiting


def request_from(peer, headers, **settings):
    transport = Mock(get_extra_info={"peername": (peer, 1), "sslcontext": None}.get)
    app = {site.SERVICE: Mock(settings=Settings(**settings))}
    return make_mocked_request("GET", "/", headers, app=app, transport=transport)


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.1", "198.51.100.1", "192.0.2.1"),
        ("10.0.0.1", "203.0.113.9, 198.51.100.1, 10.0.0.2", "198.51.100.1"),
        ("::ffff:10.0.0.1", "198.51.100.1", "198.51.100.1"),
        ("10.0.0.1", "198.51.100.1, nonsense", "10.0.0.1"),
        ("10.0.0.1", "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::/64"),
        ("::1", "", "::1"),
    ],
)
async def test_only_trusted_proxies_name_the_client(peer, forwarded, client):
    request = request_from(peer, {"X-Forwarded-For": forwarded}, trusted_proxies="10.0.0.0/8")
    assert site.client_address(request) == client


async def test_only_trusted_proxies_say_that_it_is_https():
    headers = {"X-Forwarded-Proto": "https"}
    assert site.is_secure(request_from("10.0.0.1", headers, trusted_proxies="10.0.0.0/8"))
    assert not site.is_secure(request_from("192.0.2.1", headers, trusted_proxies="10.0.0.0/8"))


class TestUnderAPrefix:
    @pytest.fixture(params=["/news", "/reader", "/settings"])  # two are also the start of our own paths
    def prefix(self, request):
        return request.param

    @pytest.fixture
    def configured(self, configured, prefix):
        return configured | {"public_url": f"https://home.example{prefix}/"}

    async def test_every_link_stays_under_it(self, desk, visitor, prefix):
        await desk.categories("Sport")
        await desk.arrive("Cup final", into="Sport")
        for path in "", "/list/1", "/articles/1", "/teach/1/wrong", "/trends", "/settings/feeds", "/settings/account":
            page = await visitor.open(prefix + path)
            links = page.tree.xpath("//@href | //@src | //@action | //@formaction")
            assert page.status == 200
            assert [link for link in links if link.startswith("/") and not link.startswith(f"{prefix}/")] == []
        await visitor.open(f"{prefix}/list/1?show=all")
        assert (await visitor.press("Star")).path == f"{prefix}/list/1?show=all"

    async def test_the_proxy_may_strip_it_or_not(self, stranger, prefix):
        for path in "/settings/rules", f"{prefix}/settings/rules":
            page = await stranger.open(path, allow_redirects=False)
            assert page.headers["Location"] == f"{prefix}/sign-in?next=/settings/rules"

    async def test_the_cookie_is_for_https_and_that_path(self, visitor, prefix):
        [cookie] = [each for each in visitor.session.cookie_jar if each.key == "__Secure-newsieve-session"]
        assert (cookie["secure"], cookie["httponly"], cookie["samesite"], cookie["path"]) == (True, True, "Lax", prefix)


async def test_a_taken_port_is_explained(configured, service, url):
    assert await service.base_url() == url
    async with open_service(Settings(**configured | {"listen": url.removeprefix("http://")})) as second:
        with pytest.raises(NewsieveError, match=r"Address already in use.*--listen"):
            await serving(second).__aenter__()


async def test_health_follows_redis(configured, tmp_path):
    with redis_server(tmp_path) as address:
        settings = Settings(**configured | {"redis_url": address})
        async with open_service(settings) as service, serving(service) as url, visiting(url) as probe:
            assert (await probe.open("/healthz")).status == 200
            await service.db.redis.shutdown(nosave=True)
            page = await probe.open("/healthz")
            assert page.status == 503 and address.split(":")[2].removesuffix("/0") not in page.text()


async def test_large_requests_are_refused(visitor, stranger):
    async def endless():
        for _ in range(3):
            yield b"x" * guard.MAX_BODY

    await stranger.open("/sign-in")
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert (await stranger.open("/sign-in", "POST", data=endless(), headers=form)).status == 413
    page = await stranger.open("/sign-in", "POST", data={"name": "x" * guard.MAX_BODY})
    assert (page.status, "at most 1 MiB" in page.text()) == (413, True)
    await visitor.open("/settings/feeds")
    padded = b'<opml><body><outline xmlUrl="http://127.0.0.1:1/"/></body></opml>' + b" " * 2 * guard.MAX_BODY
    assert (await visitor.press("Import OPML", opml=padded)).notice == "Added 1 feed."


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (b"\xff\xfe", "application/x-www-form-urlencoded"),
        (b"a=b", "application/x-www-form-urlencoded; charset=nonsense"),
        (b"--x\r\n\r\nno name\r\n--x--", "multipart/form-data; boundary=x"),
        (b"cut", "multipart/form-data"),
    ],
)
async def test_a_malformed_form_is_the_senders_fault(visitor, body, kind):
    for path in "/sign-in", "/undo":
        assert (await visitor.open(path, "POST", data=body, headers={"Content-Type": kind})).status == 400


@pytest.fixture
def everything_logged(caplog):
    caplog.set_level(logging.DEBUG)


async def test_logs_hold_no_secrets(everything_logged, account, visitor, caplog, monkeypatch):
    link, feed = await access.sign_in_link(account), (await categories.add(account, "Sport")).feed_url
    code, token = link.partition("=")[2], feed.rpartition("/")[2].removesuffix(".atom")
    for address in link, feed, f"/nowhere/{token}":
        await visitor.open(address)
    reader, writer = await asyncio.open_connection("127.0.0.1", visitor.page.url.port)
    writer.write(f"GET /feeds/{token}.atom\x01 HTTP/1.1\r\n\r\n".encode())
    assert b" 400 " in await reader.read()
    writer.close()
    monkeypatch.setattr(overview, "of", Mock(side_effect=RuntimeError("a bug")))
    failed = await visitor.open(f"/search?q={code}")
    assert (failed.status, "a bug" in failed.source, failed.headers["X-Frame-Options"]) == (500, False, "DENY")
    assert "/feeds/{token}.atom 200" in caplog.text and "a bug" in caplog.text
    assert code not in caplog.text and token not in caplog.text
