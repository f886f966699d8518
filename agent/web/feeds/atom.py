"""Atom 1.0 (RFC 4287), written as text: a tree of a thousand entries takes several times as long."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from agent.service.views import Article, iso
from agent.web.feeds.entries import address, byline, contents

MEDIA_TYPE = "application/atom+xml"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+", re.ASCII)


def document(
    heading: Iterable[str], updated: float, articles: Sequence[Article], identities: Iterable[str], base_url: str
) -> bytes:
    """`heading` has the feed's own elements. Each identity is an entry's <id> and any other elements that it needs."""
    updated = max([updated, *(article.seen for article in articles)])
    parts = [
        '<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">',
        *heading,
        f"<updated>{iso(updated)}</updated><author><name>newsieve</name></author><generator>newsieve</generator>",
    ]
    for article, identity, content in zip(articles, identities, contents(articles, base_url), strict=True):
        parts.append(f"<entry>{identity}{_about(article, base_url)}{_content(content)}</entry>")
    return b"\n".join(_NOT_IN_XML.sub("", part).encode() for part in [*parts, "</feed>\n"])


def element(tag: str, text: str = "", /, **attributes: object) -> str:
    """Attributes with no value are left out."""
    written = "".join(f' {name}="{escape(str(value))}"' for name, value in attributes.items() if value)
    return f"<{tag}{written}>{escape(text, quote=False)}</{tag}>" if text else f"<{tag}{written}/>"


def _about(article: Article, base_url: str) -> str:
    when, author = iso(article.time), byline(article)
    parts = [
        element("title", article.headline, type="text"),
        element("link", rel="alternate", href=address(article, base_url)),
        f"<published>{when}</published><updated>{when}</updated>",
        f"<author>{element('name', author)}</author>" if author else "",
    ]
    for file in article.enclosures:
        kind = _MEDIA_TYPE.match(file.type)
        parts.append(element("link", rel="enclosure", href=file.url, type=kind and kind[0], length=file.length))
    return "".join(parts)


def _content(html: str) -> str:
    return element("content", html, type="html")
