"""Where the server stands: its service, its path prefix, and what trusted proxies say of the client."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from aiohttp import web

from agent.service.context import Service
from agent.settings import Settings

SERVICE = web.AppKey("service", Service)


def service_of(request: web.Request) -> Service:
    return request.app[SERVICE]


def prefix(settings: Settings) -> str:
    """The path of the public address, with no trailing slash."""
    return re.sub("/+", "/", urlsplit(settings.public_url).path).rstrip("/")


def root(request: web.Request) -> str:
    """What to put before a path to link to it."""
    return prefix(service_of(request).settings)


def own_path(request: web.Request) -> str:
    """The request's path and query without the prefix, whether or not the proxy left it on."""
    whole, route = request.rel_url.raw_path_qs, request.match_info.route
    if route.resource is None or (route.name or "").startswith("prefixed"):
        return "/" + whole.removeprefix(root(request)).lstrip("/")
    return whole


def client_address(request: web.Request) -> str:
    """The nearest address that is not a trusted proxy's. An IPv6 client is its /64, which one person controls."""
    forwarded = ",".join(request.headers.getall("X-Forwarded-For", ())).split(",")
    address = _parsed(request.remote or "")
    while forwarded and _trusted(request, address) and (earlier := _parsed(forwarded.pop())):
        address = earlier
    return str(ip_network((int(address), 64), strict=False) if _is_routed_ipv6(address) and address else address)


def is_secure(request: web.Request) -> bool:
    """Whether the browser is using HTTPS."""
    if service_of(request).settings.public_url.startswith("https:"):
        return True
    scheme = request.headers.get("X-Forwarded-Proto", "").partition(",")[0].strip().lower()
    return scheme == "https" and _trusted(request, _parsed(request.remote or ""))


def _is_routed_ipv6(address: IPv4Address | IPv6Address | None) -> bool:
    return isinstance(address, IPv6Address) and int(address) >> 64 != 0


def _trusted(request: web.Request, address: IPv4Address | IPv6Address | None) -> bool:
    return address is not None and any(address in each for each in service_of(request).settings.trusted_proxies)


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
