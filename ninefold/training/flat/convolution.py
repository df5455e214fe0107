"""The flat network's second layer: a depthwise convolution of 3 by 3 cells, clipped, and summed by region."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import conv2d, hardtanh

from cython_core import load
from ninefold.training.bags import Numbers

RINGS = [[2, 1, 2], [1, 0, 1], [2, 1, 2]]  # which kernel weighs each neighbour, so that no turn or mirror matters


def convolve(
    mixed: Tensor, weights: Tensor, boards: Numbers, regions: Numbers, picks: Numbers, most: float
) -> tuple[Tensor, Tensor]:
    """`boards` has a row of `mixed` for each cell, `regions` is a square, and `weights` has the three kernels and the
    bias. Returns the sums by board and region, and the values at the cells of `boards` that `picks` names."""
    method = InCore.apply if mixed.device.type == "cpu" else in_pytorch
    return method(mixed, weights, boards, regions, picks, most)


def in_pytorch(
    mixed: Tensor, weights: Tensor, boards: Numbers, regions: Numbers, picks: Numbers, most: float
) -> tuple[Tensor, Tensor]:
    cells, places, picked = (torch.tensor(each, device=mixed.device).long() for each in (boards, regions, picks))
    planes = mixed[cells].view(len(boards), *regions.shape, -1).permute(0, 3, 1, 2)
    kernels = weights[torch.tensor(RINGS)].permute(2, 0, 1)[:, None]
    values = hardtanh(conv2d(planes, kernels, weights[3], padding=1, groups=len(kernels)), 0, most)
    values = values.flatten(2).transpose(1, 2)
    pools = values.new_zeros(len(boards), int(regions.max()) + 1, len(kernels)).index_add(1, places.flatten(), values)
    return pools, values.flatten(0, 1)[picked]


class InCore(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, mixed: Tensor, weights: Tensor, boards: Numbers, regions: Numbers, picks: Numbers, most: float
    ) -> tuple[Tensor, Tensor]:
        ctx.inputs = [each.detach().contiguous().numpy() for each in (mixed, weights)]
        ctx.core = load("convolution").Convolution(boards, regions, picks, *ctx.inputs, most)
        pools = mixed.new_empty(len(boards), int(regions.max()) + 1, mixed.shape[1])
        picked = mixed.new_empty(len(picks), mixed.shape[1])
        ctx.core.forward(pools.numpy(), picked.numpy())
        return pools, picked

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        found = [np.zeros_like(each) for each in ctx.inputs]
        ctx.core.backward(*(each.contiguous().numpy() for each in gradients), *found)
        return *map(torch.from_numpy, found), None, None, None, None
