"""The network of cython_core/dice/network.pxi in floating point: its gradient, its fitting and its file."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

import cython_core
from tools.optimiser import Floats, Optimiser, Weights

MAGIC = b"ninefold-dice 1\n"
FIRST, SECOND = 64, 32
WEIGHT_ONE = 2048
BATCH = 2048
SHIPPED = Path(cython_core.__file__).with_name("dice")

Inputs = NDArray[np.uint16]
"""[position, input]: the rows that `Position.inputs` picks."""


def as_inputs(positions: list[bytes]) -> Inputs:
    return np.frombuffer(b"".join(positions), np.uint16).reshape(len(positions), -1)


def random_weights(rows: int, rng: np.random.Generator) -> Weights:
    """In the order of the struct Net."""
    shapes = {"rows": (rows, FIRST), "second": (FIRST, SECOND), "second_bias": (SECOND,), "value": (SECOND,)}
    return {name: 0.1 * rng.standard_normal(shape, np.float32) for name, shape in shapes.items()}


def export(weights: Weights) -> bytes:
    numbers = np.concatenate([values.ravel() for values in weights.values()]) * WEIGHT_ONE
    return MAGIC + bytes(np.rint(numbers).clip(-32767, 32767).astype("<i2").tobytes())


def gradients(w: Weights, inputs: Inputs, scores: Floats) -> tuple[float, Weights]:
    """The mean squared error of the expected score, and the gradient of the cross-entropy."""
    count, width = inputs.shape
    picks = (
        np.ones(inputs.size, np.float32),
        inputs.ravel().astype(np.int32),
        np.arange(count + 1, dtype="i4") * width,
    )
    picked = csr_array(picks, shape=(count, len(w["rows"])))
    first = np.maximum(picked @ w["rows"], 0)
    second = np.maximum(first @ w["second"] + w["second_bias"], 0)
    error = 0.5 + 0.5 * np.tanh(second @ w["value"] / 2) - scores
    d_value = error / count
    d_second = np.outer(d_value, w["value"]) * (second > 0)
    gradient = {
        "rows": picked.T @ (d_second @ w["second"].T * (first > 0)),
        "second": first.T @ d_second,
        "second_bias": d_second.sum(axis=0),
        "value": d_value @ second,
    }
    return float(error @ d_value), gradient


def fit(
    optimiser: Optimiser, inputs: Inputs, scores: Floats, rates: NDArray[np.floating], rng: np.random.Generator
) -> float:
    """A step at each rate. Returns the root mean squared error of the last ones."""
    errors = []
    for rate in rates.tolist():
        batch = rng.integers(len(inputs), size=BATCH)
        error, gradient = gradients(optimiser.weights, inputs[batch], scores[batch])
        optimiser.step(gradient, rate)
        errors.append(error)
    return float(np.sqrt(np.mean(errors[-1 - len(errors) // 8 :])))
