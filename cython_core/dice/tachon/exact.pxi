# Exact values of Tachón: for each team, its chance of winning before its roll, for every pair of the sides' states.
#
# A roll can be wasted only on a side whose total is below FACES: call that side low. Once either side is low, one
# always is, so those pairs are a closed set. They hold all the cycles, and are settled by iteration. Every other
# pair leads only to lower totals, and takes one pass.
#
# Needs dice/exact.pxi, dice/rules.pxi, graph.pxi, rules.pxi.

cdef enum:
    LANES = 16  # a team's table is in strips of so many of the other side's states, which are worked on side by side
    ROUNDING = 32  # in the last place: changes this small that have stopped shrinking come from rounding
    USUAL_SWEEPS = 100

cdef uint32_t CERTAIN = UINT32_MAX

cdef struct Exact:
    Arena memory
    bint ready
    int tables  # 1 if both sides have the same states, and then each pair below is one thing twice
    Graph[2] graphs
    uint32_t* chances[2]
    uint32_t* turned  # the other team's chances where its side is low, with those states side by side
    uint64_t* wasted  # for the same pairs, the sum of those chances over the rolls that are wasted


cdef void open_exact(Exact* exact, void* memory, size_t size) noexcept nogil:
    memset(exact, 0, sizeof(Exact))
    exact.memory = Arena(<char*>memory, <char*>memory + size)


cdef inline int in_strips(int states) noexcept nogil:
    return (states + LANES - 1) // LANES * LANES


cdef inline uint32_t* chance_at(Exact* exact, int team, int own, int other) noexcept nogil:
    cdef size_t strip = <uint32_t>other // LANES
    return exact.chances[team] + (strip * exact.graphs[team].count + own) * LANES + <uint32_t>other % LANES


cdef inline void add_least(
    Outcomes* outcomes, int place, const uint32_t* strip, size_t stride, uint64_t* sums, int lanes
) noexcept nogil:
    """Add to the first `lanes` sums the least chance that a roll's outcomes leave to the other team."""
    cdef uint32_t[LANES] least
    cdef const uint32_t* row
    cdef uint32_t at
    cdef int i
    for i in range(LANES):
        least[i] = CERTAIN
    for at in range(outcomes.starts[place], outcomes.starts[place + 1]):
        row = strip + outcomes.states[at] * stride
        for i in range(LANES):
            least[i] = min(least[i], row[i])
    for i in range(LANES):
        sums[i] += least[i] if i < lanes else 0


