"""The Ultimate kernel's network in floating point, and as the integers that it runs on."""

from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from cython_core import load
from ninefold.training.bags import Bags
from ninefold.training.games import Games, Sample
from ninefold.training.model import Losses, Model, Shapes, floats, integers, matrix, policy_losses, vector
from ninefold.training.ultimate.batch import FLAGS, LEFT_OUT, MOVES, SLOTS, make_batch

ENCODER, DEEPER, CODE, SECOND, THIRD, HINTS = 64, 96, 32, 16, 32, 10
FIRST, NARROW = 128, 64
BITS = np.arange(512)[:, None] >> np.arange(9) & 1
LINES = BITS[[0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124]]
POLICY_WEIGHT = 0.03  # the first layer should serve the value above all
HEAT = 0.01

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


class Network(Model):
    batch_size = 4096
    rate = 4e-3
    widths = (FIRST, NARROW)
    added = ("deeper", "deeper_bias", "deeper_code", "draw", "draw_bias", "volatility", "volatility_bias")

    def __init__(self, kind: str, width: int, shapes: Shapes) -> None:
        super().__init__(kind, width, shapes)
        self.encoder = matrix(pattern_features(torch.device("cpu")).shape[1], ENCODER, 1.4)
        self.encoder_bias, self.code = vector(ENCODER), matrix(ENCODER, CODE)
        self.deeper, self.deeper_bias = matrix(ENCODER, DEEPER, 1.4), vector(DEEPER)
        self.deeper_code = matrix(DEEPER, CODE, 0)
        self.first, self.flags = matrix(SLOTS * CODE, width, 0.7), matrix(FLAGS, width, 0.7)
        self.second, self.second_bias = matrix(width, SECOND), vector(SECOND, 0.3)
        self.third, self.third_bias = matrix(SECOND, THIRD), vector(THIRD, 0.1)
        self.value, self.value_bias = matrix(THIRD, 1, 0.1), vector(1)
        self.policy, self.policy_bias = matrix(width, 81, 0.1), vector(81)
        self.hints = matrix(CODE, HINTS, 0.1)
        self.draw, self.draw_bias = vector(THIRD), vector(1)
        self.volatility, self.volatility_bias = vector(THIRD), vector(1)

    @classmethod
    def width_in(cls, shapes: Shapes) -> int:
        return NARROW if shapes.get("second") == (NARROW, SECOND) else FIRST

    def codes(self, features: Tensor) -> Tensor:
        hidden = (features @ self.encoder + self.encoder_bias).relu()
        return hidden @ self.code + (hidden @ self.deeper + self.deeper_bias).relu() @ self.deeper_code

    def forward(self, batch: NDArray[np.void]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The logits of each mover's score; of the moves that are not LEFT_OUT, in order; and of draws. Then the
        volatilities."""
        features = pattern_features(self.device)
        is_used = np.bincount(batch["patterns"].ravel(), minlength=len(features)) > 0
        table, rows = (
            self.codes(features[self.tensor(is_used)]),
            (is_used.cumsum(dtype=np.int32) - 1)[batch["patterns"]],
        )
        codes = Bags.of(rows.reshape(-1, 1)).add_up(table).view(len(batch), -1)
        first = torch.addmm(self.tensor(batch["flags"]).float() @ self.flags, codes, self.first).relu()
        third = ((first @ self.second + self.second_bias).relu() @ self.third + self.third_bias).relu()
        position, move = np.nonzero(batch["gaps"] != LEFT_OUT)
        hints = (table @ self.hints).flatten()
        ranks = (
            (first @ self.policy + self.policy_bias).flatten().index_select(0, self.tensor(position * MOVES + move))
            + hints.index_select(0, self.tensor(rows[position, move // 9] * HINTS + move % 9))
            + hints.index_select(0, self.tensor(rows[position, move % 9] * HINTS + 9))
        )
        draws, volatilities = third @ self.draw + self.draw_bias, third @ self.volatility + self.volatility_bias
        return (third @ self.value + self.value_bias).flatten(), ranks, draws, volatilities

    def losses(self, games: Games, sample: Sample, rng: np.random.Generator) -> Losses:
        batch = make_batch(games, sample, int(rng.integers(2**63)))
        (logits, ranks, draws, volatilities), scores = self(batch), self.tensor(games.scores(sample, batch["turn"]))
        value, error = self.value_losses(logits, scores)
        tried = np.nonzero(batch["gaps"] != LEFT_OUT)
        policy, surprise = policy_losses(
            ranks, self.tensor(batch["gaps"][tried]), self.tensor(tried[0]), len(batch), HEAT
        )
        asides = self.aside_losses(draws, volatilities, logits, scores, games, sample)
        return Losses(value + POLICY_WEIGHT * policy + asides, error, surprise)

    @torch.no_grad()
    def packed(self) -> bytes:
        """In the order of `Weights` in cython_core/ultimate/network.pxi."""
        codes, log2 = self.codes(pattern_features(self.device)), np.log(2)
        code_middle, code_step = (codes.amax(0) + codes.amin(0)) / 2, (codes.amax(0) - codes.amin(0)) / 254

        # A row must fit in 8 bits. So each slot's rows are centred, which moves a constant to the targets' rows, and
        # each neuron gets a scale of its own, which the layers after it divide by.
        first, flags, second, policy = (
            nn.functional.pad(lanes, (0, FIRST - self.width))
            for lanes in (self.first.view(SLOTS, CODE, -1), self.flags, self.second.T, self.policy.T)
        )
        least, most = (codes @ first).aminmax(dim=1)
        row_middle, scale = (most + least) / 2, (254 / (most - least).amax(0)).clamp_max(256)
        hints = nn.functional.pad(self.hints, (0, HINT_ROWS - HINTS)) / log2 * HINT_ONE
        parts = [
            ((first * code_step[:, None] * scale * CODE_ONE).transpose(1, 2), "<i2"),
            (((code_middle @ first - row_middle) * scale + 0.5) * CODE_ONE, "<i4"),
            (hints.T * code_step * CODE_ONE, "<i2"),
            ((code_middle @ hints + 0.5) * CODE_ONE, "<i4"),
            ((flags[:10] + row_middle.sum(0)) * scale, "<i2"),
            (flags[10:] * scale, "<i2"),
            (second / scale * SUM_ONE, "<i2"),
            ((self.second_bias + 0.5 / HIDDEN_ONE) * SUM_ONE, "<i4"),
            (self.third.T * WEIGHT_ONE, "<i2"),
            ((self.third_bias * HIDDEN_ONE + 0.5) * WEIGHT_ONE, "<i4"),
            (self.value * WEIGHT_ONE, "<i2"),
            (policy / scale / log2 * SUM_ONE, "<i2"),
            (self.policy_bias / log2 * SUM_ONE, "<i4"),
            (nn.functional.pad(self.value_bias, (0, 14)) * HIDDEN_ONE * WEIGHT_ONE, "<i4"),
            ((codes - code_middle) / code_step, "i1"),
        ]
        heads = floats(self.draw) + floats(self.draw_bias)
        heads += integers(self.volatility_bias * HIDDEN_ONE * WEIGHT_ONE, "<i4")
        heads += integers(self.volatility * WEIGHT_ONE, "<i2")
        return MAGIC + b"".join(integers(values, dtype) for values, dtype in parts) + heads
