# Types, constants and small inline helpers that every compiled module shares.

from libc.math cimport exp, floor
from libc.stdint cimport int16_t, int32_t, uint64_t
from libc.string cimport memcpy

cdef extern from "platform.h" nogil:
    int popcount "nf_popcount"(uint64_t bits)
    int lowest "nf_lowest"(uint64_t bits)  # bits is not 0
    int nth_bit "nf_nth_bit"(uint64_t bits, int n)
    uint64_t high_product "nf_high_product"(uint64_t a, uint64_t b)
    uint64_t fetch_add "nf_fetch_add"(uint64_t* to, uint64_t n)
    uint64_t atomic_load "nf_load"(const uint64_t* source)
    void atomic_store "nf_store"(uint64_t* to, uint64_t value)
    bint compare_and_swap "nf_compare_and_swap"(uint64_t* to, uint64_t expected, uint64_t value)
    # Those above order nothing. What a thread wrote before this store, one that loads the value sees too.
    void store_release "nf_store_release"(uint64_t* to, uint64_t value)
    uint64_t load_acquire "nf_load_acquire"(const uint64_t* source)
    void yield_thread "nf_yield"()
    void prefer_huge_pages "nf_prefer_huge_pages"(void* start, size_t size)
    bint load_flag "nf_load_flag"(const unsigned char* source)
    void prefetch "nf_prefetch"(const void* address)
    double now "nf_now"()  # seconds

# Every value is a cell of the largest board, so none stands for "no move".
ctypedef uint64_t move_t

cdef enum:
    PLAYING = -1  # a result is PLAYING, the winning team, or DRAW
    DRAW = 4
    MAX_TEAMS = 4
    MAX_PLY = 256  # no search goes deeper
    WIDTH = 255  # no search tries more moves in one position, except the solver
    CACHE_LINE = 64
    CP_SCALE = 200  # expected score = logistic(centipawns / CP_SCALE)
    MAX_EVALUATION = 10000  # an evaluation lies within plus or minus this

cdef struct Choice:
    move_t move
    float weight  # above 0; the chance of being the best move, up to a common factor

cdef struct Choices:
    int count
    bint complete  # no move that was left out is better than all of these, so a search may prove from them
    Choice[WIDTH] items

cdef struct Tactic:  # what a game tells alpha-beta at a glance
    int plies  # to a win that `move` begins, or negative to a loss that it cannot stop; else 0
    move_t move
    bint forced  # every other move loses at once
    bint threatened  # the mover must answer a threat
    int least_plies  # otherwise, no win is quicker than this
    bint can_attack  # `win_by_threats` is worth asking

cdef enum MoveKind:  # what alpha-beta extends
    QUIET
    FORCING  # it leaves one reply, as a check may
    EVASION  # it answers a threat
    THREAT


cdef inline void* aligned(void* memory, size_t alignment) noexcept nogil:
    """The first multiple of it from there on."""
    return <char*>memory + -<size_t>memory % alignment


cdef inline int16_t rounded(double value) noexcept nogil:
    """To the nearest that a weight can be."""
    return <int16_t>floor(max(-32767.0, min(value, 32767.0)) + 0.5) if value == value else 0


cdef inline int log2_fixed(float value) noexcept nogil:
    """log2 in 256ths, by straight lines between powers of two."""
    cdef int32_t bits
    memcpy(&bits, &value, sizeof(bits))
    return (bits >> 15) - 127 * 256


cdef inline int exp2_fixed(int power) noexcept nogil:
    """The inverse of `log2_fixed`, in 256ths too, for powers from -8 to 8."""
    return (256 + (power & 255)) << 8 + (power >> 8) >> 8


cdef inline uint64_t mix(uint64_t value) noexcept nogil:
    """A bijection in which every bit of the input reaches every bit of the output (SplitMix64's)."""
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL
    return value ^ (value >> 31)


cdef inline uint64_t random_bits(uint64_t* rng) noexcept nogil:
    rng[0] += 0x9E3779B97F4A7C15ULL
    return mix(rng[0])


cdef inline uint64_t random_below(uint64_t* rng, uint64_t bound) noexcept nogil:
    return high_product(random_bits(rng), bound)


cdef inline double random_share(uint64_t* rng) noexcept nogil:
    """Above 0 and below 1."""
    return (random_bits(rng) >> 11 | 1) * 2.0 ** -53


cdef inline float fast_exp(float x) noexcept nogil:
    """To a part in 5,000, for x up to 0. Below -40 it stays as it is there."""
    cdef float power = max(x, <float>-40) * <float>1.44269504 + <float>127
    cdef int32_t bits = <int32_t>power
    cdef float rest = power - bits
    bits <<= 23
    memcpy(&power, &bits, sizeof(power))
    return power * (<float>1 + rest * (<float>0.695556 + rest * (<float>0.226308 + rest * <float>0.078136)))


cdef inline double expected_score(double centipawns) noexcept nogil:
    return 1.0 / (1.0 + exp(-centipawns / <double>CP_SCALE))


cdef inline double score_of(int result, int team, int teams) noexcept nogil:
    """What a finished game is worth to a team."""
    return 1.0 / teams if result == DRAW else <double>(result == team)


cdef inline void sort_choices(Choice* items, int count) noexcept nogil:
    """Heaviest first; equals keep their order."""
    cdef Choice item
    cdef int i, j
    for i in range(1, count):
        item = items[i]
        j = i
        while j > 0 and items[j - 1].weight < item.weight:
            items[j] = items[j - 1]
            j -= 1
        items[j] = item
