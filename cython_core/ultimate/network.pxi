# The network's weights, as ninefold/training/ultimate/model.py writes them and docs/networks.md describes them.
#
# The first layer has a row for every pattern in every slot: the nine blocks, then the block that the mover is sent
# to. The file holds a short code for each pattern and a projection for each slot; the rows are their products.
#
# Needs board.pxi, tables.pxi.

cdef enum:
    SLOTS = 10
    CODE = 32
    FIRST = 128
    SECOND = 16
    THIRD = 32
    HINTS = 16  # for moves in a block with this pattern, by cell; [9] for moves that send the other team to it
    CODE_SHIFT = 12
    CACHE_LINE = 64
    HUGE_PAGE = 1 << 21

cdef bytes MAGIC = b"ninefold-net 1\n\0"

cdef struct Weights:  # the file holds the magic, this, and the codes
    int16_t[SLOTS][FIRST][CODE] projections
    int32_t[SLOTS][FIRST] projection_biases
    int16_t[HINTS][CODE] hint_projection
    int32_t[HINTS] hint_biases
    int16_t[FREE + 1][FIRST] targets
    int16_t[18][FIRST] threats  # an open block that would make a line: nine for the mover, nine for the other team
    int16_t[SECOND][FIRST] second
    int32_t[SECOND] second_biases
    int16_t[THIRD][SECOND] third
    int32_t[THIRD] third_biases
    int16_t[THIRD] value
    int16_t[81][FIRST] policy
    int32_t[81] policy_biases
    int32_t[15] value_bias  # and padding

cdef struct Net:
    Weights* weights
    int8_t* rows  # [pattern][slot][FIRST]
    int8_t* hints  # [pattern][HINTS]

cdef struct Accumulator:
    int16_t[FIRST] sums  # the rows of these patterns and threats, as one team sees them
    uint16_t[9] patterns
    int threats

cdef struct Accumulators:  # a cache: `activate` brings it up to date, and so moves need not
    Net net
    Accumulator[2] of_team
    int16_t[FIRST] active  # the first layer's output
    uint64_t position  # that `active` belongs to


cdef inline int8_t* row_of(Net* net, int slot, int pattern) noexcept nogil:
    return net.rows + (pattern * SLOTS + slot) * FIRST


cdef inline void project(int16_t* code, int16_t* rows, int32_t* biases, int count, int8_t* out) noexcept nogil:
    cdef int16_t[FIRST] wide
    cdef int i
    layer_by_rows(code, CODE, rows, biases, count, CODE_SHIFT, -127, wide)
    for i in range(count):
        out[i] = min(wide[i], 127)


cdef void bake(Net* net, const int8_t* codes) noexcept nogil:
    assert <size_t>net.rows % CACHE_LINE == 0
    cdef Weights* w = net.weights
    cdef int16_t[CODE] code
    cdef int pattern, slot, i
    for pattern in range(PATTERNS):
        for i in range(CODE):
            code[i] = codes[pattern * CODE + i]
        for slot in range(SLOTS):
            project(code, w.projections[slot][0], w.projection_biases[slot], FIRST, row_of(net, slot, pattern))
        project(code, w.hint_projection[0], w.hint_biases, HINTS, net.hints + pattern * HINTS)


cdef class Network:
    """A network ready to use, from the bytes of its file."""

    cdef Net net
    cdef char* memory

    def __cinit__(self, bytes data not None):
        if not data.startswith(MAGIC) or <size_t>len(data) != len(MAGIC) + sizeof(Weights) + PATTERNS * CODE:
            raise ValueError("not a network for this version of Ninefold")
        cdef const char* body = <const char*>data + len(MAGIC)
        cdef size_t size = (sizeof(Weights) + PATTERNS * (SLOTS * FIRST + HINTS) | HUGE_PAGE - 1) + 1
        self.memory = <char*>malloc(size + HUGE_PAGE)
        if self.memory == NULL:
            raise MemoryError
        self.net.weights = <Weights*>(self.memory + -<size_t>self.memory % HUGE_PAGE)
        prefer_huge_pages(self.net.weights, size)  # rows are read all over the table, and it also fills faster
        self.net.rows = <int8_t*>(self.net.weights + 1)
        self.net.hints = row_of(&self.net, 0, PATTERNS)
        memcpy(self.net.weights, body, sizeof(Weights))
        bake(&self.net, <const int8_t*>(body + sizeof(Weights)))

    def __dealloc__(self):
        free(self.memory)


cdef void attach(Accumulators* cache, Net* net) noexcept nogil:
    """Start from the sums for a board of drawn blocks."""
    cdef Accumulator* accumulator
    cdef int team, block, i
    memset(cache, 0, sizeof(Accumulators))
    cache.net = net[0]
    for team in range(2):
        accumulator = &cache.of_team[team]
        for block in range(9):
            accumulator.patterns[block] = DRAWN
            for i in range(FIRST):
                accumulator.sums[i] += row_of(net, block, DRAWN ^ team)[i]
