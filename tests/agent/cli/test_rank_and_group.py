import json

import pytest

from agent.cli.call import Call
from agent.cli.group import group
from agent.cli.rank import rank
from agent.errors import InvalidInput

NEWS = [{"id": "goal", "title": "Late goal wins the football match"}, {"id": 7, "title": "Bank raises interest rates"}]
SPORT, MONEY = {"title": "Striker scores in the football cup"}, {"title": "Central bank fights inflation"}


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, *files, **flags):
        paths = [tmp_path / f"{number}.jsonl" for number in range(len(files))]
        for path, rows in zip(paths, files, strict=True):
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        command(Call(True, flags), *paths)
        out, run.notes = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()]

    return run


def test_rank_answers_in_order_and_takes_labels_in_any_case(run):
    goal, bank = run(rank, NEWS, [SPORT | {"labels": ["Liked"]}, MONEY | {"labels": ["DISLIKE"]}])
    assert (goal["id"], bank["id"]) == ("goal", 7)
    assert 1 > goal["score"] > 0.5 > bank["score"] > 0


def test_each_user_is_ranked_by_their_own_likes(run):
    news = [row | {"user": user} for user in ("ann", "bob", "cy") for row in NEWS]
    likes = [SPORT | {"labels": ["like"], "user": "Ann"}, MONEY | {"labels": ["like"], "user": "bob"}]
    scores = [row["score"] for row in run(rank, news, likes)]
    assert scores[0] > scores[1]
    assert scores[2] < scores[3]
    assert scores[4:] == [0.5, 0.5]
    assert "'cy'" in run.notes


@pytest.mark.parametrize(("on_news", "on_likes"), [({"user": "ann"}, {}), ({}, {"user": "ann"})])
def test_a_user_named_in_only_one_file_is_understood(run, on_news, on_likes):
    goal, bank = run(rank, [row | on_news for row in NEWS], [SPORT | on_likes | {"labels": ["like"]}])
    assert goal["score"] > bank["score"]


@pytest.mark.parametrize(
    ("examples", "cause"),
    [
        ([SPORT | {"labels": ["Sport"]}], "labelled 'Sport'"),
        ([SPORT | {"labels": ["like", "dislike"]}], "labelled 'like, dislike'"),
        ([SPORT | {"labels": []}], "no example labelled"),
        ([SPORT | {"labels": ["like"], "user": user} for user in "ab"], "Give article goal a user"),
    ],
)
def test_unclear_examples_are_refused_with_the_cause(run, examples, cause):
    with pytest.raises(InvalidInput, match=cause):
        run(rank, NEWS, examples)


def test_group_names_a_story_after_its_first_article(run):
    rows = run(group, [*NEWS, {"id": "again", "title": "The bank raises interest rates"}])
    assert [(row["id"], row["story"]) for row in rows] == [("goal", "goal"), (7, 7), ("again", 7)]


def test_a_repeated_id_does_not_join_two_stories(run):
    assert [row["story"] for row in run(group, [row | {"id": "x"} for row in NEWS])] == ["x#1", "x#2"]


def test_without_an_encoder_both_say_why_and_carry_on(run, tmp_path):
    goal, bank = run(rank, NEWS, [SPORT | {"labels": ["like"]}], encoder=str(tmp_path))
    assert goal["score"] > bank["score"]
    assert "no ONNX network" in run.notes
    assert len(run(group, NEWS, encoder=str(tmp_path))) == 2
    assert "words alone" in run.notes
