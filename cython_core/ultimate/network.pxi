# The network's weights, as ninefold/training/ultimate/model.py writes them and docs/networks.md describes them.
#
# The first layer has a row for every pattern in every slot: the nine blocks, then the block that the mover is sent
# to. The file holds a short code for each pattern and a projection for each slot; the rows are their products.
# A network of NARROW lanes is stored as one of FIRST whose other lanes feed nothing, and those are never worked out.
#
# Needs board.pxi, tables.pxi.

cdef enum:
    SLOTS = 10
    CODE = 32
    FIRST = 128
    NARROW = 64
    SECOND = 16
    THIRD = 32
    HINTS = 16  # for moves in a block with this pattern, by cell; [9] for moves that send the other team to it
    CODE_SHIFT = 12
    HUGE_PAGE = 1 << 21

cdef bytes MAGIC = b"ninefold-net 1\n\0"

cdef struct Weights:  # the file holds the magic, this, the codes, and from version 2 on Heads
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

cdef struct Heads:
    float[THIRD] to_draw
    float draw_bias
    int32_t volatility_bias
    int16_t[THIRD] to_volatility

cdef struct Net:
    Weights* weights  # the layers' are laid out by pairs
    int width
    int8_t* rows  # [pattern][slot][width]
    int8_t* hints  # [pattern][HINTS]
    Heads* heads

cdef struct Accumulator:
    int16_t[FIRST] sums  # the rows of these patterns and threats, as one team sees them
    uint16_t[9] patterns
    int threats
    char[40] padding  # to a cache line

cdef struct Accumulators:  # a cache: `activate` brings it up to date, and so moves need not
    Accumulator[2] of_team
    int16_t[FIRST] active  # the first layer's output
    Net net
    int16_t[THIRD] third  # the last one's, as `evaluate` has left it
    uint64_t position  # that `active` belongs to


cdef inline int8_t* row_of(int8_t* rows, int width, int slot, int pattern) noexcept nogil:
    return rows + (pattern * SLOTS + slot) * width


cdef void lay_by_pairs(int16_t* weights, int stride, int inputs, int outputs) noexcept nogil:
    """From a row of `stride` for each output to the order that the layers take."""
    cdef int16_t[SECOND * FIRST] rows
    cdef int i, j
    assert outputs * stride <= SECOND * FIRST and inputs <= stride
    memcpy(rows, weights, outputs * stride * sizeof(int16_t))
    for j in range(outputs):
        for i in range(inputs):
            weights[(i // 2 * outputs + j) * 2 + i % 2] = rows[j * stride + i]


cdef inline void project(int16_t* code, int16_t* weights, int32_t* biases, int count, int8_t* out) noexcept nogil:
    cdef int16_t[CODE] wide
    cdef int i
    layer_with_biases(code, CODE, weights, biases, count, CODE_SHIFT, -127, wide)
    for i in range(count):
        out[i] = min(wide[i], 127)


cdef int width_of(Weights* w) noexcept nogil:
    cdef int lane, i
    for lane in range(NARROW, FIRST):
        for i in range(81):
            if w.policy[i][lane] or i < SECOND and w.second[i][lane]:
                return FIRST
    return NARROW


cdef void bake(Net* net, const int8_t* codes) noexcept nogil:
    assert <size_t>net.rows % CACHE_LINE == 0
    cdef Weights* w = net.weights
    cdef int16_t[CODE] code
    cdef int pattern, slot, i
    cdef int8_t* row
    lay_by_pairs(w.second[0], FIRST, net.width, SECOND)
    lay_by_pairs(w.third[0], SECOND, SECOND, THIRD)
    lay_by_pairs(w.hint_projection[0], CODE, CODE, HINTS)
    for slot in range(SLOTS):
        for i in range(0, FIRST, 32):
            lay_by_pairs(w.projections[slot][i], CODE, CODE, 32)
    for pattern in range(PATTERNS):
        for i in range(CODE):
            code[i] = codes[pattern * CODE + i]
        for slot in range(SLOTS):
            row = row_of(net.rows, net.width, slot, pattern)
            for i in range(0, net.width, 32):
                project(code, w.projections[slot][i], w.projection_biases[slot] + i, 32, row + i)
        project(code, w.hint_projection[0], w.hint_biases, HINTS, net.hints + pattern * HINTS)


cdef class Network:
    """A network ready to use, from the bytes of its file."""

    cdef Net net
    cdef Heads heads
    cdef char* memory

    def __cinit__(self, bytes data not None):
        cdef size_t end = len(MAGIC) + sizeof(Weights) + PATTERNS * CODE
        if not data.startswith(MAGIC) or <size_t>len(data) not in (end, end + sizeof(Heads)):
            raise ValueError("not a network for this version of Ninefold")
        cdef const char* body = <const char*>data + len(MAGIC)
        cdef size_t size = (sizeof(Weights) + PATTERNS * (SLOTS * FIRST + HINTS) | HUGE_PAGE - 1) + 1
        self.memory = <char*>malloc(size + HUGE_PAGE)
        if self.memory == NULL:
            raise MemoryError
        cdef Net* net = &self.net
        net.weights = <Weights*>aligned(self.memory, HUGE_PAGE)
        prefer_huge_pages(net.weights, size)  # rows are read all over the table, and it also fills faster
        memcpy(net.weights, body, sizeof(Weights))
        net.heads = <Heads*>memcpy(&self.heads, <const char*>data + end, len(data) - end)
        net.width = width_of(net.weights)
        net.rows = <int8_t*>(net.weights + 1)
        net.hints = row_of(net.rows, net.width, 0, PATTERNS)
        bake(net, <const int8_t*>(body + sizeof(Weights)))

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
            for i in range(net.width):
                accumulator.sums[i] += row_of(net.rows, net.width, block, DRAWN ^ team)[i]
