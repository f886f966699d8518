import re
from datetime import datetime

import lxml.html
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from agent.crawl.opml import read_opml
from agent.crawl.parse import parse_feed
from agent.entry import Enclosure, Entry
from agent.service import categories, reading, teaching, users
from agent.web.feeds import atom, entries
from agent.web.feeds.opml import category_opml
from tests.support.apps import ATOM, HOSTILE, Desk

EPISODE = Entry(
    "Cup final",
    "https://news.example/final?a=1&b=2",
    "It was close.",
    "<p>It was <b>close</b>.</p>",
    "A. Writer",
    image="https://news.example/cup.jpg",
    enclosures=(Enclosure("https://news.example/final.mp3", "audio/mpeg", 1234), Enclosure("https://news.example/x")),
)


def as_json(shelf):
    return shelf.feed_url.removesuffix(".atom") + ".json"


async def test_atom_has_what_its_standard_requires(http, desk):
    [sport] = await desk.categories("Sport")
    await desk.arrive(EPISODE, Entry(text="No title or link", html="No title or link"), into="Sport")
    reply = await http(sport.feed_url)
    assert reply.headers["Content-Type"] == "application/atom+xml; charset=utf-8"
    feed = reply.xml
    assert feed.xpath("a:link[@rel='self']/@href", namespaces=ATOM) == [sport.feed_url]
    assert feed.findtext("a:author/a:name", namespaces=ATOM)
    for each in [feed, *feed.findall("a:entry", ATOM)]:
        [id], [title], [updated] = (each.findall(f"a:{name}", ATOM) for name in ("id", "title", "updated"))
        assert re.fullmatch(r"urn:uuid:[0-9a-f-]{36}", id.text) and title.text
        assert datetime.fromisoformat(updated.text).tzinfo
        assert len(each.xpath("a:link[@rel='alternate']", namespaces=ATOM)) == 1
    assert reply.titles == ["No title or link", "Cup final"]
    read = parse_feed(reply.body, sport.feed_url).entries[1]
    assert (read.url, read.author, read.enclosures) == (EPISODE.url, "The Gazette · A. Writer", EPISODE.enclosures)


async def test_json_feed_has_the_same_entries(http, desk):
    [sport] = await desk.categories("Sport")
    await desk.arrive(EPISODE, into="Sport")
    reply, entry = await http(as_json(sport)), (await http(sport.feed_url)).xml.find("a:entry", ATOM)
    assert reply.headers["Content-Type"].startswith("application/feed+json")
    assert (reply.json["version"], reply.json["title"]) == ("https://jsonfeed.org/version/1.1", "Sport")
    assert reply.json["feed_url"] == as_json(sport)
    [item] = reply.json["items"]
    assert item["id"] == entry.findtext("a:id", namespaces=ATOM)
    assert item["content_html"] == entry.findtext("a:content", namespaces=ATOM)
    assert [file["mime_type"] for file in item["attachments"]] == ["audio/mpeg", "application/octet-stream"]


async def test_an_empty_category_is_a_valid_feed(http, desk):
    [sport] = await desk.categories("Sport")
    assert (await http(sport.feed_url)).titles == []
    assert (await http(as_json(sport))).json["items"] == []


async def test_entries_end_with_the_links_that_teach(http, desk):
    [sport] = await desk.categories("Sport")
    [id] = await desk.arrive(EPISODE, into="Sport")
    content = (await http(as_json(sport))).json["items"][0]["content_html"]
    assert content.startswith(EPISODE.html)
    assert [(link.text, link.get("href")) for link in lxml.html.fromstring(content)[-1]] == [
        ("wrong category", f"{http.url}/teach/{id}/wrong"),
        ("more like this", f"{http.url}/teach/{id}/more"),
        ("less like this", f"{http.url}/teach/{id}/less"),
    ]


async def test_hostile_text_stays_text(http, desk, account):
    name = HOSTILE.replace("/", "")
    shelf = await categories.add(account, name, HOSTILE)
    await desk.arrive(Entry(f"{HOSTILE}\x00\x1b\ufffe", 'https://news.example/"<', author=HOSTILE), into=name)
    reply = await http(shelf.feed_url)
    assert reply.titles == [HOSTILE] and not reply.xml.xpath("//*[local-name()='script']")
    assert reply.xml.xpath("a:title/text() | a:subtitle/text()", namespaces=ATOM) == [name, HOSTILE]
    assert etree.fromstring(await category_opml(account)).xpath("//outline[@xmlUrl]/@text") == [name, "Unsorted"]


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_makes_well_formed_xml(text):
    feed = etree.fromstring(atom.document([atom.element("title", text, note=text)], 0, [], [], ""))
    if text.isprintable():
        assert (feed[0].text or "", feed[0].get("note", "")) == (text, text)


