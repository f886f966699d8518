"""Every test that needs a store gets its own key prefix on one real Redis."""

import secrets

import pytest
from hypothesis import settings as hypothesis_settings

from agent.service import users
from agent.service.context import open_service
from agent.settings import Settings
from tests.support.processes import Newsieve, redis_server
from tests.support.publisher import Publisher

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    with redis_server(tmp_path_factory.mktemp("redis"), "--appendonly", "yes") as url:
        yield url


@pytest.fixture
def configured(redis_url):
    """The settings as a dict. Override this fixture to change them."""
    prefix = f"test-{secrets.token_hex(4)}"
    return {"redis_url": redis_url, "key_prefix": prefix, "allowed_networks": "127.0.0.0/8", "listen": "127.0.0.1:0"}


@pytest.fixture
async def service(configured):
    async with open_service(Settings(**configured)) as opened:
        yield opened


@pytest.fixture
async def account(service):
    return await users.account(service, "me")


@pytest.fixture
async def site():
    async with Publisher() as publisher:
        yield publisher


@pytest.fixture
def newsieve(configured):
    """The command, on the same store as `service`."""
    return Newsieve(**configured)
