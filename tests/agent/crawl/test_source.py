import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.crawl.source import Source, parse_address
from agent.errors import InvalidInput


@pytest.mark.parametrize(
    ("pasted", "url"),
    [
        ("example.org", "https://example.org"),
        ("  <HTTPS://Example.ORG:443/Feed.xml#top>\n", "https://example.org/Feed.xml"),
        ("example.org/blog?format=rss", "https://example.org/blog?format=rss"),
        ("example.org:8080/feed", "http://example.org:8080/feed"),
        ("feed://example.org/rss", "http://example.org/rss"),
        ("feed:https://example.org/rss", "https://example.org/rss"),
        ("feed://https://example.org/rss", "https://example.org/rss"),
        ("//example.org/my feed", "https://example.org/my%20feed"),
        ("http:/example.org/a", "http://example.org/a"),
        ("http://[2001:DB8::1]:81/", "http://[2001:db8::1]:81/"),
    ],
)
def test_reads_what_people_paste(pasted, url):
    assert parse_address(pasted).url == url


def test_credentials_leave_the_address():
    source = parse_address("https://ann:s%40cret@example.org/feed")
    assert (source.url, source.username, source.password) == ("https://example.org/feed", "ann", "s@cret")
    assert source.private
    assert "cret" not in repr(source)


@pytest.mark.parametrize(
    "pasted", ["", "two words", "./feed.xml", "ftp://example.org/", "file:///a", "javascript:x", "http://a:hush/"]
)
def test_refuses_the_rest_without_repeating_it(pasted):
    with pytest.raises(InvalidInput, match="http") as refusal:
        parse_address(pasted)
    assert "hush" not in str(refusal.value)


@pytest.mark.parametrize("header", [("X-Key", "a\r\nB: c"), ("Two words", "a"), ("Host", "example.org")])
def test_refuses_headers_that_would_change_the_request(header):
    with pytest.raises(InvalidInput):
        Source("https://example.org/", headers=(header,))


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(["http://", "feed:", "a.b", ":", "80", "/", "@", "[", "]", "?", "é", "#", "%"])))
def test_reading_an_address_twice_changes_nothing(parts):
    try:
        url = parse_address("".join(parts)).url
    except InvalidInput:
        return
    assert parse_address(url).url == url
