"""What the views of all the families are made of."""

from typing import Literal, NotRequired, TypedDict

from cython_core import DRAW
from engine.game import Game, Point

VERSION = 1
DEFAULT_CELLS = 1024
"""The most in a window that nobody chose. Every preset fits whole."""
MAX_CELLS = 65_536

Window = tuple[Point, Point]
"""Two opposite corners, both included."""
Reason = Literal["line", "count", "full", "blocked", "crossed"]


class Ending(TypedDict):
    winner: int | None
    reason: Reason


class Last(TypedDict):
    move: str
    team: int
    at: NotRequired[Point]


class Event(TypedDict):
    """Something that the last move caused."""

    kind: str
    team: int | None
    value: NotRequired[int]
    at: NotRequired[Point]
    character: NotRequired[int]
    level: NotRequired[int]
    first: NotRequired[Point]
    last: NotRequired[Point]


class Common(TypedDict):
    """What the views of all the families have."""

    version: int
    game: str
    teams: int
    ply: int
    turn: int | None
    chance: bool
    over: Ending | None
    dead: bool
    last: Last | None
    events: list[Event]


def common(game: Game, reason: Reason, dead: bool, last: Last | None, events: list[Event]) -> Common:
    """`reason` counts only in a finished game, and `dead` only in one that goes on."""
    return {
        "version": VERSION,
        "game": str(game.spec),
        "teams": game.teams,
        "ply": len(game.history),
        "turn": None if game.over else game.turn,
        "chance": game.chance and not game.over,
        "over": {"winner": owner(game.result), "reason": reason} if game.over else None,
        "dead": dead and not game.over,
        "last": last,
        "events": events,
    }


def owner(result: int) -> int | None:
    return None if result == DRAW else result
