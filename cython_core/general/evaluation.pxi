# The evaluation of any grid, from the whole board's outlook.


cdef inline double strength(State* s, int team) noexcept nogil:
    """The log odds of the team's prospects."""
    cdef double prospects = whole_board(s).outlook.potential.of[team] / s.bare_potential[0] + WEIGHTS.floor
    cdef double bonus = WEIGHTS.blocks * s.owned[team] / s.shape.children if s.shape.by_count else 0
    if team == s.now.turn:
        bonus += WEIGHTS.free_move if s.now.area_level < s.shape.depth - 1 else WEIGHTS.tempo
    return WEIGHTS.sharpness * (log(prospects) + bonus)


cdef inline int evaluate(State* s) noexcept nogil:
    cdef double lead = <double>CP_SCALE * (strength(s, s.now.turn) - strength(s, 1 - s.now.turn))
    return <int>max(min(lead, <double>MAX_EVALUATION), -<double>MAX_EVALUATION)


cdef void estimate(State* s, double* scores) noexcept nogil:
    """The tree search follows no forcing moves past a leaf, so a block that the mover can win counts in part."""
    cdef double total = WEIGHTS.undecided
    cdef int count = s.shape.teams, team
    cdef move_t capture
    cdef Undo undo
    for team in range(count):
        scores[team] = strength(s, team)
    if s.shape.depth > 1 and threatened_cells(s, area_block(s), s.now.turn, &capture, 1):
        make(s, capture, &undo)
        for team in range(count):
            scores[team] += WEIGHTS.capture * (strength(s, team) - scores[team])
        unmake(s, capture, &undo)
    for team in range(count):
        scores[team] = exp(min(scores[team], 100.0))
        total += scores[team]
    for team in range(count):
        scores[team] = (scores[team] + WEIGHTS.undecided / count) / total
