"""The report as one HTML page that needs nothing else, and may fetch nothing."""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from string import Template

from arena.report import tables
from arena.report.plots import rating_plot, sprt_plot
from arena.report.summary import Summary
from arena.report.viewer import viewer_games


def as_html(summary: Summary) -> str:
    page, style, script = (
        files("arena.report").joinpath(name).read_text("utf-8") for name in ("page.html", "page.css", "viewer.js")
    )
    games = viewer_games(summary.sample)
    shown = len(games) < summary.standings.games
    text = Template(page).substitute(
        title=escape(tables.title(summary.standings)),
        sections="\n".join(_sections(summary)),
        note=f"The viewer holds {len(games)} of the {summary.standings.games:,} games." if shown else "",
        games=json.dumps(games, separators=(",", ":")).replace("<", "\\u003c"),  # so no name can end the element
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return text.encode("ascii", "xmlcharrefreplace").decode()  # right in whatever encoding a pipe is given


def _sections(summary: Summary) -> Iterator[str]:
    standings = summary.standings
    yield from (f"<p>{escape(line)}</p>" for line in tables.findings(standings))
    if standings.rows:
        yield f"<h2>Standings</h2>{_table(tables.ranking(standings))}{rating_plot(standings.rows)}"
        yield f"<h2>Crosstable</h2>{_table(tables.crosstable(standings))}"
    if standings.test:
        yield f"<h2>Sequential test</h2>{sprt_plot(standings.test.sprt, summary.pair_history)}"


def _table(table: tables.Table) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        kinds = ("words" if table.holds_words(column) else "number" for column in range(len(cells)))
        inner = (f'<{tag} class="{kind}">{escape(cell)}</{tag}>' for kind, cell in zip(kinds, cells, strict=True))
        return f"<tr>{''.join(inner)}</tr>\n"

    body = "".join(row("td", cells) for cells in table.rows)
    return f'<div class="wide"><table><thead>{row("th", table.headings)}</thead><tbody>{body}</tbody></table></div>'
