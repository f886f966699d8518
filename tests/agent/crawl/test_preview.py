import asyncio
import json

import pytest
import typer
from typer.testing import CliRunner

from agent.cli.call import command
from agent.cli.preview import preview
from tests.support.publisher import article, item, rss

PAGE = """<html><head><link rel="alternate" type="application/atom+xml" href="/feed"></head><body>
    <h2><a href="/2024/03/wall">The harbour wall is to be rebuilt</a></h2><a id="b" href="/b">B</a>"""


@pytest.fixture
def run(tmp_path):
    app = typer.Typer()
    app.command()(command(preview))
    (tmp_path / "settings.toml").write_text('allowed_networks = ["127.0.0.1/32"]')
    return lambda *words: CliRunner().invoke(app, [*map(str, words), "--config", str(tmp_path / "settings.toml")])


def rows(result, *fields):
    assert result.exit_code == 0, result.exception
    return [tuple(json.loads(line)[field] for field in fields) for line in result.stdout.splitlines()]


def test_a_saved_feed(run, tmp_path):
    path = tmp_path / "saved"
    path.write_text(rss(item("[b]A", "/a", body="<p>Text</p>", date="5 Mar 2024 04:00 PST"), item("B"), item("B")))
    assert rows(run(path, "--json", "--base-url", "example.org"), "title", "url", "published", "text") == [
        ("[b]A", "https://example.org/a", "2024-03-05T12:00:00Z", "Text"),
        ("B", "", None, ""),
    ]
    assert "[b]A" in run(path).stdout


async def test_a_saved_page_makes_no_request(run, tmp_path, site):
    (tmp_path / "page.html").write_text(PAGE)
    words = tmp_path / "page.html", "--json", "--base-url", site.url()
    result = await asyncio.to_thread(run, *words)
    assert rows(result, "title") == [("The harbour wall is to be rebuilt",)]
    assert site.url("/feed") in result.stderr
    assert rows(await asyncio.to_thread(run, *words, "--selector", "#b"), "url") == [(site.url("/b"),)]
    assert site.requests == []


@pytest.mark.parametrize(
    ("options", "title", "whole"),
    [((), "Teased", False), (("--full-text",), "Teased", True), (("--as-page",), "Wall", True)],
)
async def test_an_address(run, site, options, title, whole):
    site.serve("/feed", rss(item("Teased", site.serve("/2024/03/wall", article("Wall")))))
    [row] = rows(await asyncio.to_thread(run, site.serve("/", PAGE), "--json", *options), "title", "text")
    assert (row[0], "harbour" in row[1]) == (title, whole)


def test_a_missing_file_is_not_taken_for_a_host(run, tmp_path):
    assert "No such file" in str(run(tmp_path / "missing.xml").exception)
