# Lookup tables over a 3x3 square, which is a block of cells or the board of blocks. Bit 3*y + x is the square's x,y.
#
# A pattern numbers all that still matters about a block: its empty cells, and which of them each team needs for a
# line. Blocks that differ only in marks on dead lines share a pattern. `pattern ^ 1` is the block with teams swapped.
#
# Needs nothing.

cdef enum:
    ALL = 511
    WON = 0  # patterns of decided blocks; WON ^ 1 is the other team's
    DRAWN = 2
    MAX_PATTERNS = 11100
    PATTERN_BITS = 14
    PATTERN_MASK = (1 << PATTERN_BITS) - 1
    NEEDS_BITS = 17

cdef uint16_t[8] LINES = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124]
cdef uint8_t[ALL + 1] HAS_LINE
cdef uint8_t[ALL + 1] TOUCHED  # a bit for each line through any of these squares
cdef uint16_t[ALL + 1] COMPLETING  # the squares with which these would make a line
cdef uint16_t[ALL + 1] ON_LINES  # those of these squares that make up lines
cdef uint8_t[ALL + 1][9] NTH_SQUARE
cdef uint16_t[ALL + 1] TERNARY
cdef uint16_t[19683] DESCRIPTIONS  # by the block in base 3: its pattern, then a bit for each team that may own it
cdef uint64_t[MAX_PATTERNS] SIGNATURES  # by pattern: empty cells 9 bits, then each team's `needs`
cdef int PATTERNS = DRAWN + 2


cdef inline int describe(int xs, int os) noexcept nogil:
    return DESCRIPTIONS[TERNARY[xs] + 2 * TERNARY[os]]


cdef uint64_t needs(int own, int other) noexcept:
    """The cells that win at once (9 bits), and the open lines that need none of those (8 bits)."""
    cdef int winning = COMPLETING[own] & ~other
    return winning | (~TOUCHED[other | winning] & 255) << 9


cdef int find_pattern(uint16_t* known, uint64_t empty, uint64_t first, uint64_t second) noexcept:
    """The pattern with this signature, new if need be. `known` is a hash table of those so far."""
    global PATTERNS
    cdef uint64_t signature = empty | first << 9 | second << 9 + NEEDS_BITS
    cdef uint64_t swapped = empty | second << 9 | first << 9 + NEEDS_BITS
    cdef uint64_t slot = mix(min(signature, swapped)) & PATTERN_MASK
    while known[slot] and SIGNATURES[known[slot]] != min(signature, swapped):
        slot = (slot + 1) & PATTERN_MASK
    if not known[slot]:
        known[slot] = PATTERNS
        SIGNATURES[PATTERNS] = min(signature, swapped)
        SIGNATURES[PATTERNS + 1] = max(signature, swapped)
        assert PATTERNS + 2 <= MAX_PATTERNS
        PATTERNS += 2
    return known[slot] + (signature > swapped)


cdef int classify(uint16_t* known, int xs, int os) noexcept:
    if HAS_LINE[xs] or HAS_LINE[os]:
        return WON | 1 << PATTERN_BITS if HAS_LINE[xs] else WON ^ 1 | 2 << PATTERN_BITS
    if xs | os == ALL:
        return DRAWN
    cdef uint64_t first = needs(xs, os), second = needs(os, xs)
    return find_pattern(known, ALL ^ xs ^ os, first, second) | ((first != 0) | (second != 0) << 1) << PATTERN_BITS


cdef void fill_tables() noexcept:
    cdef uint16_t[PATTERN_MASK + 1] known
    cdef int squares, line, missing, rank, xs, os
    for squares in range(1, ALL + 1):
        TERNARY[squares] = 3 * TERNARY[squares >> 1] + (squares & 1)
        for rank in range(popcount(squares)):
            NTH_SQUARE[squares][rank] = nth_bit(squares, rank)
        for line in range(8):
            missing = LINES[line] & ~squares
            HAS_LINE[squares] |= missing == 0
            ON_LINES[squares] |= LINES[line] * (missing == 0)
            TOUCHED[squares] |= (missing != LINES[line]) << line
            if popcount(missing) == 1:
                COMPLETING[squares] |= missing
    memset(known, 0, sizeof(known))
    for xs in range(ALL + 1):
        for os in range(ALL + 1):
            if not xs & os:
                DESCRIPTIONS[TERNARY[xs] + 2 * TERNARY[os]] = classify(known, xs, os)


fill_tables()
