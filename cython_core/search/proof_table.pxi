# What the solver remembers: for a position and an attacker, the work that seems left to settle it either way.
#
# Needs nothing.

cdef enum:
    INFINITE = (1 << 28) - 1  # the work to prove what is false
    ENTRIES_PER_BUCKET = 4  # one cache line
    AGE = 64  # above every effort

cdef struct ProofNumbers:  # from the mover's side; the attacker's aim is to win, the defender's not to lose
    uint32_t phi, delta  # the work to prove that the mover succeeds, and that it fails: one 0 makes the other INFINITE

cdef struct ProofEntry:
    uint64_t check  # the position's key ^ data, so that an entry that two threads tore matches no position
    uint64_t data  # from the low end: phi 28 bits, delta 28, effort 6, the number of the solve 2; 0 if unused

cdef struct ProofTable:
    ProofEntry* items
    uint64_t buckets
    uint64_t solve  # counts them, modulo 4. An earlier one's entries still hold, but are the first to be replaced.


cdef inline ProofEntry* bucket_of(ProofTable* table, uint64_t position) noexcept nogil:
    return table.items + ENTRIES_PER_BUCKET * high_product(position, table.buckets)


cdef inline bint is_settled(ProofNumbers numbers) noexcept nogil:
    return numbers.phi == 0 or numbers.delta == 0


cdef inline ProofNumbers numbers_in(uint64_t data) noexcept nogil:
    return ProofNumbers(data & INFINITE, data >> 28 & INFINITE)


cdef inline uint64_t effort_in(uint64_t data) noexcept nogil:
    return data >> 56 & (AGE - 1)


cdef inline uint64_t data_of(ProofTable* table, uint64_t position) noexcept nogil:
    cdef ProofEntry* bucket = bucket_of(table, position)
    cdef uint64_t data
    cdef int i
    for i in range(ENTRIES_PER_BUCKET):
        data = atomic_load(&bucket[i].data)
        if atomic_load(&bucket[i].check) ^ data == position:
            return data
    return 0


cdef inline bint proof_probe(ProofTable* table, uint64_t position, ProofNumbers* out) noexcept nogil:
    cdef uint64_t data = data_of(table, position)
    if data:
        out[0] = numbers_in(data)
    return data != 0


cdef inline void proof_store(ProofTable* table, uint64_t position, ProofNumbers numbers, uint64_t nodes) noexcept nogil:
    """It replaces the bucket's entry that took least effort, which is the logarithm of the nodes spent."""
    assert max(numbers.phi, numbers.delta) <= INFINITE and (numbers.phi or numbers.delta)
    cdef ProofEntry* bucket = bucket_of(table, position)
    cdef ProofEntry* place = bucket
    cdef uint64_t effort = 1, least = 2 * AGE, worth, data
    cdef int i
    while nodes >> effort:
        effort += 1
    for i in range(ENTRIES_PER_BUCKET):
        data = atomic_load(&bucket[i].data)
        worth = effort_in(data)
        if data and atomic_load(&bucket[i].check) ^ data == position:
            place, effort = bucket + i, max(effort, worth)
            if is_settled(numbers_in(data)):
                numbers = numbers_in(data)
            break
        worth += AGE * (worth != 0 and data >> 62 == table.solve)
        if worth < least:
            place, least = bucket + i, worth
    data = numbers.phi | <uint64_t>numbers.delta << 28 | effort << 56 | table.solve << 62
    atomic_store(&place.check, position ^ data)
    atomic_store(&place.data, data)
