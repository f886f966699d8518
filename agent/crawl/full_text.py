"""An article's text, title and date, from its own page."""

import logging
import re
import warnings
from dataclasses import replace

from agent.crawl.clean import Draft, clean
from agent.crawl.limits import Unreadable
from agent.crawl.markup import Element, base_of, page_tree
from agent.crawl.pages import is_page
from agent.entry import Entry

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # its downloader, which is not used, warns about SOCKS on import
    import trafilatura

for _library in "trafilatura", "htmldate":  # they log each page that they cannot use, some with its address
    logging.getLogger(_library).setLevel(logging.CRITICAL)

_DATE_NAMES = "article:published_time", "datePublished", "pubdate", "publishdate", "date", "DC.date.issued"
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
_DAY_ONLY = {"extensive_search": False, "original_date": True}


def with_page(entry: Entry, data: bytes, address: str, content_type: str = "", retitle: bool = False) -> Entry:
    """The entry with its page's text, unless that is the shorter, and with whatever else the feed left out.

    `retitle` prefers the page's title, for an entry that has only a link's words.
    """
    if not is_page(data, content_type):
        return entry
    root = page_tree(data, content_type)
    try:
        draft = _describe(root) if retitle or entry.published is None else Draft()
        draft.base = base_of(root, address)
        draft.html = _article(root)
    except Exception as error:  # the extractors document no set of errors
        raise Unreadable(f"The page's text could not be extracted ({type(error).__name__}).") from None
    page = clean(draft, address)
    body = page if len(page.text) > len(entry.text) else entry
    return replace(
        entry,
        title=(page.title if retitle and _better(page.title, entry.title) else entry.title) or page.title,
        html=body.html,
        text=body.text,
        author=entry.author or page.author,
        published=entry.published or page.published,
        image=entry.image or page.image,
    )


def _better(title: str, link_text: str) -> bool:
    """A page title that is the link's words and then the site's name is not."""
    return not (link_text and re.match(rf"{re.escape(link_text)} [|–—·-] ", title))


def _article(root: Element) -> str:
    html = trafilatura.extract(
        root,
        output_format="html",
        include_comments=False,
        include_formatting=True,
        include_links=True,
        include_images=True,
        prune_xpath="(//h1)[1] | //figcaption",  # the title is kept apart, and captions break up the text
    )
    return html or ""


def _describe(root: Element) -> Draft:
    """Exact times come first, since the library finds only the day."""
    stated = {meta.get("property") or meta.get("itemprop") or meta.get("name"): meta for meta in root.iter("meta")}
    dates = [stated[name].get("content", "") for name in _DATE_NAMES if name in stated]
    dates += _LINKED_DATE.findall(" ".join(root.xpath("//script[@type='application/ld+json']/text()")))[:1]
    dates += root.xpath("(//time[@pubdate or @itemprop='datePublished' or ancestor::article]/@datetime)[1]")
    found = trafilatura.extract_metadata(root, date_config=dict(_DAY_ONLY), extensive=False)
    return Draft(
        title=found.title or "", author=found.author or "", image=found.image or "", dates=(*dates, found.date or "")
    )
