# Exact values of Triumph's endgames. Locks never open, so the open cells of a position span a closed set: every way
# of filling them, locks included. A plane holds a value before the roll for each filling: the advantage of the team
# that has just acted. Its index has a digit in base PIECES for each open cell, and a row is the fillings that differ
# in the lowest digit.
#
# Play goes in circles, so the values are found by iteration, from 0, which is what endless play is worth. Rows with
# the same locks are a group, and a group is settled before those that lead to it. Before pressure begins the values
# also depend on the count of actions: those are worked back from the settled ones, a stage for each action.
#
# Needs dice/evaluation.pxi, dice/exact.pxi, dice/rules.pxi, evaluation.pxi, rules.pxi.

cdef enum:
    MAX_OPEN = 6  # one more would need 450 GiB
    PLANES = 5  # by team, then the same in an extra turn, then PRESSED
    PRESSED = 4  # x to roll, once pressure has worn down this filling
    SIDE_BY_SIDE = 3
    ROW_WORK = 30
    WORTHWHILE_SWEEPS = 4  # a search that has time for fewer leaves the table alone
    SWEEPS_PER_LOOK = 4  # at how the values are changing
    LAST_LEAP = 1000  # after so many sweeps a group is left to plain iteration, which always gets there

# How far a group's values, taken as one vector, may still be from their limits: less than DISCOUNT takes in a turn.
cdef double SETTLED = 1e-11
cdef double ROUNDING = 3e-13  # a change this small is noise
cdef double STEADY = 0.02  # how closely two ratios must agree, as a share of what they lack of 1
cdef double LONGEST_LEAP = 100

cdef struct Layout:
    int count
    int[MAX_OPEN] cells  # the open ones, by digit
    uint16_t[2] locks
    size_t rows, size  # of a plane

cdef struct Settling:  # how far the iteration has come
    int group  # in base 3, a digit for each of a row's own: locked by x, locked by o, or open
    int sweeps
    double change  # at the last look; 0 after a leap
    double ratio  # of that to the one before
    double slowest  # the highest ratio that has held steady

cdef struct Exact:
    double* memory
    size_t room  # in doubles
    Layout layout  # `size` is 0 while there is no table
    Settling settling
    double* values  # the settled planes, which are followed by what they were at the last look
    double* staged  # the planes for `stage`
    int stage  # actions until the count stops mattering

cdef struct Row:
    size_t at
    int outer  # its open cells, the lowest digit's aside
    int[MAX_OPEN] digits
    size_t[MAX_OPEN] strides
    size_t pressed  # where the row goes under pressure
    int8_t[3] results  # with the lowest digit locked by o, open, and locked by x

cdef struct Actions:  # the values that one roll's actions lead to, for each filling of a row
    const double* rows[SIDE_BY_SIDE]
    double[PIECES] folded  # the best of the lowest digit's, and of those that `rows` has no room for

cdef uint8_t[2][FACES + 1][PIECES] ACTED  # [team][roll][digit]: the digit after an action; a lock stays
cdef uint8_t[PIECES] WORN


cdef void tabulate_actions() noexcept:
    cdef int team, roll, piece, sign
    for piece in range(-LOCK, LOCK + 1):
        WORN[LOCK + piece] = LOCK + after_pressure(piece)
        for team in range(2):
            sign = sign_of(team)
            for roll in range(FACES + 1):
                ACTED[team][roll][LOCK + piece] = LOCK + (
                    piece if abs(piece) == LOCK else sign * after_action(sign * piece, roll)
                )


tabulate_actions()


cdef void open_exact(Exact* exact, void* memory, size_t size) noexcept nogil:
    memset(exact, 0, sizeof(Exact))
    exact.memory, exact.room = <double*>memory, size // sizeof(double)


cdef inline int group_count(Layout* layout) noexcept nogil:
    cdef int groups = 1
    for _ in range(layout.count - 1):
        groups *= 3
    return groups


cdef bint find_row(Layout* layout, int group, size_t number, Row* row) noexcept nogil:
    """A group's row by its number; false past the last."""
    cdef uint16_t[2] locks
    cdef size_t stride = 1
    cdef int lowest_cell = 1 << layout.cells[0], place, digit
    locks[0], locks[1] = layout.locks[0], layout.locks[1]
    row.at = row.pressed = row.outer = 0
    for place in range(1, layout.count):
        stride *= PIECES
        if group % 3 == 2:
            digit = 1 + number % (PIECES - 2)
            number //= PIECES - 2
            row.digits[row.outer], row.strides[row.outer] = digit, stride
            row.outer += 1
        else:
            digit = LOCK + sign_of(group % 3) * LOCK
            locks[group % 3] |= 1 << layout.cells[place]
        row.at += digit * stride
        row.pressed += WORN[digit] * stride
        group //= 3
    row.results[0] = result_of_locks(locks[0], locks[1] | lowest_cell)
    row.results[1] = result_of_locks(locks[0], locks[1])
    row.results[2] = result_of_locks(locks[0] | lowest_cell, locks[1])
    return number == 0


