"""In headless Chromium."""

import re
from xml.sax.saxutils import escape, quoteattr

from playwright.async_api import expect

from agent.daemon.worker import working
from agent.demo.newspaper import serve_newspaper
from agent.service import access, categories, fetching, reading, rules, subscriptions, teaching
from tests.support.news import story
from tests.support.processes import eventually
from tests.support.publisher import item, rss

HOSTILE = """"'></title></textarea><img id=planted src=x onerror=alert(1)>{{7*7}}"""


async def sign_in(tab, account):
    await tab.goto(await access.sign_in_link(account))
    await tab.get_by_role("button", name="Sign in").click()
    await tab.wait_for_url(lambda address: "sign-in" not in address)


async def test_from_first_run_to_a_correction_and_its_effect(service, account, site, url, tab):
    taught, later = "Beekeepers move their hives to the heather moor", "Beekeepers take hives up to the heather moors"
    text = "The honey bees will forage on the heather until autumn, when the beekeepers bring the hives down."
    async with working(service), serve_newspaper() as papers:
        await sign_in(tab, account)
        await tab.get_by_label("Address of a site or feed").fill(site.serve("/bees", rss(story(1, taught, text))))
        await tab.get_by_role("button", name="Add", exact=True).click()
        await expect(tab.get_by_role("status")).to_have_text("Added The Loopback Times.")
        opml = "<opml><body>" + "".join(f'<outline xmlUrl="{paper}"/>' for paper in papers) + "</body></opml>"
        await tab.get_by_label("OPML file").set_input_files({"name": "a.opml", "mimeType": "", "buffer": opml.encode()})
        await tab.get_by_role("button", name="Import OPML").click()
        await expect(tab.get_by_role("status")).to_have_text("Added 3 feeds.")
        await tab.get_by_role("link", name="Next").click()
        await tab.get_by_label("Sports").check()
        await tab.get_by_label("Your own").fill("Folder 1")
        await tab.get_by_role("button", name="Sort my news").click()
        await expect(tab.get_by_text("All sorted.")).to_be_visible(timeout=120_000)
        await tab.get_by_role("link", name="Read your news").click()
        lists = tab.get_by_role("navigation", name="Lists")
        await lists.get_by_role("link", name=re.compile(r"Sports \d+")).click()
        await expect(tab.get_by_role("heading", name="Harrowmere United").first).to_be_visible()

        await tab.wait_for_load_state()
        await tab.keyboard.press("/")
        await tab.keyboard.type("beekeepers heather\n")
        row = tab.locator(".item", has_text=taught)
        await expect(row.locator(".tag").first).not_to_have_text("Folder 1")
        await tab.wait_for_load_state()
        await row.get_by_title("Move").hover()
        await tab.locator("#picker").get_by_role("button", name="Folder 1").click()
        await expect(row.locator(".tag")).to_have_text("Folder 1")

        site.serve("/bees", rss(story(2, later, text.replace("until autumn", "all summer")), story(1, taught, text)))
        await subscriptions.refresh(account, site.url("/bees"))

        async def followed():
            return later in [each.title for each in (await reading.page(account, "Folder 1")).articles]

        await eventually(followed)
        await lists.get_by_role("link", name="Folder 1").click()
        await tab.wait_for_url("**/list/*")
        await tab.locator(".item", has_text=later).get_by_title("Why is this here?").click()
        await expect(tab.locator(".verdict")).to_contain_text("for Folder 1")
        await expect(tab.locator(".reasons").get_by_role("link", name=taught).first).to_be_visible()


