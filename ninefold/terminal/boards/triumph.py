"""Tic Tac Triumph's board: nine pieces, the die, the move counter and the pressure."""

from collections.abc import Callable
from textwrap import wrap

from textual.geometry import Region

from engine.game import Move, Point
from engine.triumph.game import TriumphGame
from engine.triumph.notation import SIDE
from engine.triumph.view import Offer, TriumphView
from ninefold.play.narration.triumph import counter, effect
from ninefold.play.words import _
from ninefold.terminal import sprites
from ninefold.terminal.boards.dice import NUMBER_KEYS, DiceBoard
from ninefold.terminal.canvas import Canvas, blend, ink

CELL_WIDTH, CELL_HEIGHT = 13, 7
GAP = 3


class TriumphBoard(DiceBoard):
    game: TriumphGame
    seen: Callable[[], TriumphView]

    def __init__(self, game: TriumphGame) -> None:
        super().__init__(game)
        self.cursor = SIDE**2 // 2

    def stepped(self, right: int, down: int) -> Move:
        y, x = divmod(self.cursor, SIDE)
        return SIDE * max(0, min(y + down, SIDE - 1)) + max(0, min(x + right, SIDE - 1))

    def effect(self) -> str:
        return effect(self.game, self.cursor)

    def _offer(self, point: Point) -> Offer | None:
        return next((offer for offer in self.seen()["legal"] if offer.get("at") == point), None)

    def title(self) -> str:
        return str(self.game.spec).capitalize()

    def paint(self, canvas: Canvas) -> None:
        width = max(7, min(CELL_WIDTH, (canvas.width - GAP - sprites.DIE_WIDTH) // SIDE))
        height = max(3, min(CELL_HEIGHT, canvas.height // SIDE))
        left = max(0, (canvas.width - SIDE * width - GAP - sprites.DIE_WIDTH) // 2)
        top = max(0, (canvas.height - SIDE * height) // 2)
        for cell in range(SIDE**2):
            self.places[cell] = Region(left + cell % SIDE * width, top + cell // SIDE * height, width, height)
            self._cell(canvas, cell, self.places[cell])
        self._margin(canvas, Region(left + SIDE * width + GAP - 1, top, sprites.DIE_WIDTH + 2, SIDE * height))

    def _cell(self, canvas: Canvas, cell: Move, region: Region) -> None:
        view, look, point = self.seen(), self.look, (cell % SIDE, cell // SIDE)
        piece = next((piece for piece in view["pieces"] if piece["at"] == point), None)
        colour = look.rule if piece is None else look.teams[piece["team"]]
        pointed = self.choosing and cell == self.cursor
        ground = look.allowed if pointed else look.tile
        if point in view["line"]:
            ground = look.winning
        elif piece and piece["locked"]:
            ground = blend(colour, look.tile, 0.25)
        inside, style = region.shrink((1, 1, 1, 1)), ink(colour, ground, bold=True)
        canvas.fill(inside, style)
        canvas.frame(region, look.frame, ink(look.accent if pointed else colour, look.page, bold=pointed))
        left, right = "»«" if cell == self.hint else "()" if point == view["acted"] else "  "
        key = ink(look.accent if pointed else look.faint, look.page, bold=pointed, reverse=pointed)
        canvas.write(region.x + 1, region.y, left + NUMBER_KEYS[cell] + right, key)
        name = f" {self.game.spell(cell)} "
        canvas.write(region.right - 1 - len(name), region.bottom - 1, name, ink(look.faint, look.page))
        if piece and inside.height < 5:
            canvas.centre(inside, [f"{look.marks[piece['team']]}{piece['value']}{look.lock * piece['locked']}"], style)
            return
        if piece:
            canvas.centre(inside, sprites.numeral(piece["value"]), style)
            for corner in (inside.x + 1, inside.right - 2):  # above the numeral, a circle would dot the 1
                canvas.write(corner, inside.y, look.marks[piece["team"]], style)
        foot = Region(inside.x, inside.bottom - 1, inside.width, 1)
        if piece and piece["locked"]:
            star = "*" if ground == look.winning else look.lock
            canvas.centre(foot, [" ".join([star, _("LOCKED"), star])], style)
        elif pointed and (offer := self._offer(point)):
            text = f"→ {look.marks[piece['team'] if piece else view['turn'] or 0]} {offer['value']}"
            text = text if offer["value"] else "→ 0"
            canvas.centre(foot if piece else inside, [text], ink(look.ink, ground, bold=True))

    def _margin(self, canvas: Canvas, region: Region) -> None:
        view, look = self.seen(), self.look
        (number, pressure), pressing = counter(self.game), view["pressure"] == "on"

        def lines(y: int, text: str, colour: str, loud: bool = False) -> None:
            wrapped = wrap(text, region.width)
            band, style = Region(region.x, y, region.width, len(wrapped)), ink(colour, look.page, loud, reverse=loud)
            canvas.fill(band, style)
            canvas.centre(band, wrapped, style)

        die = region.y + max(1, (region.height - sprites.DIE_HEIGHT) // 2)
        lines(max(region.y, die - 3), number.capitalize(), look.accent, loud=True)
        self.paint_die(canvas, region.x + 1, die)
        if view["extra"]:
            lines(die + sprites.DIE_HEIGHT, _("extra turn"), look.teams[view["turn"] or 0])
        lines(
            die + sprites.DIE_HEIGHT + 2,
            pressure.capitalize(),
            look.teams[0] if pressing else look.faint,
            pressing,
        )
