"""From what a publisher wrote to what is safe to store and show."""

import re
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from html import escape, unescape
from html.entities import html5

import nh3
from lxml import etree

from agent.crawl import limits
from agent.crawl.dates import parse_date
from agent.crawl.limits import Unreadable
from agent.crawl.links import web_link
from agent.crawl.markup import html_tree
from agent.entry import Enclosure, Entry

MAX_TITLE = 1000
MAX_ENCLOSURES = 20

_BLOCKS = "p|div|br|hr|h1|h2|h3|h4|h5|h6|li|ul|ol|dl|dt|dd|blockquote|pre|table|tr|caption|figure|figcaption"
_INLINE = "a|abbr|b|cite|code|del|em|i|img|ins|kbd|mark|q|rp|rt|ruby|s|samp|small|strike|strong|sub|sup|tt|u|var"
_SANITISER = nh3.Cleaner(
    tags=set(f"{_BLOCKS}|{_INLINE}|td|th|thead|tbody|tfoot|iframe|video|audio|source".split("|")),
    clean_content_tags={"script", "style", "title", "template", "svg", "select", "textarea", "noembed", "noframes"},
    attributes={
        "*": set(),
        "a": {"href"},
        "abbr": {"title"},
        "img": {"src", "alt", "title", "width", "height", "style", "data-src", "data-lazy-src", "data-original"},
        "ol": {"start"},
        **{cell: {"colspan", "rowspan"} for cell in ("td", "th")},
        **{player: {"src"} for player in ("iframe", "video", "audio", "source")},
    },
    url_schemes={"http", "https", "mailto"},
    link_rel=None,
)
# These read the sanitiser's output, in which "<" and ">" only ever delimit tags and values are in double quotes.
_TAG = re.compile(r"<[^>]*>")
_BREAK = re.compile(rf"</?(?:{_BLOCKS})\b[^>]*>")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_REFERRING = re.compile(r"<(a|img|iframe|video|audio|source)\b([^>]*)>")
_PLAYER_END = re.compile(r"</(?:iframe|video|audio)>")
_IMAGE = re.compile(r'<img src="([^"]*)"')

_IFRAME = re.compile(r"(<iframe\b[^<>]*>)(?:[^<]*</iframe>)?", re.IGNORECASE)
_NOSCRIPT = re.compile(r"</?noscript\b[^<>]*>", re.IGNORECASE)
_PIXEL_SIZE = re.compile(r"\s*[01](?:px)?\s*")
_PIXEL_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden|(?<![\w-])(?:width|height):\s*[01](?:px|\s*;|$)")
_PIXEL_ADDRESS = re.compile(
    r"//(?:pixel|stats?|counter|track(?:ing)?|analytics|beacon)\.|/~(?:r|ff|a)/|/_/stat\?|/tracker/"
    r"|/(?:pixel|beacon|spacer|blank|1x1|track(?:ing)?|open)(?:\.(?:gif|png|php))?(?:\?|$)"
)
_CONTROL = re.compile(
    "\x1b\\[[0-?]{0,32}[ -/]?[@-~]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff"
    "\ufeff\ufffe\uffff]"
)
# Windows punctuation in a document labelled ISO-8859-1 arrives as C1 control codes.
_WINDOWS = {chr(code): bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0) if code != 0x9B}
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,31});")
_CLOSED_TAG = re.compile(rf"</(?:{_BLOCKS}|{_INLINE}|span|font|script|style)>|<br ?/?>|<img\s[^<>]*src=", re.IGNORECASE)
_LOOSE_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<(?:[^<>]*>)?", re.IGNORECASE | re.DOTALL)
_ANY_MARKUP = re.compile(r"<[a-zA-Z/!]|&[#\w]")
_LONGEST_BASE = 1000  # it is copied into every relative link
_SIMPLE_ENOUGH = 1000  # tags; html5ever takes time quadratic in depth, so larger fragments are measured first


@dataclass(slots=True)
class Draft:
    """An entry as written: `title` is plain text, `html` is unsanitised, and addresses may be relative."""

    title: str = ""
    link: str = ""
    guid: str = ""
    html: str = ""
    author: str = ""
    dates: tuple[str, ...] = ()
    image: str = ""
    base: str = ""
    """The xml:base in force for the content, if any."""
    enclosures: list[Enclosure] = field(default_factory=list)


def clean_all(drafts: Iterable[tuple[Draft, str]]) -> list[Entry]:
    """Finish each draft from its address. Small markup can be built to grow or to be slow, so both are watched."""
    entries, size, deadline = [], 0, time.thread_time() + limits.CLEAN_SECONDS
    for draft, address in drafts:
        entries.append(clean(draft, address))
        size += len(entries[-1].html)
        if size > 2 * limits.MAX_BYTES or time.thread_time() > deadline:
            raise Unreadable("The entries pass the limit of size or time for cleaning one document.")
    return entries


def clean(draft: Draft, address: str) -> Entry:
    """Finish a draft from the document at `address`."""
    url = web_link(draft.link, address)
    html = sanitise(draft.html, draft.base or url or address)
    files = {web_link(each.url, address or url): each for each in draft.enclosures[:MAX_ENCLOSURES]}
    enclosures = tuple(Enclosure(link, one_line(each.type, 100), each.length) for link, each in files.items() if link)
    pictures = (each.url for each in enclosures if each.type.startswith("image/"))
    image = web_link(draft.image, address or url) or next(pictures, "")
    if not image or _PIXEL_ADDRESS.search(image):
        image = _unescaped(first[1]) if (first := _IMAGE.search(html)) else ""
    return Entry(
        title=one_line(draft.title),
        url=url,
        text=plain_text(html),
        html=html,
        author=one_line(draft.author, 200),
        published=next(filter(None, map(parse_date, draft.dates)), None),
        guid=one_line(draft.guid, 2000),
        image=image,
        enclosures=enclosures,
    )


