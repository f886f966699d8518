"""Bytes into text, and text into an HTML tree, within the limits."""

import logging
import re
from itertools import islice
from typing import TypeAlias

from bs4.dammit import EncodingDetector, UnicodeDammit
from lxml import etree, html

from agent.crawl import limits
from agent.crawl.limits import Unreadable
from agent.crawl.links import web_link

Element: TypeAlias = etree._Element

# Servers say ISO-8859-1 when nobody has told them anything, so that label does not count.
_CHARSET = re.compile(r"charset\s*=\s*[\"']?(?!iso-8859-1\b|latin-?1\b)([\w-]+)", re.IGNORECASE)
_HEAD = 160_000  # the search for <meta charset> covers a twentieth of what it is given, in quadratic time
_CUT_CHARACTER = bytes(range(128, 256))
_ATTRIBUTE = r"""[\s/]*+[^\s<>/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+"""
_LONG_TAG = re.compile(rf"<[a-zA-Z][^\s<>/]*+(?:{_ATTRIBUTE}){{16,}}+")

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(data: bytes, content_type: str = "", is_html: bool = False) -> str:
    """The text of a document, in the first encoding that fits: UTF-8, byte order mark, server's, its own, a guess."""
    data = data.rstrip(_CUT_CHARACTER)
    text = data.decode("utf-8-sig", "replace")
    # Publishers cut teasers in the middle of a character. A few such bytes must not garble every other entry.
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    if 3 * broken < len(text) - len(text.encode("ascii", "ignore")):
        return text
    labels = [*_CHARSET.findall(content_type), EncodingDetector.find_declared_encoding(data[:_HEAD], is_html)]
    return UnicodeDammit(data, user_encodings=list(filter(None, labels))).unicode_markup or ""


def check_size(text: str) -> None:
    """Refuse markup whose tree would take too much memory or time."""
    if text.count("<") > limits.MAX_TAGS:
        raise Unreadable(f"The document has more than the limit of {limits.MAX_TAGS:,} tags.")


def check_depth(parser: etree.XMLParser | etree.HTMLParser) -> None:
    """Refuse a document that libxml2 gave up on at one of its own limits, rather than lose the rest unsaid."""
    for error in parser.error_log:
        if error.type == etree.ErrorTypes.ERR_RESOURCE_LIMIT:
            raise Unreadable(
                f"The document passes the limit of {limits.MAX_DEPTH} levels of nesting, or of 10 MB in one text."
            )


def html_tree(text: str) -> Element:
    """Parse HTML of any quality."""
    check_size(text)
    if any(len(re.findall(_ATTRIBUTE, tag)) > limits.MAX_ATTRIBUTES for tag in _LONG_TAG.findall(text)):
        raise Unreadable(f"A tag has more than the limit of {limits.MAX_ATTRIBUTES:,} attributes.")
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    check_depth(parser)
    return html.Element("html") if root is None else root


def page_tree(data: bytes, content_type: str = "") -> Element:
    """Parse a web page."""
    if len(data) > limits.MAX_PAGE_BYTES:
        raise Unreadable(f"The page is larger than the size limit of {limits.MAX_PAGE_BYTES // limits.MEBIBYTE} MiB.")
    root = html_tree(decode(data, content_type, is_html=True))
    if root.xpath("count(//*)") > limits.MAX_PAGE_ELEMENTS:
        raise Unreadable(f"The page has more than the limit of {limits.MAX_PAGE_ELEMENTS:,} elements.")
    return root


def text_of(element: Element) -> str:
    """The text inside an element, on one line, as far as a title could need it."""
    return " ".join("".join(islice(element.itertext(), 200))[:10_000].split())


def base_of(root: Element, address: str) -> str:
    """The address against which a page's links are resolved."""
    return next((web_link(base.get("href", ""), address) for base in root.iter("base")), "") or address
