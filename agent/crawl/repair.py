"""XML as it is really published, parsed with no entities and no network."""

import re
from html import escape
from html.entities import html5

from lxml import etree

from agent.crawl import limits
from agent.crawl.feed import check_count
from agent.crawl.markup import Element, check_depth, check_size

_PROLOGUE = re.compile(
    r"""(?:[^<]++|<!--.*?-->|<\?[^>]*+>|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>)*+""", re.DOTALL | re.IGNORECASE
)
_LONG_NAME = re.compile(r"""xmlns[^\s=]{0,200}+\s*+=\s*+(?:"[^"<]{1000}|'[^'<]{1000})""")
_FORBIDDEN = re.compile("\x1b\\[[0-?]{0,32}[ -/]?[@-~]|[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SECTION, _ITEM_END = "<![CDATA[", re.compile(r"</(?:item|entry)>", re.IGNORECASE)
_OPAQUE = r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
_SUSPECT = re.compile(
    rf"{_OPAQUE}|&(?!(?:amp|lt|gt|quot|apos);)(?:(?:#(\d{{1,7}})|#[xX]([\da-fA-F]{{1,6}})|(\w{{1,32}}));)?"
    r"|<(?![a-zA-Z_/?])|\]\]>",
    re.DOTALL,
)


def without_prologue(text: str) -> str:
    """From the first tag on. The DOCTYPE goes, and with it every entity that the document defines."""
    found = _PROLOGUE.match(text)
    return text[found.end() :] if found else text


def parse_xml(text: str, recover: bool = False) -> Element | None:
    """The tree, or None if the text is not well-formed and `recover` cannot or may not mend it."""
    check_size(text)
    if _LONG_NAME.search(text):  # it would be copied into the name of every element
        raise limits.Unreadable("The feed has a namespace longer than the limit of 1,000 characters.")
    parser = etree.XMLParser(
        encoding="utf-8",
        recover=recover,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        root = etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        root = None
    if recover:
        check_depth(parser)
    return root


def without_open_sections(text: str) -> str:
    """A CDATA section that an item leaves open would swallow every item up to the end of the next section."""
    if text.count(_SECTION) <= text.count("]]>"):
        return text
    first, *sections = text.split(_SECTION)
    return first + "".join(_SECTION * ("]]>" in each or not _ITEM_END.search(each)) + each for each in sections)


def mend_characters(text: str) -> str:
    """Escape bare `&` and `<`, spell out HTML's named entities, and drop the characters that XML forbids."""
    for opening, closing in ("<![CDATA[", "]]>"), ("<!--", "-->"):  # left open, either would swallow the rest
        last = text.rfind(closing) + 1
        text = text[:last] + text[last:].replace(opening, "")
    text, count = _SUSPECT.subn(_mended, _FORBIDDEN.sub("", text), limits.MAX_TAGS)
    if count == limits.MAX_TAGS:
        raise limits.Unreadable(f"The feed has more than the limit of {limits.MAX_TAGS:,} faults in its XML.")
    return text


def _mended(found: re.Match[str]) -> str:
    whole, decimal, hexadecimal, name = found[0], *found.groups()
    if whole.startswith("<!"):
        return whole
    if decimal or hexadecimal:
        code = int(decimal) if decimal else int(hexadecimal, 16)
        return whole if code <= 0x10FFFF and not _FORBIDDEN.match(chr(code)) else ""
    return escape(html5.get(f"{name};", whole))


_ITEM = re.compile(rf"{_OPAQUE}|<(/?)((?:atom:)?(?:item|entry))(?=[\s>])", re.DOTALL | re.IGNORECASE)
_TEXT_FIELD = re.compile(
    rf"{_OPAQUE}|(<(title|description|summary|content|content:encoded)(?:\s[^<>]*+)?(?<!/)>)(.*?)(</\2\s*>|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_WHOLE_TAG = re.compile(r"</[\w:]+>|/>")
_OPENING_TAG = re.compile(rf"""{_OPAQUE}|<([a-zA-Z][\w:.-]*+)(\s(?:[^<>"]++|"[^<"]*+"|")*+)>""", re.DOTALL)
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([a-zA-Z][\w:.-]*+)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")


def parse_by_item(text: str) -> tuple[Element | None, bool]:
    """Parse each item apart, so that one's broken tags cost no other. Also says whether the last was cut short."""
    text = _OPENING_TAG.sub(_mended_tag, text)
    marks = [found for found in _ITEM.finditer(text) if found[2]]
    starts = [found.start() for found in marks if not found[1]]
    check_count(starts)
    root = parse_xml(_quote_fields(text[: starts[0]] if starts else text), recover=True)
    if root is None or not starts:
        return root, False
    cut = not marks[-1][1] and not re.search(r"</(?:rss|feed|channel|rdf:rdf)>", text[-200:], re.IGNORECASE)
    if cut:  # half a link is worse than none
        text = text[: max((tag.end() for tag in _WHOLE_TAG.finditer(text, starts[-1])), default=starts[-1])]
    names = {prefix: uri for prefix, uri in root.nsmap.items() if prefix and len(uri) < 100}
    opening = "<x {}>".format(" ".join(f'xmlns:{prefix}="{escape(uri)}"' for prefix, uri in [*names.items()][:30]))
    parent = next(root.iter("{*}channel"), root)
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        holder = parse_xml(f"{opening}{_quote_fields(text[start:end])}</x>", recover=True)
        parent.extend([] if holder is None else holder[:1])
    return root, cut and len(text) > starts[-1]


def _mended_tag(found: re.Match[str]) -> str:
    """Respell a tag whose attributes are unquoted, repeated or oddly spaced: libxml2 would drop what follows it."""
    if not found[1]:
        return found[0]
    values = {
        name: "".join(value).replace('"', "&quot;") for name, *value in _ATTRIBUTE.findall(found[2].removesuffix("/"))
    }
    attributes = "".join(f' {name}="{value}"' for name, value in values.items())
    return f"<{found[1]}{attributes}{'/' * found[2].endswith('/')}>"


def _quote_fields(text: str) -> str:
    """Raw HTML in a text field, with its unclosed tags, becomes the text that it was meant to be."""

    def quoted(found: re.Match[str]) -> str:
        if not found[1] or not found[4] or "<" not in found[3] or found[3].lstrip().startswith("<![CDATA["):
            return found[0]
        return f"{found[1]}<![CDATA[{_CDATA.sub('', found[3])}]]>{found[4]}"

    return _TEXT_FIELD.sub(quoted, text)
