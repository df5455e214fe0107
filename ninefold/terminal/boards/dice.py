"""What the boards of the two dice games share: the die, and a few places to choose among."""

from collections.abc import Callable
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Region

from engine.dice import DiceGame
from engine.game import Move
from ninefold.play.view_cache import ViewCache
from ninefold.play.words import N_, _
from ninefold.terminal.boards.board import Board
from ninefold.terminal.canvas import Canvas
from ninefold.terminal.sprites import draw_die

NUMBER_KEYS = "1234567890"


class DiceBoard(Board):
    BINDINGS: ClassVar[list[BindingType]] = [Binding(key, f"pick({move})") for move, key in enumerate(NUMBER_KEYS)]
    KEYS: ClassVar[list[tuple[str, str, str]]] = [(N_("Space"), N_("roll"), "space"), *Board.KEYS]

    def __init__(self, game: DiceGame) -> None:
        super().__init__(game)
        self.seen: Callable[[], Any] = ViewCache(game)
        self.places: dict[Move, Region] = {}
        """Of each action on the screen; filled by `paint`."""

    @property
    def choosing(self) -> bool:
        return self.live and not self.game.chance

    def move_at(self, x: int, y: int) -> Move | None:
        return next((move for move, region in self.places.items() if region.contains(x, y)), None)

    def follow(self) -> None:
        game = self.game
        if not (game.over or game.chance or game.is_legal(self.cursor)):
            self.cursor = min(game.moves(), key=lambda move: abs(move - self.cursor))

    def note(self) -> str:
        return _("press Space") if self.game.chance else self.effect() if self.game.is_legal(self.cursor) else ""

    def legend(self) -> list[str]:
        return [_("The number keys play what is numbered on the board.")]

    def effect(self) -> str:
        """Of the legal action under the cursor."""
        raise NotImplementedError

    def action_space(self) -> None:
        """Space only rolls, so that pressing it twice cannot spend the roll."""
        self.chosen(None)

    def action_pick(self, move: Move) -> None:
        if move in self.places:
            self.point(move)
            self.chosen(move)

    def paint_die(self, canvas: Canvas, x: int, y: int) -> None:
        """A roll stays in view, in its team's colour while it is being spent, until the next is thrown."""
        view, look = self.seen(), self.look
        die = None if self.live and view["chance"] else view["die"]
        spent = view["over"] or (view["chance"] and not self.live)
        region = draw_die(canvas, x, y, look, die and die["roll"], look.faint if spent else look.teams[view["turn"]])
        self.buttons.append((region, self.action_space))
