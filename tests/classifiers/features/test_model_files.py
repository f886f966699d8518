"""Downloads, from a stand-in hub on loopback. The hub client reads its settings on import, hence the subprocesses."""

import asyncio
import hashlib
import os
import sys

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from tests.support.toy_model import write_toy_model

LOAD = """
import os, sys
from classifiers.features.encoder import Encoder, EncoderUnavailable
try:
    print(Encoder.load(sys.argv[1]).encode(["red blue"]).tolist(), os.environ["ORT_DISABLE_TELEMETRY"])
except EncoderUnavailable as error:
    print(error)
"""
COMMIT = "a" * 40
LOADED = "[[0.0, 1.0, 0.0, 0.0]] 1"


@pytest.fixture
async def hub(tmp_path):
    model = tmp_path / "model"
    write_toy_model(model, "onnx/model.onnx", pooling={"pooling_mode": "cls"})
    requests, missing = [], set()

    async def answer(request):
        requests.append(request)
        if request.path == "/api/models/toy/model":
            files = [{"rfilename": str(path.relative_to(model))} for path in model.rglob("*.*")]
            return web.json_response({"id": "toy/model", "sha": COMMIT, "siblings": files})
        name = request.path.partition("/toy/model/resolve/main/")[2]
        if not name or name in missing:
            return web.Response(status=404, headers={"X-Error-Code": "EntryNotFound" if name else "RepoNotFound"})
        body = (model / name).read_bytes()
        return web.Response(body=body, headers={"X-Repo-Commit": COMMIT, "ETag": hashlib.sha1(body).hexdigest()})

    async def load(name="toy/model"):
        env = {key: value for key, value in os.environ.items() if not key.startswith(("HF_", "ORT_"))}
        env |= {"HF_ENDPOINT": endpoint, "HF_HOME": str(tmp_path / "cache"), "NO_PROXY": "127.0.0.1"}
        process = await asyncio.create_subprocess_exec(sys.executable, "-c", LOAD, name, env=env, stdout=-1)
        return (await process.communicate())[0].decode().strip()

    app = web.Application()
    app.router.add_get("/{path:.*}", answer)
    async with Server(app) as server:
        endpoint = str(server.make_url("")).rstrip("/")
        server.load, server.requests, server.missing = load, requests, missing
        yield server


async def test_a_model_is_downloaded_once_and_nothing_else_is_asked(hub):
    assert await hub.load() == LOADED
    assert all("toy/model" in request.path for request in hub.requests)
    hub.requests.clear()
    assert await hub.load() == LOADED
    assert not hub.requests


async def test_a_broken_download_is_finished_next_time(hub):
    hub.missing.add("onnx/model.onnx")
    assert "Cannot download the encoder toy/model" in await hub.load()
    hub.missing.clear()
    assert await hub.load() == LOADED


async def test_an_unknown_name_and_an_unreachable_hub_are_told_apart(hub):
    assert "no such model" in await hub.load("toy/other")
    await hub.close()
    assert "Connection refused. Run `newsieve setup`" in await hub.load()