async def test_keys_act_in_place(account, desk, url, tab):
    await desk.categories("Food", "Sport")
    await desk.arrive("Third", "Second", "First", into="Sport")
    await sign_in(tab, account)
    await tab.goto(f"{url}/list/2")
    current, notice = tab.locator(".current"), tab.get_by_role("status")
    await tab.keyboard.type("jjjk")
    await expect(current.locator("h2")).to_have_text("Second")
    await expect(current.get_by_text("On Second.")).to_be_visible()
    await tab.keyboard.type("sssml1")
    await expect(notice).to_have_text("Filed in Food. Undo")
    article = await reading.get(account, "2")
    assert (article.starred, article.read, article.opinion, article.categories) == (True, True, "like", ["Food"])
    await expect(tab.locator("#lists [aria-current]")).to_have_text("Sport 2 unread")
    await notice.get_by_role("button", name="Undo").click()
    await expect(current.locator(".tag")).to_have_text("Sport")
    await tab.keyboard.type("z")
    await expect(current.get_by_title("More like this")).to_have_attribute("aria-pressed", "false")

    await tab.keyboard.type("koj")
    await expect(tab.locator(".prose")).to_have_text("On Second.")
    assert (await reading.get(account, "3")).read
    await tab.keyboard.type("o")
    await expect(tab.locator(".prose")).to_have_count(0)
    await tab.keyboard.type("c\n")
    await expect(current.locator(".tag")).to_have_text("Food")
    await tab.keyboard.type("?")
    await expect(tab.get_by_role("dialog", name="Keys")).to_be_visible()
    await tab.keyboard.press("Escape")
    await tab.keyboard.type("/jms")
    await expect(tab.get_by_role("searchbox")).to_have_value("jms")

    await categories.remove(account, "Food")
    await tab.keyboard.press("Escape")
    await tab.keyboard.type("1")
    await expect(notice).to_contain_text("no such category")


async def test_hostile_text_stays_text_and_publishers_see_nothing(service, account, site, url, tab):
    body = (
        f"<p>{escape(HOSTILE)}</p><script>alert(1)</script></div></form><form id=planted><input name=csrf></form>"
        f'<a href="javascript:alert(1)" data-key="m" id=planted>x</a><p style="background:url({site.url("/spy")})">'
        f'<img src="{site.url("/spy.jpg")}" alt={quoteattr(HOSTILE)} onerror="alert(1)">'
        f'<iframe src="{site.url("/spy")}">'
    )
    extra = f"<author>{escape(HOSTILE.partition('><img')[2])}</author>"
    extra += f"<enclosure url={quoteattr(site.url('/spy' + HOSTILE))} type={quoteattr('audio/' + HOSTILE)}/>"
    plain = """"'><b id=planted>{{7*7}}"""
    entries = [item(f"{plain} {n}", site.url(f"/spy{n}{plain}"), str(n), f"{n} {body}", extra=extra) for n in (1, 2)]
    feed, _ = await subscriptions.add(account, site.serve("/feed", rss(*entries)), title=HOSTILE)
    shelf = await categories.add(account, HOSTILE.replace("/", ""), HOSTILE)
    await rules.add(account, "author", HOSTILE, shelf.name)
    await access.add_token(account, HOSTILE)
    await fetching.fetch(service)
    await teaching.move(account, "1", [shelf.name])
    await sign_in(tab, account)

    paths = [
        "/",
        "/list/top",
        f"/list/{shelf.id}",
        f"/list/feed/{feed.id}",
        "/articles/1",
        "/articles/2/why",
        "/review",
    ]
    paths += ["/teach/1/wrong", "/trends", f"/search?q={HOSTILE}", f"/settings/rules?field=word&value={HOSTILE}"]
    paths += ["/settings/feeds", f"/settings/feeds/{feed.id}", "/settings/categories", "/settings/account"]
    paths += [f"/settings/categories/{shelf.id}", "/start/feeds", "/start/categories", "/start/news"]
    await tab.set_viewport_size({"width": 360, "height": 700})
    for path in paths:
        assert (await tab.goto(url + path)).status == 200
        assert "{{7*7}}" in await tab.locator("body").text_content(), path
        assert await tab.locator("#planted, img, iframe, [onerror], [href^=javascript]").count() == 0, path
        assert await tab.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
    await tab.goto(f"{url}/list/all?show=all")
    await tab.keyboard.type("jo1")
    await expect(tab.get_by_role("status")).to_contain_text(shelf.name)
    await expect(tab.locator(".prose")).to_contain_text(HOSTILE)
    assert await tab.locator("#planted, img").count() == 0
    assert [request.path for request in site.requests if "spy" in request.path] == []

    await tab.get_by_role("link", name="Show pictures").click()
    [headers] = await eventually(lambda: site.asked("/spy.jpg"))
    assert "Referer" not in headers
