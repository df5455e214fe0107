"""The engine's search, run beside the event loop so that the screen stays live."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from engine.events import Best
from engine.game import Game, Move, scores_of
from engine.jobs import Stop
from engine.limits import Limits
from engine.session import Session

HINT = Limits(movetime=500)
GLANCE = Limits(movetime=150)


class Thinker:
    """One player's mind. Each has its own session, or a weak level would borrow what a strong one had found."""

    def __init__(self, level: str = "max", seed: int = 0) -> None:
        self._session = Session()
        self._session.set_option("Level", level)
        self._session.set_option("Seed", str(seed))
        self._thread = ThreadPoolExecutor(1)

    async def search(self, game: Game, limits: Limits) -> Best:
        """Search a copy of the game. Cancelling the wait stops the search."""
        stop = Stop()
        try:
            return await asyncio.wrap_future(self._thread.submit(self._search, game.copy(), limits, stop))
        finally:
            stop.set()

    def _search(self, game: Game, limits: Limits, stop: Stop) -> Best:
        self._session.game = game
        return self._session.search(limits, stop)


class Advisor:
    """Hints and evaluations, at full strength."""

    def __init__(self, teams: int) -> None:
        self._thinker = Thinker()
        self.shares: tuple[float, ...] = (1 / teams,) * teams
        """Each team's expected score, as last judged."""

    async def hint(self, game: Game) -> Move:
        return (await self._judge(game, HINT)).lines[0].moves[0]

    async def evaluate(self, game: Game) -> None:
        if game.over:
            self.shares = scores_of(game.result, game.teams)
        elif not game.chance:
            await self._judge(game, GLANCE)

    async def _judge(self, game: Game, limits: Limits) -> Best:
        mover = game.turn
        best = await self._thinker.search(game, limits)
        # A search values only the mover: the others keep their proportions in what is left.
        weights = [0 if team == mover else max(share, 0.01) for team, share in enumerate(self.shares)]
        value = best.lines[0].value
        self.shares = tuple((1 - value) * weight / sum(weights) if weight else value for weight in weights)
        return best
