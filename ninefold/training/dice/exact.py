"""The exact tables as a teacher and a judge."""

from collections.abc import Iterator
from random import Random
from typing import Any, TypeVar

from cython_core.job import Job
from engine.game import Game
from engine.memory import allocate

AnyGame = TypeVar("AnyGame", bound=Game)


class Oracle:
    """Knows every position that can follow the game's present one."""

    def __init__(self, game: Game, mebibytes: int) -> None:
        self.solver = game.solver(allocate(mebibytes))
        self.value(game.core)

    def value(self, position: Any) -> float:
        """The mover's expected score."""
        answer = self._answer(position)
        if answer is None:
            raise MemoryError("the table does not fit")
        return float(answer[0])

    def _answer(self, position: Any, *moves: int) -> Any:
        self.solver.start(position, Job(bytearray(1), moves=moves))
        self.solver.run(0)
        return self.solver.answer()

    def costs(self, game: Game) -> dict[int, float]:
        """How much of the mover's expected score each action gives away."""
        values = {move: self._answer(game.core, move)[0] for move in game.moves()}
        return {move: max(values.values()) - value for move, value in values.items()}

    def walk(self, game: AnyGame, rng: Random, slips: float, most: int = 400) -> Iterator[AnyGame]:
        """Play on, pausing in every position: exactly, but for a share of random actions."""
        while not game.over and len(game.history) < most:
            yield game
            exact = not game.chance and rng.random() >= slips
            game.play(self._answer(game.core)[1] if exact else game.random_move(rng))
