"""How long a key press takes to show: from its byte entering a real terminal to the last byte of the new frame.

python -m tools.bench_keys
"""

import os
import select
import tempfile
from itertools import cycle, islice
from statistics import median
from time import perf_counter
from typing import NamedTuple

import click
import pexpect

from tools.process import NINEFOLD

RIGHT, DOWN, LEFT, UP, ENTER = "\x1b[C", "\x1b[B", "\x1b[D", "\x1b[A", "\r"
SQUARE = (RIGHT, DOWN, LEFT, UP)
LEAPS = ("\x1b[1;5C", "\x1b[1;5D")
HOT_SEAT = ("--seat", "person", "--seat", "person")
THINKING = ("--seat", "max", "--seat", "person", "--movetime", "600000")
QUIET = 0.06  # seconds without output that end a frame
SETTLED = 0.35  # and that show the evaluation, which follows a move, to be drawn too


class Case(NamedTuple):
    name: str
    words: tuple[str, ...]
    keys: tuple[str, ...]
    size: tuple[int, int] = 24, 80


CASES = (
    Case("`ultimate`, arrows", ("ultimate",), SQUARE),
    Case("`meta`, arrows", ("meta",), SQUARE),
    Case("`meta`, arrows while the engine thinks", ("meta", *THINKING), SQUARE),
    Case("`meta`, leaps that scroll", ("meta",), LEAPS),
    Case("`meta`, moves", ("meta", *HOT_SEAT), (ENTER,)),
    Case("`meta`, moves, 200×62", ("meta", *HOT_SEAT), (ENTER,), (62, 200)),  # tall enough to rule every cell
    Case("`S16 N4 D4`, leaps that scroll", ("S16 N4 D4",), LEAPS),
    Case("`S16 N4 D4`, leaps that scroll, 200×60", ("S16 N4 D4",), LEAPS, (60, 200)),
    Case("`triumph`, rolls and moves", ("triumph", *HOT_SEAT), (" ", ENTER)),
    Case("the menu, arrows", (), (DOWN,)),
)


def last_byte(terminal: int, quiet: float) -> float:
    """Read until the output pauses, and return when it last came."""
    last = perf_counter()
    while select.select([terminal], [], [], quiet)[0]:
        os.read(terminal, 1 << 20)
        last = perf_counter()
    return last


def measure(case: Case, presses: int) -> list[float]:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"NINEFOLD_HOME": home, "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        child = pexpect.spawn(NINEFOLD, ["play", *case.words], env=environment, dimensions=case.size)
        try:
            child.expect("NINEFOLD")
            last_byte(child.child_fd, 1)
            times = []
            for key in islice(cycle(case.keys), presses):
                pressed = perf_counter()
                os.write(child.child_fd, key.encode())
                if not select.select([child.child_fd], [], [], 5)[0]:
                    raise click.ClickException(f"{case.name}: nothing showed after {key!r}")
                times.append(1000 * (last_byte(child.child_fd, QUIET) - pressed))
                last_byte(child.child_fd, SETTLED * (ENTER in case.keys))
            return times
        finally:
            child.close()


@click.command(help=__doc__)
@click.option("--presses", default=40, show_default=True)
def main(presses: int) -> None:
    click.echo("| case | median ms | slowest ms |\n| --- | ---: | ---: |")
    for case in CASES:
        times = measure(case, presses)
        click.echo(f"| {case.name} | {median(times):.0f} | {max(times):.0f} |")


if __name__ == "__main__":
    main()
