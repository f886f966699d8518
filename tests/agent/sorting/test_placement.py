from hypothesis import given
from hypothesis import strategies as st

from agent.sorting.placement import Tree
from agent.store.records import Category, Rule, Verdict

NAMES = ["Sport", "Sport/Tennis", "Sport/Tennis/Doubles", "Sports cars", "Food"]
TREE = Tree([Category(number, name) for number, name in enumerate(NAMES, 1)])
IDS = st.lists(st.integers(1, 6), unique=True)  # 6 has been removed
RULES = st.lists(st.builds(Rule, st.just("word"), st.just("x"), st.integers(0, 5)), max_size=3)


@given(IDS, st.builds(Verdict, IDS, IDS, st.booleans()), RULES)
def test_an_article_is_always_somewhere_and_in_the_parents_of_its_categories(chosen, verdict, rules):
    shelves = TREE.place(chosen, verdict, rules)
    assert shelves and len(set(shelves)) == len(shelves) and "6" not in shelves
    assert ("3" not in shelves or "2" in shelves) and ("2" not in shelves or "1" in shelves)


@given(IDS, st.lists(st.integers(1, 5), unique=True), RULES)
def test_nothing_moves_what_the_user_filed(chosen, yes, rules):
    verdict = Verdict(yes, [], placed=True)
    assert TREE.place(chosen, verdict, rules) == TREE.place([], verdict)


@given(IDS, RULES)
def test_rejecting_a_parent_rejects_its_children(chosen, rules):
    assert not {"1", "2", "3"} & set(TREE.place(chosen, Verdict(no=[1]), rules))


def test_only_the_most_specific_names_are_shown():
    assert TREE.names(TREE.place([1, 5, 3])) == ["Food", "Sport/Tennis/Doubles"]
