"""GoGui's graphics commands, which show on a Go board what stones cannot."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from cython_core import DRAW
from engine.events import Line
from engine.game import Move
from protocol.gtp.match import Match

OPEN = ("#f0d9a6", "#dcb872")  # neighbouring blocks differ
ALLOWED = ("#b4e3a2", "#8fcf7e")
DECIDED = {0: "#5c6670", 1: "#f7f7f7", DRAW: "#b9aea0"}
WINNING_LINE = "#e8604c"
LOSING, EVEN, WINNING = (232, 96, 76), (245, 225, 130), (96, 190, 100)


def board(match: Match) -> str:
    """Every cell's colour, so that none is left over from an earlier position."""
    return colour_lines(match, board_colours(match).items())


def area(match: Match) -> str:
    moves = match.game.moves()
    lines = [colour_lines(match, ((move, ALLOWED[1]) for move in moves)), f"TEXT {match.status()}; moves: {len(moves)}"]
    return "\n".join(filter(None, lines))


def values(match: Match, lines: Sequence[Line]) -> str:
    """Each move with the mover's expected score in percent."""
    if not lines:
        return f"TEXT {match.status()}"
    vertex, best = match.goban.vertex, lines[0]
    labels = " ".join(f"{vertex(line.moves[0])} {100 * line.value:.0f}" for line in lines)
    colours = colour_lines(match, ((line.moves[0], shade(line.value)) for line in lines))
    text = f"{match.status()}: {vertex(best.moves[0])} scores {100 * best.value:.0f}%"
    return f"{colours}\nLABEL {labels}\nTEXT {text}"


def board_colours(match: Match) -> dict[Move, str]:
    game, spec = match.game, match.game.spec
    line = {spec.index_of(first, 1) for first in game.line()}
    colours = {}
    for move in match.goban.places:
        point = spec.point(move)
        parity = sum(coordinate // spec.side for coordinate in point) % 2
        if spec.depth == 1 and move in line:
            colours[move] = WINNING_LINE
        elif block := game.block_over(point):
            colours[move] = DECIDED[block.result]
        else:
            colours[move] = (ALLOWED if spec.depth > 1 and game.is_legal(move) else OPEN)[parity]
    return colours


def shade(value: float) -> str:
    end, weight = (WINNING if value > 0.5 else LOSING), min(4 * abs(value - 0.5), 1)
    return "#" + "".join(f"{round(even + weight * (full - even)):02x}" for even, full in zip(EVEN, end, strict=True))


def colour_lines(match: Match, colours: Iterable[tuple[Move, str]]) -> str:
    goban, vertices = match.goban, defaultdict(list)
    for move, colour in colours:
        vertices[colour].append(goban.vertex(move))
    return "\n".join(f"COLOR {colour} {' '.join(group)}" for colour, group in vertices.items())
