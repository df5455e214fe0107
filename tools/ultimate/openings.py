"""Print balanced openings for `ninefold match --openings`: `python -m tools.ultimate.openings`."""

from collections.abc import Iterator
from itertools import islice
from random import Random

import click

from engine.game import Game
from engine.limits import Limits
from engine.session import Session

LENGTH = (4, 7)  # random moves, at least and at most
NODES = 20_000
LEAD = 0.07  # the most by which a search's value may differ from a half


def balanced_openings(spec: str, seed: int, nodes: int = NODES) -> Iterator[Game]:
    """No two are the same position."""
    session, rng, seen = Session(), Random(seed), set()
    session.set_option("Hash", "1")
    session.set_game(spec)
    while True:
        session.new_game()
        for _ in range(rng.randint(*LENGTH)):
            session.game.play(session.game.random_move(rng))
        if session.game.fen() not in seen and abs(session.search(Limits(nodes=nodes)).lines[0].value - 0.5) <= LEAD:
            seen.add(session.game.fen())
            yield session.game


@click.command()
@click.option("--game", type=click.Choice(["ultimate", "codingame"]), default="codingame")
@click.option("--count", type=click.IntRange(1, 100_000), default=200)
@click.option("--seed", default=1)
def main(game: str, count: int, seed: int) -> None:
    """Random openings that a short search finds even."""
    for opening in islice(balanced_openings(game, seed), count):
        click.echo(" ".join(opening.history_words()))


if __name__ == "__main__":
    main()
