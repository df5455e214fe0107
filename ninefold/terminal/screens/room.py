"""A room on the full screen: the game's own screen, with a chat pane beside the board."""

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Input, Static

from engine.errors import InputError
from ninefold.play.profile import Profile
from ninefold.play.words import _
from ninefold.rooms.match import OnlineMatch, speaker
from ninefold.rooms.text import MAX_CHAT
from ninefold.terminal.app import TerminalApp
from ninefold.terminal.screens.game import GameScreen

RESIGN = "/resign"


class ChatPane(Vertical):
    """What people wrote goes in as `Text`, so it is never read as markup."""

    DEFAULT_CSS = """
    ChatPane VerticalScroll { height: 1fr; scrollbar-size-vertical: 1; }
    ChatPane Input, ChatPane Input:focus { height: 1; border: none; padding: 0 1; background: $surface; }
    """

    def __init__(self, match: OnlineMatch) -> None:
        super().__init__()
        self._match = match
        self._lines = Static(markup=False)
        self._scroll = VerticalScroll(self._lines, can_focus=False)
        self._box = Input(placeholder=_("chat"), max_length=MAX_CHAT, select_on_focus=False)
        match.on_chat = lambda _said: self._show()

    def compose(self) -> ComposeResult:
        yield self._scroll
        yield self._box

    def on_mount(self) -> None:
        self._scroll.anchor()
        self._show()

    def on_key(self, event: events.Key) -> None:
        """Left to the box's own binding, an Enter with a Tab close behind it would play on the board."""
        if event.key == "enter":
            event.stop()
            self._send(self._box.value.strip())

    def _send(self, line: str) -> None:
        """A line that could not be sent stays in the box."""
        try:
            if line.lower() == RESIGN:
                self._match.resign()
            elif line:
                self._match.client.say(line)
        except InputError as error:
            self.notify(str(error), severity="error", markup=False)
        else:
            self._box.clear()

    def _show(self) -> None:
        view = self._match.client.view
        lines = [Text.assemble((speaker(said), "bold"), " ", said.text) for said in view.chat]
        if view.seat is not None:
            lines.insert(0, Text(_("{command} gives up.").format(command=RESIGN), "italic"))
        self._lines.update(Text("\n").join(lines))


def room_app(match: OnlineMatch, profile: Profile) -> TerminalApp:
    return TerminalApp(profile, lambda: GameScreen(match, side=ChatPane(match)))
