"""The product as a new user meets it: the real command, the real daemon, and its private Redis."""

import asyncio
import subprocess
from urllib.parse import urlsplit
from xml.etree import ElementTree

import aiohttp

from agent.demo.newspaper import serve_newspaper
from tests.support.news import story
from tests.support.processes import Newsieve, eventually
from tests.support.publisher import rss

BEES = "Beekeepers report a record honey harvest from rooftop hives"
MORE_BEES = "Rooftop hives give beekeepers another large honey harvest"


async def titles(url):
    async with aiohttp.request("GET", url, raise_for_status=True) as response:
        return [each.text for each in ElementTree.fromstring(await response.read()).findall("{*}entry/{*}title")]


async def test_feeds_in_sorted_feeds_out_and_a_correction_that_lasts(tmp_path, site):
    newsieve = Newsieve(data_dir=tmp_path, allowed_networks="127.0.0.1")
    with (tmp_path / "log").open("w") as log:
        async with newsieve.daemon(log) as daemon, serve_newspaper() as urls:
            for url in [*urls, site.serve("/bees", rss(story(1, BEES)))]:
                await newsieve("feed", "add", url)
            [sport] = await newsieve("category", "add", "Sport")
            await eventually(lambda: newsieve("list", "sport"))
            [bees] = await eventually(lambda: newsieve("search", "beekeepers", "record", "rooftop"))
            await newsieve("move", bees["id"], "Sport")
            assert BEES in await titles(sport["feed_url"])
    assert daemon.returncode == 0
    assert not (tmp_path / "redis.pid").exists()
    said = (tmp_path / "log").read_text()
    assert "newsieve feed add" in said and "newsieve category add" in said
    assert "code=" not in said and "Traceback" not in said

    async with newsieve.daemon() as daemon:
        site.serve("/bees", rss(story(2, MORE_BEES)))
        assert (await newsieve("fetch"))[0]["new"] == 1
        assert {BEES, MORE_BEES} <= set(await titles(daemon.url + urlsplit(sport["feed_url"]).path))


async def test_the_demo_sorts_its_newspaper_and_leaves_nothing_behind(tmp_path):
    newsieve = Newsieve(data_dir=tmp_path / "untouched")
    newsieve.env["TMPDIR"] = str(tmp_path)
    demo = await newsieve.start("demo", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        await asyncio.wait_for(demo.stderr.readuntil(b"Ctrl-C"), 120)
    finally:
        demo.terminate()
    table, _ = await demo.communicate()
    sport = next(line.split() for line in table.decode().splitlines() if line.startswith("Sport"))
    assert int(sport[1]) > 5
    assert (demo.returncode, list(tmp_path.iterdir())) == (0, [])
