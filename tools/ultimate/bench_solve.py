"""Time `solve` beside the baseline program, and compare their answers: `python -m tools.ultimate.bench_solve PATH`.

Times are processor times, so it needs a Unix. The baseline's time to set up its table is measured and left out.
"""

import resource
import statistics
import subprocess
import time
from collections.abc import Sequence
from random import Random

import click

from engine.events import Solved
from engine.game import Game
from engine.limits import Limits
from engine.registry import new_game
from engine.session import Session

MOVES = (35, 40)
OPENING = 6  # random moves before the engine takes over


def late_position(rng: Random, nodes: int) -> Game:
    """From a random game, or with `nodes` from one that the engine plays. The mover has no win in one."""
    session = Session()
    session.set_option("Hash", "1")
    while True:
        game = session.game = new_game("ultimate")
        length = rng.randint(*MOVES)
        while len(game.history) < length and not game.over:
            searched = session.search(Limits(nodes=nodes)).move if nodes and len(game.history) >= OPENING else None
            game.play(game.random_move(rng) if searched is None else searched)
        if not game.over and game.core.winning_move() is None:
            return game


def run_baseline(path: str, budget: int, moves: Sequence[str]) -> tuple[float | None, float]:
    """The value, unless the nodes ran out, and the seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    words = subprocess.run([path, "solve", str(budget), *moves], capture_output=True, check=True).stdout.split()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return float(words[1]) if words[0] == b"solved" else None, sum(after[:2]) - sum(before[:2])


def run_ours(session: Session, game: Game) -> tuple[float, float]:
    session.game = game
    started = time.process_time()
    answer = session.solve()
    if not isinstance(answer, Solved):
        raise click.ClickException(f"unsolved: {game.fen()}")
    return answer.value, time.process_time() - started


@click.command()
@click.argument("baseline", type=click.Path(exists=True, dir_okay=False, resolve_path=True))
@click.option("--positions", type=click.IntRange(1), default=30)
@click.option("--nodes", default=0, help="Take positions from games of the engine at so many nodes, not random ones.")
@click.option("--budget", default=10**8, help="The baseline's most nodes for one position.")
@click.option("--seed", default=1)
def main(baseline: str, positions: int, nodes: int, budget: int, seed: int) -> None:
    """Solve positions 35 to 40 moves into a game with both programs."""
    rng, session = Random(seed), Session()
    set_up = min(run_baseline(baseline, 0, [])[1] for _ in range(5))
    session.solve(movetime=500)  # so that ours has its table too
    times, unfinished = [], 0
    for _ in range(positions):
        game = late_position(rng, nodes)
        expected, theirs = run_baseline(baseline, budget, game.history_words())
        value, ours = run_ours(session, game)
        if expected not in (None, value):
            raise click.ClickException(f"we say {value} and the baseline {expected}: {game.fen()}")
        unfinished += expected is None
        times.append((max(theirs - set_up, 0), ours))
        click.echo(f"{value:<3} baseline {'>' if expected is None else ' '}{times[-1][0]:8.3f} s, ours {ours:8.3f} s")
    theirs, ours = map(sum, zip(*times, strict=True))
    median = statistics.median(a / b for a, b in times)
    click.echo(f"in all {theirs:.2f} s and {ours:.2f} s: {theirs / ours:.1f} times as fast; median {median:.1f}")
    click.echo(f"the baseline ran out of nodes on {unfinished}, which count at the time that it had used")


if __name__ == "__main__":
    main()
