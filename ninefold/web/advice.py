"""The engine's moves and opinions for the page. The server, and not the request, says how long it may think."""

from functools import cache
from typing import Any, Literal

from engine.errors import MoveError
from engine.events import Line
from engine.game import Game, scores_of
from engine.limits import DEFAULT_MOVETIME, Limits
from engine.session import Session
from engine.values import team_values
from ninefold.web.requests import GameRequest

MOVETIMES = {"move": DEFAULT_MOVETIME, "hint": 500, "evaluation": 150}
BEST_MOVES = 3
LONGEST_LINE = 8
SMALL_HASH = "16"


class ThinkRequest(GameRequest, kw_only=True):
    purpose: Literal["move", "hint", "evaluation"]
    level: Literal["easy", "normal", "hard", "max"] = "max"
    played: str | None = None
    """A move to value beside the best ones."""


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
        return {"move": None, "lines": [], "shares": scores_of(game.result, game.teams), "played": None}
    if game.chance:
        raise MoveError("a roll is due, and the engine does not throw the page's dice")
    session, limits = _session(request.level == "max"), Limits(movetime=MOVETIMES[request.purpose])
    session.game = game
    if request.level != "max":
        session.forget()
    session.set_option("Level", request.level)
    session.set_option("MultiPV", "1" if request.purpose == "move" else str(BEST_MOVES))
    best = session.search(limits)
    assert best.move is not None
    played = None
    if request.played is not None:
        move = game.parse_move(request.played)
        ranked = [line for line in best.lines if line.moves[0] == move]
        played = (ranked or session.search(limits._replace(searchmoves=(move,))).lines)[0].value
    return {
        "move": game.format_move(best.move),
        "lines": [_line(game, line) for line in best.lines],
        "shares": team_values(game, best.lines[0]),
        "played": played,
    }


def _line(game: Game, line: Line) -> dict[str, Any]:
    names = [game.spell(move) for move in line.moves[:LONGEST_LINE]]
    return {"move": game.format_move(line.moves[0]), "names": names, "value": line.value, "mate": line.mate}
