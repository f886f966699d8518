import json

import pytest

from agent.demo import newspaper
from tests.support.processes import Newsieve
from tests.support.sorting import NAMES, fitted, paper


@pytest.fixture
def files(tmp_path):
    rows = [
        {"id": int(each.id), "title": each.title, "text": each.text, "labels": [each.category] if each.category else []}
        for each in newspaper.articles()
    ]
    for name, part in ("articles", rows), ("examples", rows[:25]):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in part))
    return tmp_path / "articles", tmp_path / "examples"


async def test_it_runs_the_same_sorter_as_the_daemon(files):
    rows = await Newsieve()("classify", files[0], *(word for name in NAMES for word in ("--category", name)))
    expected = fitted().sort(paper()[0])
    assert [row["id"] for row in rows] == list(range(1, len(rows) + 1))
    assert [[name in row["categories"] for name in NAMES] for row in rows] == expected.filed.tolist()
    assert list(rows[0]["scores"].values()) == pytest.approx(expected.scores[0], abs=1e-3)


async def test_without_an_encoder_it_says_so_and_uses_words(files, tmp_path):
    (tmp_path / "empty").mkdir()
    done = await Newsieve(encoder=tmp_path / "empty").run("classify", files[0], "--category", "Mine=golf")
    assert done.status == 0 and "words alone" in done.err
    assert ["golf" in line for line in done.out.splitlines() if " Mine " in line] == [True]


async def test_a_method_takes_its_categories_from_the_examples(files):
    rows = await Newsieve()("classify", files[0], "--examples", files[1], "--method", "SVM")
    labels = [each.category for each in newspaper.articles()[:25]]
    assert set(rows[0]["scores"]) == set(labels) - {None}
    assert sum(label in row["categories"] for label, row in zip(labels, rows, strict=False)) >= 12


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "Name the categories"),
        (["--category", "A", "--method", "svm"], "learns from labelled"),
        (["--category", "A", "--method", "magic"], "no method called"),
        (["--category", " "], "needs a name"),
    ],
)
async def test_wrong_usage_names_its_cause(files, words, cause):
    done = await Newsieve().run("classify", files[0], *words)
    assert done.status == 2 and cause in " ".join(done.err.replace("│", " ").split())
