import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.crawl import limits
from agent.crawl.limits import NotAFeed, Unreadable
from agent.crawl.parse import parse_feed
from agent.entry import Enclosure
from tests.support.publisher import item, rss

LINK = "https://example.org/1"
NOON = 1709640000
THREE = rss(*(item(f"Story {n}", f"https://example.org/{n}", body=f"<p>Text {n}</p>") for n in (1, 2, 3)))
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dc="http://purl.org/dc/elements/1.1/"'
RDF_BODY = f"""<channel><title>T</title></channel><item><title>Hello</title><link>{LINK}</link>
    <description>World</description><dc:date>2024-03-05T12:00Z</dc:date></item></rdf:RDF>"""
JSON_ITEM = {"id": 1, "url": LINK, "title": "Hello", "content_text": "World", "date_published": "2024-03-05T12:00Z"}


def atom(entry, attributes=""):
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {attributes}><title>T</title><entry>{entry}</entry></feed>'


def json_feed(*items):
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "T", "items": items})


FORMATS = {
    "RSS 0.90": f'{RDF} xmlns="http://my.netscape.com/rdf/simple/0.9/">{RDF_BODY}',
    "RSS 0.91": '<!DOCTYPE rss PUBLIC "-//Netscape Communications//DTD RSS 0.91//EN" "rss-0.91.dtd">'
    + rss(item("Hello", LINK, body="World", date="5 Mar 24 04:00 PST")).replace("2.0", "0.91"),
    "RSS 1.0": f'{RDF} xmlns="http://purl.org/rss/1.0/">{RDF_BODY}',
    "RSS 2.0": rss(item("Hello", guid=LINK, body="World", date="Tue, 05 Mar 2024 22:00:00 AEST")),
    "Atom 0.3": f"""<feed version="0.3" xmlns="http://purl.org/atom/ns#"><entry><title mode="escaped">Hello</title>
        <link rel="service.edit" href="/edit"/><link rel="alternate" href="{LINK}"/><issued>2024-03-05T12:00Z</issued>
        <content type="text/html" mode="base64">PHA+V29ybGQ8L3A+</content></entry></feed>""",
    "Atom 1.0": atom(f"""<source><title>Other</title></source><title>Hello</title><link href="{LINK}"/>
        <updated>2024-03-05T13:00:00+01:00</updated><summary>Less</summary>
        <content type="xhtml"><x:div xmlns:x="http://www.w3.org/1999/xhtml"><x:p>World</x:p></x:div></content>"""),
    "JSON Feed": json_feed(JSON_ITEM),
    "RSS in JSON": json.dumps(
        {"rss": {"channel": {"item": [{"title": "Hello", "link": LINK, "description": "World", "pubDate": NOON}]}}}
    ),
}


@pytest.mark.parametrize("name", FORMATS)
async def test_every_format(read, name):
    [entry] = await read(FORMATS[name], "text/html")
    assert (entry.title, entry.url, entry.text, entry.published) == ("Hello", LINK, "World", NOON)


@pytest.mark.parametrize(
    ("title", "encoding", "declared", "content_type"),
    [
        ("Café “noir”", "utf-8-sig", "", "text/xml"),
        ("Café “noir”", "utf-16", "utf-16", "application/xml"),
        ("Café “noir”", "utf-32", "", "application/xml"),
        ("Café “noir”", "cp1252", "iso-8859-1", "text/xml"),
        ("Café “noir”", "utf-8", "iso-8859-1", "text/html; charset=iso-8859-1"),
        ("Новости дня", "cp1251", "windows-1251", "text/xml; charset=utf-8"),
        ("Новости дня", "cp1251", "windows-1251", "text/xml; charset=ISO-8859-1"),
        ("Новости дня", "koi8-r", "", "text/xml; charset=koi8-r, text/xml; charset=koi8-r"),
        ("今日新聞", "big5", "Big5", "application/octet-stream"),
        ("今日のニュース", "shift_jis", "Shift_JIS", "text/xml; charset=nonsense"),
        ("今日のニュース", "iso-2022-jp", "ISO-2022-JP", "text/xml"),
        ("오늘의 뉴스", "cp949", "euc-kr", "text/xml"),
    ],
)
async def test_encodings_and_wrong_labels(read, title, encoding, declared, content_type):
    declaration = f'<?xml version="1.0" encoding="{declared}"?>' if declared else ""
    [entry] = await read(f"\r\n\r\n {declaration}{rss(item(title))}".encode(encoding), content_type)
    assert entry.title == title


