import pytest
from jsonschema import Draft202012Validator

from agent.service import access, categories, rules, teaching, users
from tests.support.apps import HOSTILE


def test_the_descriptions_schemas_are_valid(api):
    for schema in api.description["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)
    for _, path, described in api.operations.values():
        assert described["summary"]
        assert path.count("{") == sum(each["in"] == "path" and each["required"] for each in described["parameters"])


@pytest.mark.parametrize(
    ("method", "address", "body", "cause"),
    [
        ("GET", "/articles?limit=0", None, "limit: Input should be greater than or equal to 1"),
        ("GET", "/articles?limit=many", None, "limit: Input should be a valid integer"),
        ("GET", "/articles?unraed=1", None, "unraed: Extra inputs are not permitted"),
        ("GET", "/articles?cursor=%00", None, "page marker"),
        ("GET", "/search", None, "q: Field required"),
        ("GET", "/feeds/first", None, "id: Input should be a valid integer"),
        ("POST", "/categories", b"{name: 1}", "not valid JSON"),
        ("POST", "/categories", b"[" * 100_000, "not valid JSON"),
        ("POST", "/categories", b'{"name": "\\ud800"}', "not valid JSON"),
        ("POST", "/categories", b"[]", "must be a JSON object"),
        ("POST", "/categories", b'{"name": ["a"]}', "name: Input should be a valid string"),
        ("POST", "/categories", b'{"name": "a\\u0000"}', "control characters"),
        ("POST", "/categories?name=Sport", None, "in a JSON body"),
        ("PATCH", "/categories/Sport", b'{"name": "Games"}', "name: This belongs in the path"),
        ("POST", "/rules", b'{"action": "force", "field": "word", "value": "x"}', "needs a category"),
        ("POST", "/feeds", b'{"url": "file:///feed.xml"}', "http"),
        ("POST", "/feeds.opml", b"hello", "not OPML"),
        ("POST", "/group", b'{"articles": [{"body": "x"}]}', "Article 1 has no title or text"),
        ("POST", "/group", b'{"articles": [{"id": 2, "text": "x"}, {"text": "y"}]}', "Two articles have the id '2'"),
        ("POST", "/group", b'{"articles": [' + b"{}," * 1000 + b"{}]}", "at most 1000 items"),
        ("PUT", "/user/password", b'{"password": "hunter2"}', "at least 8 characters"),
    ],
    ids=lambda value: str(value)[:24],
)
async def test_a_bad_request_is_told_why(api, method, address, body, cause):
    reply = await api.http(f"/api/v1{address}", method, data=body, headers=api.headers)
    assert reply.status == 400 and cause in reply.json["error"] and "hunter2" not in reply.text


async def test_no_operation_answers_without_a_token(api):
    stranger = api.using("wrong")
    for operation in api.operations:
        await stranger(operation, id=1, name="x", expect=401)


async def test_any_name_can_stand_in_a_path(api):
    for name in [HOSTILE, "100% ?#/é+", "a/rotate", "{name}"]:
        await api("add_category", name=name, wait=False)
        assert (await api("show_category", name=name))["name"] == name == (await api("rotate_feed", name=name))["name"]
    assert (await api.http("/api/v1/categories/a/rotate", headers=api.headers)).json["name"] == "a/rotate"
    await api("add_category", name="A", expect=409)


async def test_another_user_sees_and_changes_nothing(api, desk, account, service):
    await desk.categories("Sport")
    [article] = await desk.arrive("match", into="Sport")
    await teaching.rate(account, article, "like")
    rule = await rules.add(account, "word", "match", "Sport")
    ids = {"articles": article, "feeds": desk.feed, "rules": rule.id, "tokens": (await access.tokens(account))[0].id}
    ann = await users.add(service, "ann")
    await categories.add(ann, "Hers")
    other, bodies = api.using(await access.add_token(ann, "hers")), {"move_article": {"categories": ["Hers"]}}
    bodies["reject_article"] = {"category": "Hers"}
    for operation, (_, path, _) in api.operations.items():
        if "{id}" in path:
            await other(operation, id=ids[path.split("/")[1]], **bodies.get(operation, {}), expect=404)
        elif path.startswith("/categories/"):
            await other(operation, name="Sport", expect=404)
    await other("mark_articles", ids=[article], expect=404)
    await other("undo", expect=404)
    assert (await other("list_articles"))["articles"] == await other("list_feeds") == await other("list_rules") == []
    assert (await other("fetch", sort=False))["feeds"] == (await other("show_status"))["articles"] == 0
    kept = await api("show_article", id=article)
    assert (kept["categories"], kept["opinion"], kept["read"], kept["starred"]) == (["Sport"], "like", False, False)
