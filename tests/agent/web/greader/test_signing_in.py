import aiohttp
import pytest

from agent.service import access, users
from agent.web.greader import routes
from tests.support.apps import FORM, READ, STARRED, Desk, ReaderApp

PASSWORD = "a=b&c é+ long"


@pytest.mark.parametrize("root", ["", "/api/greader.php"])
async def test_an_app_signs_in_and_reads_at_either_root(http, desk, account, root):
    await access.set_password(account, PASSWORD)
    await desk.arrive("match", into="unsorted")
    reply = await http(f"{root}/accounts/ClientLogin", "POST", data={"Email": "Me", "Passwd": PASSWORD})
    lines = [line.split("=") for line in reply.text.splitlines()]
    assert [name for name, _ in lines] == ["SID", "LSID", "Auth"]  # so no token holds a "="
    app = ReaderApp(http, lines[2][1], root)
    assert (await app.get("user-info")).json["userName"] == "me"
    assert await app.titles() == ["match"]
    assert (await http(f"{root}/reader/atom/feed/0", headers=app.headers)).titles == ["match"]
    await access.set_password(account, "another password")
    assert (await app.get("user-info")).status == 401


async def test_an_app_that_signs_in_at_every_sync_does_not_sign_another_out(http, account, monkeypatch):
    monkeypatch.setattr(access, "MAX_SESSIONS", 2)
    await access.set_password(account, PASSWORD)
    form = {"Email": "me", "Passwd": PASSWORD, "output": "json"}
    for agent in ["NetNewsWire (RSS Reader)", *["newsboat/2.21"] * 3]:
        assert (await http("/accounts/ClientLogin", "POST", data=form, headers={"User-Agent": agent})).json["Auth"]
    assert [token.name for token in await access.tokens(account)] == [
        "feed app NetNewsWire",
        *["feed app newsboat"] * 2,
    ]


async def test_wrong_passwords_are_refused_and_then_paused(http, account, monkeypatch):
    monkeypatch.setattr(access, "ATTEMPTS_PER_CLIENT", 2)
    replies = [await http("/accounts/ClientLogin", "POST", data={"Email": "me", "Passwd": ""}) for _ in range(3)]
    assert [reply.status for reply in replies] == [401, 401, 429]
    assert replies[0].text == "Error=BadAuthentication\n"
    assert (await http("/accounts/ClientLogin?Email=me&Passwd=x")).status == 405


@pytest.mark.parametrize("headers", [{}, {"Authorization": "GoogleLogin auth=wrong"}, {"Authorization": "GoogleLogin"}])
async def test_every_endpoint_refuses_a_bad_token_in_the_way_that_apps_know(http, headers):
    for route in routes:
        if not route.path.endswith("ClientLogin"):
            reply = await http(route.path.replace("{stream:.*}", "feed/0"), route.method, headers=headers)
            assert (reply.status, reply.headers["X-Reader-Google-Bad-Token"]) == (401, "true"), route


async def test_the_header_or_t_is_enough_but_a_wrong_t_is_not(http, app, desk, service):
    await desk.arrive("match", into="unsorted")
    edit = {"i": (await app.ids())[0], "a": READ}
    token = (await app.get("token")).text
    for accepted in ["", "x", token, f"{token}\n"]:
        await app.change("edit-tag", T=accepted, **edit)
    for refused in ["stale", await access.add_token(await users.add(service, "ann"), "hers")]:
        reply = await app.post("edit-tag", T=refused, **edit)
        assert (reply.status, reply.headers["X-Reader-Google-Bad-Token"]) == (401, "true")
    for alone, status in [(token, 200), ("x", 401), ("", 401)]:
        assert (await http("/reader/api/0/edit-tag", "POST", data=edit | {"T": alone})).status == status


async def test_parameters_come_in_the_query_or_any_kind_of_form(http, app, desk):
    await desk.arrive("match", into="unsorted")
    [id], path = await app.ids(), "/reader/api/0/stream/items/contents"
    multipart = aiohttp.FormData({"i": id}, default_to_multipart=True)
    for address, body in [(f"{path}?i={id}", None), (path, f"i={id}".encode()), (path, multipart)]:
        assert len((await http(address, "POST", data=body, headers=app.headers)).json["items"]) == 1
    assert (await http(path, "POST", data=b"i=1&" * 30_000, headers=app.headers | FORM)).status == 400
    assert (await http(path, "POST", data=b"x", headers={"Content-Type": "multipart/form-data"})).status == 400


async def test_another_users_ids_read_and_change_nothing(http, app, desk, service):
    await desk.categories("Sport")
    await desk.arrive("match", into="Sport")
    ids, ann = await app.ids(), await users.add(service, "ann")
    await Desk(ann).arrive("hers", into="unsorted")
    other = ReaderApp(http, await access.add_token(ann, "app"))
    assert await other.titles(s=f"user/{desk.account.id}/state/com.google/reading-list") == ["hers"]
    assert (await other.post("stream/items/contents", i=ids)).json["items"] == []
    await other.change("edit-tag", i=ids, a=[READ, STARRED])
    assert (await other.post("subscription/edit", ac="unsubscribe", s="feed/1")).status == 404
    assert (await app.ids(xt=READ), await app.ids(s=STARRED)) == (ids, [])
