"""One game as a PettingZoo environment."""

from __future__ import annotations

from random import Random
from typing import Any, ClassVar

import numpy as np

from engine.errors import InputError, MoveError, one_of
from ninefold.library.arguments import seeded, shown
from ninefold.library.batch import longest, observe, reward_table
from ninefold.library.game import Game
from ninefold.library.layout import layout_of, move_of

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ImportError("ninefold.env needs PettingZoo: install the extra `env`, or pip install pettingzoo") from error


class Environment(AECEnv):  # type: ignore[misc]
    """The agents are `player_0` and so on, in the order of play. The dice are thrown for them."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "ninefold_v1",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, spec: str, render_mode: str | None, max_actions: int | None) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(f"render_mode must be ansi, human or None, not {shown(render_mode)}")
        self.game, self.render_mode = Game(spec), render_mode
        self._spec, self._rng, self._made = spec, Random(), 0
        self._longest, layout = longest(self.game.inner, max_actions), layout_of(self.game.inner)
        self.possible_agents = [f"player_{team}" for team in range(self.game.teams)]
        self.action_spaces = {agent: spaces.Discrete(len(layout.moves)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(layout.least, layout.most, layout.shape, np.int8),
                action_mask=spaces.Box(0, 1, layout.moves.shape, np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[self._known(agent)]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[self._known(agent)]

    def _known(self, agent: str) -> str:
        if not isinstance(agent, str) or agent not in self.possible_agents:
            raise InputError(f"an agent is {one_of(self.possible_agents)}, not {shown(agent)}")
        return agent

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = seeded(seed)
        self.game, self._made = Game(self._spec, seed=self._rng.getrandbits(64)), 0
        self.agents = self.possible_agents.copy()
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._pass_on()

    def step(self, action: Any) -> None:
        """An illegal action raises MoveError, and changes nothing."""
        agent, game = self.agent_selection, self.game.inner
        if self.terminations[agent] or self.truncations[agent]:
            if action is not None:
                raise MoveError(f"the game has ended, so {agent}'s action must be None, not {shown(action)}")
            self._was_dead_step(action)
            return
        game.play(move_of(game, action.item() if isinstance(action, np.ndarray) and action.size == 1 else action))
        self._made += 1
        self._cumulative_rewards[agent] = 0.0
        self.rewards = dict(zip(self.agents, reward_table(game.teams)[game.result].tolist(), strict=True))
        self.terminations = dict.fromkeys(self.agents, game.over)
        self.truncations = dict.fromkeys(self.agents, not game.over and self._made >= self._longest)
        self._accumulate_rewards()
        self._pass_on()

    def _pass_on(self) -> None:
        while self.game.chance:
            self.game.roll()
        self.agent_selection = self.possible_agents[self.game.inner.turn]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        observation, mask = observe(self.game, self.possible_agents.index(self._known(agent)))
        return {"observation": observation, "action_mask": mask}

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game)
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing."""


def env(spec: str = "ultimate", render_mode: str | None = None, max_actions: int | None = None) -> Any:
    """A PettingZoo AEC environment, with action masks. `env.unwrapped.game` is the `Game` that it plays."""
    return OrderEnforcingWrapper(Environment(spec, render_mode, max_actions))
