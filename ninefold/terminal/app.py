"""The full-screen program around the screens: its looks, its bell, and leaving the terminal as it was."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Callable
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.theme import Theme

from engine.errors import InputError
from ninefold.play.looks import LOOKS, Look
from ninefold.play.profile import Profile
from ninefold.terminal.canvas import Drawing

SECONDS_PER_WARNING_CHECK = 0.5
SECONDS_TO_SHOW_WARNING = 12


def theme_of(name: str, look: Look) -> Theme:
    return Theme(
        name,
        primary=look.accent,
        accent=look.accent,
        foreground=look.ink,
        background=look.page,
        surface=look.tile,
        panel=look.panel,
        dark=look.dark,
    )


class TerminalApp(App[None]):
    CSS_PATH = "terminal.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q,ctrl+c", "quit", priority=True)]

    def __init__(self, profile: Profile, first_screen: Callable[[], Screen[None]]) -> None:
        if os.environ.get("NO_COLOR") == "":  # which asks for nothing, though Textual takes it as set
            del os.environ["NO_COLOR"]
        for stale in ("COLUMNS", "LINES"):  # Textual would believe these, and not a window that is resized
            os.environ.pop(stale, None)
        super().__init__(ansi_color="NO_COLOR" in os.environ)  # or Textual would still send shades of grey
        self.profile = profile
        self._first_screen = first_screen
        self._failure: InputError | None = None
        for name, look in LOOKS.items():
            self.register_theme(theme_of(name, look))
        self.theme = profile.settings.look

    def launch(self) -> None:
        """Run until the person quits."""
        asyncio.run(self.launch_async())

    async def launch_async(self) -> None:
        await self.run_async()
        if self._failure:
            raise self._failure
        if self.return_code:
            sys.exit(self.return_code)

    def fail(self, error: InputError) -> None:
        """Leave, and raise the error once the terminal is restored."""
        self._failure = error
        self.exit()

    def on_mount(self) -> None:
        if sys.platform != "win32" and not self.is_headless:
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, self.exit, None, 128 + number)
        if not self.is_headless:
            gc.freeze()  # a full collection of all that has been loaded takes longer than a key may
        self.push_screen(self._first_screen())
        self.set_interval(SECONDS_PER_WARNING_CHECK, self._show_warnings)
        self.call_after_refresh(self._show_warnings)

    def _show_warnings(self) -> None:
        while self.profile.warnings:
            self.notify(self.profile.warnings.popleft(), timeout=SECONDS_TO_SHOW_WARNING, markup=False)

    def ring(self) -> None:
        if self.profile.settings.sound:
            self.bell()

    def set_look(self, look: str) -> None:
        self.profile.choose(look=look)
        self.theme = look
        self.redraw()

    def redraw(self) -> None:
        for screen in self.screen_stack:
            for drawing in screen.query(Drawing):
                drawing.redraw()

    def action_next_look(self) -> None:
        names = list(LOOKS)
        self.set_look(names[(names.index(self.theme) + 1) % len(names)])
