from agent.service import access
from agent.web.api import routes
from tests.support.news import story
from tests.support.publisher import rss

NEWS = [
    story(1, "Rovers win the football cup final", extra='<enclosure url="https://news.example/1.mp3" length="9"/>'),
    story(2, "Tennis champion wins in five sets", date="Mon, 04 Mar 2024 10:00:00 GMT"),
    story(3, "A new phone chip doubles battery life"),
    story(4, "Your horoscope for the week"),
]


def titles(page):
    return [article["title"] for article in page["articles"]]


async def subscribe(api, site):
    url = site.serve("/news", rss(*NEWS))
    assert [entry["published"] for entry in await api("preview_feed", url=url)][:2] == [None, "2024-03-04T10:00:00Z"]
    feed = await api("add_feed", url=url, headers={"X-Key": "secret"})
    assert await api("fetch") == {"feeds": 1, "failed": 0, "new": 4, "errors": []}
    assert site.asked("/news")[-1]["X-Key"] == "secret"
    assert (await api("change_feed", id=feed["id"], title="Daily"))["title"] == "Daily"
    assert await api("list_feeds") == [await api("show_feed", id=feed["id"])]
    assert await api("list_feeds", failing=True) == []
    assert len(titles(await api("list_feed_articles", id=feed["id"]))) == 4
    return feed


async def arrange(api):
    await api("add_category", name="Sport/Tennis")
    await api("add_category", name="Tech", about="phones and chips")
    assert (await api("change_category", name="sport/tennis", new_name="Sport/Rackets"))["name"] == "Sport/Rackets"
    before = await api("show_category", name="Sport/Rackets")
    assert (await api("rotate_feed", name="Sport/Rackets"))["feed_url"] != before["feed_url"]
    assert [each["name"] for each in await api("list_categories")] == ["Sport", "Sport/Rackets", "Tech"]
    assert (await api("export_categories")).count("xmlUrl") == 4

    horoscope = titles(await api("preview_rule", field="word", value="horoscope"))
    rule = await api("add_rule", action="mute", field="word", value="horoscope")
    assert titles(await api("list_articles", category="muted")) == horoscope == ["Your horoscope for the week"]
    assert await api("list_rules") == [rule]
    await api("remove_rule", id=rule["id"])
    assert titles(await api("list_articles", category="muted")) == []


async def read(api):
    first = await api("list_articles", limit=3)
    rest = await api("list_articles", limit=3, cursor=first["cursor"])
    assert (len({*titles(first), *titles(rest)}), rest["cursor"]) == (4, None)
    [cup] = (await api("search_articles", q='"cup final"'))["articles"]
    assert titles(await api("search_articles", q="soccer", meaning=True))[0] == cup["title"]
    assert (await api("show_article", id=cup["id"]))["text"] == f"{cup['title']}."
    assert await api("mark_articles", ids=[cup["id"]]) == {"changed": 1}
    assert await api("mark_list", category="all", seen_by="2001-01-01T00:00:00Z") == {"changed": 0}
    assert await api("mark_list", category="all", seen_by=cup["seen"]) == {"changed": 3}
    assert (await api("star_article", id=cup["id"]))["starred"]
    assert not (await api("unstar_article", id=cup["id"]))["starred"]
    return cup["id"]


async def teach(api, id):
    assert len(await api("review", limit=2)) == 2
    assert (await api("move_article", id=id, categories=["sport", "Tech"]))["categories"] == ["Sport", "Tech"]
    assert (await api("reject_article", id=id, category="Tech"))["categories"] == ["Sport"]
    assert (await api("explain_article", id=id))["decided_by"] == "you"
    assert (await api("like_article", id=id))["opinion"] == "like"
    assert (await api("dislike_article", id=id))["opinion"] == "dislike"
    undone = await api("undo")
    assert (undone["undone"], undone["article"]["opinion"]) == ("dislike", "like")

    cup = "Rovers win the football cup final after extra time"
    posted = [{"id": "a", "title": cup}, {"text": "Phone makers unveil faster chips"}, {"title": f"{cup}, again"}]
    football, phones, _ = await api("classify", articles=posted)
    assert (football["id"], phones["id"], list(phones["scores"])) == ("a", "2", ["Sport", "Sport/Rackets", "Tech"])
    assert football["scores"]["Sport"] > phones["scores"]["Sport"]
    football, phones, _ = await api("rank", articles=posted)
    assert football["score"] > phones["score"]
    assert [each["story"] for each in await api("group", articles=posted)] == ["a", "2", "a"]
    assert (await api("withdraw_opinion", id=id))["opinion"] == ""


async def keep_house(api, feed, service):
    assert (await api("show_status"))["articles"] == 4
    await api("set_password", password="the first one")
    assert "current" in (await api("set_password", password="the second one", expect=400))["error"]
    await api("set_password", password="the second one", current="the first one")
    assert (await api("show_user"))["has_password"]
    assert await access.redeem_link(service, (await api("make_sign_in_link"))["url"].partition("=")[2])
    made = await api("add_token", name="script")
    assert [each["name"] for each in await api.using(made["token"])("list_tokens")] == ["tests", "script"]
    assert len(await api("list_tokens")) == 2
    await api("revoke_token", id=made["id"])
    await api.using(made["token"])("show_user", expect=401)

    opml = await api("export_feeds")
    assert feed["url"] in opml and "secret" not in opml
    assert (await api("remove_category", name="Sport"))["removed"] == ["Sport", "Sport/Rackets"]
    assert (await api("remove_feed", id=feed["id"]))["title"] == "Daily"
    assert (await api("import_feeds", upload=opml.encode()))["added"] == 1
    assert (await api("import_starter", name=(await api("list_starters"))[0]["name"]))["added"]  # no worker polls them


async def test_every_operation_works_and_answers_as_described(api, site, service):
    feed = await subscribe(api, site)
    await arrange(api)
    await teach(api, await read(api))
    await keep_house(api, feed, service)
    assert (await api("describe_api"))["servers"] == [{"url": f"{api.http.url}/api/v1"}]
    assert api.succeeded == api.operations.keys() and len(api.operations) == len(routes)


async def test_rows_are_the_command_lines(api, site, newsieve):
    url = site.serve("/news", rss(*NEWS))
    await api("add_feed", url=url)
    await api("fetch")
    assert await newsieve("list") == (await api("list_articles"))["articles"]
    assert await newsieve("feed", "preview", url) == await api("preview_feed", url=url)
