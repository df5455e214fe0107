"""A small map of a nested board that is larger than the window: one glyph for each block."""

from engine.grid.spec import GridSpec
from ninefold.play.looks import Look
from ninefold.terminal.boards.grid_painter import DRAWN
from ninefold.terminal.boards.viewport import Node, Viewport, index_at, node_of
from ninefold.terminal.canvas import Canvas, blend, ink

MOST_BLOCKS_ACROSS = 9


def mapped_level(spec: GridSpec) -> int:
    """The deepest level of blocks that a map has room for; 0 if there is none."""
    levels = range(1, spec.depth) if spec.dimensions == 2 else ()
    return max((level for level in levels if spec.side**level <= MOST_BLOCKS_ACROSS), default=0)


def paint_overview(canvas: Canvas, top: int, look: Look, viewport: Viewport, preview: Node | None) -> None:
    spec, level = viewport.spec, mapped_level(viewport.spec)
    across = spec.side**level
    group = across // spec.side
    decided = {node_of(spec, block): block["team"] for block in viewport.view["overview"]["blocks"]}

    def overlaps(index: int, node: Node | None) -> bool:
        if node is None or not node[0]:
            return False
        shared = min(level, node[0])
        return bool(index // spec.children ** (level - shared) == node[1] // spec.children ** (node[0] - shared))

    for y in range(across):
        for x in range(across):
            index = index_at(spec, (x * spec.width_at(level), y * spec.width_at(level)), level)
            around = ((above, index // spec.children ** (level - above)) for above in range(1, level + 1))
            ground = blend(look.rule, look.tile, 0.2) if (x // group + y // group) % 2 else look.tile
            glyph, colour = " ", look.ink
            if block := next((node for node in around if node in decided), None):
                team = decided[block]
                glyph, colour = (DRAWN, look.faint) if team is None else (look.marks[team], look.teams[team])
            elif overlaps(index, viewport.area):
                glyph, ground = "◆", look.allowed
            elif overlaps(index, preview):
                glyph, ground = "◇", look.preview
            canvas.write(canvas.width // 2 - across + 2 * x, top + y, glyph + " ", ink(colour, ground, bold=True))
