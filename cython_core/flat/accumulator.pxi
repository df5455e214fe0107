# The network's sums over the board, which catch up with the journal when they are next asked for.
#
# Each catching up is a frame, and logs the vectors that it overwrites. Taking a mark back restores the frames that
# have seen it, which is cheaper than working them backwards.
#
# Needs board.pxi, network.pxi, patterns.pxi, rules.pxi.

cdef enum:
    PLANES = 3  # of vectors: the cells' features, their mixes, and the convolution's sums
    LOGGED_PER_MARK = 2 * 49 + 15 * 15  # more than a mark changes on a plane; elsewhere the journal bounds the log
    CELLS_PER_SUM = 16  # so many changes of a clipped number fit in 16 bits

cdef struct Pool:  # the sum of all cells' clipped features and then of their convolutions, less the empty board's
    int32_t[2 * FEATURES] of

cdef struct Frame:
    int absorbed, logged
    Pool pool
    int evaluated_for  # the mover that the next two are for, or -1
    int score
    Hidden hidden

cdef struct Store:  # the accumulator's arrays; passed by value, they need no reading again after each vector's store
    Features* vectors
    Features* log
    uint16_t* logged_at

cdef struct Accumulator:
    Frame now  # `absorbed` counts the journal's changes that it has seen
    int depth
    Frame* frames  # what `now` was before each
    Features* vectors  # by plane and cell; in the last plane a cell lies at `padded`
    Features* log
    uint16_t* logged_at  # each entry's place in `vectors`


cdef inline int count_vectors(Board* board) noexcept nogil:
    return PLANES * board.cells + 3 * board.side + 3


cdef inline int padded(Board* board, int x, int y) noexcept nogil:
    """A border takes what the convolution spills over the edges."""
    return 2 * board.cells + (y + 1) * (board.side + 1) + x + 1


cdef inline Features* spread_of(Board* board, Features* vectors, int cell) noexcept nogil:
    return vectors + padded(board, board.columns[cell], board.rows[cell])


cdef inline Features* log_vector(Store a, int logged, int place) noexcept nogil:
    a.logged_at[logged] = place
    copy_features(a.log + logged, a.vectors + place)
    return a.vectors + place


cdef inline void pool_changes(Store a, int first, int end, int most, int32_t* pool) noexcept nogil:
    """Add what the vectors of these entries of the log have gained since, clipped to `most`."""
    cdef int16_t[FEATURES] growth
    cdef Wide total
    cdef int i
    while first < end:
        total = wide_of(0)
        for i in range(first, min(first + CELLS_PER_SUM, end)):
            total = wide_add(total, wide_subtract(clipped(a.vectors + a.logged_at[i], most), clipped(a.log + i, most)))
        wide_store(growth, total)
        for i in range(FEATURES):
            pool[i] += growth[i]
        first += CELLS_PER_SUM


cdef inline void exchange_rows(
    Board* board, Network* network, Store a, Frame* now, Change* change, Change* end
) noexcept nogil:
    """The first layer. Each cell that changes is logged once."""
    cdef Pattern* patterns = board.rules.patterns
    cdef Features* x = network.of[0].rows
    cdef Features* o = network.of[1].rows
    cdef uint8_t[MAX_CELLS] seen
    cdef int logged = now.logged
    cdef Wide gain
    memset(seen, 0, board.cells)
    while change != end:
        gain = wide_add(
            row_change(x, patterns[change.before.of[0]].row, patterns[change.after.of[0]].row),
            row_change(o, patterns[change.before.of[1]].row, patterns[change.after.of[1]].row),
        )
        add_to(log_vector(a, logged, change.cell), gain)
        logged += 1 - seen[change.cell]
        seen[change.cell] = 1
        change += 1
    pool_changes(a, now.logged, logged, MAX_FEATURE, now.pool.of)
    now.logged = logged


cdef inline void convolve(Board* board, Convolution* weights, Store a, Frame* now, int first) noexcept nogil:
    """The second layer, for the cells that are in the log from `first` on."""
    cdef uint32_t[MAX_SIDE + 2] rows  # a bit for each of those cells, between two empty rows
    cdef uint32_t near
    cdef int end = now.logged, logged = end, side = board.side, cells = board.cells, start, cell, y, i
    memset(rows, 0, sizeof(rows))
    for i in range(first, end):
        rows[board.rows[a.logged_at[i]] + 1] |= 1 << board.columns[a.logged_at[i]]
    for y in range(side):
        near = rows[y] | rows[y + 1] | rows[y + 2]
        near = (near | near << 1 | near >> 1) & ((1 << side) - 1)
        start = padded(board, 0, y)
        while near:
            log_vector(a, logged, start + lowest(near))
            logged += 1
            near &= near - 1
    for i in range(first, end):
        cell = a.logged_at[i]
        mix_features(weights, a.vectors + cell, log_vector(a, logged + i - first, cells + cell))
    for i in range(first, end):
        cell = a.logged_at[i]
        spread_change(
            weights, a.log + logged + i - first, a.vectors + cells + cell, spread_of(board, a.vectors, cell), side + 1
        )
    pool_changes(a, end, logged, MAX_SPREAD, now.pool.of + <int>FEATURES)
    now.logged = logged + end - first


cdef void update_accumulator(State* s) noexcept nogil:
    cdef Accumulator* a = &s.accumulator
    cdef Store store = Store(a.vectors, a.log, a.logged_at)
    cdef int first = a.now.logged
    if a.now.absorbed == s.changes:
        return
    assert a.now.absorbed < s.changes and a.depth <= s.board.cells
    a.frames[a.depth] = a.now
    a.depth += 1
    exchange_rows(s.board, s.network, store, &a.now, s.journal + a.now.absorbed, s.journal + s.changes)
    if s.network.convolves:
        convolve(s.board, &s.network.convolution, store, &a.now, first)
    a.now.absorbed, a.now.evaluated_for = s.changes, -1


cdef inline void roll_back(Accumulator* a, int changes) noexcept nogil:
    """Forget the frames that have seen more than so many of the journal's changes."""
    cdef Features* vectors = a.vectors
    cdef Features* log = a.log
    cdef uint16_t* logged_at = a.logged_at
    cdef int i
    while a.now.absorbed > changes:
        assert a.depth > 0
        a.depth -= 1
        for i in range(a.frames[a.depth].logged, a.now.logged):
            copy_features(vectors + logged_at[i], log + i)
        a.now = a.frames[a.depth]


cdef void sum_empty_board(State* s) noexcept nogil:
    cdef Board* board = s.board
    cdef Accumulator* a = &s.accumulator
    cdef Convolution* weights = &s.network.convolution
    cdef Features nothing
    cdef int row = board.side + 1, cell, slot, team, i
    memset(&nothing, 0, sizeof(Features))
    a.now.evaluated_for = -1
    for cell in range(board.cells):
        a.vectors[cell] = s.network.of[0].bias
        for slot in range(cell * board.directions, (cell + 1) * board.directions):
            for team in range(2):
                for i in range(FEATURES):
                    a.vectors[cell].of[i] += s.network.of[team].rows[
                        board.rules.patterns[s.codes[slot].of[team]].row
                    ].of[i]
    for i in range(board.cells, count_vectors(board)):
        a.vectors[i] = weights.bias
    for cell in range(board.cells if s.network.convolves else 0):
        mix_features(weights, a.vectors + cell, a.vectors + board.cells + cell)
        spread_change(weights, &nothing, a.vectors + board.cells + cell, spread_of(board, a.vectors, cell), row)
