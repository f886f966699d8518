"""Listening for requests."""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.abc import AbstractAccessLogger
from aiohttp.http import HttpProcessingError

from agent.errors import NewsieveError
from agent.service.context import Service, local_url
from agent.web.app import create_app

log = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 2


class RouteLogger(AbstractAccessLogger):
    """Logs a route's pattern and never its address, which may hold a token or a search."""

    @property
    def enabled(self) -> bool:
        return self.logger.isEnabledFor(logging.DEBUG)

    def log(self, request: web.BaseRequest, response: web.StreamResponse, time: float) -> None:
        match = getattr(request, "_match_info", None)  # a malformed request is never routed
        pattern = match.route.resource.canonical if match is not None and match.route.resource else "(no route)"
        self.logger.debug("%s %s %d %.0f ms", request.method, pattern, response.status, time * 1000)


def _quotes_no_request(record: logging.LogRecord) -> bool:
    """aiohttp's complaint about a malformed request repeats the offending line, token and all."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


log.addFilter(_quotes_no_request)


@asynccontextmanager
async def serving(service: Service) -> AsyncIterator[str]:
    """Serve until the block ends. It is given the local address, with the port that was really bound."""
    settings, (host, port) = service.settings, service.settings.address
    runner = web.AppRunner(
        create_app(service), logger=log, access_log=log, access_log_class=RouteLogger, shutdown_timeout=SHUTDOWN_SECONDS
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror or error
            advice = "If newsieve is not running there already, choose another address with --listen HOST:PORT."
            raise NewsieveError(f"Cannot listen on {settings.listen}: {cause}. {advice}") from None
        address = local_url(host, runner.addresses[0][1])
        await service.db.remember("address", settings.public_url or address)
        yield address
    finally:
        await runner.cleanup()
