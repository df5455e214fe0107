"""The kernel for flat boards of two teams: Gomoku, Qubic and their kin."""

from functools import cache, lru_cache

from cython_core import TwoLinesError
from cython_core.weights import shipped

include "search/imports.pxi"
include "flat/patterns.pxi"
include "flat/board.pxi"
include "flat/network.pxi"
include "flat/codebook.pxi"
include "flat/accumulator.pxi"
include "flat/rules.pxi"
include "flat/fouls.pxi"
include "flat/playouts.pxi"
include "flat/threats.pxi"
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

PARAMETERS.update(
    aspiration_delta=40, evasion_depth=400, lazy_eval=1,
    rfp_margin=63, rfp_threatened_margin=313, rfp_margin_per_ply=88, razor_margin=296, razor_margin_per_ply=222,
    iir_reduction=128,
    history_weight=84, countermove_bonus=85, history_bonus=32, history_malus=0, history_miss_malus=16,
    forcing_extension=128, evasion_extension=208, threat_extension=48,
    lmr_move_count=200, lmr_depth_move_count=0, lmr_policy=192, lmr_pv=0,
    root_lmr_move_count=288, root_lmr_depth_move_count=0, lmr_grain=16, lmp_depth=264,
)
FOUL_NAMES = {OVERLINE: "an overline", DOUBLE_FOUR: "two fours", DOUBLE_THREE: "two threes"}
MAGIC = b"NFGOMOK2"  # packed weights are this and the struct Stored


def fits(spec):
    """Whether the kernel plays this engine.grid.spec.GridSpec."""
    reach = min(spec.length - (spec.line != "exact" and spec.rule != "renju"), spec.side - 1)
    return spec.depth == 1 and spec.teams == 2 and spec.cells <= MAX_CELLS and reach <= MAX_REACH


def network_name(spec):
    """Of the shipped network, or None."""
    if (spec.length, spec.dimensions) != (5, 2):
        return None
    return "renju" if spec.rule == "renju" else "gomoku"


@cache
def shipped_weights(name):
    return shipped(name).packed


def checked(bytes weights not None):
    """Empty ones count windows. Those of version 1 end before the DrawHead."""
    sizes = sizeof(Stored), sizeof(Stored) - sizeof(DrawHead)
    if weights and (not weights.startswith(MAGIC) or len(weights) - len(MAGIC) not in sizes):
        raise ValueError("not a network for this version of Ninefold")
    return weights


cdef class Tables:
    """All that the positions of one spec share."""

    cdef Board board
    cdef bytearray room
    cdef Network* network  # in `room`, with each row on a cache line of its own

    def __init__(self, spec, bytes weights):
        if not fits(spec):
            raise ValueError(f"the flat kernel does not play {spec}")
        checked(weights)
        cdef Board* board = &self.board
        self.room = bytearray(sizeof(Network) + 64)
        self.network = <Network*>aligned(<char*>self.room)
        lay_out(board, spec.length, spec.side, spec.dimensions, spec.line == "exact", spec.rule == "renju")
        for team in range(2):
            assign_rows(&board.rules, team, len(weights) > 0)
        cdef int usual = 0, slot = centre(board) * board.directions
        cdef bytearray whole = bytearray(weights[len(MAGIC):].ljust(sizeof(Stored), b"\0"))
        cdef Stored* stored = <Stored*><char*>whole
        if not weights:
            for slot in range(slot, slot + board.directions):
                usual += board.rules.patterns[board.bare_codes[slot]].row
            count_windows(&stored.weights, 2 * usual)
        set_up_network(self.network, stored)
        self.network.has_head = len(weights) > 0
        self.network.convolves = self.network.has_head and spec.dimensions == 2

    def __dealloc__(self):
        clear_away(&self.board)


tables_for = lru_cache(maxsize=4)(Tables)


cdef class Position(BasePosition):
    """Made as the general grid's is. It has that one's questions about the board too, since it referees Renju.

    It is judged by learnt `weights`, or if those are empty by counting windows. By default five in a row in the plane
    has the shipped weights, and other games have none.
    """

    cdef Tables tables  # lent to the state and its clones

    def __init__(self, spec, marks=(), int turn=0, last=None, weights=None):
        cdef State* s = &self.state
        if weights is None:
            weights = shipped_weights(network_name(spec)) if network_name(spec) else b""
        self.tables = tables_for(spec, weights)
        s.network = self.tables.network
        if not allocate(s, &self.tables.board, True):
            raise MemoryError
        clear_board(s)
        for cell, team in marks:
            place(s, cell, team)
        s.turn = turn
        cdef int winners = teams_with_lines(s)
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
        cdef Board* board = s.board
        cdef int first, direction, ahead, behind
        if s.result == PLAYING or s.result == DRAW:
            return []
        for first in range(board.cells):
            for direction in range(board.directions if holds(&s.marks[s.result], first) else 0):
                ahead, behind = run_from(s, first, direction, 1), run_from(s, first, direction, -1)
                if behind == 0 and ahead + 1 >= board.rules.length:
                    if ahead + 1 == board.rules.length or not is_exact(&board.rules, s.result):
                        return [first + k * board.strides[direction] for k in range(board.rules.length)]
        return []

    def fouls(self):
        """The empty cells that x may not play, each with its reason."""
        cdef State* s = &self.state
        cells = range(s.board.cells if s.board.rules.renju else 0)
        return {cell: FOUL_NAMES[foul_at(s, cell)] for cell in cells if holds(&s.empty, cell) and is_foul(s, cell)}

    def draw_share(self):
        return draw_share(self)

    def evaluate(self):
        """The network's centipawns for the mover."""
        return evaluate(&self.state)
