import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.errors import ClassifierError
from classifiers.features.packing import pack, unit, unpack


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 1000), st.integers(1, 768))
def test_packing_keeps_direction_in_a_byte_a_dimension(seed, width):
    vectors = unit(np.random.default_rng(seed).normal(size=(3, width)))
    packed = pack(vectors)
    assert [len(row) for row in packed] == [width] * 3
    assert unpack(packed).dtype == np.float32
    np.testing.assert_allclose((unpack(packed) * vectors).sum(axis=1), 1, atol=1e-3)
    assert pack(unpack(packed)) == packed


def test_no_rows_and_zero_rows_survive():
    assert len(unpack(pack(np.zeros((0, 4))))) == 0
    assert not unpack(pack(np.zeros((1, 4)))).any()


def test_vectors_of_two_encoders_are_refused():
    with pytest.raises(ClassifierError, match="different encoders"):
        unpack([b"ab", b"abcd"])
