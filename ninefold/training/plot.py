"""Strength over time, as lines of text and as SVG."""

from collections.abc import Sequence
from html import escape

from ninefold.arena.report.plots import Axis
from ninefold.training.gate import Strength

BAR = 40
TITLE = "score against the default, with 95% intervals"
Point = tuple[float, Strength]
"""Minutes of training, and the strength that they reached."""


def point_line(minutes: float, strength: Strength) -> str:
    """The bar runs from 0 to 100%, with a mark at a fair share."""
    bar = ["#" if place < round(BAR * strength.score) else "." for place in range(BAR)]
    bar[round(BAR * strength.fair)] = "|"
    return f"{minutes:7.1f} {strength.games:6} {strength.score:7.1%} +/- {strength.margin:5.1%}  {''.join(bar)}"


def strength_svg(spec: str, points: Sequence[Point]) -> str:
    fair = points[0][1].fair
    x, y = Axis(0, 1.05 * points[-1][0], 60, 700), Axis(0, 1, 320, 50)
    parts = [f'<text x="60" y="28" font-size="16">{escape(spec)}: {TITLE}</text>']
    for share in (0, 0.25, 0.5, 0.75, 1):
        parts.append(f'<path d="M60 {y(share)}H700" stroke="#ddd"/>')
        parts.append(f'<text x="52" y="{y(share) + 4}" text-anchor="end">{share:.0%}</text>')
    parts += [f'<text x="{x(minutes)}" y="340" text-anchor="middle">{minutes:g}</text>' for minutes in x.ticks()]
    parts.append(
        '<text x="380" y="362" text-anchor="middle">minutes of training; the dashed line is a fair share</text>'
    )
    parts.append(f'<path d="M60 {y(fair)}H700" stroke="#555" stroke-dasharray="5 4"/>')
    line = " ".join(f"{x(minutes)},{y(strength.score)}" for minutes, strength in points)
    parts.append(f'<polyline points="{line}" fill="none" stroke="#1565c0" stroke-width="2"/>')
    for minutes, (_, score, margin, _) in points:
        parts.append(
            f'<path d="M{x(minutes)} {y(max(score - margin, 0))}V{y(min(score + margin, 1))}" stroke="#1565c0"/>'
        )
        parts.append(f'<circle cx="{x(minutes)}" cy="{y(score)}" r="4" fill="#1565c0"/>')
    frame = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 380" font-family="sans-serif" font-size="13"'
    return "\n".join([f"<svg {frame}>", '<rect width="720" height="380" fill="white"/>', *parts, "</svg>\n"])
