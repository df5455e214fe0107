"""A view as SVG."""

from collections.abc import Callable, Iterator, Sequence
from html import escape
from math import isqrt
from typing import Any

CELL, MARGIN = 28, 30  # pixels
TEAMS = ("#c8372d", "#1f62b5", "#1c8046", "#8a4bb8")
LETTERS = "XOTS"
PAPER, INK, FAINT, LEGAL, LAST, DRAWN = "#fffdf7", "#333", "#ccc", "#d9f2dc", "#ffe9a0", "#888"

View = dict[str, Any]
Drawing = tuple[int, int, list[str]]
"""A width, a height and the elements."""


def draw(view: View, caption: str) -> str:
    width, height, parts = PAINTERS[view["family"]](view)
    width, height = max(width, 6 * CELL), height + CELL
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" text-anchor="middle" role="img"><title>{escape(view["game"])}</title>'
        f"{box(0, 0, width, height, PAPER, 'none')}{''.join(parts)}{text(width / 2, height - 16, caption, 13)}</svg>"
    )


def box(x: float, y: float, width: float, height: float, fill: str, stroke: str = FAINT, extra: str = "") -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}" stroke="{stroke}"{extra}/>'


def text(x: float, y: float, words: object, size: float, colour: str = INK) -> str:
    """With its middle at that point."""
    return f'<text x="{x:g}" y="{y + 0.35 * size:g}" font-size="{size:g}" fill="{colour}">{escape(str(words))}</text>'


def grid(view: View) -> Drawing:
    """The slices of a 3D board follow each other in reading order; in 4D, z runs across and t down."""
    first, labels, shape = view["window"]["first"], view["labels"], view["shape"]
    sizes = [*map(len, labels), 1, 1][:4]
    slices = sizes[2] * sizes[3]
    across = sizes[2] if len(labels) == 4 else isqrt(slices - 1) + 1
    pitch_x, pitch_y = (size * CELL + MARGIN + 14 * (slices > 1) for size in sizes[:2])
    fills = {tuple(offer["at"]): LEGAL for offer in view["legal"] if shape["depth"] > 1}
    fills |= {tuple(view["last"]["at"]): LAST} if view["last"] else {}
    marks = {tuple(mark["at"]): (LETTERS[mark["team"]], TEAMS[mark["team"]]) for mark in view["marks"]}
    marks |= {tuple(point): ("!", DRAWN) for point in view["forbidden"] if view["turn"] == 0}

    def cells(left: int, top: int, place: Sequence[int]) -> Iterator[str]:
        for row in range(sizes[1]):
            yield text(left - MARGIN / 2, top + (row + 0.5) * CELL, labels[1][row], 10)
            for column in range(sizes[0]):
                point, x, y = (first[0] + column, first[1] + row, *place), left + column * CELL, top + row * CELL
                yield box(x, y, CELL, CELL, fills.get(point, PAPER))
                if point in marks:
                    yield text(x + CELL / 2, y + CELL / 2, marks[point][0], 20, marks[point][1])
        yield from (text(left + (column + 0.5) * CELL, top - 9, label, 10) for column, label in enumerate(labels[0]))

    def borders(left: int, top: int) -> Iterator[str]:
        for axis in (0, 1):
            for at in range(sizes[axis] + 1):
                if levels := sum((first[axis] + at) % shape["side"] ** (up + 1) == 0 for up in range(shape["depth"])):
                    x, y = (left, top + at * CELL) if axis else (left + at * CELL, top)
                    way = f"h{sizes[0] * CELL}" if axis else f"v{sizes[1] * CELL}"
                    yield f'<path d="M{x} {y}{way}" stroke="{INK}" stroke-width="{levels}" stroke-linecap="square"/>'

    def areas(left: int, top: int, place: Sequence[int]) -> Iterator[str]:
        for area in (*view["blocks"], *view["line"]):
            if all(low <= c <= high for low, c, high in zip(area["first"][2:], place, area["last"][2:], strict=True)):
                x, y = (max(area["first"][axis] - first[axis], 0) for axis in (0, 1))
                right, bottom = (min(area["last"][axis] + 1 - first[axis], sizes[axis]) for axis in (0, 1))
                team = area["team"] if "team" in area else view["over"]["winner"]
                colour, extent = DRAWN if team is None else TEAMS[team], ((right - x) * CELL, (bottom - y) * CELL)
                if min(extent) > 0:
                    yield box(left + x * CELL, top + y * CELL, *extent, colour, "none", ' opacity="0.25"')

    parts: list[str] = []
    for number in range(slices):
        offsets = (number % sizes[2], number // sizes[2])[: len(labels) - 2]
        place = [start + offset for start, offset in zip(first[2:], offsets, strict=True)]
        left, top = MARGIN + number % across * pitch_x, (number // across + 1) * pitch_y - sizes[1] * CELL
        title = " ".join(f"{name}={axis[at]}" for name, axis, at in zip("zt", labels[2:], offsets, strict=False))
        parts += [text(left + sizes[0] * CELL / 2, top - 24, title, 11)] * (slices > 1)
        parts += [*cells(left, top, place), *areas(left, top, place), *borders(left, top)]
    return across * pitch_x + MARGIN // 2, -(-slices // across) * pitch_y + 4, parts


def triumph(view: View) -> Drawing:
    side, size = view["shape"]["width"], 2 * CELL
    pieces = {tuple(piece["at"]): piece for piece in view["pieces"]}
    parts = []
    for row in range(side):
        parts += [
            text(MARGIN / 2, MARGIN + (row + 0.5) * size, row, 10),
            text(MARGIN + (row + 0.5) * size, 20, row, 10),
        ]
        for column in range(side):
            x, y, piece = MARGIN + column * size, MARGIN + row * size, pieces.get((column, row))
            parts.append(box(x, y, size, size, TEAMS[piece["team"]] if piece and piece["locked"] else PAPER, INK))
            if piece:
                colour = PAPER if piece["locked"] else TEAMS[piece["team"]]
                parts.append(text(x + CELL, y + CELL, f"{LETTERS[piece['team']]}{piece['value']}", 22, colour))
    return side * size + 2 * MARGIN, side * size + MARGIN + CELL, [*parts, die(view, side * size + MARGIN)]


def tachon(view: View) -> Drawing:
    """Each character is a stack of squares, which is crossed from the top."""
    floor = MARGIN // 2 + CELL * max(character["size"] for side in view["sides"] for character in side)
    parts, x = [], MARGIN
    for team, side in enumerate(view["sides"]):
        for character in side:
            parts.append(text(x + CELL / 2, floor + 12, character["name"], 13, TEAMS[team]))
            for square in range(character["size"]):
                y = floor - (square + 1) * CELL
                parts.append(box(x, y, CELL, CELL, PAPER, TEAMS[team]))
                if square >= character["left"]:
                    parts.append(f'<path d="M{x} {y}l{CELL} {CELL}m0 -{CELL}l-{CELL} {CELL}" stroke="{INK}"/>')
            x += CELL + 6
        x += MARGIN
    return x, floor + 2 * CELL, [*parts, die(view, floor + CELL - 4)]


def die(view: View, top: int) -> str:
    thrown = view["die"]
    words = f"{LETTERS[thrown['team']].lower()} threw {thrown['roll']}" if thrown else ""
    return text(MARGIN + CELL, top + 16, words, 13)


PAINTERS: dict[str, Callable[[View], Drawing]] = {"grid": grid, "triumph": triumph, "tachon": tachon}
