"""What one link's address, words and place on the page say about its being an article. No rule names a site."""

import re
from dataclasses import dataclass
from itertools import islice

from agent.crawl.clean import MAX_TITLE
from agent.crawl.links import comparable
from agent.crawl.markup import Element, text_of

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_DATED = re.compile(r"(?<!\d)(?:19|20)\d\d[/-]?[01]?\d(?:[/-]?[0-3]?\d)?(?!\d)")
_ARCHIVE = re.compile(r"/(?:19|20)\d\d(?:/\w{1,3})?(?:/\d\d?)?(?:/index)?(?:\.html?)?$")
_NUMBERED = re.compile(r"\d{5}|(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{10}|/\d{2,}(?:\.\w+)?$|[?&](?:p|\w*id)=\d")
_ARTICLE_FOLDER = re.compile(r"/(?:articles?|artikel|story|stories|posts?|blog|news|entry|essays?|p)/[^/]")
_LISTING = re.compile(
    r"/(?:tags?|tagged|keywords?|categor(?:y|ies|ia|ie)|kategorie?|topics?|authors?|autor|auteur|by|users?|profiles?|members?"
    r"|people|staff|contributors?|labels?|sections?|search|page/\d+|feeds?|rss|share|sharer|intent|account|cart"
    r"|ads?|adclick|click|sponsored|log-?in|log-?out|sign-?in|sign-?up|register|subscribe|wp-admin|wp-login)"
    r"(?:[/?.]|$)|[?&](?:page|paged|cat|tag|author|s|q|query|share|replytocom|sort|lang)=|/[~@][^/]*$"
)
_SERVICE = re.compile(
    r"/(?:about|contact|privacy|terms|cookies?|legal|imprint|impressum|careers|jobs|advertis\w+|newsletters?|help|faq"
    r"|sitemap|archives?|subscriptions?|accessibility|donate|colophon)"
    r"(?:[-_](?:us|me|of|and|with|policy|notice|use|service|conditions|statement|settings))*(?:\.\w+)?$"
)
_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|svg|ico|css|js|xml|rss|atom|json|zip|gz|exe|dmg|apk|mp[34])$")
_FURNITURE = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|menu|submenu|dropdown|footer|foot|masthead|breadcrumbs?|pagination|pager"
    r"|blogroll|social|share|sharing|tags|tagcloud|cookie|toolbar|topbar)(?![a-z])"
)
_ASIDE = re.compile(r"(?<![a-z])(?:sidebar|aside|side|related|popular|comments?|byline|author|meta)(?![a-z])")
_ADVERT = re.compile(r"(?<![a-z])(?:ads?|adverts?|advertisement|advertising|sponsor(?:ed|s)?|promoted)(?![a-z])")
_TITLE = re.compile(r"title|headline|heading|(?<![a-z])hed(?![a-z])")
_PERMALINK = re.compile(r"permalink|permanent link|bookmark|u-url")
_IDEOGRAPH = re.compile(r"[\u0e00-\u0eff\u2e80-\ua000]")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SECOND_LEVEL = {"co", "com", "org", "net", "gov", "ac", "edu", "ne", "or", "go"}


def length_in_words(text: str) -> float:
    """Scripts written without spaces count two characters as a word."""
    return len(text.split()) + len(_IDEOGRAPH.findall(text)) / 2


def site_of(link: str) -> str:
    """The domain that a site's sections share: "example.co.uk" for "sport.example.co.uk"."""
    labels = comparable(link)[0].split(".")
    if labels[-1].partition(":")[0].isdecimal():
        return ".".join(labels)
    return ".".join(labels[-3:] if len(labels) > 2 and labels[-2] in _SECOND_LEVEL else labels[-2:])


def _location(link: str) -> tuple[str, str]:
    path, _, query = comparable(link)[1].rpartition("#")[0].lower().partition("?")
    return path, query and f"?{query}"


def address_score(link: str) -> float:
    """Above 0 for a date, a number or a headline in the address; far below for listings, services and files."""
    path, query = _location(link)
    if not (path or query) or _FILE.search(path) or _ARCHIVE.search(path) or _SERVICE.search(path):
        return -4
    slug = max(len(re.findall(r"[^\W\d_]+", part.rsplit(".", 1)[0])) for part in path.split("/"))
    dated, numbered = bool(_DATED.search(path)), bool(_NUMBERED.search(path + query))
    score = min(1.5 * dated + 1.25 * numbered + 0.5 * min(max(slug - 2, 0), 3), 2.5)
    score += 0.5 * bool(_ARTICLE_FOLDER.search(path))
    if _LISTING.search(path + query):
        return score - 3 if dated or slug > 5 else -4
    return score or -0.5


