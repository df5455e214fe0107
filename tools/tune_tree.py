"""Test changes to how the tree search explores, by short games in one process: `python -m tools.tune_tree`.

A change is FIELD=VALUE words, joined by commas; search/tree.pxi explains the fields. Games have a node limit, so a busy
machine changes no result.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random

import click

from cython_core import load
from engine.game import Game, scores_of
from engine.memory import allocate
from engine.registry import new_game
from ninefold.arena.openings import default_length, random_opening
from ninefold.arena.stats.elo import difference, elo_of
from tools.tasks import finished


def play_opening(start: Game, changed: dict[str, float], nodes: int, rng: Random) -> float:
    """The changed search's points from every seat."""
    opening, scores = random_opening(start, default_length(start), rng), []
    for seat in range(start.teams):
        game = start.restarted()
        game.play_words(opening.moves)
        searchers = [
            load("grid").TreeSearch(allocate(4), **changed if team == seat else {}) for team in range(game.teams)
        ]
        while not game.over:
            searchers[game.turn].advance(game.history[-game.teams :])
            game.play(finished(searchers[game.turn], game.core, max_nodes=nodes).lines()[0][2][0])
        scores.append(scores_of(game.result, game.teams)[seat])
    return sum(scores)


@click.command(help=__doc__)
@click.argument("changes", nargs=-1, required=True)
@click.option("--game", default="L3 S4 N2", show_default=True, help="Any grid; it is played on the general one.")
@click.option("--games", type=click.IntRange(8), default=400, show_default=True)
@click.option("--nodes", type=click.IntRange(1), default=1000, show_default=True, help="For each move.")
@click.option("--seed", default=1)
def main(changes: Sequence[str], game: str, games: int, nodes: int, seed: int) -> None:
    start = new_game(game)
    for change in changes:
        changed = {name: float(value) for name, _, value in (word.partition("=") for word in change.split(","))}
        if unknown := changed.keys() - load("grid").TREE_PARAMETERS.keys():
            raise click.BadParameter(f"there is no field {min(unknown)}")
        rng = Random(seed)
        openings = games // start.teams
        found = difference(Counter((start.teams, play_opening(start, changed, nodes, rng)) for _ in range(openings)))
        elo = f"{found.elo - elo_of(1 / start.teams):+.0f} +/- {found.margin:.0f} Elo"  # against a fair share
        click.echo(f"{change}: {openings * start.teams} games, {found.score:.1%}, {elo}")


if __name__ == "__main__":
    main()
