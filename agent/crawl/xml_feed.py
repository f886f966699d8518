"""RSS 0.9x, 1.0 and 2.0 and Atom 0.3 and 1.0. One reader serves all, since publishers mix them freely."""

import base64
import re
from contextlib import suppress
from functools import lru_cache
from html import escape

from lxml import etree

from agent.crawl.clean import Draft, as_html, clean_all, looks_like_html, one_line, plain_text, sanitise, title_text
from agent.crawl.feed import Feed, check_count, whole_number
from agent.crawl.limits import NotAFeed
from agent.crawl.links import web_link
from agent.crawl.markup import Element
from agent.crawl.repair import mend_characters, parse_by_item, parse_xml, without_open_sections
from agent.entry import Enclosure

Fields = dict[str, list[Element]]

_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
# By a part of the namespace, since publishers misspell the whole. RSS and Atom elements have no prefix.
_PREFIXES = {
    "modules/content": "content:",
    "purl.org/dc/": "dc:",
    "search.yahoo.com/mrss": "media:",
    "itunes.com/dtds": "itunes:",
    "rss/1.0/modules": "other:",
    "w3.org/2005/atom": "",
    "purl.org/atom": "",
    "purl.org/rss/1.0": "",
    "netscape.com/": "",
    "userland.com/": "",
    "rss-syntax": "",
}
_BODIES: tuple[str, ...] = (
    "content:encoded",
    "content",
    "description",
    "summary",
    "media:description",
    "dc:description",
)
_BODIES += ("itunes:summary", "itunes:subtitle")
_DATES = ("published", "pubdate", "issued", "dc:date", "dc:issued", "created", "dc:created", "updated", "modified")
_PLAIN = ("text", "text/plain", "plain")
_NAMED_ADDRESS = re.compile(r"\S+@\S+ \((.+)\)")


def read_xml(text: str, address: str) -> Feed:
    """Read a feed from its root element on."""
    text = without_open_sections(text)
    root, cut = parse_xml(text), False
    if root is None:
        text = mend_characters(text)
        root = parse_xml(text)
    if root is None:
        root, cut = parse_by_item(text)
    if root is None:
        raise NotAFeed("The feed is too damaged to read.")
    channel = next((child for child in root if _local(child.tag) == "channel"), root)
    own = channel.tag.rpartition("}")[0]
    items = _items(root, own)
    check_count(items)
    head = _fields(channel, own)
    site_url = web_link(_link(head), _base(channel, address))
    address = address or site_url
    based = "xml:base" in text
    author = _author(head) if _local(root.tag) == "feed" else ""
    entries = clean_all(_entry(item, own, address, author, based) for item in items)
    return Feed(one_line(_title(head)), site_url, entries, 60 * whole_number(_first(head, "ttl")), cut)


@lru_cache(1024)
def _name(tag: str, own: str) -> str:
    """A tag as "prefix:name" in lower case. `own` is the namespace of the feed's own elements."""
    space, _, name = tag.rpartition("}")
    if space and space != own:
        name = next((prefix for part, prefix in _PREFIXES.items() if part in space.lower()), "other:") + name
    return name.lower().removeprefix("atom:")


def _local(tag: str) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2].lower()


def _items(parent: Element, own: str, inside: bool = False) -> list[Element]:
    """Items at any depth, and items left inside one another, but not those that an item's content quotes."""
    found = []
    for child in parent:
        if _name(child.tag, own) in ("item", "entry"):
            found += [child, *_items(child, own, inside=True)]
        elif not inside and len(child):
            found += _items(child, own)
    return found


def _fields(element: Element, own: str) -> Fields:
    fields: Fields = {}
    for child in element:
        fields.setdefault(_name(child.tag, own), []).append(child)
    for holder in "media:group", "media:content":
        for child in (child for each in fields.get(holder, ()) for child in each[:]):
            if (name := _name(child.tag, own)) in ("media:content", "media:thumbnail", "media:description"):
                fields[name] = [*fields.get(name, ())[:50], child]
    return fields


def _first(fields: Fields, *names: str) -> str:
    """The first of these fields that has text."""
    for name in names:
        for element in fields.get(name, ()):
            if text := (element.text or "").strip():
                return text
    return ""


def _entry(item: Element, own: str, address: str, author: str, based: bool) -> tuple[Draft, str]:
    fields = _fields(item, own)
    html, holder = _body(fields)
    draft = Draft(
        title=_title(fields),
        link=_link(fields, address if based else None) or _permalink(fields),
        guid=_first(fields, "guid", "id", "dc:identifier") or item.get(_ABOUT, ""),
        html=html,
        author=_author(fields) or author,
        dates=tuple(_first(fields, name) for name in _DATES if name in fields),
    )
    _add_media(draft, fields)
    if based and holder is not None and any(each.get(_BASE) for each in (holder, *holder.iterancestors())):
        draft.base = _base(holder, address)
    return draft, _base(item, address) if based else address


