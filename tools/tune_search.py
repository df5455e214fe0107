"""Tune and test the parameters of a kernel's alpha-beta by very short games: `python -m tools.tune_search`.

They are given as FIELD=VALUE words that change the shipped ones; search/parameters.pxi explains the fields.
Games have a node limit, so a busy machine changes no result, and a change that makes nodes dearer needs a
timed match as well.
"""

from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import Any

import click

from cython_core import PLAYING
from engine.game import Game, scores_of
from engine.memory import allocate
from engine.openings import even_openings
from engine.registry import new_game
from ninefold.arena.stats.elo import difference
from ninefold.arena.stats.sprt import PAIR_SCORES, Sprt
from tools.tasks import finished

Parameters = dict[str, int]

SHAKES = {
    "codingame": {
        "history_weight": 100, "lmr_base": 80, "lmr_depth_move_count": 20, "lmr_policy": 50, "lmr_eval_deficit": 80,
        "lmr_pv": 120, "root_lmr_depth_move_count": 25, "lmp_depth": 130, "rfp_margin": 35, "rfp_margin_per_ply": 15,
    },
    "gomoku": {
        "root_lmr_move_count": 90, "forcing_extension": 64, "evasion_extension": 40, "threat_extension": 64,
        "history_weight": 40, "countermove_bonus": 30, "lmr_policy": 64, "lmr_move_count": 44, "lmr_pv": 64,
        "lmp_depth": 160, "evasion_depth": 160, "rfp_margin": 40, "rfp_margin_per_ply": 30,
        "rfp_threatened_margin": 100, "razor_margin": 120, "razor_margin_per_ply": 80,
    },
}  # fmt: skip
"""How far tuning moves each field either way."""
OPENING_NODES = 300


def first_score(opening: Game, searchers: Sequence[Any], nodes: int) -> float:
    """What x makes of the opening. A proven win ends the game."""
    position = opening.kernel()[1]
    for searcher in searchers:
        searcher.clear()
    while position.result == PLAYING:
        value, mate, moves = finished(searchers[position.turn], position, max_nodes=nodes).lines()[0]
        if mate:
            return float(1 - value if position.turn else value)
        position.play(moves[0])
    return scores_of(position.result, 2)[0]


def play_pair(opening: Game, ours: Parameters, theirs: Parameters, nodes: int) -> float:
    """Our mean score from both seats."""
    searchers = [opening.kernel()[0].AlphaBeta(allocate(1), **params) for params in (ours, theirs)]
    return (first_score(opening, searchers, nodes) + 1 - first_score(opening, searchers[::-1], nodes)) / 2


def read_parameters(game: str, words: Sequence[str]) -> Parameters:
    params = dict(new_game(game).kernel()[0].PARAMETERS)
    for word in words:
        name, _, value = word.partition("=")
        if name not in params or not value.removeprefix("-").isdecimal():
            raise click.BadParameter(f"{word!r} is not FIELD=NUMBER with one of {', '.join(params)}")
        params[name] = int(value)
    return params


@click.group()
def main() -> None:
    """Tune and test the parameters of a kernel's alpha-beta."""


@main.command()
@click.option("--game", type=click.Choice(list(SHAKES)), default="codingame")
@click.argument("changes", nargs=-1)
@click.option("--pairs", default=3000)
@click.option("--nodes", default=5000, help="For each move.")
@click.option("--rate", default=0.08, help="The first step for a pair that is won twice, in shakes.")
@click.option("--seed", default=1)
def spsa(game: str, changes: Sequence[str], pairs: int, nodes: int, rate: float, seed: int) -> None:
    """Shake all fields at once, play the two opposite shakes against each other, and step toward the winner."""
    rng, start = Random(seed), read_parameters(game, changes)
    centre = {name: float(start[name]) for name in SHAKES[game]}
    for pair, opening in enumerate(islice(even_openings(game, seed, OPENING_NODES), pairs), 1):
        shake = {name: rng.choice((-size, size)) for name, size in SHAKES[game].items()}
        up, down = (start | {n: round(centre[n] + way * shake[n]) or 1 for n in shake} for way in (1, -1))
        step = rate * (1 - 0.8 * pair / pairs) * (2 * play_pair(opening, up, down, nodes) - 1)
        centre = {name: value + step * shake[name] for name, value in centre.items()}
        if pair % 200 == 0 or pair == pairs:
            click.echo(f"{pair}: " + " ".join(f"{name}={value:.0f}" for name, value in centre.items()))


@main.command()
@click.option("--game", type=click.Choice(list(SHAKES)), default="codingame")
@click.argument("changes", nargs=-1, required=True)
@click.option("--base", multiple=True, help="A change for both sides; may be repeated.")
@click.option("--pairs", default=2000, help="Give up after so many.")
@click.option("--nodes", default=5000, help="For each move.")
@click.option("--elo", default=20.0, help="H1 is a gain of so many Elo, and H0 none.")
@click.option("--seed", default=1)
def sprt(game: str, changes: Sequence[str], base: Sequence[str], pairs: int, nodes: int, elo: float, seed: int) -> None:
    """Play the changed parameters against the unchanged ones until a sequential test decides."""
    ours, theirs = read_parameters(game, [*base, *changes]), read_parameters(game, base)
    test, counts, llr = Sprt(0, elo, model="logistic"), [0] * len(PAIR_SCORES), 0.0
    for opening in islice(even_openings(game, seed, OPENING_NODES), pairs):
        counts[PAIR_SCORES.index(play_pair(opening, ours, theirs, nodes))] += 1
        llr = test.llr(counts)
        if sum(counts) >= 20 and test.verdict(llr):
            break
    found = difference({(2, 2 * score): count for score, count in zip(PAIR_SCORES, counts, strict=True)})
    verdict, gain = test.verdict(llr) or "undecided", f"{found.elo:+.0f} +/- {found.margin:.0f} Elo"
    click.echo(f"{' '.join(changes)}: {verdict}, LLR {llr:.2f}, {2 * sum(counts)} games, {gain}")


if __name__ == "__main__":
    main()
