"""Templates. Everything that they print is escaped, unless it is `Markup`."""

from pathlib import Path
from typing import Any

import jinja2
from aiohttp import web

from agent.web import assets, wording
from agent.web.site import root

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(wording.FILTERS)


def render(request: web.Request, template: str, status: int = 200, **values: Any) -> web.Response:
    under = root(request)
    text = _templates.get_template(template).render(values, root=under, static=f"{under}/static/{assets.version()}")
    return web.Response(body=text.encode(errors="replace"), status=status, content_type="text/html", charset="utf-8")
