"""Where a grid's cells lie on the screen, worked out by arithmetic, since a board may have 2^64 of them.

Every block is drawn as a row or a table of slices, and every slice as a square of the block's children. So a block is
always one rectangle, whatever its dimensions. Each digit of a cell's path belongs to one of two tracks, across or down,
and a cell's move is the sum of what its column and its row add.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from engine.game import Move
from engine.grid.spec import GridSpec


class TrackKind(Enum):
    CELL = auto()
    THIN = auto()
    HEAVY = auto()
    GAP = auto()
    LABEL = auto()


class Scale(NamedTuple):
    width: int
    height: int
    ruled: bool
    """Whether there are lines between the cells, and not only between the blocks."""


SCALES = (Scale(11, 5, True), Scale(7, 3, True), Scale(3, 1, True), Scale(3, 1, False))


class Digit(NamedTuple):
    level: int
    weight: int
    """What one step adds to a move."""
    rank: int
    """Where two dividers cross, the lower rank is drawn."""
    divider: TrackKind
    gap: int
    """The divider's thickness."""
    lead: int
    """Room before the first step, for the name of a slice."""


class Slot(NamedTuple):
    """A column or a row: of cells, of a divider, or of slices' names."""

    start: int
    size: int
    part: int
    """What it adds to a move."""
    level: int
    """Of the smallest block or cell that it lies wholly in."""
    kind: TrackKind
    rank: int


class Track:
    def __init__(self, spec: GridSpec, digits: list[Digit], cell: int) -> None:
        self.spec, self.digits = spec, digits
        self.sizes = [cell]
        """Of the whole track, then of one step of each digit."""
        for digit in reversed(digits):
            self.sizes.insert(0, digit.lead + spec.side * (self.sizes[0] + digit.gap) - digit.gap)
        self.size = self.sizes[0]
        self.cells: int = spec.side ** len(digits)

    def slot_at(self, place: int) -> Slot:
        start = part = 0
        for digit, size in zip(self.digits, self.sizes[1:], strict=True):
            if place < start + digit.lead:
                return Slot(start, digit.lead, part, digit.level - 1, TrackKind.LABEL, digit.rank - 1)
            step, within = divmod(place - start - digit.lead, size + digit.gap)
            start, part = place - within, part + step * digit.weight
            if within >= size:
                return Slot(start + size, digit.gap, part, digit.level - 1, digit.divider, digit.rank)
        return Slot(start, self.sizes[-1], part, self.spec.depth, TrackKind.CELL, 2 * self.spec.depth + 1)

    def slots(self, start: int, stop: int) -> Iterator[Slot]:
        while start < stop:
            slot = self.slot_at(start)
            yield slot
            start = slot.start + slot.size

    def extent(self, move: Move, level: int) -> tuple[int, int]:
        """The start and the size of the block or cell around a move at some level."""
        start, size = 0, self.size
        for digit, step in zip(self.digits, self.sizes[1:], strict=True):
            if digit.level <= level:
                start += digit.lead + move // digit.weight % self.spec.side * (step + digit.gap)
                size = step
        return start, size

    def moved(self, move: Move, cells: int) -> Move:
        """The move so many cells further along, or at the edge."""
        number = 0
        for digit in self.digits:
            step = move // digit.weight % self.spec.side
            number, move = number * self.spec.side + step, move - step * digit.weight
        number = max(0, min(number + cells, self.cells - 1))
        for digit in reversed(self.digits):
            number, step = divmod(number, self.spec.side)
            move += step * digit.weight
        return move


def tracks(spec: GridSpec, scale: Scale) -> tuple[Track, Track]:
    """Across and down. In 4D z runs across and t down; in 3D z does both by turns, so that the board stays compact."""
    digits: tuple[list[Digit], list[Digit]] = [], []
    for level in range(1, spec.depth + 1):
        above_cells = spec.depth - level
        for axis in reversed(range(spec.dimensions)):
            down = above_cells % 2 if (axis, spec.dimensions) == (2, 3) else axis % 2
            weight = spec.index_of([spec.width_at(level) * (other == axis) for other in range(spec.dimensions)])
            if axis >= 2:
                gap = int(above_cells > 0) if down else 2
                digit = Digit(level, weight, 2 * level - 1, TrackKind.GAP, gap, 0)
            else:
                lines = above_cells + scale.ruled
                lead = int(down and not above_cells and spec.dimensions > 2)
                gap = lines - (lines > 1)  # thin, heavy, then heavy twice: each level's divider is its own
                digit = Digit(level, weight, 2 * level, TrackKind.HEAVY if lines > 1 else TrackKind.THIN, gap, lead)
            digits[down].append(digit)
    return Track(spec, digits[0], scale.width), Track(spec, digits[1], scale.height)


def fitting(spec: GridSpec, width: int, height: int) -> tuple[Track, Track]:
    """At the largest scale that shows the whole board, or else the smallest."""
    choices = [tracks(spec, scale) for scale in SCALES]
    return next((pair for pair in choices if pair[0].size <= width and pair[1].size <= height), choices[-1])
