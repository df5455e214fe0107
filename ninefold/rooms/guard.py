"""Who a request comes from, and whether a browser may make it."""

import ipaddress
from collections.abc import Iterable

from aiohttp import web

from engine.errors import quoted

LOCAL, UNKNOWN = "local", "unknown"


def address_group(host: str) -> str:
    """Who a limit counts: LOCAL for this machine, and one /64 for IPv6, since a household has that many addresses."""
    try:
        address = ipaddress.ip_address(host.strip())
    except ValueError:
        return UNKNOWN
    if isinstance(address, ipaddress.IPv6Address):
        address = address.ipv4_mapped or address
    if address.is_loopback:
        return LOCAL
    return str(address if address.version == 4 else ipaddress.IPv6Network((int(address), 64), strict=False))


def forwarded_group(entry: str) -> str:
    """Some proxies add the client's port, and not all of those put an IPv6 address in brackets."""
    entry = entry.strip().strip('"')
    hosts = [_name_in(entry)] if entry.startswith("[") else [entry, entry.rpartition(":")[0]]
    return next((group for group in map(address_group, hosts) if group != UNKNOWN), UNKNOWN)


def is_websocket(request: web.Request) -> bool:
    return request.headers.get("Upgrade", "").strip().lower() == "websocket"


class Guard:
    """Any page that a browser shows could otherwise reach a private server, by its address or by a name of its own."""

    def __init__(self, host: str, origins: Iterable[str], behind_proxy: bool) -> None:
        self._origins = {origin.strip().lower().rstrip("/") for origin in origins}
        self._names = {"localhost", host.lower(), *(_name_in(origin.partition("://")[2]) for origin in self._origins)}
        self._behind_proxy = behind_proxy

    def address(self, request: web.Request) -> str:
        """A proxy appends the address that it saw; whatever stands before that is the client's own claim."""
        forwarded = request.headers.getall("X-Forwarded-For", []) if self._behind_proxy else []
        return forwarded_group(forwarded[-1].rpartition(",")[2]) if forwarded else address_group(request.remote or "")

    def check(self, request: web.Request) -> None:
        """Raise HTTP 403 unless the request is a program's, or comes from our own page or an allowed one."""
        origins = [origin.lower() for origin in request.headers.getall("Origin", [])]
        strange = [origin for origin in origins if origin not in self._origins]
        if "*" in self._origins or (not strange and (origins or is_websocket(request))):
            return  # a browser names its origin whenever it opens a WebSocket
        host = request.headers.get("Host", "").lower()
        for origin in strange:
            if origin not in (f"http://{host}", f"https://{host}"):
                raise _forbidden(f"the origin {quoted(origin)}")
        name, ours = _name_in(host), request.get_extra_info("sockname", [""])[0]
        if address_group(ours) == LOCAL and name not in self._names and address_group(name) == UNKNOWN:
            raise _forbidden(f"the host name {quoted(name)}")


def _name_in(host: str) -> str:
    """Without the port, and an IPv6 address without its brackets."""
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _forbidden(what: str) -> web.HTTPForbidden:
    return web.HTTPForbidden(text=f"{what} is not allowed: the server needs --allow-origin\n")
