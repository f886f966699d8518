import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.documents import Documents
from classifiers.errors import ClassifierError
from classifiers.sorter import Category, Sorter
from tests.support.encoded import default_encoder
from tests.support.sorting import NAMES, f1, fitted, headlines, paper

FINAL = "Wendle Rovers win the football cup final with a late goal"


@pytest.mark.parametrize(("size", "least"), [(80, 0.8), (128, 0.9)])
def test_names_are_enough(size, least):
    stream, truth = paper()
    sorter = fitted(stream=stream.take(range(size)))
    assert f1(sorter.sort(stream).filed, truth) > least
    assert sorter.sort(headlines(FINAL)).filed[0].tolist() == [name == "Sport" for name in NAMES]


def test_a_category_with_no_news_stays_empty_until_some_comes():
    sorter = fitted(["Chess", "Folder 1", "Linux"])
    assert not sorter.sort(paper()[0]).filed.any()
    assert sorter.sort(headlines("Grandmaster wins the chess title")).filed.tolist() == [[True, False, False]]


def test_a_description_gives_a_name_its_meaning():
    stream, truth = paper()
    sorter = Sorter([Category("Folder 1", "recipes, cooking and restaurants")], default_encoder().encode)
    assert f1(sorter.fit(stream, []).sort(stream).filed[:, 0], truth[:, NAMES.index("Food")]) > 0.8


@pytest.mark.parametrize("size", [0, 1, 5])
def test_a_tiny_stream_files_only_plain_matches(size):
    stream, truth = paper()
    sorter = fitted(["Sport", "Folder"], stream=stream.take(range(size)))
    filed = sorter.sort(stream).filed
    assert not filed[:, 1].any() and not (filed[:, 0] & ~truth[:, 0]).any()
    assert sorter.sort(headlines("Sport: this week's football and tennis results")).filed.tolist() == [[True, False]]


def test_a_child_takes_its_own_news_and_brings_its_parent():
    stream, truth = paper()
    filed = fitted(["Sport", "Sport/Golf"]).sort(stream).filed
    golf = [stream.texts[row] for row in np.flatnonzero(filed[:, 1])]
    assert 1 <= len(golf) <= 3 and any("golf" in text for text in golf)
    assert filed[filed[:, 1], 0].all() and f1(filed[:, 0], truth[:, 0]) > 0.85


def test_without_an_encoder_the_words_of_a_name_file_an_article_in_any_script():
    news = headlines("Gold prices climb", "今天的足球比赛很精彩", "Погода портится", "Nothing here", vectors=False)
    filed = fitted(["Gold", "足球", "погода"], stream=news, vectors=False).sort(news).filed
    assert filed.tolist() == np.eye(4, 3, dtype=bool).tolist()


def test_a_score_does_not_depend_on_the_rest_of_the_batch():
    stream, sorter = paper()[0], fitted()
    assert np.allclose(sorter.sort(stream.take([7])).scores[0], sorter.sort(stream).scores[7], atol=1e-4)
    assert sorter.sort(stream.take([])).filed.shape == (0, len(NAMES))


@settings(max_examples=15)
@given(st.lists(st.text(max_size=30), max_size=4), st.lists(st.text(min_size=1, max_size=8), min_size=1, max_size=3))
def test_any_text_gets_scores_from_zero_to_one(texts, names):
    stream = Documents(texts * 10, texts * 10, None)
    scores = fitted(names, stream=stream).sort(stream).scores
    assert scores.shape == (len(stream), len(names)) and ((scores >= 0) & (scores <= 1)).all()


def test_no_categories_is_an_error():
    with pytest.raises(ClassifierError, match="no categories"):
        Sorter([], None)


def test_names_alone_import_neither_scikit_learn_nor_river():
    script = """
import sys
from classifiers.documents import Documents
from classifiers.sorter import Category, Sorter
stream = Documents(["1"], ["Gold rises"], None)
Sorter.loads(Sorter([Category("Gold")], None).fit(stream, []).dumps(), None, []).sort(stream)
print({"sklearn", "river", "skops"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
