"""The first run and the settings, without JavaScript."""

from agent.service import access, categories, fetching, subscriptions
from tests.support.news import follow, story
from tests.support.publisher import rss


async def test_first_run(service, account, site, visitor):
    wrong = await visitor.press("Add", address=site.url("/missing"))
    assert "404" in wrong.text(".alert") and wrong.all("#address")[0].value == site.url("/missing")
    feed = site.serve("/feed", rss(story(1, "Rovers win the final")))
    assert (await visitor.press("Add", address=feed)).notice == "Added The Loopback Times."
    await visitor.follow("Next")
    assert "at least one" in (await visitor.press("Sort my news")).text(".alert")
    page = await visitor.press("Sort my news", suggested=["Food"], names="Sport/Tennis, sport;\r\n\r\nfood,")
    assert page.all("noscript meta") and "0 of 1 feed" in page.text()
    named = await categories.every(account)
    assert [(each.name, bool(each.about)) for each in named] == [
        ("Food", True),
        ("Sport", False),
        ("Sport/Tennis", False),
    ]
    await fetching.fetch(service)
    page = await visitor.open(page.path)
    assert "All sorted." in page.text() and not page.all("noscript meta")
    assert (await visitor.follow("Read your news")).headlines == ["Rovers win the final"]


async def test_importing_and_exporting(account, site, visitor):
    await visitor.open("/settings/feeds")
    assert (await visitor.press("Import OPML", opml=b"not a list")).status == 400
    opml = (
        f'<opml><outline text="Tech"><outline xmlUrl="{site.url("/a")}"/><outline xmlUrl="ftp://x/"/></outline></opml>'
    )
    page = await visitor.press("Import OPML", opml=opml.encode(), folders="on")
    assert "Added 1 feed. 1 entry was skipped" in page.text(".note") and "Tech" in page.texts("#lists a")
    assert site.url("/a") in (await visitor.follow("Export OPML")).source
    assert (await categories.describe(account, "Tech")).feed_url in (await visitor.open("/categories.opml")).source
    await visitor.open("/settings/feeds")
    await visitor.press("Science")  # no worker is running, so nothing is fetched
    assert len(await subscriptions.every(account)) > 3


async def test_a_feeds_health_and_credentials(service, account, site, visitor):
    await follow(account, site, "/daily", story(1, "Cup final"), sort=False)
    site.serve("/daily", status=401)
    await fetching.fetch(service, sort=False)
    page = await visitor.open("/settings/feeds")
    assert "1 feed, 1 failing" in page.text() and "401" in page.text(".failing")
    await visitor.follow("The daily paper")
    assert "Name: value" in (await visitor.press("Save", headers="no colon")).text(".alert")
    page = await visitor.press("Save", title="Daily", login="ann", secret="hunter2", headers="X-Key: a:b\r\n")
    assert page.text(".titled h2") == "Daily" and "hunter2" not in page.source and "a:b" not in page.source
    await visitor.press("Save", full_text="on")
    await fetching.fetch(service, sort=False)
    assert (site.asked("/daily")[-1]["Authorization"], site.asked("/daily")[-1]["X-Key"]) == (
        "Basic YW5uOmh1bnRlcjI=",
        "a:b",
    )
    await visitor.press("Save", forget="on")
    [feed] = await subscriptions.every(account)
    assert (feed.private, feed.full_text) == (False, True)
    assert "Checking" in (await visitor.press("Check now")).notice
    assert (await visitor.press("Yes, unsubscribe")).notice == "Unsubscribed from Daily."


async def test_categories(visitor, stranger):
    await visitor.open("/settings/categories")
    await visitor.press("+ Food")
    page = await visitor.press("Add category", name="FOOD", about="kept")
    assert (page.status, page.all("[name=about]")[0].value) == (409, "kept")
    await visitor.follow("Food", "main")
    old = (await visitor.press("Save", name="Home/Cooking")).all(".secret")[0].value
    new = (await visitor.press("Yes, change it")).all(".secret")[1].value
    assert [(await stranger.open(address)).status for address in (old, new)] == [404, 200]
    assert (await visitor.press("Yes, remove it")).notice == "Removed Home/Cooking."
    assert (await visitor.follow("Top stories", "main")).all(".secret")


async def test_a_rule_is_previewed_and_what_it_mutes_can_be_rescued(account, site, visitor):
    await follow(account, site, "/daily", story(1, "Your horoscope"), story(2, "Cup final"))
    await visitor.open("/settings/rules")
    assert "Did you mean" in (await visitor.press("Preview", field="feed", value="The daily papr")).text(".alert")
    assert (await visitor.press("Preview", field="word", value="Horoscope")).texts(".preview li a") == [
        "Your horoscope"
    ]
    await visitor.press("Add this rule")
    await fetching.settle(account)
    assert (await visitor.open("/list/all")).headlines == ["Cup final"]
    assert (await visitor.follow("Muted")).headlines == ["Your horoscope"]
    assert "mutes the word" in (await visitor.follow("Why is this here?")).text(".verdict")
    await visitor.follow("Move it")
    await visitor.press("None of these")
    assert len((await visitor.open("/list/all")).headlines) == 2
    await visitor.open("/settings/rules")
    assert (await visitor.press("Remove")).notice == "Removed the rule."


async def test_a_token_is_shown_once(service, visitor):
    await visitor.open("/settings/account")
    page = await visitor.press("Make a token", name="my script")
    token = page.all(".secret")[0].value
    assert await access.by_token(service, token) and page.headers["Cache-Control"] == "no-store"
    assert token not in (await visitor.open("/settings/account")).source
    await visitor.press("Revoke")
    assert await access.by_token(service, token) is None