def _base(element: Element, address: str) -> str:
    for each in reversed([element, *element.iterancestors()]):
        address = web_link(each.get(_BASE, ""), address) or address
    return address


def _link(fields: Fields, address: str | None = None) -> str:
    """The link to the page. Given the document's address, it is resolved against any xml:base."""
    links = [each for each in fields.get("link", ()) if each.get("rel", "alternate").lower() in ("alternate", "")]
    if len(links) > 1:
        links.sort(key=lambda each: ("href" in each.attrib, "html" not in each.get("type", "html")))
    for element in links:
        if link := (element.get("href") or element.text or "").strip():
            return link if address is None else web_link(link, _base(element, address))
    return ""


def _permalink(fields: Fields) -> str:
    for element in (*fields.get("guid", ()), *fields.get("id", ())):
        text = (element.text or "").strip()
        denied = any(name.lower() == "ispermalink" and value.lower() == "false" for name, value in element.items())
        if text.startswith(("http://", "https://")) and not denied:
            return text
    return ""


def _kind(element: Element) -> str:
    """An element's declared type. In Atom, none means text."""
    in_atom = _local(element.getparent().tag) in ("entry", "feed") and "mode" not in element.attrib
    return element.get("type", "text" if in_atom else "").lower()


def _title(fields: Fields) -> str:
    for name in "title", "dc:title", "media:title", "itunes:title":
        for element in fields.get(name, ()):
            if len(element):
                title = plain_text(sanitise(_markup(element), ""))
            elif (kind := _kind(element)) in _PLAIN:
                title = element.text or ""
            else:
                title = title_text(_markup(element), escaped_twice=not kind)
            if title.strip():
                return title
    return ""


def _body(fields: Fields) -> tuple[str, Element | None]:
    for name in _BODIES:
        for element in fields.get(name, ()):
            if not (html := _markup(element)).strip():
                continue
            plain = not len(element) and (_kind(element) in _PLAIN or name == "media:description")
            doubtful = element.get("type") not in _PLAIN  # many who leave the type out send HTML all the same
            return as_html(html) if plain and not (doubtful and looks_like_html(html)) else html, element
    return "", None


def _markup(element: Element) -> str:
    """What an element holds as HTML, be it escaped, inline XHTML or base64."""
    text = element.text or ""
    if element.get("mode") == "base64":
        with suppress(ValueError):
            return base64.b64decode(text).decode(errors="replace")
    if not len(element):
        return text
    for each in element.iterdescendants():
        with suppress(ValueError):
            each.tag = _local(each.tag)
    inner = "".join(etree.tostring(child, method="html", encoding="unicode") for child in element)
    return (escape(text) if element.get("type") == "xhtml" else text) + inner


def _author(fields: Fields) -> str:
    people = [*fields.get("dc:creator", ())] or fields.get("author") or fields.get("itunes:author", [])
    names = []
    for person in people[:20]:
        name = next((each.text for each in person if _local(each.tag) == "name"), person.text)
        name = one_line(title_text(name or ""))
        names.append(found[1] if "@" in name and (found := _NAMED_ADDRESS.fullmatch(name)) else name)
    return ", ".join(dict.fromkeys(filter(None, names)))


def _add_media(draft: Draft, fields: Fields) -> None:
    attached = [each for each in fields.get("link", ()) if each.get("rel") == "enclosure"]
    for element in (*fields.get("enclosure", ()), *attached):
        draft.enclosures.append(_enclosure(element, "length"))
    pictures = []
    for element in fields.get("media:content", ()):
        kind = element.get("medium") or element.get("type", "image").partition("/")[0]
        if kind == "image":
            pictures.append(element)
        elif kind in ("audio", "video") and not draft.enclosures:
            draft.enclosures.append(_enclosure(element, "fileSize"))
    pictures = [each for each in pictures if "avatar" not in each.get("url", "")]
    pictures += [*fields.get("media:thumbnail", ()), *fields.get("itunes:image", ())]
    if pictures:
        widest = max(pictures, key=lambda each: whole_number(each.get("width")))
        draft.image = widest.get("url") or widest.get("href", "")


def _enclosure(element: Element, size: str) -> Enclosure:
    link = element.get("url") or element.get("href", "")
    return Enclosure(link, element.get("type", ""), whole_number(element.get(size)))
