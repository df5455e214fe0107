"""Self-play's games as arrays: what the players write, and what the trainer reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cython_core import DRAW, PLAYING

MAX_RANKED = 16
GAP_UNIT = 50
PLY = np.dtype(  # cython_core/ply.pxd describes the fields
    [
        ("values", "f4", 4),
        ("ranked", "u2", MAX_RANKED),
        ("gaps", "u1", MAX_RANKED),
        ("move", "u2"),
        ("count", "u1"),
        ("searched", "u1"),
        ("explored", "u1"),
    ],
    align=True,
)

Plies = NDArray[np.void]
Indices = NDArray[np.int64]


class Episode(NamedTuple):
    """One game. It may stop short of the end, and its result is then PLAYING, unless that is proven."""

    plies: Plies
    result: int
    setup: str = ""
    """A dice game's deal, and on a second line the position string at which it began."""


class Sample(NamedTuple):
    """Some positions of some Games, in order."""

    plies: Indices
    games: Indices


@dataclass(frozen=True, eq=False)
class Games:
    """Games of one spec and one kind of search, one after another."""

    spec: str
    search: str
    plies: Plies
    lengths: Indices
    results: Indices
    setups: list[str]

    @cached_property
    def starts(self) -> Indices:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def positions(self) -> Indices:
        """The plies that there is something to learn from."""
        return np.flatnonzero(self.plies["searched"])

    def sample(self, plies: Indices) -> Sample:
        plies = np.sort(plies)
        return Sample(plies, self.starts.searchsorted(plies, "right") - 1)

    def located(self, sample: Sample) -> Indices:
        """As the core takes it: two rows, the plies and the first plies of their games."""
        return np.array([sample.plies, self.starts[sample.games]])

    def scores(self, sample: Sample, turns: NDArray[np.uint8]) -> NDArray[np.float32]:
        """The movers' expected scores."""
        scores: NDArray[np.float32] = self.plies["values"][sample.plies, turns]
        return scores

    @cached_property
    def _explored_so_far(self) -> Indices:
        return np.concatenate([[0], np.cumsum(self.plies["explored"], dtype=np.int64)])

    def draws(self, sample: Sample) -> NDArray[np.bool_]:
        """Two rows: whether the game was drawn; and whether it was played out from there on with no random move."""
        results, ends = self.results[sample.games], (self.starts + self.lengths)[sample.games]
        in_earnest = self._explored_so_far[ends] == self._explored_so_far[sample.plies]
        return np.array([results == DRAW, in_earnest & (results != PLAYING)])

    def shuffled(self, size: int, rng: np.random.Generator, per_game: int = 1) -> Iterator[Sample]:
        """Each position once, in batches of about that size. Several from one game save replaying it."""
        everything = self.sample(self.positions)
        by_game = everything.plies[np.argsort(everything.games + rng.random(len(everything.games)))]
        groups = np.arange(len(by_game)) // per_game
        order = by_game[np.argsort(rng.permutation(len(by_game))[groups], kind="stable")]
        for batch in np.array_split(order, max(round(len(order) / size), 1)):
            if len(batch):
                yield self.sample(batch)
