"""The address rule: which IP addresses the crawler may connect to."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any

Networks = Sequence[IPv4Network | IPv6Network]

REFUSED = "it is a private or local address. To allow it, add its network to NEWSIEVE_ALLOWED_NETWORKS"

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Older releases of Python count the first two as global. The last is Azure's host agent, in public space.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "3fff::/20", "192.88.99.0/24", "168.63.129.16/32")))


def permitted(text: str, allowed: Networks) -> bool:
    """Whether an IP address is public or inside an allowed network."""
    address = ip_address(text.partition("%")[0])
    if any(address in network for network in allowed):
        return True
    if isinstance(address, IPv6Address):
        inner = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        if inner is not None:
            return permitted(str(inner), allowed)
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in network for network in _SPECIAL)


def dotted(host: str) -> str:
    """Respell an IPv4 literal such as `0x7f.1` or `2130706433` as four decimals. Other hosts come back unchanged."""
    try:
        return socket.inet_ntoa(socket.inet_aton(host.rstrip("."))) if host[:1].isdigit() else host
    except (OSError, ValueError):
        return host


def guarded_socket(allowed: Networks, target: tuple[Any, ...]) -> socket.socket:
    """Open a socket for one result of `getaddrinfo`. This is the very address dialled, so DNS cannot swap it."""
    family, kind, protocol, _, address = target
    if not permitted(address[0], allowed):
        raise OSError(REFUSED)
    return socket.socket(family, kind, protocol)
