"""A match on the page's device. The page stores it and sends it with what its seats do, and a referee answers."""

from random import Random
from typing import Annotated, Any

from msgspec import Meta, Struct

from engine.errors import MoveError
from ninefold.play.referee import MatchState, Referee
from ninefold.web.requests import MAX_MOVES, GameRequest

DICE = Random()


class Play(Struct, tag="play"):
    moves: Annotated[tuple[str, ...], Meta(max_length=3)]


class Roll(Struct, tag="roll"):
    pass


class Choose(Struct, tag="choose"):
    stones: int


class Undo(Struct, tag="undo"):
    pass


class Resign(Struct, tag="resign"):
    team: int


Action = Play | Roll | Choose | Undo | Resign


def referee_of(request: GameRequest, state: MatchState) -> Referee:
    game = request.replayed()
    state.check(game)
    return Referee(game, state)


def act(referee: Referee, action: Action) -> None:
    match action:
        case Play(moves):
            referee.play([referee.game.parse_move(word) for word in moves])
        case Roll():
            referee.roll(DICE)
        case Choose(stones):
            referee.choose(stones)
        case Undo():
            referee.undo()
        case Resign(team):
            referee.resign(team)
    if len(referee.game.history) > MAX_MOVES:
        raise MoveError(f"the page plays games of up to {MAX_MOVES} moves")


def standing(referee: Referee) -> dict[str, Any]:
    """What the page stores, and all that it shows of the match beside the board."""
    record = referee.record()
    return {
        "moves": record.moves,
        "state": referee.state,
        "seats": [{"name": name, "who": who} for name, who in zip(referee.names, referee.seats, strict=True)],
        "sidesChosen": referee.sides_chosen,
        "openingStatus": (status := referee.opening_status()) and status.text,
        "opening": record.opening,
        "opener": record.opener,
        "choices": [choice._asdict() for choice in referee.choices],
        "canUndo": referee.can_undo,
        "resigner": referee.resigner,
        "ranked": referee.ranked,
        "leaderboardEntry": referee.leaderboard_entry(),
    }
