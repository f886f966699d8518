"""Subscription lists in OPML, as other readers export and import them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from lxml import etree

from agent.crawl import limits
from agent.crawl.clean import one_line, without_entities
from agent.crawl.markup import check_size, decode
from agent.crawl.repair import without_prologue
from agent.crawl.source import Source, parse_address
from agent.errors import InvalidInput

MAX_FEEDS = 100_000
MAX_FOLDER_DEPTH = 32

_NAMESPACE = "urn:newsieve:opml"
# Exports are often not XML: titles hold bare ampersands, tags and even quotes. So a value ends only at a quote
# that the next attribute or the end of the tag follows, and only <outline> tags give structure.
_TOKEN = re.compile(r"<!--.*?(?:-->|\Z)|</outline\s*>|<outline(?=[\s/>])", re.IGNORECASE | re.DOTALL)
_ATTRIBUTE = re.compile(
    r"""\s*+([\w:.-]++)\s*+=\s*+(?:(["'])(.*?)\2(?=\s*+(?:[\w:.-]++\s*+=\s*+["']|/>|>\s*+(?:<|\Z)|\Z))|([^\s"'>]++))""",
    re.DOTALL,
)
_FEEDS = ("rss", "atom")
_TITLE = re.compile(r"<title>([^<]*)", re.IGNORECASE)


@dataclass
class Outline:
    """A subscription. Each folder is a path such as "Sport/Tennis"."""

    source: Source
    title: str = ""
    folders: tuple[str, ...] = ()


@dataclass
class Opml:
    """The distinct subscriptions of a file, and why any others were left out."""

    outlines: list[Outline] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    title: str = ""


def read_opml(data: bytes) -> Opml:
    """Read a list. A feed that stands in several folders comes once, with all of them."""
    if len(data) > limits.MAX_BYTES:
        raise InvalidInput(f"The file is larger than the limit of {limits.MAX_BYTES // limits.MEBIBYTE} MiB.")
    text = without_prologue(decode(data))
    if not re.search(r"<(?:opml|outline)[\s>]", text, re.IGNORECASE):
        raise InvalidInput("The file is not OPML. Use the file that your reader's export of subscriptions makes.")
    check_size(text)
    found: dict[Source, Outline] = {}
    skipped = []
    for values, folder in _subscriptions(text):
        title = _label(values)
        try:
            source = _source(values)
        except InvalidInput as error:
            skipped.append(f"{title or 'An untitled feed'}: {error}")
            continue
        outline = found.setdefault(source, Outline(source, title))
        tags = (one_line(tag).strip("/") for tag in values.get("category", "").split(","))
        outline.folders = tuple(filter(None, dict.fromkeys((*outline.folders, *([folder] if folder else tags)))))[:100]
        if len(found) > MAX_FEEDS:
            raise InvalidInput(f"The file lists more than the limit of {MAX_FEEDS:,} feeds.")
    if not re.search(r"</(?:opml|body)\s*>|<body\s*/>", text, re.IGNORECASE):
        skipped.append("The file ends too early, so any feeds after the last one read are missing.")
    title_found = _TITLE.search(text)
    return Opml(list(found.values()), skipped, one_line(without_entities(title_found[1])) if title_found else "")


def _subscriptions(text: str) -> Iterator[tuple[dict[str, str], str]]:
    """The attributes of each outline that has an address, and the path of its folder."""
    tokens = list(_TOKEN.finditer(text))
    paths: list[tuple[str, ...]] = [()]
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token[0][1] == "/" and len(paths) > 1:
            paths.pop()
        elif token[0][1] not in "/!":
            values, is_empty = _attributes(text[token.end() : following.start() if following else None])
            is_feed = bool(values.get("xmlurl", "").strip()) or (is_empty and values.get("type", "").lower() in _FEEDS)
            if is_feed:
                yield values, "/".join(paths[-1])
            if not is_empty:
                paths.append(paths[-1] if is_feed or not _label(values) else (*paths[-1], _label(values)))
            if len(paths[-1]) > MAX_FOLDER_DEPTH:
                raise InvalidInput(f"The file passes the limit of {MAX_FOLDER_DEPTH} levels of nesting.")


def _attributes(tag: str) -> tuple[dict[str, str], bool]:
    """The attributes at the start of a text, by lower-case name, and whether the tag closes itself."""
    values, end = {}, 0
    while found := _ATTRIBUTE.match(tag, end):
        values[found[1].lower()], end = without_entities(found[3] or found[4] or ""), found.end()
    return values, tag[end:].lstrip().startswith("/>")


def _label(values: dict[str, str]) -> str:
    return one_line(values.get("title") or values.get("text", ""), 200)


def _source(values: dict[str, str]) -> Source:
    if not (address := values.get("xmlurl", "").strip() or values.get("url")):
        raise InvalidInput("It has no feed address (xmlUrl).")
    return replace(
        parse_address(address),
        kind="page" if values.get("newsieve:kind") == "page" else "feed",
        selector=values.get("newsieve:selector", ""),
        full_text=values.get("newsieve:fulltext", "").lower() == "true",
    )


def write_opml(title: str, outlines: Iterable[Outline]) -> bytes:
    """OPML 2.0, with a feed once in each of its folders. Credentials and headers are never written."""
    root = etree.Element("opml", version="2.0", nsmap={"newsieve": _NAMESPACE})
    etree.SubElement(etree.SubElement(root, "head"), "title").text = one_line(title)
    folders = {"": etree.SubElement(root, "body")}

    def folder(path: str) -> etree._Element:
        if path not in folders:
            parent, _, name = path.rpartition("/")
            folders[path] = etree.SubElement(folder(parent), "outline", text=name, title=name)
        return folders[path]

    for outline in outlines:
        source, name = outline.source, one_line(outline.title)
        own = {
            "kind": source.kind == "page" and "page",
            "selector": one_line(source.selector),
            "fullText": source.full_text and "true",
        }
        values = {"type": "rss", "text": name, "title": name, "xmlUrl": source.url}
        values |= {f"{{{_NAMESPACE}}}{key}": value for key, value in own.items() if value}
        for path in outline.folders or ("",):
            etree.SubElement(folder(one_line(path)), "outline", values)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
