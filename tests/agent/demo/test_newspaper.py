from collections import Counter
from datetime import UTC, datetime, timedelta

import aiohttp
import feedparser
import pytest

from agent.demo.newspaper import CATEGORIES, articles, serve_newspaper


async def read(session, url):
    """Return a feed's description and its (title, link, date) rows."""
    async with session.get(url) as response:
        if "json" in response.content_type:
            feed = await response.json()
            rows = [(x["title"], x["url"], datetime.fromisoformat(x["date_published"])) for x in feed["items"]]
            return feed["description"], rows
        parsed = feedparser.parse(await response.read())
    assert not parsed.bozo
    dates = [x.get("published_parsed") or x.updated_parsed for x in parsed.entries]
    rows = [(x.title, x.link, datetime(*d[:6], tzinfo=UTC)) for x, d in zip(parsed.entries, dates, strict=True)]
    return parsed.feed.subtitle, rows


def test_every_category_has_news_and_a_quarter_fits_none():
    counts = Counter(article.category for article in articles())
    assert set(counts) == {*CATEGORIES, None}
    assert min(counts.values()) >= 15
    assert 0.2 < counts[None] / counts.total() < 0.3


async def test_the_feeds_carry_each_article_once_and_say_that_they_are_model_written():
    stories = {article.title: article.story for article in articles()}
    titles = []
    async with serve_newspaper() as urls, aiohttp.ClientSession() as session:
        assert len(urls) == 3
        for url in urls:
            description, rows = await read(session, url)
            assert "model-written" in description
            assert all(timedelta(0) < datetime.now(UTC) - date < timedelta(days=2) for _, _, date in rows)
            assert len({stories[title] for title, _, _ in rows}) == len(rows)
            titles += [title for title, _, _ in rows]
    assert sorted(titles) == sorted(stories)


async def test_articles_have_pages_until_the_server_closes():
    texts = {article.title: article.text for article in articles()}
    async with aiohttp.ClientSession() as session:
        async with serve_newspaper() as urls:
            _, rows = await read(session, urls[0])
            title, link, _ = rows[0]
            async with session.get(link) as page:
                assert texts[title][:15] in await page.text()
            async with session.get(link + "000") as missing:
                assert missing.status == 404
        with pytest.raises(aiohttp.ClientConnectionError):
            await session.get(link)
