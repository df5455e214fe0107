"""Maximum-likelihood ratings for any number of engines, at tables of two to four.

An engine's expected share of a game's point is its `10^(rating/400)` over the sum of that for the table: Luce's
choice model, which for two is the usual Elo formula.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ninefold.arena.stats.elo import NORMAL, SCALE, Z95

Floats = NDArray[np.float64]


class Outcome(NamedTuple):
    """How one group of games ended: who sat at the table, and the points that each took from its games."""

    table: tuple[int, ...]
    points: tuple[float, ...]
    games: int


@dataclass(frozen=True, slots=True)
class Ratings:
    """Elo ratings that average 0, and their covariance."""

    elo: Floats
    covariance: Floats

    def margin(self, player: int) -> float:
        """Half the width of the rating's 95% interval."""
        return Z95 * float(np.sqrt(max(self.covariance[player, player], 0.0)))

    def los(self, player: int, other: int) -> float:
        """The likelihood that `player` is stronger than `other`."""
        variance = self.covariance[player, player] + self.covariance[other, other] - 2 * self.covariance[player, other]
        return NORMAL.cdf(float((self.elo[player] - self.elo[other]) / np.sqrt(max(variance, 1e-12))))


class _Tables:
    """Outcomes as arrays with a row each, padded to the largest table with seats that take no share."""

    def __init__(self, players: int, outcomes: Mapping[Outcome, float]) -> None:
        width = max(len(outcome.table) for outcome in outcomes)
        self.players = players
        self.who = np.array([(*o.table, *[0] * (width - len(o.table))) for o in outcomes])
        self.taken = np.array([[seat < len(o.table) for seat in range(width)] for o in outcomes])
        self.points = np.array([(*o.points, *[0.0] * (width - len(o.table))) for o in outcomes])
        self.games = np.array([float(o.games) for o in outcomes])
        self.count = np.array(list(outcomes.values()), dtype=np.float64)

    def shares(self, strength: Floats) -> Floats:
        seated = np.where(self.taken, strength[self.who], -np.inf)
        weight = np.exp(seated - seated.max(axis=1, keepdims=True))
        shares: Floats = weight / weight.sum(axis=1, keepdims=True)
        return shares

    def surplus(self, strength: Floats) -> Floats:
        """Points above those expected, for each seat of each row."""
        surplus: Floats = self.points - self.games[:, None] * self.shares(strength)
        return surplus

    def by_player(self, seats: Floats) -> Floats:
        return np.bincount(self.who.ravel(), seats.ravel(), self.players).astype(np.float64)

    def by_two_players(self, left: Floats, right: Floats) -> Floats:
        """The sum over rows of each row's outer product, as a matrix of players."""
        total = np.zeros((self.players, self.players))
        np.add.at(total, (self.who[:, :, None], self.who[:, None, :]), left[:, :, None] * right[:, None, :])
        return total

    def information(self, strength: Floats, games: Floats) -> Floats:
        """Fisher's information from that many games at each row's table."""
        shares = self.shares(strength)
        expected = games[:, None] * shares
        return np.diag(self.by_player(expected)) - self.by_two_players(expected, shares)

    def has_maximum(self) -> bool:
        """False if some set of engines never gave up a point to the rest, so that its ratings would run off."""
        reaches = self.by_two_players(self.points, self.taken.astype(np.float64)) + np.eye(self.players) > 0
        for _ in range(self.players.bit_length()):
            reaches = reaches.astype(np.float64) @ reaches > 0
        return bool(reaches.all())


def fit(players: int, outcomes: Mapping[Outcome, float]) -> Ratings:
    """Rate players 0 to `players - 1` from how often each outcome was seen. The outcomes must connect them all."""
    tables = _Tables(players, outcomes)
    if not tables.has_maximum():
        tables = _Tables(players, _with_a_draw_at_each_table(outcomes))
    games = tables.count * tables.games
    strength = np.zeros(players)
    for _ in range(200):  # Newton's method, with short steps while it is far off
        inverse = np.linalg.pinv(tables.information(strength, games), rcond=1e-11, hermitian=True)
        step = inverse @ tables.by_player(tables.count[:, None] * tables.surplus(strength))
        size = float(np.abs(step).max())
        strength += step / max(size, 1.0)
        if size < 1e-9:
            break

    # The sandwich estimator takes the spread from the groups as they fell, so draws and shared openings narrow the
    # interval as they should. One game's worth of the model's own spread keeps it from claiming certainty.
    surplus = tables.surplus(strength)
    spread = tables.by_two_players(tables.count[:, None] * surplus, surplus)
    spread += tables.information(np.zeros(players), games) / max(tables.by_player(games[:, None] * tables.taken))
    return Ratings(SCALE * strength, SCALE**2 * inverse @ spread @ inverse)


def _with_a_draw_at_each_table(outcomes: Mapping[Outcome, float]) -> dict[Outcome, float]:
    padded = dict(outcomes)
    for table in {outcome.table for outcome in outcomes}:
        draw = Outcome(table, (1 / len(table),) * len(table), 1)
        padded[draw] = padded.get(draw, 0) + 1
    return padded
