"""Bytes in, a feed out. The body decides the format: servers and file names often lie about it."""

import re

from agent.crawl.feed import Feed
from agent.crawl.json_feed import read_json
from agent.crawl.limits import NotAFeed
from agent.crawl.markup import decode
from agent.crawl.repair import without_prologue
from agent.crawl.xml_feed import read_xml
from agent.entry import Entry

_JSON = re.compile(r"[\s\ufeff]*(?=\{)")
_ROOT = re.compile(r"<(?:\w+:)?(?:rss|feed|rdf|channel)[\s>/]", re.IGNORECASE)
_PAGE = re.compile(r"<(?:html|head|body)[\s>]", re.IGNORECASE)
_PREAMBLE = 8192  # characters of a server's warnings that may come before the root
_NOTHING = Entry()


def parse_feed(data: bytes, address: str = "", content_type: str = "") -> Feed:
    """Read a feed of any format that came from `address`. Raises `NotAFeed` or, past a limit, `Unreadable`."""
    text = decode(data, content_type)
    if start := _JSON.match(text):
        feed = read_json(text[start.end() :], address)
    else:
        text = without_prologue(text)
        root = _ROOT.search(text, 0, _PREAMBLE)
        if _PAGE.search(text, 0, root.start() if root else _PREAMBLE):
            raise NotAFeed("The document is a web page, not a feed. If it stays so, add the site again.")
        if root is None:
            raise NotAFeed("The document is not an RSS, Atom or JSON feed." if data else "The document is empty.")
        feed = read_xml(text[root.start() :], address)
    if feed.cut and not (feed.entries and (feed.entries[-1].url or feed.entries[-1].guid)):
        feed.entries, feed.cut = feed.entries[:-1], False  # it could not be recognised once it arrives whole
    feed.entries = [entry for entry in feed.entries if entry != _NOTHING]
    return feed
