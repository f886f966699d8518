from urllib.parse import urljoin, urlsplit

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from agent.service import access
from agent.web.reader.navigation import local
from tests.support.reader import visiting

PASSWORD = "correct horse"


async def test_a_link_survives_prefetching_and_works_once(account, url, stranger):
    link = await access.sign_in_link(account)
    async with visiting(url) as prefetcher:
        await prefetcher.open(link, "HEAD")
        await prefetcher.open(link)
        await stranger.open(link)
        assert (await stranger.press("Sign in")).path == "/start/feeds"
        refused = await prefetcher.press("Sign in")
        assert (refused.status, "already used" in refused.text(".alert")) == (401, True)
        assert (await prefetcher.open("/trends")).url.path == "/sign-in"


async def test_a_password_leads_on_to_the_page_that_was_wanted(account, stranger):
    await access.set_password(account, PASSWORD)
    await stranger.open("/search?q=caf%C3%A9+%26")
    wrong = await stranger.press("Sign in", name="Me", password="wrong")
    assert (wrong.status, wrong.text(".alert")) == (401, "The name or the password is wrong.")
    assert (await stranger.press("Sign in", password=PASSWORD)).url.query["q"] == "café &"
    assert (await stranger.open("/sign-in?next=//elsewhere.example/")).path == "/start/feeds"


async def test_sign_in_is_rate_limited_whatever_address_is_claimed(account, stranger, monkeypatch):
    monkeypatch.setattr(access, "ATTEMPTS_PER_CLIENT", 2)
    await access.set_password(account, PASSWORD)
    await stranger.open("/sign-in")
    for number, (password, status) in enumerate([("a", 401), ("b", 401), (PASSWORD, 429)]):
        stranger.session.headers["X-Forwarded-For"] = f"192.0.2.{number}"
        page = await stranger.press("Sign in", password=password)
        assert page.status == status
    assert page.headers["Retry-After"] == "900"
    assert (await stranger.sign_in(account)).path == "/start/feeds"


async def test_another_site_cannot_sign_a_browser_in(account, url, stranger):
    code = (await access.sign_in_link(account)).partition("=")[2]
    async with visiting(url) as attacker:
        theirs = (await attacker.open("/sign-in")).csrf
    assert (await stranger.open("/sign-in", "POST", data={"code": code, "csrf": theirs})).status == 403
    await stranger.open("/sign-in")
    assert (await stranger.open("/sign-in", "POST", data={"code": code, "csrf": theirs})).status == 403


async def test_signing_out_ends_the_session_on_the_server(service, visitor):
    [secret] = [cookie.value for cookie in visitor.session.cookie_jar if "session" in cookie.key]
    await visitor.open("/settings/account")
    assert (await visitor.press("Sign out")).path == "/sign-in"
    assert await access.by_session(service, secret) is None


async def test_a_new_password_signs_out_the_other_browsers(account, url, visitor):
    await visitor.open("/settings/account")
    assert "differ" in (await visitor.press("Set password", new=PASSWORD, again="other")).text(".alert")
    async with visiting(url, account) as elsewhere:
        assert "Password saved" in (await visitor.press("Set password", new=PASSWORD, again=PASSWORD)).notice
        assert (await elsewhere.open("/trends")).url.path == "/sign-in"
    refused = await visitor.press("Change password", current="guess", new="x" * 8, again="x" * 8)
    assert refused.text(".alert") == "The current password is wrong."
    assert PASSWORD not in refused.source and "x" * 8 not in refused.source


@pytest.mark.parametrize("path", ["/", "/list/3?show=all&after=1.5_2#a4", "/search?q=%2F..%2F+a/.b"])
def test_our_own_paths_are_followed(path):
    assert local(path, "refused") == path


@given(st.lists(st.sampled_from([*"/\\.?#@:\t\n\r aé", "..", "%2e", "%2F", "evil.example", "https:"])).map("".join))
@example("/\t/evil.example")
@example("/%2E%2e/other")
def test_no_redirect_leaves_the_site_or_its_prefix(path):
    for prefix in "", "/news":
        as_browsers_read_it = (prefix + local(path)).replace("\\", "/").lower().replace("%2e", ".")
        target = urlsplit(urljoin("https://home.example/", as_browsers_read_it))
        assert target.netloc == "home.example" and target.path.startswith(f"{prefix}/")
        assert local(path).isprintable() and local(path).isascii()
