"""The standings as plain lines."""

from collections.abc import Iterator

from rich.cells import cell_len

from ninefold.arena.report import tables
from ninefold.arena.stats.standings import Standings


def standings_lines(standings: Standings) -> Iterator[str]:
    yield tables.title(standings)
    groups = standings.groups
    yield from [""] * bool(groups)
    for rows in groups:
        yield from [f"Group {rows[0].group}"] * (len(groups) > 1)
        yield from (*table_lines(tables.ranking(standings, rows)), "")
        if len(rows) > 2:
            yield from (*table_lines(tables.crosstable(rows)), "")
    yield from tables.findings(standings)


def table_lines(table: tables.Table) -> Iterator[str]:
    """Columns padded to the width that their cells take up in a terminal."""
    rows = [table.headings, *table.rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for width, cell in zip(widths, row, strict=True)]
        cells = [cell + gaps[i] if table.holds_words(i) else gaps[i] + cell for i, cell in enumerate(row)]
        yield "  ".join(cells).rstrip()
