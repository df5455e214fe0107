"""A grid as text: the whole board if it fits a screen, else the allowed area, else a window onto that."""

from collections.abc import Callable, Iterator
from itertools import product, zip_longest

from engine.game import A1, TEAM_LETTERS, Point
from engine.grid import a1
from engine.grid.game import GridGame
from engine.grid.notation import MAX_HEXADECIMAL_WIDTH as MAX_HEXADECIMAL_WIDTH
from engine.grid.spec import GridSpec
from engine.grid.view import view

MAX_COLUMNS, MAX_ROWS = 132, 100
WINDOW = {2: (16, 16), 3: (7, 7, 3), 4: (5, 5, 3, 3)}
ROW_RULES = " -=#"
GAP = "   "
FORBIDDEN = "!"

Box = tuple[range, ...]
"""The coordinates shown, on each axis."""


def draw(game: GridGame) -> str:
    spec, spell = game.spec, game.spell_cell
    whole = (range(spec.width),) * spec.dimensions
    box, lines = next((box, lines) for box in views(game, whole) if (lines := draw_box(game, box)))
    status = game.status()
    if (area := game.area()) is not None:
        status += " anywhere" if box_between(*area) == whole else f" in {between(box_between(*area), spell)}"
    if game.turn == 0 and game.forbidden():
        status += f" but on {FORBIDDEN}"
    if game.last is not None:
        status += f"; last move {game.spell(game.last)}"
    if box != whole:
        lines.append(f"showing {between(box, spell)} of a board that runs from {between(whole, spell)}")
    return "\n".join([*lines, status])


def views(game: GridGame, whole: Box) -> Iterator[Box]:
    yield whole
    area = game.area()
    box = whole if area is None else box_between(*area)
    yield box
    centre = [axis[len(axis) // 2] for axis in box]
    if game.last is not None and all(c in axis for c, axis in zip(game.spec.point(game.last), box, strict=True)):
        centre = list(game.spec.point(game.last))
    sizes = [min(size, len(box[0])) for size in WINDOW[len(box)]]
    starts = [
        min(max(middle - size // 2, axis.start), axis.stop - size)
        for middle, size, axis in zip(centre, sizes, box, strict=True)
    ]
    yield tuple(range(start, start + size) for start, size in zip(starts, sizes, strict=True))


def box_between(first: Point, last: Point) -> Box:
    return tuple(range(low, high + 1) for low, high in zip(first, last, strict=True))


def between(box: Box, spell: Callable[[Point], str]) -> str:
    return " to ".join(spell(tuple(axis[end] for axis in box)) for end in (0, -1))


def draw_box(game: GridGame, box: Box) -> list[str]:
    """Slices side by side, z across and t down; in 3D a row of them wraps. Empty if that is larger than a screen."""
    cells = 1
    for axis in box:
        cells *= len(axis)
    if 3 * cells > MAX_COLUMNS * MAX_ROWS:
        return []
    glyphs = draw_cells(game, box)
    rows: list[list[Point]] = [[()]]
    if len(box) == 4:
        rows = [[(z, t) for z in box[2]] for t in box[3]]
    elif len(box) == 3:
        width = max(map(len, draw_slice(game, box, (box[2][0],), glyphs))) + len(GAP)
        across = max(1, MAX_COLUMNS // width)
        rows = [[(z,) for z in box[2][start : start + across]] for start in range(0, len(box[2]), across)]
    lines: list[str] = []
    for row in rows:
        slices = [draw_slice(game, box, place, glyphs) for place in row]
        width = max(map(len, slices[0]))
        lines += [""] * bool(lines)
        lines += [GAP.join(part.ljust(width) for part in parts).rstrip() for parts in zip_longest(*slices)]
    return lines if len(lines) <= MAX_ROWS and max(map(len, lines)) <= MAX_COLUMNS else []


def draw_slice(game: GridGame, box: Box, place: Point, glyphs: dict[Point, str]) -> list[str]:
    spec, columns, rows = game.spec, box[0], box[1]
    lettered = game.notation == A1 and game.a1_width is not None
    tops = [a1.column_label(x) if lettered else label(spec, x) for x in columns]
    sides = {y: a1.row_label(y, spec.width) if lettered else label(spec, y) for y in rows}
    cell_width, margin = max(3, len(tops[-1]) + 1), max(map(len, sides.values()))
    bars = ["|" * border_before(spec, x, columns) for x in columns]

    def line(start: str, parts: list[str], between_cells: list[str]) -> str:
        body = "".join(bar + part.rjust(cell_width) for bar, part in zip(between_cells, parts, strict=True))
        return f"{start:>{margin}} {body}"

    title = " ".join(f"{name}={label(spec, value)}" for name, value in zip("zt", place, strict=False))
    lines = [f"{'':{margin}}  {title}"] if place else []
    lines.append(line("", [top + " " for top in tops], [" " * len(bar) for bar in bars]))
    for y in rows:
        if border := border_before(spec, y, rows):
            lines.append(line("", [ROW_RULES[border] * cell_width] * len(columns), ["+" * len(bar) for bar in bars]))
        lines.append(line(sides[y], [glyphs[x, y, *place] for x in columns], bars))
    return lines


def label(spec: GridSpec, coordinate: int) -> str:
    return f"{coordinate:X}" if spec.width <= MAX_HEXADECIMAL_WIDTH else str(coordinate)


def border_before(spec: GridSpec, coordinate: int, shown: range) -> int:
    """How many levels of blocks begin here."""
    return sum(coordinate != shown[0] and coordinate % spec.width_at(level) == 0 for level in range(1, spec.depth))


def draw_cells(game: GridGame, box: Box) -> dict[Point, str]:
    """From the view. A decided block is filled with its owner's capital, or # if drawn."""
    seen = view(game, (tuple(axis[0] for axis in box), tuple(axis[-1] for axis in box)))
    glyphs = dict.fromkeys(product(*box), ".") | dict.fromkeys(seen["forbidden"], FORBIDDEN)
    glyphs |= {mark["at"]: TEAM_LETTERS[mark["team"]] for mark in seen["marks"]}
    for block in reversed(seen["blocks"]):  # the largest last
        ends = zip(block["first"], block["last"], box, strict=True)
        inside = product(*(range(max(first, axis.start), min(last + 1, axis.stop)) for first, last, axis in ends))
        glyphs |= dict.fromkeys(inside, "#" if block["team"] is None else TEAM_LETTERS[block["team"]].upper())
    cells = {point: f" {glyph} " for point, glyph in glyphs.items()} | {offer["at"]: "[.]" for offer in seen["legal"]}
    if (last := seen["last"]) and last["at"] in glyphs:
        cells[last["at"]] = f"({glyphs[last['at']]})"
    return cells
