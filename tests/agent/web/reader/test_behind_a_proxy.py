"""In headless Chromium, over TLS and under a path prefix."""

import asyncio
import contextlib
import re
import ssl
import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from agent.service import access
from tests.support.processes import free_port


@pytest.fixture
def configured(configured):
    return configured | {"public_url": f"https://127.0.0.1:{free_port()}/news"}


@pytest.fixture
async def public_url(service, url, tmp_path):
    """Ends TLS, and passes the bytes on as they are."""
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out crt"
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(tmp_path / "crt", tmp_path / "key")

    async def copy(source, target):
        with contextlib.closing(target), contextlib.suppress(OSError):
            while data := await source.read(2**16):
                target.write(data)

    async def relay(from_browser, to_browser):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        await asyncio.gather(copy(from_browser, to_server), copy(from_server, to_browser))

    address = service.settings.public_url
    with contextlib.closing(await asyncio.start_server(relay, "127.0.0.1", urlsplit(address).port, ssl=context)):
        yield address


async def test_a_link_from_a_feed_app_leads_through_sign_in(account, desk, public_url, tab):
    await desk.categories("Food", "Sport")
    await desk.arrive("Pie contest", into="Sport")
    await access.set_password(account, "correct horse")
    await tab.goto(f"{public_url}/teach/1/wrong")
    await tab.get_by_label("Password").fill("correct horse")
    await tab.keyboard.press("Enter")
    await tab.get_by_role("button", name="Food", exact=True).click()
    await expect(tab.get_by_text("You filed it in Food.")).to_be_visible()
    assert {(each["secure"], each["path"]) for each in await tab.context.cookies()} == {(True, "/news")}

    await tab.goto(f"{public_url}/list/1")
    await tab.keyboard.type("jo2")
    await expect(tab.get_by_role("status")).to_contain_text("Filed in Sport.")
    await expect(tab.locator("#lists [aria-current]")).to_have_text("Food")
    await expect(tab.locator(".prose")).to_have_css("font-family", re.compile("serif"))
