"""`ninefold report`: choosing a format, and writing it."""

from collections.abc import Callable, Iterable
from pathlib import Path

from arena.files import same_file, write_text
from arena.report.data import as_csv, as_json
from arena.report.page import as_html
from arena.report.summary import summarise
from arena.report.text import standings_lines
from engine.errors import InputError

FORMATS: dict[str, Callable[[Path], Iterable[str]]] = {
    "text": lambda path: [f"{line}\n" for line in standings_lines(summarise(path).standings)],
    "json": lambda path: [as_json(summarise(path).standings)],
    "csv": lambda path: [as_csv(summarise(path).standings)],
    "html": lambda path: [as_html(summarise(path))],
}
"""Each format by its name, which is also its suffix: from the path of a results file to the pieces of a report."""

ALIASES = {"": "text", "txt": "text", "htm": "html"}


def write_report(path: Path, form: str | None, out: Path | None, overwrite: bool) -> None:
    """Write to `out` or standard output, in the format that is named or that the suffix of `out` stands for."""
    name = (form or (out.suffix[1:] if out else "")).lower()
    name = ALIASES.get(name, name)
    if name not in FORMATS:
        raise InputError(f"unknown format {name[:40]!r}; give --format as one of {', '.join(FORMATS)}")
    if out and same_file(out, path):
        raise InputError(f"--out names the results file {path} itself")
    write_text(out, FORMATS[name](path), overwrite)
