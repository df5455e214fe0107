"""The view of a game of Tic Tac Triumph."""

from typing import Literal, NotRequired, TypedDict

from cython_core import DRAW, load
from engine.dice import thrown
from engine.dice_view import Die, latest_die, rewound
from engine.game import Move, Point
from engine.triumph.game import TriumphGame
from engine.triumph.notation import LOCK, SIDE
from engine.view_parts import Common, Event, Last, common


class Shape(TypedDict):
    width: int
    lock: int


class PieceView(TypedDict):
    at: Point
    team: int
    value: int
    locked: bool


class Offer(TypedDict):
    """A legal move. A roll has nothing but its name."""

    move: str
    at: NotRequired[Point]
    effect: NotRequired[str]
    value: NotRequired[int]


class TriumphView(Common):
    family: Literal["triumph"]
    shape: Shape
    pieces: list[PieceView]
    legal: list[Offer]
    line: list[Point]
    die: Die | None
    acted: Point | None
    actions: int
    extra: bool
    pressure: Literal["off", "coming", "on"]


def view(game: TriumphGame) -> TriumphView:
    last, events = _last_move(game)
    return {
        **common(game, "full" if game.result == DRAW else "line", _dead(game), last, events),
        "family": "triumph",
        "shape": {"width": SIDE, "lock": LOCK},
        "pieces": [
            {"at": _point(cell), "team": piece.team, "value": piece.value, "locked": piece.locked}
            for cell, piece in enumerate(game.cells)
            if piece
        ],
        "legal": [offer_of(game, move) for move in game.moves()],
        "line": game.line(),
        "die": latest_die(game, game.roll),
        "acted": next((_point(move) for move in reversed(game.history) if not thrown(move)), None),
        "actions": game.actions,
        "extra": game.extra,
        "pressure": "on" if game.pressing else "coming" if game.spec.pressure else "off",
    }


def _point(cell: Move) -> Point:
    return cell % SIDE, cell // SIDE


def _acted(game: TriumphGame, cell: Move) -> tuple[int, ...]:
    """The signed values that a legal action would leave, before any pressure."""
    calm = load("triumph").Position(game.spec._replace(pressure=False), *game.setup)
    calm.play(cell)
    return tuple(calm.fields()[0])


def offer_of(game: TriumphGame, move: Move) -> Offer:
    if thrown(move):
        return {"move": game.format_move(move)}
    before, after = abs(game.setup.cells[move]), abs(_acted(game, move)[move])
    effect = {0: "knock", LOCK: "lock"}.get(after, "place" if not before else "raise" if after > before else "lower")
    return {"move": game.format_move(move), "at": _point(move), "effect": effect, "value": after}


def _last_move(game: TriumphGame) -> tuple[Last | None, list[Event]]:
    if not game.history:
        return None, []
    move = game.history[-1]
    with rewound(game):
        team, pressing, offer = game.turn, game.pressing, offer_of(game, move)
        if roll := thrown(move):
            return {"move": offer["move"], "team": team}, [{"kind": "roll", "team": team, "value": roll}]
        unpressed = _acted(game, move)
    events: list[Event] = [{"kind": offer["effect"], "team": team, "at": offer["at"], "value": offer["value"]}]
    if tuple(game.setup.cells) != unpressed:
        events.append({"kind": "press", "team": None})
    if game.pressing and not pressing and not game.over:
        events.append({"kind": "pressure", "team": None})
    if game.extra:
        events.append({"kind": "extra", "team": team})
    return {"move": offer["move"], "team": team, "at": offer["at"]}, events


def _dead(game: TriumphGame) -> bool:
    """Neither team would have a line even if it locked every cell that is still open."""
    for team, lock in enumerate((LOCK, -LOCK)):
        best = [0 if piece == -lock else lock for piece in game.setup.cells]
        if load("triumph").Position(game.spec, best, 1 - team, 0, 0, False).line(team):
            return False
    return True
