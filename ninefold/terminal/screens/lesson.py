"""A lesson: a board, and a page of text beside it."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from engine.game import Move
from ninefold.play.lessons import LESSONS, STEPS, Attempt, Demo, farewell, first_step
from ninefold.play.narration import Remark
from ninefold.play.words import _
from ninefold.terminal.boards.grid import GridBoard
from ninefold.terminal.canvas import Canvas, Drawing, ink
from ninefold.terminal.screens.frame import BaseScreen, Key, KeyBar, Page, StatusBar, TitleBar

SECONDS_TO_READ = 1.8
SECONDS_TO_AIM = 0.9
SECONDS_PER_CELL = 0.06


class LessonScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n,N", "turn(1)"),
        Binding("b,B", "turn(-1)"),
        Binding("r,R", "turn(0)"),
        Binding("h,H", "hint"),
        *(Binding(str(lesson + 1), f"go({first_step(lesson)})") for lesson in range(len(LESSONS))),
    ]

    def __init__(self, lesson: int = 0) -> None:
        super().__init__()
        self.attempt = Attempt(first_step(lesson))
        self.board = GridBoard(self.attempt.game)
        self.status = StatusBar(self._status)
        self.board.chosen, self.board.pointed = self._chosen, self.status.redraw

    def compose(self) -> ComposeResult:
        yield TitleBar(lambda: (self.attempt.heading(), self.attempt.step.spec))
        yield Horizontal(self.board, Page(self._paint))
        yield self.status
        yield KeyBar(self._keys)

    def on_mount(self) -> None:
        self.action_turn(0)

    @property
    def watching(self) -> bool:
        return isinstance(self.attempt.step, Demo)

    @property
    def finished(self) -> bool:
        return self.attempt.done and self.attempt.place == len(STEPS) - 1

    def action_turn(self, pages: int) -> None:
        self.action_go(max(0, min(self.attempt.place + pages, len(STEPS) - 1)))

    def action_go(self, place: int) -> None:
        self.workers.cancel_node(self)
        self.attempt = Attempt(place)
        self.board.take(self.attempt.game)
        self._update()
        if self.watching:
            self.run_worker(self._demonstrate)  # type: ignore[arg-type]  # a coroutine function

    def _update(self) -> None:
        self.board.live, self.board.hint = not self.attempt.done, None
        self.board.follow()
        self.redraw()

    async def _demonstrate(self) -> None:
        """The cursor walks to each move and rests there, so that its preview shows before the move is made."""
        while not self.attempt.done:
            await asyncio.sleep(SECONDS_TO_READ)
            move = self.attempt.next_move()
            for cell in self.board.way_to(move):
                self.board.point(cell)
                await asyncio.sleep(SECONDS_PER_CELL)
            await asyncio.sleep(SECONDS_TO_AIM)
            self.attempt.play(move)
            self._update()

    def _chosen(self, move: Move | None) -> None:
        attempt = self.attempt
        if self.finished:
            self._close()
        elif attempt.done:
            self.action_turn(1)
        elif self.watching:
            self.workers.cancel_node(self)
            while not attempt.done:
                attempt.play(attempt.next_move())
            self._update()
        elif move is not None and attempt.play(move):
            self._update()
        else:
            self.app.ring()
            self.redraw()

    def _close(self) -> None:
        if self.is_first:
            self.app.exit()
        else:
            self.action_leave()

    def action_hint(self) -> None:
        if not self.watching and not self.attempt.done:
            self.board.hint = self.attempt.next_move()
            self.board.point(self.board.hint)

    def _status(self) -> tuple[Remark, str]:
        if self.attempt.done:
            return Remark(None, _("press Enter to go on")), ""
        if self.watching:
            return Remark(None, _("watch")), self.board.note()
        return Remark(self.attempt.game.turn, self.attempt.narrator.request()), self.board.note()

    def _keys(self) -> list[Key]:
        enter = _("go on") if self.attempt.done else _("skip") if self.watching else _("play")
        return [
            Key("Enter", enter, "enter"),
            Key("R", _("again"), "r") if self.watching else Key("H", _("hint"), "h"),
            Key("B", _("back"), "b"),
            Key("N", _("next"), "n"),
            Key("1-3", _("lesson"), str((self.attempt.lesson + 1) % len(LESSONS) + 1)),
            Key("L", _("look"), "l") if self.is_first else Key("Esc", _("menu"), "escape"),
        ]

    def _paint(self, canvas: Canvas, page: Drawing) -> None:
        look, attempt, width = page.look, self.attempt, canvas.width - 2
        canvas.fill(canvas.whole, ink(look.ink, look.panel))
        y = canvas.paragraph(1, 1, width, _(attempt.step.text), ink(look.ink, look.panel, bold=True)) + 1
        bullet = "·" if self.watching else "✓" if attempt.done else "!"
        for text in attempt.said:
            canvas.write(1, y, bullet, ink(look.accent, look.panel, bold=True))
            y = canvas.paragraph(3, y, width - 2, text, ink(look.ink, look.panel)) + 1
        if self.finished:
            canvas.paragraph(1, y, width, farewell(), ink(look.accent, look.panel, bold=True))
