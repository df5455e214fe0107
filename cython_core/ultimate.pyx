"""The kernel for `S3 N2`, with either tiebreak: bitboards, random games in vector lanes, and a network."""

from functools import lru_cache

from cython_core.weights import shipped

include "search/imports.pxi"
include "ultimate/tables.pxi"
include "ultimate/board.pxi"
include "ultimate/network.pxi"
include "ultimate/state.pxi"
include "ultimate/leaves.pxi"
include "ultimate/lanes.pxi"
include "ultimate/evaluation.pxi"
include "ultimate/proving.pxi"
include "search/position.pxi"
include "search/counting.pxi"
include "search/draws.pxi"
include "ultimate/batch.pxi"
include "search/root.pxi"
include "search/tree.pxi"
include "search/tt.pxi"
include "search/no_threats.pxi"
include "search/alphabeta.pxi"
include "search/selfplay.pxi"
include "search/proof.pxi"
include "ultimate/examples.pxi"

PARAMETERS.update(
    aspiration_delta=19, draw_bounds=1, rfp_margin=45, rfp_margin_per_ply=48, rfp_blend=1, iir_reduction=304,
    margin_volatility=148, deficit_volatility=80, horizon_volatility=84, volatility_extension=85, lmr_volatility=54,
    history_weight=272, one_reply_extension=1, lmr_policy=200, lmr_eval_deficit=163, lmr_pv=148,
    root_lmr_depth_move_count=50, lmp_depth=148,
)


@lru_cache(maxsize=1)  # one at a time, because each takes 12 MiB outside `Hash`
def shipped_network(tiebreak):
    return Network(shipped(f"ultimate-{tiebreak}").packed)


cdef class Position(GridPosition):
    """`spec` is an engine.grid.spec.GridSpec, `marks` holds (cell, team) pairs, and `last` may be None."""

    cdef Network network

    def __init__(self, spec, marks=(), int turn=0, last=None, Network network=None):
        cdef Board* b = &self.state.now.board
        for cell, team in marks:
            b.marks[team][cell // 9] |= 1 << cell % 9
        b.turn = turn
        b.by_count = spec.tiebreak == "count"
        set_up(&self.state.now, FREE if last is None else last % 9)
        self.network = network or shipped_network(spec.tiebreak)
        attach(&self.state.accumulators, &self.network.net)

    def evaluate(self):
        return evaluate(&self.state)

    def volatility(self):
        """In doublings."""
        evaluate(&self.state)
        return volatility(&self.state) / 256.0


def pattern_of(int own, int other):
    """Of a block in which the two teams have these marks."""
    if own & other or (own | other) & ~ALL:
        raise ValueError("no such block")
    return describe(own, other) & PATTERN_MASK


def signatures():
    """Each pattern's signature, as tables.pxi lays it out."""
    return [SIGNATURES[pattern] for pattern in range(PATTERNS)]
