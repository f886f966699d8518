import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from agent.crawl.clean import Draft, clean, plain_text, sanitise
from agent.crawl.links import comparable, web_link

BASE = "https://example.org/post/"
PIECES = """<script> </script> <a </a> <img <svg> <math> <style> <iframe </iframe> <noscript> <table> <!-- --> > " '
    href= src= data-src= onerror= javascript:x java&#9;script:x data:text/html,x /x &#27; &quot; &lt; \x1b[2J \x9b"""


@pytest.mark.parametrize(
    "hostile",
    [
        "<script>alert(1)</script><style>p{}</style>",
        '<img src="/t.gif" width="1" height="1">',
        '<img src="/t.gif" style="display: none">',
        '<img src="https://pixel.example.org/b.gif?id=1">',
        '<noscript><img src="/t.gif" height="0"></noscript>',
        '<img data-src="javascript:alert(1)">',
        '<form action="/x"><input name="y"></form><object data="/x"></object>',
        "\x1b[2J\x07\x9b\u202e&#27;&#x202e;",
    ],
)
def test_scripts_pixels_and_control_codes_go(hostile):
    assert sanitise(f"<p onclick='x()'>Kept</p>{hostile}", BASE) == "<p>Kept</p>"


def test_links_and_pictures_are_made_absolute_and_untracked():
    cleaned = sanitise('<a href="../x?a=1&amp;utm_source=rss">x</a><img src="data:," data-src="b.png" alt="B">', BASE)
    assert cleaned == (
        '<a href="https://example.org/x?a=1" rel="noopener noreferrer nofollow">x</a>'
        '<img src="https://example.org/post/b.png" alt="B">'
    )


def test_a_player_becomes_a_link_and_swallows_nothing():
    cleaned = sanitise('<iframe src="//video.example/1"/><p>After</p>', BASE)
    assert cleaned.startswith('<a href="https://video.example/1"')
    assert plain_text(cleaned) == "[embedded media]\nAfter"


def test_text_keeps_words_apart_and_whole():
    cleaned = sanitise("<h1>A</h1><p>un<b>broken</b>\n &amp;&nbsp;x<br>y</p><table><tr><td>1<td>2</table>", BASE)
    assert plain_text(cleaned) == "A\nunbroken & x\ny\n1 2"


@pytest.mark.parametrize("markup", ["<div>" * 5000, f'<p><a href="/{"a" * 4000}">' + "<p> " * 15_000], ids=range(2))
def test_markup_past_the_limits_keeps_its_text(markup):
    assert sanitise(f"{markup}<script>x()</script>Kept", BASE) == "Kept"


def test_every_field_is_free_of_control_codes():
    entry = clean(Draft("a\x1b[1m\x07b", "/x\x1b", "g\x00", author="c\x9b\u2066d\ud800"), BASE)
    assert (entry.title, entry.url, entry.guid, entry.author) == ("ab", "https://example.org/x", "g", "cd")


@pytest.mark.parametrize(
    ("link", "cleaned"),
    [
        ("?id=7&utm_medium=x&fbclid=y#xtor=RSS-1", BASE + "?id=7"),
        ("HTTP://ann:pw@example.org/a b#part", "http://example.org/a%20b#part"),
        ("/a?source=archive&ref=rss", "https://example.org/a?source=archive"),
        ("javascript:alert(1)", ""),
        ("ftp://example.org/", ""),
        ("//[bad", ""),
    ],
)
def test_web_link(link, cleaned):
    assert web_link(link, BASE) == cleaned


def test_comparable_ignores_only_what_leaves_the_page_the_same():
    assert comparable("http://www.Example.org/a%2Db/?y=2&x=1&cmpid=7") == comparable("https://example.org/a-b?x=1&y=2")
    assert len({comparable(BASE + ending) for ending in ("", "?p=1", "?p=2", "#one", "A", "a")}) == 6


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", " "]), max_size=25))
def test_nothing_active_survives(pieces):
    cleaned = sanitise("".join(pieces), BASE)
    assert cleaned.replace("\t", "").isprintable()
    for element in html.fragment_fromstring(cleaned, create_parent="div").iterdescendants():
        assert element.tag in ("a", "img", "table")
        assert set(element.keys()) <= {"href", "src", "rel"}
        assert all(element.get(name, BASE).startswith("https://") for name in ("href", "src"))
