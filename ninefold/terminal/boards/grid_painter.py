"""One frame of a grid. Whatever a colour says, a glyph says too, so that nothing is lost without colours."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby, product
from typing import NamedTuple

from rich.style import Style
from textual.geometry import Region

from engine.game import Move, Point
from engine.grid.spec import GridSpec
from ninefold.play.looks import Look
from ninefold.terminal import sprites
from ninefold.terminal.boards.tracks import Slot, Track, TrackKind
from ninefold.terminal.boards.viewport import Node, Viewport, point_of
from ninefold.terminal.canvas import Canvas, blend, ink

DRAWN = "░"
FORBIDDEN = "⊘"


def padded(lines: tuple[str, ...], width: int, height: int) -> list[str]:
    top = (height - len(lines)) // 2
    return [(lines[y - top] if 0 <= y - top < len(lines) else "").center(width) for y in range(height)]


class Stamp(NamedTuple):
    lines: list[str]
    styles: list[Style]
    """One for each column."""


@lru_cache(1024)
def filled(lines: tuple[str, ...], width: int, height: int, style: Style) -> Stamp:
    return Stamp(padded(lines, width, height), [style] * width)


@lru_cache(256)
def marked(look: Look, team: int, ground: str, width: int, height: int) -> Stamp:
    return filled(sprites.mark(look, team, width, height), width, height, ink(look.teams[team], ground, bold=True))


def joined(pieces: list[Stamp]) -> Stamp:
    lines, styles = zip(*pieces, strict=True)
    return Stamp(list(map("".join, zip(*lines, strict=True))), list(chain.from_iterable(styles)))


@lru_cache(8)
def slots_of(track: Track, start: int, size: int) -> list[Slot]:
    return list(track.slots(start, start + size))


@lru_cache(1024)
def slice_name(spec: GridSpec, move: Move, width: int) -> str:
    """Empty if there is no room for it."""
    name = " ".join(f"{axis}={n}" for axis, n in zip("zt", spec.point(move)[2:], strict=False))
    name = name if len(name) <= width else name.replace("=", "")
    return name if len(name) <= width else ""


class Window(NamedTuple):
    across: Track
    down: Track
    region: Region
    """Where on the canvas the board shows."""
    left: int
    top: int
    """How far it has scrolled."""

    @property
    def whole(self) -> bool:
        return self.region.size == (self.across.size, self.down.size)

    @property
    def columns(self) -> list[Slot]:
        return slots_of(self.across, self.left, self.region.width)

    @property
    def rows(self) -> list[Slot]:
        return slots_of(self.down, self.top, self.region.height)

    def points(self) -> tuple[list[Point], list[Point]]:
        """What each column and each row that shows adds to a cell's point; dividers count only if they are all."""

        def along(slots: list[Slot]) -> list[Point]:
            telling = [slot for slot in slots if slot.kind in (TrackKind.CELL, TrackKind.LABEL)]
            return [point_of(self.across.spec, slot.part) for slot in telling or slots]

        return along(self.columns), along(self.rows)

    def place(self, move: Move, level: int) -> Region:
        """On the canvas, of the block or cell around a move."""
        (x, width), (y, height) = self.across.extent(move, level), self.down.extent(move, level)
        return Region(self.region.x + x - self.left, self.region.y + y - self.top, width, height)

    def shows(self, move: Move) -> bool:
        return self.region.contains_region(self.place(move, self.across.spec.depth))

    def at(self, left: int, top: int) -> Window:
        left = max(0, min(left, self.across.size - self.region.width))
        return self._replace(left=left, top=max(0, min(top, self.down.size - self.region.height)))

    def showing(self, move: Move, level: int) -> Window:
        """Scrolled, if need be, to centre the largest block around a move that fits, from this level down."""

        def scrolled(track: Track, offset: int, room: int) -> int:
            extents = [track.extent(move, deeper) for deeper in range(level, track.spec.depth + 1)]
            start, size = next((extent for extent in extents if extent[1] <= room), extents[-1])
            return offset if offset <= start <= offset + room - size else start - (room - size) // 2

        width, height = self.region.size
        return self.at(scrolled(self.across, self.left, width), scrolled(self.down, self.top, height))


