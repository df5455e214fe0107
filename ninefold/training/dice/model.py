"""The network of cython_core/dice/network.pxi in floating point."""

import numpy as np
import torch
from torch import Tensor, nn

from cython_core import load
from ninefold.training.games import Games
from ninefold.training.model import Losses, Model, integers

MAGIC = b"ninefold-dice 1\n"
FIRST, SECOND = 64, 32
WEIGHT_ONE = 2048


class Network(Model):
    batch_size = 2048
    rate = 4e-3

    def __init__(self, kind: str) -> None:
        """The parameters are in the order of the struct Net."""
        super().__init__()
        self.rows = nn.Parameter(0.1 * torch.randn(load(kind).NETWORK_ROWS, FIRST))
        self.second = nn.Parameter(0.1 * torch.randn(FIRST, SECOND))
        self.second_bias = nn.Parameter(0.1 * torch.randn(SECOND))
        self.value = nn.Parameter(0.1 * torch.randn(SECOND))

    def forward(self, inputs: Tensor) -> Tensor:
        """From [position, input], the rows that `Position.inputs` picks: the logit of the mover's score."""
        first = nn.functional.embedding_bag(inputs, self.rows, mode="sum").relu()
        return (first @ self.second + self.second_bias).relu() @ self.value

    def losses(self, games: Games, rng: np.random.Generator) -> Losses:
        chosen, _ = games.sample(self.batch_size, rng)
        logits = self(torch.tensor(games.inputs[chosen].astype(np.int64), device=self.device))
        return self.two_team_losses(games.plies[chosen], logits)

    def packed(self) -> bytes:
        return MAGIC + integers(nn.utils.parameters_to_vector(self.parameters()) * WEIGHT_ONE, "<i2")

    def unpack(self, packed: bytes) -> bool:
        numbers = np.frombuffer(packed, "<i2", offset=len(MAGIC)) / np.float32(WEIGHT_ONE)
        nn.utils.vector_to_parameters(torch.tensor(numbers, device=self.device), self.parameters())
        return True
