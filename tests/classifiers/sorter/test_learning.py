from dataclasses import replace

import numpy as np
import pytest

from classifiers.documents import Documents
from classifiers.errors import ClassifierError
from classifiers.sorter import Example, Recipe, examples_from
from tests.support.sorting import NAMES, f1, fitted, headlines, moved, paper, taught

FOLDERS = [f"Folder {number}" for number in range(len(NAMES))]
FERRY = "Ferry timetable to the islands changes next month", "Ferry timetable to the islands will change next month"


def accuracy(sorter, stream, truth):
    rows = np.flatnonzero(truth.any(axis=1))
    return truth[rows, sorter.sort(stream).scores[rows].argmax(axis=1)].mean()


@pytest.mark.parametrize("vectors", [True, False])
def test_a_near_duplicate_follows_one_move_at_once_and_from_then_on(vectors):
    names, (stream, _), news = [*NAMES, "Folder"], paper(vectors), headlines(*FERRY, vectors=vectors)
    sorter, example = fitted(names, vectors=vectors), moved(news.take([0]), "Folder", names)
    sorter.learn(example)
    for step in lambda: None, lambda: sorter.observe(stream), lambda: sorter.fit(stream, [example]):
        step()
        assert sorter.sort(news).filed[1].tolist() == [name == "Folder" for name in names]
        assert sorter.sort(stream).filed[:, -1].sum() <= 4


def test_a_rejection_touches_only_its_category():
    (stream, truth), sorter = paper(), fitted()
    before = sorter.sort(stream).filed
    row = int(np.flatnonzero(before[:, 0])[0])
    sorter.learn(Example("no", frozenset(), frozenset({NAMES[0]}), stream.take([row])))
    sorter.observe(stream)
    after = sorter.sort(stream).filed
    assert not after[row, 0] and f1(after, truth) > f1(before, truth) - 0.05


def test_unlearning_and_replacing_leave_no_trace():
    stream, sorter = paper()[0], fitted(examples=taught(range(8)))
    before = sorter.sort(stream).scores
    sorter.learn(moved(stream.take([20]), "Food"))
    sorter.learn(moved(stream.take([20]), "Sport"))
    assert sorter.sort(stream).filed[20].tolist() == [name == "Sport" for name in NAMES]
    sorter.observe(stream)
    sorter.unlearn("moved")
    sorter.unlearn("never learnt")
    sorter.observe(stream)
    assert np.allclose(sorter.sort(stream).scores, before, atol=1e-3)


@pytest.mark.parametrize(("vectors", "least"), [(True, 0.85), (False, 0.45)])
def test_meaningless_names_learn_from_examples(vectors, least):
    (stream, truth), rest = paper(vectors), np.arange(64, 128)
    sorter = fitted(FOLDERS, taught(range(64), FOLDERS, vectors), vectors=vectors)
    assert accuracy(sorter, stream.take(rest), truth[rest]) >= least


def test_favourites_alone_do_not_fill_a_category():
    stream, truth = paper()
    favourites = np.flatnonzero(truth[:, 0])[:8]
    examples = examples_from(stream.take(favourites), np.ones((8, 1), bool), ["Folder"])
    assert f1(fitted(["Folder"], examples).sort(stream).filed[:, 0], truth[:, 0]) > 0.75


def test_an_article_can_be_taught_into_two_categories():
    names, (stream, truth) = ["Sport", "Folder"], paper()
    examples = examples_from(stream.take(range(64)), truth[:64, [0, 0]], names)
    assert f1(fitted(names, examples).sort(stream).filed[64:], truth[64:, [0, 0]]) > 0.8


def test_an_example_of_a_child_is_one_of_its_parent():
    names, news = ["Home", "Home/Travel", "Sport"], headlines(*FERRY)
    sorter = fitted(names, [moved(news.take([0]), "Home/Travel", names)])
    assert sorter.sort(news).filed[1].tolist() == [True, True, False]


def test_a_script_without_spaces_is_learnt_by_its_characters():
    topics = [["足球", "比赛", "教练", "冠军", "球员"], ["股票", "银行", "利率", "基金", "投资"]]
    chance = np.random.default_rng(0)
    news = headlines(*("".join(chance.permutation(topics[row % 2])[:3]) for row in range(60)))
    truth = np.arange(60)[:, None] % 2 == np.arange(2)
    sorter = fitted(["甲", "乙"], examples_from(news.take(range(12)), truth[:12], ["甲", "乙"]), stream=news)
    assert f1(sorter.sort(news).filed[12:], truth[12:]) > 0.9


def test_recent_feedback_wins_when_two_categories_swap_meanings():
    (stream, truth), order = paper(), [1, 0, 2, 3, 4, 5]
    sorter, swapped = fitted(examples=taught(range(50))), truth[:, order]
    assert not sorter.drifted
    rows = 50 + np.flatnonzero(swapped[50:, :2].any(axis=1))[:14]
    for example in examples_from(stream.take(rows), swapped[rows], NAMES):
        sorter.learn(replace(example, key=f"later {example.key}"))
    assert sorter.drifted
    sorter.observe(stream)
    assert f1(sorter.sort(stream).filed, swapped) > 0.9 and not sorter.drifted


def test_questions_are_distinct_doubtful_and_not_yet_answered():
    stream, sorter = paper()[0], fitted()
    asked, doubt = sorter.questions(stream, 10), np.abs(sorter.sort(stream).scores - 0.5).min(axis=1)
    assert len(set(asked)) == 10 and doubt[asked].mean() < doubt.mean()
    sorter.learn(taught(asked[:1])[0])
    assert asked[0] not in sorter.questions(stream, 10)
    assert sorted(sorter.questions(stream.take(range(3)), 10)) == [0, 1, 2]
    assert sorter.questions(Documents([], [], None), 10) == []


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe(combiner="acc"),
        Recipe(combiner="voting"),
        Recipe(("subspace", "svm"), "select", "dcs"),
        Recipe(("naive-bayes", "nearest-neighbour"), "lda"),
        Recipe(("subspace",), "term-groups"),
    ],
    ids=str,
)
def test_other_recipes_sort_and_can_be_saved(recipe):
    (stream, truth), examples = paper(), taught(range(96), FOLDERS)
    sorter = fitted(FOLDERS, examples, recipe=recipe)
    assert accuracy(sorter, stream.take(range(96, 128)), truth[96:]) > 0.33
    restored = type(sorter).loads(sorter.dumps(), None, examples)
    assert np.allclose(restored.sort(stream).scores, sorter.sort(stream).scores, atol=1e-4)
    assert f1(fitted(recipe=recipe).sort(stream).filed, truth) > 0.85


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"members": ("oracle",)}, "no member called 'oracle'"),
        ({"combiner": "svm"}, "no combiner called 'svm'"),
        ({"reduction": "zip"}, "no reduction called 'zip'"),
        ({"members": ("subspace",), "reduction": "pca"}, "suits none"),
        ({"combiner": "acc", "reduction": "pca"}, "does not suit naive-bayes"),
    ],
)
def test_a_bad_recipe_names_its_fault(choices, cause):
    with pytest.raises(ClassifierError, match=cause):
        Recipe(**choices)
