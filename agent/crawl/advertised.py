"""The feeds that a web page points to."""

import re
from urllib.parse import urlsplit

from agent.crawl.links import comparable, web_link
from agent.crawl.markup import Element, base_of, text_of

_TYPES = ("application/atom+xml", "application/rss+xml", "application/rdf+xml", "application/feed+json")
_VAGUE_TYPES = ("application/json", "application/xml", "text/xml")
_FEED_WORD = re.compile(r"(?<![a-z])(?:rss2?|atom|feed)(?![a-z])", re.IGNORECASE)
_FEED_ENDING = re.compile(r"(?:[/.=](?:rss2?|atom|feed)/?|(?:rss|atom|feed|index)\.(?:xml|json))$", re.IGNORECASE)
_FEED_LABEL = re.compile(r"(?:rss|atom|json)(?:[ -]feed)?|feed|subscribe (?:via|by|with) rss", re.IGNORECASE)
_COMMENTS = re.compile(r"\bcomments?\b(?: feed|/|$)|[/=]comments", re.IGNORECASE)
_USUAL_PLACES = ("feed", "rss", "feed.xml", "rss.xml", "atom.xml", "index.xml")
_MOST = 4


def advertised_feeds(root: Element, address: str) -> list[str]:
    """The feeds named by <link> elements, in the page's order but with those of comments last."""
    base, found = base_of(root, address), []
    for link in root.iter("link"):
        relations = link.get("rel", "").lower().split()
        kind = link.get("type", "").lower().partition(";")[0].strip()
        about = f"{link.get('title', '')} {link.get('href', '')}"
        is_feed = kind in _TYPES or (kind in _VAGUE_TYPES and _FEED_WORD.search(about))
        if "feed" in relations or (is_feed and "alternate" in relations):
            found.append((bool(_COMMENTS.search(about)), web_link(link.get("href", ""), base)))
    return list(dict.fromkeys(link for _, link in sorted(found, key=lambda each: each[0]) if link))


def feed_candidates(root: Element, address: str) -> dict[str, bool]:
    """What to try, best first: advertised feeds (marked True), links that look like a feed, and the usual places."""
    base, host, linked = base_of(root, address), comparable(address)[0], []
    for anchor in root.iter("a"):
        link = web_link(anchor.get("href", ""), base)
        if _FEED_LABEL.fullmatch(text_of(anchor)) or (_FEED_ENDING.search(link) and comparable(link)[0] == host):
            linked.append(link)
    parts = urlsplit(address)
    folder = parts.path.rpartition("/")[0] if "." in parts.path.rpartition("/")[2] else parts.path.rstrip("/")
    guesses = [] if parts.query else [web_link(f"{folder}/{place}", address) for place in _USUAL_PLACES]
    advertised = advertised_feeds(root, address)[:_MOST]
    return {link: link in advertised for link in (*advertised, *[*dict.fromkeys(linked)][:_MOST], *guesses) if link}
