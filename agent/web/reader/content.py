"""An article's body as the reader shows it. Pictures come from the publisher, so they load only when wanted."""

import re
from dataclasses import dataclass
from html import unescape

from markupsafe import Markup

from agent.entry import Enclosure
from agent.service.views import Article
from agent.web.wording import host

# In sanitised HTML, "<" and ">" only ever delimit tags, and values are in double quotes.
_IMAGE = re.compile(r'<img src="([^"]*)"(?: alt="([^"]*)")?[^>]*>')
_EMPTY_LINK = re.compile(r"<a\b[^>]*>(?:\s|&nbsp;|<br>)*</a>")
_HEADING = re.compile(r"(</?h)[12]>")


@dataclass(frozen=True)
class Content:
    """`gallery` has the pictures that the text itself lacks, and `withheld` the host of each that is left out."""

    html: Markup
    gallery: list[str]
    withheld: list[str]
    players: list[Enclosure]
    files: list[Enclosure]


def content(article: Article, pictures: bool) -> Content:
    html = _HEADING.sub(r"\g<1>3>", article.html).replace("<a href=", '<a target="_blank" href=')
    if "<" not in html:
        html = "".join(f"<p>{paragraph}</p>" for paragraph in re.split(r"\n\s*\n", html) if paragraph)
    inside = [unescape(source) for source, _ in _IMAGE.findall(html)]
    kinds = {each: each.type.partition("/")[0].lower() for each in article.enclosures}
    attached = [each.url for each, kind in kinds.items() if kind == "image"]
    gallery = [] if inside else list(filter(None, dict.fromkeys([article.image, *attached])))
    players = [each for each, kind in kinds.items() if kind in ("audio", "video")]
    files = [each for each in kinds if each not in players and each.url not in (*gallery, *inside)]
    if pictures:
        return Content(Markup(html), gallery, [], players, files)
    html = _IMAGE.sub(lambda image: f'<span class="withheld">{image[2]}</span>' if image[2] else "", html)
    return Content(Markup(_EMPTY_LINK.sub("", html)), [], list(map(host, gallery + inside)), players, files)
