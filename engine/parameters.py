"""The parameters of the grids' searches, as options for tuning. cython_core/search explains each."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from types import ModuleType

PLY = 256
TREE_UNIT = 1000  # the tree search's are fractions, and an option is a whole number
RANGES = {
    "alphabeta": {
        "aspiration_delta": (1, 150),
        "evasion_depth": (0, 4 * PLY),
        "rfp_margin": (0, 250),
        "rfp_threatened_margin": (0, 800),
        "rfp_margin_per_ply": (0, 200),
        "razor_margin": (0, 900),
        "razor_margin_per_ply": (0, 600),
        "margin_volatility": (0, 400),
        "deficit_volatility": (0, 400),
        "horizon_volatility": (-256, 512),
        "volatility_extension": (-128, 128),
        "lmr_volatility": (-256, 256),
        "iir_reduction": (0, 2 * PLY),
        "history_weight": (0, 600),
        "countermove_bonus": (0, 300),
        "history_bonus": (0, 100),
        "history_malus": (0, 100),
        "history_miss_malus": (0, 100),
        "forcing_extension": (0, PLY),
        "evasion_extension": (0, PLY),
        "threat_extension": (0, PLY),
        "lmr_base": (0, 2 * PLY),
        "lmr_move_count": (0, 2 * PLY),
        "lmr_depth_move_count": (0, 150),
        "lmr_policy": (0, 2 * PLY),
        "lmr_eval_deficit": (0, 2 * PLY),
        "lmr_pv": (0, 3 * PLY),
        "root_lmr_move_count": (0, 3 * PLY),
        "root_lmr_depth_move_count": (0, 200),
        "lmp_depth": (0, 4 * PLY),
    },
    "tree": {
        "cpuct": (0, 8000),
        "fpu_reduction": (0, 3000),
        "min_stdev": (1, 20),
        "inherited_visits": (100, 30_000),
        "prior_flattening": (0, 1000),
        "regret_refund": (0, 1500),
        "recency": (0, 4000),
    },
}
"""The least and the most of each."""


def defaults_of(module: ModuleType, method: str) -> dict[str, int]:
    """Those that a game's search uses: one that is 0 there is turned off."""
    shipped, unit = (module.PARAMETERS, 1) if method == "alphabeta" else (module.TREE_PARAMETERS, TREE_UNIT)
    return {name: round(unit * shipped[name]) for name in RANGES[method] if shipped[name]}


def fields_for(method: str, options: Mapping[str, int]) -> dict[str, float]:
    """As the core takes them."""
    given = {name: value for name, value in options.items() if name in RANGES[method]}
    return {name: value if method == "alphabeta" else value / TREE_UNIT for name, value in given.items()}
