"""A game as the page draws it: what each move changes in its view. So the page's script needs no rules.

A picture is a set of things, each with a key and a value. A frame lists the things that a move adds or changes; one
that goes away gets the value None.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from engine.game import Game, Move
from engine.grid.game import GridGame
from engine.grid.view import Area, GridView, offer
from engine.grid.view import view as grid_view
from engine.view import view_of

MAX_CELLS = 6561  # of a board that is drawn
VIEW_COST = 10  # moves that take as long to follow as one whole view does

Key = tuple[Any, ...]
Picture = dict[Key, Any]


def board_of(game: Game, a1: bool) -> dict[str, Any]:
    """What stays the same through all the games of a spec."""
    if not isinstance(game, GridGame):
        view: Any = view_of(game)
        return {key: view[key] for key in ("family", "shape", "sides") if key in view}
    if game.spec.cells > MAX_CELLS:
        return {"family": "none", "why": f"A board of more than {MAX_CELLS:,} cells is not drawn."}
    view = grid_view(game, game.spec.corners(0, 0), a1, legal=False)
    return {key: view[key] for key in ("family", "shape", "labels", "notation")}


def cost_of(game: Game, moves: int) -> int:
    """Of `frames`, in moves."""
    return 2 * VIEW_COST + moves * (VIEW_COST if _needs_every_view(game) else 1)


def frames(game: Game, moves: Sequence[Move]) -> Iterator[Picture]:
    """The whole picture where the game stands, then the changes of each move, which is made on the game."""
    if isinstance(game, GridGame) and not _needs_every_view(game):
        yield from _grid_frames(game, moves)
        return
    yield (before := _picture(game))
    for move in moves:
        turn = None if game.chance else game.turn
        game.play(move)
        now = _picture(game)
        yield {key: now.get(key) for key in before | now if now.get(key) != before.get(key)} | {("mover",): turn}
        before = now


def _needs_every_view(game: Game) -> bool:
    """Whether a move can take something off the board, as it can a piece or the sign on a forbidden cell."""
    return not isinstance(game, GridGame) or game.spec.rule == "renju"


def _grid_frames(game: GridGame, moves: Sequence[Move]) -> Iterator[Picture]:
    """A move only adds its mark and moves the allowed area. The last view has all else, so the rest are not made."""
    start, spec = _picture(game), game.spec
    changes: list[Picture] = []
    for move in moves:
        at = spec.point(move)
        sends = offer(game, move, at).get("sends")
        changes.append({("mark", *at): game.turn, ("area",): sends and _corners(sends), ("mover",): game.turn})
        game.play(move)
    last_in = {
        (level, move // spec.children ** (spec.depth - level)): ply
        for level in range(1, spec.depth)
        for ply, move in enumerate(moves)
    }
    for key, value in _picture(game).items():
        if key[0] in ("block", "line") and key not in start:
            _, level, first, _ = key
            changes[last_in[level, spec.index_of(first, level)] if key[0] == "block" else -1][key] = value
    yield start
    yield from changes


def _corners(area: Area) -> Key:
    return area["first"], area["last"]


def _picture(game: Game) -> Picture:
    if isinstance(game, GridGame):
        return _grid(grid_view(game, game.spec.corners(0, 0), legal=False))
    view: Any = view_of(game)
    picture: Picture = {("die",): view["die"] and (view["die"]["roll"], view["die"]["team"])}
    for piece in view.get("pieces", ()):
        picture["piece", *piece["at"]] = piece["team"], piece["value"], piece["locked"], piece["at"] in view["line"]
    for team, side in enumerate(view.get("sides", ())):
        picture |= {("left", team, place): character["left"] for place, character in enumerate(side)}
    return picture


def _grid(view: GridView) -> Picture:
    """A drawn block has the team -1."""
    picture: Picture = {("mark", *mark["at"]): mark["team"] for mark in view["marks"]}
    for block in view["blocks"]:
        picture["block", block["level"], *_corners(block)] = -1 if block["team"] is None else block["team"]
    picture |= {("line", area["level"], *_corners(area)): True for area in view["line"]}
    picture |= {("forbidden", *point): True for point in view["forbidden"]}
    return picture | {("area",): (view["area"] and view["shape"]["depth"] > 1 and _corners(view["area"])) or None}
