"""The Ultimate kernel's network in floating point, and as the integers that it runs on."""

from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from cython_core import load
from ninefold.training.games import Games
from ninefold.training.model import Losses, Model, integers, matrix
from ninefold.training.ultimate.batch import BITS, SYMMETRIES, Minibatch, make_batch

SLOTS, ENCODER, CODE, FLAGS, FIRST, SECOND, THIRD, HINTS = 10, 64, 32, 28, 128, 16, 32, 10
LINES = BITS[[0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124]]
POLICY_WEIGHT = 0.03  # the first layer should serve the value above all

MAGIC = b"ninefold-net 1\n\0"
CODE_ONE = 1 << 12
HINT_ONE = 1 << 4
SUM_ONE = 1 << 16  # of the second layer's and the policy's products
HIDDEN_ONE = 1 << 8  # of the second and third layers' outputs
WEIGHT_ONE = 1 << 10  # of the third layer's and the value's weights
HINT_ROWS = 16


@cache
def pattern_features(device: torch.device) -> Tensor:
    """[pattern, feature]: what the encoder is told of a block."""
    signatures = np.array(load("ultimate").signatures())
    empty = BITS[signatures & 511]
    untouched = empty @ LINES.T == 3
    columns = [empty, empty.sum(axis=1, keepdims=True) / 3]
    for needs in (signatures >> 9, signatures >> 26):
        winning, lines = BITS[needs & 511], BITS[needs >> 9 & 255][:, :8]
        begun = lines * ~untouched
        columns += [winning, begun @ LINES * empty, lines * untouched @ LINES / 2]
        steps_away = (winning, np.hstack([winning, begun]), np.hstack([winning, lines]))
        columns += [ways.any(axis=1, keepdims=True) for ways in steps_away]
    decided = np.zeros((len(signatures), 3))
    decided[[0, 1, 2, 3], [0, 1, 2, 2]] = 2  # won, lost, and drawn from either side
    return torch.tensor(np.concatenate([*columns, decided], axis=1, dtype=np.float32), device=device)


def bias(size: int, value: float = 0) -> nn.Parameter:
    return nn.Parameter(torch.full([size], float(value)))


class Network(Model):
    batch_size = 4096
    rate = 4e-3

    def __init__(self, _kind: str) -> None:
        super().__init__()
        self.encoder = matrix(pattern_features(torch.device("cpu")).shape[1], ENCODER, 1.4)
        self.encoder_bias, self.code = bias(ENCODER), matrix(ENCODER, CODE)
        self.first, self.flags = matrix(SLOTS * CODE, FIRST, 0.7), matrix(FLAGS, FIRST, 0.7)
        self.second, self.second_bias = matrix(FIRST, SECOND), bias(SECOND, 0.3)
        self.third, self.third_bias = matrix(SECOND, THIRD), bias(THIRD, 0.1)
        self.value, self.value_bias = matrix(THIRD, 1, 0.1), bias(1)
        self.policy, self.policy_bias = matrix(FIRST, 81, 0.1), bias(81)
        self.hints = matrix(CODE, HINTS, 0.1)

    def codes(self) -> Tensor:
        """Of every pattern."""
        return (pattern_features(self.device) @ self.encoder + self.encoder_bias).relu() @ self.code

    def forward(self, batch: Minibatch) -> tuple[Tensor, Tensor]:
        """The logit of the mover's score, and those of all 81 moves."""
        patterns, flags = (torch.tensor(array, device=self.device) for array in (batch.patterns, batch.flags))
        codes = self.codes().index_select(0, patterns.flatten()).view(-1, SLOTS, CODE)
        first = (codes.flatten(1) @ self.first + flags @ self.flags).relu()
        third = ((first @ self.second + self.second_bias).relu() @ self.third + self.third_bias).relu()
        hints = codes[:, :9] @ self.hints
        policy = first @ self.policy + self.policy_bias + hints[:, :, :9].flatten(1) + hints[:, :, 9].repeat(1, 9)
        return (third @ self.value + self.value_bias).flatten(), policy

    def losses(self, games: Games, rng: np.random.Generator) -> Losses:
        chosen, _ = games.sample(self.batch_size, rng)
        plies = games.plies[chosen]
        batch = make_batch(games.inputs[chosen], plies["policy_moves"][:, 0], int(rng.integers(len(SYMMETRIES))))
        plies["policy_moves"][:, 0] = batch.moves
        logits, ranks = self(batch)
        return self.two_team_losses(
            plies, logits, ranks, torch.tensor(batch.candidates > 0, device=self.device), POLICY_WEIGHT
        )

    @torch.no_grad()
    def packed(self) -> bytes:
        """In the order of `Weights` in cython_core/ultimate/network.pxi."""
        codes, log2 = self.codes(), np.log(2)
        code_middle, code_step = (codes.amax(0) + codes.amin(0)) / 2, (codes.amax(0) - codes.amin(0)) / 254

        # A row must fit in 8 bits. So each slot's rows are centred, which moves a constant to the targets' rows, and
        # each neuron gets a scale of its own, which the layers after it divide by.
        first = self.first.view(SLOTS, CODE, FIRST)
        least, most = (codes @ first).aminmax(dim=1)
        row_middle, scale = (most + least) / 2, (254 / (most - least).amax(0)).clamp_max(256)
        hints = nn.functional.pad(self.hints, (0, HINT_ROWS - HINTS)) / log2 * HINT_ONE
        parts = [
            ((first * code_step[:, None] * scale * CODE_ONE).transpose(1, 2), "<i2"),
            (((code_middle @ first - row_middle) * scale + 0.5) * CODE_ONE, "<i4"),
            (hints.T * code_step * CODE_ONE, "<i2"),
            ((code_middle @ hints + 0.5) * CODE_ONE, "<i4"),
            ((self.flags[:10] + row_middle.sum(0)) * scale, "<i2"),
            (self.flags[10:] * scale, "<i2"),
            (self.second.T / scale * SUM_ONE, "<i2"),
            ((self.second_bias + 0.5 / HIDDEN_ONE) * SUM_ONE, "<i4"),
            (self.third.T * WEIGHT_ONE, "<i2"),
            ((self.third_bias * HIDDEN_ONE + 0.5) * WEIGHT_ONE, "<i4"),
            (self.value * WEIGHT_ONE, "<i2"),
            (self.policy.T / scale / log2 * SUM_ONE, "<i2"),
            (self.policy_bias / log2 * SUM_ONE, "<i4"),
            (nn.functional.pad(self.value_bias, (0, 14)) * HIDDEN_ONE * WEIGHT_ONE, "<i4"),
            ((codes - code_middle) / code_step, "i1"),
        ]
        return MAGIC + b"".join(integers(values, dtype) for values, dtype in parts)
