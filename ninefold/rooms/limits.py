"""How much the server allows. docs/online.md states every one of these."""

from dataclasses import dataclass
from random import uniform
from time import monotonic

MAX_MESSAGE_BYTES = 4096
MAX_GAME_MOVES = 100_000  # the most that `moves` may be raised to
KEPT_CHAT_LINES = 50
MAX_LOOK_CELLS = 4096


def backlog_bytes(moves: int) -> int:
    """Room for a whole game and its chat in one message, and as much chat again behind it."""
    return 32 * moves + (256 << 10)


def ping_interval(mean_seconds: float) -> float:
    """Each connection has its own. Otherwise those that came together, as after a restart, ping together for ever."""
    return mean_seconds * uniform(0.5, 1.5)


@dataclass(frozen=True)
class Rate:
    per_second: float
    burst: int


@dataclass(frozen=True)
class ServerLimits:
    """Those named `..._per_address`, and `arrivals`, do not bind the server's own machine."""

    rooms: int = 2000
    rooms_per_address: int = 50  # unfinished ones
    connections: int = 4000
    connections_per_address: int = 100
    watchers: int = 100  # in one room
    moves: int = 10_000  # in one game, rolls included
    idle_seconds: float = 24 * 3600
    greeting_seconds: float = 10
    messages: Rate = Rate(200, 400)  # on one connection
    chat: Rate = Rate(1, 10)  # from one seat, or from a room's watchers at one address
    arrivals: Rate = Rate(5, 200)  # connections from one address
    wrong_codes: Rate = Rate(10 / 60, 10)  # from one address
    looks: Rate = Rate(5, 10)  # on one connection
    memory: int = 256  # MiB, for the games of all loaded rooms
    engines: int = 1  # searches at one time, for the page


class TokenBucket:
    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._tokens = float(rate.burst)
        self._counted_at = monotonic()

    @property
    def unused(self) -> bool:
        return self._refilled() >= self._rate.burst

    def wait(self) -> float:
        """Seconds until there is a token: 0 if there is one now."""
        return max(0.0, 1 - self._refilled()) / self._rate.per_second

    def take(self) -> float:
        """Use a token and return 0, or else return the wait for one."""
        if not (wait := self.wait()):
            self._tokens -= 1
        return wait

    def _refilled(self) -> float:
        now = monotonic()
        self._tokens = min(self._rate.burst, self._tokens + (now - self._counted_at) * self._rate.per_second)
        self._counted_at = now
        return self._tokens


class TokenBuckets(dict[str, TokenBucket]):
    """A bucket for each address, or other sender, that has used one lately."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate

    def __missing__(self, address: str) -> TokenBucket:
        return self.setdefault(address, TokenBucket(self._rate))

    def forget_unused(self) -> None:
        for address in [address for address, bucket in self.items() if bucket.unused]:
            del self[address]
