"""The network of cython_core/dice/network.pxi in floating point."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from cython_core import load
from cython_core.weights import Array
from ninefold.training.dice.games import inputs_of
from ninefold.training.games import Games, Sample
from ninefold.training.model import Losses, Model, Shapes, integers

MAGIC = b"ninefold-dice 1\n"
FIRST, SECOND = 64, 32
WEIGHT_ONE = 2048


class Network(Model):
    batch_size = 2048
    rate = 4e-3
    widths = (FIRST,)

    def __init__(self, kind: str, width: int, shapes: Shapes) -> None:
        """The parameters are in the order of the struct Net."""
        super().__init__(kind, width, shapes)
        self.rows = nn.Parameter(0.1 * torch.randn(load(kind).NETWORK_ROWS, FIRST))
        self.second = nn.Parameter(0.1 * torch.randn(FIRST, SECOND))
        self.second_bias = nn.Parameter(0.1 * torch.randn(SECOND))
        self.value = nn.Parameter(0.1 * torch.randn(SECOND))

    @classmethod
    def can_take(cls, arrays: Mapping[str, Array]) -> bool:
        return True

    def forward(self, inputs: Tensor) -> Tensor:
        """From [position, input], the rows that `Position.inputs` picks: the logit of the mover's score."""
        first = nn.functional.embedding_bag(inputs, self.rows, mode="sum").relu()
        return (first @ self.second + self.second_bias).relu() @ self.value

    def losses(self, games: Games, sample: Sample, rng: np.random.Generator) -> Losses:
        inputs, turns = inputs_of(games)
        logits = self(self.tensor(inputs[sample.plies].astype(np.int64)))
        value, error = self.value_losses(logits, self.tensor(games.scores(sample, turns[sample.plies])))
        return Losses(value, error, value.new_zeros(()))

    def packed(self) -> bytes:
        return MAGIC + integers(nn.utils.parameters_to_vector(self.parameters()) * WEIGHT_ONE, "<i2")

    def unpack(self, packed: bytes) -> None:
        numbers = np.frombuffer(packed, "<i2", offset=len(MAGIC)) / np.float32(WEIGHT_ONE)
        nn.utils.vector_to_parameters(torch.tensor(numbers, device=self.device), self.parameters())
