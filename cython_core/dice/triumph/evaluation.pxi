# What the network is told of a Triumph position, from the mover's side: each piece by its cell; each piece again by
# its role, which is how near to complete each team's best line through it is; who holds the cells of each line; how
# many cells each team holds and how many are empty, which decides who must act where; pressure; and an extra turn.
#
# Needs rules.pxi.

cdef enum:
    PIECES = 2 * LOCK + 1
    NEARNESSES = 4  # no open line, or one with 0, 1 or 2 locks in its other cells
    HOLDERS = 5  # the other team's lock or piece, nobody, the mover's piece or lock
    COUNTS = 6  # told up to one less
    ROLE_ROWS = CELLS * PIECES
    LINE_ROWS = ROLE_ROWS + NEARNESSES * NEARNESSES * PIECES
    COUNT_ROWS = LINE_ROWS + HOLDERS * HOLDERS * HOLDERS
    PRESSURE_ROWS = COUNT_ROWS + COUNTS * COUNTS * COUNTS
    EXTRA_ROWS = PRESSURE_ROWS + 2 * PRESSURE_FROM
    ROWS = EXTRA_ROWS + 2
    INPUTS = 2 * CELLS + 8 + 3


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


cdef inline int line_row(const int* holders, int line) noexcept nogil:
    """The order of a line's cells makes no difference to it."""
    cdef int first = lowest(line), second = lowest(line & line - 1)
    cdef int a = holders[first], b = holders[second], c = holders[2 * second - first]
    cdef int least = min(a, b, c), most = max(a, b, c)
    return LINE_ROWS + (least * HOLDERS + a + b + c - least - most) * HOLDERS + most


cdef inline void active_rows(State* s, uint16_t* rows) noexcept nogil:
    cdef uint8_t[CELLS] roles
    cdef int[CELLS] holders
    cdef int[HOLDERS] counts
    cdef int piece, held = 0, i
    find_roles(s, roles)
    memset(counts, 0, sizeof(counts))
    for i in range(CELLS):
        piece = LOCK + sign_of(s.turn) * s.cells[i]
        assert 0 <= piece < PIECES
        holders[i] = (piece > 0) + (piece >= LOCK) + (piece > LOCK) + (piece == 2 * LOCK)
        counts[holders[i]] += 1
        rows[i] = i * PIECES + piece
        rows[CELLS + i] = ROLE_ROWS + roles[i] * PIECES + piece
    for i in range(8):
        rows[2 * CELLS + i] = line_row(holders, LINES[i])
    for i in range(1, HOLDERS - 1):
        held = held * COUNTS + min(counts[i], COUNTS - 1)
    rows[INPUTS - 3] = COUNT_ROWS + held
    rows[INPUTS - 2] = PRESSURE_ROWS + 2 * until_pressure(s) + (s.pressure and s.turn)
    rows[INPUTS - 1] = EXTRA_ROWS + s.extra


cdef inline uint64_t search_key(State* s) noexcept nogil:
    return key(s)


cdef inline uint64_t distinct_actions(State* s) noexcept nogil:
    return open_actions(s)


cdef inline int progress(State* s, int cell) noexcept nogil:
    """Every game ends by locks, so the action that leaves the highest piece of one's own is nearest to the end."""
    return max(after_action(sign_of(s.turn) * s.cells[cell], s.roll), 0)
