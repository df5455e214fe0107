"""The engine's search, run beside the event loop so that the screen stays live."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from cython_core.weights import Weights
from engine.events import Best, Info, Line, Listener, ignore
from engine.game import Game, Move, scores_of
from engine.jobs import Stop, deep_stacks
from engine.limits import Limits
from engine.session import Session

HINT = Limits(movetime=500)
EVALUATION = Limits(movetime=150)

T = TypeVar("T")


class Searcher:
    """One player's searches. Each has its own session, or a weak level would borrow what a strong one had found."""

    def __init__(self, level: str = "max", seed: int = 0, weights: Weights | None = None, lines: int = 1) -> None:
        self._session = Session()
        self._session.set_network(weights)
        self._game: Game | None = None  # the one that the session has a copy of
        self._session.set_option("Level", level)
        self._session.set_option("Seed", str(seed))
        self._session.set_option("MultiPV", str(lines))
        self._thread = ThreadPoolExecutor(1)

    async def search(self, game: Game, limits: Limits, listener: Listener = ignore) -> Best:
        """The listener is called on the event loop, and not after the wait has ended."""
        reports: asyncio.Queue[Info | None] = asyncio.Queue()
        loop = asyncio.get_running_loop()

        def search(session: Session, stop: Stop) -> Best:
            def tell(info: Info) -> None:
                with suppress(RuntimeError):  # the loop has closed
                    loop.call_soon_threadsafe(reports.put_nowait, info)

            return session.search(limits, stop, tell)

        thought = asyncio.create_task(self.consider(game, search))
        thought.add_done_callback(lambda _thought: reports.put_nowait(None))
        try:
            while info := await reports.get():
                listener(info)
            return thought.result()
        finally:
            thought.cancel()

    async def consider(self, game: Game, work: Callable[[Session, Stop], T]) -> T:
        """Work on a session that has a copy of the game. Cancelling the wait stops it."""
        stop, moves = Stop(), game.history.copy()

        def on_copy() -> T:
            if game is not self._game:
                self._game, self._session.game = game, game.restarted(game.start_fen)
            self._session.game.set_history(moves)
            return work(self._session, stop)

        try:
            with deep_stacks():  # the first search starts the thread
                thought = self._thread.submit(on_copy)
            return await asyncio.wrap_future(thought)
        finally:
            stop.set()


class Advisor:
    """Hints, evaluations and the best few moves, at full strength."""

    def __init__(self, teams: int, weights: Weights | None = None, lines: int = 1) -> None:
        self._searcher = Searcher(weights=weights, lines=lines)
        self.shares: tuple[float, ...] = (1 / teams,) * teams
        """Each team's expected score, as last judged."""
        self.lines: tuple[Line, ...] = ()
        """Best first."""
        self.depth = 0

    async def hint(self, game: Game) -> Move:
        await self.judge(game, HINT)
        return self.lines[0].moves[0]

    async def evaluate(self, game: Game) -> None:
        await self.judge(game, EVALUATION)

    async def judge(self, game: Game, limits: Limits, progress: Callable[[], None] = lambda: None) -> None:
        """`progress` is called whenever the search has news before its end."""
        mover = game.turn

        def hear(info: Info) -> None:
            if info.lines:
                self.lines, self.depth = info.lines, info.depth or 0
                # A search values only the mover: the others keep their proportions in what is left.
                weights = [0 if team == mover else max(share, 0.01) for team, share in enumerate(self.shares)]
                value = info.lines[0].value
                self.shares = tuple((1 - value) * weight / sum(weights) if weight else value for weight in weights)
                if not info.last:
                    progress()

        if game.over:
            self.shares = scores_of(game.result, game.teams)
        elif not game.chance:
            await self._searcher.search(game, limits, hear)
