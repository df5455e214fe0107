"""A sheet of characters, and the widget that shows one. Nearly all that is on the screen is drawn this way."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby
from textwrap import wrap

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from ninefold.play.looks import LOOKS, Look


@lru_cache(1024)
def ink(colour: str, ground: str, bold: bool = False, reverse: bool = False) -> Style:
    return Style(color=colour, bgcolor=ground, bold=bold or None, reverse=reverse or None)


@lru_cache(256)
def blend(colour: str, ground: str, share: float) -> str:
    """A share of one colour over another."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(ground[1:]), strict=True)
    return "#" + bytes(round(top * share + under * (1 - share)) for top, under in pairs).hex()


class Canvas:
    """Whatever is drawn outside `clip` is dropped."""

    def __init__(self, width: int, height: int, style: Style) -> None:
        self.width, self.height = width, height
        self.clip = self.whole = Region(0, 0, width, height)
        self._text = [[" "] * width for _ in range(height)]
        self._styles = [[style] * width for _ in range(height)]
        self._wide: set[int] = set()
        """Rows in which a wide character may have been cut in two."""

    def write(self, x: int, y: int, text: str, style: Style) -> int:
        """Returns the column after the text."""
        cells = list(text)
        if cell_len(text) != len(text):
            cells = columns_of(text)
            self._wide.add(y)
        self.put(x, y, cells, [style] * len(cells))
        return x + len(cells)

    def put(self, x: int, y: int, cells: Sequence[str], styles: Sequence[Style]) -> None:
        """One item of each for a column."""
        left, top, width, height = self.clip
        start, stop = max(x, left), min(x + len(cells), left + width)
        if top <= y < top + height and start < stop:
            self._text[y][start:stop] = cells[start - x : stop - x]
            self._styles[y][start:stop] = styles[start - x : stop - x]

    def fill(self, region: Region, style: Style, glyph: str = " ") -> None:
        x, y, width, height = region.intersection(self.clip)
        text, styles = [glyph] * width, [style] * width
        for row in range(y, y + height):
            self._text[row][x : x + width] = text
            self._styles[row][x : x + width] = styles

    def centre(self, region: Region, lines: list[str] | tuple[str, ...], style: Style) -> None:
        for y, line in enumerate(lines, region.y + (region.height - len(lines)) // 2):
            self.write(region.x + (region.width - cell_len(line)) // 2, y, line, style)

    def paragraph(self, x: int, y: int, width: int, text: str, style: Style) -> int:
        """Returns the row after the text."""
        lines = wrap(text, max(width, 1))
        for row, line in enumerate(lines, y):
            self.write(x, row, line, style)
        return y + len(lines)

    def frame(self, region: Region, glyphs: str, style: Style) -> None:
        """`glyphs` is as `Look.frame`."""
        x, y, width, height = region
        self.write(x, y, glyphs[0] + glyphs[4] * (width - 2) + glyphs[1], style)
        self.write(x, y + height - 1, glyphs[2] + glyphs[4] * (width - 2) + glyphs[3], style)
        for side in (x, x + width - 1):
            self.fill(Region(side, y + 1, 1, height - 2), style, glyphs[5])

    def same_row(self, other: "Canvas", y: int) -> bool:
        return y < other.height and self._text[y] == other._text[y] and self._styles[y] == other._styles[y]

    def strip(self, y: int) -> Strip:
        text, styles, segments, start = self._text[y], self._styles[y], [], 0
        for _style, run in groupby(styles, id):
            stop = start + len(list(run))
            segments.append(Segment("".join(text[start:stop]), styles[start]))
            start = stop
        return Strip(segments).adjust_cell_length(self.width) if y in self._wide else Strip(segments, self.width)


def columns_of(text: str) -> list[str]:
    """One item for each column: a wide character is followed by an empty one, and an accent joins its letter."""
    cells: list[str] = []
    for character in text:
        if width := cell_len(character):
            cells += [character, ""][:width]
        elif cells:
            cells[-1] += character
    return cells


class Drawing(Widget):
    """`redraw` paints it all again, and sends the terminal only the lines that have changed."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[tuple[Region, Callable[[], object]]] = []
        """What a click does where; filled by `paint`."""
        self._canvas = Canvas(0, 0, Style())
        self._strips: dict[int, Strip] = {}

    @property
    def look(self) -> Look:
        return LOOKS[self.app.theme]

    @property
    def ground(self) -> str:
        return self.look.page

    def paint(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        width, height = self.size
        if not width or not height:
            return
        canvas = Canvas(width, height, ink(self.look.ink, self.ground))
        self.buttons = []
        self.paint(canvas)
        changed = [y for y in range(height) if not canvas.same_row(self._canvas, y)]
        self._canvas = canvas
        self._strips |= {y: canvas.strip(y) for y in changed}
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual's own would style every segment again, for borders, padding and links that a drawing has none of."""
        ground = ink(self.look.ink, self.ground)  # for what a resize has added, until it is painted
        strips = [self._strips[y] if y < self._canvas.height else Strip([]) for y in crop.line_range]
        strips = [strip.extend_cell_length(crop.right, ground).crop(*crop.column_span) for strip in strips]
        for colourless in self.get_line_filters() if self.app.no_color else ():
            strips = [strip.apply_filter(colourless, self.background_colors[1]) for strip in strips]
        return strips

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        for region, press in reversed(self.buttons):
            if event.button == 1 and region.contains(event.x, event.y):
                press()
                return
