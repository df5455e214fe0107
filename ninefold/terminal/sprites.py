"""Large marks, digits and the die, drawn with half blocks: a character is two square pixels, one above the other."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from math import hypot

from textual.geometry import Region

from ninefold.play.looks import Look
from ninefold.terminal.canvas import Canvas, ink

HALVES = " ▄▀█"
LARGEST_MARK = 15
DIGITS = (
    "### .#. ### ### #.# ### ### ### ### ###",
    "#.# ##. ..# ..# #.# #.. #.. ..# #.# #.#",
    "#.# .#. ### .## ### ### ### ..# ### ###",
    "#.# .#. #.. ..# ..# ..# #.# ..# #.# ..#",
    "### ### ### ### ..# ### ### ..# ### ###",
)
FACES = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}
"""Where the pips are, on a 3 by 3 grid in reading order."""
DIE_WIDTH, DIE_HEIGHT = 11, 5


def halved(pixels: Sequence[Sequence[bool]]) -> tuple[str, ...]:
    pairs = zip_longest(pixels[::2], pixels[1::2], fillvalue=[False] * len(pixels[0]))
    return tuple("".join(HALVES[2 * up + down] for up, down in zip(*pair, strict=True)) for pair in pairs)


@lru_cache(256)
def mark(look: Look, team: int, width: int, height: int) -> tuple[str, ...]:
    """A team's shape for a space of this many characters; its small glyph where there is no room for more."""
    size = min(width - 2, 2 * height - 1 - 2 * (height > 3), LARGEST_MARK)
    size -= 1 - size % 2
    if size < 5:
        return (look.marks[team],)
    reach = size // 2
    pen = 1 + (look.solid and size > 5) + (size > 11)

    def inked(x: int, row: int) -> bool:
        y = row - reach - (row > reach)  # the middle row is doubled, to fill whole characters
        if team == 0:
            return 0 <= abs(x) - abs(y) < pen
        circle, triangle = reach + 0.45 - hypot(x, y), min(row // 2 - abs(x), size - row)
        depth = (circle, triangle, reach - max(abs(x), abs(y)))[team - 1]
        return depth >= 0 and (depth < pen or (look.solid and team > 1))

    margin = [[False] * size] * ((height - reach - 1) % 2)  # centres the mark to the pixel
    return halved([*margin, *([inked(x, row) for x in range(-reach, reach + 1)] for row in range(size + 1)), *margin])


def numeral(number: int) -> tuple[str, ...]:
    rows = [".".join(row.split()[int(digit)] for digit in str(number)) for row in DIGITS]
    return halved([[pixel == "#" for pixel in row] for row in rows])


def draw_die(canvas: Canvas, x: int, y: int, look: Look, roll: int | None, colour: str) -> Region:
    """A die that has not been thrown shows a question mark."""
    region = Region(x, y, DIE_WIDTH, DIE_HEIGHT)
    face, style = region.shrink((1, 1, 1, 1)), ink(colour, look.tile, bold=True)
    canvas.frame(region, look.frame, ink(colour, look.page))
    canvas.fill(face, style)
    if roll is None:
        canvas.centre(face, ["?"], style)
    else:
        for row, column in (divmod(int(place), 3) for place in FACES[roll]):
            canvas.write(face.x + 1 + 3 * column, face.y + row, look.pip, style)
    return region
