"""Beside the board: who plays, how the game stands, and what has happened."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from textwrap import wrap

from textual.geometry import Region

from engine.errors import printable
from ninefold.play.match import Match
from ninefold.play.words import _
from ninefold.terminal.boards import Board
from ninefold.terminal.canvas import Canvas, Drawing, ink

SHADES = "█▒▓░"  # so that the teams' shares differ without colours


@lru_cache(256)
def wrapped(text: str, width: int) -> list[str]:
    """A move that is wider than a line breaks after a comma, never inside a number."""
    words = (word.replace(",", ", ") if len(word) > width else word for word in text.split())
    return [re.sub(r"(?<=\d,) (?=\d)", "", line) for line in wrap(" ".join(words), width)]


class Panel(Drawing):
    def __init__(self, match: Match, board: Board, evaluating: Callable[[], bool]) -> None:
        super().__init__()
        self.match, self.board, self.evaluating = match, board, evaluating

    @property
    def ground(self) -> str:
        return self.look.panel

    def paint(self, canvas: Canvas) -> None:
        y = self._seats(canvas, 1) + 1
        if dead_end := self.match.dead_end:
            style = ink(self.look.accent, self.look.panel, bold=True)
            y = canvas.paragraph(1, y, canvas.width - 2, dead_end.capitalize(), style) + 1
        y = self._choices(canvas, y) if self.match.choices else self._advice(canvas, y)
        if 0 < (height := self.board.overview_height()) < canvas.height - y:
            self.board.paint_overview(canvas, y)
            y += height + 1
        self._log(canvas, self._heading(canvas, y, _("Moves")))

    def _advice(self, canvas: Canvas, top: int) -> int:
        if self.match.advisor and self.evaluating():
            return self._evaluation(canvas, top, self.match.advisor.shares) + 1
        return top

    def _choices(self, canvas: Canvas, top: int) -> int:
        look, y = self.look, self._heading(canvas, top, _("Choose"))
        for choice in self.match.choices:
            canvas.write(1, y, choice.word[0].upper(), ink(look.accent, look.panel, bold=True))
            end = canvas.paragraph(3, y, canvas.width - 4, choice.meaning, ink(look.ink, look.panel))
            self.buttons.append((Region(0, y, canvas.width, end - y), partial(self.match.choose, choice)))
            y = end
        return y + 1

    def _heading(self, canvas: Canvas, y: int, text: str) -> int:
        look = self.look
        canvas.fill(Region(1, y, canvas.width - 2, 1), ink(look.rule, look.panel), look.frame[4])
        canvas.write(1, y, text + " ", ink(look.accent, look.panel, bold=True))
        return y + 1

    def _seats(self, canvas: Canvas, top: int) -> int:
        look, match = self.look, self.match
        for team, seat in enumerate(match.seats):
            y, active = top + team, team == (match.result if match.over else match.actor)
            ground = look.tile if active else look.panel
            canvas.fill(Region(0, y, canvas.width, 1), ink(look.ink, ground))
            pointer = ("★" if match.over else "▸") if active else " "
            mark, colour = (look.marks[team], look.teams[team]) if match.sides_chosen else ("?", look.faint)
            x = canvas.write(0, y, f"{pointer}{mark} ", ink(colour, ground, bold=True))
            x = canvas.write(x, y, printable(seat.name), ink(look.ink, ground, bold=active))
            if active and match.busy and not seat.local:
                canvas.write(x + 1, y, "…", ink(look.accent, ground, bold=True))
        return top + len(match.seats)

    def _evaluation(self, canvas: Canvas, top: int, shares: tuple[float, ...]) -> int:
        look, width = self.look, canvas.width - 2
        y = self._heading(canvas, top, _("Evaluation"))
        edges = [1 + round(width * edge) for edge in accumulate(shares, initial=0.0)]
        for team, (start, stop) in enumerate(pairwise(edges)):
            style = ink(look.teams[team], look.panel, bold=True)
            canvas.write(start, y, SHADES[team] * (stop - start), style)
            label = f"{look.marks[team]} {100 * shares[team]:.0f}{'%' * (len(shares) < 4)}"
            canvas.write(1 + team * (width - len(label)) // (len(shares) - 1), y + 1, label, style)
        return y + 2

    def _log(self, canvas: Canvas, top: int) -> None:
        """The newest remark is at the top."""
        look, y = self.look, top
        for remark in reversed(self.match.log[-canvas.height :]):
            lines = wrapped(remark.text, max(canvas.width - 4, 1))
            if y > top and y + len(lines) > canvas.height:
                return
            colour = look.faint if remark.team is None else look.teams[remark.team]
            canvas.write(1, y, "·" if remark.team is None else look.marks[remark.team], ink(colour, look.panel, True))
            for line in lines:
                canvas.write(3, y, line, ink(look.ink, look.panel, bold=remark.loud))
                y += 1
