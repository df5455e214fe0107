"""The engine's moves and opinions for the page. The server, and not the request, says how long it may think."""

from functools import cache
from typing import Any, Literal

from engine.errors import MoveError
from engine.events import Best, Line
from engine.game import Game, Move, scores_of
from engine.limits import DEFAULT_MOVETIME, Limits
from engine.session import Session
from engine.swap2 import Swap2
from engine.values import team_values
from ninefold.play.mistakes import mark_of
from ninefold.web.requests import Count, GameRequest

MOVETIMES = {"move": DEFAULT_MOVETIME, "swap2": DEFAULT_MOVETIME, "hint": 500, "evaluation": 150}
BEST_MOVES = 3
LONGEST_LINE = 8
SMALL_HASH = "16"


class ThinkRequest(GameRequest, kw_only=True):
    purpose: Literal["move", "swap2", "hint", "evaluation"]
    level: Literal["easy", "normal", "hard", "max"] = "max"
    played: str | None = None
    """A move to judge beside the best ones."""
    opening: Count = 0
    """How many of the game's first moves were given to its players."""


@cache
def _session(strongest: bool) -> Session:
    """The weaker levels have their own, or they would borrow what a full search had found."""
    session = Session()
    if not strongest:
        session.set_option("Hash", SMALL_HASH)
    return session


def think(request: ThinkRequest) -> dict[str, Any]:
    game = request.replayed()
    if game.over:
        return {"moves": [], "lines": [], "shares": scores_of(game.result, game.teams), "mistake": None}
    if game.chance:
        raise MoveError("a roll is due, and the engine throws no dice")
    session, limits = _session(request.level == "max"), Limits(movetime=MOVETIMES[request.purpose])
    session.game = game
    if request.level != "max":
        session.forget()
    session.set_option("Level", request.level)
    session.set_option("MultiPV", "1" if request.purpose in ("move", "swap2") else str(BEST_MOVES))
    if request.purpose == "swap2":
        return {"moves": [game.format_move(stone) for stone in Swap2(game).choose(session, limits)]}
    best = session.search(limits)
    assert best.move is not None
    mistake = None
    if request.played is not None:
        cost = best.lines[0].value - _value(session, limits, best, game.parse_move(request.played))
        if mark := mark_of(cost, given=len(game.history) < request.opening):
            mistake = {"mark": mark, "cost": cost}
    return {
        "moves": [game.format_move(best.move)],
        "lines": [_line(game, line) for line in best.lines],
        "shares": team_values(game, best.lines[0]),
        "mistake": mistake,
    }


def _value(session: Session, limits: Limits, best: Best, move: Move) -> float:
    ranked = [line for line in best.lines if line.moves[0] == move]
    return (ranked or session.search(limits._replace(searchmoves=(move,))).lines)[0].value


def _line(game: Game, line: Line) -> dict[str, Any]:
    names = [game.spell(move) for move in line.moves[:LONGEST_LINE]]
    return {"move": game.format_move(line.moves[0]), "names": names, "value": line.value, "mate": line.mate}
