"""The command `analyse`, which imports its work only when it runs."""

from typing import Any

import click

from ninefold.arena.commands import WordyCommand, split_words
from ninefold.arena.flags import COUNT, ENCODING, FILE, NOTATION, WHAT_WAS_PLAYED


@click.command(cls=WordyCommand)
@click.argument("file", type=FILE)
@click.option("--number", type=COUNT, metavar="N", help="Which game of the file.  [default: the last]")
@WHAT_WAS_PLAYED
@ENCODING
@click.option("--movetime", type=COUNT, metavar="MS", help="Time for each search.  [default: 100]")
@click.option("--nodes", type=COUNT, metavar="N", help="Nodes for each search.")
@click.option(
    "--engine",
    multiple=True,
    callback=split_words,
    metavar="KEY=VALUE...",
    help="The UGI engine that judges, as in a match.  [default: this Ninefold]",
)
@click.option(
    "--format", "form", type=click.Choice(["text", "json"], case_sensitive=False), default="text", show_default=True
)
@NOTATION
def analyse(**flags: Any) -> None:
    """Give each move of a recorded game its value, and each mistake its cost and a better line.

    FILE is a results file, or an .sgf, .psq, .rec or .sav file.
    """
    from ninefold.analysis.write import write_analysis

    write_analysis(**flags)
