"""The network of cython_core/flat/network.pxi in floating point. The mover's half of the features comes first."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import hardtanh, pad

from cython_core import load
from cython_core.flat_networks import MAGIC
from engine.grid.spec import parse_spec
from ninefold.training.bags import Bags, Numbers
from ninefold.training.flat.batch import Minibatch, make_batch
from ninefold.training.flat.convolution import convolve
from ninefold.training.games import Games, Sample
from ninefold.training.model import Losses, Model, Shapes, floats, integers, matrix, policy_losses, vector

HALF, FEATURES, HIDDEN, PATTERNS, LINE_KINDS, GENERATOR_WIDTH = 16, 32, 32, 496, 3, 64
FEATURE_UNIT, MAX_FEATURE = 128, 511
SPREAD_UNIT, MAX_SPREAD = 512, 2047
REGION_UNIT, MAX_REGION = 128, 1023
MIX_UNIT, KERNEL_UNIT, REGION_MIX_UNIT = 4096, 16384, 2048
RANK_UNIT = 64 << 12
SCORE_UNIT, VOLATILITY_UNIT = 200 * 16, 256 * 16
POOL_SCALE, REGION_SCALE, GENERATED_SCALE = 0.125, 0.25, 0.3
POLICY_WEIGHT = 0.15
POLICY_ONE_IN = 4  # positions teach the policy, which has many moves to learn from in each
HEAT = 0.02
SLOTS_PER_BATCH = 1 << 20  # which bounds a batch on a large board


@cache
def regions_of(side: int) -> Numbers:
    bands = np.array([load("flat").band_of(coordinate, side) for coordinate in range(side)], np.int32)
    regions: Numbers = bands[:, None] * (bands[-1] + 1) + bands
    return regions


def by_region(batch: Minibatch) -> Bags:
    """Each board's cells. In more than two dimensions a board is one region."""
    if batch.spec.dimensions > 2:
        return Bags.of(batch.boards)
    regions = regions_of(batch.spec.side).ravel()
    starts = np.append(0, np.tile(np.bincount(regions), len(batch.boards)).cumsum()).astype(np.int32)
    return Bags(batch.boards.take(regions.argsort(kind="stable"), 1).ravel(), starts)


def for_both(mix: Tensor) -> Tensor:
    """The matrix by which each team's half is made from itself and then the other."""
    return torch.cat([mix, mix.roll(HALF, 0)], 1)


def packed_mix(mix: Tensor, unit: int) -> bytes:
    own, other = mix[:HALF], mix[HALF:]
    return integers(torch.stack([own + other, own - other]).view(2, -1, 2, HALF).transpose(2, 3) / 2 * unit, "<i2")


