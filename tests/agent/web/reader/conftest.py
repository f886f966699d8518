import shutil

import pytest
from playwright.async_api import async_playwright, expect

QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

expect.set_options(timeout=30_000)


@pytest.fixture
async def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "These tests need Chromium on PATH. On Debian: apt-get install chromium"
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=program, args=[*QUIET.split(), ONLY_LOOPBACK])


@pytest.fixture
async def tab(browser):
    """A script error, a dialog or a breach of the content security policy fails the test."""
    page, complaints = await browser.new_page(viewport={"width": 1280, "height": 800}, ignore_https_errors=True), []
    page.on("pageerror", complaints.append)
    page.on("dialog", complaints.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and complaints.append(message.text))
    yield page
    assert complaints == []