def one_line(text: str, length: int = MAX_TITLE) -> str:
    """Plain text with single spaces and no control codes."""
    return " ".join(_printable(text.strip()[: 10 * length]).split())[:length]


def title_text(title: str, escaped_twice: bool = True) -> str:
    """The text of a title that may be plain or HTML. `<T>` is text; `<b>..</b>` is markup."""
    title = title[: 10 * MAX_TITLE]
    title = plain_text(sanitise(title, "")) if _CLOSED_TAG.search(title) else without_entities(title)
    return without_entities(title) if escaped_twice else title


def looks_like_html(text: str) -> bool:
    return bool(_CLOSED_TAG.search(text) or _ENTITY.search(text))


def without_entities(text: str) -> str:
    """Unlike `html.unescape`, this leaves the `&copy` of `?a=1&copy=2` alone."""
    return _ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    return unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])


def as_html(text: str) -> str:
    """Plain text as HTML, keeping its paragraphs."""
    paragraphs = re.split(r"\n\s*\n", escape(text.strip(), quote=False))
    return paragraphs[0] if len(paragraphs) == 1 else "".join(f"<p>{each}</p>" for each in paragraphs)


def sanitise(html: str, base: str) -> str:
    """Allow-listed HTML with absolute links and no scripts, styles, frames, tracking or control codes."""
    html = html[: limits.MAX_ENTRY_CHARACTERS].strip()
    if not _ANY_MARKUP.search(html):
        return escape(_printable(html), quote=False)
    html = _printable(html)
    if "<iframe" in html or "<IFRAME" in html:
        html = _IFRAME.sub(r"\1</iframe>", html)  # left open, one would swallow the rest
    if "<noscript" in html:
        html = _NOSCRIPT.sub("", html)  # or its content would show as source code
    if len(html) > 16 * _SIMPLE_ENOUGH or html.count("<") > _SIMPLE_ENOUGH:
        html = _tamed(html)
    safe = _SANITISER.clean(html)
    if "&#" in html:
        safe = _printable(safe)
    base = base if len(base) < _LONGEST_BASE else ""
    return _PLAYER_END.sub("", _REFERRING.sub(partial(_rewrite, base), safe)).strip()


def _tamed(html: str) -> str:
    """The fragment well nested, or only its text if it passes the limits.

    HTML5 parsing reopens every unclosed <b> or <a> in each later paragraph, so cost is depth or link size times tags.
    """
    tags = html.count("<")
    with suppress(Unreadable):
        if tags <= limits.MAX_ENTRY_TAGS:
            root = html_tree(html)
            too_deep = tags > 2 * _SIMPLE_ENOUGH and root.xpath("/*" * 40)
            if not too_deep and tags * max(map(len, root.xpath("//a/@href")), default=0) < limits.MAX_BYTES:
                return etree.tostring(root, method="html", encoding="unicode")
    return _LOOSE_MARKUP.sub(" ", html)


def _rewrite(base: str, tag: re.Match[str]) -> str:
    values = dict(_ATTRIBUTE.findall(tag[2]))
    if tag[1] == "img":
        return _image(values, base)
    written = values.get("href") or values.get("src", "")
    link = written if written.startswith("mailto:") else _resolved(written, base)
    opening = f'<a href="{link}" rel="noopener noreferrer nofollow">' if link else "<a>"
    return opening if tag[1] == "a" else link and f"{opening}[embedded media]</a>"


def _image(values: dict[str, str], base: str) -> str:
    lazy = values.get("data-src") or values.get("data-lazy-src") or values.get("data-original")
    link = _resolved(lazy or values.get("src", ""), base)
    sizes = [values[side] for side in ("width", "height") if side in values]
    hidden = any(map(_PIXEL_SIZE.fullmatch, sizes)) or _PIXEL_STYLE.search(values.get("style", "").lower())
    if not link or hidden or _PIXEL_ADDRESS.search(link):
        return ""
    kept = "".join(f' {name}="{values[name]}"' for name in ("alt", "title", "width", "height") if name in values)
    return f'<img src="{link}"{kept}>'


def _resolved(attribute: str, base: str) -> str:
    return web_link(_unescaped(attribute), base).replace("&", "&amp;")


def _unescaped(html: str) -> str:
    """Undo the five escapes that the sanitiser writes."""
    if "&" not in html:
        return html
    html = html.replace("&nbsp;", " ").replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"')
    return html.replace("&amp;", "&")


def plain_text(html: str) -> str:
    """The text of sanitised HTML, a line for each paragraph."""
    if "<" in html:
        html = _TAG.sub("", _BREAK.sub("\0", html).replace("</td>", " ").replace("</th>", " "))
    return "\n".join(filter(None, (" ".join(line.split()) for line in _unescaped(html).split("\0"))))


def _printable(text: str) -> str:
    return _CONTROL.sub(lambda found: _WINDOWS.get(found[0], ""), text)
