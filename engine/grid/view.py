"""The view of a grid. Its size, and the time that it takes, follow the window and not the board."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from math import prod
from typing import Literal, NotRequired, TypedDict

from cython_core import DRAW, PLAYING
from engine.errors import CommandError
from engine.game import Move, Point, format_point
from engine.grid.a1 import column_label, row_label
from engine.grid.game import GridGame
from engine.grid.lines import is_dead
from engine.grid.spec import GridSpec
from engine.view_parts import DEFAULT_CELLS, MAX_CELLS, Common, Event, Last, Reason, Window, common, owner


class Shape(TypedDict):
    length: int
    side: int
    depth: int
    dimensions: int
    width: int


class Box(TypedDict):
    first: Point
    last: Point


class Area(Box):
    """A node of the board: at level 0 the whole of it, and at the level `depth` one cell."""

    level: int


class BlockView(Area):
    team: int | None


class Mark(TypedDict):
    at: Point
    team: int


class Offer(TypedDict):
    """A legal move. One that ends the game, or is made on a board of one block, sends nobody anywhere."""

    move: str
    at: Point
    sends: NotRequired[Area]


class Overview(TypedDict):
    level: int
    blocks: list[BlockView]


class GridView(Common):
    family: Literal["grid"]
    shape: Shape
    window: Box
    notation: Literal["xy", "a1"]
    labels: list[list[str]]
    marks: list[Mark]
    blocks: list[BlockView]
    overview: Overview
    area: Area | None
    legal: list[Offer]
    forbidden: list[Point]
    line: list[Area]


def view(game: GridGame, window: Window | None = None, a1: bool = False, legal: bool = True) -> GridView:
    """`a1` asks for labels as in `h8`. Without `legal` no move is listed, and the window may be of any size."""
    spec, core = game.spec, game.core
    first, last = window = default_window(game) if window is None else clipped(spec, window)
    if legal and _size(window) > MAX_CELLS:
        raise CommandError(f"a window may have {MAX_CELLS} cells, and this one has {_size(window)}")
    cells = _nodes(spec, window, spec.depth) if legal else ()
    lettered = a1 and game.a1_width is not None
    forbidden = map(spec.point, game.forbidden())
    mapped = max(level for level in range(spec.depth) if spec.children**level <= DEFAULT_CELLS)
    return {
        **common(game, _reason(game), not game.over and is_dead(game), _last(game), _events(game)),
        "family": "grid",
        "shape": {
            "length": spec.length,
            "side": spec.side,
            "depth": spec.depth,
            "dimensions": spec.dimensions,
            "width": spec.width,
        },
        "window": {"first": first, "last": last},
        "notation": "a1" if lettered else "xy",
        "labels": _labels(spec, window, lettered),
        "marks": [{"at": at, "team": team} for _cell, at, team in _decided(game, window, spec.depth)],
        "blocks": _blocks(game, window, spec.depth - 1),
        "overview": {"level": mapped, "blocks": _blocks(game, spec.corners(0, 0), mapped)},
        "area": None if game.over else _area(spec, *core.area),
        "legal": [offer(game, cell, at) for cell, at in cells if core.is_legal(cell)],
        "forbidden": [at for at in forbidden if all(a <= c <= b for c, a, b in zip(at, *window, strict=True))],
        "line": [_area(spec, 1, index) for index in core.line()],
    }


def clipped(spec: GridSpec, window: Window) -> Window:
    """The part of a window that lies on the board, from its first corner to its last."""
    if any(len(corner) != spec.dimensions for corner in window):
        raise CommandError(f"each corner of a window has {spec.dimensions} coordinates in {spec}")
    first = tuple(max(min(ends), 0) for ends in zip(*window, strict=True))
    last = tuple(min(max(ends), spec.width - 1) for ends in zip(*window, strict=True))
    if not _size((first, last)):
        raise CommandError(f"the window is off the board: coordinates run from 0 to {spec.width - 1}")
    return first, last


def _size(window: Window, unit: int = 1) -> int:
    """How many nodes of that width it meets."""
    return prod(max(high // unit - low // unit + 1, 0) for low, high in zip(*window, strict=True))


def default_window(game: GridGame, most: int = DEFAULT_CELLS) -> Window:
    """The whole board if it fits. Otherwise a part that has a legal move, and if it can the last move too."""
    spec, core = game.spec, game.core
    if spec.cells <= most:
        return spec.corners(0, 0)
    level, index = (0, 0) if game.over else core.area
    first, last = spec.corners(index, level)
    focus = tuple((low + high) // 2 for low, high in zip(first, last, strict=True))
    if game.last is not None and spec.index_of(spec.point(game.last), level) == index:
        focus = spec.point(game.last)
    window = around(spec, focus, most)
    if game.over or any(core.is_legal(cell) for cell, _at in _nodes(spec, window, spec.depth)):
        return window
    return around(spec, spec.point(core.random_move(0)), most)


def around(spec: GridSpec, point: Point, most: int) -> Window:
    """The largest block around a cell that fits; or, if none does, a part of the smallest."""
    for level in range(spec.depth):
        if spec.width_at(level) ** spec.dimensions <= most:
            return spec.corners(spec.index_of(point, level), level)
    size = max(size for size in range(1, spec.side) if size**spec.dimensions <= most)
    first = tuple(at - at % spec.side + min(max(at % spec.side - size // 2, 0), spec.side - size) for at in point)
    return first, tuple(at + size - 1 for at in first)


def _labels(spec: GridSpec, window: Window, lettered: bool) -> list[list[str]]:
    axes = [range(low, high + 1) for low, high in zip(*window, strict=True)]
    if lettered:
        return [[column_label(x) for x in axes[0]], [row_label(y, spec.width) for y in axes[1]]]
    return [list(map(str, axis)) for axis in axes]


def _axes(spec: GridSpec, window: Window, level: int) -> tuple[list[range], Iterator[int]]:
    """Of the nodes that the window meets at a level: the coordinates on each axis, and the indices in reading order."""
    unit = spec.width_at(level)
    axes = [range(low - low % unit, high + 1, unit) for low, high in zip(*window, strict=True)]
    parts = [[_part(spec, level, axis, at) for at in along] for axis, along in enumerate(axes)]
    return axes, map(sum, product(*parts[::-1]))


@lru_cache(4 * DEFAULT_CELLS)
def _part(spec: GridSpec, level: int, axis: int, at: int) -> int:
    """An index is the sum of a part for each coordinate."""
    return spec.index_of([at * (other == axis) for other in range(spec.dimensions)], level)


def _nodes(spec: GridSpec, window: Window, level: int) -> Iterator[tuple[int, Point]]:
    """The index and first cell of each node of a level that the window meets, in reading order."""
    axes, indices = _axes(spec, window, level)
    return zip(indices, (point[::-1] for point in product(*axes[::-1])), strict=True)


def _decided(game: GridGame, window: Window, level: int) -> list[tuple[int, Point, int]]:
    """Those of `_nodes` that have a result, with it; found through the window or the moves, whichever is less work."""
    spec, core, unit = game.spec, game.core, game.spec.width_at(level)
    if _size(window, unit) <= 16 + 10 * (len(game.history) + len(game.start_fen or "")):
        axes, indices = _axes(spec, window, level)
        pairs = zip(indices, product(*axes[::-1]), strict=True)
        result_at = core.result_at
        return [(index, at[::-1], result) for index, at in pairs if (result := result_at(level, index)) != PLAYING]
    nodes = ((index, spec.point(index, level), result) for deep, index, result in core.decided() if deep == level)
    met = (node for node in nodes if all(a - unit < at <= b for at, a, b in zip(node[1], *window, strict=True)))
    return sorted(met, key=lambda node: node[1][::-1])


@lru_cache(DEFAULT_CELLS)
def _corners(spec: GridSpec, level: int, index: int) -> Window:
    return spec.corners(index, level)


def _area(spec: GridSpec, level: int, index: int) -> Area:
    first, last = _corners(spec, level, index)
    return {"level": level, "first": first, "last": last}


def _blocks(game: GridGame, window: Window, deepest: int) -> list[BlockView]:
    return [
        {**_area(game.spec, level, index), "team": owner(result)}
        for level in range(1, deepest + 1)
        for index, _first, result in _decided(game, window, level)
    ]


def offer(game: GridGame, move: Move, at: Point) -> Offer:
    """The entry of `legal` for one legal move, whose point is `at`."""
    entry: Offer = {"move": format_point(at), "at": at}
    if game.spec.depth > 1:
        core = game.core
        core.play(move)
        if core.result == PLAYING:
            entry["sends"] = _area(game.spec, *core.area)
        core.undo()
    return entry


def _last(game: GridGame) -> Last | None:
    if game.last is None:
        return None
    at = game.spec.point(game.last)
    return {"move": format_point(at), "team": game.core.result_at(game.spec.depth, game.last), "at": at}


def _events(game: GridGame) -> list[Event]:
    """Nothing is played in a decided block, so those around the last move were decided by it."""
    if not game.history:
        return []
    spec, events = game.spec, list[Event]()
    for level in range(spec.depth - 1, 0, -1):
        index = game.history[-1] // spec.children ** (spec.depth - level)
        if (result := game.core.result_at(level, index)) != PLAYING:
            first, last = spec.corners(index, level)
            events.append({"kind": "block", "team": owner(result), "level": level, "first": first, "last": last})
    if spec.depth > 1 and not game.over and game.core.area[0] < spec.depth - 1:
        events.append({"kind": "free", "team": game.turn})
    return events


def _reason(game: GridGame) -> Reason:
    if game.result != DRAW:
        return "line" if game.core.line() else "count"
    return "blocked" if game.spec.depth == 1 and len(game.core.decided()) < game.spec.cells else "full"
