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
_EMPTY_LINK = re.compile(r"<a\b[^>]*>\s*</a>")
_HEADING = re.compile(r"(</?h)[12]>")
_BLOCK = re.compile(r"<(?:p|div|br|ul|ol|pre|table|blockquote)\b")


@dataclass(frozen=True)
class Content:
    """`withheld` has the host of each picture that is left out."""

    html: Markup
    cover: str
    withheld: list[str]
    files: list[Enclosure]


def content(article: Article, pictures: bool) -> Content:
    html = _HEADING.sub(r"\g<1>3>", article.html).replace("<a href=", '<a target="_blank" href=')
    if not _BLOCK.search(html):
        html = "".join(f"<p>{paragraph}</p>" for paragraph in re.split(r"\n\s*\n", html) if paragraph)
    inside = [unescape(source) for source, _ in _IMAGE.findall(html)]
    cover = "" if inside else article.image
    files = [each for each in article.enclosures if each.url not in (cover, *inside)]
    if pictures:
        return Content(Markup(html), cover, [], files)
    html = _IMAGE.sub(lambda image: f'<span class="withheld">{image[2]}</span>' if image[2] else "", html)
    return Content(Markup(_EMPTY_LINK.sub("", html)), "", [host(each) for each in (cover, *inside) if each], files)