class Network(Model):
    batch_size = 512
    rate = 4e-3
    widths = (FEATURES,)
    added = (
        *("to_draw", "draw_bias", "to_volatility", "volatility_bias"),
        *("region_mix", "region_bias", "from_regions"),
        *("kind_rows", "own", "other", "settings", "to_row", "by_windows"),
        *("more_hidden", "more_bias", "more_score", "more_second", "more_rank"),
    )
    by_windows: Tensor
    """1 if a line's pattern counts its open windows, which suits any L, and 0 if it is the shape of its marks."""

    def __init__(self, kind: str, width: int, shapes: Shapes) -> None:
        super().__init__(kind, width, shapes)
        self.rows = nn.Parameter(0.03 * torch.randn(PATTERNS, FEATURES))
        self.bias = vector(HALF)
        self.mix = matrix(FEATURES, HALF)
        self.kernels = nn.Parameter(0.1 + 0.15 * torch.randn(3, HALF) + torch.tensor([[0.8], [0], [0]]))
        self.spread_bias = vector(HALF)
        self.to_hidden = matrix(2 * FEATURES, HIDDEN, 0.8)
        self.hidden_bias = nn.Parameter(0.1 * torch.randn(HIDDEN))
        self.to_second, self.second_bias = matrix(HIDDEN, HIDDEN), vector(HIDDEN)
        self.to_score = nn.Parameter(0.1 * torch.randn(2 * HIDDEN))
        self.to_rank = matrix(HIDDEN, 2 * FEATURES, 0.2)
        self.rank_bias = nn.Parameter(0.3 * torch.randn(2 * FEATURES))
        self.x_rows, self.x_bias = matrix(PATTERNS, FEATURES, 0), vector(HIDDEN)  # these two learn only from Renju
        self.to_draw, self.draw_bias = vector(2 * HIDDEN), vector(1)
        self.to_volatility, self.volatility_bias = vector(2 * HIDDEN), vector(1)
        self.region_mix, self.region_bias = matrix(2 * FEATURES, HALF), vector(HALF)
        self.from_regions = matrix(FEATURES, 2 * HIDDEN, 0)
        self.kind_rows = matrix((LINE_KINDS - 1) * PATTERNS, FEATURES, 0)
        self.own, self.other = matrix(PATTERNS, GENERATOR_WIDTH, 10), matrix(PATTERNS, GENERATOR_WIDTH, 10)
        self.settings = nn.Parameter(0.3 * torch.randn(1, LINE_KINDS, GENERATOR_WIDTH).repeat(3, 1, 1))
        self.to_row = matrix(GENERATOR_WIDTH, FEATURES, 0)
        self.more_hidden, self.more_bias = matrix(2 * FEATURES, HIDDEN, 0.4), vector(HIDDEN)  # the second bank
        self.more_score, self.more_second = vector(HIDDEN), matrix(HIDDEN, HIDDEN, 0)
        self.more_rank = matrix(HIDDEN, 2 * FEATURES, 0)
        self.register_buffer("by_windows", torch.zeros(1))

    def suit(self, specs: Sequence[str]) -> None:
        self.by_windows.fill_(any((spec.length, spec.dimensions) != (5, 2) for spec in map(parse_spec, specs)))

    def line_rows(self, batch: Minibatch) -> Tensor:
        """The codebook's, as cython_core/flat/codebook.pxi makes them; rounded too, unless they are being fitted."""
        lines, is_renju = self.tensor(batch.lines).long(), batch.spec.rule == "renju"
        patterns, kinds = torch.cat([lines & 4095, lines >> 12 & 4095]), (lines >> 24 & 3).repeat(2)
        teams = torch.cat([lines >> 26, 1 - (lines >> 26)])
        table = self.rows + torch.cat([torch.zeros_like(self.rows), self.kind_rows]).view(LINE_KINDS, PATTERNS, -1)
        table = torch.cat([table + (self.x_rows if is_renju else self.x_rows.detach()), table]).flatten(0, 1)
        hidden = self.own.index_select(0, patterns) + self.other.index_select(0, patterns.roll(len(lines)))
        hidden = hidden + self.settings.flatten(0, 1).index_select(0, (1 + teams) * is_renju * LINE_KINDS + kinds)
        rows = table.index_select(0, (teams * LINE_KINDS + kinds) * PATTERNS + patterns)
        rows = torch.addmm(rows, hidden.relu(), self.to_row, alpha=GENERATED_SCALE)
        own, other = (rows if rows.requires_grad else (rows * FEATURE_UNIT).round() / FEATURE_UNIT).chunk(2)
        both: Tensor = own + other.roll(HALF, 1) + self.bias.repeat(2) / batch.cells.shape[1]
        return both

    def forward(self, batch: Minibatch) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The logits of each mover's score, of the batch's moves, and of draws; and the volatilities."""
        spec, movers = batch.spec, self.tensor(batch.turns).long()

        def gained(sums: Tensor) -> Tensor:
            return sums[:-2] - sums[-2:][movers]

        features = hardtanh(Bags.of(batch.cells).add_up(self.line_rows(batch)), 0, MAX_FEATURE / FEATURE_UNIT)
        pools = gained(by_region(batch).add_up(features).view(len(batch.boards), -1, FEATURES))
        cells = features.index_select(0, self.tensor(batch.boards.ravel()[batch.moves]))
        x_bias = pad(self.x_bias if spec.rule == "renju" else self.x_bias.detach(), (0, HIDDEN))
        hidden = torch.cat([self.hidden_bias, self.more_bias]) + (1 - movers[:, None]) * x_bias
        if spec.dimensions == 2:
            kernels, most = torch.cat([self.kernels, self.spread_bias[None]]).repeat(1, 2), MAX_SPREAD / SPREAD_UNIT
            mixed = features @ for_both(self.mix)
            sums, picked = convolve(mixed, kernels, batch.boards, regions_of(spec.side), batch.moves, most)
            pools, cells = torch.cat([pools, gained(sums)], 2), torch.cat([cells, picked], 1)
            hidden = hidden + self.pool_regions(pools) @ self.from_regions
        to_hidden = torch.cat([self.to_hidden, self.more_hidden], 1)[: cells.shape[1]]
        hidden = torch.addmm(hidden, pools.sum(1), to_hidden, alpha=POOL_SCALE).relu()
        second = torch.addmm(self.second_bias, hidden, torch.cat([self.to_second, self.more_second])).relu()
        weights = torch.addmm(self.rank_bias, hidden, torch.cat([self.to_rank, self.more_rank]))[:, : cells.shape[1]]
        ranks = (Bags.of(batch.moves[:, None] // spec.cells).add_up(weights) * cells).sum(1)
        scores = torch.cat([second, hidden], 1) @ torch.cat([self.to_score.roll(HIDDEN), self.more_score])
        return scores, ranks, hidden @ self.to_draw + self.draw_bias, hidden @ self.to_volatility + self.volatility_bias

    def pool_regions(self, regions: Tensor) -> Tensor:
        bias, most = self.region_bias.repeat(2), MAX_REGION / REGION_UNIT
        mix = REGION_SCALE * torch.cat([for_both(part) for part in self.region_mix.chunk(2)])
        values = hardtanh(regions @ mix + bias, 0, most)
        return (values - hardtanh(bias, 0, most)).sum(1)

    def samples_per_batch(self, games: Games) -> int:
        spec = parse_spec(games.spec)
        return min(self.batch_size, 1 + SLOTS_PER_BATCH // (spec.cells * 3**spec.dimensions // 2))

    def losses(self, games: Games, sample: Sample, rng: np.random.Generator) -> Losses:
        batch = make_batch(games, sample, bool(self.by_windows), POLICY_ONE_IN if torch.is_grad_enabled() else 1)
        (logits, ranks, draws, volatilities), scores = self(batch), self.tensor(games.scores(sample, batch.turns))
        value, error = self.value_losses(logits, scores)
        positions = self.tensor(batch.moves // batch.spec.cells).long()
        policy, surprise = policy_losses(ranks, self.tensor(batch.gaps), positions, len(logits), HEAT)
        asides = self.aside_losses(draws, volatilities, logits, scores, games, sample)
        return Losses(value + POLICY_WEIGHT * policy + asides, error, surprise)

    def constrain(self) -> None:
        self.kernels.data.clamp_(-1.99, 1.99)
        self.mix.data.clamp_(-7.99, 7.99)
        self.region_mix.data.clamp_(-7.99, 7.99)

    def packed(self) -> bytes:
        """The struct Stored."""
        units = self.rows.new_tensor([FEATURE_UNIT, SPREAD_UNIT]).repeat_interleave(FEATURES)
        score, second_score = self.to_score.chunk(2)
        banks = zip(
            (self.hidden_bias, self.more_bias),
            (score * SCORE_UNIT, self.more_score * SCORE_UNIT),
            (self.to_second, self.more_second),
            (torch.stack((each * RANK_UNIT / units).chunk(2, 1)) for each in (self.to_rank, self.more_rank)),
            (each * POOL_SCALE / units[:, None] for each in (self.to_hidden, self.more_hidden)),
            (self.from_regions / REGION_UNIT).chunk(2, 1),
            self.to_draw.chunk(2),
            strict=True,
        )
        parts = [
            *(integers(part * FEATURE_UNIT, "<i2") for part in (self.rows, self.x_rows, self.bias.repeat(2))),
            packed_mix(self.mix, MIX_UNIT),
            integers(self.kernels.repeat(1, 2) * KERNEL_UNIT, "<i2"),
            integers(self.spread_bias.repeat(2) * SPREAD_UNIT + 4.5, "<i2"),  # nine products are each rounded down
            *map(
                floats, (self.rank_bias * RANK_UNIT / units, self.x_bias, self.second_bias, second_score * SCORE_UNIT)
            ),
            *(floats(part) for bank in banks for part in bank),
            *(packed_mix(part, REGION_MIX_UNIT) for part in self.region_mix.chunk(2)),
            integers(self.region_bias.repeat(2) * REGION_UNIT, "<i2"),
            floats(self.draw_bias),
            floats(self.to_volatility * VOLATILITY_UNIT),
            integers(self.volatility_bias * VOLATILITY_UNIT, "<i4"),
            integers(self.kind_rows * FEATURE_UNIT, "<i2"),
            *map(floats, (self.own, self.other, self.settings, self.to_row * GENERATED_SCALE * FEATURE_UNIT)),
            integers(self.by_windows, "<i4"),
        ]
        return MAGIC + b"".join(parts)
