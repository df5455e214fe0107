"""What every screen has: a title, a line of status, a line of keys, and pages of text."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.screen import Screen

from ninefold.play.narration import Remark
from ninefold.play.words import _
from ninefold.terminal.app import TerminalApp
from ninefold.terminal.canvas import Canvas, Drawing, ink


class Key(NamedTuple):
    shown: str
    meaning: str
    name: str
    """As Textual knows it: a click on the key bar presses it."""


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: max(width - 1, 0)] + "…"


class BaseScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("l,L", "app.next_look"), Binding("escape", "leave")]
    app: TerminalApp

    @property
    def is_first(self) -> bool:
        return self not in self.app.screen_stack[2:]  # Textual keeps a blank screen at the bottom

    def action_leave(self) -> None:
        if not self.is_first:
            self.app.pop_screen()

    def redraw(self) -> None:
        for drawing in self.query(Drawing):
            drawing.redraw()


class Bar(Drawing):
    """One line, which asks for its contents each time that it is drawn."""


class TitleBar(Bar):
    def __init__(self, texts: Callable[[], tuple[str, str]]) -> None:
        super().__init__()
        self.texts = texts

    def paint(self, canvas: Canvas) -> None:
        """The text on the right is never covered."""
        look, (left, right) = self.look, self.texts()
        style = ink(look.accent, look.page, reverse=True)
        canvas.fill(canvas.whole, style)
        start = canvas.write(1, 0, "NINEFOLD  ", ink(look.accent, look.page, bold=True, reverse=True))
        room = canvas.width - start - cell_len(right) - 3
        canvas.write(start, 0, cut(left, room), style)
        canvas.write(canvas.width - cell_len(right) - 2, 0, f" {right} ", style)


class StatusBar(Bar):
    def __init__(self, texts: Callable[[], tuple[Remark, str]]) -> None:
        super().__init__()
        self.texts = texts

    def paint(self, canvas: Canvas) -> None:
        """A remark, then a note; only the note where there is no room for both."""
        look, (remark, note) = self.look, self.texts()
        colour = look.ink if remark.team is None else look.teams[remark.team]
        text = remark.text[:1].upper() + remark.text[1:]
        text = text if remark.team is None else f"{look.marks[remark.team]} {remark.text}"
        x = 0
        if remark.text and (not note or cell_len(text) + cell_len(note) + 4 <= canvas.width):
            x = (
                canvas.write(
                    0, 0, f" {cut(text, canvas.width - 2)} ", ink(colour, look.page, bold=True, reverse=remark.loud)
                )
                + 1
            )
        canvas.write(x + 1, 0, cut(note, canvas.width - x - 2), ink(look.ink, look.page))


class KeyBar(Bar):
    def __init__(self, keys: Callable[[], Sequence[Key]]) -> None:
        super().__init__()
        self.keys = keys

    @property
    def ground(self) -> str:
        return self.look.panel

    def paint(self, canvas: Canvas) -> None:
        """Where they do not all fit, the last of them and the key to quit are kept."""
        look, keys = self.look, [*self.keys(), Key("^Q", _("quit"), "ctrl+q")]
        while len(keys) > 2 and sum(len(key.shown + key.meaning) + 3 for key in keys) > canvas.width:
            del keys[-3]
        x = 1
        for key in keys:
            end = canvas.write(x, 0, key.shown, ink(look.accent, look.panel, bold=True))
            end = canvas.write(end + 1, 0, key.meaning, ink(look.ink, look.panel))
            self.buttons.append((Region(x, 0, end - x, 1), partial(self.app.simulate_key, key.name)))
            x = end + 2


class Page(Drawing):
    """A widget painted by its screen."""

    def __init__(self, painter: Callable[[Canvas, Drawing], None]) -> None:
        super().__init__()
        self.painter = painter

    def paint(self, canvas: Canvas) -> None:
        self.painter(canvas, self)
