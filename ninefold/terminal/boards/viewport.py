"""What shows of a grid: the views that cover the screen's window, looked up as its tracks count."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import dist, prod
from operator import mul

from engine.game import Move, Point
from engine.grid.spec import GridSpec
from engine.grid.view import Area, GridView
from engine.view_parts import DEFAULT_CELLS, Window

Node = tuple[int, int]
"""A block or a cell: its level and its index."""


@lru_cache(4096)
def point_of(spec: GridSpec, move: Move) -> Point:
    return spec.point(move)


@lru_cache(4096)
def index_at(spec: GridSpec, point: Point, level: int) -> int:
    return spec.index_of(point, level)


def node_of(spec: GridSpec, area: Area) -> Node:
    return area["level"], index_at(spec, area["first"], area["level"])


def boxes(columns: Sequence[Point], rows: Sequence[Point]) -> Iterator[Window]:
    """A few that hold the cells of these columns and rows, and not many others. A cell's point is the sum of theirs.

    Slices that are neighbours on the screen may lie far apart on the board, so the box is cut where a track leaps.
    """
    axes = list(zip(zip(*columns, strict=True), zip(*rows, strict=True), strict=True))
    first, last = tuple(min(a) + min(b) for a, b in axes), tuple(max(a) + max(b) for a, b in axes)
    cells = prod(high - low + 1 for low, high in zip(first, last, strict=True))
    if cells <= max(2 * len(columns) * len(rows), DEFAULT_CELLS):
        yield first, last
        return
    tracks = enumerate((columns, rows))
    _leap, down, cut = max((dist(*pair), down, n) for down, each in tracks for n, pair in enumerate(pairwise(each), 1))
    for half in (slice(cut), slice(cut, None)):
        yield from boxes(columns, rows[half]) if down else boxes(columns[half], rows)


class Viewport:
    """The spec serves only to turn points into indices."""

    def __init__(self, spec: GridSpec, views: Sequence[GridView]) -> None:
        self.spec = spec
        self.view = view = views[0]
        """For what does not depend on the window."""
        self._weights = [spec.width**axis for axis in range(spec.dimensions)]
        self.marks = {self.key(mark["at"]): mark["team"] for each in views for mark in each["marks"]}
        self.blocks = {node_of(spec, block): block["team"] for each in views for block in each["blocks"]}
        """The decided ones; None for a draw."""
        self.forbidden = {spec.index_of(point) for each in views for point in each["forbidden"]}
        self.area = view["area"] and node_of(spec, view["area"])
        self.line = {node_of(spec, area) for area in view["line"]}
        self._labels = {
            (axis, at): label
            for each in views
            for axis in (0, 1)
            for at, label in enumerate(each["labels"][axis], each["window"]["first"][axis])
        }

    def key(self, point: Point) -> int:
        """Of a mark. As with moves, a cell's is the sum of its column's and its row's; and it is quicker to find."""
        return sum(map(mul, point, self._weights))

    def label(self, move: Move, axis: int) -> str:
        return self._labels[axis, point_of(self.spec, move)[axis]]
