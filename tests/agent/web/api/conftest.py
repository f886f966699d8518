"""A client that checks every request and every answer against the served OpenAPI description."""

from urllib.parse import quote, urlencode

import pytest
from jsonschema import Draft202012Validator

from agent.service import access
from tests.support.apps import desk, http

__all__ = ["desk", "http"]


class Api:
    """`await api("operationId", **parameters)` calls the operation in the way that the description says."""

    def __init__(self, http, token, description):
        self.http, self.description, self.succeeded = http, description, set()
        self.headers = {"Authorization": f"Bearer {token}"}
        self.operations = {
            each["operationId"]: (method.upper(), path, each)
            for path, methods in description["paths"].items()
            for method, each in methods.items()
        }

    def using(self, token):
        return Api(self.http, token, self.description)

    async def __call__(self, operation, /, upload=None, expect=None, **given):
        method, path, described = self.operations[operation]
        places = {each["name"]: each["in"] for each in described["parameters"]}
        address = path.format_map({name: quote(str(value), safe="") for name, value in given.items()})
        query = urlencode({name: value for name, value in given.items() if places.get(name) == "query"})
        body = {name: value for name, value in given.items() if name not in places}
        if body and not expect:
            self._check(body, described["requestBody"]["content"]["application/json"])
        reply = await self.http(
            f"/api/v1{address}?{query}", method, json=body or None, data=upload, headers=self.headers
        )
        assert reply.status == (expect or int(next(iter(described["responses"])))), reply.text
        if not expect:
            self.succeeded.add(operation)
        answer = described["responses"].get(str(reply.status), described["responses"]["default"])
        if "content" not in answer:
            assert not reply.body
            return None
        media_type = reply.headers["Content-Type"].partition(";")[0]
        result = reply.json if media_type == "application/json" else reply.text
        self._check(result, answer["content"][media_type])
        return result

    def _check(self, value, content):
        Draft202012Validator(content["schema"] | {"components": self.description["components"]}).validate(value)


@pytest.fixture
async def api(http, account):
    token = await access.add_token(account, "tests")
    reply = await http("/api/v1/openapi.json", headers={"Authorization": f"Bearer {token}"})
    return Api(http, token, reply.json)
