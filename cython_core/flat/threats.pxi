# Threats: the replies that they leave, and wins by threats alone. A win that is found here is a proof.

cdef enum:
    MAX_FOURS = 20  # in one attack


cdef int completions(State* s, int team, int cell, int* out) noexcept nogil:
    """The cells at which the team would win after a mark here; at most two are listed."""
    cdef Board* board = s.board
    cdef int count = 0, direction, at, i
    cdef uint32_t gaps
    for i in range(board.first_crossing[cell], board.first_crossing[cell + 1]):
        direction = board.crossings[i].direction
        gaps = board.sight.patterns[s.codes[cell * board.directions + direction].of[team]].gaps
        while gaps and count < 2:
            at = lowest(gaps)
            gaps &= gaps - 1
            out[count] = cell + board.strides[direction] * (
                at + 1 if at < board.sight.half else board.sight.half - at - 1
            )
            count += 1
    return count


cdef inline int cell_to_block(State* s, bint* hopeless) noexcept nogil:
    """A cell at which the other team would win, given that there is one; `hopeless` if there are more."""
    cdef uint64_t bits
    cdef int cell = 0, count = 0, word
    for word in range(s.board.words):
        bits = matches(&s.tally[1 - s.turn][64 * word], WINS)
        count += popcount(bits)
        if bits:
            cell = 64 * word + lowest(bits)
    hopeless[0] = count > 1
    return cell


cdef int answers_to_forks(State* s, int* out) noexcept nogil:
    """With no four on the board, the moves that do not lose to a fork: fours, and those that spoil every fork."""
    cdef Cells cells
    cdef int[3] spoilers
    cdef int[2] gaps
    cdef int other = 1 - s.turn, count = -1, kept, fork, i, j
    memset(&cells, 0, sizeof(Cells))
    add_cells(s, &cells, other, FORKS)
    for i in range(list_cells(s, &cells, out)):
        fork = gaps[0] = gaps[1] = out[i]
        if s.tally[other][fork] & FOURS == 2 * FOUR:  # of three ways to win, blocking one leaves two
            completions(s, other, fork, gaps)
        if count < 0:
            spoilers[0], spoilers[1], spoilers[2] = fork, gaps[0], gaps[1]
            count = 3
        kept = 0
        for j in range(count):
            spoilers[kept] = spoilers[j]
            kept += spoilers[j] == fork or spoilers[j] == gaps[0] or spoilers[j] == gaps[1]
        count = kept
    memset(&cells, 0, sizeof(Cells))
    for j in range(count):
        add_cell(&cells, spoilers[j])
    add_cells(s, &cells, s.turn, FOURS)
    return list_cells(s, &cells, out)


cdef int follow_up(State* s, int first, int last, int fours_left, Cells* zone, Meter* meter) noexcept nogil:
    """Go on with a fork, or with a four that the journal's changes from `first` to `last` helped to make."""
    cdef uint32_t* tally = s.tally[s.turn]
    cdef Change* change
    cdef int plies, i
    if summary(s, s.turn) & FORKS:
        return try_four(s, first_cell(s, s.turn, FORKS), 0, zone, meter)
    for i in range(first, last):
        change = s.journal + i
        if tally[change.cell] & FOURS and tally[change.cell] & THREES:
            if s.board.sight.patterns[change.after.of[s.turn]].tally & FOURS:
                plies = try_four(s, change.cell, fours_left, zone, meter)
                if plies:
                    return plies
    return 0


cdef int try_four(State* s, int cell, int fours_left, Cells* zone, Meter* meter) noexcept nogil:
    """Plies to a win that starts with this four and goes on by fours, or 0. It blocks any four of the defender's.

    With a win, `zone` (if given) gains each cell at which one more mark of the defender's might spoil it: the cells
    that are played or threatened, and those that would at some point give the defender a four.
    """
    cdef int attacker = s.turn, first = s.changes, last, forced, plies = 0
    cdef int[2] gaps
    cdef Undo attack, block
    cdef int ways = completions(s, attacker, cell, gaps)
    cdef uint32_t counter = s.tally[1 - attacker][gaps[0]] & FOURS
    if ways == 2:
        plies = 1
    elif fours_left and counter <= FOUR and not spend_node(meter, node_work(s)):
        make(s, cell, &attack)
        last = s.changes
        make(s, gaps[0], &block)
        forced = first_cell(s, 1 - attacker, WINS) if counter else -1
        if forced < 0:
            plies = follow_up(s, first, last, fours_left - 1, zone, meter)
        elif s.tally[attacker][forced] & FOURS:
            plies = try_four(s, forced, fours_left - 1, zone, meter)
        unmake(s, gaps[0], &block)
        unmake(s, cell, &attack)
    if plies and zone:
        add_cell(zone, cell)
        add_cell(zone, gaps[0])
        add_cell(zone, gaps[ways - 1])
        add_cells(s, zone, 1 - attacker, FOURS)
    return plies + 2 if plies else 0


cdef int win_by_fours(State* s, Meter* meter, int* move) noexcept nogil:
    """Plies to a win by continuous fours, or 0 if none is found. Neither team has a four on the board."""
    cdef uint32_t* tally = s.tally[s.turn]
    cdef uint64_t bits
    cdef int word, plies
    for word in range(s.board.words):
        bits = matches(tally + 64 * word, FOURS)
        while bits:
            move[0] = 64 * word + lowest(bits)
            bits &= bits - 1
            plies = try_four(s, move[0], MAX_FOURS, NULL, meter) if tally[move[0]] & (THREES | FORKS) else 0
            if plies:
                return plies
    return 0
