"""What the trainer asks of a network in PyTorch. Each kind's `model.py` has a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from math import log
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from cython_core.weights import Array
from engine.errors import InputError
from ninefold.training.games import GAP_UNIT, Games, Sample

Shapes = Mapping[str, tuple[int, ...]]
DRAW_WEIGHT = 0.05  # results are noisy, and the search has no use for draws
VOLATILITY_WEIGHT = 0.01
USUAL_ERROR, DECIDED = 0.5, 4  # logits
BEST, UNRANKED = -1, 255
"""A move's gap as the core's batches give it, beside those of the ranked moves."""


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
    """The learning rate from random weights, before it begins to fall."""
    widths: ClassVar[tuple[int, ...]]
    """What `--width` may be, the usual one first."""
    added: ClassVar[tuple[str, ...]] = ()
    """The parameters that a file of version 1 does not have."""

    def __init__(self, kind: str, width: int, shapes: Shapes) -> None:
        """With random weights. `shapes` are those of a file that it is about to take, or none."""
        super().__init__()
        self.kind, self.width = kind, width

    @classmethod
    def width_in(cls, shapes: Shapes) -> int:
        return cls.widths[0]

    @classmethod
    def can_take(cls, arrays: Mapping[str, Array]) -> bool:
        """A file of release 1.0.0 has only the integers that the engine plays with."""
        return any(array.dtype == "F32" for array in arrays.values())

    def suit(self, specs: Sequence[str]) -> None:
        """Choose what the design leaves open, before learning these games from random weights."""

    def samples_per_game(self, games: Games) -> int:
        return 1

    def samples_per_batch(self, games: Games) -> int:
        return self.batch_size

    @abstractmethod
    def losses(self, games: Games, sample: Sample, rng: np.random.Generator) -> Losses: ...

    def packed(self) -> bytes | None:
        """The weights in the form that the core runs them in, unless it reads the parameters themselves."""
        return None

    def unpack(self, packed: bytes) -> None:
        """Take the parameters from that form."""
        raise InputError(f"the starting network does not have the weights of a {self.kind} network")

    def constrain(self) -> None:
        """Bring the weights back within what the core's integers hold."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def tensor(self, array: NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(array)).to(self.device)

    def arrays(self) -> dict[str, Array]:
        """For a network's file."""
        arrays = {name: Array("F32", tuple(values.shape), floats(values)) for name, values in self.state_dict().items()}
        packed = self.packed()
        return arrays | {"packed": Array("U8", (len(packed),), packed)} if packed else arrays

    def take(self, arrays: Mapping[str, Array]) -> None:
        """Start from a network's file. What an earlier design lacks keeps its first values, which change nothing."""
        own = {name: value for name, value in self.state_dict().items() if name in arrays or name not in self.added}
        if any(name not in arrays or arrays[name][:2] != ("F32", tuple(own[name].shape)) for name in own):
            self.unpack(arrays["packed"].data if "packed" in arrays else b"")
        else:
            for name, value in own.items():
                value.copy_(torch.tensor(np.frombuffer(arrays[name].data, "<f4")).view_as(value))

    def draw_loss(self, logits: Tensor, scores: Tensor, games: Games, sample: Sample, teams: int = 2) -> Tensor:
        """A logit is of the chance of a draw, as a share of the most that the mover's score leaves room for."""
        drawn, known = self.tensor(games.draws(sample))
        chances = logits.sigmoid() * torch.minimum(scores, (1 - scores) / (teams - 1)) * teams
        surprises = -torch.where(drawn, chances, 1 - chances).clamp_min(1e-6).log()
        mean: Tensor = (surprises * known).sum() / known.sum().clamp_min(1)
        return DRAW_WEIGHT * mean

    def aside_losses(
        self, draws: Tensor, volatilities: Tensor, logits: Tensor, scores: Tensor, games: Games, sample: Sample
    ) -> Tensor:
        """Of what a kernel's network tells beside its value and its policy."""
        return self.draw_loss(draws, scores, games, sample) + volatility_loss(volatilities, logits, scores)

    def value_losses(self, logits: Tensor, scores: Tensor) -> tuple[Tensor, Tensor]:
        """For two teams: the cross-entropy of the movers' expected scores, and their mean squared error."""
        return binary_cross_entropy_with_logits(logits, scores), (logits.detach().sigmoid() - scores).square().mean()


def volatility_loss(volatilities: Tensor, logits: Tensor, scores: Tensor) -> Tensor:
    """A volatility is how many times the usual error of a logit is doubled. Errors are taken to be Laplace's, and do
    not count where the game is as good as decided."""
    errors = (scores.logit(1e-6).clamp(-DECIDED, DECIDED) - logits.detach()).abs() / USUAL_ERROR
    scales = ((-volatilities).clamp_max(16) * log(2)).exp()  # a GPU compiles exp2 as it runs, and may warn
    surprises = volatilities * log(2) + errors * scales
    return VOLATILITY_WEIGHT * (surprises * (logits.abs() < DECIDED - 1)).mean()


def policy_losses(logits: Tensor, gaps: Tensor, positions: Tensor, count: int, heat: float) -> tuple[Tensor, Tensor]:
    """For the moves of alpha-beta's games, each with its gap and the number of its position. A move's target falls by
    e for each `heat` of the value's logit that it lies behind. Returns that cross-entropy, and the best move's."""

    def by_position(x: Tensor) -> Tensor:
        return x.new_zeros(count).index_add_(0, positions, x)

    top = logits.new_full([count], -1e9).scatter_reduce(0, positions, logits.detach(), "amax")
    shifted = logits - top[positions]
    surprises = by_position(shifted.exp()).clamp_min(1e-9).log()[positions] - shifted
    is_best = (gaps == BEST).float()
    taught = by_position(is_best)  # 0 where the search's choice is none of these
    targets = (-(gaps + 1) / (GAP_UNIT * heat)).exp() * (gaps != UNRANKED) * taught[positions]
    targets = targets / by_position(targets).clamp_min(1e-9)[positions]
    total = taught.sum().clamp_min(1)
    return targets @ surprises / total, is_best @ surprises.detach() / total


def matrix(rows: int, columns: int, gain: float = 1) -> nn.Parameter:
    """Random weights that scale their inputs by about `gain`."""
    return nn.Parameter(torch.randn(rows, columns) * gain / rows**0.5)


def vector(size: int, value: float = 0) -> nn.Parameter:
    return nn.Parameter(torch.full([size], float(value)))


def floats(values: Tensor) -> bytes:
    return values.detach().cpu().numpy().astype("<f4").tobytes()


def integers(values: Tensor, dtype: str) -> bytes:
    limit = np.iinfo(dtype).max
    return bytes(np.rint(values.detach().cpu().double().numpy()).clip(-limit, limit).astype(dtype).tobytes())
