"""Playing below full strength: a small fixed amount of work, then a choice among the best moves with some noise."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from engine.events import Line
from engine.game import Game


class Handicap(NamedTuple):
    nodes: int
    lines: int
    """How many of the best moves are in the running."""
    noise: float
    """The standard deviation of the error added to each one's value."""
    relative: bool = False
    """The error is in units of the gap between the best and the worst in the running."""


HANDICAPS = {
    "easy": Handicap(nodes=24, lines=16, noise=0.5),
    "normal": Handicap(nodes=120, lines=5, noise=0.14),
    "hard": Handicap(nodes=1200, lines=3, noise=0.03),
}
DICE_HANDICAPS = {
    "easy": Handicap(nodes=300, lines=6, noise=0.7, relative=True),
    "normal": Handicap(nodes=1500, lines=6, noise=0.35, relative=True),
    "hard": Handicap(nodes=5000, lines=6, noise=0.17, relative=True),
}
"""With dice a shallow search is already near perfect, and the gaps between actions vary a hundredfold by game."""


def handicap_for(level: str, game: Game) -> Handicap | None:
    return (DICE_HANDICAPS if game.has_dice else HANDICAPS).get(level)


def choose(lines: Sequence[Line], handicap: Handicap, rng: Random) -> Line:
    """A win that has been seen is always taken, and a loss that has been seen is avoided if it can be."""
    running = [line for line in lines[: handicap.lines] if line.value > 0]
    if not running or running[0].value == 1:
        return lines[0]
    noise = handicap.noise * (running[0].value - running[-1].value if handicap.relative else 1)
    return max(running, key=lambda line: line.value + rng.gauss(0, noise))