cdef inline void list_actions(Row* row, int team, int roll, const double* plane, Actions* out) noexcept nogil:
    cdef const double* here = plane + row.at
    cdef const double* there
    cdef int i, digit
    for i in range(1, PIECES - 1):
        out.folded[i] = here[ACTED[team][roll][i]]
    out.folded[0] = out.folded[PIECES - 1] = -1
    for digit in range(SIDE_BY_SIDE):
        out.rows[digit] = out.folded
    for digit in range(row.outer):
        there = here + (ACTED[team][roll][row.digits[digit]] - row.digits[digit]) * <int64_t>row.strides[digit]
        if digit < SIDE_BY_SIDE:
            out.rows[digit] = there
        else:
            for i in range(PIECES):
                out.folded[i] = max(out.folded[i], there[i])


cdef inline double best_of(Actions* actions, int i) noexcept nogil:
    return max(max(actions.folded[i], actions.rows[0][i]), max(actions.rows[1][i], actions.rows[2][i]))


cdef inline void store_row(Row* row, double* sums, Actions* last, int mover, int reader, double* plane) noexcept nogil:
    """`sums` are the mover's best values over all rolls but the last."""
    cdef double[PIECES] values
    cdef double scale = (DISCOUNT if reader == mover else -DISCOUNT) / <double>FACES
    cdef int i
    for i in range(PIECES):
        values[i] = (sums[i] + best_of(last, i)) * scale
    if row.results[1] != PLAYING:
        for i in range(PIECES):
            values[i] = advantage_of(row.results[1], reader)
    memcpy(plane + row.at, values, sizeof(values))
    if row.results[0] != PLAYING:
        plane[row.at] = advantage_of(row.results[0], reader)
    if row.results[2] != PLAYING:
        plane[row.at + PIECES - 1] = advantage_of(row.results[2], reader)


cdef void back_up(State* s, Row* row, int team, int passed, size_t size, double* later, double* now) noexcept nogil:
    """A team's values `now` from those one action `later`, where its turn ends in the plane `passed`."""
    cdef Actions[FACES] rolls
    cdef Actions* last = &rolls[FACES - 1]
    cdef double[PIECES] sums
    cdef int roll, i
    for roll in range(FACES):
        list_actions(row, team, roll + 1, later + passed * size, rolls + roll)
    for i in range(PIECES):
        sums[i] = (
            best_of(rolls, i) + best_of(rolls + 1, i) + best_of(rolls + 2, i) + best_of(rolls + 3, i)
            + best_of(rolls + 4, i)
        )
    if s.six:
        store_row(row, sums, last, team, team, now + (2 + team) * size)
        list_actions(row, team, FACES, later + (2 + team) * size, last)
    store_row(row, sums, last, team, 1 - team, now + team * size)


cdef inline void wear_down(Row* row, size_t size, double* planes) noexcept nogil:
    cdef int i
    for i in range(PIECES):
        planes[PRESSED * size + row.at + i] = planes[row.pressed + WORN[i]]


cdef bint sweep(
    Layout* layout, State* s, int group, bint pressing, double* later, double* now, Meter* meter
) noexcept nogil:
    """Back up a group's rows for o and then for x. While they settle, `later` and `now` are the same planes."""
    cdef size_t size = layout.size, number
    cdef Row row
    cdef int team
    for team in range(1, -1, -1):
        number = 0
        while find_row(layout, group, number, &row):
            if spend_node(meter, ROW_WORK):
                return False
            back_up(s, &row, team, PRESSED if pressing and team else 1 - team, size, later, now)
            number += 1
    number = 0
    while pressing and find_row(layout, group, number, &row):
        wear_down(&row, size, now)
        number += 1
    return True


cdef double compare(Exact* exact, State* s, double leap, bint keep) noexcept nogil:
    """How far the group's values are from those last kept. First they go on by `leap` times that distance."""
    cdef double* kept = exact.values + PLANES * exact.layout.size
    cdef size_t size = exact.layout.size, number = 0, at
    cdef double total = 0
    cdef Row row
    cdef int plane
    while find_row(&exact.layout, exact.settling.group, number, &row):
        for plane in range(PLANES):
            if plane < 2 or (s.pressure if plane == PRESSED else s.six):
                for at in range(plane * size + row.at, plane * size + row.at + PIECES):
                    total += (exact.values[at] - kept[at]) ** 2
                    exact.values[at] += leap * (exact.values[at] - kept[at])
                    kept[at] = exact.values[at] if keep else kept[at]
        number += 1
    return sqrt(total)


