"""The address rule is tested as a pure function, and otherwise only against this test's own server."""

from ipaddress import ip_network

import pytest

from agent.crawl.addresses import dotted, permitted
from agent.crawl.crawler import Crawler
from agent.crawl.source import PollState, Source
from agent.settings import Settings
from tests.support.publisher import Publisher, item, rss

NOT_PUBLIC = """0.0.0.0 127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.9 198.18.0.1 224.0.0.1
    255.255.255.255 :: ::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1
    64:ff9b:1::1 2002:a00:1:: 2001::1"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_only_public_addresses_are_permitted(address):
    assert not permitted(address, ())


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"])
def test_public_addresses_are_permitted(address):
    assert permitted(address, ())


def test_an_allowed_network_opens_only_itself():
    allowed = [ip_network("10.1.0.0/16")]
    assert permitted("10.1.2.3", allowed)
    assert permitted("::ffff:10.1.2.3", allowed)
    assert not permitted("10.2.0.1", allowed)


def test_literals_are_respelt_and_names_are_not():
    assert dotted("0x7f.1") == "127.0.0.1"
    assert dotted("9gag.example") == "9gag.example"


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1", "[::ffff:127.0.0.1]"]
)
async def test_loopback_is_refused_by_default_in_any_spelling(site, host):
    site.serve("/feed", rss(item("Hidden")))
    async with Crawler(Settings()) as crawler:
        outcome = await crawler.poll(Source(f"http://{host}:{site.port}/feed"), PollState(), None)
    assert "NEWSIEVE_ALLOWED_NETWORKS" in outcome.state.error
    assert site.requests == []


async def test_the_rule_holds_after_a_redirect(site, subscribe):
    try:
        inner = await Publisher("127.0.0.2").__aenter__()
    except OSError:
        pytest.skip("this system has one loopback address")
    feed = subscribe(site.redirect("/feed", inner.serve("/feed", rss(item("Hidden")))))
    await feed.poll()
    await inner.__aexit__()
    assert "NEWSIEVE_ALLOWED_NETWORKS" in feed.state.error
    assert inner.requests == []


async def test_proxy_variables_are_ignored(site, other_site, subscribe, monkeypatch):
    for name in "http_proxy", "HTTP_PROXY", "ALL_PROXY":
        monkeypatch.setenv(name, other_site.url())
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.delenv(name, raising=False)
    feed = subscribe(site.serve("/feed", rss(item("Direct"))))
    await feed.poll()
    assert (feed.titles, other_site.requests) == (["Direct"], [])
