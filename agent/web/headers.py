"""The headers that every response carries, unless its handler set its own."""

from aiohttp import web


def policy(pictures: bool = False, media: bool = False) -> str:
    """The content security policy. Only an article's own page may reach its publisher."""
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        f"img-src 'self'{' https: http:' if pictures else ''}; {'media-src https: http:; ' if media else ''}"
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )


DEFAULTS = {
    "Content-Security-Policy": policy(),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-DNS-Prefetch-Control": "off",
    "X-Robots-Tag": "noindex, nofollow",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


async def add_defaults(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in DEFAULTS.items():
        response.headers.setdefault(name, value)
    response.headers["Server"] = "newsieve"
