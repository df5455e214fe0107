"""The fitting half of the loop: a model, its optimiser, and the newest games."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from cython_core.weights import Weights
from engine.errors import InputError
from ninefold.training.games import Games
from ninefold.training.kinds import new_model

WARM_UP = 50  # steps, while the optimiser's moments fill
FALLS_FROM, LAST_RATE = (
    0.3,
    0.03,
)  # the share of the run after which the rate falls, and the share of it left at the end
MAX_GRADIENT, DECAY = 2, 0.02
MAX_PLIES = 3_000_000  # in the window


def is_matrix(parameter: torch.Tensor) -> bool:
    """Muon, which turns a whole matrix's gradient, learns those in fewer steps than Adam."""
    return parameter.ndim == 2 and min(parameter.shape) >= 8


class Learner:
    def __init__(self, kind: str, seed: int) -> None:
        torch.manual_seed(seed)
        torch.set_num_threads(1)  # the layers are too small to share out, and self-play wants the cores
        torch.set_flush_denormal(True)
        self.kind, self.rng, self.steps = kind, np.random.default_rng(seed), 0
        self.model = new_model(kind).to("cuda" if torch.cuda.is_available() else "cpu")
        parameters = list(self.model.parameters())
        self.optimisers: list[torch.optim.Optimizer] = [
            torch.optim.Muon(
                [each for each in parameters if is_matrix(each)],
                weight_decay=DECAY,
                momentum=0.9,
                ns_steps=4,
                adjust_lr_fn="match_rms_adamw",
            ),
            torch.optim.AdamW([each for each in parameters if not is_matrix(each)], weight_decay=DECAY, fused=True),
        ]
        self._rounds: list[Sequence[Games]] = []
        self._window: list[Games] = []

    def is_finite(self) -> bool:
        moments = [value for each in self.optimisers for held in each.state.values() for value in held.values()]
        return all(values.isfinite().all() for values in [*self.model.state_dict().values(), *moments])

    def _check_finite(self) -> None:
        """Every network and state that is played with or written comes through here."""
        if not self.is_finite():
            raise InputError("the fit has made a weight that is not finite: the files hold the last good round")

    def weights(self, games: Sequence[str]) -> Weights:
        self._check_finite()
        return Weights(self.kind, games, self.model.arrays())

    def state(self) -> dict[str, Any]:
        self._check_finite()
        optimisers = [optimiser.state_dict() for optimiser in self.optimisers]
        return {"model": self.model.state_dict(), "optimisers": optimisers, "steps": self.steps}

    def restore(self, state: dict[str, Any]) -> None:
        self.model.load_state_dict(state["model"])
        for optimiser, saved in zip(self.optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        self.steps = int(state["steps"])

    def take_round(self, lots: Sequence[Games], kept: int) -> None:
        """Add a round's games to the window, which holds the last `kept` rounds'."""
        self._rounds = [*self._rounds, lots][-kept:]
        while len(self._rounds) > 1 and sum(len(lot.plies) for lots in self._rounds for lot in lots) > MAX_PLIES:
            del self._rounds[0]
        by_spec: dict[str, list[Games]] = {}
        for lot in (lot for lots in self._rounds for lot in lots if len(lot.lessons)):
            by_spec.setdefault(lot.spec, []).append(lot)
        self._window = [Games.joined(lots) for lots in by_spec.values()]

    def fit(
        self, positions: int, progress: Callable[[], float], enough: Callable[[], bool]
    ) -> tuple[float, float] | None:
        """Learn from up to so many positions, each step from one spec. Returns the mean value and policy losses."""
        losses: list[tuple[float, float]] = []
        while self._window and len(losses) * self.model.batch_size < positions and not (losses and enough()):
            self.steps += 1
            fall = max(0.0, min(progress(), 1) - FALLS_FROM) / (1 - FALLS_FROM)
            rate = self.model.rate * min(1, self.steps / WARM_UP) * (1 - (1 - LAST_RATE) * fall)
            total, value, policy = self.model.losses(self._window[self.steps % len(self._window)], self.rng)
            self.model.zero_grad()
            total.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), MAX_GRADIENT, foreach=True)
            for optimiser in self.optimisers:
                optimiser.param_groups[0]["lr"] = rate
                optimiser.step()
            self.model.constrain()
            losses.append((value.item(), policy.item()))
        return tuple(np.mean(losses, axis=0)) if losses else None
