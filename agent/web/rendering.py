"""Templates."""

from pathlib import Path
from typing import Any

import jinja2
from aiohttp import web

from agent.web.site import root

_templates = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True)


def render(request: web.Request, template: str, status: int = 200, **values: Any) -> web.Response:
    text = _templates.get_template(template).render(values, root=root(request))
    return web.Response(text=text, status=status, content_type="text/html")
