"""What the loop asks of a network in PyTorch. Each kind's `model.py` has a subclass."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cython_core.weights import Array, Weights
from ninefold.training.games import Games, Plies


class Losses(NamedTuple):
    total: Tensor
    """What is minimised."""
    value: Tensor
    """The mean squared error of the mover's expected score."""
    policy: Tensor
    """The cross-entropy of the moves."""


class Model(nn.Module, ABC):
    batch_size: int
    rate: float
    """The learning rate, before it begins to fall."""

    @abstractmethod
    def losses(self, games: Games, rng: np.random.Generator) -> Losses:
        """On a random batch."""

    def packed(self) -> bytes | None:
        """The weights in the form that the core runs them in, unless it reads the parameters themselves."""
        return None

    def unpack(self, packed: bytes) -> bool:
        """Take the parameters from that form, if it holds them all."""
        return False

    def constrain(self) -> None:
        """Bring the weights back within what the core's integers hold."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def arrays(self) -> dict[str, Array]:
        """For a network's file."""
        arrays = {
            name: Array("F32", tuple(values.shape), values.cpu().numpy().astype("<f4").tobytes())
            for name, values in self.state_dict().items()
        }
        packed = self.packed()
        return arrays | {"packed": Array("U8", (len(packed),), packed)} if packed else arrays

    def take(self, weights: Weights) -> bool:
        """Start from a network's file. False, with nothing changed, if the parameters cannot be had from it."""
        own, arrays = self.state_dict(), weights.arrays
        if any(name not in arrays or arrays[name][:2] != ("F32", tuple(own[name].shape)) for name in own):
            return self.unpack(weights.packed)
        self.load_state_dict(
            {name: torch.tensor(np.frombuffer(arrays[name].data, "<f4")).view_as(own[name]) for name in own}
        )
        return True

    def two_team_losses(
        self,
        plies: Plies,
        logits: Tensor,
        ranks: Tensor | None = None,
        tried: Tensor | None = None,
        policy_weight: float = 0,
    ) -> Losses:
        """From the logits of the movers' scores, and of the moves; `tried` says which of those a search looks at."""
        scores = torch.tensor(plies["values"][np.arange(len(plies)), plies["turn"]], device=self.device)
        value = nn.functional.binary_cross_entropy_with_logits(logits, scores)
        error = (logits.detach().sigmoid() - scores).square().mean()
        if ranks is None or tried is None:
            return Losses(value, error, value.new_zeros(()))
        best = torch.tensor(plies["policy_moves"][:, :1].astype(np.int64), device=self.device)
        teaches = torch.tensor(plies["policy"][:, 0].copy(), device=self.device) * tried.gather(1, best)[:, 0]
        policy = -(teaches @ ranks.masked_fill(~tried, -1e4).log_softmax(1).gather(1, best)[:, 0])
        return Losses(value + policy_weight * policy / len(plies), error, policy.detach() / teaches.sum().clamp_min(1))


def matrix(rows: int, columns: int, gain: float = 1) -> nn.Parameter:
    """Random weights that scale their inputs by about `gain`."""
    return nn.Parameter(torch.randn(rows, columns) * gain / rows**0.5)


def integers(values: Tensor, dtype: str) -> bytes:
    limit = np.iinfo(dtype).max
    return bytes(np.rint(values.detach().cpu().double().numpy()).clip(-limit, limit).astype(dtype).tobytes())
