import numpy as np

from classifiers.sorter.lessons import Lessons
from classifiers.sorter.merit import Merit, fairness
from classifiers.sorter.pool import Pool


def test_a_member_that_guesses_loses_its_say():
    chance = np.random.default_rng(0)
    yes = chance.integers(3, size=600)[:, None] == np.arange(2)
    guessing, knowing = chance.normal(size=(2, 600, 2)) * 2 + np.array([0 * yes, 6 * yes - 3])
    held_out, lessons = np.array([guessing, knowing], np.float32), Lessons(yes, np.ones_like(yes))
    merit = Merit.of(held_out, lessons, ~np.eye(2, dtype=bool), np.array([0.6, 0.1]), 1.0)
    assert merit.weights[0] < 0.1 < 0.8 < merit.weights[1] and (merit.trust > 0.9).all()


def test_corrections_and_favourites_are_not_taken_for_a_fair_sample():
    odds = np.random.default_rng(0).normal(-2, 4, size=(4000, 2))
    stream, others = odds[:2000], odds[2000:]
    assert fairness(others[:300], stream) == 1
    assert fairness(others[np.abs(others).min(axis=1) < 1], stream) == 0
    assert fairness(others[others.max(axis=1) > 0], stream) == 0


def test_a_member_has_more_say_near_the_examples_that_it_got_right():
    pool = Pool(np.full((2, 1), 0.5), np.zeros((2, 1)), np.zeros(1), np.zeros(1))
    record = np.repeat([[1.0, 0.0], [0.0, 1.0]], 5, axis=1)
    neighbours = np.array([range(5), range(5, 10), range(5)])
    say = pool.say(np.array([[0.9] * 5, [0.9] * 5, [0.0] * 5]), neighbours, record)[:, :, 0]
    assert say[0, 0] > 0.6 and say[1, 1] > 0.6 and np.allclose(say[:, 2], 0.5) and np.allclose(say.sum(axis=0), 1)
