"""A game in progress: a `Match`, its board, and the keys."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from engine.errors import InputError
from engine.game import Move
from table.boards import board_for
from table.match import Match
from table.narration import Remark
from table.screens.frame import Key, KeyBar, StatusBar, TableScreen, TitleBar
from table.screens.pages import HelpScreen
from table.screens.panel import Panel
from table.thinking import Advisor
from table.words import _

SECONDS_BEFORE_EVALUATING = 0.1  # the move is drawn first, with no search to compete with


class GameScreen(TableScreen):
    """`side` shares the panel beside the board. `menu` makes the screen that Esc goes to."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("h,H", "hint"),
        Binding("u,U,z,Z", "undo"),
        Binding("v,V", "evaluation"),
        Binding("m,M", "sound"),
        Binding("n,N", "sequel"),
        Binding("question_mark,f1", "help"),
        Binding("tab", "app.focus_next", priority=True),  # before the keys that follow it are handed out
    ]
    AUTO_FOCUS = "Board"

    def __init__(self, match: Match, side: Widget | None = None, menu: Callable[[], TableScreen] | None = None) -> None:
        super().__init__(classes="shared" if side else "")
        self.match, self.side, self.menu = match, side, menu
        self.board = board_for(match.game)
        self.board.chosen, self.board.pointed = self._chosen, self._pointed
        self.panel = Panel(match, self.board, lambda: self.table.profile.settings.evaluation)
        self.status = StatusBar(self._status)
        self.notice: Remark | None = None
        """Takes the place of the status until the next key or move."""
        self._heard = len(match.log)
        self._position: object = None
        self._ended = match.over

    def compose(self) -> ComposeResult:
        yield TitleBar(self._titles)
        with Horizontal():
            yield self.board
            with Vertical(id="side"):
                yield self.panel
                if self.side:
                    yield self.side.add_class("guest")
        yield self.status
        yield KeyBar(self._keys)

    def on_mount(self) -> None:
        self.match.changed = self._on_change
        self._on_change()
        self._start(self.match.run, "match")

    def on_unmount(self) -> None:
        self.match.changed = lambda: None

    def _start(self, work: Callable[[], Awaitable[None]], group: str) -> None:
        """In place of the group's earlier work. It is cancelled when the screen closes."""

        async def guarded() -> None:
            try:
                await work()
            except InputError as error:
                self.table.fail(error)

        self.run_worker(guarded, group=group, exclusive=True)  # type: ignore[arg-type]  # a coroutine function

    def _on_change(self) -> None:
        match, board = self.match, self.board
        news, self._heard = match.log[self._heard :], len(match.log)
        position = match.game.core.key, len(match.game.history)
        board.live = match.my_turn
        if position != self._position:
            self._position, self.notice, board.hint = position, None, None
            board.follow()
            self.workers.cancel_group(self, "advice")
            self._evaluate()
        for remark in news:
            if remark.loud and remark.team is None:
                self.notify(remark.text, markup=False)
        if any(remark.loud for remark in news) or (match.over and not self._ended):
            self.table.ring()
        self._ended = match.over
        self.redraw()

    def _titles(self) -> tuple[str, str]:
        return self.board.title(), self.match.title

    def _status(self) -> tuple[Remark, str]:
        match = self.match
        if self.notice:
            return self.notice, ""
        if match.over:
            return match.status()._replace(loud=True), ""
        if match.my_turn:
            return match.status(), self.board.note()
        return match.status(), _("thinking…") if match.busy and match.advisor and not match.game.chance else ""

    def _keys(self) -> list[Key]:
        match, keys = self.match, []
        if match.over and match.advisor:
            keys.append(Key("N", _("next game"), "n"))
        elif not match.over and any(seat.local for seat in match.seats):
            keys += [Key(_(shown), _(meaning), name) for shown, meaning, name in self.board.KEYS]
            keys += [Key("H", _("hint"), "h")] * (match.advisor is not None)
        if match.advisor and match.narrator.takes_back:
            keys.append(Key(self.board.UNDO_KEY, _("undo"), "u"))
        keys += [Key("Tab", _("chat"), "tab")] * (self.side is not None)
        keys += [Key("Esc", _("menu"), "escape")] * (self.menu is not None)
        keys.append(Key("M", _("sound"), "m"))
        keys += [Key("V", _("bar"), "v")] * (match.advisor is not None)
        return [*keys, Key("L", _("look"), "l"), Key("?", _("help"), "f1")]

    def _say(self, text: str, refusing: bool = False) -> None:
        self.notice = Remark(None, text, refusing)
        self.status.redraw()
        if refusing:
            self.table.ring()

    def _pointed(self) -> None:
        self.notice = None
        self.status.redraw()
        self.panel.redraw()

    def _chosen(self, move: Move | None) -> None:
        match = self.match
        if not match.my_turn:
            if not match.over and not match.waiting:
                self._say(_("it is not your turn"))
        elif match.game.chance:
            if move is None:
                match.roll()
        elif move is not None and match.game.is_legal(move):
            match.submit(move)
        elif move is not None:
            self._say(match.narrator.refuse(move), refusing=True)

    def action_undo(self) -> None:
        if self.match.can_undo:
            self.match.undo()
        else:
            self._say(self.match.narrator.no_undo())

    def action_hint(self) -> None:
        match = self.match
        if match.advisor is None:
            self._say(_("there are no hints in this game"))
        elif match.my_turn and not match.game.chance:
            self._say(_("thinking…"))
            self._start(partial(self._hint, match.advisor), "advice")

    async def _hint(self, advisor: Advisor) -> None:
        self.board.hint = await advisor.hint(self.match.game)
        self.board.point(self.board.hint)
        self.redraw()

    def action_evaluation(self) -> None:
        profile = self.table.profile
        profile.choose(evaluation=not profile.settings.evaluation)
        self.notice = None  # it may promise a hint, which the evaluation now replaces
        self._evaluate()
        self.redraw()

    def _evaluate(self) -> None:
        async def evaluate(advisor: Advisor) -> None:
            await asyncio.sleep(SECONDS_BEFORE_EVALUATING)
            await advisor.evaluate(self.match.game)
            self.panel.redraw()

        if self.match.advisor and self.table.profile.settings.evaluation:
            self._start(partial(evaluate, self.match.advisor), "advice")

    def action_sound(self) -> None:
        profile = self.table.profile
        profile.choose(sound=not profile.settings.sound)
        self._say(_("sound is on") if profile.settings.sound else _("sound is off"))
        self.table.ring()

    def action_sequel(self) -> None:
        if sequel := self.match.sequel():
            self.app.switch_screen(GameScreen(sequel, menu=self.menu))

    def action_help(self) -> None:
        match = self.match
        keys = [
            ("← ↑ ↓ →", _("move the cursor, as the mouse does")),
            ("Enter", _("play there, as a click does")),
            (_("Space"), _("roll the die; on a grid, play")),
            ("L, M", _("change the look; turn the sound on or off")),
        ]
        if match.advisor:
            keys += [("U, Z", _("take back a move, or one pip in Tachón"))] * match.narrator.takes_back
            keys += [
                ("H", _("ask for a hint")),
                ("V", _("show or hide the evaluation bar")),
                ("N", _("start the next game, after the end")),
                ("Esc, Ctrl-Q", _("go to the menu; quit. An unfinished game is kept")),
            ]
        if self.side:
            keys += [("Tab", _("go to the chat, and back")), ("Ctrl-Q", _("leave; a seat is kept for you"))]
        self.app.push_screen(HelpScreen(self.board.rules(), keys))

    def action_leave(self) -> None:
        if self.focused is not self.board:
            self.board.focus()
        elif self.menu:
            self.app.switch_screen(self.menu())
