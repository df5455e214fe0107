# What a dice position is worth without a search. The game defines `active_rows`, which picks the network's rows, and
# `may_win`. Values are advantages: 1 for the mover's win, 0 for an even score and -1 for a loss.
#
# Needs network.pxi; and from the game `INPUTS`, `State`, `active_rows`, `may_win`.

cdef double SUREST = 0.99999  # an evaluation never looks like a proof


cdef inline double evaluate(State* s) noexcept nogil:
    """As if the mover had still to roll."""
    cdef uint16_t[INPUTS] rows
    active_rows(s, rows)
    cdef double advantage = 2 / (1 + exp(-forward(<const Net*>s.net, rows))) - 1
    return max(-SUREST * may_win(s, 1 - s.turn), min(advantage, SUREST * may_win(s, s.turn)))


cdef inline double advantage_of(int result, int team) noexcept nogil:
    assert result != PLAYING
    return 2 * score_of(result, team, 2) - 1


cdef inline double static_value_for(State* s, int team) noexcept nogil:
    if s.result != PLAYING:
        return advantage_of(s.result, team)
    return evaluate(s) if s.turn == team else -evaluate(s)


cdef inline void update_accumulator(State* s) noexcept nogil:
    pass


cdef void expected_scores(State* s, double* scores) noexcept nogil:
    scores[0] = 0.5 + 0.5 * static_value_for(s, 0)
    scores[1] = 1 - scores[0]
