"""The Elo difference between two engines, with its 95% interval and the likelihood of superiority."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist

SCALE = 400 / math.log(10)  # Elo for one unit of log-odds
NORMALIZED_SCALE = 2 * SCALE  # normalized Elo for one standard deviation of a game's score
NORMAL = NormalDist()
Z95 = NORMAL.inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Difference:
    """How much stronger the first engine is. Each margin is half the width of a 95% interval."""

    score: float
    score_margin: float
    elo: float
    margin: float
    normalized_elo: float
    normalized_margin: float
    los: float


def expected_score(elo: float) -> float:
    """What an engine that is `elo` stronger scores on average."""
    return 1 / (1 + math.exp(-elo / SCALE))


def elo_of(score: float) -> float:
    """The inverse of `expected_score`."""
    return SCALE * math.log(score / (1 - score))


def difference(groups: Mapping[tuple[int, float], float]) -> Difference:
    """Estimate it from how often a group of so many games brought so many points.

    The games of one opening are not independent, so the variance is taken over whole groups. Where all are pairs
    this is the pentanomial estimate.
    """
    games = sum(size * count for (size, _), count in groups.items())
    score = sum(points * count for (_, points), count in groups.items()) / games
    squares = sum(count * (points - score * size) ** 2 for (size, points), count in groups.items())
    # Groups that all ended alike would claim certainty: allow that the next might have differed by a point.
    error = math.sqrt(squares if squares > 1e-9 else 1.0) / games

    edge = 0.5 / (games + 1)  # a clean sweep is rated as if one more game had been drawn
    scores = (score - Z95 * error, score, score + Z95 * error)
    low, elo, high = (elo_of(min(max(each, edge), 1 - edge)) for each in scores)
    inside = edge <= scores[0] and scores[2] <= 1 - edge
    return Difference(
        score=score,
        score_margin=Z95 * error,
        elo=elo,
        margin=(high - low) / 2 if inside else max(high - elo, elo - low),
        normalized_elo=NORMALIZED_SCALE * (score - 0.5) / (error * math.sqrt(games)),
        normalized_margin=NORMALIZED_SCALE * Z95 / math.sqrt(games),
        los=NORMAL.cdf((score - 0.5) / error),
    )
