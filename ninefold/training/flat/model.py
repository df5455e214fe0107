"""The network of cython_core/flat/network.pxi in floating point. The mover's half of the features comes first."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import hardtanh

from engine.grid.spec import parse_spec
from ninefold.training.bags import Bags
from ninefold.training.flat.batch import Minibatch, make_batch
from ninefold.training.flat.convolution import convolve
from ninefold.training.games import Games, Sample
from ninefold.training.model import Losses, Model, Shapes, floats, integers, matrix, policy_losses, vector

HALF, FEATURES, HIDDEN, ROWS = 16, 32, 32, 496
FEATURE_UNIT, MAX_FEATURE = 128, 511
SPREAD_UNIT, MAX_SPREAD = 512, 2047
MIX_UNIT, KERNEL_UNIT = 4096, 16384
RANK_UNIT = 64 << 12
SCORE_UNIT = 200 * 16
POOL_SCALE = 0.125
POLICY_WEIGHT = 0.15
MAGIC = b"NFGOMOK2"
POLICY_ONE_IN = 4  # positions teach the policy, which has many moves to learn from in each
HEAT = 0.02
SLOTS_PER_BATCH = 1 << 20  # which bounds a batch on a large board


class Network(Model):
    batch_size = 512
    rate = 4e-3
    widths = (FEATURES,)
    added = ("to_draw", "draw_bias")

    def __init__(self, kind: str, width: int, shapes: Shapes) -> None:
        super().__init__(kind, width, shapes)
        self.rows = nn.Parameter(0.03 * torch.randn(ROWS, FEATURES))
        self.bias = nn.Parameter(torch.zeros(HALF))
        self.mix = matrix(FEATURES, HALF)
        self.kernels = nn.Parameter(0.1 + 0.15 * torch.randn(3, HALF) + torch.tensor([[0.8], [0], [0]]))
        self.spread_bias = nn.Parameter(torch.zeros(HALF))
        self.to_hidden = matrix(2 * FEATURES, HIDDEN, 0.8)
        self.hidden_bias = nn.Parameter(0.1 * torch.randn(HIDDEN))
        self.to_second = matrix(HIDDEN, HIDDEN)
        self.second_bias = nn.Parameter(torch.zeros(HIDDEN))
        self.to_score = nn.Parameter(0.1 * torch.randn(2 * HIDDEN))
        self.to_rank = matrix(HIDDEN, 2 * FEATURES, 0.2)
        self.rank_bias = nn.Parameter(0.3 * torch.randn(2 * FEATURES))
        self.x_rows = nn.Parameter(torch.zeros(ROWS, FEATURES))  # these two learn only from Renju
        self.x_bias = nn.Parameter(torch.zeros(HIDDEN))
        self.to_draw, self.draw_bias = vector(HIDDEN), vector(1)

    def pattern_rows(self, batch: Minibatch) -> Tensor:
        patterns = self.tensor(batch.patterns)
        table = torch.cat(
            [self.rows, self.rows + (self.x_rows if batch.spec.rule == "renju" else self.x_rows.detach())]
        )
        own, other = (
            table.index_select(0, (patterns >> 12 * side & 4095) + ROWS * (patterns >> 27 + side & 1))
            for side in (0, 1)
        )
        rows: Tensor = own + other.roll(HALF, 1) + self.bias.repeat(2) / batch.cells.shape[1]
        return rows

    def forward(self, batch: Minibatch) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of each mover's score, of the batch's moves, and of draws."""
        spec, movers = batch.spec, self.tensor(batch.turns).long()
        features = hardtanh(Bags.of(batch.cells).add_up(self.pattern_rows(batch)), 0, MAX_FEATURE / FEATURE_UNIT)
        pools = Bags.of(batch.boards).add_up(features)
        cells = features.index_select(0, self.tensor(batch.boards.ravel()[batch.moves]))
        if spec.dimensions == 2:
            mixed = features @ torch.cat([self.mix, self.mix.roll(HALF, 0)], 1)
            kernels = torch.cat([self.kernels, self.spread_bias[None]]).repeat(1, 2)
            regions = np.zeros((spec.side, spec.side), np.int32)
            sums, picked = convolve(mixed, kernels, batch.boards, regions, batch.moves, MAX_SPREAD / SPREAD_UNIT)
            pools, cells = torch.cat([pools, sums[:, 0]], 1), torch.cat([cells, picked], 1)
        width = pools.shape[1]
        hidden = POOL_SCALE * (pools[:-2] - pools[-2:][movers]) @ self.to_hidden[:width] + self.hidden_bias
        hidden = (
            hidden + (1 - movers[:, None]) * (self.x_bias if spec.rule == "renju" else self.x_bias.detach())
        ).relu()
        second = (hidden @ self.to_second + self.second_bias).relu()
        weights = Bags.of(batch.moves[:, None] // spec.cells).add_up(
            (hidden @ self.to_rank + self.rank_bias)[:, :width]
        )
        draws = hidden @ self.to_draw + self.draw_bias
        return torch.cat([hidden, second], 1) @ self.to_score, (weights * cells).sum(1), draws

    def samples_per_batch(self, games: Games) -> int:
        spec = parse_spec(games.spec)
        return min(self.batch_size, 1 + SLOTS_PER_BATCH // (spec.cells * 3**spec.dimensions // 2))

    def losses(self, games: Games, sample: Sample, rng: np.random.Generator) -> Losses:
        batch = make_batch(games, sample, POLICY_ONE_IN if torch.is_grad_enabled() else 1)
        (logits, ranks, draws), scores = self(batch), self.tensor(games.scores(sample, batch.turns))
        value, error = self.value_losses(logits, scores)
        positions = self.tensor(batch.moves // batch.spec.cells).long()
        policy, surprise = policy_losses(ranks, self.tensor(batch.gaps), positions, len(logits), HEAT)
        return Losses(value + POLICY_WEIGHT * policy + self.draw_loss(draws, scores, games, sample), error, surprise)

    def constrain(self) -> None:
        self.kernels.data.clamp_(-1.99, 1.99)
        self.mix.data.clamp_(-7.99, 7.99)

    def packed(self) -> bytes:
        """The struct Stored."""

        def inputs(part: slice, unit: int) -> list[bytes]:
            return [
                floats(self.to_hidden[part] * POOL_SCALE / unit),
                floats(self.to_rank[:, part] * RANK_UNIT / unit),
                floats(self.rank_bias[part] * RANK_UNIT / unit),
            ]

        to_hidden, *ranking = inputs(slice(FEATURES), FEATURE_UNIT)
        own, other = self.mix[:HALF], self.mix[HALF:]
        mixes = torch.stack([own + other, own - other]).view(2, HALF // 2, 2, HALF).transpose(2, 3) / 2
        scores = (self.to_score * SCORE_UNIT).split(HIDDEN)  # type: ignore[no-untyped-call]
        parts = [
            *(integers(part * FEATURE_UNIT, "<i2") for part in (self.rows, self.bias.repeat(2))),
            *(to_hidden, floats(self.hidden_bias), floats(scores[0]), *ranking),
            integers(self.x_rows * FEATURE_UNIT, "<i2"),
            integers(mixes * MIX_UNIT, "<i2"),
            integers(self.kernels.repeat(1, 2) * KERNEL_UNIT, "<i2"),
            integers(self.spread_bias.repeat(2) * SPREAD_UNIT + 4.5, "<i2"),  # nine products are each rounded down
            *inputs(slice(FEATURES, None), SPREAD_UNIT),
            *(floats(part) for part in (self.x_bias, self.to_second, self.second_bias, scores[1])),
            *(floats(part) for part in (self.to_draw, self.draw_bias)),
        ]
        return MAGIC + b"".join(parts)
