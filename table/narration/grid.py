"""A grid in words."""

from collections.abc import Sequence

from cython_core import DRAW
from engine.game import Move, Point, format_point
from engine.grid.drawing import MAX_HEXADECIMAL_WIDTH, label
from engine.grid.game import GridGame
from table.narration.narrator import Narrator, Remark
from table.words import _


def span(first: Point, last: Point) -> str:
    return _("{first} to {last}").format(first=format_point(first), last=format_point(last))


def allowed_area(game: GridGame) -> str:
    """As `3,3–5,5`, for a sentence that has a `to` already."""
    level, index = game.core.area
    return "–".join(map(format_point, game.spec.corners(index, level)))


class GridNarrator(Narrator):
    game: GridGame

    def play(self, move: Move) -> list[Remark]:
        game, team, spec = self.game, self.game.turn, self.game.spec
        game.play(move)
        remarks = [Remark(team, _("plays {move}").format(move=game.format_move(move)))]
        if block := game.block_over(spec.point(move)):
            where = span(*spec.corners(spec.index_of(block.first, block.level), block.level))
            if block.result == DRAW:
                remarks.append(Remark(None, _("the block {area} is drawn").format(area=where)))
            else:
                remarks.append(Remark(team, _("wins the block {area}").format(area=where), loud=True))
        return remarks

    def request(self) -> str:
        level, index = self.game.core.area
        if not level:
            return _("to move anywhere")
        return _("to move in {area}").format(area=span(*self.game.spec.corners(index, level)))

    def refusal(self, move: Move) -> str:
        game, point = self.game, self.game.spec.point(move)
        level, index = game.core.area
        if game.spec.index_of(point, level) != index:
            return _("you must play in {area}").format(area=span(*game.spec.corners(index, level)))
        if game.mark_at(point) is not None:
            return _("that cell is taken")
        return _("that block is decided, so nobody plays in it")

    def example(self) -> str:
        return format_point([self.game.spec.width // 2] * self.game.spec.dimensions)

    def coordinate(self, word: str) -> str:
        """The picture of a small board writes 10 to 15 as A to F, and people type what they see."""
        letters = {label(self.game.spec, number).lower(): str(number) for number in range(10, MAX_HEXADECIMAL_WIDTH)}
        return letters.get(word, word)

    def undoable(self, people: Sequence[bool]) -> int:
        """Back to before the last move that a person made."""
        game = self.game
        recent = range(1, min(game.teams, len(game.history)) + 1)
        return next((back for back in recent if people[(game.turn - back) % game.teams]), 0)
