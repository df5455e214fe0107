"""A grid's cursor, and the window onto a board that is larger than the screen."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region

from engine.game import A1, Move
from engine.grid.game import GridGame
from engine.grid.spec import PRESETS, parse_spec
from engine.grid.view import Area, offer
from engine.grid.view import view as grid_view
from engine.view_parts import DEFAULT_CELLS
from ninefold.play.narration.grid import stretch
from ninefold.play.words import _
from ninefold.terminal.boards.board import ARROWS, Board
from ninefold.terminal.boards.grid_painter import FORBIDDEN, Cursor, GridPainter, Window
from ninefold.terminal.boards.overview import mapped_level, paint_overview
from ninefold.terminal.boards.tracks import TrackKind, fitting
from ninefold.terminal.boards.viewport import Node, Viewport, boxes, node_of
from ninefold.terminal.canvas import Canvas

WHEEL_STEP = 3


class GridBoard(Board):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(f"shift+{key}", f"leap({right}, {down}, 1)") for key, (right, down) in ARROWS.items()),
        *(Binding(f"ctrl+{key}", f"leap({right}, {down}, 2)") for key, (right, down) in ARROWS.items()),
        Binding("home", "home"),
    ]
    game: GridGame

    def __init__(self, game: GridGame) -> None:
        super().__init__(game)
        self._room = 0, 0
        self._steered = False
        """The cursor has been moved since the last move, so it shows though nobody here may play."""
        self._seen: tuple[object, Viewport] | None = None
        self.take(game)

    def take(self, game: GridGame) -> None:
        """Show this game from now on."""
        self.game = game
        self.cursor = game.spec.index_of([game.spec.width // 2] * game.spec.dimensions)
        self._lay_out()

    @property
    def viewport(self) -> Viewport:
        """Of the whole of a small board, so that scrolling asks for no new view; otherwise of what shows."""
        game, window, lettered = self.game, self.window, self.game.notation == A1
        small = game.spec.cells <= DEFAULT_CELLS
        state = game.bookmark(), lettered, small or window
        if self._seen is None or self._seen[0] != state:
            parts = [game.spec.corners(0, 0)] if small else boxes(*window.points())
            self._seen = state, Viewport(game.spec, [grid_view(game, part, lettered, legal=False) for part in parts])
        return self._seen[1]

    def on_resize(self) -> None:
        first, self._room = not self._laid_out, self.size
        self._lay_out()
        if first:
            self.follow()
        self.pointed()

    @property
    def _laid_out(self) -> bool:
        return self._room != (0, 0)

    def _lay_out(self) -> None:
        width, height = self._room
        ruler = len(str(self.game.spec.width - (self.game.notation != A1)))
        room = max(width - ruler - 2, 1), max(height - 3, 1)
        across, down = fitting(self.game.spec, *room)
        shown = min(across.size, room[0]), min(down.size, room[1])
        region = Region(ruler + 1 + (room[0] - shown[0]) // 2, 2 + (room[1] - shown[1]) // 2, *shown)
        self.window = Window(across, down, region, 0, 0)
        self._show_area()

    def follow(self) -> None:
        """The cursor keeps its place within its block. If the move is free it stays, unless the last is out of view."""
        game, spec = self.game, self.game.spec
        level, index = game.core.area
        if not game.over:
            cells = spec.children ** (spec.depth - level)
            if self.cursor // cells != index:
                self.cursor = index * cells + self.cursor % cells
            if level and not game.is_legal(self.cursor):
                self.cursor = game.core.random_move(0)
        self._steered = False
        if game.last is not None and (game.over or not level) and self._laid_out and not self.window.shows(game.last):
            self.cursor = game.last
        self._show_area()

    def _show_area(self) -> None:
        level = 0 if self.game.over else self.game.core.area[0]
        self.window = self.window.showing(self.cursor, level)

    def point(self, move: Move, reveal: bool = True) -> None:
        self._steered = True
        super().point(move, reveal)

    def reveal(self) -> None:
        self.window = self.window.showing(self.cursor, self.game.spec.depth)

    def move_at(self, x: int, y: int) -> Move | None:
        across, down, region, left, top = self.window
        if not region.contains(x, y):
            return None
        column, row = across.slot_at(left + x - region.x), down.slot_at(top + y - region.y)
        return column.part + row.part if column.kind is row.kind is TrackKind.CELL else None

    def stepped(self, right: int, down: int) -> Move:
        return self.window.down.moved(self.window.across.moved(self.cursor, right), down)

    def way_to(self, move: Move) -> list[Move]:
        """The cells that the cursor passes on its way to a move, that one included."""
        way, level = [self.cursor], self.game.spec.depth
        while way[-1] != move:
            here, there = self.window.place(way[-1], level), self.window.place(move, level)
            right, down = (there.x > here.x) - (there.x < here.x), (there.y > here.y) - (there.y < here.y)
            way.append(self.window.down.moved(self.window.across.moved(way[-1], right), down))
        return way

    def action_leap(self, right: int, down: int, power: int) -> None:
        """By the side of a block; or, on a track of more than two digits, by one of its largest steps."""
        track = self.window.across if right else self.window.down
        side = self.game.spec.side
        cells = side if power == 1 else max(track.cells // side, side)
        self.point(track.moved(self.cursor, (right + down) * cells))

    def action_home(self) -> None:
        self.follow()
        self.point(self.cursor)

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self._wheel(*((1, 0) if event.shift else (0, 1)))

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self._wheel(*((-1, 0) if event.shift else (0, -1)))

    def on_mouse_scroll_right(self) -> None:
        self._wheel(1, 0)

    def on_mouse_scroll_left(self) -> None:
        self._wheel(-1, 0)

    def _wheel(self, right: int, down: int) -> None:
        window = self.window
        self.window = window.at(window.left + 2 * WHEEL_STEP * right, window.top + WHEEL_STEP * down)
        self.redraw()

    def target(self) -> Area | None:
        """Where the move under the cursor would send the next team, if anywhere."""
        game = self.game
        if not self.live or not game.is_legal(self.cursor):
            return None
        return offer(game, self.cursor, game.spec.point(self.cursor)).get("sends")

    def note(self) -> str:
        move = self.game.spell(self.cursor)
        if self.cursor in self.viewport.forbidden:
            return _("{move} is forbidden to {team}").format(move=move, team=self.look.marks[0])
        if (target := self.target()) is None:
            return move
        team = self.look.marks[(self.game.turn + 1) % self.game.teams]
        if not target["level"]:
            return _("{move} lets {team} play anywhere").format(move=move, team=team)
        return _("{move} sends {team} to {area}").format(move=move, team=team, area=stretch(self.game, target))

    def title(self) -> str:
        spec = self.game.spec
        return next((f"{name} ({spec})" for name in PRESETS if parse_spec(name) == spec), str(spec))

    def legend(self) -> list[str]:
        if self.game.spec.rule == "renju":
            signs = _("{forbidden} forbidden to x   ( ) last move   * * winning line   » « hint")
        else:
            signs = _("{allowed} allowed   {preview} allowed next   ( ) last move   * * winning line   » « hint")
        return [
            signs.format(allowed=self.look.dots[0], preview=self.look.dots[1], forbidden=FORBIDDEN),
            _("Shift or Ctrl with an arrow leaps. Home goes back to the allowed area. The wheel scrolls."),
        ]

    def _preview(self) -> Node | None:
        """A free move is told in words alone: a tint over the whole board would hide the allowed area."""
        target = self.target()
        return node_of(self.game.spec, target) if target and target["level"] else None

    def paint(self, canvas: Canvas) -> None:
        painter = GridPainter(canvas, self.look, self.viewport, self.window, self._preview())
        cursor = Cursor(self.cursor, self.live and self.game.is_legal(self.cursor))
        painter.paint(cursor if self.live or self._steered else None, self.hint, self.candidates)

    def overview_height(self) -> int:
        level = mapped_level(self.game.spec)
        return self.game.spec.side**level if level and not self.window.whole else 0

    def paint_overview(self, canvas: Canvas, top: int) -> None:
        paint_overview(canvas, top, self.look, self.viewport, self._preview())
