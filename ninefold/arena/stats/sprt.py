"""The sequential probability ratio test over pairs of games.

It is the generalised test of Michel Van den Bergh that fastchess uses: under each hypothesis, take the most likely
distribution of pair scores that satisfies it, and compare the two likelihoods.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from engine.errors import InputError
from ninefold.arena.stats.elo import NORMALIZED_SCALE, expected_score

PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
MODELS = ("normalized", "logistic")
UNSEEN = 1e-3  # the count of an outcome that has not happened, so that every hypothesis can be met; as in fastchess
MAX_ELO = 200  # further out the normalized model's constraint can have several solutions


@dataclass(frozen=True, slots=True)
class Sprt:
    """H0: the first engine is `elo0` stronger than the second. H1: it is `elo1` stronger."""

    elo0: float = 0.0
    elo1: float = 5.0
    alpha: float = 0.05
    beta: float = 0.05
    model: str = "normalized"

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise InputError(f"sprt: model must be {' or '.join(MODELS)}, not {self.model[:40]!r}")
        if not -MAX_ELO <= self.elo0 < self.elo1 <= MAX_ELO:
            raise InputError(f"sprt: elo0 must be below elo1, and both from -{MAX_ELO} to {MAX_ELO}")
        if not (self.alpha > 0 and self.beta > 0 and self.alpha + self.beta < 1):
            raise InputError("sprt: alpha and beta must be above 0, and add up to less than 1")

    def __str__(self) -> str:
        return f"elo0={self.elo0:.10g} elo1={self.elo1:.10g} alpha={self.alpha} beta={self.beta} model={self.model}"

    @classmethod
    def parse(cls, words: Iterable[str]) -> "Sprt":
        """Read `KEY=VALUE` words, as `str` prints them."""
        keys = [field.name for field in fields(cls)]
        given: dict[str, Any] = {}
        for word in " ".join(words).lower().split():
            key, equals, value = word.partition("=")
            if key not in keys or not equals:
                raise InputError(f"sprt: {word[:40]!r} is not KEY=VALUE with one of the keys {', '.join(keys)}")
            try:
                given[key] = value if key == "model" else float(value)
            except ValueError:
                raise InputError(f"sprt: {key} must be a number, not {value[:40]!r}") from None
        return cls(**given)

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which H0 and H1 are accepted."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def verdict(self, llr: float) -> str | None:
        """The hypothesis that a log-likelihood ratio accepts, `H0` or `H1`; None while more games are needed."""
        lower, upper = self.bounds
        return "H0" if llr <= lower else "H1" if llr >= upper else None

    def llr(self, pairs: Sequence[int]) -> float:
        """The log-likelihood ratio, from how many pairs scored 0, ½, 1, 1½ and 2."""
        if not any(pairs):
            return 0.0
        counts = [count or UNSEEN for count in pairs]
        seen = [count / sum(counts) for count in counts]
        fit = _fit_normalized if self.model == "normalized" else _fit_logistic
        under_h0, under_h1 = fit(seen, self.elo0), fit(seen, self.elo1)
        return sum(count * math.log(p1 / p0) for count, p0, p1 in zip(counts, under_h0, under_h1, strict=True))


def _fit_logistic(seen: Sequence[float], elo: float) -> list[float]:
    """The likeliest distribution whose mean is the score that `elo` stands for."""
    target = expected_score(elo)
    return _tilt(seen, [score - target for score in PAIR_SCORES])


def _fit_normalized(seen: Sequence[float], elo: float) -> list[float]:
    """The likeliest distribution whose mean is as many standard deviations above ½ as `elo` stands for.

    That constraint is not linear in the probabilities, so it is linearised at the last answer until that settles.
    """
    deviations = math.sqrt(2) * elo / NORMALIZED_SCALE
    fitted = [1 / len(PAIR_SCORES)] * len(PAIR_SCORES)
    for _ in range(30):
        mean = sum(p * score for p, score in zip(fitted, PAIR_SCORES, strict=True))
        squares = [(score - mean) ** 2 for score in PAIR_SCORES]
        variance = sum(p * square for p, square in zip(fitted, squares, strict=True))
        slope = deviations / (2 * math.sqrt(variance))
        excess = [score - 0.5 - slope * (variance + square) for score, square in zip(PAIR_SCORES, squares, strict=True)]
        if not min(excess) < 0 < max(excess):
            break
        previous, fitted = fitted, _tilt(seen, excess)
        if math.dist(previous, fitted) < 1e-9:
            break
    return fitted


def _tilt(seen: Sequence[float], excess: Sequence[float]) -> list[float]:
    """The distribution that makes `seen` likeliest among those under which `excess` averages 0.

    It is `seen / (1 + m * excess)` for the Lagrange multiplier m, found by Newton's method inside a bracket.
    """
    terms = list(zip(seen, excess, strict=True))
    low, high = -1 / max(excess), -1 / min(excess)
    multiplier = 0.0
    for _ in range(100):
        average = steepness = 0.0
        for p, x in terms:
            ratio = x / (1 + multiplier * x)
            average += p * ratio
            steepness += p * ratio * ratio
        step = average / steepness
        if abs(average) < 1e-12 or multiplier + step == multiplier:
            break
        low, high = (multiplier, high) if average > 0 else (low, multiplier)
        multiplier = multiplier + step if low < multiplier + step < high else (low + high) / 2
    return [p / (1 + multiplier * x) for p, x in terms]
