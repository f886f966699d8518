"""Using the web reader as a browser without JavaScript would: following links and filling in forms."""

import contextlib
from urllib.parse import urlsplit

import aiohttp
import lxml.html
import pytest
from yarl import URL

from agent.service import access
from agent.web.server import serving


class Page:
    def __init__(self, response, source):
        self.status, self.headers, self.url, self.source = response.status, response.headers, response.real_url, source
        self.path = response.url.path_qs
        self.tree = lxml.html.document_fromstring(source.encode() or b"<p>")

    def all(self, selector):
        return self.tree.cssselect(selector)

    def texts(self, selector):
        return [_words(each) for each in self.all(selector)]

    def text(self, selector="main"):
        return " ".join(self.texts(selector))

    @property
    def headlines(self):
        return self.texts(".item > h2, .item > h3, .item > h4")

    @property
    def notice(self):
        return self.text("#notice span")

    @property
    def csrf(self):
        return self.all("[name=csrf]")[0].value

    def labelled(self, label, selector):
        found = [each for each in self.all(selector) if each.get("title") == label or _words(each).startswith(label)]
        assert found, f"no {label!r} in {self.text()}"
        return found[0]


class Visitor:
    """`page` is the page that it is on."""

    def __init__(self, session, url):
        self.session, self.url, self.page = session, url, None

    async def open(self, address, method="GET", **options):
        url = (self.page.url if self.page else URL(self.url)).join(URL(address, encoded=True))
        async with self.session.request(method, url, **options) as response:
            self.page = Page(response, await response.text())
        return self.page

    async def follow(self, label, within="body"):
        return await self.open(self.page.labelled(label, f"{within} a").get("href"))

    async def press(self, label, within="body", **typed):
        """Fill in the form that a button belongs to, and press it. Bytes are a file, and a list is several values."""
        button = self.page.labelled(label, f"{within} button")
        form = self.page.all(f"#{button.get('form')}")[0] if button.get("form") else next(button.iterancestors("form"))
        assert set(typed) <= set(form.inputs.keys())
        pairs = [(name, value) for name, value in form.form_values() if name not in typed]
        pairs += [(name, each) for name, value in typed.items() for each in (value if type(value) is list else [value])]
        pairs += [(button.get("name"), button.get("value"))] if button.get("name") else []
        action = button.get("formaction") or form.get("action")
        if form.method == "GET":
            return await self.open(action, params=pairs)
        data = aiohttp.FormData()
        for name, value in pairs:
            data.add_field(name, value, filename="upload" if isinstance(value, bytes) else None)
        return await self.open(action, "POST", data=data)

    async def sign_in(self, account):
        link = urlsplit(await access.sign_in_link(account))
        await self.open(f"{link.path}?{link.query}")
        return await self.press("Sign in")


@contextlib.asynccontextmanager
async def visiting(url, account=None):
    jar = aiohttp.CookieJar(unsafe=True, treat_as_secure_origin=url)
    async with aiohttp.ClientSession(cookie_jar=jar, headers={"Accept": "text/html"}) as session:
        visitor = Visitor(session, url)
        if account:
            await visitor.sign_in(account)
        yield visitor


@pytest.fixture
async def url(service):
    async with serving(service) as address:
        yield address


@pytest.fixture
async def stranger(url):
    async with visiting(url) as visitor:
        yield visitor


@pytest.fixture
async def visitor(url, account):
    async with visiting(url, account) as visitor:
        yield visitor


def _words(element):
    return " ".join(element.text_content().split())
