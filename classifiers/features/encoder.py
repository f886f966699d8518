"""Sentence vectors from a transformer in ONNX form."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from classifiers.features.model_files import TOKENIZER, EncoderUnavailable, ModelFiles, find_model
from classifiers.features.packing import unit

__all__ = ["Encoder", "EncoderUnavailable"]

MAX_TOKENS = 128


class Encoder:
    """Turns texts into unit vectors whose cosine measures likeness of meaning."""

    def __init__(self, files: ModelFiles, max_tokens: int = MAX_TOKENS) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(files.folder / TOKENIZER)
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_tokens)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(files.graph, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self.dimensions = len(self._vector(""))

    @classmethod
    def load(cls, name_or_folder: str, download: bool = True, max_tokens: int = MAX_TOKENS) -> "Encoder":
        """Load from a folder or the hub cache, downloading first if need be."""
        return cls(find_model(name_or_folder, download), max_tokens)

    def encode(self, texts: Sequence[str], progress: Callable[[int, int], None] | None = None) -> np.ndarray:
        """Return a float32 unit row for each text."""
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for row, vector in enumerate(pool.map(self._vector, texts)):
                vectors[row] = vector
                if progress:
                    progress(row + 1, len(texts))
        return unit(vectors)

    def _vector(self, text: str) -> np.ndarray:
        ids = np.array([self._tokenizer.encode(text[:2000]).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, {name: feed[name] for name in self._inputs})[0][0].mean(axis=0)
