# The evaluation and the move ordering: one network, of which docs/networks.md has a picture.
#
# A cell's features are the sum of one row for its view in each direction, clipped. On a plane they are mixed, and
# spread over the cell's neighbours by a depthwise convolution; and both are summed by region, and mixed again. The
# sums of all three over the board feed two hidden layers. Those give the mover's score, and also weights by which each
# cell's own numbers rank its move.
# The first half of every vector is x's and the second o's, so one set of weights serves both teams.
#
# Needs plane.pxi.

cdef enum:
    HALF = 16
    FEATURES = 2 * HALF
    HIDDEN = 32
    BANKS = 2
    MAX_FEATURE = 511
    MAX_SPREAD = 2047
    MIX_SHIFT = 8
    FEATURE_SHARE_SHIFT = 1  # these two leave a cell's share of its region's sums 8 bits
    SPREAD_SHARE_SHIFT = 3
    REGION_MIX_SHIFT = 12
    MAX_REGION = 1023
    PATTERNS = 496
    LINE_KINDS = 3
    GENERATOR_WIDTH = 2 * HIDDEN
    RANK_SHIFT = 12
    NAT = 64  # a move's rank is the logarithm of its odds, in these units
    MAX_SCORE = 6000

cdef struct Features:
    int16_t[FEATURES] of

cdef struct Hidden:
    float[HIDDEN] of

cdef struct Mix:  # a layer that both teams' halves go through, each with itself first
    int16_t[2][HALF * HALF] of  # for the halves' sum and for their difference, by pairs: that is half the work

cdef struct Convolution:
    Mix mix
    Features[3] kernels  # for the cell itself, those beside it and those at its corners
    Features bias

cdef struct Regional:
    Mix[2] mixes  # of the features' sums, and of the convolution's
    Features bias

cdef struct Bank:  # HIDDEN units of the first hidden layer. Here the mover's half of the features comes first.
    Hidden bias, to_score
    float[HIDDEN][HIDDEN] to_second
    float[2][HIDDEN][FEATURES] to_rank  # for a cell's features, and its convolution
    float[3][FEATURES][HIDDEN] from_pools  # the sums of the features, the convolution and the regions
    Hidden to_draw

cdef struct Layers:  # all after the codebook
    Features bias
    Convolution convolution
    float[2][FEATURES] rank_bias
    Hidden x_bias  # as x_rows, for the first bank
    Hidden second_bias, second_to_score
    Bank[BANKS] banks
    Regional regional
    float draw_bias
    Hidden[BANKS] to_volatility
    int32_t volatility_bias

cdef struct Generator:  # see codebook.pxi
    Features[LINE_KINDS - 1][PATTERNS] kind_rows  # added on a line that is not straight
    float[PATTERNS][GENERATOR_WIDTH] own, other
    float[3][LINE_KINDS][GENERATOR_WIDTH] settings  # where the teams' rules are the same; and in Renju for x, and for o
    float[GENERATOR_WIDTH][FEATURES] to_row
    int32_t by_windows

cdef struct Stored:
    Features[PATTERNS] rows
    Features[PATTERNS] x_rows  # added to x's alone, where the teams' rules differ
    Layers layers
    Generator generator

cdef struct Network:
    Layers layers
    bint convolves
    void* memory  # holds the next two
    Features* rows  # the codebook
    uint16_t* first_rows  # by view


cdef inline void copy_features(Features* to, Features* source) noexcept nogil:
    wide_store(to.of, wide_load(source.of))


cdef inline Shorts load_clipped(int16_t* source, int most) noexcept nogil:
    return shorts_min(shorts_max(shorts_load(source), shorts_of(0)), shorts_of(most))


cdef inline Wide clip(Wide values, int most) noexcept nogil:
    return wide_min(wide_max(values, wide_of(0)), wide_of(most))


cdef inline Wide clipped(Features* cell, int most) noexcept nogil:
    return clip(wide_load(cell.of), most)


cdef inline void add_to(Features* sums, Wide gain) noexcept nogil:
    wide_store(sums.of, wide_add(wide_load(sums.of), gain))


cdef inline void store_sum_and_lead(Features* to, Shorts x, Shorts o) noexcept nogil:
    shorts_store(to.of, shorts_add(x, o))
    shorts_store(to.of + <int>HALF, shorts_subtract(x, o))


cdef inline Wide mixed(Mix* mix, Features* sum_and_lead, int shift) noexcept nogil:
    cdef Shorts both = small_layer(sum_and_lead.of, mix.of[0], shift)
    cdef Shorts lead = small_layer(sum_and_lead.of + <int>HALF, mix.of[1], shift)
    return wide_join(shorts_add_saturated(both, lead), shorts_add_saturated(both, shorts_subtract(shorts_of(0), lead)))


