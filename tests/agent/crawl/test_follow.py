"""Articles' own pages: full text, pages as feeds, and robots.txt."""

import time

import pytest

from agent.crawl import limits
from agent.crawl.follow import TRIES
from tests.support.publisher import article, hang, item, rss


def teasers(site, *paths, title="Wall"):
    return site.serve("/feed", rss(*(item(title + path, site.url(path), path, "A teaser.") for path in paths)))


def index(site, *names):
    rows = (f'<h2><a href="/2024/03/{name}">A story about the {name} today</a></h2>' for name in names)
    return site.serve("/", f"<html><title>Town</title><body>{''.join(rows)}")


async def test_full_text_replaces_the_teaser_and_is_fetched_once(site, subscribe):
    site.serve("/a", article("Other title").replace("</h1>", "</h1><p>See <a href='map'>the map</a> of the town.</p>"))
    feed = subscribe(teasers(site, "/a"), full_text=True)
    await feed.poll()
    teasers(site, "/a", "/b")
    await feed.poll()
    entry = feed.articles[0]
    assert (entry.title, entry.text.count("harbour"), len(site.asked("/a"))) == ("Wall/a", 5, 1)
    assert site.url("/map") in entry.html
    assert "rights reserved" not in entry.text


async def test_without_the_switch_no_page_is_fetched(site, subscribe):
    await subscribe(teasers(site, "/a")).poll()
    assert [request.path for request in site.requests] == ["/feed"]


async def test_a_failed_page_keeps_the_entry_and_is_tried_again(site, subscribe):
    feed = subscribe(teasers(site, "/a", "/never"), full_text=True)
    await feed.poll()
    assert [entry.text for entry in feed.articles.values()] == ["A teaser."] * 2
    site.serve("/a", article("Wall"))
    for _ in range(TRIES + 2):
        await feed.poll()
    assert ["harbour" in entry.text for entry in feed.articles.values()] == [True, False]
    assert (len(site.asked("/never")), feed.state.error) == (TRIES, "")


@pytest.mark.parametrize(
    "trouble", [{"status": 500}, {"body": b"%PDF-1.4"}, {"body": "<html><body><p>Subscribe to read this article.</p>"}]
)
async def test_an_edit_never_puts_the_teaser_back(site, subscribe, trouble):
    site.serve("/a", article("Wall"))
    feed = subscribe(teasers(site, "/a"), full_text=True)
    await feed.poll()
    site.serve("/a", **trouble)
    teasers(site, "/a", title="Edited")
    await feed.poll()
    assert "harbour" in feed.articles[0].text
    site.serve("/a", article("Wall", subject="lighthouse"))
    await feed.poll()
    assert feed.titles == ["Edited/a"]
    assert "lighthouse" in feed.articles[0].text


async def test_a_page_with_less_than_the_feed_is_not_used(site, subscribe):
    site.serve("/a", "<html><body><p>Hi</p>")
    feed = subscribe(teasers(site, "/a"), full_text=True)
    await feed.poll()
    assert feed.articles[0].text == "A teaser."


async def test_pages_take_a_bounded_time_and_the_rest_wait_for_the_next_poll(site, subscribe, monkeypatch):
    paths = [f"/{n}" for n in range(6)]
    for path in paths:
        site.route(path, hang)
    feed = subscribe(teasers(site, *paths), full_text=True)
    with monkeypatch.context() as patch:
        patch.setattr(limits, "PAGES_SECONDS", 0.2)
        await feed.poll()
    assert len(feed.articles) == 6
    assert feed.state.next_poll < time.time() + 721
    for path in paths:
        site.serve(path, article("Wall"))
    await feed.poll()
    assert ["harbour" in entry.text for entry in feed.articles.values()] == [True] * 6


async def test_secrets_reach_only_the_feeds_own_origin(site, other_site, subscribe):
    body = rss(*(item(str(each.port), each.serve("/a", article("Wall"))) for each in (site, other_site)))
    await subscribe(site.serve("/feed", body), full_text=True, username="ann", password="hush").poll()
    assert "Authorization" in site.asked("/a")[0]
    assert not any("Authorization" in request.headers for request in other_site.requests)


async def test_a_page_as_a_feed(site, subscribe):
    for name in "wall", "ferry":
        site.serve(f"/2024/03/{name}", article(f"The {name}", subject=name))
    feed = subscribe(index(site, "wall"), kind="page")
    assert (await feed.poll()).title == "Town"
    index(site, "ferry", "wall", "missing")
    await feed.poll()
    assert feed.titles == ["The wall", "The ferry", "A story about the missing today"]
    assert (feed.articles[1].published, feed.articles[1].text.count("ferry")) == (1709632800, 5)
    site.serve("/", '<h2><a href="/2024/03/wall">Quite other words for the same link</a></h2>')
    await feed.poll()
    assert (feed.titles[0], len(feed.articles), len(site.asked("/2024/03/wall"))) == ("The wall", 3, 1)


async def test_robots_is_obeyed_for_pages_and_their_redirects_but_not_for_feeds(site, subscribe):
    site.serve("/robots.txt", "\ufeffUser-agent: newsieve\nDisallow: /\nAllow: /open\n\nUser-agent: *\nAllow: /")
    site.redirect("/open", site.serve("/a", article("Wall")))
    feed, page = subscribe(teasers(site, "/a", "/open"), full_text=True), subscribe(index(site, "x"), kind="page")
    await feed.poll()
    await page.poll()
    assert [entry.text for entry in feed.articles.values()] == ["A teaser."] * 2
    assert "robots.txt" in page.state.error
    assert [request.path for request in site.requests] == ["/feed", "/robots.txt", "/open"]


async def test_no_page_is_fetched_while_robots_is_down(site, subscribe):
    site.serve("/robots.txt", status=500)
    page = subscribe(index(site, "wall"), kind="page")
    await page.poll()
    assert "robots.txt cannot be read" in page.state.error
    assert site.asked("/") == []


async def test_crawl_delay_spaces_requests(site, subscribe, monkeypatch):
    monkeypatch.setattr(limits, "PAGES_SECONDS", 0.5)
    site.serve("/robots.txt", "User-agent: *\nCrawl-delay: 20")
    await subscribe(teasers(site, "/a", "/b", "/c"), full_text=True).poll()
    assert not site.asked("/b") + site.asked("/c")
