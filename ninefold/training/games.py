"""Self-play's games as arrays: what the players hand to the trainer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

POLICY_MOVES = 16
PLY = np.dtype(  # as struct Ply in cython_core/grid/selfplay.pxi
    [
        ("values", "f4", 4),  # each team's expected score, which is what the network learns
        ("policy", "f4", POLICY_MOVES),  # the chance that each of `policy_moves` is best; all 0 if none is
        ("policy_moves", "u2", POLICY_MOVES),
        ("move", "u2"),  # the one that was made
        ("turn", "u1"),
        ("searched", "u1"),  # 0 where there is nothing to learn, as in a random opening
    ]
)

Plies = NDArray[np.void]
Indices = NDArray[np.int64]


class Episode(NamedTuple):
    """One game. It may stop short of the end, and its result is then PLAYING."""

    plies: Plies
    result: int
    inputs: bytes = b""
    """What the network sees at each ply, as numbers of 16 bits, unless its model replays the game for that."""
    fens: Sequence[str] = ()
    """The dice games give the position string of each ply, since their plies are only the positions before a roll."""
    deal: str = ""
    """And the spec that those are in."""


@dataclass(frozen=True)
class Games:
    """Games of one spec, one after another."""

    spec: str
    plies: Plies
    inputs: NDArray[np.uint16]
    lengths: Indices
    results: list[int]
    fens: list[str]
    deals: list[str]

    @classmethod
    def of(cls, spec: str, episodes: Sequence[Episode]) -> "Games":
        plies = np.concatenate([episode.plies for episode in episodes])
        inputs = np.frombuffer(b"".join(episode.inputs for episode in episodes), np.uint16)
        return cls(
            spec,
            plies,
            inputs.reshape(len(plies), len(inputs) // max(len(plies), 1)),
            np.array([len(episode.plies) for episode in episodes], np.int64),
            [episode.result for episode in episodes],
            [fen for episode in episodes for fen in episode.fens],
            [episode.deal for episode in episodes],
        )

    @classmethod
    def joined(cls, lots: Sequence["Games"]) -> "Games":
        return cls(
            lots[0].spec,
            np.concatenate([lot.plies for lot in lots]),
            np.concatenate([lot.inputs for lot in lots]),
            np.concatenate([lot.lengths for lot in lots]),
            [result for lot in lots for result in lot.results],
            [fen for lot in lots for fen in lot.fens],
            [deal for lot in lots for deal in lot.deals],
        )

    @cached_property
    def starts(self) -> Indices:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def lessons(self) -> Indices:
        """The plies that there is something to learn from."""
        return np.flatnonzero(self.plies["searched"])

    def sample(self, count: int, rng: np.random.Generator, per_game: int = 1) -> tuple[Indices, Indices]:
        """Random lessons in order, and where the game of each starts. Several from one game save replaying it."""
        drawn = self.lessons[rng.integers(len(self.lessons), size=-(-count // per_game))]
        games = self.starts.searchsorted(drawn, "right") - 1
        first, end = self.lessons.searchsorted([self.starts[games], self.starts[games] + self.lengths[games]])
        more = self.lessons[rng.integers(first, end, size=(per_game - 1, len(drawn)))]
        chosen = np.sort(np.append(drawn, more))
        return chosen, self.starts[self.starts.searchsorted(chosen, "right") - 1]


def look_back(plies: Plies, hindsight: float, cuts: Sequence[int] = ()) -> None:
    """Blend into each searched ply's values those of the later ones, as TD(lambda) does. Nothing is carried back over
    the plies in `cuts`, whose moves were not the search's choice, nor into a value that is proven."""
    values, stops = plies["values"].tolist(), set(cuts)
    searched = np.flatnonzero(plies["searched"]).tolist()
    for ply, later in zip(searched[-2::-1], searched[:0:-1], strict=True):
        if ply not in stops and max(values[ply]) < 1:
            values[ply] = [now + hindsight * (then - now) for now, then in zip(values[ply], values[later], strict=True)]
    plies["values"] = np.reshape(values, (-1, 4))


class Scribe:
    """Writes down a game of two teams, for a player that runs in Python."""

    def __init__(self) -> None:
        self._notes: list[tuple[int, int, float, int]] = []

    def note(self, turn: int, move: int, score: float | None = None, best: int | None = None) -> None:
        """`score` is the mover's, if there is something to learn here. A lost position's best move is no lesson."""
        self._notes.append((turn, move, -1 if score is None else score, -1 if best is None or not score else best))

    def plies(self, hindsight: float = 0) -> Plies:
        turns, moves, scores, bests = np.reshape(self._notes, (-1, 4)).T
        plies = np.zeros(len(turns), PLY)
        plies["turn"], plies["move"], plies["searched"] = turns, moves, scores >= 0
        plies["values"][:, 0] = np.where(turns, 1 - scores, scores) * (scores >= 0)
        plies["values"][:, 1] = plies["searched"] - plies["values"][:, 0]
        plies["policy"][:, 0], plies["policy_moves"][:, 0] = bests >= 0, bests.clip(0)
        if hindsight:
            look_back(plies, hindsight, np.flatnonzero(moves != bests).tolist())
        return plies
