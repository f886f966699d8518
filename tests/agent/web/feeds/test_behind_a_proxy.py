import pytest

from agent.service import access
from tests.support.apps import ReaderApp

PUBLIC = "https://news.example/sieve"


@pytest.fixture
def configured(configured):
    return configured | {"public_url": PUBLIC}


@pytest.mark.parametrize("prefix", ["", "/sieve"])
async def test_links_use_the_public_address_whether_or_not_the_proxy_strips_its_path(http, desk, account, prefix):
    [sport] = await desk.categories("Sport")
    [id] = await desk.arrive("match", into="Sport")
    token = await access.add_token(account, "app")
    feed = await http(prefix + sport.feed_url.removeprefix(PUBLIC))
    items = await ReaderApp(http, token, f"{prefix}/api/greader.php").get("stream/contents/feed%2F1")
    api = await http(f"{prefix}/api/v1/openapi.json", headers={"Authorization": f"Bearer {token}"})
    assert f"{PUBLIC}/teach/{id}/wrong" in feed.text and f"{PUBLIC}/teach/{id}/wrong" in items.text
    assert api.json["servers"] == [{"url": f"{PUBLIC}/api/v1"}]
