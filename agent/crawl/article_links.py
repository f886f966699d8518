"""Find a page's article links with no selector."""

from agent.crawl.links import web_link
from agent.crawl.markup import Element, text_of


def link_title(anchor: Element) -> str:
    return text_of(anchor)


def article_links(root: Element, address: str, base: str) -> dict[str, str]:
    return {web_link(a.get("href", ""), base): text_of(a) for a in root.iter("a") if len(text_of(a)) > 25}
