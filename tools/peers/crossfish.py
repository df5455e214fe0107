"""A program that speaks crossfish's match protocol, as a UGI engine: `python -m tools.peers.crossfish PATH match`.

The protocol has three commands: `NEW`, `APPLY BLOCK CELL`, and `GO MS`, which makes a move and prints it.
"""

import subprocess
import sys
from pathlib import Path

import click

from engine.errors import InputError
from engine.game import Game, Move
from tools.peers.adapter import Adapter

SPEC = "S3 N2 tiebreak=count"


class Crossfish:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        self.commands, self.replies = process.stdin, process.stdout
        self.known: list[Move] = []  # the moves that it has on its board

    def begin(self, game: Game) -> None:
        if str(game.spec) != SPEC:
            raise InputError(f"this peer plays only {SPEC}")
        print("NEW", file=self.commands, flush=True)
        self.known = []

    def choose(self, game: Game, milliseconds: int) -> Move:
        if game.history[: len(self.known)] != self.known:
            self.begin(game)
        for move in game.history[len(self.known) :]:
            print("APPLY", *divmod(move, 9), file=self.commands)
        print("GO", milliseconds, file=self.commands, flush=True)
        try:
            block, cell = map(int, self.replies.readline().split())
        except ValueError:
            sys.exit("the peer gave no move")
        self.known = [*game.history, 9 * block + cell]
        return self.known[-1]


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("command", nargs=-1, required=True)
def main(command: tuple[str, ...]) -> None:
    """Run COMMAND, and translate between it and UGI."""
    try:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            Adapter(Path(command[0]).stem, Crossfish(process), SPEC).serve()
    except OSError as error:
        raise click.ClickException(f"{command[0]}: {error.strerror}") from None


if __name__ == "__main__":
    main()
