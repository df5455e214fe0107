"""OpenSpiel's C++ tree search as a UGI engine: `python -m tools.peers.openspiel`.

It plays `ultimate`, and flat boards for two teams. It has the settings of OpenSpiel's own example: UCT with a
constant of 2, one random playout a leaf, and proofs backed up.
"""

import random
from typing import Any

import pyspiel

from engine.errors import InputError
from engine.game import Game, Move
from engine.grid.spec import GridSpec
from tools.peers.adapter import Adapter

EXPLORATION = 2.0
UNLIMITED = 2**31 - 1
MAX_MIB = 2000


def counterpart(spec: object) -> Any:
    """OpenSpiel's game. Its actions are our moves, except that a nested board's are a block or a cell of one."""
    if str(spec) == "S3 N2":
        return pyspiel.load_game("ultimate_tic_tac_toe")
    if isinstance(spec, GridSpec) and (spec.depth, spec.teams, spec.line) == (1, 2, "atleast"):
        return pyspiel.load_game("gomoku", {"size": spec.side, "dims": spec.dimensions, "connect": spec.length})
    raise InputError(f"OpenSpiel does not play {spec}")


def chooses_block(state: Any) -> bool:
    return bool(state.action_to_string(state.legal_actions()[0]).startswith("Choose"))


class OpenSpiel:
    def begin(self, game: Game) -> None:
        self.rules = counterpart(game.spec)
        self.nested = str(game.spec) == "S3 N2"

    def search(self, state: Any, milliseconds: int) -> Any:
        seed = random.getrandbits(31)
        evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(
            self.rules, evaluator, EXPLORATION, UNLIMITED, MAX_MIB, True, seed, False,
            max_wall_clock_time=milliseconds / 1000,
        )  # fmt: skip
        while not (root := bot.mcts_search(state)).children:  # the time ran out before its second playout
            pass
        return root

    def choose(self, game: Game, milliseconds: int) -> Move:
        state = self.rules.new_initial_state()
        for move in game.history:
            if self.nested and chooses_block(state):
                state.apply_action(move // 9)
            state.apply_action(move % 9 if self.nested else move)
        root = self.search(state, milliseconds)
        best = root.best_child()
        if not self.nested:
            return int(best.action)
        if not chooses_block(state):
            return int(game.history[-1] % 9 * 9 + best.action)
        block = best if best.children else self.search(state.child(best.action), 1)
        return int(9 * best.action + block.best_child().action)


if __name__ == "__main__":
    Adapter("OpenSpiel MCTS", OpenSpiel(), "ultimate").serve()
