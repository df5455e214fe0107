"""The view of a game of Tachón."""

from typing import Literal, NotRequired, TypedDict

from engine.dice import thrown
from engine.dice_view import Die, latest_die, rewound
from engine.game import Move
from engine.tachon.game import TachonGame
from engine.view_parts import Common, Event, Last, common


class Character(TypedDict):
    name: str
    size: int
    left: int


class Offer(TypedDict):
    """A legal move. A roll has nothing but its name."""

    move: str
    team: NotRequired[int]
    character: NotRequired[int]


class TachonView(Common):
    family: Literal["tachon"]
    sides: list[list[Character]]
    legal: list[Offer]
    die: Die | None
    pips: int
    erasing: bool


def view(game: TachonGame) -> TachonView:
    last, events = _last_move(game)
    return {
        **common(game, "crossed", False, last, events),
        "family": "tachon",
        "sides": [
            [{"name": game.format_move(place), "size": size, "left": left[place]} for place, size in enumerate(sizes)]
            for sizes, left in zip(game.sizes, game.left, strict=True)
        ],
        "legal": [_offer(game, move) for move in game.moves()],
        "die": latest_die(game, game.pips),
        "pips": game.pips,
        "erasing": game.erasing,
    }


def _offer(game: TachonGame, move: Move) -> Offer:
    word = game.format_move(move)
    return {"move": word} if thrown(move) else {"move": word, "team": game.target, "character": move}


def _last_move(game: TachonGame) -> tuple[Last | None, list[Event]]:
    if not game.history:
        return None, []
    move = game.history[-1]
    with rewound(game):
        team, target, erasing, pips, left = game.turn, game.target, game.erasing, game.pips, game.left
    events: list[Event]
    if roll := thrown(move):
        events = [{"kind": "roll", "team": team, "value": roll}]
        if game.turn != team or game.erasing:
            events.append({"kind": "waste", "team": team})
    else:
        events = [{"kind": "erase" if erasing else "cross", "team": target, "character": move}]
        if not (left[target][move] and game.left[target][move]):
            events.append({"kind": "revive" if erasing else "fall", "team": target, "character": move})
        if pips > 1 and game.turn != team:
            events.append({"kind": "lose", "team": team, "value": pips - 1})
    return {"move": game.format_move(move), "team": team}, events
