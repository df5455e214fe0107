"""The general grid's network in floating point. It follows cython_core/grid/accumulator.pxi and evaluation.pxi."""

from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from cython_core import load
from cython_core.grid_networks import CONDITIONS
from ninefold.training.games import Games, Sample
from ninefold.training.grid.batch import CHANNELS, Minibatch, incidence, make_batch
from ninefold.training.model import Losses, Model, Shapes

POTENTIAL_SCALE, MAX_SUMMED_LINES = 64, 512
LEAST_CHANCE = 1e-9
MAX_WEIGHT, MAX_ACTIVATION = 7.9, 31  # what the core's 16 bits hold
VALUE_WEIGHT = 4  # beside the policy's loss
FIRST_GAINS = {"value_out": 0.1, "draw_out": 0}
PLIES_PER_SAMPLE = 60  # a longer game gives a batch several positions


class Squash(torch.autograd.Function):
    """x / (1 + |x|)^(3/4). As one step it takes half the time."""

    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        root = x.abs().add_(1).rsqrt_()
        scale = root.sqrt().mul_(root)
        ctx.save_for_backward(root, scale)
        return x * scale

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        root, scale = ctx.saved_tensors
        return root.square().mul_(0.75).add_(0.25).mul_(scale).mul_(gradient)  # type: ignore[no-any-return]


def squashed(x: Tensor) -> Tensor:
    return Squash.apply(x)  # type: ignore[no-any-return, no-untyped-call]


def rectified(x: Tensor) -> Tensor:
    return nn.functional.hardtanh(x, 0, MAX_ACTIVATION)


