# The last plies of `perft`, on bare boards.
#
# Needs board.pxi, state.pxi.

cdef enum:
    UNMETERED_PLIES = 3  # at most 81^3 leaves between two looks at the clock


cdef inline uint64_t count_replies(Board* b, int block) noexcept nogil:
    """The sequences of two moves that begin in this block. Only a move that closes the block needs to be made."""
    cdef int cells = b.empty[block], cell
    cdef int closing = winning_cells(b, b.turn, block) if cells & (cells - 1) else cells
    cdef int quiet = cells & ~closing, sending = quiet & b.open
    cdef uint64_t leaves = 0
    cdef Board after
    if quiet != sending:
        leaves = popcount(quiet ^ sending) * (open_cells(b) - 1)
    for cell in range(9):
        leaves += popcount(b.empty[cell]) & -(sending >> cell & 1)
    leaves -= sending >> block & 1
    while closing:
        after = b[0]
        place(&after, block, lowest(closing))
        leaves += count_legal(&after) if after.result == PLAYING else 0
        closing &= closing - 1
    return leaves


cdef uint64_t count_sequences(Board* b, int depth) noexcept nogil:
    """For a depth of 2 or more."""
    assert depth >= 2
    cdef int blocks = allowed_blocks(b) if b.result == PLAYING else 0, block, cells
    cdef uint64_t leaves = 0
    cdef Board after
    while blocks:
        block = lowest(blocks)
        blocks &= blocks - 1
        if depth == 2:
            leaves += count_replies(b, block)
            continue
        cells = b.empty[block]
        while cells:
            after = b[0]
            place(&after, block, lowest(cells))
            leaves += count_sequences(&after, depth - 1)
            cells &= cells - 1
    return leaves


cdef inline bint count_leaves(State* s, int depth, uint64_t* leaves) noexcept nogil:
    if depth > UNMETERED_PLIES:
        return False
    leaves[0] = count_legal(&s.now.board) if depth == 1 else count_sequences(&s.now.board, depth)
    return True
