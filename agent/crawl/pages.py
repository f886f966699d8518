"""A web page read as a feed: its article links are the entries."""

import re

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from agent.crawl.article_links import article_links
from agent.crawl.clean import one_line
from agent.crawl.feed import Feed, check_count
from agent.crawl.limits import Unreadable
from agent.crawl.link_evidence import is_headline, link_title
from agent.crawl.links import web_link
from agent.crawl.markup import Element, base_of, decode, page_tree, text_of
from agent.entry import Entry

_HTML = re.compile(r"<(?:!doctype html|html|head|body|div|a|p|h1|ul)[\s>]", re.IGNORECASE)


def is_page(data: bytes, content_type: str = "") -> bool:
    """Whether a document that is no feed is HTML."""
    return bool(_HTML.search(decode(data[:16_384], content_type, is_html=True)))


def read_page(data: bytes, address: str = "", content_type: str = "", selector: str = "") -> Feed:
    """An entry for each article link, titled with the link's text. Raises `Unreadable` if there is none."""
    root = page_tree(data, content_type)
    address = address or _own_address(root)
    base = base_of(root, address)
    title = next(map(text_of, root.iter("title")), "")
    etree.strip_elements(root, "script", "style", "template", "svg", with_tail=False)
    links = _selected(root, selector, base) if selector else article_links(root, address, base)
    if not links:
        if selector:
            raise Unreadable("The CSS selector matches no link on the page. Try another with `newsieve feed preview`.")
        advice = "Name them with a CSS selector (--selector); links that JavaScript adds cannot be seen."
        raise Unreadable(f"No feed and no article links were found on the page. {advice}")
    check_count(links)
    return Feed(one_line(title), address, [Entry(one_line(text), link, guid=link) for link, text in links.items()])


def _own_address(root: Element) -> str:
    """Where a saved page says that it came from."""
    named = root.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content | //base/@href")
    return next(filter(None, map(web_link, named)), "")


def _selected(root: Element, selector: str, base: str) -> dict[str, str]:
    """The link of each match: itself, the one around it, or the best one inside it."""
    try:
        matches = root.xpath(HTMLTranslator().css_to_xpath(selector))
    except (SelectorError, etree.XPathError, ValueError, RecursionError) as error:
        raise Unreadable(f"The CSS selector is not valid: {error}.") from None
    links: dict[str, str] = {}
    for match in matches:
        anchors = match.xpath("ancestor-or-self::a[@href]") or list(filter(is_headline, match.iter("a")))
        anchors = anchors or sorted(match.iter("a"), key=lambda anchor: -len(text_of(anchor)))
        written = anchors[0].get("href", "") if anchors else ""
        if not written.startswith("#") and (link := web_link(written, base)):
            links[link] = links.get(link) or link_title(anchors[0])
    return links
