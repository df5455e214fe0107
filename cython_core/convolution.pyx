"""The flat network's convolution with its clipping and pooling, forwards and backwards, for fitting on a processor.

PyTorch makes a pass through memory for each of those steps. Here a board stays in the cache, eight channels at a time.
ninefold/training/flat/convolution.py says what is computed, and does it in PyTorch on other devices.
"""

from libc.stdint cimport int32_t
from libc.string cimport memset

from cython_core.buffer cimport Buffer
from cython_core.simd cimport *  # no-cython-lint

cdef enum:
    LANES = 8
    MAX_SIDE = 25
    PADDED = (MAX_SIDE + 2) * (MAX_SIDE + 2)
    MAX_REGIONS = MAX_SIDE * MAX_SIDE
    RINGS = 3  # the cell itself, those beside it and those at its corners

cdef float STEEP = 1e9


cdef inline void ring_sums(Floats* at, int row, Floats* out) noexcept nogil:
    out[0] = at[0]
    out[1] = floats_add(floats_add((at - 1)[0], at[1]), floats_add((at - row)[0], at[row]))
    out[2] = floats_add(floats_add((at - row - 1)[0], (at - row + 1)[0]), floats_add(at[row - 1], at[row + 1]))


cdef inline Floats weighed(Floats* rings, Floats* kernels, Floats start) noexcept nogil:
    return floats_add(
        floats_add(start, floats_multiply(rings[0], kernels[0])),
        floats_add(floats_multiply(rings[1], kernels[1]), floats_multiply(rings[2], kernels[2])),
    )


cdef inline Floats clipped(Floats x, Floats most) noexcept nogil:
    return floats_min(floats_max(x, floats_of(0)), most)


cdef inline void add_to(float* sums, Floats more) noexcept nogil:
    floats_store(sums, floats_add(floats_load(sums), more))


