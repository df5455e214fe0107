"""The page's plots, as SVG that `page.css` colours."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from engine.errors import printable
from ninefold.arena.stats.sprt import Sprt
from ninefold.arena.stats.standings import Duel, Row

WIDTH = 720
POINTS = 240  # on the line of a test, however many pairs it took
LABEL_LENGTH = 22


@dataclass(frozen=True, slots=True)
class Axis:
    """Maps values from `low` to `high` onto the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    def ticks(self, least_step: float = 0.0) -> Iterator[float]:
        """A handful of round values."""
        rough = max((self.high - self.low) / 8, least_step)
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        return (step * n for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1))


def rating_plot(rows: Sequence[Row]) -> str:
    return _intervals("Ratings with their 95% intervals", [(row.name, row.elo, row.margin) for row in rows])


def difference_plot(duel: Duel) -> str:
    """Beside the other engine, which stands at 0."""
    gap, (first, second) = duel.difference, duel.names
    return _intervals("The Elo difference with its 95% interval", [(first, gap.elo, gap.margin), (second, 0, 0)])


def _intervals(label: str, rows: Sequence[tuple[str, float, float]]) -> str:
    """Each value as a dot on its interval."""
    bottom = 28 * len(rows) + 10
    ends = [elo + side * margin for _, elo, margin in rows for side in (-1, 1)]
    x = Axis(min(ends) - 5, max(ends) + 5, 190, 700)
    shapes = []
    for tick in x.ticks():
        shapes += [_line(x(tick), 4, x(tick), bottom, "grid"), _text(x(tick), bottom + 14, f"{tick:g}", "middle")]
    for place, (name, elo, margin) in enumerate(rows):
        y, name = 28 * place + 20, printable(name)
        shapes += [
            _text(178, y, name if len(name) <= LABEL_LENGTH else name[: LABEL_LENGTH - 1] + "…", "end"),
            _line(x(elo - margin), y, x(elo + margin), y, "interval"),
            f'<circle class="dot" cx="{x(elo)}" cy="{y}" r="5"><title>{elo:+.1f} +/- {margin:.1f}</title></circle>',
        ]
    return _svg(label, bottom + 28, shapes)


def sprt_plot(sprt: Sprt, pair_history: bytes) -> str:
    """The log-likelihood ratio on its way between the two bounds."""
    stride = math.ceil(len(pair_history) / POINTS) or 1
    pairs = [0] * 5
    trace = [(0, 0.0)]
    for start in range(0, len(pair_history), stride):
        pairs = [count + pair_history.count(index, start, start + stride) for index, count in enumerate(pairs)]
        trace.append((2 * sum(pairs), sprt.llr(pairs)))
    heights = [*sprt.bounds, *(llr for _, llr in trace)]
    x, y = Axis(0, max(trace[-1][0], 2), 50, 690), Axis(min(heights) * 1.2, max(heights) * 1.2, 250, 10)
    shapes = [_text(x(tick), 266, f"{tick:,.0f}", "middle") for tick in x.ticks(least_step=2)]
    for tick in y.ticks():
        shapes += [_line(x.start, y(tick), x.end, y(tick), "grid"), _text(x.start - 8, y(tick), f"{tick:g}", "end")]
    for name, bound, shift in zip(("H0", "H1"), sprt.bounds, (11, -11), strict=True):
        shapes.append(_line(x.start, y(bound), x.end, y(bound), "bound"))
        shapes.append(_text(x.start + 4, y(bound) + shift, f"accept {name}", "start"))
    path = " ".join(f"{x(games)},{y(llr)}" for games, llr in trace)
    shapes += [f'<polyline class="trace" points="{path}"/>', _text(370, 286, "games", "middle")]
    return _svg("The log-likelihood ratio after each pair of games", 298, shapes)


def _svg(label: str, height: int, shapes: list[str]) -> str:
    svg = f'<svg class="plot" role="img" aria-label="{label}" viewBox="0 0 {WIDTH} {height}">{"".join(shapes)}</svg>'
    return f'<div class="wide">{svg}</div>'


def _line(x1: float, y1: float, x2: float, y2: float, kind: str) -> str:
    return f'<line class="{kind}" x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}"/>'


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
