"""Finding an encoder's files: in a folder, in the hub cache or, once, on the hub."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from classifiers.errors import ClassifierError

GRAPHS = tuple(
    folder + name
    for name in ("model_quantized.onnx", "model_int8.onnx", "model_quint8_avx2.onnx", "model.onnx")
    for folder in ("onnx/", "")
)
"""Where ONNX exports keep the network, fastest first."""

TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_PATIENCE_SECONDS = 5


class EncoderUnavailable(ClassifierError):
    """There is no usable encoder. The message says why, and what to do."""


@dataclass(frozen=True)
class ModelFiles:
    """A model's folder, and the network chosen from it."""

    folder: Path
    graph: Path


def find_model(name_or_folder: str, download: bool) -> ModelFiles:
    """A folder of that name comes first, then the hub cache. Only if both lack it is the network asked."""
    name = name_or_folder.strip()
    if not name:
        raise EncoderUnavailable("No encoder is set. Set `encoder` to a hub name or a folder.")
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib raises on an unknown user)
    if os.path.isdir(folder):  # noqa: PTH112 (pathlib raises on an overlong name)
        return _in_folder(folder)
    if not _HUB_NAME.fullmatch(name):
        raise EncoderUnavailable(f"The encoder {name} is neither a folder nor a hub name such as owner/model.")
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read when the library is first imported
    if files := _in_cache(name):
        return files
    if not download:
        raise EncoderUnavailable(f"The encoder {name} is not downloaded yet. Run `newsieve setup`.")
    return _download(name)


def _choose_graph(has: Callable[[str], bool], where: str) -> str:
    graph = next(filter(has, GRAPHS), None)
    if graph and has(TOKENIZER):
        return graph
    lack = TOKENIZER if graph else "ONNX network (model.onnx or model_quantized.onnx, at its top or in onnx/)"
    raise EncoderUnavailable(f"{where} has no {lack}. Choose an ONNX export of a sentence encoder.")


def _in_folder(folder: Path) -> ModelFiles:
    return ModelFiles(folder, folder / _choose_graph(lambda file: (folder / file).is_file(), f"The folder {folder}"))


def _in_cache(name: str) -> ModelFiles | None:
    """Follow the cache's documented layout: importing the hub client to do so would double the time to load."""
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, "--".join(["models", *name.split("/")]))
    try:
        return _in_folder(repository / "snapshots" / (repository / "refs/main").read_text().strip())
    except (OSError, EncoderUnavailable):
        return None


def _download(name: str) -> ModelFiles:
    from huggingface_hub import hf_hub_download, model_info
    from huggingface_hub.errors import RepositoryNotFoundError

    try:
        # One request that is not retried, so a machine with no network learns it at once.
        offered = {file.rfilename for file in model_info(name, timeout=_PATIENCE_SECONDS).siblings or []}
        graph = _choose_graph(offered.__contains__, f"The hub model {name}")
        # The tokenizer comes last: finding it in the cache means that the rest is there.
        wanted = POOLING, f"{graph}_data", graph, TOKENIZER
        paths = [hf_hub_download(name, file) for file in wanted if file in offered]
    except EncoderUnavailable:
        raise
    except RepositoryNotFoundError:
        raise EncoderUnavailable(f"There is no folder {name}, and the hub has no such model open to you.") from None
    except Exception as error:  # the hub client lets its HTTP library's errors through, with no common base
        cause = str(error).strip().partition("\n")[0].rstrip(".").removesuffix(": None") or type(error).__name__
        raise EncoderUnavailable(
            f"Cannot download the encoder {name}: {cause}. "
            "Run `newsieve setup` when the hub can be reached, or set `encoder` to a folder that holds the model."
        ) from error
    return _in_folder(Path(paths[-1]).parent)
