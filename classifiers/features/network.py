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
    "position_ids": lambda ids: np.arange(ids.size).reshape(ids.shape),
}
_POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda states: states.mean(axis=0),
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
    "lasttoken": lambda states: states[-1],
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

    def vector(self, tokens: Sequence[int]) -> np.ndarray:
        """Return the pooled vector, not yet of unit length."""
        ids = np.array([tokens])
        feed = {name: _INPUTS[name](ids).astype(kind, copy=False) for name, kind in self._types.items()}
        states = self._session.run([self._output], feed)[0][0]
        return states if states.ndim == 1 else self._pool(states)


def _pooling(path: Path) -> Callable[[np.ndarray], np.ndarray]:
    """Read sentence-transformers' pooling file, which has one mode by name or a flag for each."""
    config = json.loads(path.read_bytes()) if path.is_file() else {}
    flags = [key.removeprefix("pooling_mode_") for key, on in config.items() if key.startswith("pooling_mode_") and on]
    flagged = "+".join(flag.removesuffix("_tokens").removesuffix("_token") for flag in flags)
    mode = str(config.get("pooling_mode") or flagged or "mean")
    if mode not in _POOLINGS:
        raise ValueError(f"its pooling, {mode}, is not one of {', '.join(_POOLINGS)}")
    return _POOLINGS[mode]
