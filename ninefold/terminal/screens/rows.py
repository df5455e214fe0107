"""A framed list of things to open or settings to change."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.message import Message

from ninefold.terminal.canvas import Canvas, Drawing, ink

VALUE_WIDTH = 28


class MenuRow(NamedTuple):
    label: str
    value: str = ""
    turn: Callable[[int], None] | None = None
    """Changes the value by one step, up or down."""
    heading: bool = False


class Rows(Drawing, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)"),
        Binding("down", "step(1)"),
        Binding("left", "turn(-1)"),
        Binding("right,space", "turn(1)"),
    ]

    class Changed(Message):
        """A value has changed."""

    def __init__(
        self,
        rows: Callable[[], list[MenuRow]],
        pointed: Callable[[], None] | None = None,
        opened: Callable[[], None] | None = None,
    ) -> None:
        super().__init__()
        self.rows, self.pointed, self.opened = rows, pointed, opened
        self.cursor = 0

    def choosable(self) -> list[int]:
        return [index for index, row in enumerate(self.rows()) if not row.heading]

    def point(self, index: int) -> None:
        self.cursor = index
        if self.pointed:
            self.pointed()
        self.redraw()

    def action_step(self, step: int) -> None:
        indices = self.choosable()
        self.point(indices[(indices.index(self.cursor) + step) % len(indices)])

    def action_turn(self, step: int) -> None:
        if turn := self.rows()[self.cursor].turn:
            turn(step)
            self.post_message(self.Changed())
        elif step > 0:
            self.screen.focus_next()

    def _click(self, index: int, step: int) -> None:
        """The first click on a thing to open only shows its settings."""
        if index != self.cursor:
            self.point(index)
        elif self.opened:
            self.opened()
        if step:
            self.action_turn(step)

    def watch_has_focus(self, _has_focus: bool) -> None:
        self.redraw()

    def paint(self, canvas: Canvas) -> None:
        look, rows, inside = self.look, self.rows(), canvas.whole.shrink((1, 1, 1, 1))
        self.cursor = min(self.choosable(), key=lambda index: abs(index - self.cursor))
        canvas.frame(canvas.whole, look.frame, ink(look.accent if self.has_focus else look.rule, look.page))
        canvas.fill(inside, ink(look.ink, look.tile))
        canvas.clip = inside
        airy = len(rows) + sum(row.heading for row in rows) <= inside.height + 1
        y = inside.y - 1 - max(0, self.cursor + 1 - inside.height)
        for index, row in enumerate(rows):
            y += 1 + (airy and row.heading and index > 0)
            line = Region(inside.x, y, inside.width, 1)
            if row.heading:
                canvas.write(line.x + 1, line.y, row.label, ink(look.accent, look.tile, bold=True))
            else:
                self._row(canvas, line, index, row)

    def _row(self, canvas: Canvas, line: Region, index: int, row: MenuRow) -> None:
        look, current = self.look, index == self.cursor and (self.has_focus or row.turn is None)
        style = ink(look.ink, look.allowed if current else look.tile, bold=current)
        if current and self.has_focus:
            style = ink(look.accent, look.tile, bold=True, reverse=True)
        canvas.fill(line, style)
        canvas.write(line.x, line.y, f" {'▸' if current else ' '}{row.label}", style)
        self.buttons.append((line, partial(self._click, index, 0)))
        if row.turn:
            width = min(VALUE_WIDTH, line.width * 3 // 5)
            place = Region(line.right - width - 1, line.y, width, 1)
            canvas.centre(place, [f"◂{row.value.center(width - 2)}▸"], style)
            self.buttons.append((place.grow((0, 1, 0, 0)), partial(self._click, index, 1)))
            self.buttons.append((Region(place.x - 1, line.y, 4, 1), partial(self._click, index, -1)))
