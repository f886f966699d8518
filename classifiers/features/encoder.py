"""Sentence vectors from a transformer in ONNX form."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from classifiers.features.model_files import TOKENIZER, EncoderUnavailable, ModelFiles, find_model
from classifiers.features.network import Network
from classifiers.features.packing import unit
from classifiers.features.tokens import Tokens

__all__ = ["MAX_TOKENS", "Encoder", "EncoderUnavailable"]

MAX_TOKENS = 64
"""How much of a text is read. Time grows in step with it."""

_MAX_THREADS = 8
_TEXTS_PER_JOB = 16


class Encoder:
    """Turns texts into unit vectors whose cosine measures likeness of meaning.

    A text's vector never depends on what is encoded with it. Threads may share one encoder.
    """

    def __init__(self, files: ModelFiles, max_tokens: int = MAX_TOKENS) -> None:
        reading = files.folder / TOKENIZER
        try:
            self._tokens = Tokens(reading, max_tokens)
            reading = files.graph
            self._network = Network(files)
            _, self.dimensions = self._network.vectors(self._tokens(["", "news " * max_tokens])).shape
        except Exception as error:  # ONNX Runtime's errors have no common base
            cause = " ".join(str(error).split())[:300].rstrip(".")
            raise EncoderUnavailable(
                f"Cannot use {reading}: {cause}. "
                "Choose an ONNX export of a sentence encoder or, if the file is damaged, fetch it again."
            ) from error

    @classmethod
    def load(cls, name_or_folder: str, download: bool = True, max_tokens: int = MAX_TOKENS) -> "Encoder":
        """Load from a folder or the hub cache, downloading first if need be."""
        return cls(find_model(name_or_folder, download), max_tokens)

    def encode(self, texts: Sequence[str], progress: Callable[[int, int], None] | None = None) -> np.ndarray:
        """Return a float32 unit row for each text. `progress` is called with (done, total), counting repeats once."""
        places: dict[str, int] = {}
        rows = [places.setdefault(text, len(places)) for text in texts]
        distinct, threads = list(places), _threads()
        vectors, done = np.empty((len(distinct), self.dimensions), np.float32), 0
        size = min(len(distinct) // threads + 1, _TEXTS_PER_JOB)
        pool = ThreadPoolExecutor(threads, "encoder")
        try:
            for block in pool.map(self._encode, (distinct[at : at + size] for at in range(0, len(distinct), size))):
                vectors[done : done + len(block)] = block
                done += len(block)
                if progress:
                    progress(done, len(distinct))
        finally:
            pool.shutdown(cancel_futures=True)
        return unit(vectors)[rows]

    def _encode(self, texts: Sequence[str]) -> np.ndarray:
        return self._network.vectors(self._tokens(texts))


def _threads() -> int:
    """Two for each core, so that a core has work while one of them waits for the GIL."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(2 * cores, _MAX_THREADS)
