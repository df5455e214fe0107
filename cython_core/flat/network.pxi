# The evaluation and the move ordering: one network, of which docs/networks.md has a picture.
#
# A cell's features are the sum of one row for each team's code in each direction, clipped. On a plane they are mixed,
# and spread over the cell's neighbours by a depthwise convolution. The sums of both over the board feed two hidden
# layers. Those give the mover's score, and also weights by which each cell's own numbers rank its move.
# The first half of every vector is x's and the second o's, so one set of weights serves both teams.
#
# Needs nothing.

cdef enum:
    HALF = 16
    FEATURES = 2 * HALF
    HIDDEN = 32
    MAX_FEATURE = 511
    MAX_SPREAD = 2047
    MIX_SHIFT = 8
    ROWS = 496  # one for each unordered pair of half codes that see four cells
    RANK_SHIFT = 12
    NAT = 64  # a move's rank is the logarithm of its odds, in these units
    MAX_SCORE = 6000

cdef struct Features:
    int16_t[FEATURES] of

cdef struct Hidden:
    float[HIDDEN] of

cdef struct Weights:  # as stored, and as x sees them; counting windows needs no more
    Features[ROWS] rows
    Features bias
    float[FEATURES][HIDDEN] to_hidden
    Hidden hidden_bias, to_score
    float[HIDDEN][FEATURES] to_rank
    float[FEATURES] rank_bias

cdef struct Convolution:  # the same for both teams
    int16_t[2][HALF * HALF] mixes  # of the halves' sum and of their difference, as `layer_by_pairs` wants them
    Features[3] kernels  # for the cell itself, those beside it and those at its corners
    Features bias

cdef struct Head:  # what the convolution adds to the last layers
    float[FEATURES][HIDDEN] to_hidden
    float[HIDDEN][FEATURES] to_rank
    float[FEATURES] rank_bias
    Hidden x_bias  # as x_rows
    float[HIDDEN][HIDDEN] to_second
    Hidden second_bias, to_score

cdef struct DrawHead:  # on the first hidden layer
    Hidden weights
    float bias

cdef struct Stored:
    Weights weights
    Features[ROWS] x_rows  # added to x's alone, where the teams' rules differ
    Convolution convolution
    Head head
    DrawHead draws

cdef struct Network:
    Weights[2] of  # by team: o's has the halves swapped
    Convolution convolution
    Head[2] heads
    DrawHead draws
    bint has_head, convolves


cdef inline void copy_features(Features* to, Features* source) noexcept nogil:
    wide_store(to.of, wide_load(source.of))


cdef inline Shorts load_clipped(int16_t* source, int most) noexcept nogil:
    return shorts_min(shorts_max(shorts_load(source), shorts_of(0)), shorts_of(most))


cdef inline Wide clipped(Features* cell, int most) noexcept nogil:
    return wide_min(wide_max(wide_load(cell.of), wide_of(0)), wide_of(most))


cdef inline void add_to(Features* sums, Wide gain) noexcept nogil:
    wide_store(sums.of, wide_add(wide_load(sums.of), gain))


cdef inline Wide row_change(Features* rows, int old, int new) noexcept nogil:
    return wide_subtract(wide_load(rows[new].of), wide_load(rows[old].of))


cdef inline void mix_features(Convolution* weights, Features* cell, Features* out) noexcept nogil:
    """Both halves go through one matrix, each with itself first. By their sum and difference that is half the work."""
    cdef Shorts x = load_clipped(cell.of, MAX_FEATURE), o = load_clipped(cell.of + <int>HALF, MAX_FEATURE)
    cdef int16_t[HALF] both, lead, zeros
    shorts_store(zeros, shorts_of(0))
    shorts_store(both, shorts_add(x, o))
    shorts_store(lead, shorts_subtract(x, o))
    layer_by_pairs(both, HALF, weights.mixes[0], zeros, HALF, MIX_SHIFT, -32767, both)
    layer_by_pairs(lead, HALF, weights.mixes[1], zeros, HALF, MIX_SHIFT, -32767, lead)
    shorts_store(out.of, shorts_add_saturated(shorts_load(both), shorts_load(lead)))
    shorts_store(
        out.of + <int>HALF, shorts_add_saturated(shorts_load(both), shorts_subtract(shorts_of(0), shorts_load(lead)))
    )