@pytest.mark.parametrize(
    ("before", "after", "first"),
    [
        ("Story 1", "Fish & chips &c; a<3", "Fish & chips &c; a<3"),
        ("Story 1", "Caf&eacute;&nbsp;au lait", "Café au lait"),
        ("Story 1", "Sto\x00ry\x0b &#1;&#xD800;1\x1b[31m", "Story 1"),
        ("Story 1", "Vec<T> &amp; more", "Vec<T> & more"),
        ("&lt;p&gt;Text 1&lt;/p&gt;", "<p>Text<br>1<img src=x.png>", "Story 1"),
        ("&lt;p&gt;Text 1", "<![CDATA[Text 1", "Story 1"),
        ("<title>Story", "<guid\xa0isPermaLink=false a='1' a='2' b>x</guid><title>Story", "Story 1"),
        ("</item>", "", "Story 1"),
        ("</link>", "</link></b><undeclared:tag>x</undeclared:tag>", "Story 1"),
        ("<rss", "<br /><b>Warning</b>: something in feed.php<br /><?xml version='1.0'?><rss", "Story 1"),
        ("</rss>", "</rss><script>stats()</script>", "Story 1"),
        ("</channel></rss>", "", "Story 1"),
    ],
)
async def test_damage_costs_no_entry(read, before, after, first):
    entries = await read(THREE.replace(before, after, 1))
    assert [entry.title for entry in entries] == [first, "Story 2", "Story 3"]
    assert [entry.url for entry in entries] == [f"https://example.org/{n}" for n in (1, 2, 3)]
    assert entries[2].text == "Text 3"


def test_an_open_section_swallows_no_later_item():
    bodies = ["<![CDATA[<p>Left open", "<![CDATA[<p>Closed</p>]]>", "Plain"]
    document = rss(*(item(f"Story {n}", extra=f"<description>{body}</description>") for n, body in enumerate(bodies)))
    assert [entry.text for entry in parse_feed(document.encode()).entries] == ["Left open", "Closed", "Plain"]


def test_a_character_cut_in_one_entry_garbles_no_other():
    document = rss(item("Привет, мир"), item("Cut@"), item("Größe")).encode().replace(b"@", "é".encode()[:1])
    assert [entry.title for entry in parse_feed(document).entries] == ["Привет, мир", "Cut\ufffd", "Größe"]
    assert parse_feed(rss(item("Lost \ufffd earlier")).encode()).entries[0].title == "Lost \ufffd earlier"


def test_truncation_at_any_byte_keeps_each_whole_entry_and_invents_no_link():
    data = THREE.replace("Story", "Récit").encode()
    for end in range(data.index(b"<item>"), len(data)):
        entries = parse_feed(data[:end]).entries
        assert len(entries) >= data[:end].count(b"</link>")
        expected = [(f"Récit {n}", f"https://example.org/{n}") for n in (1, 2, 3)]
        assert [(entry.title, entry.url) for entry in entries] == expected[: len(entries)]


async def test_truncated_or_ill_typed_json(read):
    odd = {"id": "2", "title": ["x"], "content_html": "Two", "authors": "nobody", "attachments": [None, {"url": 3}]}
    entries = await read(json_feed(JSON_ITEM, None, odd, JSON_ITEM | {"id": 3})[:-20])
    assert [entry.text for entry in entries] == ["World", "Two"]


@pytest.mark.parametrize(
    ("document", "title"),
    [
        (rss(item("Tom &amp; Jerry&#8217;s")), "Tom & Jerry’s"),
        (rss(item("Tom &amp;amp; Jerry")), "Tom & Jerry"),
        (rss(item("An <em>odd</em> day")), "An odd day"),
        (rss(item("The <dialog> element, R&D and a < b")), "The <dialog> element, R&D and a < b"),
        (atom("<title>Vec&lt;T&gt; and &lt;b&gt;x&lt;/b&gt; &amp;amp;</title>"), "Vec<T> and <b>x</b> &amp;"),
        (atom('<title type="html">&lt;i&gt;Vec&lt;/i&gt;&amp;lt;T&amp;gt;</title>'), "Vec<T>"),
        (atom('<title type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">A <b>b</b></div></title>'), "A b"),
    ],
)
async def test_titles_are_plain_text_as_meant(read, document, title):
    assert [entry.title for entry in await read(document)] == [title]


