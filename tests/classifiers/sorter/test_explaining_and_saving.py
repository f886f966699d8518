import numpy as np
import pytest

from classifiers.errors import ClassifierError
from classifiers.sorter import Sorter
from tests.support.encoded import default_encoder
from tests.support.sorting import NAMES, fitted, headlines, moved, paper, taught


@pytest.fixture(scope="module")
def examples():
    return taught(range(90))


@pytest.fixture(scope="module")
def trained(examples):
    return fitted(examples=examples)


def log_odds(score):
    return np.log(score / (1 - score))


@pytest.mark.parametrize("row", [3, 100, 110])
def test_the_members_add_up_to_the_decision(trained, row):
    document = paper()[0].take([row])
    decisions, explanations = trained.sort(document), trained.explain(document)
    assert [each.filed for each in explanations] == decisions.filed[0].tolist()
    assert np.allclose([each.score for each in explanations], decisions.scores[0], atol=1e-5)
    for each in explanations:
        assert sum(share for *_, share in each.members) == pytest.approx(1)
        pooled = sum(share * log_odds(score) for _, score, share in each.members)
        assert pooled == pytest.approx(log_odds(each.score), abs=0.01)


def test_the_words_given_are_ones_that_the_score_depends_on():
    sorter, text = fitted(), "Yesterday the village talked about football"
    sport = sorter.explain(headlines(text))[0]
    assert sport.words[0] == "football"
    assert sorter.sort(headlines(text.replace("football", ""))).scores[0, 0] < sport.score / 2


def test_a_paraphrase_cites_the_example_that_it_follows():
    news = headlines("Ferry timetable changes next month", "New ferry schedule starts next month")
    sorter = fitted(examples=taught(range(5)))
    sorter.learn(moved(news.take([0]), "Business"))
    business = sorter.explain(news.take([1]))[NAMES.index("Business")]
    key, similarity, is_yes = business.examples[0]
    assert business.filed and (key, is_yes) == ("moved", True) and 0.6 < similarity < 1
    assert "example" in business.members[0][0]


def test_a_parent_names_the_child_that_brought_it_along():
    parent, child = fitted(["Hobbies", "Hobbies/Knitting"]).explain(headlines("Knitting patterns for a wool scarf"))
    assert parent.filed and parent.members == [("its subcategory Hobbies/Knitting", child.score, 1.0)]


def test_a_restored_sorter_decides_and_learns_the_same(trained, examples):
    stream = paper()[0]
    restored = Sorter.loads(trained.dumps(), default_encoder().encode, examples[::-1])
    assert np.allclose(restored.sort(stream).scores, trained.sort(stream).scores, atol=1e-4)
    restored.unlearn(examples[0].key)
    restored.learn(moved(stream.take([100]), "Food"))
    restored.observe(stream)
    assert restored.sort(stream).filed[100, NAMES.index("Food")]


def test_a_sorter_with_few_examples_is_small():
    sorter = fitted(examples=taught(range(10)))
    assert len(sorter.dumps()) < 50_000 and 50_000 < sorter.nbytes < 300_000


def test_damaged_data_and_other_examples_are_refused(trained, examples):
    data = trained.dumps()
    for damaged, given in (b"", examples), (data[: len(data) // 2], examples), (data, examples[1:]):
        with pytest.raises(ClassifierError, match="cannot be used"):
            Sorter.loads(damaged, None, given)
