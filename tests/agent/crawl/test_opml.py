import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.crawl.opml import Outline, read_opml, write_opml
from agent.crawl.source import Source
from agent.crawl.starters import starter, starter_lists
from agent.errors import InvalidInput, NotFound

LIST = """<?xml version="1.0"?>
<opml version="1.0"><head><title>Mine</title></head><body>
  <outline text="Sport">
    <outline text="Tennis"><outline text="Café" xmlUrl="https://example.org/a?x=1&amp;copy=2"/></outline>
    <outline title="B" text="b" xmlUrl="feed://example.org/b"></outline>
  </outline>
  <!-- <outline xmlUrl="https://example.org/hidden"/> -->
  <outline text="Daily"><outline text="Again" xmlUrl=" http://EXAMPLE.org/b "/></outline>
  <outline text="C" xmlUrl="https://example.org/c" category="/News/Local"/>
</body></opml>"""
OUTLINES = [
    Outline(Source("https://example.org/a?x=1&copy=2"), "Café", ("Sport/Tennis",)),
    Outline(Source("http://example.org/b"), "B", ("Sport", "Daily")),
    Outline(Source("https://example.org/c"), "C", ("News/Local",)),
]


@pytest.mark.parametrize(
    "data",
    [
        LIST.encode(),
        ("\n\n" + LIST).replace("\n", "\r\n").encode("utf-8-sig"),
        LIST.encode("utf-16"),
        LIST.replace('"1.0"?', '"1.0" encoding="windows-1252"?').encode("cp1252"),
        LIST.replace("outline", "OUTLINE").replace("xmlUrl", "XMLURL").replace("opml", "OPML").encode(),
        LIST.replace('"', "'").replace("&amp;", "&").replace("é", "&eacute;").encode(),
        LIST.replace('text="b"', 'text="The "best" <b>blog</b> & more"').encode(),
    ],
    ids=range(7),
)
def test_a_list_reads_the_same_however_it_was_saved(data):
    opml = read_opml(data)
    assert (opml.outlines, opml.skipped) == (OUTLINES, [])


def test_what_is_left_out_is_reported():
    extra = '<outline text="Script" xmlUrl="ftp://example.org/x"/><outline text="Bare" type="rss"/>'
    opml = read_opml(LIST.replace("</body></opml>", extra).encode())
    assert opml.outlines == OUTLINES
    assert [reason.split()[0] for reason in opml.skipped] == ["Script:", "Bare:", "The"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "not OPML"), (b"<rss/>", "not OPML"), (b"<opml>" + b'<outline text="a">' * 99, "nesting")],
    ids=range(3),
)
def test_other_files_are_refused(data, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_opml(data)


def test_an_export_holds_no_secret():
    source = Source("https://example.org/", username="hush", password="hush", headers=(("X-Key", "hush"),))
    assert b"hush" not in write_opml("Mine", [Outline(source, "A")])


NAMES = st.lists(st.sampled_from(["a", "é", "<b>", "&amp;", '"', "'", "x y", '="', "-->"]), min_size=1).map("".join)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(NAMES, st.lists(NAMES, max_size=3, unique=True), st.sampled_from(["feed", "page"]), NAMES, st.booleans())
def test_an_export_round_trips(title, folders, kind, selector, full_text):
    source = Source("https://example.org/?a=1&b=2", kind, selector, full_text)
    outlines = [Outline(source, title, tuple(f"Top/{name}" for name in folders))]
    assert read_opml(write_opml(title, outlines)).outlines == outlines


def test_starter_lists_are_described_and_whole():
    assert len(starter_lists()) >= 3
    for name, description in starter_lists().items():
        opml = starter(name.upper())
        assert description
        assert len(opml.outlines) >= 4
        assert not opml.skipped
    with pytest.raises(NotFound, match="science"):
        starter("../newsieve")
