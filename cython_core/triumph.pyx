"""Tic Tac Triumph: its rules, evaluation, endgame tables and searches."""

from functools import cache  # no-cython-lint

from cython_core.weights import shipped  # no-cython-lint

include "search/imports.pxi"
include "dice/triumph/rules.pxi"
include "dice/rules.pxi"
include "dice/triumph/evaluation.pxi"
include "dice/network.pxi"
include "dice/evaluation.pxi"
include "dice/exact.pxi"
include "dice/triumph/exact.pxi"
include "search/position.pxi"
include "dice/position.pxi"
include "search/counting.pxi"
include "dice/triumph/batch.pxi"
include "search/root.pxi"
include "search/tree.pxi"
include "search/expectimax.pxi"


cdef class Position(DicePosition):
    """`spec` is an engine.triumph.spec.TriumphSpec; the rest are the fields of a position string."""

    def __init__(self, spec, cells, int turn, int roll, uint64_t actions, bint extra, Network network=None):
        cdef State* s = &self.state
        cdef int cell
        self.attach(network or shipped_network("triumph", spec.network_name))
        s.pressure, s.six = spec.pressure, spec.six
        s.cells, s.turn, s.roll, s.actions, s.extra = cells, turn, roll, actions, extra
        for cell in range(CELLS):
            if abs(s.cells[cell]) == LOCK:
                s.locks[s.cells[cell] < 0] |= 1 << cell
        s.result = result_of_locks(s.locks[0], s.locks[1])

    def fields(self):
        """What `__init__` takes after the spec."""
        cdef State* s = &self.state
        return tuple([s.cells[cell] for cell in range(CELLS)]), s.turn, s.roll, s.actions, bool(s.extra)

    def line(self, int team):
        """The cells of a line of that team's locks; none if it has no such line."""
        return [cell for cell in range(CELLS) if LINE_IN[self.state.locks[team & 1]] >> cell & 1]

    @property
    def pressing(self):
        """Whether pressure will apply if the next action ends a round."""
        return is_pressing(&self.state, self.state.actions + 1)

    def lookahead(self):
        """Before a roll: the mean over the rolls of the mover's expected score after its likeliest action."""
        cdef State rolled
        cdef double total = 0, value
        cdef int roll
        for roll in range(1, FACES + 1):
            rolled = self.state
            take_roll(&rolled, roll)
            likeliest_action(&rolled, &value)
            total += value
        return 0.5 + 0.5 * total / <double>FACES

    def likeliest(self):
        """After a roll: the action that the network likes best."""
        cdef double value
        return likeliest_action(&self.state, &value)


cdef int likeliest_action(State* s, double* best) noexcept nogil:
    cdef uint64_t bits = distinct_actions(s)
    cdef State after
    cdef double value
    cdef int likeliest = 0
    best[0] = -INFINITY
    while bits:
        after = s[0]
        act(&after, lowest(bits))
        value = static_value_for(&after, s.turn)
        if value > best[0]:
            best[0], likeliest = value, lowest(bits)
        bits &= bits - 1
    return likeliest