async def test_summaries_stand_in_once_a_feed_is_too_large(http, desk, monkeypatch):
    monkeypatch.setattr(entries, "TEXT_BUDGET", 15_000)
    [sport] = await desk.categories("Sport")
    await desk.arrive(*(Entry(title, text="<b> " * 999, html="word " * 2000) for title in "ab"), into="Sport")
    newest, older = (item["content_html"] for item in (await http(as_json(sport))).json["items"])
    assert len(newest) > 10_000 > len(older)
    assert "&lt;b&gt;" in older and "Read it all" in older


async def test_the_etag_changes_only_with_the_feed(http, desk, account):
    sport, _ = await desk.categories("Sport", "Tech")
    first, second = await desk.arrive("first", "second", into="Sport")
    tag = (await http(sport.feed_url)).headers["ETag"]

    async def changed():
        nonlocal tag
        reply = await http(sport.feed_url, headers={"If-None-Match": f'"other", {tag}'})
        assert (reply.status, bool(reply.body)) == ((304, False) if reply.headers["ETag"] == tag else (200, True))
        tag = reply.headers["ETag"]
        return reply.status == 200

    await reading.mark(account, [first])
    await desk.arrive("elsewhere", into="Tech")
    await desk.file([second], "Tech")
    assert not await changed()
    await desk.arrive("third", into="Sport")
    assert await changed() and not await changed()
    await desk.edit(first, Entry("first, corrected"))
    assert await changed()
    await teaching.move(account, first, ["Tech"])
    assert await changed()
    await categories.change(account, "Sport", "Games")
    assert await changed() and not await changed()
    assert (await http(as_json(sport))).headers["ETag"] != tag


async def test_a_distant_client_gets_gzip_if_it_asks(http, desk):
    [sport] = await desk.categories("Sport")
    await desk.arrive(*map(str, range(20)), into="Sport")
    for offer, expected in [("gzip, br", "gzip"), ("gzip;q=0.5", "gzip"), ("gzip; q=0", None), ("identity", None)]:
        reply = await http(sport.feed_url, headers={"Accept-Encoding": offer, "X-Forwarded-For": "192.0.2.1"})
        assert (reply.headers.get("Content-Encoding"), len(reply.titles)) == (expected, 20)


async def test_a_token_reads_one_feed_until_it_is_rotated(http, desk, account, service):
    sport, _ = await desk.categories("Sport", "Tech")
    other = Desk(await users.add(service, "ann"))
    await other.categories("Sport")
    await other.arrive("hers", into="Sport")
    await desk.arrive("mine", into="Sport")
    await desk.arrive("gadget", into="Tech")
    assert (await http(sport.feed_url)).titles == ["mine"]
    token = sport.feed_url.rpartition("/")[2].removesuffix(".atom")
    assert (await http("/api/v1/articles", headers={"Authorization": f"Bearer {token}"})).status == 401
    assert (await http("/reader/api/0/user-info", headers={"Authorization": f"GoogleLogin auth={token}"})).status == 401
    rotated = await categories.rotate(account, "Sport")
    assert (await http(sport.feed_url)).status == 404
    assert (await http(rotated.feed_url)).titles == ["mine"]


async def test_top_stories_and_stars_have_feeds(http, desk, account):
    first, _ = await desk.arrive("first", "second", into="unsorted")
    await desk.arrive("not sorted yet")
    await reading.star(account, first)
    assert (await http((await categories.describe(account, "starred")).feed_url)).titles == ["first"]
    assert (await http((await categories.describe(account, "top")).feed_url)).titles == ["second", "first"]
    assert await desk.keys() == set()


async def test_the_opml_lists_every_category_and_the_rest(http, desk, account):
    await desk.categories("Sport/Tennis", "Tech")
    outlines = read_opml(await category_opml(account)).outlines
    assert [each.title for each in outlines] == ["Sport", "Sport/Tennis", "Tech", "Unsorted"]
    for each in outlines:
        assert (await http(each.source.url)).xml.findtext("a:title", namespaces=ATOM) == each.title
