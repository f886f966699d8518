import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.documents import MAX_CHARACTERS, Documents, document_text, stem_column
from classifiers.errors import ClassifierError


def batch(texts):
    return Documents(texts, texts, np.eye(len(texts), 8))


@given(st.text(), st.text())
def test_text_is_one_bounded_line(title, text):
    joined = document_text(title, text * 500)
    assert len(joined) <= MAX_CHARACTERS and "\n" not in joined


@given(st.lists(st.text(), min_size=1, max_size=6), st.data())
def test_a_document_has_the_same_terms_in_any_batch(texts, data):
    rows = data.draw(st.lists(st.integers(0, len(texts) - 1), max_size=6))
    whole = batch(texts)
    joined = Documents.join([whole.take([row]) for row in rows])
    assert joined.texts == [texts[row] for row in rows]
    assert (joined.terms != whole.terms[np.array(rows, int)]).nnz == 0


def test_forms_of_a_word_are_counted_together():
    assert batch(["Ships and shipping"]).counts[0, stem_column("ship")] == 2


def test_an_opening_word_weighs_more_than_a_late_one():
    early, late, absent = batch(["rain" + " word" * 50, "word " * 50 + "rain", "word"]).column(stem_column("rain"))
    assert early > late > absent == 0


def test_a_join_has_vectors_only_if_every_part_does():
    assert Documents.join([batch(["a"]), Documents([], [], None)]).vectors.shape == (1, 8)
    assert Documents.join([batch(["a"]), Documents(["b"], ["b"], None)]).vectors is None


def test_parts_of_different_lengths_are_refused():
    with pytest.raises(ClassifierError, match="2 ids"):
        Documents(["a", "b"], ["one text"], None)
