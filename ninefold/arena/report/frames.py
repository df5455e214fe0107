"""A game's views as the page is sent them: that of the empty board once, and then what each move changes in it.

A change is the JSON of a path into the view, and of the value that goes there. `games.js` puts the views together.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from msgspec.json import encode

from engine.game import Game, Move
from engine.grid.game import GridGame
from engine.grid.view import offer
from engine.view import view_of

MAX_CELLS = 6561  # of a board that is drawn
VIEW_COST = 10  # moves that take as long to follow as one whole view does
UNSENT = "ply", "legal", "dead"  # the page counts the first, and nobody plays on its board
FROM_MOVES = "marks", "last", "turn", "events", "overview"  # of a grid, the page needs only what these were at first

View = dict[str, Any]
Frame = list[bytes]


def sent_view(game: Game, a1: bool = False) -> View:
    whole = game.spec.corners(0, 0) if isinstance(game, GridGame) else None
    return _without(dict(view_of(game, whole, a1, legal=False)), *UNSENT)


def cost_of(game: Game, moves: int) -> int:
    """Of `frames`, in moves."""
    return 2 * VIEW_COST + moves * (VIEW_COST if _needs_every_view(game) else 1)


def frames(empty: View, game: Game, moves: Sequence[Move]) -> Iterator[Frame]:
    """From the empty board to where the game stands, and then through each move, which is made on the game."""
    a1 = empty.get("notation") == "a1"
    before = sent_view(game, a1) if game.start_fen else empty
    yield list(_changes(empty, before))
    if isinstance(game, GridGame) and not _needs_every_view(game):
        yield from _grid_frames(before, game, moves, a1)
        return
    known = FROM_MOVES if isinstance(game, GridGame) else ()
    for move in moves:
        game.play(move)
        now = _without(sent_view(game, a1), *known)
        yield list(_changes(before, now))
        before = now


def _needs_every_view(game: Game) -> bool:
    """Whether a move can take something off the board, as it can a piece or the sign on a forbidden cell."""
    return not isinstance(game, GridGame) or game.spec.rule == "renju"


def _grid_frames(start: View, game: GridGame, moves: Sequence[Move], a1: bool) -> list[Frame]:
    """A move says where it sends the next team. The last view has all else, so the rest are not made."""
    spec, made = game.spec, list[Frame]()
    for move in moves:
        sends = offer(game, move, spec.point(move)).get("sends")
        made.append([_area(sends["level"], sends["first"], sends["last"])] if sends else [])
        game.play(move)
    if not made:
        return made
    last_in = {
        (level, move // spec.children ** (spec.depth - level)): ply
        for level in range(1, spec.depth)
        for ply, move in enumerate(moves)
    }
    end = sent_view(game, a1)
    decided = [
        (last_in[node], block)
        for block in end["blocks"]
        if (node := (block["level"], spec.index_of(block["first"], block["level"]))) in last_in
    ]
    for place, (ply, block) in enumerate(sorted(decided, key=lambda each: each[0]), len(start["blocks"])):
        made[ply].append(encode([["blocks", place], block]))
    made[-1] += _changes(start, _without(end, "blocks", *FROM_MOVES))
    return made


@lru_cache(MAX_CELLS)
def _area(level: int, first: tuple[int, ...], last: tuple[int, ...]) -> bytes:
    return encode([["area"], {"level": level, "first": first, "last": last}])


def _without(view: View, *fields: str) -> View:
    return {field: value for field, value in view.items() if field not in fields}


def _changes(before: View, now: View) -> Iterator[bytes]:
    for field, value in now.items():
        if value != before[field]:
            yield from _replaced([field], before[field], value)


def _replaced(path: list[str | int], old: object, new: object) -> Iterator[bytes]:
    """A list goes item by item, since its items come again in other games and it seldom does."""
    if not (isinstance(old, list) and isinstance(new, list)):
        yield encode([path, new])
        return
    if len(new) < len(old):
        yield encode([[*path, "length"], len(new)])
    for place, item in enumerate(new):
        if place >= len(old) or item != old[place]:
            yield from _replaced([*path, place], old[place] if place < len(old) else None, item)
