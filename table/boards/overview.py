"""A small map of a nested board that is larger than the window: one glyph for each block."""

from cython_core import DRAW, PLAYING
from engine.grid.game import GridGame
from engine.grid.spec import GridSpec
from table.boards.grid_painter import DRAWN, Node
from table.canvas import Canvas, blend, ink
from table.looks import Look

MOST_BLOCKS_ACROSS = 9


def mapped_level(spec: GridSpec) -> int:
    """The deepest level of blocks that a map has room for; 0 if there is none."""
    levels = range(1, spec.depth) if spec.dimensions == 2 else ()
    return max((level for level in levels if spec.side**level <= MOST_BLOCKS_ACROSS), default=0)


def paint_overview(canvas: Canvas, top: int, look: Look, game: GridGame, preview: Node | None) -> None:
    spec, level = game.spec, mapped_level(game.spec)
    across = spec.side**level
    group = across // spec.side

    def overlaps(index: int, node: Node | None) -> bool:
        if node is None or not node[0]:
            return False
        shared = min(level, node[0])
        return bool(index // spec.children ** (level - shared) == node[1] // spec.children ** (node[0] - shared))

    for y in range(across):
        for x in range(across):
            point = x * spec.width_at(level), y * spec.width_at(level)
            index, block = spec.index_of(point, level), game.block_over(point)
            result = block.result if block and block.level <= level else PLAYING
            ground = blend(look.rule, look.tile, 0.2) if (x // group + y // group) % 2 else look.tile
            glyph, colour = " ", look.ink
            if result == DRAW:
                glyph, colour = DRAWN, look.faint
            elif result != PLAYING:
                glyph, colour = look.marks[result], look.teams[result]
            elif not game.over and overlaps(index, game.core.area):
                glyph, ground = "◆", look.allowed
            elif overlaps(index, preview):
                glyph, ground = "◇", look.preview
            canvas.write(canvas.width // 2 - across + 2 * x, top + y, glyph + " ", ink(colour, ground, bold=True))
