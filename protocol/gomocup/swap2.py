"""The Swap2 opening: one side places three stones, and the other chooses a colour."""

from engine.errors import CommandError
from engine.grid.game import GridGame
from protocol.gomocup import stones
from protocol.gomocup.brain import Brain

CANDIDATES = 12
REACH = 3  # of the other two stones from the first


def answer(brain: Brain, lines: list[str]) -> str:
    game = brain.current().restarted()
    if len(lines) not in (0, 3, 5):
        raise CommandError(f"SWAP2BOARD takes 0, 3 or 5 stones, not {len(lines)}")
    game.play_all(stones.read_cell(game, line) for line in lines)
    return choose(brain, game) if lines else propose(brain, game)


def propose(brain: Brain, start: GridGame) -> str:
    """The other side will take the better colour, so the best of some random openings is the most even."""
    limits = brain.limits(start, share=0.8 / CANDIDATES)
    games = [random_opening(brain, start) for _ in range(CANDIDATES)]
    game = min(games, key=lambda game: abs(brain.search(game, limits).lines[0].value - 0.5))
    brain.session.game, brain.side = game, None
    return " ".join(game.history_words())


def random_opening(brain: Brain, start: GridGame) -> GridGame:
    """Anywhere on the board, because in the middle of it the first player is nearly always ahead."""
    game, rng = start.restarted(), brain.session.rng
    game.play(game.random_move(rng))
    first = game.spec.point(game.history[0])
    near = [m for m in game.moves() if all(abs(a - b) <= REACH for a, b in zip(game.spec.point(m), first, strict=True))]
    game.play_all(rng.sample(near, 2))
    return game


def choose(brain: Brain, game: GridGame) -> str:
    """Stay the second player and move, or swap. We never take the third choice, of placing two more stones."""
    best = brain.search(game, brain.limits(game))
    assert best.move is not None
    if best.lines[0].value < 0.5:
        brain.side = 1 - game.turn
        return "SWAP"
    brain.side = game.turn
    game.play(best.move)
    return game.format_move(best.move)
