"""One ONNX transformer: token ids in, one vector out."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from classifiers.features.model_files import POOLING, ModelFiles

_INPUTS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "input_ids": lambda ids: ids,
    "attention_mask": np.ones_like,
    "token_type_ids": np.zeros_like,
    "position_ids": lambda ids: np.array([range(ids.size)]),
}
Pooling = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Takes the states of several texts' tokens, end to end, and the row at which each text starts."""

_POOLINGS: dict[str, Pooling] = {
    "mean": np.add.reduceat,  # the sum points the same way
    "max": np.maximum.reduceat,
    "cls": lambda states, starts: states[starts],
    "lasttoken": lambda states, starts: states[np.roll(starts, -1) - 1],
}
_OUTPUTS = "sentence_embedding", "last_hidden_state", "token_embeddings"


class Network:
    """Runs one text at a time, on the calling thread.

    A quantised network scales its activations by the largest in the batch, so batch mates would shift a text's
    vector. A text alone needs no padding either, and costs within 5% of what it does in the best batch.
    """

    def __init__(self, files: ModelFiles) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # on by default, and read when the library is first imported
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # no pool of its own, so nothing spins while idle
        options.log_severity_level = 4  # its errors are raised as well
        self._session = onnxruntime.InferenceSession(files.graph, options, providers=["CPUExecutionProvider"])
        inputs = self._session.get_inputs()
        self._types = {each.name: np.int32 if each.type == "tensor(int32)" else np.int64 for each in inputs}
        if unknown := sorted(self._types.keys() - _INPUTS.keys()):
            raise ValueError(f"it needs inputs that a text encoder does not have ({', '.join(unknown[:3])})")
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = next((name for name in _OUTPUTS if name in outputs), outputs[0])
        if "logits" in self._output:
            raise ValueError("it gives class or word scores, not vectors")
        self._pool = _pooling(files.folder / POOLING)

    def vectors(self, texts: Sequence[Sequence[int]]) -> np.ndarray:
        """Return a vector, not yet of unit length, for each text's tokens."""
        states = [self._run(np.array([tokens])) for tokens in texts]
        if states[0].ndim == 1:
            return np.stack(states)
        # Pooled together: each NumPy call gives up the GIL, and beside a busy thread waits 5 ms to get it back.
        return self._pool(np.concatenate(states), np.cumsum([0, *map(len, states[:-1])]))

    def _run(self, ids: np.ndarray) -> np.ndarray:
        feed = {name: _INPUTS[name](ids).astype(kind, copy=False) for name, kind in self._types.items()}
        return self._session.run([self._output], feed)[0][0]


def _pooling(path: Path) -> Pooling:
    """Read sentence-transformers' pooling file, which has one mode by name or a flag for each."""
    config = json.loads(path.read_bytes()) if path.is_file() else {}
    flags = [key.removeprefix("pooling_mode_") for key, on in config.items() if key.startswith("pooling_mode_") and on]
    flagged = "+".join(flag.removesuffix("_tokens").removesuffix("_token") for flag in flags)
    mode = str(config.get("pooling_mode") or flagged or "mean")
    if mode not in _POOLINGS:
        raise ValueError(f"its pooling, {mode}, is not one of {', '.join(_POOLINGS)}")
    return _POOLINGS[mode]
