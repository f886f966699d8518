import pytest

from agent.crawl.limits import Unreadable
from agent.crawl.pages import read_page

HOME = "https://example.org/"
FURNITURE = """<nav><a href="/world/politics-and-foreign-affairs">Politics and foreign affairs from everywhere</a></nav>
    <div class="ad-slot"><h3><a href="/2024/03/buy-our-fine-shoes-now">Buy our very fine shoes right now</a></h3></div>
    <a href="/tag/long-reads-of-2024">All of our long reads of the year</a> <a href="/author/ann-lee">Ann Lee</a>
    <a href="/2024/03/">March 2024</a> <a href="/page/2">Older posts from this blog</a> <a href="#top">Top</a>
    <footer><a href="/privacy-policy">How we look after your personal data</a></footer>"""
SLUGS = ["harbour-wall-to-be-rebuilt", "library-opens-late-on-fridays", "ferry-fares-rise-again"]
LAYOUTS = {
    "cards": '<div class="card"><a href="{url}"><img src="a.png"></a><h3><a href="{url}">{title}</a></h3></div>',
    "whole teaser linked": '<a href="{url}?utm_source=home"><h2>{title}</h2><p>And a line more about it.</p></a>',
    "list": '<li>5 March <a href="{url}">{title}</a> <a href="{url}#comments">3 comments</a></li>',
    "whole posts": """<article><h2>{title}</h2><p>As we wrote at some length in the spring, <a
        href="/2020/01/an-old-story">this was coming</a>.</p><a rel="bookmark" href="{url}">#</a></article>""",
}


def links(body, selector="", furniture=FURNITURE):
    page = f"<html><body class='has-sidebar nav-open'>{furniture}<main>{body}</main></body></html>"
    return [(entry.url, entry.title) for entry in read_page(page.encode(), HOME, selector=selector).entries]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("address", ["2024/03/{slug}/", "{slug}", "news?id=4071{n}"])
def test_article_links_are_found_without_the_furniture(layout, address):
    wanted = [(HOME + address.format(slug=slug, n=n), slug.replace("-", " ")) for n, slug in enumerate(SLUGS)]
    body = "".join(LAYOUTS[layout].format(url=url, title=title) for url, title in wanted)
    assert links(body.replace("0?utm", "0&utm").replace("1?utm", "1&utm").replace("2?utm", "2&utm")) == wanted


def test_short_titles_are_kept_for_their_company():
    titles = {"a": "On growing old in a small town", "b": "Taste", "c": "Why I write so very little", "d": "Two words"}
    found = links("".join(f'<li><a href="{name}.html">{title}</a></li>' for name, title in titles.items()))
    assert [title for _, title in found] == list(titles.values())


def test_a_blog_with_one_short_post():
    assert links('<h2><a href="/posts/hello">Hello</a></h2>') == [(HOME + "posts/hello", "Hello")]


def test_two_plain_links_with_telling_words():
    wanted = [(HOME + "a", "The harbour wall is rebuilt"), (HOME + "b", "Library opens late on Fridays")]
    assert links("".join(f'<li><a href="{url}">{title}</a></li>' for url, title in wanted)) == wanted


def test_a_page_of_links_to_other_sites():
    wanted = [(f"https://site{n}.example/{slug}", slug.replace("-", " ")) for n, slug in enumerate(SLUGS)]
    assert links("".join(f'<p class="title"><a href="{url}">{title}</a></p>' for url, title in wanted)) == wanted


@pytest.mark.parametrize("selector", [".pick", ".pick h4", ".pick h4 a", "a[href$='/b']"])
def test_a_selector_overrides(selector):
    body = '<div class="pick"><a href="/tag/x">A rather long tag</a><h4><a href="/b">B</a></h4></div>'
    assert links(body, selector) == [(HOME + "b", "B")]


@pytest.mark.parametrize(
    ("body", "selector", "cause"),
    [
        ("", "", "--selector"),
        ("", ".none", "matches no link"),
        ("", "a[", "not valid"),
        ("<div>" * 300, "", "nesting"),
        ("<br>" * 50_001, "", "50,000 elements"),
        ("<a " + " ".join(f"a{n}" for n in range(6000)) + ">", "", "attributes"),
    ],
    ids=range(6),
)
def test_errors_name_the_cause(body, selector, cause):
    with pytest.raises(Unreadable, match=cause):
        links(body, selector)