cdef bint settle(Exact* exact, State* s, Meter* meter, double allowance) noexcept nogil:
    """Go on with the iteration. Once the changes shrink by a steady ratio, it leaps over all that are still to come."""
    cdef Settling* now = &exact.settling
    cdef uint64_t first_node = meter.nodes
    cdef double change, ratio
    cdef bint steady
    while now.group < group_count(&exact.layout):
        if (meter.nodes - first_node) * ROW_WORK > allowance:
            return False
        if not sweep(&exact.layout, s, now.group, s.pressure, exact.values, exact.values, meter):
            return False
        now.sweeps += 1
        if now.sweeps % SWEEPS_PER_LOOK:
            continue
        change = compare(exact, s, 0, False)
        ratio = change / now.change if now.change else 1
        steady = abs(ratio - now.ratio) < STEADY * (1 - ratio) and now.sweeps < LAST_LEAP
        now.change, now.ratio, now.slowest = change, ratio, max(now.slowest, ratio * steady)
        if change < ROUNDING or change < SETTLED * (1 - max(ratio, now.slowest)):
            now[0] = Settling(now.group + 1, 0, 0, 0, 0)
        else:
            compare(exact, s, min(ratio / (1 - ratio), LONGEST_LEAP) if steady else 0, True)
            now.change *= not steady
    return True


cdef bint work_back(Exact* exact, State* s, int stage, Meter* meter) noexcept nogil:
    cdef double* now
    cdef int group
    if stage < exact.stage:
        exact.staged, exact.stage = exact.values, 0
    while exact.stage < stage:
        now = exact.values + (1 + exact.stage % 2) * PLANES * exact.layout.size
        for group in range(group_count(&exact.layout)):
            if not sweep(&exact.layout, s, group, False, exact.staged, now, meter):
                return False
        exact.staged = now
        exact.stage += 1
    return True


cdef bint spans(Layout* layout, State* s) noexcept nogil:
    """Whether the position has the table's locks, and perhaps more."""
    return layout.size and layout.locks[0] & ~s.locks[0] == 0 and layout.locks[1] & ~s.locks[1] == 0


cdef void lay_out(Layout* layout, State* s) noexcept nogil:
    cdef int cell
    layout.count, layout.size = 0, 1
    layout.locks[0], layout.locks[1] = s.locks[0], s.locks[1]
    for cell in range(CELLS):
        if open_actions(s) >> cell & 1:
            layout.cells[layout.count] = cell
            layout.count += 1
            layout.size *= PIECES
    layout.rows = layout.size // PIECES


cdef inline size_t room_for(Layout* layout, int stage) noexcept nogil:
    return layout.size * PLANES * (3 if stage > 1 else 2)


cdef int build_exact(Exact* exact, State* s, Meter* meter, double allowance) noexcept nogil:
    """Work that one call leaves undone is taken up by the next."""
    cdef int stage = max(until_pressure(s) - 1, 0)
    cdef Layout layout
    if popcount(open_actions(s)) > MAX_OPEN:
        return TOO_LARGE
    lay_out(&layout, s)
    if room_for(&layout, stage) > exact.room:
        return TOO_LARGE
    cdef bint settled = exact.settling.group == group_count(&exact.layout)
    if not spans(&exact.layout, s) or exact.layout.size > layout.size and (stage or not settled):
        if 2 * layout.rows * ROW_WORK * WORTHWHILE_SWEEPS > allowance:
            return UNFINISHED
        exact.layout.size = 0
        if not wipe(exact.memory, 2 * PLANES * layout.size * sizeof(double), meter):
            return UNFINISHED
        exact.layout, exact.settling = layout, Settling(0, 0, 0, 0, 0)
        exact.values = exact.staged = exact.memory
        exact.stage = 0
    if not settle(exact, s, meter, allowance) or stage * 2 * layout.rows * ROW_WORK > allowance:
        return UNFINISHED
    return READY if work_back(exact, s, stage, meter) else UNFINISHED


cdef inline double exact_value(Exact* exact, State* s) noexcept nogil:
    assert spans(&exact.layout, s) and is_chance(s)
    cdef size_t at = s.turn + 2 * s.extra
    cdef int place
    for place in range(exact.layout.count - 1, -1, -1):
        at = at * PIECES + LOCK + s.cells[exact.layout.cells[place]]
    return exact.staged[at] if s.extra else -exact.staged[at]
