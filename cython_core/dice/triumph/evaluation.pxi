# What the network is told of a Triumph position, from the mover's side: each piece by its cell, each piece again by
# its role, and where the game stands with pressure and sixes. A cell's role is, for each team, how near to complete
# the best line through it is.

cdef enum:
    PIECES = 2 * LOCK + 1
    NEARNESSES = 4  # no open line, or one with 0, 1 or 2 locks in its other cells
    ROLE_ROWS = CELLS * PIECES
    PRESSURE_ROWS = ROLE_ROWS + NEARNESSES * NEARNESSES * PIECES
    EXTRA_ROWS = PRESSURE_ROWS + 2 * PRESSURE_FROM
    ROWS = EXTRA_ROWS + 2
    INPUTS = 2 * CELLS + 2


cdef inline void find_roles(State* s, uint8_t* roles) noexcept nogil:
    """Locks change seldom, but looking at eight lines is cheap beside the network."""
    cdef int[2][NEARNESSES + 1] reached  # by side and nearness: the cells on such a line
    cdef int side, own, line, cell
    memset(reached, 0, sizeof(reached))
    for side in range(2):
        own = s.locks[s.turn ^ side]
        for line in range(8):
            if LINES[line] & s.locks[s.turn ^ side ^ 1] == 0:
                reached[side][1 + popcount(LINES[line] & own)] |= LINES[line] & ~own
        reached[side][2] |= reached[side][3]
        reached[side][1] |= reached[side][2]
    for cell in range(CELLS):
        roles[cell] = 0
        for side in range(2):
            roles[cell] = roles[cell] * NEARNESSES + (
                (reached[side][1] >> cell & 1) + (reached[side][2] >> cell & 1) + (reached[side][3] >> cell & 1)
            )


cdef inline void describe(State* s, uint16_t* rows) noexcept nogil:
    cdef uint8_t[CELLS] roles
    cdef int cell, piece
    find_roles(s, roles)
    for cell in range(CELLS):
        piece = LOCK + sign_of(s.turn) * s.cells[cell]
        rows[cell] = cell * PIECES + piece
        rows[CELLS + cell] = ROLE_ROWS + roles[cell] * PIECES + piece
    rows[2 * CELLS] = PRESSURE_ROWS + 2 * until_pressure(s) + (s.pressure and s.turn)
    rows[2 * CELLS + 1] = EXTRA_ROWS + s.extra


cdef inline uint64_t search_key(State* s) noexcept nogil:
    return key(s)


cdef inline uint64_t distinct_actions(State* s) noexcept nogil:
    return open_actions(s)


cdef inline int progress(State* s, int cell) noexcept nogil:
    """Every game ends by locks, so the action that leaves the highest piece of one's own is nearest to the end."""
    return max(after_action(sign_of(s.turn) * s.cells[cell], s.roll), 0)
