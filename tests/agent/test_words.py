import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.words import distinct_words, fold, phrase_finder


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("art", "A smart start", False),
        ("art", "Smart art.", True),
        ("new york", "New-York", True),
        ("note", "not e", False),
        ("new york", "Newyork", False),
        ("straße", "STRASSE", True),
        ("C#", "C and C++", False),
        (".NET", "On .net 9", True),
        ("नमक", "नमकीन", False),
        ("서울", "서울에서", True),
        ("AI", "生成AIの時代", True),
    ],
)
def test_phrases_match_whole_words(phrase, text, found):
    assert phrase_finder(phrase)(fold(text)) is found


@given(st.text(st.characters(codec="utf-8"), max_size=40))
def test_every_indexed_word_is_found_in_its_text(text):
    assert all(phrase_finder(word)(fold(text)) for word in distinct_words(text))
