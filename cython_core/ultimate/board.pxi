# The rules, on the smallest state that can follow them. A move is 9 * block + cell.
#
# Needs tables.pxi.

cdef enum:
    FREE = 9  # as a target

cdef struct Board:
    uint16_t[2][9] marks  # [team][block]
    uint16_t[9] empty  # 0 once a block is decided, so move generation needs no second test
    uint16_t[2] won
    uint16_t open  # the undecided blocks
    uint8_t target, turn
    int8_t result
    uint8_t by_count  # tiebreak=count


cdef inline int tiebreak(Board* b, int xs, int os) noexcept nogil:
    """The result of a finished board with no line, on which the teams have won these blocks."""
    cdef int lead = popcount(xs) - popcount(os)
    return DRAW if lead == 0 or not b.by_count else lead < 0


cdef inline void decide_block(Board* b, int block, int team) noexcept nogil:
    """Close a block that is full, or in which this team has a line."""
    b.empty[block] = 0
    b.open &= ~(1 << block)
    b.won[team] |= HAS_LINE[b.marks[team][block]] << block
    if HAS_LINE[b.won[team]]:
        b.result = team
    elif b.open == 0 and b.result == PLAYING:
        b.result = tiebreak(b, b.won[0], b.won[1])


cdef inline void place(Board* b, int block, int cell) noexcept nogil:
    assert b.result == PLAYING and allowed_blocks(b) >> block & b.empty[block] >> cell & 1
    cdef int team = b.turn
    b.marks[team][block] |= 1 << cell
    b.empty[block] ^= 1 << cell
    if HAS_LINE[b.marks[team][block]] or b.empty[block] == 0:
        decide_block(b, block, team)
    b.target = cell if b.open >> cell & 1 else FREE
    b.turn = team ^ 1


cdef inline int allowed_blocks(Board* b) noexcept nogil:
    return b.open if b.target == FREE else 1 << b.target


cdef inline int winning_cells(Board* b, int team, int block) noexcept nogil:
    """The cells with which a team would win a block."""
    return COMPLETING[b.marks[team][block]] & b.empty[block]


cdef inline int open_cells(Board* b) noexcept nogil:
    cdef int count = 0, block
    for block in range(9):
        count += popcount(b.empty[block])
    return count


cdef inline int count_legal(Board* b) noexcept nogil:
    return open_cells(b) if b.target == FREE else popcount(b.empty[b.target])


cdef inline int draw_move(Board* b, uint64_t* rng, int* block) noexcept nogil:
    """A uniformly random move: its cell, and its block."""
    cdef int rank = random_below(rng, count_legal(b)), at = b.target
    if at == FREE:
        at = 0
        while rank >= popcount(b.empty[at]):
            rank -= popcount(b.empty[at])
            at += 1
    block[0] = at
    return NTH_SQUARE[b.empty[at]][rank]


cdef inline bint find_win(Board* b, move_t* move) noexcept nogil:
    cdef int blocks = COMPLETING[b.won[b.turn]] & allowed_blocks(b), block, cells
    cdef Board after
    while blocks:
        block = lowest(blocks)
        cells = winning_cells(b, b.turn, block)
        if cells:
            move[0] = 9 * block + lowest(cells)
            return True
        blocks &= blocks - 1
    if not b.by_count or b.open & (b.open - 1):
        return False
    block = lowest(b.open)  # the last one, so closing it may win on the count
    cells = winning_cells(b, b.turn, block) or b.empty[block]
    after = b[0]
    place(&after, block, lowest(cells))
    move[0] = 9 * block + lowest(cells)
    return after.result == b.turn


cdef inline int finishing_blocks(Board* b, int team) noexcept nogil:
    """The blocks in which one mark would give a team a line of blocks."""
    cdef int blocks = COMPLETING[b.won[team]] & b.open, finishing = 0, block
    while blocks:
        block = lowest(blocks)
        finishing |= (winning_cells(b, team, block) != 0) << block
        blocks &= blocks - 1
    return finishing


cdef inline int safe_cells(Board* b, int block, int danger) noexcept nogil:
    """The moves in a block that do not let the other team make its line at once; `danger` is its finishing blocks."""
    cdef int cells = b.empty[block], own = 1 << block, closing, threats
    if danger == 0:
        return cells
    closing = winning_cells(b, b.turn, block) if cells & (cells - 1) else cells
    if danger != own:
        cells &= b.open & ~(danger & ~own) & ~(own & closing)
    if danger & own:  # the move may still go where it likes if it ends the threat in this block
        threats = winning_cells(b, b.turn ^ 1, block)
        cells &= b.open & ~own | closing | (0 if threats & (threats - 1) else threats)
    return cells
