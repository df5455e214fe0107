# Every state that one side can come to, and where each roll can take it. States are numbered by their totals, so
# state 0 is the side that has lost.
#
# Needs dice/exact.pxi, dice/rules.pxi, evaluation.pxi, rules.pxi.

cdef enum:
    MAX_STATES = 1 << 16
    MAX_TOTAL = MAX_CHARACTERS * MAX_SIZE
    STATE_WORK = 60

cdef struct Arena:  # memory, handed out in order
    char* next
    char* end

cdef struct Known:
    uint64_t key
    int state  # + 1; 0 in an empty slot

cdef struct Outcomes:  # for each state and roll, the states in which the turn can end
    uint32_t* starts  # [FACES * rank + roll - 1] into `states`, and one more for the end
    uint16_t* states

cdef struct Graph:
    int count
    Side* sides
    Known* known  # a hash table
    size_t slots
    int[MAX_TOTAL + 2] first  # state with at least this total
    Outcomes crossed, erased  # erased ones are ranked from the last state back


cdef inline void* take(Arena* arena, size_t size) noexcept nogil:
    """NULL if there is not enough left."""
    cdef char* start = arena.next + (-<size_t>arena.next & 63)
    if start > arena.end or size > <size_t>(arena.end - start):
        return NULL
    arena.next = start + size
    return start


cdef inline Known* slot_of(Graph* graph, uint64_t key) noexcept nogil:
    """The key's slot, or the empty one that it would get."""
    cdef size_t at = high_product(mix(key), graph.slots)
    while graph.known[at].state and graph.known[at].key != key:
        at = at + 1 if at + 1 < graph.slots else 0
    return graph.known + at


cdef inline int state_of(Graph* graph, Rules* rules, Side* side) noexcept nogil:
    """-1 if the side cannot come to this."""
    return slot_of(graph, side_key(rules, side)).state - 1


cdef inline void set_state(Graph* graph, Rules* rules, Side* side, int state) noexcept nogil:
    cdef uint64_t key = side_key(rules, side)
    slot_of(graph, key)[0] = Known(key, state + 1)


cdef int steps_from(Rules* rules, Side* side, bint erasing, Side* out, bint* last) noexcept nogil:
    """What one pip can make of a side, by the game's own rules, and whether each step ends the turn."""
    cdef State s, after
    cdef int count = 0
    s.rules, s.result, s.turn, s.pips, s.erasing = rules[0], PLAYING, not erasing, FACES, erasing
    s.sides[0] = s.sides[1] = side[0]
    cdef uint64_t bits = distinct_actions(&s) if side.total else 0
    while bits:
        after = s
        act(&after, lowest(bits))
        out[count], last[count] = after.sides[0], is_chance(&after)
        count += 1
        bits &= bits - 1
    return count


cdef int find_states(Graph* graph, Rules* rules, Side* root, int most, Arena* arena, Meter* meter) noexcept nogil:
    """Gives up as TOO_LARGE past `most` states."""
    cdef Side[MAX_CHARACTERS] steps
    cdef bint[MAX_CHARACTERS] last
    cdef int done = 0, erasing, i
    graph.slots = 2 * most + 2
    graph.known = <Known*>take(arena, graph.slots * sizeof(Known))
    graph.sides = <Side*>take(arena, most * sizeof(Side))
    cdef Side* found = <Side*>take(arena, most * sizeof(Side))
    if graph.known == NULL or graph.sides == NULL or found == NULL:
        return TOO_LARGE
    if not wipe(graph.known, graph.slots * sizeof(Known), meter):
        return UNFINISHED
    found[0], graph.count = root[0], 1
    set_state(graph, rules, root, 0)
    while done < graph.count:
        if spend(meter, STATE_WORK):
            return UNFINISHED
        for erasing in range(2):
            for i in range(steps_from(rules, found + done, erasing, steps, last)):
                if state_of(graph, rules, steps + i) < 0:
                    if graph.count == most:
                        return TOO_LARGE
                    found[graph.count] = steps[i]
                    set_state(graph, rules, steps + i, graph.count)
                    graph.count += 1
        done += 1
    number_by_totals(graph, rules, found)
    arena.next = <char*>found
    return READY


cdef void number_by_totals(Graph* graph, Rules* rules, Side* found) noexcept nogil:
    cdef int total, i
    memset(graph.first, 0, sizeof(graph.first))
    for i in range(graph.count):
        graph.first[found[i].total] += 1
    for total in range(1, MAX_TOTAL + 2):
        graph.first[total] += graph.first[total - 1]
    for i in range(graph.count):
        graph.first[found[i].total] -= 1
        graph.sides[graph.first[found[i].total]] = found[i]
        set_state(graph, rules, found + i, graph.first[found[i].total])


cdef inline int rank_of(Graph* graph, int state, bint erasing) noexcept nogil:
    """A pip always leads to a lower rank."""
    return graph.count - 1 - state if erasing else state


cdef int find_outcomes(Graph* graph, Rules* rules, bint erasing, Arena* arena, Meter* meter) noexcept nogil:
    """A roll's outcomes are those of a roll one lower, after each first pip."""
    cdef Outcomes* out = &graph.erased if erasing else &graph.crossed
    cdef Side[MAX_CHARACTERS] steps
    cdef bint[MAX_CHARACTERS] last
    cdef uint16_t[MAX_CHARACTERS] nexts
    cdef uint32_t* source
    cdef uint32_t end = 0, at, stamp = 0
    cdef int rank, state, count, roll, i
    out.starts = <uint32_t*>take(arena, (FACES * graph.count + 1) * sizeof(uint32_t))
    cdef uint32_t* stamps = <uint32_t*>take(arena, graph.count * sizeof(uint32_t))
    out.states = <uint16_t*>take(arena, 0)
    if out.starts == NULL or stamps == NULL or out.states == NULL:
        return TOO_LARGE
    memset(stamps, 0, graph.count * sizeof(uint32_t))
    out.starts[0] = 0
    for rank in range(graph.count):
        state = rank_of(graph, rank, erasing)
        count = steps_from(rules, graph.sides + state, erasing, steps, last)
        for i in range(count):
            nexts[i] = state_of(graph, rules, steps + i)
            assert rank_of(graph, nexts[i], erasing) < rank
        if count == 0:
            count, nexts[0], last[0] = 1, state, True
        for roll in range(FACES):
            if <char*>(out.states + end + graph.count + 1) > arena.end:
                return TOO_LARGE
            stamp += 1
            for i in range(count):
                if roll == 0 or last[i]:
                    end = add_outcome(out, end, nexts[i], stamps, stamp)
                    continue
                source = out.starts + FACES * rank_of(graph, nexts[i], erasing) + roll - 1
                for at in range(source[0], source[1]):
                    end = add_outcome(out, end, out.states[at], stamps, stamp)
            out.starts[FACES * rank + roll + 1] = end
        if spend(meter, STATE_WORK + (end - out.starts[FACES * rank]) // 2):
            return UNFINISHED
    arena.next = <char*>(out.states + end)
    return READY


cdef inline uint32_t add_outcome(
    Outcomes* out, uint32_t end, uint16_t state, uint32_t* stamps, uint32_t stamp
) noexcept nogil:
    """Returns the new end, which is the old one if the state already has this stamp."""
    out.states[end] = state
    end += stamps[state] != stamp
    stamps[state] = stamp
    return end
