import numpy as np

from classifiers.documents import Documents
from classifiers.features.rarity import Rarity


def counts(*texts):
    return Documents(texts, texts, None).counts


def test_a_rare_shared_word_counts_more_than_a_common_one():
    rarity = Rarity(counts("news otter", "news bank", "news rain", "news sport"))
    same, rare, common, nothing, empty = rarity.cosines(
        counts("news otter"), counts("otter news", "otter rain", "news rain", "unseen", "")
    )[0]
    assert np.isclose(same, 1)
    assert same > rare > common > nothing == empty == 0
