import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.errors import ClassifierError
from classifiers.features.counts import TermCounts, index_terms
from classifiers.features.terms import words
from classifiers.methods import build


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Straße und STRASSE", ["strasse", "und", "strasse"]),
        ("cafe\u0301 ＮＥＷＳ", ["café", "news"]),
        ("Новости дня", ["новости", "дня"]),
        ("हिन्दी समाचार", ["हिन्दी", "समाचार"]),
        ("iPhone手机。好", ["iphone", "手", "机", "手机", "好"]),
        ("12 + 3.5% _ 🙂", []),
    ],
)
def test_words_in_any_script(text, expected):
    assert words(text) == expected


@settings(derandomize=True, database=None)
@given(st.text(st.characters(max_codepoint=127)))
def test_the_quick_path_for_ascii_finds_the_same_words(text):
    assert words(text + " — ") == words(text)


def test_markup_is_not_counted():
    page = '<style>p {color: red}</style><p class="lead">Rates</p><p>rise &amp; fall</p><script>alert("unclosed")'
    assert index_terms(page) == ["rates", "rise", "fall"]


def test_words_seen_once_are_dropped():
    steps = build("naive-bayes").fit(["rain rain frost", "bank loan", "the bank"], ["a", "b", "b"])[:-1]
    assert steps.get_feature_names_out().tolist() == ["bank", "rain"]


def test_texts_without_words_are_refused():
    with pytest.raises(ClassifierError, match="no words"):
        TermCounts().fit(["the 12", ""])
