# What a mark on an empty cell would make of one line through it, for one team.
#
# A `code` is what the team sees from the cell, both ways along the line. Each half has a bit for each of its marks,
# the nearest lowest, and above them a stop bit where the edge, the other team's mark or the end of sight comes.
#
# The names are Gomoku's for any L: a four lacks one mark of a line, a three lacks two, and a three is open if one
# more mark gives it two ways to win. A fork is a move that makes two fours.

cdef enum:
    MAX_SIGHT = 6
    NEVER = 255
    WINDOW = 420  # can be shared evenly among up to 7 cells

# A cell's tally is the sum of its lines' for one team. Each field has room for 40 directions.
cdef enum:
    NEAR = 1  # 0 to 3 a line: how many of the team's marks it would join, and how closely
    THREE = 1 << 7
    OPEN_THREE = 1 << 13
    FOUR = 1 << 19  # counts the cells that would then win
    WIN = 1 << 26
    NEARS = THREE - NEAR
    THREES = OPEN_THREE - THREE
    OPEN_THREES = FOUR - OPEN_THREE
    FOURS = WIN - FOUR
    FORKS = FOURS - FOUR
    WINS = -WIN

cdef struct Pattern:
    uint32_t tally
    uint16_t gaps  # the bits of the code at which one more mark would win
    uint16_t row  # of the network's first layer

cdef struct Sight:
    int length  # L
    bint exact
    int reach  # cells seen each way
    int half  # bits in each half of a code; the low half looks along the direction, the high half against it
    Pattern* patterns  # by code
    int32_t* dangers  # by code: the cell's share of WINDOW << marks, for each window that could become a line


cdef inline int extent(int half_code) noexcept nogil:
    """The cells before the stop bit."""
    cdef int cells = 0
    while half_code >> (cells + 1):
        cells += 1
    return cells


cdef inline int blind_code(Sight* sight) noexcept nogil:
    """Stopped at once both ways, as every line of a marked cell is."""
    return 1 | 1 << sight.half


cdef inline bint is_line(int run, int length, bint exact) noexcept nogil:
    return run == length or run > length and not exact


cdef int open_windows(Sight* sight, int ahead, int behind, int* missing) noexcept nogil:
    """How many marks are lacking, the cell's own aside, in each L cells through it that could still become a line."""
    cdef int front = extent(ahead), back = extent(behind), count = 0, first, k
    cdef uint32_t marks = (ahead ^ 1 << front) << (back + 2), window = (1 << sight.length) - 1
    for k in range(back):
        marks |= (behind >> k & 1) << (back - k)
    for first in range(max(1, back + 2 - sight.length), min(back, back + front + 1 - sight.length) + 2):
        if not (sight.exact and marks >> (first - 1) & (1 | 2 << sight.length)):
            missing[count] = sight.length - 1 - popcount(marks >> first & window)
            count += 1
    return count


cdef void classify(Sight* sight, int ahead, int behind) noexcept nogil:
    """Fill in a code's tally, gaps and danger. The codes with more marks must have theirs."""
    cdef int code = ahead | behind << sight.half, lacking = NEVER, k
    cdef int[MAX_SIGHT + 1] missing
    cdef uint32_t inside = (1 << extent(ahead)) - 1 | ((1 << extent(behind)) - 1) << sight.half
    cdef uint32_t empty = inside & ~code, after = 0, bit
    cdef Pattern* pattern = sight.patterns + code
    for k in range(open_windows(sight, ahead, behind, missing)):
        lacking = min(lacking, missing[k])
        sight.dangers[code] += WINDOW // (missing[k] + 1) << (sight.length - 1 - missing[k])
    while empty:
        bit = empty & -empty
        empty ^= bit
        after |= sight.patterns[code | bit].tally
        if lacking == 1 and sight.patterns[code | bit].tally & WINS:
            pattern.gaps |= bit
    if lacking < sight.length - 1:
        pattern.tally = NEAR * min(3, sight.length - 1 - lacking + (code & inside & 3 * blind_code(sight) != 0))
    if lacking == 0:
        pattern.tally += WIN
    elif lacking == 1:
        pattern.tally += FOUR * popcount(pattern.gaps)
    elif lacking == 2:
        pattern.tally += THREE + (OPEN_THREE if after & FORKS else 0)


cdef int learn_patterns(Sight* sight, int length, int side, bint exact) except -1:
    """The caller frees `patterns` and `dangers`."""
    cdef int ahead, behind
    sight.length, sight.exact = length, exact
    sight.reach = min(length - 1 + exact, side - 1)  # an exact line depends on the cell past its end
    sight.half = sight.reach + 1
    sight.patterns = <Pattern*>calloc(1 << 2 * sight.half, sizeof(Pattern))
    sight.dangers = <int32_t*>calloc(1 << 2 * sight.half, sizeof(int32_t))
    if sight.patterns == NULL or sight.dangers == NULL:
        raise MemoryError
    for behind in range((1 << sight.half) - 1, 0, -1):
        for ahead in range((1 << sight.half) - 1, 0, -1):
            classify(sight, ahead, behind)
    return 0
