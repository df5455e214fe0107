"""The kernel for flat boards of two teams: Gomoku, Qubic and their kin."""

from functools import lru_cache

from cython_core import TwoLinesError
from cython_core.flat_networks import network_name, shipped_weights, stored_form

include "search/imports.pxi"
include "flat/patterns.pxi"
include "flat/views.pxi"
include "flat/plane.pxi"
include "flat/board.pxi"
include "flat/network.pxi"
include "flat/codebook.pxi"
include "flat/accumulator.pxi"
include "flat/rules.pxi"
include "flat/fouls.pxi"
include "flat/playouts.pxi"
include "flat/caro.pxi"
include "flat/threats.pxi"
include "flat/fours.pxi"
include "flat/candidates.pxi"
include "search/position.pxi"
include "search/counting.pxi"
include "flat/batch.pxi"
include "search/root.pxi"
include "search/tree.pxi"
include "search/tt.pxi"
include "flat/hooks.pxi"
include "search/draws.pxi"
include "search/alphabeta.pxi"
include "search/selfplay.pxi"
include "flat/examples.pxi"
include "flat/symmetry.pxi"
include "flat/proving.pxi"
include "search/proof.pxi"
include "flat/strategy.pxi"
include "flat/threat_search.pxi"
include "flat/threat_task.pxi"

PARAMETERS.update(
    aspiration_delta=41, evasion_depth=464, lazy_eval=1,
    rfp_margin=25, rfp_threatened_margin=360, rfp_margin_per_ply=57, razor_margin=346, razor_margin_per_ply=266,
    iir_reduction=200,
    margin_volatility=207, horizon_volatility=70, lmr_volatility=71,
    history_weight=124, countermove_bonus=94, history_bonus=32, history_malus=0, history_miss_malus=16,
    forcing_extension=113, evasion_extension=172, threat_extension=87,
    lmr_base=91, lmr_move_count=271, lmr_depth_move_count=27, lmr_policy=170, lmr_eval_deficit=62, lmr_pv=234,
    root_lmr_move_count=347, root_lmr_depth_move_count=0, lmr_grain=16, lmp_depth=397,
)
FOUL_NAMES = {OVERLINE: "an overline", DOUBLE_FOUR: "two fours", DOUBLE_THREE: "two threes"}


def fits(spec):
    """Whether the kernel plays this engine.grid.spec.GridSpec."""
    reach = min(spec.length - (spec.line == "atleast" and spec.rule != "renju"), spec.side - 1)
    most = MAX_CARO_REACH if spec.is_caro else MAX_REACH
    return spec.depth == 1 and spec.teams == 2 and spec.cells <= MAX_CELLS and reach <= most


def checked(bytes weights not None):
    stored_form(weights, sizeof(Stored))
    return weights


cdef class Tables:
    """All that the positions of one spec share."""

    cdef Board board
    cdef bytearray room
    cdef Network* network  # in `room`, with each row on a cache line of its own

    def __init__(self, spec, bytes weights):
        if not fits(spec):
            raise ValueError(f"the flat kernel does not play {spec}")
        cdef bytearray stored = bytearray(stored_form(weights, sizeof(Stored)))
        self.room = bytearray(sizeof(Network) + CACHE_LINE)
        self.network = <Network*>aligned(<char*>self.room, CACHE_LINE)
        self.network.convolves = spec.dimensions == 2
        lay_out(&self.board, spec.length, spec.side, spec.dimensions, spec.is_exact, spec.rule == "renju", spec.is_caro)
        set_up_network(self.network, <Stored*><char*>stored, &self.board)

    def __dealloc__(self):
        clear_away(&self.board)
        if self.network != NULL:
            free(self.network.memory)


tables_for = lru_cache(maxsize=4)(Tables)


cdef class Position(GridPosition):
    """Made as the general grid's is. It has that one's questions about the board too, since it referees Renju.

    It is judged by a network's packed `weights`, or else by the shipped ones.
    """

    cdef Tables tables  # lent to the state and its clones

    def __init__(self, spec, marks=(), int turn=0, last=None, weights=None):
        cdef State* s = &self.state
        self.tables = tables_for(spec, shipped_weights(network_name(spec)) if weights is None else weights)
        s.network = self.tables.network
        if not allocate(s, &self.tables.board, True):
            raise MemoryError
        clear_board(s)
        for cell, team in marks:
            place(s, cell, team)
        s.turn = turn
        cdef int stride, winners = (find_line(s, 0, &stride) >= 0) | (find_line(s, 1, &stride) >= 0) << 1
        if winners == 3:
            raise TwoLinesError(0, 0)
        s.result = winners >> 1 if winners else DRAW if first_legal(s) < 0 else PLAYING

    @property
    def area(self):
        return 0, 0

    def result_at(self, int level, uint64_t index):
        if not 0 <= level <= 1 or index >= <uint64_t>(self.state.board.cells if level else 1):
            raise IndexError("no such node")
        if level == 0:
            return self.state.result
        return PLAYING if holds(&self.state.empty, index) else <int>holds(&self.state.marks[1], index)

    def decided(self):
        owners = [self.result_at(1, cell) for cell in range(self.state.board.cells)]
        return [(1, cell, team) for cell, team in enumerate(owners) if team != PLAYING]

    def line(self):
        cdef State* s = &self.state
        cdef int stride = 0, first = -1 if s.result == PLAYING or s.result == DRAW else find_line(s, s.result, &stride)
        return [first + k * stride for k in range(s.board.rules.length if first >= 0 else 0)]

    def fouls(self):
        """The empty cells that x may not play, each with its reason."""
        cdef State* s = &self.state
        cells = range(s.board.cells if s.board.rules.renju else 0)
        return {cell: FOUL_NAMES[foul_at(s, cell)] for cell in cells if holds(&s.empty, cell) and is_foul(s, cell)}

    def evaluate(self):
        """The network's centipawns for the mover."""
        return evaluate(&self.state)

    def volatility(self):
        """In doublings."""
        evaluate(&self.state)
        return volatility(&self.state) / 256.0