class Network(Model):
    batch_size = 512
    rate = 5e-3
    widths = (32,)
    added = ("draw_out",)
    move_rows: Tensor
    policy: Tensor
    decided: Tensor

    def __init__(self, kind: str, width: int, shapes: Shapes) -> None:
        super().__init__(kind, width, shapes)
        core = load(kind)
        for name, (inputs, outputs) in core.LAYERS.items():
            weights = torch.randn(inputs, outputs) / min(inputs, 64) ** 0.5 * FIRST_GAINS.get(name, 1)
            self.register_parameter(name, nn.Parameter(torch.cat([weights, torch.zeros(CONDITIONS, outputs)])))
        for name in ("move_rows", "policy", "decided"):
            self.register_parameter(name, nn.Parameter(0.1 * torch.randn(core.SHAPES[name])))

    def layer(self, name: str, x: Tensor, conditions: Tensor) -> Tensor:
        """With fewer than four teams `x` is short, and the last seats' rows are left out."""
        weights = self.get_parameter(name)
        return torch.addmm(conditions @ weights[-CONDITIONS:], x, weights[: x.shape[1]])

    def tell(self, summary: Tensor, kind: str, conditions: Tensor) -> Tensor:
        """[block, seat, channel]: the chances and then the traits that each block tells its parent."""
        blocks, teams, _ = summary.shape
        others = summary.flip(1) if teams == 2 else (summary.sum(1, keepdim=True) - summary) / (teams - 1)
        hidden = rectified(self.layer(f"{kind}_in", torch.cat([summary, others], 2).flatten(0, 1), conditions))
        x, traits = self.layer(f"{kind}_out", hidden, conditions).view(blocks, teams, -1).chunk(2, 2)
        return torch.cat([0.5 + 0.5 * x * (1 + x * x).rsqrt(), traits], 2)

    def way_up(self, batch: Minibatch) -> tuple[Tensor, dict[int, Tensor], dict[int, Tensor]]:
        """The whole boards' summaries; and by level, what the blocks tell, and each child's influence on them."""
        spec, teams = batch.spec, batch.spec.teams
        told: dict[int, Tensor] = {}
        influences: dict[int, Tensor] = {}
        summary = squashed(batch.counts[-1])
        won = torch.cat([torch.eye(teams, device=self.device), torch.zeros(1, teams, device=self.device)])
        ending = torch.where(won > 0, 0, 1)
        ending[-1] = 2
        decided = torch.cat([won[:, :, None].expand(-1, -1, CHANNELS), self.decided[ending]], 2)
        for level in range(spec.depth - 1, 0, -1):
            lines = incidence(spec.side, spec.length, spec.dimensions, self.device)
            told[level] = self.tell(summary, "leaf" if level + 1 == spec.depth else "block", batch.conditions[level])
            chances, traits = torch.cat([decided, told[level]]).chunk(2, 2)
            logs, traits = chances.clamp_min(LEAST_CHANCE).log().flatten(1), (traits - traits[teams + 1]).flatten(1)
            children = batch.children[level - 1]
            shape = children.shape[1], teams, CHANNELS
            products = (lines @ logs.index_select(0, children.flatten()).view(spec.children, -1)).clamp_min(-60).exp()
            potential = products.sum(0).view(shape)
            potential = potential - potential[0] * max(0, 1 - MAX_SUMMED_LINES / len(lines))
            pool = traits.index_select(0, children.flatten()).view(spec.children, *shape).sum(0)
            influences[level] = (lines.T @ products).view(-1, teams, CHANNELS)  # still times the child's own chances
            summary = squashed(torch.cat([batch.counts[level - 1], POTENTIAL_SCALE * potential, pool], 2))
        return nn.functional.pad(summary[1:], (0, 3 * CHANNELS - summary.shape[2])).flatten(1), told, influences

    def way_down(self, batch: Minibatch) -> tuple[Tensor, list[Tensor]]:
        """The whole boards' features, and by level the contexts."""
        summary, told, influences = self.way_up(batch)
        conditions = batch.conditions
        board = rectified(torch.cat([self.layer(f"board_{n}", summary, conditions[0]) for n in ("first", "second")], 1))
        contexts = [rectified(self.layer("board_context", board, conditions[0]))]
        for level in range(1, batch.spec.depth):
            parent_context, parent_block, step, block = batch.contexts[level]
            own = told[level].index_select(0, block)
            influence = influences[level].index_select(0, step * len(batch.counts[level - 1]) + parent_block)
            influence = squashed(POTENTIAL_SCALE * influence / own[:, :, :CHANNELS].clamp_min(LEAST_CHANCE))
            name = "leaf_context" if level + 1 == batch.spec.depth else "block_context"
            above = self.layer("to_child", contexts[-1], conditions[level - 1]).index_select(0, parent_context)
            setting = torch.cat([own, influence, batch.onward[level]], 2).flatten(1)
            contexts.append(rectified(self.layer(name, setting, conditions[level]) + above))
        return board, contexts

    def forward(self, batch: Minibatch) -> tuple[Tensor, Tensor, Tensor]:
        """The logarithms of each seat's expected score and of each move's chance of being best; the logits of draws."""
        board, contexts = self.way_down(batch)
        conditions, leaves = batch.conditions, batch.spec.depth - 1
        firsts = torch.tensor([0, *accumulate(map(len, contexts))], device=self.device)
        position, context, target_level, target = batch.moves
        features = self.layer("from_block", contexts[-1], conditions[-1]).index_select(0, context)
        features = torch.addmm(features, batch.move_inputs, self.move_rows)
        if leaves:
            targets = torch.cat([self.layer("from_target", x, conditions[level]) for level, x in enumerate(contexts)])
            features = features + targets.index_select(0, firsts[target_level] + target)
        features = rectified(features)

        def by_position(x: Tensor) -> Tensor:
            return x.new_zeros(len(board), *x.shape[1:]).index_add_(0, position, x)

        logits = features @ self.policy
        logits = (
            logits - logits.new_full([len(board)], -1e9).scatter_reduce(0, position, logits.detach(), "amax")[position]
        )
        policy = logits - by_position(logits.exp()).log().index_select(0, position)
        level, area = batch.areas
        pooled = torch.cat([by_position(features * policy.exp()[:, None]), squashed(by_position(features) / 4)], 1)
        area_context = torch.cat(contexts).index_select(0, firsts[level] + area)
        inputs = torch.cat([board, area_context, pooled * (level == leaves)[:, None]], 1)
        hidden = rectified(self.layer("value_in", inputs, conditions[level]))
        values = self.layer("value_out", hidden, conditions[level])[:, : batch.spec.teams].log_softmax(1)
        return values, policy, self.layer("draw_out", hidden, conditions[level]).flatten()

    def samples_per_game(self, games: Games) -> int:
        return 1 + len(games.plies) // len(games.lengths) // PLIES_PER_SAMPLE

    def losses(self, games: Games, sample: Sample, rng: np.random.Generator) -> Losses:
        batch = make_batch(games, sample, int(rng.integers(2**63)), self.device)
        values, policy, draws = self(batch)
        totals = batch.odds.new_zeros(len(values)).index_add_(0, batch.moves[0], batch.odds)
        targets = batch.odds / totals.clamp_min(1e-9)[batch.moves[0]]
        value_loss, policy_loss = -(batch.values * values).sum() / len(values), -(targets @ policy) / len(values)
        error = (values[:, 0].detach().exp() - batch.values[:, 0]).square().mean()
        draw_loss = self.draw_loss(draws, batch.values[:, 0], games, sample, batch.spec.teams)
        return Losses(VALUE_WEIGHT * (value_loss + draw_loss) + policy_loss, error, policy_loss.detach())

    def constrain(self) -> None:
        for parameter in self.parameters():
            parameter.data.clamp_(-MAX_WEIGHT, MAX_WEIGHT)
