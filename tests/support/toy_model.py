"""A tiny ONNX encoder whose state for a token is that token's one-hot row, so pooled vectors are known exactly."""

import json

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

VOCABULARY = ["[UNK]", "red", "green", "blue"]


def write_toy_model(folder, graph="model.onnx", inputs=(), kind=TensorProto.INT64, output="states", pooling=None):
    states = helper.make_node("Gather", ["table", "input_ids"], ["states"])
    pooled = output == "sentence_embedding"
    last = helper.make_node("ReduceMin", ["states"], [output], axes=[1], keepdims=0)
    nodes = (
        [states]
        if output == "states"
        else [states, last if pooled else helper.make_node("Identity", ["states"], [output])]
    )
    network = helper.make_graph(
        nodes,
        "toy",
        [helper.make_tensor_value_info(name, kind, ["texts", "tokens"]) for name in ("input_ids", *inputs)],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in dict.fromkeys([output, "states"])],
        [numpy_helper.from_array(np.eye(len(VOCABULARY), dtype=np.float32), "table")],
    )
    (folder / graph).parent.mkdir(parents=True, exist_ok=True)
    onnx.save(helper.make_model(network, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]), folder / graph)
    model = {"type": "WordLevel", "unk_token": "[UNK]", "vocab": {word: at for at, word in enumerate(VOCABULARY)}}
    unused = dict.fromkeys(["truncation", "padding", "normalizer", "post_processor", "decoder"])
    tokenizer = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}, "model": model}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer | unused))
    if pooling:
        (folder / "1_Pooling").mkdir()
        (folder / "1_Pooling/config.json").write_text(json.dumps(pooling))
    return str(folder)
