"""`ninefold report`: choosing a format, and writing it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from engine.errors import InputError, one_of, quoted
from ninefold.arena.report.data import as_csv, as_json
from ninefold.arena.report.page import as_html
from ninefold.arena.report.summary import summarise
from ninefold.arena.report.text import standings_lines
from ninefold.arena.report.viewer import Gallery, PageOptions
from ninefold.arena.stats.standings import Standings
from ninefold.files.whole import same_file, write_text
from ninefold.records.games import WRITERS, export

FORMATS: dict[str, Callable[[Sequence[Standings]], str]] = {
    "text": lambda tables: "\n".join("".join(f"{line}\n" for line in standings_lines(each)) for each in tables),
    "json": as_json,
    "csv": as_csv,
}
"""Each plain form of the standings by its name, which is also its suffix."""
PAGE = "html"

ALIASES = {"": "text", "txt": "text", "htm": "html"}


def write_report(
    files: Sequence[Path],
    form: str | None,
    out: Path | None,
    overwrite: bool,
    number: int | None = None,
    spec: str | None = None,
    encoding: str | None = None,
    same_engine: Sequence[str] = (),
    **page: Any,
) -> None:
    """Write to `out` or standard output, in the format that is named or that the suffix of `out` stands for."""
    name = (form or (out.suffix[1:] if out else "")).lower()
    name = ALIASES.get(name, name)
    if name not in (*FORMATS, PAGE, *WRITERS):
        raise InputError(f"unknown format {quoted(name)}; give --format as {one_of([*FORMATS, PAGE, *WRITERS])}")
    if number and name not in WRITERS:
        raise InputError(f"--number picks a game to write as {one_of(WRITERS)}, and the format is {name}")
    if same_engine and name in WRITERS:
        raise InputError(f"--same-engine is for ratings, and the format is {name}")
    options = PageOptions(**page)
    if name != PAGE and options != PageOptions():
        raise InputError(
            f"--title, --notation, --diagnostics and --all-boards are for {PAGE}, and the format is {name}"
        )
    if clash := next((each for each in files if out and same_file(out, each)), None):
        raise InputError(f"--out names the results file {clash} itself")
    pieces: Iterable[str]
    if name in WRITERS:
        if len(files) > 1 and (number or name != "sgf"):
            raise InputError(f"one game is written as {name}: give only the file that has it")
        pieces = chain.from_iterable(export(each, name, number, spec, encoding) for each in files)
    elif name == PAGE:
        gallery = Gallery(options)
        pieces = [as_html(summarise(files, spec, encoding, same_engine, gallery.add), gallery)]
    else:
        pieces = [FORMATS[name]([each.standings for each in summarise(files, spec, encoding, same_engine)])]
    write_text(out, pieces, overwrite)
