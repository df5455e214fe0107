# What matters about a side under the rules in force, and what the network is told: each character's kind, and each
# side's total, the mover's side first.
#
# Needs rules.pxi.

cdef enum:
    KINDS = (MAX_SIZE + 1) * (MAX_SIZE + 1)
    TOLD_TOTAL = 24  # above this, the characters' rows tell the total well enough
    ROWS_PER_SIDE = KINDS + TOLD_TOTAL + 1
    ROWS = 2 * ROWS_PER_SIDE
    INPUTS = 2 * (MAX_CHARACTERS + 1)

cdef uint64_t[KINDS] KIND_KEYS = [mix(kind * 0x9E3779B97F4A7C15 % 2**64) for kind in range(KINDS)]


cdef inline bint only_totals_matter(Rules* rules) noexcept nogil:
    """No pip is ever lost, and every cross or none can be erased."""
    return not rules.kill_ends_turn and (rules.revives or not rules.wasted_erases)


cdef inline int kind_of(Rules* rules, Side* side, int character) noexcept nogil:
    """Characters of one kind are interchangeable. A size counts only while crosses may be erased up to it."""
    assert side.left[character] <= side.size[character] <= MAX_SIZE
    cdef int left = side.left[character]
    return left + (MAX_SIZE + 1) * side.size[character] * is_erasable(rules, left, MAX_SIZE + 1)


cdef inline uint64_t side_key(Rules* rules, Side* side) noexcept nogil:
    """Equal for two states of one side that play alike."""
    cdef uint64_t total = side.total
    cdef int i
    for i in range(0 if only_totals_matter(rules) else MAX_CHARACTERS):
        total += KIND_KEYS[kind_of(rules, side, i)]
    return total


cdef inline uint64_t search_key(State* s) noexcept nogil:
    return hash_with_sides(s, side_key(&s.rules, &s.sides[0]), side_key(&s.rules, &s.sides[1]))


cdef inline uint64_t distinct_actions(State* s) noexcept nogil:
    cdef Side* side = &s.sides[s.turn if s.erasing else 1 - s.turn]
    cdef uint64_t bits = open_actions(s), rest = bits
    cdef uint8_t[KINDS] seen
    cdef int character
    if only_totals_matter(&s.rules):
        return bits & -bits
    memset(seen, 0, sizeof(seen))
    while rest:
        character = lowest(rest)
        rest &= rest - 1
        bits ^= <uint64_t>seen[kind_of(&s.rules, side, character)] << character
        seen[kind_of(&s.rules, side, character)] = 1
    return bits


cdef inline void active_rows(State* s, uint16_t* rows) noexcept nogil:
    cdef Side* side
    cdef int other, i
    for other in range(2):
        side = &s.sides[s.turn ^ other]
        for i in range(MAX_CHARACTERS):
            rows[i] = other * ROWS_PER_SIDE + kind_of(&s.rules, side, i)
        rows[MAX_CHARACTERS] = other * ROWS_PER_SIDE + KINDS + min(<int>side.total, <int>TOLD_TOTAL)
        rows += MAX_CHARACTERS + 1


cdef inline bint may_win(State* s, int team) noexcept nogil:
    return True


cdef inline int progress(State* s, int character) noexcept nogil:
    """Where it makes no difference, finish the character that is nearest to falling."""
    return 0 if s.erasing else MAX_SIZE - s.sides[1 - s.turn].left[character]