cdef class Convolution:
    """For one batch. The arrays are of 32 bits: `boards` has a row of `mixed` for each cell of each board, `regions`
    the region of each place, and `picks` cells of `boards`, in order. `weights` has the rings' kernels and the bias."""

    cdef list memory
    cdef int32_t* boards
    cdef int32_t* regions
    cdef int32_t* picks
    cdef float* mixed
    cdef float* weights
    cdef int side, channels, region_count
    cdef size_t count, rows, pick_count
    cdef float most

    def __init__(self, boards, regions, picks, mixed, weights, float most):
        self.memory, self.most = [], most
        self.count, self.side, self.pick_count = len(boards), len(regions), len(picks)
        self.rows, self.channels, self.region_count = len(mixed), mixed.shape[1], regions.max() + 1
        if not (
            self.side <= MAX_SIDE and self.channels % LANES == 0 and boards.min() >= 0 and boards.max() < self.rows
            and regions.min() >= 0 and self.region_count <= MAX_REGIONS
        ):
            raise ValueError("the arrays do not fit together")
        self.boards = <int32_t*>self.items(boards, self.count * self.side * self.side)
        self.regions = <int32_t*>self.items(regions, self.side * self.side)
        self.picks = <int32_t*>self.items(picks, self.pick_count)
        self.mixed = <float*>self.items(mixed, self.rows * self.channels)
        self.weights = <float*>self.items(weights, (RINGS + 1) * self.channels)

    cdef void* items(self, array, size_t count) except? NULL:
        cdef Buffer buffer = Buffer(array)
        if buffer.size != 4 * count:
            raise ValueError("the arrays do not fit together")
        self.memory.append(buffer)
        return buffer.start

    cdef void load(self, size_t board, int channel, Floats* plane, Floats* kernels) noexcept nogil:
        """A plane has a border of zeros."""
        cdef int32_t* cell = self.boards + board * self.side * self.side
        cdef int x, y
        for x in range(RINGS + 1):
            kernels[x] = floats_load(self.weights + x * self.channels + channel)
        for y in range(1, self.side + 1):
            for x in range(1, self.side + 1):
                plane[y * (self.side + 2) + x] = floats_load(self.mixed + <size_t>cell[0] * self.channels + channel)
                cell += 1

    cdef inline int place_of(self, size_t pick, size_t board) noexcept nogil:
        """In a plane; 0 if the pick is not on this board."""
        cdef size_t cells = self.side * self.side, cell
        cell = self.picks[pick] - board * cells if pick < self.pick_count else cells
        return (cell // self.side + 1) * (self.side + 2) + cell % self.side + 1 if cell < cells else 0

    def forward(self, pools_array, picked_array):
        """Writes the sums by board and region, and the picked cells' values."""
        cdef float* pools = <float*>self.items(pools_array, self.count * self.region_count * self.channels)
        cdef float* picked = <float*>self.items(picked_array, self.pick_count * self.channels)
        cdef Floats[PADDED] plane, values
        cdef Floats[MAX_REGIONS] sums
        cdef Floats[RINGS + 1] kernels, rings
        cdef Floats most = floats_of(self.most)
        cdef int side = self.side, channels = self.channels, channel, region, x, y, at
        cdef size_t board, first_pick = 0, pick = 0
        memset(plane, 0, sizeof(plane))
        for board in range(self.count):
            first_pick = pick
            for channel in range(0, channels, 8):
                self.load(board, channel, plane, kernels)
                memset(sums, 0, self.region_count * sizeof(Floats))
                for y in range(side):
                    for x in range(side):
                        at, region = (y + 1) * (side + 2) + x + 1, self.regions[y * side + x]
                        ring_sums(plane + at, side + 2, rings)
                        values[at] = clipped(weighed(rings, kernels, kernels[RINGS]), most)
                        sums[region] = floats_add(sums[region], values[at])
                for region in range(self.region_count):
                    floats_store(pools + (board * self.region_count + region) * channels + channel, sums[region])
                pick = first_pick
                while self.place_of(pick, board):
                    floats_store(picked + pick * channels + channel, values[self.place_of(pick, board)])
                    pick += 1

    def backward(self, pools_array, picked_array, mixed_array, weights_array):
        """From the gradients of what `forward` writes, adds up those of `mixed` and of `weights`."""
        cdef float* pools = <float*>self.items(pools_array, self.count * self.region_count * self.channels)
        cdef float* picked = <float*>self.items(picked_array, self.pick_count * self.channels)
        cdef float* to_mixed = <float*>self.items(mixed_array, self.rows * self.channels)
        cdef float* to_weights = <float*>self.items(weights_array, (RINGS + 1) * self.channels)
        cdef Floats[PADDED] plane, slopes
        cdef Floats[RINGS + 1] kernels, rings, totals
        cdef Floats most = floats_of(self.most), value, slope
        cdef float* pool
        cdef int32_t* cells
        cdef int side = self.side, channels = self.channels, channel, x, y, at, i
        cdef size_t board, first_pick = 0, pick = 0
        memset(plane, 0, sizeof(plane))
        memset(slopes, 0, sizeof(slopes))
        for board in range(self.count):
            first_pick, cells = pick, self.boards + board * side * side
            for channel in range(0, channels, 8):
                self.load(board, channel, plane, kernels)
                pool = pools + board * self.region_count * channels + channel
                for y in range(side):
                    for x in range(side):
                        slopes[(y + 1) * (side + 2) + x + 1] = floats_load(pool + self.regions[y * side + x] * channels)
                pick = first_pick
                while self.place_of(pick, board):
                    at = self.place_of(pick, board)
                    slopes[at] = floats_add(slopes[at], floats_load(picked + pick * channels + channel))
                    pick += 1
                totals[0] = totals[1] = totals[2] = totals[3] = floats_of(0)
                for y in range(1, side + 1):
                    for at in range(y * (side + 2) + 1, y * (side + 2) + side + 1):
                        ring_sums(plane + at, side + 2, rings)
                        value = weighed(rings, kernels, kernels[RINGS])
                        value = floats_multiply(floats_min(value, floats_subtract(most, value)), floats_of(STEEP))
                        slopes[at] = slope = floats_multiply(slopes[at], clipped(value, floats_of(1)))
                        for i in range(RINGS):
                            totals[i] = floats_add(totals[i], floats_multiply(slope, rings[i]))
                        totals[RINGS] = floats_add(totals[RINGS], slope)
                for i in range(RINGS + 1):
                    add_to(to_weights + i * channels + channel, totals[i])
                for y in range(side):
                    for x in range(side):
                        ring_sums(slopes + (y + 1) * (side + 2) + x + 1, side + 2, rings)
                        value = weighed(rings, kernels, floats_of(0))
                        add_to(to_mixed + <size_t>cells[y * side + x] * channels + channel, value)
