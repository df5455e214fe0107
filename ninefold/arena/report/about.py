"""How a run was played, as its page tells it: the date, the seed, the openings and each engine's limits."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from engine.errors import printable
from ninefold.arena.report.summary import Run
from ninefold.arena.report.tables import Table

LIMITS = {"tc": "{} s on the clock", "st": "{} s a move", "nodes": "{} nodes a move", "depth": "depth {}"}
OPTION = "option."


def facts(run: Run) -> Iterator[tuple[str, str]]:
    """Each with its name."""
    settings = run.headers[-1].settings
    days = list(dict.fromkeys(header.date[:10] for header in run.headers if header.date))
    if days:
        yield "Date", days[0] + (f", extended on {days[-1]}" if len(days) > 1 else "")
    elif run.path.is_file():
        yield "Date", f"not recorded; the file was last written on {day(run.path.stat().st_mtime)}"
    if "seed" in settings:
        yield "Seed", str(settings["seed"])
    kind = "Swiss" if settings.get("swiss") else "gauntlet" if settings.get("gauntlet") else "all play all"
    yield "Pairing", f"{kind}; each opening is played from every seat"
    if settings.get("opening-rule"):
        yield "Openings", f"chosen by the engines, under {str(settings['opening-rule']).capitalize()}"
    elif settings.get("openings"):
        yield "Openings", f"from a list of {settings['openings']}"
    elif "opening-moves" in settings:
        yield "Openings", f"random, of length {moves}" if (moves := settings["opening-moves"]) else "none"
    if isinstance(longest := settings.get("max-moves"), int):
        yield "Longest game", f"{longest:,} moves, or turns with dice; then it is drawn"
    for name, label in run.labels.items():
        yield "Another version", f"{label} is not the {name} of an earlier run, and is rated apart from it"


def day(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).date().isoformat()


def entrants(run: Run, diagnostics: bool) -> Table:
    """Those who were withdrawn too."""
    engines: dict[str, dict[str, Any]] = {}
    for header in run.headers:
        listed = header.settings.get("engines")
        engines |= (
            {str(each.get("name")): each for each in listed if isinstance(each, dict)}
            if isinstance(listed, list)
            else {}
        )
    rows = []
    for name, engine in engines.items():
        limits = ", ".join(text.format(engine[key]) for key, text in LIMITS.items() if key in engine)
        shown = {key: value for key, value in engine.items() if key not in ("name", *LIMITS)}
        if not diagnostics:  # of an option that names a file, only its last part
            shown = {key: re.split(r"[/\\]", str(value))[-1] for key, value in shown.items() if key.startswith(OPTION)}
        words = (f"{key.removeprefix(OPTION)}={value}" for key, value in shown.items())
        rows.append([printable(cell) for cell in (run.labels.get(name, name), limits, ", ".join(words))])
    width = 2 + any(row[2] for row in rows)
    return Table(["Engine", "Limit", "Settings"][:width], [row[:width] for row in rows])