cdef inline Wide weighed_change(Wide old, Wide new, Features* kernel) noexcept nogil:
    """Each product is rounded by itself, so that the sums depend on the position alone and not on the way to it."""
    cdef Wide weight = wide_load(kernel.of)
    return wide_subtract(wide_scale(new, weight), wide_scale(old, weight))


cdef inline void spread_change(Convolution* weights, Wide old, Wide new, Features* sums, int row) noexcept nogil:
    """Replace a cell's mix in its own sums and its neighbours'."""
    cdef Wide own = weighed_change(old, new, weights.kernels), side = weighed_change(old, new, weights.kernels + 1)
    cdef Wide corner = weighed_change(old, new, weights.kernels + 2)
    add_to(sums - row - 1, corner)
    add_to(sums - row, side)
    add_to(sums - row + 1, corner)
    add_to(sums - 1, side)
    add_to(sums, own)
    add_to(sums + 1, side)
    add_to(sums + row - 1, corner)
    add_to(sums + row, side)
    add_to(sums + row + 1, corner)


cdef inline void pool_regions(Regional* weights, Features* regions, int count, int32_t* out) noexcept nogil:
    """The sum of what they make of their cells, less what empty ones would. `regions` has the sums of the features,
    and then as many of the convolution."""
    cdef Features[2 * MAX_REGIONS] inputs
    cdef Wide total = wide_of(0), bias = wide_load(weights.bias.of), value
    cdef int i
    for i in range(2 * count):
        store_sum_and_lead(inputs + i, shorts_load(regions[i].of), shorts_load(regions[i].of + <int>HALF))
    for i in range(count):
        value = wide_add_saturated(mixed(weights.mixes, inputs + i, REGION_MIX_SHIFT), bias)
        value = wide_add_saturated(mixed(weights.mixes + 1, inputs + count + i, REGION_MIX_SHIFT), value)
        total = wide_add(total, wide_subtract(clip(value, MAX_REGION), clip(bias, MAX_REGION)))
    wide_store(inputs[0].of, total)
    for i in range(FEATURES):
        out[i] = inputs[0].of[i]


cdef inline int rectified_score(Hidden* layer, Hidden* to_score) noexcept nogil:
    cdef int score = 0, j  # summed as whole sixteenths, because their order then makes no difference
    for j in range(HIDDEN):
        layer.of[j] = max(layer.of[j], <float>0)
        score += <int>(layer.of[j] * to_score.of[j])
    return score


cdef inline int score_from(Layers* layers, int team, int32_t* pools, int pool_count, Hidden* hidden) noexcept nogil:
    """The mover's, and the first hidden layer on the way to it."""
    cdef float[3][FEATURES] inputs
    cdef Hidden second = layers.second_bias
    cdef int score = 0, pool, bank, i
    for pool in range(pool_count):
        for i in range(HALF):
            inputs[pool][i] = pools[pool * FEATURES + team * HALF + i]
            inputs[pool][HALF + i] = pools[pool * FEATURES + (1 - team) * HALF + i]
    for bank in range(BANKS):
        hidden[bank] = layers.banks[bank].bias
    for i in range(HIDDEN if team == 0 else 0):
        hidden.of[i] += layers.x_bias.of[i]
    for pool in range(pool_count):
        for bank in range(BANKS):
            dense(inputs[pool], layers.banks[bank].from_pools[pool][0], hidden[bank].of, hidden[bank].of)
    for bank in range(BANKS):
        score += rectified_score(hidden + bank, &layers.banks[bank].to_score)
        dense(hidden[bank].of, layers.banks[bank].to_second[0], second.of, second.of)
    score += rectified_score(&second, &layers.second_to_score)
    return max(min(score // 16, <int>MAX_SCORE), -MAX_SCORE)


cdef inline Wide rank_weights(Layers* layers, int team, int part, Hidden* hidden) noexcept nogil:
    """For a cell's features, or its convolution; with x's half first."""
    cdef float[FEATURES] total
    cdef Features whole
    cdef int bank, i
    memcpy(total, layers.rank_bias[part], sizeof(total))
    for bank in range(BANKS):
        dense(hidden[bank].of, layers.banks[bank].to_rank[part][0], total, total)
    for i in range(FEATURES):
        whole.of[i] = max(min(<int>total[i], 32767), -32767)
    return wide_join(shorts_load(whole.of + team * HALF), shorts_load(whole.of + (1 - team) * HALF))
