"""Where a server is, and how to open a connection to it."""

import ipaddress
import os
import re
import ssl

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, InvalidURI
from websockets.uri import parse_uri

from engine.errors import InputError, quoted
from ninefold.rooms.limits import MAX_GAME_MOVES, backlog_bytes, ping_interval
from ninefold.rooms.text import harmless

SCHEMES = {"": "ws", "ws": "ws", "http": "ws", "wss": "wss", "https": "wss"}
OPEN_SECONDS = 10
PING_SECONDS = 10  # and as long again for the answer, before a silent line counts as dropped


def parse_url(text: str) -> str:
    """A WebSocket URL, from one that may have `http` for `ws`, or no scheme at all."""
    scheme, rest = re.fullmatch(r"(?:(\w+)://)?(.*)", text.strip(), re.DOTALL).groups("")  # type: ignore[union-attr]
    try:
        url = f"{SCHEMES[scheme.lower()]}://{rest}"
        parse_uri(url).host.encode("idna")
        if not url.isprintable() or " " in url:
            raise ValueError
    except (KeyError, ValueError, InvalidURI):
        raise InputError(f"{quoted(text)} is not a server's URL: write ws://HOST:PORT or wss://HOST") from None
    return url


def identity(url: str) -> str:
    """The same for every spelling of one URL."""
    uri = parse_uri(url)
    return f"{'wss' if uri.secure else 'ws'}://{uri.host}:{uri.port}{uri.resource_name}"


def is_loopback(url: str) -> bool:
    host = parse_uri(url).host.rstrip(".")
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback or address.is_unspecified


async def open_connection(url: str) -> ClientConnection:
    """The system's proxy is used, except for this machine, which a proxy would take to mean itself."""
    return await connect(
        url,
        proxy=None if is_loopback(url) else True,
        compression=None,
        max_size=backlog_bytes(MAX_GAME_MOVES),
        open_timeout=OPEN_SECONDS,
        ping_interval=ping_interval(PING_SECONDS),
        ping_timeout=PING_SECONDS,
        close_timeout=1,
    )


def describe_failure(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    if isinstance(error, InvalidStatus):
        return f"it answered with HTTP status {error.response.status_code}"
    if isinstance(error, OSError) and error.errno and not isinstance(error, ssl.SSLError):
        return os.strerror(error.errno) if error.errno > 0 else str(error.strerror)
    return harmless(str(error)) or "it hung up"
