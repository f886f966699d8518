"""An article's title, date and text, from its own page."""

from dataclasses import replace

from agent.crawl.clean import Draft, clean
from agent.crawl.markup import decode
from agent.entry import Entry


def with_page(entry: Entry, data: bytes, address: str, content_type: str, from_page: bool) -> Entry:
    import trafilatura

    html = trafilatura.extract(decode(data, content_type, True), output_format="html", include_comments=False)
    page = clean(Draft(html=html or ""), address)
    return replace(entry, html=page.html, text=page.text)
