"""The request itself: compression, limits, secrets and the words for each failure."""

import gzip
import logging
import tracemalloc
import zlib

import brotli
import pytest
import zstandard
from yarl import URL

from agent.crawl import limits
from agent.crawl.fetch import shares_secrets
from tests.support.publisher import hang, item, raw, rss, stream

ONE = rss(item("One")).encode()
SECRETS = {"username": "ann", "password": "hush", "headers": (("X-Key", "hush"),)}
CODINGS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda data: brotli.compress(data, quality=1),
    "zstd": zstandard.compress,
}


@pytest.mark.parametrize("coding", CODINGS)
async def test_compression_is_offered_and_decoded(site, subscribe, coding):
    feed = subscribe(site.serve("/feed", CODINGS[coding](ONE), headers={"Content-Encoding": coding}))
    await feed.poll()
    assert feed.titles == ["One"]
    assert coding in site.asked("/feed")[0]["Accept-Encoding"]


@pytest.mark.parametrize("coding", CODINGS)
async def test_a_bomb_is_cut_off_in_little_memory(site, subscribe, coding):
    bomb = CODINGS[coding](bytes(2 * limits.MAX_BYTES))
    feed = subscribe(site.serve("/feed", bomb, headers={"Content-Encoding": coding}))
    tracemalloc.start()
    await feed.poll()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "size limit of 25 MiB" in feed.state.error
    assert peak < 8 * limits.MEBIBYTE


@pytest.mark.parametrize(
    ("handler", "words"),
    [
        (hang, "timed out"),
        (stream(b" ", pause=0.01), "timed out"),
        (raw(b""), "closed the connection"),
        (raw(b"SSH-2.0-hush\r\n\r\n"), "not valid HTTP"),
        (raw(b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 4\r\n\r\nhush"), "wrongly compressed"),
        (raw(b"HTTP/1.1 404 hush\r\n\r\n"), "Check the address"),
        (raw(b"HTTP/1.1 401 hush\r\n\r\n"), "user name and password"),
        (raw(b"HTTP/1.1 302 Found\r\n\r\n"), "answered 302"),
        (raw(b"HTTP/1.1 302 Found\r\nLocation: file:///hush\r\n\r\n"), "not a valid http or https"),
        (raw(b"HTTP/1.1 302 Found\r\nLocation: http://[hush\r\n\r\n"), "not a valid http or https"),
    ],
)
async def test_failures_are_explained_without_secrets(site, subscribe, monkeypatch, caplog, handler, words):
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.3 if words == "timed out" else 20)
    caplog.set_level(logging.DEBUG)
    feed = subscribe(site.route("/hush", handler) + "?token=hush", **SECRETS)
    await feed.poll()
    assert words in feed.state.error
    assert "hush" not in feed.state.error + caplog.text


async def test_an_endless_body_is_cut_off(site, subscribe):
    feed = subscribe(site.route("/feed", stream(bytes(2**16))))
    await feed.poll()
    assert "size limit" in feed.state.error


async def test_a_redirect_loop_ends(site, subscribe):
    feed = subscribe(site.redirect("/feed", "/feed"))
    await feed.poll()
    assert "loop" in feed.state.error
    assert len(site.requests) == limits.MAX_REDIRECTS + 1


async def test_https_to_a_plain_server_is_explained(site, subscribe):
    feed = subscribe(site.serve("/feed", ONE).replace("http:", "https:"))
    await feed.poll()
    assert "No secure connection" in feed.state.error


async def test_a_hang_up_keeps_whole_entries_and_the_rest_comes_next_time(site, subscribe):
    body = rss(item("One"), item("Two")).encode()
    head = b'HTTP/1.1 200 OK\r\nETag: "1"\r\nContent-Length: %d\r\n\r\n' % len(body)
    feed = subscribe(site.route("/feed", raw(head + body.partition(b"wo<")[0])))
    await feed.poll()
    assert feed.titles == ["One"]
    site.serve("/feed", body, headers={"ETag": '"1"'})
    await feed.poll()
    assert feed.titles == ["One", "Two"]


async def test_secrets_follow_no_redirect_to_another_origin(site, other_site, subscribe):
    site.redirect("/b", other_site.serve("/c", ONE), 301)
    outcome = await subscribe(site.redirect("/a", "/b", 301), **SECRETS).poll()
    [home], [away] = site.asked("/b"), other_site.asked("/c")
    assert (home["Authorization"], home["X-Key"]) == ("Basic YW5uOmh1c2g=", "hush")
    assert not {"Authorization", "X-Key"} & set(away)
    assert outcome.moved_to == ""


def test_secrets_follow_an_upgrade_but_no_downgrade():
    plain, secure = URL("http://example.org/a"), URL("https://example.org/b")
    assert shares_secrets(plain, secure)
    assert not shares_secrets(secure, plain)
    assert not shares_secrets(secure, URL("https://www.example.org/b"))


async def test_the_agent_is_honest_and_one_subscription_leaves_nothing_for_the_next(site, subscribe):
    url = site.serve("/feed", ONE, headers={"Set-Cookie": "session=1"}).replace("127.0.0.1", "localhost")
    await subscribe(url, **SECRETS).poll()
    await subscribe(url).poll()
    later = site.asked("/feed")[1]
    assert later["User-Agent"].startswith("newsieve/")
    assert not {"Cookie", "Authorization", "X-Key"} & set(later)
