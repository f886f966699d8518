from dataclasses import replace

import pytest

from agent.crawl.source import Source, parse_address
from agent.errors import InvalidInput
from tests.support.publisher import item, rss

FEED = rss(item("From the feed"))
LINKS = '<h2><a href="/2024/03/harbour-wall-rebuilt">The harbour wall is to be rebuilt</a></h2>'


def page(head="", body=LINKS):
    return f"<!doctype html><html><head><title>Town</title>{head}</head><body>{body}</body></html>"


def advert(href, title=""):
    return f'<LINK REL="Alternate" TYPE="application/rss+xml" title="{title}" HREF="{href}">'


@pytest.mark.parametrize("prefix", ["http://", "feed://", ""])
async def test_a_feed_in_any_spelling(site, crawler, prefix):
    url = site.serve("/feed", FEED)
    found = await crawler.resolve(parse_address(url.replace("http://", prefix)))
    assert (found.source, found.title, len(found.entries)) == (Source(url), "The Loopback Times", 1)


async def test_a_guessed_https_falls_back_unless_there_are_secrets(site, crawler):
    url = site.serve("/feed", FEED)
    guess = Source(url.replace("http:", "https:"), scheme_guessed=True)
    with pytest.raises(InvalidInput, match="secure"):
        await crawler.resolve(replace(guess, password="hush"))
    assert (await crawler.resolve(guess)).source.url == url


@pytest.mark.parametrize(
    ("home", "path"),
    [
        (page(advert("/c", "Comments Feed") + advert("/dead") + advert("/empty") + advert("main")), "/blog/main"),
        (page('<base href="/x/">' + advert("main")), "/x/main"),
        (page(body='<a href="/syndicate">RSS</a>'), "/syndicate"),
        (page(), "/blog/index.xml"),
    ],
)
async def test_a_sites_feed_is_discovered(site, crawler, home, path):
    site.serve("/c", FEED)
    site.serve("/empty", rss())
    url = site.serve(path, FEED)
    found = await crawler.resolve(Source(site.serve("/blog/", home), full_text=True))
    assert found.source == Source(url, full_text=True)


async def test_a_page_with_no_feed_or_as_page_gives_its_links(site, crawler):
    site.serve("/main", FEED)
    for home, as_page in (page(), False), (page(advert("/main")), True):
        found = await crawler.resolve(Source(site.serve("/", home)), as_page)
        assert (found.source.kind, found.entries[0].title) == ("page", "The harbour wall is to be rebuilt")


async def test_a_feed_that_is_briefly_down_is_not_traded_for_the_page(site, crawler):
    site.serve("/main", status=502)
    with pytest.raises(InvalidInput, match=r"has a feed.*502"):
        await crawler.resolve(Source(site.serve("/", page(advert("/main")))))


async def test_secrets_do_not_go_to_a_feed_on_another_origin(site, other_site, crawler):
    url = other_site.serve("/feed", FEED)
    found = await crawler.resolve(Source(site.serve("/", page(advert(url))), username="ann", password="hush"))
    assert found.source == Source(url)
    assert "Authorization" not in other_site.asked("/feed")[0]


async def test_a_permanent_redirect_is_saved_at_once(site, crawler):
    url = site.serve("/new", FEED)
    assert (await crawler.resolve(Source(site.redirect("/old", url, 301)))).source.url == url


@pytest.mark.parametrize(
    ("body", "cause"), [(page(), "robots.txt"), (b"%PDF-1.4", "not an RSS"), (b"", "empty")], ids=range(3)
)
async def test_what_cannot_be_polled_is_refused(site, crawler, body, cause):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /")
    with pytest.raises(InvalidInput, match=cause):
        await crawler.resolve(Source(site.serve("/", body)))