cdef inline Wide weighed_change(Features* old, Features* new, Features* kernel) noexcept nogil:
    """Each product is rounded by itself, so that the sums depend on the position alone and not on the way to it."""
    cdef Wide weight = wide_load(kernel.of)
    return wide_subtract(wide_scale(wide_load(new.of), weight), wide_scale(wide_load(old.of), weight))


cdef inline void spread_change(
    Convolution* weights, Features* old, Features* new, Features* sums, int row
) noexcept nogil:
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


cdef inline Ints weigh(Ints total, Features* cell, int most, Features* weights) noexcept nogil:
    """Add the clipped numbers times the weights."""
    total = ints_add_products(total, load_clipped(cell.of, most), shorts_load(weights.of))
    return ints_add_products(total, load_clipped(cell.of + <int>HALF, most), shorts_load(weights.of + <int>HALF))


cdef inline int rectified_score(Hidden* layer, Hidden* to_score) noexcept nogil:
    cdef int score = 0, j  # summed as whole sixteenths, because their order then makes no difference
    for j in range(HIDDEN):
        layer.of[j] = max(layer.of[j], <float>0)
        score += <int>(layer.of[j] * to_score.of[j])
    return score


cdef inline int score_from(Network* network, int team, int32_t* pool, Hidden* hidden) noexcept nogil:
    """The mover's, and the first hidden layer on the way to it."""
    assert network.has_head or not network.convolves
    cdef Weights* weights = &network.of[team]
    cdef Head* head = &network.heads[team]
    cdef float[2 * FEATURES] inputs
    cdef Hidden second
    cdef int score, i
    for i in range(2 * FEATURES):
        inputs[i] = pool[i]
    dense(inputs, weights.to_hidden[0], weights.hidden_bias.of, hidden.of)
    if network.convolves:
        dense(inputs + <int>FEATURES, head.to_hidden[0], hidden.of, hidden.of)
    score = rectified_score(hidden, &weights.to_score)
    if network.has_head:
        dense(hidden.of, head.to_second[0], head.second_bias.of, second.of)
        score += rectified_score(&second, &head.to_score)
    return max(min(score // 16, <int>MAX_SCORE), -MAX_SCORE)


cdef inline Features rank_weights(Hidden* hidden, float* to_rank, float* bias) noexcept nogil:
    cdef float[FEATURES] total
    cdef Features rounded
    cdef int i
    dense(hidden.of, to_rank, bias, total)
    for i in range(FEATURES):
        rounded.of[i] = max(min(<int>total[i], 32767), -32767)
    return rounded


cdef void swap_halves(float* rows, float* columns, float* bias) noexcept nogil:
    """Of a matrix from features, of one to features, and of its bias."""
    cdef int i, j
    for i in range(HALF):
        bias[i], bias[HALF + i] = bias[HALF + i], bias[i]
        for j in range(HIDDEN):
            rows[32 * i + j], rows[32 * (HALF + i) + j] = rows[32 * (HALF + i) + j], rows[32 * i + j]
            columns[32 * j + i], columns[32 * j + HALF + i] = columns[32 * j + HALF + i], columns[32 * j + i]


cdef void set_up_network(Network* network, Stored* stored) noexcept nogil:
    cdef Weights* o = &network.of[1]
    cdef Head* head = &network.heads[1]
    cdef int i, j
    network.of[0] = network.of[1] = stored.weights
    network.heads[0] = network.heads[1] = stored.head
    network.convolution, network.draws = stored.convolution, stored.draws
    for j in range(ROWS):
        for i in range(FEATURES):
            network.of[0].rows[j].of[i] += stored.x_rows[j].of[i]
            o.rows[j].of[i] = stored.weights.rows[j].of[i ^ HALF]
    for j in range(HIDDEN):
        network.of[0].hidden_bias.of[j] += stored.head.x_bias.of[j]
    swap_halves(o.to_hidden[0], o.to_rank[0], o.rank_bias)
    swap_halves(head.to_hidden[0], head.to_rank[0], head.rank_bias)