async def test_atom_text_stays_text(read):
    [entry] = await read(atom("<summary>Vec&lt;T&gt; is short.\n\nSo is this.</summary>"))
    assert entry.text == "Vec<T> is short.\nSo is this."


async def test_relative_links_use_xml_base(read):
    content = '<content type="html" xml:base="/media/">&lt;img src="a.png"&gt;</content>'
    [entry] = await read(atom(f'<link href="post"/>{content}', 'xml:base="https://example.org/blog/"'))
    assert (entry.url, entry.image) == ("https://example.org/blog/post", "https://example.org/media/a.png")


async def test_relative_links_use_the_entry_link_and_the_final_address(site, other_site, subscribe):
    final = other_site.serve("/new/feed", rss(item("A", "posts/1", body='<img src="a.png">')))
    feed = subscribe(site.redirect("/feed", final))
    await feed.poll()
    assert feed.articles[0].url == other_site.url("/new/posts/1")
    assert feed.articles[0].image == other_site.url("/new/posts/a.png")


async def test_enclosures_images_and_authors(read):
    extra = """<enclosure url="https://example.org/1.mp3" type="audio/mpeg" length="12"/>
        <enclosure url="javascript:x" length="many"/><author>ann@example.org (Ann Lee)</author>
        <m:group xmlns:m="http://search.yahoo.com/mrss/"><m:thumbnail url="https://example.org/s.jpg" width="9"/>
        <m:thumbnail url="https://example.org/l.jpg" width="900"/></m:group>"""
    [entry] = await read(rss(item("Episode", extra=extra)))
    assert entry.enclosures == (Enclosure("https://example.org/1.mp3", "audio/mpeg", 12),)
    assert (entry.image, entry.author) == ("https://example.org/l.jpg", "Ann Lee")


async def test_entities_are_neither_fetched_nor_expanded(site, read, tmp_path):
    (tmp_path / "private").write_text("hush")
    doctype = f"""<!DOCTYPE rss SYSTEM "{site.url("/dtd")}" [<!ENTITY a "hush"><!ENTITY b "&a;&a;">
        <!ENTITY c SYSTEM "{(tmp_path / "private").as_uri()}">]>"""
    [entry] = await read(doctype + rss("<item><title>&b; &c;</title></item>"))
    assert entry.title == "&b; &c;"
    assert site.asked("/dtd") == []


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (rss(item("A", extra="<a>" * 300 + "</a>" * 300)), "nesting"),
        ('{"items": ' + "[" * 100_000, "nesting"),
        (rss(item("A") * (limits.MAX_ENTRIES + 1)), "10,000 entries"),
        (rss("<item>&" * (limits.MAX_ENTRIES + 1)), "10,000 entries"),
        (json_feed(*[{}] * (limits.MAX_ENTRIES + 1)), "10,000 entries"),
        (rss("<a/>" * limits.MAX_TAGS), "tags"),
        (rss(f'<item xmlns="{"a" * 1001}"/>'), "namespace"),
    ],
    ids=range(7),
)
def test_limits_are_named(document, cause):
    with pytest.raises(Unreadable, match=cause):
        parse_feed(document.encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"<html><body><rss>", "web page"), (b'{"error": 1}', "JSON"), (b"\x89PNG\0", "not an RSS")],
)
def test_other_documents_are_not_empty_feeds(data, cause):
    with pytest.raises(NotAFeed, match=cause):
        parse_feed(data)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(list(FORMATS.values())), st.integers(0, 500), st.integers(0, 20), st.text('<>&"/:![]-x\0é '))
def test_any_damage_gives_entries_or_a_clear_error(document, start, length, junk):
    try:
        feed = parse_feed((document[:start] + junk + document[start + length :]).encode())
    except Unreadable as error:
        assert str(error).startswith("The ")
    else:
        assert all(entry.url == "" or entry.url.startswith("http") for entry in feed.entries)
