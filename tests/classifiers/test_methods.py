import pytest
from sklearn.model_selection import GridSearchCV

from classifiers.catalogue import MEMBERS, REDUCTIONS, SUITS
from classifiers.errors import ClassifierError
from classifiers.methods import build, classify_with
from tests.support.topics import topic_texts

TEXTS, LABELS = topic_texts(45)


@pytest.mark.parametrize("reduce", REDUCTIONS)
@pytest.mark.parametrize("method", MEMBERS)
def test_each_pair_works_or_is_refused(method, reduce):
    if method in SUITS[reduce]:
        assert build(method, reduce).fit(TEXTS, LABELS).score(*topic_texts(30, seed=1)) > 0.75
    else:
        with pytest.raises(ClassifierError, match=f"{reduce} reduction does not suit {method}. It suits"):
            build(method, reduce)


def test_a_reduction_must_suit_every_member_of_a_combiner():
    with pytest.raises(ClassifierError, match="naive-bayes, a member of acc"):
        build("acc", "pca")
    assert build("acc", "pca", ["svm", "nearest-neighbour"]).fit(TEXTS, LABELS).score(TEXTS, LABELS) > 0.9


def test_a_pipeline_can_be_tuned():
    search = GridSearchCV(build("naive-bayes", "select"), {"classifier__reduction__count": [1, 20]}, cv=2)
    assert search.fit(TEXTS, LABELS).best_params_ == {"classifier__reduction__count": 20}


def test_classify_with_files_children_in_their_parents_and_leaves_the_rest_alone():
    named = {"sport": ["sport/football"], "money": ["Money"], "weather": []}
    names = ["Money", "Sport", "Sport/Football"]
    scores, filed = classify_with("svm", None, ["goal", "bank", "rain"], TEXTS, [named[each] for each in LABELS], names)
    assert filed.tolist() == [[False, True, True], [True, False, False], [False, False, False]]
    assert scores[:2].argmax(axis=1).tolist() == [2, 0]


def test_classify_with_needs_examples():
    with pytest.raises(ClassifierError, match="learns from examples"):
        classify_with("acc", None, ["goal"], [], [], ["Sport"])
