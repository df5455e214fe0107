"""Games as arrays, for learning agents: what an agent sees, and many games stepped at once."""

from __future__ import annotations

import sys
import threading
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cython_core import DRAW, PLAYING
from engine import game as rules
from engine.errors import InputError, MoveError
from engine.grid.game import GridGame
from ninefold.library.arguments import seeded, shown, whole
from ninefold.library.game import Game
from ninefold.library.layout import MAX_CELLS, Layout, layout_of

MAX_GAMES, MAX_CELLS_IN_ALL = 65_536, 2**26
MAX_RENJU_GAMES = 4096  # each has the flat kernel's large state
DEFAULT_MAX_ACTIONS = 10_000  # in a game with dice, which need not end; a grid ends by itself
TOO_LONG = DRAW + 1  # as a result: see cython_core/search/batch.pxi


def reward_table(teams: int) -> NDArray[np.float32]:
    """By result, and then by team. The last row is PLAYING's."""
    table = np.zeros((TOO_LONG + 2, teams), np.float32)
    table[:teams] = (np.eye(teams) * teams - 1) / (teams - 1)
    return table


def longest(game: rules.Game, max_actions: int | None) -> int:
    if max_actions is None:
        return DEFAULT_MAX_ACTIONS if game.has_dice else MAX_CELLS
    return whole("max_actions", max_actions, 1, rules.MAX_GAME_LENGTH // 10)  # which leaves room for the rolls


def _compiled(game: rules.Game, count: int, max_actions: int) -> Any:
    """The referee's rules serve, since a kernel keeps up what only a search needs; but Ultimate's is also smaller."""
    layout = layout_of(game)
    owners = np.full(len(layout.moves), -1, np.int8)
    if isinstance(game, GridGame) and (marks := game.marks()):
        owners[layout.actions[list(marks)]] = list(marks.values())
    start = game.kernel()[1] if count > 1 and game.network_kinds()[0] == "ultimate" else game.core
    return sys.modules[type(start).__module__].Batch(start, count, layout.moves, layout.actions, owners, max_actions)


def _observed(core: Any, layout: Layout, count: int, team: int = -1) -> tuple[NDArray[np.int8], ...]:
    arrays = [np.empty((count, *shape), np.int8) for shape in (layout.shape, layout.moves.shape, ())]
    core.observe(*arrays, team)
    return tuple(arrays)


def observe(game: Game, team: int | None = None) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """What a team sees, by default the mover, and its mask of legal actions: as an environment would give them."""
    if not isinstance(game, Game):
        raise InputError(f"observe takes a Game, not {shown(game)}")
    viewer = -1 if team is None else whole("team", team, 0, game.teams - 1)
    core = _compiled(game.inner, 1, 1)
    observations, masks, _ = _observed(core, layout_of(game.inner), 1, viewer)
    return observations[0], masks[0]


class Step(NamedTuple):
    """Each array has one row for each game. They are new at each step, and so may be kept."""

    observations: NDArray[np.int8]
    """What the mover sees. Where a game has just ended, this and the next two are of the next game's start."""
    masks: NDArray[np.int8]
    """1 for each legal action."""
    turns: NDArray[np.int8]
    rewards: NDArray[np.float32]
    """For each team."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


class Batch:
    """`count` games of one spec, or from one position. The core steps them without the GIL, and throws their dice."""

    def __init__(
        self, game: str | Game, count: int, *, seed: int | None = None, max_actions: int | None = None
    ) -> None:
        start = (game if isinstance(game, Game) else Game(game, seed=seed)).inner.copy()
        self._layout, self._rewards = layout_of(start), reward_table(start.teams)
        self.teams, self.spec = start.teams, str(start.spec)
        self.observation_shape, self.action_count = self._layout.shape, len(self._layout.moves)
        is_renju = isinstance(start, GridGame) and start.spec.rule == "renju"
        most = min(MAX_RENJU_GAMES if is_renju else MAX_GAMES, MAX_CELLS_IN_ALL // self.action_count)
        self.count = whole(f"the count of a batch of {self.spec}", count, 1, most)
        if start.over:
            raise MoveError("a batch cannot start from a game that is over")
        self._core = _compiled(start, self.count, longest(start, max_actions))
        self._rng = seeded(seed)
        self._lock = threading.Lock()  # the core's work is not guarded by the GIL
        self.reset()

    def reset(self, seed: int | None = None) -> Step:
        """Begin every game again."""
        with self._lock:
            if seed is not None:
                self._rng = seeded(seed)
            self._core.reset(self._rng.getrandbits(64))
            return self._step(np.full(self.count, PLAYING, np.int8))

    def step(self, actions: ArrayLike) -> Step:
        """Make one action in each game, or raise MoveError and make none. A game that ends begins again."""
        try:
            given = np.asarray(actions)
        except (TypeError, ValueError, RuntimeError) as error:  # as of uneven lists, or a tensor on a GPU
            raise MoveError(f"step takes {self.count} whole numbers, not {shown(actions)}: {error}") from None
        if given.shape != (self.count,) or given.dtype.kind not in "iu":
            raise MoveError(f"step takes {self.count} whole numbers, not {given.dtype} in the shape {given.shape}")
        results = np.empty(self.count, np.int8)
        with self._lock:
            if (wrong := self._core.step(given.astype(np.int64), results)) is not None:
                raise MoveError(f"action {given[wrong]} is illegal in game {wrong}: choose one whose mask is 1")
            return self._step(results)

    def random_actions(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each game."""
        actions = np.empty(self.count, np.int64)
        with self._lock:
            self._core.draw_actions(actions)
        return actions

    def _step(self, results: NDArray[np.int8]) -> Step:
        observations, masks, turns = _observed(self._core, self._layout, self.count)
        truncated = results == TOO_LONG
        rewards = self._rewards.take(results, axis=0)
        return Step(observations, masks, turns, rewards, (results != PLAYING) & ~truncated, truncated)
