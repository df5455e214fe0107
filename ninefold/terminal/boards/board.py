"""What all boards have in common: a cursor that keys and the mouse move, and a move chosen with it."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from engine.game import Game, Move
from ninefold.play.narration import narrator_for
from ninefold.play.words import N_
from ninefold.terminal.canvas import Canvas, Drawing

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class Board(Drawing, can_focus=True):
    """It never changes the game: it calls its screen, at once, so that keys typed in a burst act in their order."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"step{step}") for key, step in ARROWS.items()),
        Binding("enter", "choose"),
        Binding("space", "space"),
    ]
    KEYS: ClassVar[list[tuple[str, str, str]]] = [("Enter", N_("play"), "enter")]
    """For the key bar: a key as it is shown, what it does, and its name."""
    UNDO_KEY: ClassVar[str] = "U"

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game = game
        self.cursor: Move = 0
        self.live = False
        """Whether a person may move now."""
        self.hint: Move | None = None
        self.candidates: tuple[Move, ...] = ()
        """The engine's best moves, best first, in a study."""
        self.chosen: Callable[[Move | None], None] = lambda _move: None
        """The screen puts its own here. The move is legal or not; None asks for a roll."""
        self.pointed: Callable[[], None] = lambda: None
        """And here, for when the cursor or the view has moved."""

    def move_at(self, x: int, y: int) -> Move | None:
        """The move under the mouse."""
        raise NotImplementedError

    def stepped(self, right: int, down: int) -> Move:
        """Where an arrow key takes the cursor."""
        raise NotImplementedError

    def note(self) -> str:
        """What the move under the cursor would do."""
        raise NotImplementedError

    def title(self) -> str:
        raise NotImplementedError

    def rules(self) -> list[str]:
        """Paragraphs for the help screen."""
        return [*narrator_for(self.game).rules(), *self.legend()]

    def legend(self) -> list[str]:
        """Paragraphs about this board's own signs and keys."""
        return []

    def overview_height(self) -> int:
        """Of a map for the side panel; 0 if the board needs none."""
        return 0

    def paint_overview(self, canvas: Canvas, top: int) -> None:
        """On the side panel's canvas."""

    def follow(self) -> None:
        """The game has moved on: bring the cursor and the view to where the play is."""

    def reveal(self) -> None:
        """Scroll the cursor into view."""

    def point(self, move: Move, reveal: bool = True) -> None:
        self.cursor = move
        if reveal:
            self.reveal()
        self.redraw()
        self.pointed()

    def action_step(self, right: int, down: int) -> None:
        self.point(self.stepped(right, down))

    def action_choose(self) -> None:
        self.chosen(None if self.game.chance else self.cursor)

    def action_space(self) -> None:
        self.action_choose()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        move = self.move_at(event.x, event.y)
        if move is not None and move != self.cursor:
            self.point(move, reveal=False)

    def on_click(self, event: events.Click) -> None:
        move = self.move_at(event.x, event.y)
        if move is not None and event.button == 1:
            self.point(move, reveal=False)
            self.action_choose()
