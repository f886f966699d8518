"""The application: every route, each behind a guard."""

from aiohttp import web

from agent.service.context import Service
from agent.web import api, feeds, greader, guard, headers, metrics, reader
from agent.web.failures import answer_failures
from agent.web.site import SERVICE, prefix

routes = web.RouteTableDef()


@routes.get("/healthz")
@guard.public
async def health(request: web.Request) -> web.Response:
    await guard.service_of(request).db.setting("format")
    return web.Response(text="ok\n")


def create_app(service: Service) -> web.Application:
    """Routes stand both at the root and under the public address's path, so a proxy may strip it or not."""
    app = web.Application(
        middlewares=[answer_failures], client_max_size=guard.MAX_BODY, client_max_fields=guard.MAX_FIELDS
    )
    app[SERVICE] = service
    app.on_response_prepare.append(headers.add_defaults)
    table = [_checked(each) for part in (reader, feeds, greader, api, metrics) for each in part.routes]
    table += map(_checked, routes)
    if under := prefix(service.settings):
        paths = [(under + each.path, each) for each in table] + [(under, each) for each in table if each.path == "/"]
        app.add_routes(
            web.RouteDef(each.method, path, each.handler, each.kwargs | {"name": f"prefixed{number}"})
            for number, (path, each) in enumerate(paths)
        )
    app.add_routes(table)
    return app


def _checked(route: web.AbstractRouteDef) -> web.RouteDef:
    if not isinstance(route, web.RouteDef) or not guard.guard_of(route.handler):
        raise TypeError(f"{route} has no guard. Wrap its handler in one from agent.web.guard.")
    return route
