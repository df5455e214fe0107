"""The network of cython_core/flat/network.pxi in floating point. The mover's half of the features comes first."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import conv2d, embedding_bag, hardtanh, pad

from cython_core import load
from engine.grid.spec import GridSpec, parse_spec
from ninefold.training.games import Games, Indices
from ninefold.training.model import Losses, Model, integers, matrix

HALF, FEATURES, HIDDEN, ROWS = 16, 32, 32, 496
FEATURE_UNIT, MAX_FEATURE = 128, 511
SPREAD_UNIT, MAX_SPREAD = 512, 2047
MIX_UNIT, KERNEL_UNIT = 4096, 16384
RANK_UNIT = 64 << 12
SCORE_UNIT = 200 * 16
POOL_SCALE = 0.125
POLICY_WEIGHT = 0.15
MAGIC = b"NFGOMOK2"
RINGS = [[2, 1, 2], [1, 0, 1], [2, 1, 2]]  # which kernel weighs each neighbour, so that no turn or mirror matters
SLOTS_PER_BATCH = 1 << 20  # which bounds a batch on a large board


def read_inputs(
    spec: GridSpec, weights: bytes, games: Games, chosen: Indices, starts: Indices
) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """The rows of each position's cells, and which cells the search would try. The empty board comes last."""
    rows = np.empty((len(chosen) + 1, spec.cells, 3**spec.dimensions - 1), np.uint16)
    sensible = np.empty((len(chosen) + 1, spec.cells), np.uint8)
    game, made, moves = -1, 0, games.plies["move"]
    for at, (ply, start) in enumerate([*zip(chosen.tolist(), starts.tolist(), strict=True), (-2, -2)]):
        if start != game:
            game, made, position = start, start, load("flat").Position(spec, weights=weights)
        position.play_all(moves[made:ply].tolist())
        position.write_inputs(rows[at], sensible[at])
        made = ply
    return rows, sensible


class SumOfRows(torch.autograd.Function):
    """`embedding_bag`, with a backward pass that is one too: on a processor that is many times faster than its own."""

    @staticmethod
    def forward(ctx: Any, table: Tensor, rows: NDArray[np.uint16]) -> Tensor:
        ctx.rows, ctx.count = rows, len(table)
        return embedding_bag(torch.from_numpy(rows.astype(np.int32)).to(table.device), table.detach(), mode="sum")

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        counts = np.bincount(ctx.rows.ravel(), minlength=ctx.count)
        users = np.argsort(ctx.rows.ravel(), kind="stable") // ctx.rows.shape[1]
        users, starts = (torch.from_numpy(each).to(gradient.device) for each in (users, counts.cumsum() - counts))
        return embedding_bag(users, gradient.contiguous(), starts, mode="sum"), None


class Network(Model):
    batch_size = 256
    rate = 4e-3

    def __init__(self, _kind: str) -> None:
        super().__init__()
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
        self._numbering = self.packed()  # any learnt weights number the rows alike

    def features(self, spec: GridSpec, rows: NDArray[np.uint16], turns: NDArray[np.uint8]) -> Tensor:
        shared = self.rows + self.bias.repeat(2) / rows.shape[2]
        own = shared + (self.x_rows if spec.rule == "renju" else self.x_rows.detach())
        table = torch.cat([own, shared.roll(HALF, 1), shared, own.roll(HALF, 1)])
        places = (ROWS * (2 * turns[:, None, None].astype(int) + np.arange(rows.shape[2]) % 2)).astype(np.uint16)
        sums = SumOfRows.apply(table, (rows + places).reshape(-1, rows.shape[2]))  # type: ignore[no-untyped-call]
        return hardtanh(sums.view(len(rows), -1, FEATURES), 0, MAX_FEATURE / FEATURE_UNIT)

    def spread(self, spec: GridSpec, features: Tensor) -> Tensor:
        """The convolution, which only a plane has."""
        if spec.dimensions != 2:
            return torch.zeros_like(features)
        mixed = (features @ torch.cat([self.mix, self.mix.roll(HALF, 0)], 1)).view(-1, spec.side, spec.side, FEATURES)
        kernels = self.kernels[torch.tensor(RINGS)].repeat(1, 1, 2).permute(2, 0, 1)[:, None]
        sums = conv2d(mixed.permute(0, 3, 1, 2), kernels, self.spread_bias.repeat(2), padding=1, groups=FEATURES)
        return hardtanh(sums.permute(0, 2, 3, 1).reshape(features.shape), 0, MAX_SPREAD / SPREAD_UNIT)

    def forward(self, spec: GridSpec, rows: NDArray[np.uint16], turns: NDArray[np.uint8]) -> tuple[Tensor, Tensor]:
        """From `read_inputs` and the movers: the logit of each score, and the logits of the moves."""
        features = self.features(
            spec, np.concatenate([rows, rows[-1:]]), np.append(turns, np.arange(2, dtype=np.uint8))
        )
        layers = features, self.spread(spec, features)
        pools, movers = torch.cat([layer.sum(1) for layer in layers], 1), torch.tensor(turns, device=self.device).long()
        gains = POOL_SCALE * (pools[:-2] - pools[-2:][movers])
        x_bias = self.x_bias if spec.rule == "renju" else self.x_bias.detach()
        hidden = (gains @ self.to_hidden + self.hidden_bias + (1 - movers[:, None]) * x_bias).relu()
        second = (hidden @ self.to_second + self.second_bias).relu()
        weights = pad(hidden @ self.to_rank + self.rank_bias, (0, 0, 0, 2))[:, None]
        ranks = torch.addcmul(layers[0] * weights[..., :FEATURES], layers[1], weights[..., FEATURES:]).sum(2)
        return torch.cat([hidden, second], 1) @ self.to_score, ranks[:-2]

    def losses(self, games: Games, rng: np.random.Generator) -> Losses:
        spec = parse_spec(games.spec)
        chosen, starts = games.sample(
            min(self.batch_size, 1 + SLOTS_PER_BATCH // (spec.cells * 3**spec.dimensions // 2)), rng, 2
        )
        rows, tried = read_inputs(spec, self._numbering, games, chosen, starts)
        counts = tried.sum(1) > 1  # the search never evaluates a position with a forced move
        counts[[0, -1]] = True  # no batch is empty, and the empty board stays
        plies, sensible = games.plies[chosen[counts[:-1]]], torch.tensor(tried[counts][:-1], device=self.device).bool()
        logits, ranks = self(spec, rows[counts], plies["turn"])
        return self.two_team_losses(plies, logits, ranks, sensible, POLICY_WEIGHT)

    def constrain(self) -> None:
        self.kernels.data.clamp_(-1.99, 1.99)
        self.mix.data.clamp_(-7.99, 7.99)

    def packed(self) -> bytes:
        """The structs Weights and Convolution."""

        def floats(values: Tensor) -> bytes:
            return values.detach().cpu().numpy().astype("<f4").tobytes()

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
        ]
        return MAGIC + b"".join(parts)
