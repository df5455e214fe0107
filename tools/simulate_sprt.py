"""Measure the sequential test's error rates: run it many times on pairs drawn at exactly elo0, and at exactly elo1.

python -m tools.simulate_sprt --runs 4000 elo0=0 elo1=5
"""

import argparse
import math

import numpy as np
from numpy.typing import NDArray

from ninefold.arena.stats.elo import NORMALIZED_SCALE, Z95, elo_of
from ninefold.arena.stats.sprt import MODELS, PAIR_SCORES, Sprt

SCORES = np.array(PAIR_SCORES)
SHAPES = {"drawish": (0.02, 0.23, 0.5, 0.23, 0.02), "few draws": (0.2, 0.05, 0.5, 0.05, 0.2)}
BLOCK = 4096  # pairs drawn at a time
SCREEN = 0.03  # the true ratio is worked out wherever the quadratic estimate comes this near a bound
EARLY = 100  # pairs before which the estimate is rough


def strength(probabilities: NDArray[np.float64], model: str) -> float:
    """The Elo that a distribution of pair scores stands for."""
    mean = float(probabilities @ SCORES)
    if model == "logistic":
        return elo_of(mean)
    return NORMALIZED_SCALE * (mean - 0.5) / math.sqrt(2 * probabilities @ (SCORES - mean) ** 2)


def distribution(shape: tuple[float, ...], elo: float, model: str) -> NDArray[np.float64]:
    """An even `shape`, leant over until it is `elo` strong."""
    low, high = -20.0, 20.0
    for _ in range(60):
        weights: NDArray[np.float64] = np.array(shape) * np.exp((low + high) / 2 * SCORES)
        weights /= weights.sum()
        low, high = ((low + high) / 2, high) if strength(weights, model) < elo else (low, (low + high) / 2)
    return weights


def one_test(sprt: Sprt, truth: NDArray[np.float64], means: list[float], rng: np.random.Generator) -> tuple[str, int]:
    """The verdict and the number of pairs. `Sprt` decides; the estimate only skips pairs far from both bounds."""
    lower, upper = sprt.bounds
    variance = truth @ (SCORES - truth @ SCORES) ** 2
    counts = np.zeros((1, 5), dtype=np.int64)
    while True:
        counts = counts[-1] + np.eye(5, dtype=np.int64)[rng.choice(5, BLOCK, p=truth)].cumsum(axis=0)
        pairs = counts.sum(axis=1)
        mean = counts @ SCORES / pairs
        seen = np.where(pairs < EARLY, variance, counts @ SCORES**2 / pairs - mean**2)
        scale = np.sqrt(seen / variance) if sprt.model == "normalized" else 1.0
        under_h0, under_h1 = (0.5 + (each - 0.5) * scale for each in means)
        estimate = pairs / 2 * np.log((seen + (mean - under_h0) ** 2) / (seen + (mean - under_h1) ** 2))
        near = np.minimum(estimate - lower, upper - estimate) < np.where(pairs < EARLY, 1.5, SCREEN)
        for row in counts[near].tolist():
            if verdict := sprt.verdict(sprt.llr(row)):
                return verdict, sum(row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=4000)
    parser.add_argument("sprt", nargs="*", metavar="KEY=VALUE")
    arguments = parser.parse_args()
    rng = np.random.default_rng(1)
    print("| model | pairs | true Elo | stated | wrong verdicts | mean games |\n" + "| --- " * 6 + "|")
    for model in MODELS:
        sprt = Sprt.parse([*arguments.sprt, f"model={model}"])
        for name, shape in SHAPES.items():
            truths = [distribution(shape, elo, model) for elo in (sprt.elo0, sprt.elo1)]
            means = [float(truth @ SCORES) for truth in truths]
            cases = zip(truths, (sprt.elo0, sprt.elo1), ("H1", "H0"), (sprt.alpha, sprt.beta), strict=True)
            for truth, elo, wrong, stated in cases:
                tests = [one_test(sprt, truth, means, rng) for _ in range(arguments.runs)]
                rate = sum(verdict == wrong for verdict, _ in tests) / len(tests)
                margin = Z95 * math.sqrt(rate * (1 - rate) / len(tests))
                games = 2 * sum(pairs for _, pairs in tests) / len(tests)
                print(f"| {model} | {name} | {elo:g} | {stated:.0%} | {rate:.1%} ± {margin:.1%} | {games:,.0f} |")


if __name__ == "__main__":
    main()
