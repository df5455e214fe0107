# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""The network of cython_core/flat/network.pxi in floating point, with its gradient. The mover's half comes first."""

from libc.math cimport expf, logf
from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t
from libc.string cimport memset

cdef enum:
    HALF = 16
    FEATURES = 2 * HALF
    HIDDEN = 32
    ROWS = 496
    DIRECTIONS = 4
    MAX_CELLS = 625

cdef struct Features:
    float[FEATURES] of

cdef struct Weights:  # model.LAYOUT
    Features[2][ROWS] rows  # the mover's, then the other team's
    Features bias
    Features[HIDDEN] to_hidden
    float[HIDDEN] hidden_bias, to_score
    Features[HIDDEN] to_rank
    Features rank_bias

cdef struct Pass:
    int cells
    float ceiling
    uint16_t* rows
    Features[MAX_CELLS] features  # clipped
    float[MAX_CELLS] rank_errors


cdef inline Features plus(Features total, Features* other, float times) noexcept nogil:
    cdef int i
    for i in range(FEATURES):
        total.of[i] += other.of[i] * times
    return total


cdef inline float dot(Features* a, Features* b) noexcept nogil:
    cdef float total = 0
    cdef int i
    for i in range(FEATURES):
        total += a.of[i] * b.of[i]
    return total


cdef Features pool_cells(Weights* w, Pass* p) noexcept nogil:
    cdef Features pool, sums
    cdef int cell, i
    memset(&pool, 0, sizeof(pool))
    for cell in range(p.cells):
        sums = w.bias
        for i in range(2 * DIRECTIONS):
            sums = plus(sums, &w.rows[i & 1][p.rows[2 * DIRECTIONS * cell + i]], 1)
        for i in range(FEATURES):
            sums.of[i] = min(max(sums.of[i], <float>0), p.ceiling)
        p.features[cell] = sums
        pool = plus(pool, &sums, 1)
    return pool


cdef void blame_cells(Weights* g, Pass* p, Features pool_error, Features ranking) noexcept nogil:
    cdef Features error, bias = g.bias
    cdef Features* row
    cdef int cell, i
    for cell in range(p.cells):
        error = plus(pool_error, &ranking, p.rank_errors[cell])
        for i in range(FEATURES):
            error.of[i] *= (p.features[cell].of[i] > 0) & (p.features[cell].of[i] < p.ceiling)
        bias = plus(bias, &error, 1)
        for i in range(2 * DIRECTIONS):
            row = &g.rows[i & 1][p.rows[2 * DIRECTIONS * cell + i]]
            row[0] = plus(row[0], &error, 1)
    g.bias = bias


cdef float rank_cells(Pass* p, Features* ranking, uint8_t* sensible, int best, float weight) noexcept nogil:
    """Fill in the errors of a softmax over the sensible cells, and return its loss."""
    cdef float top = -1e30, total = 0
    cdef int cell
    for cell in range(p.cells):
        p.rank_errors[cell] = dot(ranking, &p.features[cell]) if sensible[cell] else -1e30
        top = max(top, p.rank_errors[cell])
    for cell in range(p.cells):
        p.rank_errors[cell] = expf(max(p.rank_errors[cell] - top, <float>-25)) * sensible[cell]
        total += p.rank_errors[cell]
    cdef float loss = logf(total / p.rank_errors[best])
    for cell in range(p.cells):
        p.rank_errors[cell] *= weight / total
    p.rank_errors[best] -= weight
    return loss


def add_gradient(
    float[::1] weights, float[::1] gradient, uint16_t[:, ::1] bare_rows, uint16_t[:, :, ::1] rows,
    uint8_t[:, ::1] sensible, float[::1] scores, int16_t[::1] best, int64_t[::1] batch, float ceiling,
    float pool_scale, float rank_weight,
):
    """Of the cross entropies of the score and of the best move (-1 for none), summed over the batch.

    Returns the mean squared error of the score, and the mean loss of the moves.
    """
    if weights.nbytes != sizeof(Weights) or gradient.nbytes != sizeof(Weights) or sensible.shape[1] > MAX_CELLS:
        raise ValueError("the arrays do not fit the network")
    cdef Weights* w = <Weights*>&weights[0]
    cdef Weights* g = <Weights*>&gradient[0]
    cdef Pass p
    cdef Features zero, bare_pool, bare_error, pool, pool_error, ranking, ranking_error
    cdef float[HIDDEN] hidden
    cdef float logit, score_error, error, score_loss = 0, rank_loss = 0
    cdef int ranked = 0, n, at, j
    memset(&zero, 0, sizeof(zero))
    p.cells, p.ceiling, p.rows = sensible.shape[1], ceiling, &bare_rows[0, 0]
    bare_error = zero
    bare_pool = pool_cells(w, &p)
    for n in range(batch.shape[0]):
        at = batch[n]
        p.rows = &rows[at, 0, 0]
        pool = plus(pool_cells(w, &p), &bare_pool, -1)
        pool = plus(zero, &pool, pool_scale)
        logit, ranking = 0, w.rank_bias
        for j in range(HIDDEN):
            hidden[j] = max(w.hidden_bias[j] + dot(&pool, &w.to_hidden[j]), <float>0)
            logit += hidden[j] * w.to_score[j]
            ranking = plus(ranking, &w.to_rank[j], hidden[j])
        score_error = 1 / (1 + expf(-max(logit, <float>-30))) - scores[at]
        score_loss += score_error * score_error

        ranking_error = pool_error = zero
        memset(p.rank_errors, 0, p.cells * sizeof(float))
        if best[at] >= 0:
            rank_loss += rank_cells(&p, &ranking, &sensible[at, 0], best[at], rank_weight)
            ranked += 1
            for j in range(p.cells):
                ranking_error = plus(ranking_error, &p.features[j], p.rank_errors[j])
        g.rank_bias = plus(g.rank_bias, &ranking_error, 1)
        for j in range(HIDDEN):
            if hidden[j] > 0:
                g.to_score[j] += score_error * hidden[j]
                g.to_rank[j] = plus(g.to_rank[j], &ranking_error, hidden[j])
                error = score_error * w.to_score[j] + dot(&ranking_error, &w.to_rank[j])
                g.hidden_bias[j] += error
                g.to_hidden[j] = plus(g.to_hidden[j], &pool, error)
                pool_error = plus(pool_error, &w.to_hidden[j], error * pool_scale)
        blame_cells(g, &p, pool_error, ranking)
        bare_error = plus(bare_error, &pool_error, -1)

    p.rows = &bare_rows[0, 0]
    pool_cells(w, &p)
    memset(p.rank_errors, 0, p.cells * sizeof(float))
    blame_cells(g, &p, bare_error, zero)
    return score_loss / batch.shape[0], rank_loss / max(ranked, 1)