cdef bint sum_wasted_rolls(Exact* exact, int team, Meter* meter) noexcept nogil:
    cdef Graph* own = &exact.graphs[team]
    cdef Graph* other = &exact.graphs[1 - team]
    cdef int low = other.first[FACES], width = in_strips(low), state, place, roll, strip, i
    for state in range(own.count):
        for i in range(low):
            exact.turned[state * width + i] = chance_at(exact, 1 - team, i, state)[0]
        if spend(meter, low // 4 + 1):
            return False
    for state in range(1, own.count):
        place = FACES * rank_of(own, state, True)
        memset(exact.wasted + state * width, 0, width * sizeof(uint64_t))
        for roll in range(2, FACES + 1):
            for strip in range(in_strips(other.first[roll]) // LANES):
                i = strip * LANES
                add_least(
                    &own.erased, place + roll - 1, exact.turned + i, width, exact.wasted + state * width + i,
                    other.first[roll] - i,
                )
        if spend(meter, width // LANES * (2 + (own.erased.starts[place + FACES] - own.erased.starts[place]) // 8)):
            return False
    return True


cdef uint32_t back_up(
    Exact* exact, int team, int own_from, int own_to, int other_from, int other_to, Meter* meter
) noexcept nogil:
    """Work out the team's chances for these ranges of states. Returns the largest change."""
    cdef Graph* other = &exact.graphs[1 - team]
    cdef uint32_t* starts = other.crossed.starts
    cdef size_t width = in_strips(other.first[FACES])
    cdef uint64_t[LANES] sums
    cdef uint32_t* strip
    cdef uint32_t* out
    cdef uint32_t change = 0, chance
    cdef int number, first, state, roll, own
    for number in range(own_from // LANES, in_strips(own_to) // LANES):
        first = number * LANES
        strip = chance_at(exact, 1 - team, 0, first)
        for state in range(other_from, other_to):
            memset(sums, 0, sizeof(sums))
            for roll in range(min(<int>other.sides[state].total, <int>FACES)):
                add_least(&other.crossed, FACES * state + roll, strip, LANES, sums, LANES)
            for own in range(max(first, own_from), min(first + LANES, own_to)):
                if state < other.first[FACES]:
                    sums[own - first] += exact.wasted[own * width + state]
                chance = CERTAIN - (sums[own - first] + FACES // 2) // FACES
                out = chance_at(exact, team, own, state)
                change = max(change, max(chance, out[0]) - min(chance, out[0]))
                out[0] = chance
            if spend_node(meter, 30 + (starts[FACES * state + FACES] - starts[FACES * state]) // 4):
                return change
    return change


cdef bint settle_low_pairs(Exact* exact, Meter* meter) noexcept nogil:
    cdef Graph* own
    cdef Graph* other
    cdef uint32_t change = CERTAIN, before = CERTAIN
    cdef int team
    while change > ROUNDING or 1 < change < before:
        before, change = change, 0
        for team in range(exact.tables):
            own, other = &exact.graphs[team], &exact.graphs[1 - team]
            if not sum_wasted_rolls(exact, team, meter):
                return False
            change = max(change, back_up(exact, team, 1, own.count, 1, other.first[FACES], meter))
            change = max(change, back_up(exact, team, 1, own.first[FACES], other.first[FACES], other.count, meter))
    return not meter.out


cdef bint fill_high_pairs(Exact* exact, Meter* meter) noexcept nogil:
    cdef int* own
    cdef int* other
    cdef int both, total, team
    for both in range(2 * FACES, 2 * MAX_TOTAL + 1):
        for total in range(max(<int>FACES, both - MAX_TOTAL), min(<int>MAX_TOTAL, both - FACES) + 1):
            for team in range(exact.tables):
                own, other = exact.graphs[team].first + total, exact.graphs[1 - team].first + both - total
                if own[0] < own[1] and other[0] < other[1]:
                    back_up(exact, team, own[0], own[1], other[0], other[1], meter)
                if meter.out:
                    return False
    return True


cdef double work_to_fill(Exact* exact) noexcept nogil:
    """Roughly what the tables will take, in the units of `spend`."""
    cdef Graph* own
    cdef Graph* other
    cdef double work = 0, crossing, erasing
    cdef int team
    for team in range(exact.tables):
        own, other = &exact.graphs[team], &exact.graphs[1 - team]
        crossing = 30.0 * other.count + other.crossed.starts[FACES * other.count] / 4.0
        erasing = 20.0 * own.count + own.erased.starts[FACES * own.count] / 4.0
        work += crossing * (in_strips(own.count) + USUAL_SWEEPS * in_strips(own.first[FACES])) / <double>LANES
        work += erasing * USUAL_SWEEPS * in_strips(other.first[FACES]) / <double>LANES
    return work


cdef bint take_tables(Exact* exact, Arena* arena, size_t* size) noexcept nogil:
    """`size` becomes the bytes of the chances, which lie together."""
    cdef size_t low_pairs = 0
    cdef int team
    for team in range(2):
        low_pairs = max(low_pairs, <size_t>exact.graphs[team].count * in_strips(exact.graphs[1 - team].first[FACES]))
    exact.turned = <uint32_t*>take(arena, low_pairs * sizeof(uint32_t))
    exact.wasted = <uint64_t*>take(arena, low_pairs * sizeof(uint64_t))
    for team in range(exact.tables):
        exact.chances[team] = exact.chances[1] = <uint32_t*>take(
            arena, sizeof(uint32_t) * exact.graphs[team].count * in_strips(exact.graphs[1 - team].count)
        )
    size[0] = arena.next - <char*>exact.chances[0]
    return exact.turned != NULL and exact.wasted != NULL and exact.chances[0] != NULL and exact.chances[1] != NULL


cdef int find_graphs(Exact* exact, State* s, Arena* arena, Meter* meter, double allowance) noexcept nogil:
    """A graph that would itself take much of the memory or of the allowance is too large for a table."""
    cdef double room = min((arena.end - arena.next) / 512.0, <double>MAX_STATES)
    cdef double time = 2 * sqrt(allowance) + 100
    cdef Graph* graphs = exact.graphs
    cdef int team, status, erasing
    cdef bint holds_both
    for team in range(2):
        status = find_states(graphs + team, &s.rules, &s.sides[team], <int>min(room, time), arena, meter)
        if status != READY:
            return UNFINISHED if time < room else status
    exact.tables = 2
    for team in range(2 if memcmp(s.sides[0].size, s.sides[1].size, MAX_CHARACTERS) == 0 else 0):
        holds_both = state_of(graphs + team, &s.rules, &s.sides[1 - team]) >= 0
        if holds_both and graphs[team].count <= 2 * graphs[1 - team].count:
            graphs[1 - team], exact.tables = graphs[team], 1
    if <double>graphs[0].count * graphs[1].count * exact.tables * sizeof(uint32_t) > arena.end - arena.next:
        return TOO_LARGE
    if <double>graphs[0].count * graphs[1].count * exact.tables > 2 * allowance + 1e4:
        return UNFINISHED
    for team in range(exact.tables):
        for erasing in range(2):
            status = find_outcomes(graphs + team, &s.rules, erasing, arena, meter)
            if status != READY:
                return status
    graphs[1] = graphs[exact.tables - 1]
    return READY


cdef int build_exact(Exact* exact, State* s, Meter* meter, double allowance) noexcept nogil:
    """All or nothing: as the game goes on, a new table for what is left of it is soon the quicker way."""
    cdef Arena arena = exact.memory
    cdef size_t size
    if exact.ready and min(
        state_of(&exact.graphs[0], &s.rules, &s.sides[0]), state_of(&exact.graphs[1], &s.rules, &s.sides[1])
    ) >= 0:
        return READY
    exact.ready = False
    cdef int status = find_graphs(exact, s, &arena, meter, allowance)
    if status != READY:
        return status
    if not take_tables(exact, &arena, &size):
        return TOO_LARGE
    exact.ready = (
        work_to_fill(exact) <= allowance
        and wipe(exact.chances[0], size, meter)
        and settle_low_pairs(exact, meter)
        and fill_high_pairs(exact, meter)
    )
    return READY if exact.ready else UNFINISHED


cdef inline double exact_value(Exact* exact, State* s) noexcept nogil:
    cdef int own = state_of(&exact.graphs[s.turn], &s.rules, &s.sides[s.turn])
    cdef int other = state_of(&exact.graphs[1 - s.turn], &s.rules, &s.sides[1 - s.turn])
    assert own >= 0 and other >= 0
    return 2.0 * chance_at(exact, s.turn, own, other)[0] / CERTAIN - 1
