# Wins by continuous fours (VCF). A win that is found here is a proof.
#
# It is quick, because it goes on only with fours that the last one helped to make, and that join another line.
#
# Needs board.pxi, caro.pxi, fouls.pxi, patterns.pxi, rules.pxi, threats.pxi.

cdef enum:
    MAX_FOURS = 20  # after the first

cdef struct Hunt:
    Meter* meter
    Cells* zone  # if given, a win adds each cell at which one more mark of the defender's might spoil it
    int count
    int[MAX_FOURS + 1] fours  # of the win, from the last to the first


cdef inline void begin_hunt(Hunt* hunt, Meter* meter, Cells* zone) noexcept nogil:
    hunt.meter, hunt.zone, hunt.count = meter, zone, 0


cdef inline int fours_within(int plies) noexcept nogil:
    """How many may follow the first."""
    return min((plies - 3) // 2, <int>MAX_FOURS)


cdef inline bint is_promising(State* s, int cell) noexcept nogil:
    """A four that joins no other line can only win by forcing a foul."""
    return s.tally[s.turn][cell] & (THREES | FORKS) or has_fouls(s, 1 - s.turn)


cdef int follow_up(State* s, int first, int last, int fours_left, Hunt* hunt) noexcept nogil:
    """Go on with a fork, or with a four that the journal's changes from `first` to `last` helped to make."""
    cdef uint32_t* tally = s.tally[s.turn]
    cdef Change* change
    cdef int plies, i
    if has_fork(s, s.turn, summary(s, s.turn)):
        return try_four(s, first_fork(s, s.turn), 0, hunt)
    if has_fouls(s, 1 - s.turn) and summary(s, 0) & SUSPECTS:
        plies = try_fours(s, 0, hunt)
        if plies:
            return plies
    for i in range(first, last):
        change = s.journal + i
        if tally[change.cell] & FOURS and tally[change.cell] & (THREES | FORKS):
            if s.board.views.tallies[change.after].of[s.turn] & FOURS:
                plies = try_four(s, change.cell, fours_left, hunt)
                if plies:
                    return plies
    return 0


cdef int try_four(State* s, int cell, int fours_left, Hunt* hunt) noexcept nogil:
    """Plies to a win that starts with this four and goes on by fours, or 0. It blocks any four of the defender's."""
    cdef int attacker = s.turn, first = s.changes, last, forced, plies = 0
    cdef int[2] gaps
    cdef Undo attack, block
    if s.board.rules.caro:
        return try_caro_four(s, cell, fours_left, hunt)
    cdef int ways = completions(s, attacker, cell, gaps)
    assert ways > 0
    cdef uint32_t counter = s.tally[1 - attacker][gaps[0]] & FOURS
    if not may_play(s, attacker, cell):
        return 0
    if has_fouls(s, 1 - attacker) and (ways == 2 or s.tally[0][gaps[0]] & SUSPECTS):
        make(s, cell, &attack)
        plies = s.result == PLAYING and (ways == 2 or is_foul(s, gaps[0]))
        counter = counter if s.result == PLAYING else <uint32_t>FOURS
        unmake(s, cell, &attack)
    else:
        plies = ways == 2
    if not plies and fours_left and counter <= FOUR and not spend_node(hunt.meter, node_work(s)):
        make(s, cell, &attack)
        last = s.changes
        make(s, gaps[0], &block)
        forced = first_cell(s, 1 - attacker, WINS) if counter else -1
        if forced < 0:
            plies = follow_up(s, first, last, fours_left - 1, hunt)
        elif s.tally[attacker][forced] & FOURS:
            plies = try_four(s, forced, fours_left - 1, hunt)
        unmake(s, gaps[0], &block)
        unmake(s, cell, &attack)
    if not plies:
        return 0
    hunt.fours[plies // 2], hunt.count = cell, plies // 2 + 1
    if hunt.zone:
        widen_zone(s, cell, gaps[0], gaps[ways - 1], plies == 1 and ways == 1, hunt.zone)
    return plies + 2


cdef int try_caro_four(State* s, int cell, int fours_left, Hunt* hunt) noexcept nogil:
    """It must win against each way to stop it. Its zone is the whole board."""
    cdef int[MAX_STOPS] stops, counters
    cdef int attacker = s.turn, first = s.changes, plies = 0, after, i, j
    cdef Undo attack, block
    make(s, cell, &attack)
    cdef int last = s.changes, count = stop_fours(s, stops)
    if not summary(s, s.turn) & WINS and (count == 0 or fours_left and not spend_node(hunt.meter, node_work(s))):
        plies = 1
    for i in range(count if plies else 0):
        make(s, stops[i], &block)
        after = 0
        if summary(s, 1 - attacker) & WINS:
            for j in range(stop_fours(s, counters)):
                if not after and s.tally[attacker][counters[j]] & FOURS:
                    after = try_caro_four(s, counters[j], fours_left - 1, hunt)
        elif s.result == PLAYING:
            after = follow_up(s, first, last, fours_left - 1, hunt)
        unmake(s, stops[i], &block)
        plies = max(plies, after) if after else 0
        if not plies:
            break
    unmake(s, cell, &attack)
    if not plies:
        return 0
    hunt.fours[plies // 2], hunt.count = cell, plies // 2 + 1
    if hunt.zone:
        memset(hunt.zone, 255, sizeof(Cells))
    return plies + 2


cdef void widen_zone(State* s, int cell, int gap, int other_gap, bint forces_foul, Cells* zone) noexcept nogil:
    """For a four that is about to be made: its cells, and those that would give the defender a four. In Renju a far
    mark may change what is forbidden, so where the win depends on that the zone is the whole board."""
    add_cell(zone, cell)
    add_cell(zone, gap)
    add_cell(zone, other_gap)
    add_cells(s, zone, 1 - s.turn, FOURS | (FOULS if has_fouls(s, 1 - s.turn) else 0))
    if has_fouls(s, s.turn) and s.tally[0][cell] & OPEN_THREES > OPEN_THREE:
        memset(zone, 255, sizeof(Cells))
    elif has_fouls(s, 1 - s.turn) and (forces_foul or may_be_stalemated(s)):
        memset(zone, 255, sizeof(Cells))


cdef int try_fours(State* s, int fours_left, Hunt* hunt) noexcept nogil:
    """As `try_four`, for the first that wins."""
    cdef uint64_t bits
    cdef int word, cell, plies
    for word in range(s.board.words):
        bits = matches(&s.tally[s.turn][64 * word], FOURS)
        while bits:
            cell = 64 * word + lowest(bits)
            bits &= bits - 1
            plies = try_four(s, cell, fours_left, hunt) if is_promising(s, cell) else 0
            if plies:
                return plies
    return 0


cdef inline int vcf(State* s, int fours_left, Meter* meter, int* move) noexcept nogil:
    """Plies to a win, or 0. Neither team has a four on the board."""
    cdef Hunt hunt
    begin_hunt(&hunt, meter, NULL)
    cdef int plies = try_fours(s, fours_left, &hunt)
    if plies:
        move[0] = hunt.fours[hunt.count - 1]
    return plies


cdef int narrow_to_defences(State* s, int fours_left, Cells* defences, Meter* meter) noexcept nogil:
    """The cells that might stop all the wins by fours that the other team would have after a pass. Returns the plies of
    the longest of those, or 0 if there is none. Neither team has a four on the board."""
    cdef int[MAX_CELLS] fours
    cdef Cells zone
    cdef Hunt hunt
    cdef int longest = 0, plies, word, i
    begin_hunt(&hunt, meter, &zone)
    defences[0] = s.empty
    s.turn ^= 1
    memset(&zone, 0, sizeof(Cells))
    add_cells(s, &zone, s.turn, FOURS)
    for i in range(list_cells(s, &zone, fours)):
        memset(&zone, 0, sizeof(Cells))
        plies = try_four(s, fours[i], fours_left, &hunt) if is_promising(s, fours[i]) else 0
        longest = max(longest, plies)
        for word in range(s.board.words if plies else 0):
            defences.bits[word] &= zone.bits[word]
    s.turn ^= 1
    return longest