class Patch(NamedTuple):
    """What a node has from itself and from the blocks above it."""

    ground: str
    decided: Node | None = None
    """The largest decided block that it is or lies in."""
    dot: str = " "
    """What an empty cell shows."""


class Cursor(NamedTuple):
    move: Move
    playable: bool


class GridPainter:
    def __init__(self, canvas: Canvas, look: Look, viewport: Viewport, window: Window, preview: Node | None) -> None:
        self.canvas, self.look, self.viewport, self.window, self.preview = canvas, look, viewport, window, preview
        self.spec = spec = viewport.spec
        self.turn = viewport.view["turn"] or 0
        self.cells_in = [spec.children ** (spec.depth - level) for level in range(spec.depth + 1)]
        self.area = viewport.area if spec.depth > 1 else None
        self.bare = Patch(look.tile, None, look.dots[0] if spec.depth == 1 else " ")
        self.patches: dict[Node, Patch] = {}
        self.columns, self.rows = window.columns, window.rows
        self.dx, self.dy = window.region.x - window.left, window.region.y - window.top

    def paint(self, cursor: Cursor | None, hint: Move | None, candidates: Sequence[Move]) -> None:
        look, depth, place = self.look, self.spec.depth, self.window.place
        self._frame()
        self._rulers(cursor and cursor.move)
        self.canvas.clip = self.window.region.intersection(self.canvas.whole)
        self._empty_board()
        self._marks()
        for move in self.viewport.forbidden:
            self._cell(place(move, depth), (FORBIDDEN,), look.ink, blend(look.faint, look.tile, 0.3))
        self._slice_names()
        for node, patch in list(self.patches.items()):
            if patch.decided == node:
                self._decided_block(node, patch.ground)
        for level, index in self.viewport.line:
            self._flank(place(index * self.cells_in[level], level), "**", self._patch(level, index).ground)
        self._last_move()
        ranks = {move: str(rank) for rank, move in enumerate(candidates, 1)}
        for move, rank in ranks.items():
            colour = look.teams[self.turn]
            self._cell(place(move, depth), (rank,), colour, blend(colour, look.tile, 0.25 / int(rank)))
        if hint is not None:
            self._flank(place(hint, depth), "»«", look.winning)
        if cursor is not None:
            self._cursor(cursor, "»«" if cursor.move == hint else "[]", ranks.get(cursor.move, look.marks[self.turn]))

    def _patch(self, level: int, index: int) -> Patch:
        node, look = (level, index), self.look
        if (patch := self.patches.get(node)) is None:
            patch = self._patch(level - 1, index // self.spec.children) if level else self.bare
            if patch.decided is None:
                if node in self.viewport.blocks:
                    team = self.viewport.blocks[node]
                    patch = Patch(blend(look.faint if team is None else look.teams[team], look.tile, 0.2), node)
                elif node == self.preview:
                    patch = Patch(look.preview, None, look.dots[1])
                elif node == self.area:
                    patch = Patch(look.allowed, None, look.dots[0])
                if node in self.viewport.line:
                    patch = patch._replace(ground=look.winning)
            self.patches[node] = patch
        return patch

    def _empty_board(self) -> None:
        """A large window has thousands of tiles, but a block has few kinds of row, and most blocks look alike."""
        lowest, cells_in = self.spec.depth - 1, self.cells_in
        pieces: dict[object, dict[object, Stamp]] = {}
        spans = []  # the columns of one of the smallest blocks, or of a divider between two
        for level, group in groupby(self.columns, lambda column: min(column.level, lowest)):
            columns = list(group)
            spans.append((level, columns, pieces.setdefault(tuple((c.rank, c.size) for c in columns), {})))

        def piece(row: Slot, level: int, columns: list[Slot], drawn: dict[object, Stamp]) -> Stamp:
            level = min(level, row.level)
            patch = self._patch(level, (columns[0].part + row.part) // cells_in[level])
            if (kind := (row.rank, row.size, patch)) not in drawn:
                drawn[kind] = joined([self._tile(column, row, patch) for column in columns])
            return drawn[kind]

        rows: dict[object, Stamp] = {}
        for row in self.rows:
            if (kind := (row.rank, row.size, row.part // cells_in[lowest])) not in rows:
                rows[kind] = joined([piece(row, *span) for span in spans])
            self._put(self.columns[0], row, rows[kind])

    def _marks(self) -> None:
        viewport = self.viewport
        tinted = max(self.spec.depth - 1, 1)  # the cells of a nested board are as their block
        columns, rows = (
            [(slot, viewport.key(point_of(self.spec, slot.part))) for slot in slots if slot.kind is TrackKind.CELL]
            for slots in (self.columns, self.rows)
        )
        for (row, down), (column, across) in product(rows, columns) if viewport.marks else ():
            if (team := viewport.marks.get(across + down)) is not None:
                patch = self._patch(tinted, (column.part + row.part) // self.cells_in[tinted])
                if not patch.decided:
                    self._put(column, row, marked(self.look, team, patch.ground, column.size, row.size))

    def _put(self, column: Slot, row: Slot, piece: Stamp) -> None:
        for y, line in enumerate(piece.lines, row.start + self.dy):
            self.canvas.put(column.start + self.dx, y, line, piece.styles)

    def _tile(self, column: Slot, row: Slot, patch: Patch) -> Stamp:
        """Where a column and a row cross, with no mark."""
        look, level, width, height = self.look, min(column.level, row.level), column.size, row.size
        ruling = column if column.rank < row.rank else row
        if patch.decided:
            return filled((), width, height, ink(look.ink, patch.ground))
        pale = blend(look.rule, patch.ground, 0.55)
        if ruling.kind is TrackKind.CELL:  # a blank in the style of the lines beside it is sent as one run with them
            return filled((patch.dot,), width, height, ink(pale if patch.dot == " " else look.faint, patch.ground))
        if ruling.kind in (TrackKind.GAP, TrackKind.LABEL):
            return filled((), width, height, ink(look.ink, look.page))
        glyphs = look.heavy if ruling.kind is TrackKind.HEAVY else look.thin
        glyph = glyphs[2 if column.rank == row.rank else ruling is column]
        minor = ruling.kind is TrackKind.THIN and self.spec.depth > 1 and level > 0
        colour = pale if minor else look.rule
        between_slices = self.spec.dimensions > 2 and level < self.spec.depth - 1
        ground = look.page if between_slices else patch.ground if level else look.tile
        return filled((glyph * width,) * height, width, height, ink(colour, ground))

    def _cell(self, region: Region, lines: tuple[str, ...], colour: str, ground: str) -> None:
        self.canvas.centre(region, padded(lines, *region.size), ink(colour, ground, bold=True))

    def _decided_block(self, node: Node, ground: str) -> None:
        level, index = node
        region = self.window.place(index * self.cells_in[level], level).intersection(self.window.region)
        if (team := self.viewport.blocks[node]) is None:
            self.canvas.fill(region, ink(self.look.faint, ground), DRAWN)
        else:
            mark = sprites.mark(self.look, team, *region.size)
            self.canvas.centre(region, mark, ink(self.look.teams[team], ground, bold=True))

    def _last_move(self) -> None:
        """It shows even inside a block that it has just decided; a winning line shows instead."""
        look, last = self.look, self.viewport.view["last"]
        if last and not self.viewport.line:
            region, team = self.window.place(self.spec.index_of(last["at"]), self.spec.depth), last["team"]
            ground = blend(look.teams[team], look.tile, 0.3)
            self._cell(region, sprites.mark(look, team, *region.size), look.teams[team], ground)
            self._flank(region, "()", ground)

    def _cursor(self, cursor: Cursor, brackets: str, glyph: str) -> None:
        look, colour, region = self.look, self.look.teams[self.turn], self.window.place(cursor.move, self.spec.depth)
        if not cursor.playable:
            self._flank(region, brackets, self._patch(self.spec.depth, cursor.move).ground, reverse=True)
        elif region.height == 1:
            style = ink(colour, look.tile, bold=True, reverse=True)
            self.canvas.write(region.x, region.y, brackets[0] + glyph + brackets[1], style)
        else:
            self._cell(region, (glyph,), colour, look.allowed)
            self.canvas.frame(region, look.frame, ink(colour, look.allowed, bold=True))
            if brackets != "[]":
                self._flank(region, brackets, look.allowed)

    def _flank(self, region: Region, pair: str, ground: str, reverse: bool = False) -> None:
        y, style = region.y + region.height // 2, ink(self.look.ink, ground, bold=True, reverse=reverse)
        self.canvas.write(region.x, y, pair[0], style)
        self.canvas.write(region.right - 1, y, pair[1], style)

    def _slice_names(self) -> None:
        """Each is centred over as much of its slice as shows."""
        step, spec = self.window.across.digits[-1].weight, self.spec
        cells = [column for column in self.columns if column.kind is TrackKind.CELL]
        runs = (list(run) for _slice, run in groupby(cells, lambda column: column.part // (step * spec.side)))
        slices = [(run[0], run[-1]) for run in runs]
        for row in self.rows:
            for first, last in slices if row.kind is TrackKind.LABEL else ():
                move, width = first.part + row.part, last.start + last.size - first.start
                name = slice_name(spec, move, width)
                if name and not self._patch(row.level, move // self.cells_in[row.level]).decided:
                    region = Region(first.start + self.dx, row.start + self.dy, width, 1)
                    self.canvas.centre(region, (name,), ink(self.look.faint, self.look.page))

    def _frame(self) -> None:
        """With an arrow on each side where the board goes on."""
        look, (across, down, region, left, top) = self.look, self.window
        self.canvas.frame(region.grow((1, 1, 1, 1)), look.frame, ink(look.rule, look.page))
        x, y = region.x + region.width // 2, region.y + region.height // 2
        for more, column, row, arrow in (
            (left, region.x - 1, y, "◂"),
            (across.size - left - region.width, region.right, y, "▸"),
            (top, x, region.y - 1, "▴"),
            (down.size - top - region.height, x, region.bottom, "▾"),
        ):
            if more:
                self.canvas.write(column, row, arrow, ink(look.accent, look.page, bold=True, reverse=True))

    def _rulers(self, cursor: Move | None) -> None:
        look, region = self.look, self.window.region
        at = None if cursor is None else self.window.place(cursor, self.spec.depth)
        plain, lit = ink(look.faint, look.page), ink(look.accent, look.page, bold=True)
        free = region.x
        for column in (slot for slot in self.columns if slot.kind is TrackKind.CELL):
            label, x = self.viewport.label(column.part, 0), column.start + self.dx
            start = x + (column.size - len(label)) // 2
            if free <= start <= region.right - len(label):
                free = self.canvas.write(start, region.y - 2, label, lit if at and at.x == x else plain) + 1
        for row in (slot for slot in self.rows if slot.kind is TrackKind.CELL):
            label, y = self.viewport.label(row.part, 1), row.start + self.dy
            if region.y <= y + row.size // 2 < region.bottom:
                style = lit if at and at.y == y else plain
                self.canvas.write(region.x - 1 - len(label), y + row.size // 2, label, style)