def address_pattern(link: str) -> str:
    """An address with its particulars left out, so that a site's articles share a few patterns."""
    path, query = _location(link)
    *folders, last = path.split("/")
    shape = ["0" if any(map(str.isdigit, part)) else part if depth < 2 else "*" for depth, part in enumerate(folders)]
    return f"{site_of(link)}{'/'.join(shape)}/*{''.join(re.findall(r'[.][a-z]+$', last))}{query.partition('=')[0]}"


@dataclass(frozen=True, slots=True)
class Place:
    """Where an element stands on the page."""

    path: tuple[str, ...] = ()
    """Its last few ancestors' tags and classes: the same for the links that one template makes."""
    furniture: bool = False
    aside: bool = False
    advert: bool = False
    in_article: bool = False


class Layout:
    """The places of a page's elements, each worked out once."""

    def __init__(self, root: Element) -> None:
        self._places: dict[Element | None, Place] = {None: Place()}
        self._links = len(root.findall(".//a"))
        self._prose: dict[Element, float] = {}

    def place(self, element: Element | None) -> Place:
        if element is not None and element not in self._places:
            self._places[element] = self._within(self.place(element.getparent()), element)
        return self._places[element]

    def _within(self, outer: Place, element: Element) -> Place:
        tag, names = element.tag, names_of(element)
        # Classes such as "has-sidebar" on a wrapper, or "tag-menu" on a post, do not say what the element is.
        names = re.sub(r"(?<!\S)(?:tag|category|author|(?:\S*[-_])?(?:has|with|no))-\S+", "", names)
        found = [pattern.search(names) for pattern in (_FURNITURE, _ASIDE, _ADVERT)]
        if any(found) and (tag in ("html", "body", "main") or 2 * len(element.findall(".//a")) > self._links > 8):
            found = [None] * 3
        in_article = outer.in_article or tag == "article"
        style = re.sub(r"\d+", "", next(iter(element.get("class", "").split()), ""))
        return Place(
            (*outer.path[-3:], f"{tag}.{style}"),
            outer.furniture or bool(found[0]) or tag == "nav" or (tag == "footer" and not in_article),
            outer.aside or bool(found[1]) or tag == "aside",
            outer.advert or bool(found[2]) or "sponsored" in element.get("rel", ""),
            in_article,
        )

    def in_prose(self, anchor: Element) -> bool:
        """Whether the link is a few words of a running text."""
        parent = anchor.getparent()
        while parent.tag in ("em", "i", "b", "strong", "span", "cite", "u") and parent.getparent() is not None:
            anchor, parent = parent, parent.getparent()
        if parent not in self._prose:
            own = [parent.text or "", *(child.tail or "" for child in parent)]
            self._prose[parent] = length_in_words(" ".join(re.findall(r"[^\W\d]+", " ".join(own))))
        before = parent.text if anchor.getprevious() is None else anchor.getprevious().tail
        return self._prose[parent] >= 6 and (parent.tag == "p" or bool(re.search(r"[^\W\d]", before or "")))


def names_of(element: Element) -> str:
    return _CAMEL.sub("-", " ".join(element.get(name, "")[:300] for name in ("class", "id", "role"))).lower()


def is_headline(anchor: Element) -> bool:
    """Whether the link is marked up as a heading or title, or holds one."""
    around = [anchor, *islice(anchor.iterancestors(), 2)]
    if any(each.tag in HEADINGS for each in around) or next(anchor.iter(*HEADINGS), None) is not None:
        return True
    return any(_TITLE.search(names_of(each)) for each in (*around[:2], *anchor[:5]))


def is_permalink(anchor: Element) -> bool:
    return bool(_PERMALINK.search(" ".join(anchor.get(name, "") for name in ("rel", "class", "title")).lower()))


def link_title(anchor: Element) -> str:
    """The link's words: its heading if it wraps a whole teaser, and its picture's description if it has none."""
    inside = list(islice(anchor.iterdescendants(), 50))
    inner = [each for each in inside if each.tag in HEADINGS] or [
        each for each in inside if _TITLE.search(names_of(each))
    ]
    text = max(map(text_of, inner[:5]), key=len, default="") or text_of(anchor)
    return text[:MAX_TITLE] or next(filter(None, anchor.xpath("@aria-label | @title | .//img/@alt")), "").strip()


def heading_near(anchor: Element) -> str:
    """The one heading of the smallest block around a link, if it has just one."""
    for block in islice(anchor.iterancestors(), 3):
        headings = [each for each in islice(block.iter(), 100) if each.tag in (*HEADINGS, "dt")]
        if headings:
            return text_of(headings[0]).removesuffix(text_of(anchor)).strip() if len(headings) == 1 else ""
    return ""
