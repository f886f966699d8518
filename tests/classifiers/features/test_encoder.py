import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from onnx import TensorProto

from agent.demo.newspaper import articles
from classifiers.features.encoder import MAX_TOKENS, Encoder, EncoderUnavailable
from classifiers.features.packing import unit
from tests.support.encoded import default_encoder
from tests.support.toy_model import write_toy_model

TITLES = [article.title for article in articles()[:40]]


def test_like_meanings_are_close():
    cat, kitten, tax = default_encoder().encode(["A cat sleeps", "The kitten is napping", "Income tax rises"])
    assert cat @ kitten > 0.5 > 0.2 > cat @ tax


def test_a_vector_does_not_depend_on_batch_mates_or_threads():
    encoder = default_encoder()
    together = encoder.encode(TITLES + TITLES[:5])
    with ThreadPoolExecutor(3) as pool:
        alone = np.concatenate(list(pool.map(lambda title: encoder.encode([title]), TITLES + TITLES[:5])))
    np.testing.assert_allclose(together, alone, atol=1e-6)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.text(st.characters(exclude_categories=()) | st.sampled_from("\ud800 .")), max_size=4))
def test_any_texts_give_unit_rows(texts):
    vectors = default_encoder().encode(texts)
    assert (vectors.shape, vectors.dtype) == ((len(texts), 384), np.float32)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)


def test_progress_ends_at_the_total_and_no_thread_is_left():
    calls = []
    default_encoder().encode(TITLES * 2, lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert calls[-1] == (len(TITLES), len(TITLES))
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("encoder")]


def test_only_a_long_text_is_condensed_and_then_cut(tmp_path):
    encoder = Encoder.load(write_toy_model(tmp_path))
    short, long = encoder.encode(["the red", "the red, " * (MAX_TOKENS - 1) + "green " + "blue " * 10**6])
    np.testing.assert_allclose(short, unit(np.array([1, 1, 0, 0])), atol=1e-6)
    np.testing.assert_allclose(long, unit(np.array([0, MAX_TOKENS - 1, 1, 0])), atol=1e-6)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ({}, [0, 1, 2, 1]),
        ({"graph": "onnx/model_quantized.onnx"}, [0, 1, 2, 1]),
        ({"inputs": ["attention_mask", "position_ids"], "kind": TensorProto.INT32}, [0, 1, 2, 1]),
        ({"pooling": {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}}, [0, 1, 0, 0]),
        ({"pooling": {"pooling_mode_max_tokens": True}}, [0, 1, 1, 1]),
        ({"pooling": {"pooling_mode": "lasttoken"}}, [0, 0, 0, 1]),
        ({"output": "sentence_embedding"}, [0, 0, 0, 0]),
    ],
)
def test_a_folders_layout_inputs_and_pooling_are_honoured(tmp_path, model, expected):
    vectors = Encoder.load(write_toy_model(tmp_path, **model)).encode(
        ["red green green blue", *["green " * n for n in range(1, 9)]]
    )
    np.testing.assert_allclose(vectors[:2], unit(np.array([expected, [0, 0, 1, 0]])), atol=1e-6)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({"graph": "other.onnx"}, "no ONNX network"),
        ({"inputs": ["pixel_values"]}, "pixel_values"),
        ({"output": "logits"}, "not vectors"),
        ({"pooling": {"pooling_mode_weightedmean_tokens": True}}, "weightedmean"),
    ],
)
def test_another_kind_of_model_is_refused_with_the_cause(tmp_path, model, cause):
    with pytest.raises(EncoderUnavailable, match=cause):
        Encoder.load(write_toy_model(tmp_path, **model))


@pytest.mark.parametrize("file", ["model.onnx", "tokenizer.json"])
def test_a_damaged_file_is_named(tmp_path, file):
    folder = write_toy_model(tmp_path)
    (tmp_path / file).write_text("half a file")
    with pytest.raises(EncoderUnavailable, match=f"Cannot use .*{file}"):
        Encoder.load(folder)


@pytest.mark.parametrize(
    ("name", "cause"), [("", "No encoder is set"), ("./gone", "neither a folder"), ("some/model", "newsieve setup")]
)
def test_a_missing_model_says_what_to_do(name, cause):
    with pytest.raises(EncoderUnavailable, match=cause):
        Encoder.load(name, download=False)
