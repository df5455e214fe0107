"""Screens that are only read: the help and the leaderboard."""

from textwrap import wrap
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region

from engine.options import LEVELS
from ninefold.play.lineup import SEAT_WORDS
from ninefold.play.looks import Look
from ninefold.play.profile import Leaderboard, total
from ninefold.play.referee import WinsAndLosses
from ninefold.play.words import N_, _
from ninefold.terminal.canvas import Canvas, Drawing, ink
from ninefold.terminal.screens.frame import BaseScreen, Key, KeyBar, Page, TitleBar


class PageScreen(BaseScreen):
    """A framed card in the middle of the screen."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space,question_mark,f1", "leave")]
    HEADING: ClassVar[str]
    CARD: ClassVar[tuple[int, int]]

    def compose(self) -> ComposeResult:
        yield TitleBar(lambda: (_(self.HEADING), ""))
        yield Page(self._paint)
        yield KeyBar(self.bar_keys)

    def bar_keys(self) -> list[Key]:
        return [Key("Esc", _("back"), "escape")]

    def _paint(self, canvas: Canvas, page: Drawing) -> None:
        look, width, height = page.look, min(self.CARD[0], canvas.width), min(self.CARD[1], canvas.height)
        card = Region((canvas.width - width) // 2, (canvas.height - height) // 2, width, height)
        canvas.fill(card.shrink((1, 1, 1, 1)), ink(look.ink, look.tile))
        canvas.frame(card, look.frame, ink(look.rule, look.page))
        canvas.clip = card.shrink((1, 2, 1, 2))
        self.write(canvas, look, canvas.clip)

    def write(self, canvas: Canvas, look: Look, region: Region) -> None:
        raise NotImplementedError


class HelpScreen(PageScreen):
    """The rules, and then the keys. What does not fit the card goes on a further page."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space", "turn")]
    HEADING = N_("Help")
    CARD = 80, 22

    def __init__(self, rules: list[str], keys: list[tuple[str, str]]) -> None:
        super().__init__()
        self.page = 0
        self.rules, self.keys = rules, keys
        width, room = self.CARD[0] - 4, self.CARD[1] - 2
        self.pages: list[list[str]] = [[]]
        used = 0
        for paragraph in rules:
            height = len(wrap(paragraph, width))
            if used + height > room:
                self.pages.append([])
                used = 0
            self.pages[-1].append(paragraph)
            used += height + 1
        if used + len(keys) > room:
            self.pages.append([])

    @property
    def is_last_page(self) -> bool:
        return self.page == len(self.pages) - 1

    def bar_keys(self) -> list[Key]:
        return [Key(_("Space"), _("next"), "space")] * (not self.is_last_page) + super().bar_keys()

    def action_turn(self) -> None:
        if self.is_last_page:
            self.action_leave()
        else:
            self.page += 1
            self.redraw()

    def write(self, canvas: Canvas, look: Look, region: Region) -> None:
        plain, y = ink(look.ink, look.tile), region.y
        for paragraph in self.pages[self.page]:
            y = canvas.paragraph(region.x, y, region.width, paragraph, plain) + 1
        for row, (key, meaning) in enumerate(self.keys if self.is_last_page else [], y):
            canvas.write(region.x, row, key, ink(look.accent, look.tile, bold=True))
            canvas.write(region.x + 14, row, meaning, plain)


class LeaderboardScreen(PageScreen):
    HEADING = N_("Leaderboard")
    CARD = 56, 14

    def __init__(self, board: Leaderboard) -> None:
        super().__init__()
        self.board = board

    def write(self, canvas: Canvas, look: Look, region: Region) -> None:
        def row(y: int, name: str, cells: tuple[object, ...], colour: str, bold: bool = False) -> None:
            text = f"{name:<14}" + "".join(f"{cell:>12}" for cell in cells)
            canvas.write(region.x + 1, region.y + y, text, ink(colour, look.tile, bold))

        row(1, _("Tic Tac Triumph: you against the engine"), (), look.accent, bold=True)
        row(3, _("Level"), (_("Wins"), _("Losses"), _("Draws")), look.faint)
        for y, level in enumerate(LEVELS, 5):
            row(y, _(SEAT_WORDS[level]), self.board.get(level, WinsAndLosses()), look.ink)
        for y in (4, 9):
            row(y, look.thin[0] * 50, (), look.rule)
        row(10, _("Total"), total(WinsAndLosses(), *self.board.values()), look.ink, bold=True)
