# The maps of a flat board onto itself that keep its lines: any order of the axes, any of them reversed, and where a
# line spans the board, the same scramble of the coordinates on every axis. Qubic has 192.

cdef enum:
    MAX_DIMENSIONS = 4
    IMAGES_PER_KEY = 1600  # marks times symmetries; with more, mirror images seldom meet and are not worth the time
    ALWAYS_FOLDED = 4  # marks


cdef inline int scrambles(Board* board) noexcept nogil:
    return 4 if board.side == board.sight.length >= 4 else 1


cdef inline int scrambled(int coordinate, int side, int scramble) noexcept nogil:
    """Bit 0 swaps the outer two layers on each side, and bit 1 the next to outermost with its opposite."""
    cdef bint far = 2 * coordinate >= side
    cdef int layer = side - 1 - coordinate if far else coordinate
    if scramble & 1 and layer < 2:
        layer ^= 1
    return side - 1 - layer if far != (scramble >= 2 and layer == 1) else layer


cdef inline int count_orders(int dimensions) noexcept nogil:
    return 2 if dimensions == 2 else 6 if dimensions == 3 else 24


cdef inline void order_axes(Board* board, int order, int* units) noexcept nogil:
    """Each axis's stride in that permutation of them."""
    cdef int unit = 1, axis, other
    for axis in range(board.dimensions):
        other = order % (axis + 1)
        order //= axis + 1
        units[axis] = unit
        units[axis], units[other] = units[other], units[axis]
        unit *= board.side


cdef void add_images(Board* board, int cell, int team, uint64_t* hashes) noexcept nogil:
    """Add a mark to the hash of the board under each symmetry."""
    cdef int[MAX_DIMENSIONS] point, place, units
    cdef int[1 << MAX_DIMENSIONS] images
    cdef int scramble, order, axis, i
    for axis in range(board.dimensions):
        point[axis] = cell % board.side
        cell //= board.side
    for scramble in range(scrambles(board)):
        for axis in range(board.dimensions):
            place[axis] = scrambled(point[axis], board.side, scramble)
        for order in range(count_orders(board.dimensions)):
            order_axes(board, order, units)
            images[0] = 0
            for axis in range(board.dimensions):
                for i in range(1 << axis):
                    images[i + (1 << axis)] = images[i] + units[axis] * (board.side - 1 - place[axis])
                    images[i] += units[axis] * place[axis]
            for i in range(1 << board.dimensions):
                hashes[i] ^= mark_key(images[i], team)
            hashes += 1 << board.dimensions


cdef uint64_t folded_hash(State* s) noexcept nogil:
    """The hash of the marks or of an image of them; while they are few, the same image whichever way they lie."""
    cdef uint64_t[4 * 24 << MAX_DIMENSIONS] hashes
    cdef int[MAX_CELLS] cells
    cdef Board* board = s.board
    cdef int symmetries = scrambles(board) * count_orders(board.dimensions) << board.dimensions, team, i
    if board.cells - s.empties > max(IMAGES_PER_KEY // symmetries, <int>ALWAYS_FOLDED):
        return s.hash
    memset(hashes, 0, symmetries * sizeof(uint64_t))
    for team in range(2):
        for i in range(list_cells(s, &s.marks[team], cells)):
            add_images(board, cells[i], team, hashes)
    cdef uint64_t least = s.hash
    for i in range(symmetries):
        least = min(least, hashes[i])
    return least
