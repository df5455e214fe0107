"""The flags that several of the arena's commands have."""

from pathlib import Path

import click

FILE = click.Path(path_type=Path, readable=False)
COUNT = click.IntRange(1, 10**9)
WHAT_WAS_PLAYED = click.option("--game", "spec", metavar="SPEC", help="For another program's file that does not say.")
ENCODING = click.option("--encoding", metavar="NAME", help="Of another program's file, as in gbk or shift_jis.")
NOTATION = click.option(
    "--notation",
    type=click.Choice(["xy", "a1"], case_sensitive=False),
    default="xy",
    help="Print moves as 7,7 or as h8.",
)
