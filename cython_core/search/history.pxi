# What a thread learns about moves from its cutoffs: the history heuristic, and countermoves.
#
# Needs parameters.pxi, tt.pxi.

cdef enum:
    HISTORY_SIZE = 4096
    HISTORY_LIMIT = 1024
    MAX_HISTORY_BONUS = 256

cdef struct History:  # by the mover, and by `history_index`
    int16_t[2][HISTORY_SIZE] scores
    uint16_t[2][HISTORY_SIZE] countermoves  # what last refuted the other team's move, as `move16_of` gives it


cdef inline int history_index(move_t move) noexcept nogil:
    return move16_of(move) % HISTORY_SIZE


cdef inline void update_history(History* history, int team, int index, int per_ply, int depth) noexcept nogil:
    """With gravity: the nearer a score is to the limit, the less a bonus adds."""
    cdef int16_t* score = &history.scores[team][index]
    cdef int bonus = max(-MAX_HISTORY_BONUS, min(per_ply * max(depth, 0) // PLY, <int>MAX_HISTORY_BONUS))
    score[0] += bonus - score[0] * abs(bonus) // HISTORY_LIMIT
    assert -HISTORY_LIMIT <= score[0] <= HISTORY_LIMIT
