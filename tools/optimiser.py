"""SOAP (Vyas and others, 2024): Adam, run in the eigenbasis of each matrix's gradients.

The matrices are small, so the change of basis costs little beside a batch, and it saves most of Adam's steps.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Weights = dict[str, Floats]

MOMENTUM = 0.95
MEMORY = 0.99  # of squared gradients
DECAY = 0.01
STEPS_PER_BASIS = 40
MAX_TURNED = 400  # rows; a taller matrix is turned on its other side alone


class Moments:
    """What is remembered of one matrix's gradients; a vector is a matrix of one row."""

    def __init__(self, rows: int, columns: int) -> None:
        self.mean = np.zeros((rows, columns), np.float32)
        self.square = np.zeros((rows, columns), np.float32)  # in the eigenbasis
        sizes = {0: rows, 1: columns} if rows <= MAX_TURNED else {1: columns}
        self.covariances = {axis: np.zeros((size, size), np.float32) for axis, size in sizes.items()}
        self.bases = {axis: np.eye(size, dtype=np.float32) for axis, size in sizes.items()}

    def into_basis(self, matrix: Floats) -> Floats:
        return (self.bases[0].T @ matrix if 0 in self.bases else matrix) @ self.bases[1]

    def out_of_basis(self, matrix: Floats) -> Floats:
        return (self.bases[0] @ matrix if 0 in self.bases else matrix) @ self.bases[1].T

    def direction(self, gradient: Floats, step: int) -> Floats:
        if step % 2:
            for axis, covariance in self.covariances.items():
                side = gradient.T if axis else gradient
                covariance *= MEMORY
                covariance += side @ side.T
        if step % STEPS_PER_BASIS == 1:
            self.turn_bases()
        self.mean += (1 - MOMENTUM) * (gradient - self.mean)
        self.square += (1 - MEMORY) * (np.square(self.into_basis(gradient)) - self.square)
        spread = np.sqrt(self.square / (1 - MEMORY**step)) + 1e-8
        return np.asarray(self.out_of_basis(self.into_basis(self.mean) / spread) / (1 - MOMENTUM**step))

    def turn_bases(self) -> None:
        """One step of orthogonal iteration toward the eigenvectors, largest first."""
        for axis, covariance in self.covariances.items():
            image = covariance @ self.bases[axis]
            order = np.argsort(-(self.bases[axis] * image).sum(axis=0))
            self.square = self.square.take(order, axis=axis)
            self.bases[axis] = np.linalg.qr(image[:, order])[0]


class Optimiser:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.moments = {name: Moments(*np.atleast_2d(values).shape) for name, values in weights.items()}
        self.steps = 0

    def step(self, gradient: Weights, rate: float) -> None:
        self.steps += 1
        rate *= min(1.0, self.steps / 50)  # while the moments fill
        for name, values in self.weights.items():
            direction = self.moments[name].direction(np.atleast_2d(gradient[name]), self.steps)
            values -= rate * (direction.reshape(values.shape) + DECAY * values)
