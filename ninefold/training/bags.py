"""Sums of rows of a table, which is what the networks' first layers are."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import embedding_bag

from cython_core import bags

Numbers = NDArray[np.int32]


class Bags(NamedTuple):
    """Lists of rows to add up: `members` one list after another, and where each `starts`, with one more for the end."""

    members: Numbers
    starts: Numbers

    @classmethod
    def of(cls, lists: Numbers) -> "Bags":
        """One for each row of a matrix."""
        return cls(lists.ravel(), np.arange(len(lists) + 1, dtype=np.int32) * lists.shape[1])

    def add_up(self, rows: Tensor) -> Tensor:
        return SumOfRows.apply(rows, self)  # type: ignore[no-any-return, no-untyped-call]


class SumOfRows(torch.autograd.Function):
    """`embedding_bag`, with a backward pass that is one too: on a processor that is many times faster than its own."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, lists: Bags) -> Tensor:
        ctx.lists, ctx.count = lists, len(rows)
        members, starts = (torch.from_numpy(each).to(rows.device) for each in lists)
        return embedding_bag(members, rows.detach().contiguous(), starts, mode="sum", include_last_offset=True)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        found = bags.transpose(ctx.lists.members, ctx.lists.starts, ctx.count)
        users = Bags(*(np.frombuffer(each, np.int32) for each in found))
        return users.add_up(gradient), None
