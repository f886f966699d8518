"""Debian's Newsboat, as a real client."""

import asyncio
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from agent.service import access, reading, teaching
from tests.support.apps import HOSTILE

pytestmark = pytest.mark.skipif(not shutil.which("newsboat"), reason="Newsboat is not installed")


@pytest.fixture
def reload(tmp_path):
    """Run Newsboat with these settings and addresses. Returns its count of unread articles, and what it stored."""

    async def run(settings="", urls=""):
        (tmp_path / "config").write_text(settings)
        (tmp_path / "urls").write_text(urls)
        process = await asyncio.create_subprocess_exec(
            *["newsboat", "-C", "config", "-u", "urls", "-c", "cache.db", "-x", "reload", "print-unread"],
            cwd=tmp_path,
            env={"HOME": str(tmp_path), "PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"},
            stdout=subprocess.PIPE,
        )
        printed, _ = await asyncio.wait_for(process.communicate(), 60)
        assert process.returncode == 0, printed
        with closing(sqlite3.connect(tmp_path / "cache.db")) as cache:
            query = "select f.title, i.title, unread from rss_item i join rss_feed f on feedurl = rssurl"
            return int(printed.split()[0]), sorted(cache.execute(query))

    return run


@pytest.mark.parametrize("root", ["", "/api/greader.php"])
async def test_newsboat_signs_in_and_follows_the_categories(http, desk, account, reload, root):
    await access.set_password(account, "p&ss word=1")
    await desk.categories("Sport", "Tech")
    goal, chip = await desk.arrive("goal", "chip", into="Sport")
    rain = await desk.arrive("rain", into="unsorted")
    settings = (
        f'urls-source "feedhq"\nfeedhq-url "{http.url}{root}"\nfeedhq-login "me"\nfeedhq-password "p&ss word=1"\n'
    )
    assert await reload(settings) == (3, [("Sport", "chip", 1), ("Sport", "goal", 1), ("Unsorted", "rain", 1)])

    await desk.file(rain, "Tech")
    await reading.mark(account, [goal])
    await teaching.move(account, chip, ["Tech"])
    stored = [("Sport", "chip", 0), ("Sport", "goal", 0), ("Tech", "chip", 1), ("Unsorted", "rain", 1)]
    assert await reload(settings) == (2, stored)


async def test_newsboat_reads_a_category_feed(http, desk, reload):
    [sport] = await desk.categories("Sport")
    await desk.arrive(HOSTILE, into="Sport")
    for _ in range(2):
        assert await reload(urls=f"{sport.feed_url}\n") == (1, [("Sport", HOSTILE, 1)])
