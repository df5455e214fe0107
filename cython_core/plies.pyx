"""A game's plies as the bytes that a corpus keeps; docs/corpus.md has the layout."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from cython_core.base cimport MAX_TEAMS
from cython_core.buffer cimport Buffer
from cython_core.ply cimport MAX_RANKED, Ply

cdef enum:  # in a ply's first byte, above the number of ranked moves
    SEARCHED = 1 << 5
    EXPLORED = 1 << 6
    PLAYED_BEST = 1 << 7

cdef enum:
    CERTAIN = 65535
    MOST_BYTES = 1 + 3 + 2 * MAX_TEAMS + 4 * MAX_RANKED  # of one ply

cdef struct Reader:
    const uint8_t* at
    const uint8_t* end
    bint overran


cdef inline uint8_t* put_varint(uint8_t* out, uint32_t number) noexcept nogil:
    while number > 127:
        out[0], number = number | 128, number >> 7
        out += 1
    out[0] = number
    return out + 1


cdef inline uint32_t get_byte(Reader* reader) noexcept nogil:
    if reader.at == reader.end:
        reader.overran = True
        return 0
    reader.at += 1
    return (reader.at - 1)[0]


cdef inline uint32_t get_varint(Reader* reader) noexcept nogil:
    cdef uint32_t number = 0, byte
    cdef int shift
    for shift in range(0, 21, 7):
        byte = get_byte(reader)
        number |= (byte & 127) << shift
        if byte < 128:
            break
    return number


cdef inline uint32_t fixed_point(float value) noexcept nogil:
    """Only a proven value becomes 0 or CERTAIN."""
    if value <= 0 or value >= 1:
        return CERTAIN * (value >= 1)
    return max(1, min(<int>(value * <float>CERTAIN + <float>0.5), CERTAIN - 1))


def encode(array, int teams):
    cdef Buffer memory = Buffer(array)
    cdef Ply* ply = <Ply*>memory.start
    cdef Ply* end = ply + memory.size // sizeof(Ply)
    cdef bytearray data = bytearray((end - ply) * MOST_BYTES)
    cdef uint8_t* out = data
    cdef uint32_t value
    cdef int offset, i
    cdef bint played_best
    while ply != end:
        assert ply.count <= MAX_RANKED and teams <= MAX_TEAMS
        played_best = ply.count and ply.ranked[0] == ply.move
        out[0] = ply.count | SEARCHED * ply.searched | EXPLORED * ply.explored | PLAYED_BEST * played_best
        out = put_varint(out + 1, ply.move)
        for i in range(teams - 1 if ply.searched else 0):
            value = fixed_point(ply.values[i])
            out[0], out[1] = value, value >> 8
            out += 2
        for i in range(played_best, ply.count):
            offset = ply.ranked[i] - ply.move
            out = put_varint(out, 2 * offset if offset >= 0 else -2 * offset - 1)
            out[0] = ply.gaps[i]
            out += i > 0
        ply += 1
    return bytes(data[:out - <uint8_t*>data])


def decode(bytes data not None, int teams, array):
    """Fill the array, which has as many plies as the data."""
    cdef Buffer memory = Buffer(array)
    cdef Ply* ply = <Ply*>memset(memory.start, 0, memory.size)
    cdef Ply* end = ply + memory.size // sizeof(Ply)
    cdef Reader reader = Reader(data, <const uint8_t*>data + len(data), not 2 <= teams <= MAX_TEAMS)
    cdef uint32_t tag, number
    cdef int rest, i
    while ply != end and not reader.overran:
        tag = get_byte(&reader)
        ply.count = min(tag % SEARCHED, <uint32_t>MAX_RANKED)
        ply.searched, ply.explored = tag & SEARCHED != 0, tag & EXPLORED != 0
        ply.move = ply.ranked[0] = get_varint(&reader)
        rest = CERTAIN * ply.searched
        for i in range(teams - 1 if ply.searched else 0):
            number = get_byte(&reader)
            number |= get_byte(&reader) << 8
            ply.values[i] = number / <float>CERTAIN
            rest -= number
        ply.values[teams - 1] = max(rest, 0) / <float>CERTAIN
        for i in range(tag & PLAYED_BEST != 0, ply.count):
            number = get_varint(&reader)
            ply.ranked[i] = ply.move + (~(number >> 1) if number & 1 else number >> 1)
            ply.gaps[i] = get_byte(&reader) if i else 0
        ply += 1
    if reader.overran or reader.at != reader.end:
        raise ValueError("the plies are damaged")


def look_back(array, float hindsight):
    """Blend into each searched ply's values those of the later ones in its game, as TD(lambda) does. Nothing is carried
    back over a move that was made at random, nor into a value that is proven."""
    cdef Buffer memory = Buffer(array)
    cdef Ply* plies = <Ply*>memory.start
    cdef Ply* later = NULL
    cdef Ply* ply
    cdef int at, team
    for at in range(<int>(memory.size // sizeof(Ply)) - 1, -1, -1):
        ply = plies + at
        if ply.explored:
            later = NULL
        if not ply.searched:
            continue
        if later != NULL and max(ply.values[0], ply.values[1], ply.values[2], ply.values[3]) < 1:
            for team in range(MAX_TEAMS):
                ply.values[team] += hindsight * (later.values[team] - ply.values[team])
        later = ply
