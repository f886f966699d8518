"""Find a page's article links with no selector.

Each link is scored by its own evidence, then pulled toward the score of the links that the same template made and of
those whose addresses follow the same pattern. So a two-word headline is kept for its company, and a long advert is not.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from statistics import fmean

from agent.crawl import link_evidence as evidence
from agent.crawl.link_evidence import Layout, Place, length_in_words, link_title
from agent.crawl.links import comparable, web_link
from agent.crawl.markup import Element

_ENOUGH = 1.5


@dataclass(slots=True, eq=False)
class _Link:
    anchor: Element
    url: str
    title: str
    place: Place
    own_site: bool
    headline: bool
    score: float = 0


def article_links(root: Element, address: str, base: str) -> dict[str, str]:
    """Each article's address and title, in the page's order."""
    layout = Layout(root)
    links = _links(root, address, base, layout)
    for link in links:
        link.score = _own_score(link, layout)
    _favour_lists(links)
    _pull(links, lambda link: (link.place.path, link.own_site), 0.5)
    pages = _grouped(links, lambda link: comparable(link.url))
    best = [max(group, key=lambda link: link.score) for group in pages]
    _pull(best, lambda link: (evidence.address_pattern(link.url), link.place.furniture), 0.3)
    kept = _on_topic(_choose(best), best)
    return {link.url: _title(group) for link, group in zip(best, pages, strict=True) if link in kept}


def _choose(links: list[_Link]) -> list[_Link]:
    """The convincing links, and the rest of any run of similar links that they make up half of.

    Where none convinces, the likeliest run, such as papers listed by number.
    """
    runs = _grouped(links, lambda link: (link.place.path, evidence.address_pattern(link.url)))
    chosen = []
    for run in runs:
        sure = [link for link in run if link.score >= _ENOUGH]
        chosen += [link for link in run if link.score > 0] if 2 * len(sure) >= len(run) else sure
    likely = [run for run in runs if _mean(run) > (-0.5 if len(run) >= 3 or run[0].headline else 0.25)]
    return chosen or max(likely, key=lambda run: round(len(run) * (_mean(run) + 1)), default=[])


def _mean(links: list[_Link]) -> float:
    return fmean(link.score for link in links)


def _on_topic(chosen: list[_Link], links: list[_Link]) -> set[_Link]:
    """Links to other sites count on a page that is mostly such links, or in a list of the site's own articles."""
    inside = [link for link in chosen if link.own_site]
    if len(chosen) > 3 * len(inside):
        templates = Counter(link.place.path for link in chosen)
        return {*chosen, *(link for link in links if templates[link.place.path] >= 5)}
    templates = Counter(link.place.path for link in inside)
    return {link for link in chosen if link.own_site or 2 * templates[link.place.path] > len(chosen)}


def _links(root: Element, address: str, base: str, layout: Layout) -> list[_Link]:
    site, here, links = evidence.site_of(address), comparable(address), []
    for anchor in root.iter("a"):
        url = web_link(anchor.get("href", ""), base)
        url = url if "#!" in url or "#/" in url else url.partition("#")[0]
        if url and comparable(url) != here and not layout.place(anchor).advert:
            own_site = not site or evidence.site_of(url) == site
            place, headline = layout.place(anchor), evidence.is_headline(anchor)
            links.append(_Link(anchor, url, link_title(anchor), place, own_site, headline))
    return links


def _own_score(link: _Link, layout: Layout) -> float:
    words, place = length_in_words(link.title), link.place
    score = evidence.address_score(link.url) + min(max(words - 3, -2), 3) / 2
    score += link.headline + 2 * evidence.is_permalink(link.anchor) + 0.5 * place.in_article
    score -= 3 * place.furniture + 0.75 * place.aside
    return score - 3 * (not link.headline and layout.in_prose(link.anchor))


def _favour_lists(links: list[_Link]) -> None:
    """Where one template makes most of a page's content links, those are what the page is for."""
    content = [link for link in links if link.score > -2 and not link.place.furniture]
    total = len({link.url for link in content})
    for group in _grouped(content, lambda link: link.place.path):
        count = len({link.url for link in group})
        if count >= 3 and 2 * count > total and fmean(length_in_words(link.title) for link in group) >= 2:
            usual = _mean(group)
            for link in group:
                link.score = max(link.score, usual) + 2


def _grouped(links: list[_Link], key: Callable[[_Link], Hashable]) -> list[list[_Link]]:
    groups = defaultdict(list)
    for link in links:
        groups[key(link)].append(link)
    return list(groups.values())


def _pull(links: list[_Link], key: Callable[[_Link], Hashable], weight: float) -> None:
    for group in _grouped(links, key):
        mean = _mean(group)
        for link in group:
            link.score += weight * (mean - link.score)


def _title(group: list[_Link]) -> str:
    """Of several links to one article, the headline. A bare permalink or picture borrows the heading beside it."""
    link = max(group, key=lambda link: (link.headline and bool(link.title), min(length_in_words(link.title), 6)))
    if (link.headline and len(link.title) > 1) or (len(link.title) > 1 and not evidence.is_permalink(link.anchor)):
        return link.title
    return evidence.heading_near(link.anchor) or link.title
