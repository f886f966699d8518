"""Commands with no daemon running. They run in this process, where that is enough, to spare start-up time."""

import asyncio
import json

import pytest
from typer.testing import CliRunner

from agent.cli.app import build
from agent.service import access, categories, teaching
from tests.support.news import follow, listed, read_newspaper, story
from tests.support.publisher import rss

HOSTILE = "[bold red]Alarm[/] \u202e\x9b31m :smile:"


@pytest.fixture
def say(newsieve):
    async def invoke(*words, stdin=None):
        done = await asyncio.to_thread(CliRunner().invoke, build(), words, stdin, newsieve.env, False)
        assert done.exit_code == 0, done.output
        return [json.loads(line) for line in done.stdout.splitlines()] if "--json" in words else done.stdout

    return invoke


async def test_reading_and_teaching(say, site):
    await say("feed", "add", site.serve("/a", rss(story(1, "Rovers win the cup", date="Tue, 05 Mar 2024 12:00 BST"))))
    assert await say("fetch", "--json") == [{"feeds": 1, "failed": 0, "new": 1, "errors": []}]
    await say("category", "add", "Folder")
    [row] = await say("list", "unsorted", "--json")
    assert (row["title"], row["published"], row["categories"]) == ("Rovers win the cup", "2024-03-05T11:00:00Z", [])
    assert "Moved to Folder" in await say("move", row["id"], "folder")
    assert "You put it in Folder" in await say("why", row["id"])
    await say("category", "rename", "folder", "Cups")
    assert "In Cups" in await say("show", row["id"])
    for verb in "like", "star", "read":
        await say(verb, row["id"])
    assert await say("list", "Cups", "--unread", "--json") == []
    assert "★+" in await say("list", "starred")
    assert [(await say("undo", "--json"))[0]["undone"] for _ in range(2)] == ["like", "move"]
    assert "Rovers" in await say("rule", "preview", "--word", "cup")
    await say("rule", "add", "--mute", "--word", "cup")
    assert [len(await say("list", name, "--json")) for name in ("all", "muted")] == [0, 1]
    [status] = await say("status", "--json")
    assert (status["articles"], status["feeds"]) == (1, 1)


async def test_review_takes_one_key_an_article_and_can_undo(say, account):
    await read_newspaper(account)
    assert "3 answers learnt" in await say("review", stdin="1u2sn/sport\nq")
    assert [article.categories for article in await teaching.taught(account)] == [["Food"], [], ["Sport"]]


async def test_evaluate_with_no_file_uses_the_feedback_so_far(say, account):
    await read_newspaper(account)
    for name in "Sport", "Food":
        for article in list((await listed(account, name)).values())[:6]:
            await teaching.move(account, article.id, [name])
    [row] = await say("evaluate", "--method", "naive-bayes", "--folds", "3", "--json")
    assert "Sport" in str(row) and "Food" in str(row) and row["accuracy"] > 0.5


async def test_the_table_folds_stories_and_json_does_not(say, account):
    await read_newspaper(account)
    table, rows = await say("list", "--limit", "0"), await say("list", "--limit", "0", "--json")
    assert len(rows) == len(await listed(account))
    assert len(table.splitlines()) - 1 == len({row["story"] for row in rows}) < len(rows)


async def test_users_passwords_and_tokens(say, service):
    await say("user", "add", "guest")
    await say("user", "password", "guest", "--stdin", stdin="correct horse\r\n")
    await say("--user", "guest", "category", "add", "Theirs")
    assert await say("category", "list", "--json") == []
    [token] = await say("token", "add", "script", "--user", "guest", "--json")
    assert await access.by_token(service, token["token"]) == await access.check_password(
        service, "guest", "correct horse", ""
    )
    await say("user", "remove", "guest")
    assert [row["name"] for row in await say("user", "list", "--json")] == ["me"]


async def test_open_hands_the_link_to_the_browser(say, account, site, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda url: opened.append(url) or True)
    await follow(account, site, "/a", story(1, "One"), sort=False)
    await say("open", "1")
    assert (opened, (await listed(account))["One"].read) == (["https://news.example/1"], True)


async def test_text_from_feeds_stays_text_in_a_terminal(say, account, site):
    await follow(account, site, "/a", story(1, HOSTILE))
    for words in ["list"], ["show", "1"], ["star", "1"]:
        printed = await say(*words)
        assert "[bold red]Alarm[/]" in printed and ":smile:" in printed
        assert not set(printed) & set("\u202e\x9b\x1b")


@pytest.mark.parametrize(
    ("words", "status", "advice"),
    [
        (["move", "7", "Sport"], 1, "newsieve category list"),
        (["show", "seven"], 1, "newsieve list"),
        (["list", "--user", "nobody"], 1, "newsieve user add nobody"),
        (["rule", "add", "--word", "x"], 2, "--mute"),
    ],
)
async def test_errors_say_what_to_do_next(newsieve, words, status, advice):
    done = await newsieve.run(*words)
    assert (done.status, done.out) == (status, "")
    assert advice in done.err and "Traceback" not in done.err


async def test_quick_commands_import_no_model_code(newsieve, account, site):
    await categories.add(account, "Folder")
    await follow(account, site, "/a", story(1, "One"))
    newsieve.env["PYTHONPROFILEIMPORTTIME"] = "1"
    for words in ["--help"], ["list"], ["move", "1", "Folder"]:
        done = await newsieve.run(*words)
        imported = {line.rpartition("|")[2].strip() for line in done.err.splitlines()}
        assert done.status == 0 and "typer" in imported
        assert not imported & {"numpy", "sklearn", "onnxruntime", "aiohttp", "docket", "lxml"}


async def test_the_shell_completes_category_names(newsieve, account):
    await categories.add(account, "Folder")
    newsieve.env |= {"_NEWSIEVE_COMPLETE": "complete_bash", "COMP_WORDS": "newsieve list Fo", "COMP_CWORD": "2"}
    assert (await newsieve.run()).out.split() == ["Folder"]
