"""Polling: validators, redirects, pauses and recovery."""

import asyncio
import subprocess
import sys
import time
from dataclasses import asdict, replace

import orjson
import pytest
from aiohttp import web

from agent.crawl import limits
from agent.crawl.source import PollState
from tests.support.publisher import hang, item, rss

ONE, TWO = rss(item("One")), rss(item("Two"), item("One"))
MODIFIED = "Tuesday, 05-Mar-24 12:00:00 GMT"


async def test_an_unchanged_feed_costs_no_recall(site, subscribe):
    for headers in {"ETag": '"1"'}, {}:
        feed = subscribe(site.serve("/feed", ONE, headers=headers))
        assert (await feed.poll()).title == "The Loopback Times"
        feed.state = PollState(**orjson.loads(orjson.dumps(asdict(feed.state))))
        assert (await feed.poll()).changes is None
        assert (feed.recalls, feed.state.error) == (1, "")


async def test_a_new_body_with_the_same_entries_writes_nothing(site, subscribe):
    feed = subscribe(site.serve("/feed", ONE))
    await feed.poll()
    site.serve("/feed", ONE + "<!-- built just now -->")
    assert (await feed.poll()).changes is None


def test_the_crawler_imports_no_parser():
    code = "import sys, agent.crawl.crawler; print(*{'lxml', 'bs4', 'nh3', 'trafilatura', 'protego'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


async def test_each_validator_is_echoed_exactly(site, subscribe):
    feed = subscribe(site.url("/feed"))
    for etag in 'W/"a"', "unquoted", '"c"':
        site.serve("/feed", ONE, headers={"ETag": etag, "Last-Modified": MODIFIED})
        await feed.poll()
    sent = [(headers.get("If-None-Match"), headers.get("If-Modified-Since")) for headers in site.asked("/feed")]
    assert sent == [(None, None), ('W/"a"', MODIFIED), ("unquoted", MODIFIED)]


async def test_the_body_decides_under_an_unchanged_etag(site, subscribe):
    feed = subscribe(site.url("/feed"))
    for body in ONE, TWO:
        site.serve("/feed", body, headers={"ETag": '"1"'}, conditional=False)
        await feed.poll()
    assert feed.titles == ["One", "Two"]


@pytest.mark.parametrize("a_day_passes", [True, False])
async def test_a_server_that_always_answers_304_is_found_out(site, subscribe, a_day_passes):
    feed = subscribe(site.serve("/feed", ONE, headers={"ETag": '"1"'}))
    await feed.poll()
    site.serve("/feed", TWO, headers={"ETag": '"1"'})
    for _ in range(1 if a_day_passes else 10):
        await feed.poll()
    assert feed.titles == ["One"]
    feed.state = replace(feed.state, read=feed.state.read - 86_400 * a_day_passes)
    await feed.poll()
    site.serve("/feed", rss(item("Three")), headers={"ETag": '"1"'})
    await feed.poll()
    assert feed.titles == ["One", "Two", "Three"]


async def test_304_to_a_plain_request_is_a_failure_not_an_empty_feed(site, subscribe):
    feed = subscribe(site.serve("/feed", status=304))
    assert (await feed.poll()).changes is None
    assert "304" in feed.state.error
    assert site.asked("/feed")[-1]["Cache-Control"] == "no-cache"


@pytest.mark.parametrize(
    ("statuses", "saved"), [((302, 307), ""), ((301, 308), "/c"), ((301, 302), "/b"), ((303, 301), "")]
)
async def test_only_permanent_redirects_are_saved(site, subscribe, statuses, saved):
    site.redirect("/b", site.serve("/c", ONE), statuses[1])
    feed = subscribe(site.redirect("/a", "b", statuses[0]))
    assert (await feed.poll()).moved_to == (saved and site.url(saved))
    assert feed.titles == ["One"]


@pytest.mark.parametrize("headers", [{}, {"ETag": '"1"'}])
async def test_a_301_to_a_maintenance_page_is_not_saved(site, subscribe, headers):
    feed = subscribe(site.serve("/feed", ONE, headers={"ETag": '"1"'}))
    await feed.poll()
    site.redirect("/feed", site.serve("/sorry", "<html><body>Back soon", headers=headers), 301)
    assert (await feed.poll()).moved_to == ""
    assert "web page, not a feed" in feed.state.error


async def test_410_stops_polling_and_says_so(site, subscribe):
    feed = subscribe(site.serve("/feed", status=410))
    await feed.poll()
    assert feed.state.gone
    assert "no longer polled" in feed.state.error


@pytest.mark.parametrize("status", [429, 503])
async def test_retry_after_pauses_the_whole_host_and_no_other(site, other_site, subscribe, status):
    limited = subscribe(site.serve("/a", status=status, headers={"Retry-After": "7200"}))
    neighbour, stranger = subscribe(site.serve("/b", ONE)), subscribe(other_site.serve("/b", ONE))
    for feed in limited, neighbour, stranger:
        await feed.poll()
    assert min(limited.state.next_poll, neighbour.state.next_poll) > time.time() + 7100
    assert (site.asked("/b"), neighbour.state.failures, stranger.titles) == ([], 0, ["One"])
    assert "no requests until" in neighbour.state.error


async def test_a_failing_feed_backs_off_and_recovers(site, subscribe):
    feed = subscribe(site.serve("/feed", status=500))
    for _ in range(12):
        await feed.poll()
    assert (feed.state.failures, feed.state.gone) == (12, False)
    assert "500 Internal Server Error" in feed.state.error
    assert feed.state.next_poll > time.time() + 19 * 3600
    site.serve("/feed", ONE)
    await feed.poll()
    assert (feed.titles, feed.state.failures, feed.state.error) == (["One"], 0, "")
    assert feed.state.next_poll < time.time() + 3600


@pytest.mark.parametrize(("extra", "headers"), [("<ttl>180</ttl>", {}), ("", {"Cache-Control": "max-age=10800"})])
async def test_cache_hints_hold_across_304s(site, subscribe, extra, headers):
    feed = subscribe(site.serve("/feed", rss(item("One"), extra=extra), headers=headers | {"ETag": '"1"'}))
    for _ in range(2):
        await feed.poll()
        assert feed.state.next_poll - feed.state.checked >= 10_799


async def test_a_host_gets_four_requests_at_a_time(site, subscribe):
    async def slowly(request):
        await asyncio.sleep(0.05)
        return web.Response(text=ONE)

    await asyncio.gather(*(subscribe(site.route(f"/{n}", slowly)).poll() for n in range(12)))
    assert site.most_at_once == 4


async def test_hanging_feeds_hold_up_no_other_host(site, other_site, subscribe, monkeypatch):
    monkeypatch.setattr(limits, "QUEUE_SECONDS", 3)
    stuck = [subscribe(site.route(f"/{n}", hang)) for n in range(200)]
    waiting = asyncio.gather(*(feed.poll() for feed in stuck))
    healthy = subscribe(other_site.serve("/feed", ONE))
    await healthy.poll()
    assert (healthy.titles, waiting.done()) == (["One"], False)
    await waiting
    assert all("is slow" in feed.state.error and not feed.state.failures for feed in stuck)
