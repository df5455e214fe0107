"""Tachón's board: two rows of characters as stacks of squares, what each side has left, and the die."""

from collections.abc import Callable

from textual.geometry import Region

from engine.game import Move
from engine.tachon.game import TachonGame
from engine.tachon.spec import OPTIONS
from engine.tachon.view import TachonView
from ninefold.play.narration.tachon import squares
from ninefold.play.words import _
from ninefold.terminal import sprites
from ninefold.terminal.boards.dice import NUMBER_KEYS, DiceBoard
from ninefold.terminal.canvas import Canvas, blend, ink

HEADER_HEIGHT = sprites.DIE_HEIGHT + 1
BESIDE_SQUARES = 4  # rows: the cursor, the head, the letter and the key
WIDEST_STACK = 8
GAP = 3


class TachonBoard(DiceBoard):
    UNDO_KEY = "Z"
    game: TachonGame
    seen: Callable[[], TachonView]

    @property
    def aimed_at(self) -> int | None:
        """The team on whose characters the pips are being spent."""
        return next((offer.get("team") for offer in self.seen()["legal"]), None)

    def stepped(self, right: int, down: int) -> Move:
        return (self.cursor + right) % len(self.seen()["sides"][0])

    def effect(self) -> str:
        shown = self.seen()["sides"][self.aimed_at or 0][self.cursor]
        return _("{move} has {left} of {size} left").format(move=shown["name"], left=shown["left"], size=shown["size"])

    def title(self) -> str:
        """Without the sizes, which the board shows, and the options that are as usual."""
        chosen = ((name, getattr(self.game.spec, name)) for name in OPTIONS)
        return " ".join(["Tachón", *(f"{name}={value}" for name, value in chosen if value != OPTIONS[name][0])])

    def paint(self, canvas: Canvas) -> None:
        view = self.seen()
        characters, tallest = len(view["sides"][0]), max(each["size"] for side in view["sides"] for each in side)
        pitch = max(2, min(WIDEST_STACK, (canvas.width - GAP) // 2 // characters))
        room = canvas.height - HEADER_HEIGHT - BESIDE_SQUARES
        boxed = pitch >= 3 and 2 * tallest + 1 <= room
        height = BESIDE_SQUARES + (2 * tallest + 1 if boxed else tallest)
        top = max(0, (canvas.height - HEADER_HEIGHT - height) // 2)
        side = max(pitch * characters, min(24, (canvas.width - GAP) // 2))
        left = max(0, (canvas.width - 2 * side - GAP) // 2)
        middle = left + side + GAP // 2
        self.paint_die(canvas, middle - sprites.DIE_WIDTH // 2, top)
        pips = " ".join(self.look.pip * view["pips"])
        canvas.centre(
            Region(middle - 6, top + 5, 13, 1), [pips], ink(self.look.teams[view["turn"] or 0], self.look.page)
        )
        rule = Region(middle, top + HEADER_HEIGHT + 1, 1, height - 1)
        canvas.fill(rule, ink(self.look.rule, self.look.page), self.look.thin[1])
        for team in range(2):
            x = left + team * (side + GAP)
            self._count(canvas, team, Region(x + 6 * team, top, side - 6, sprites.DIE_HEIGHT))
            x += (side - pitch * characters) // 2
            for character in range(characters):
                region = Region(x + character * pitch, top + HEADER_HEIGHT, pitch, height)
                self._character(canvas, team, character, region, boxed)

    def _count(self, canvas: Canvas, team: int, region: Region) -> None:
        look, (left, total) = self.look, squares(self.seen()["sides"][team])
        caption = f"{look.marks[team]} " + _("{left} of {total} left").format(left=left, total=total)
        canvas.centre(region, ["", *sprites.numeral(left), caption], ink(look.teams[team], look.page, bold=True))

    def _character(self, canvas: Canvas, team: int, character: Move, region: Region, boxed: bool) -> None:
        look, shown = self.look, self.seen()["sides"][team][character]
        size, left, aimed = shown["size"], shown["left"], team == self.aimed_at
        pointed = aimed and self.choosing and character == self.cursor
        colour = look.teams[team] if left else look.faint
        width = region.width - (1 - region.width % 2) if boxed or region.width > 3 else region.width - 1
        step = 1 + boxed
        top = region.bottom - 2 - step * size - boxed

        def line(y: int, text: str, colour: str, reverse: bool = False) -> None:
            canvas.centre(Region(region.x, y, width, 1), [text], ink(colour, look.page, bold=True, reverse=reverse))

        if boxed:
            canvas.frame(Region(region.x, top, width, 2 * size + 1), look.frame, ink(colour, look.page))
        for square in range(size):
            y, crossed = top + boxed + step * square, square < size - left
            place = Region(region.x + boxed, y, width - 2 * boxed, 1)
            ground = look.allowed if pointed else look.tile if crossed else blend(colour, look.tile, 0.3)
            style = ink(look.teams[1 - team] if crossed else colour, ground, bold=crossed)
            canvas.fill(place, style)
            if boxed:
                canvas.centre(place, ["╳" * place.width * crossed], style)
                canvas.write(place.x, y + 1, look.thin[0] * place.width * (square < size - 1), ink(colour, look.page))
            else:
                canvas.centre(place, ["×" if crossed else "■"], style)
        line(top - 1, look.marks[team] if left else "†", colour)
        line(region.bottom - 2, shown["name"], colour, reverse=pointed)
        if aimed:
            self.places[character] = region
            if self.choosing:
                line(region.bottom - 1, NUMBER_KEYS[character], look.faint)
            if pointed or character == self.hint:
                line(top - 2, "»«"[:width] if character == self.hint and not pointed else "▾", look.accent)
