# The dice games' evaluation: a small network over a few rows, which the game picks for a position out of its ROWS.
# ninefold/training/dice/model.py trains it and writes its file.
#
# Needs from the game `INPUTS`, `ROWS`.

cdef enum:
    FIRST = 64
    SECOND = 32
    WEIGHT_ONE = 2048  # the file holds the magic, then the struct Net as 16-bit numbers in these fractions

cdef bytes MAGIC = b"ninefold-dice 1\n"

cdef struct Net:
    float[ROWS][FIRST] rows
    float[FIRST][SECOND] second
    float[SECOND] second_bias, value


cdef double forward(const Net* net, const uint16_t* rows) noexcept nogil:
    """The log odds of the mover's score. Each sum runs in a fixed order, so all builds round alike."""
    cdef float[FIRST] first
    cdef float[SECOND] second
    cdef float[8] lanes
    cdef float active
    cdef int i, j
    for j in range(FIRST):
        first[j] = net.rows[rows[0]][j]
    for i in range(1, INPUTS):
        for j in range(FIRST):
            assert rows[i] < ROWS
            first[j] += net.rows[rows[i]][j]
    for j in range(FIRST):
        first[j] = max(first[j], <float>0)
    for j in range(SECOND):
        second[j] = net.second_bias[j]
    for i in range(FIRST):
        active = first[i]
        for j in range(SECOND):
            second[j] += active * net.second[i][j]
    for j in range(SECOND):
        second[j] = max(second[j], <float>0) * net.value[j]
    for j in range(8):
        lanes[j] = second[j] + second[j + 8] + second[j + 16] + second[j + 24]
    return (lanes[0] + lanes[4]) + (lanes[1] + lanes[5]) + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]))


cdef class Network:
    """A network ready to use, from the bytes of its file."""

    cdef Net net

    def __cinit__(self, bytes data not None):
        cdef size_t count = sizeof(Net) // sizeof(float), i
        if not data.startswith(MAGIC) or <size_t>len(data) != len(MAGIC) + count * sizeof(int16_t):
            raise ValueError("not a network for this version of Ninefold")
        cdef const int16_t* numbers = <const int16_t*>(<const char*>data + len(MAGIC))
        for i in range(count):
            (<float*>&self.net)[i] = numbers[i] / <float>WEIGHT_ONE


@cache
def shipped_network(game, rules):
    return Network(shipped(f"{game}-{rules}").packed)


NETWORK_ROWS = ROWS
