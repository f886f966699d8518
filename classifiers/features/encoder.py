"""Sentence vectors from a transformer in ONNX form."""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from classifiers.features.model_files import TOKENIZER, EncoderUnavailable, ModelFiles, find_model
from classifiers.features.network import Network
from classifiers.features.packing import unit

__all__ = ["MAX_TOKENS", "Encoder", "EncoderUnavailable"]

MAX_TOKENS = 64
"""How much of a text is read. Time grows in step with it."""

_MAX_THREADS = 8
_CHARACTERS_PER_TOKEN = 16  # over twice what prose needs, even once condensed
_FUNCTION_WORDS = (
    "a|an|and|are|as|at|be|been|but|by|for|from|had|has|have|he|her|his|i|in|is|it|its|of|on|or|said|she|that|the"
    "|their|they|this|to|was|we|were|which|will|with|would|you"
)
_FILLER = re.compile(rf"['’]s\b|\b(?:{_FUNCTION_WORDS})\b|[!-#&-/:-@\[-`{{-~‘’“”–—…]", re.IGNORECASE)


class Encoder:
    """Turns texts into unit vectors whose cosine measures likeness of meaning.

    A text's vector never depends on what is encoded with it. Threads may share one encoder.
    """

    def __init__(self, files: ModelFiles, max_tokens: int = MAX_TOKENS) -> None:
        from tokenizers import Tokenizer, Truncation

        self._max_tokens = max_tokens
        reading = files.folder / TOKENIZER
        try:
            tokenizer = Tokenizer.from_file(reading)
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_tokens)
            self._tokenizer = tokenizer.compile()
            reading = files.graph
            self._network = Network(files)
            trials = [self._network.vector(self._tokens(text)) for text in ("", "news " * max_tokens)]
            (self.dimensions,) = {size for (size,) in map(np.shape, trials)}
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
        """Return a float32 unit row for each text. `progress` is called with (done, total) distinct texts."""
        distinct: dict[tuple[int, ...], int] = {}
        rows = [distinct.setdefault(self._tokens(text), len(distinct)) for text in texts]
        vectors = np.empty((len(distinct), self.dimensions), np.float32)
        pool = ThreadPoolExecutor(_threads(), "encoder")
        try:
            for row, vector in enumerate(pool.map(self._network.vector, distinct)):
                vectors[row] = vector
                if progress:
                    progress(row + 1, len(distinct))
        finally:
            pool.shutdown(cancel_futures=True)
        return unit(vectors)[rows]

    def _tokens(self, text: str) -> tuple[int, ...]:
        """A text that fills the limit gives up its function words and punctuation, so that more of it is read."""
        opening = text[: self._max_tokens * _CHARACTERS_PER_TOKEN]
        opening = opening.encode(errors="replace").decode()  # the tokenizer refuses a lone surrogate
        tokens = self._tokenizer.encode(opening, encode_special_tokens=True)
        if len(tokens) >= self._max_tokens:
            tokens = self._tokenizer.encode(" ".join(_FILLER.sub(" ", opening).split()), encode_special_tokens=True)
        return tuple(tokens.ids) or (0,)


def _threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MAX_THREADS)
