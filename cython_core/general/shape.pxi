# A spec's geometry. A node of the board's tree is a level and an index: its path read as a number in base
# `children`. A move is a cell's index.

cdef enum:
    MAX_LEVELS = 4
    MAX_LENGTH = 25
    MAX_DIRECTIONS = 40  # in 4D, counting opposite ones once
    MAX_CACHED_CHILDREN = 1024

cdef struct Ray:  # a direction through one child, along which a line fits
    int32_t stride
    uint8_t back, forward  # steps to the block's edge

cdef struct Shape:
    int length, side, depth, dimensions, teams
    bint nearest, exact, mirror, by_count
    uint32_t children
    uint64_t[MAX_LEVELS + 1] span  # cells in a node of each level, modulo 2^64
    int directions
    int8_t[MAX_DIRECTIONS][4] vectors
    Ray* rays  # [child][directions + 1], each list ended by stride 0; NULL in large blocks

cdef struct Path:
    uint64_t[MAX_LEVELS + 1] index  # of the node at each level
    uint32_t[MAX_LEVELS + 1] step  # from the level above


cdef inline void find_path(Shape* shape, move_t cell, Path* path) noexcept nogil:
    cdef int level
    for level in range(shape.depth, 1, -1):
        path.index[level] = cell
        path.step[level] = cell % shape.children
        cell //= shape.children
    path.index[1] = path.step[1] = cell
    path.index[0] = path.step[0] = 0


cdef Ray* trace_rays(Shape* shape, uint32_t child, Ray* out) noexcept nogil:
    cdef int[4] place
    cdef int direction, axis, unit, sign, back, forward, stride, count = 0
    for axis in range(shape.dimensions):
        place[axis] = child % shape.side
        child //= shape.side
    for direction in range(shape.directions):
        back = forward = shape.side
        stride, unit = 0, 1
        for axis in range(shape.dimensions):
            sign = shape.vectors[direction][axis]
            if sign:
                back = min(back, place[axis] if sign > 0 else shape.side - 1 - place[axis])
                forward = min(forward, place[axis] if sign < 0 else shape.side - 1 - place[axis])
            stride += sign * unit
            unit *= shape.side
        if back + forward + 1 >= shape.length:
            out[count] = Ray(stride, back, forward)
            count += 1
    out[count].stride = 0
    return out


cdef inline Ray* rays_of(Shape* shape, uint32_t child, Ray* scratch) noexcept nogil:
    """`scratch` has room for MAX_DIRECTIONS + 1."""
    return shape.rays + child * (shape.directions + 1) if shape.rays else trace_rays(shape, child, scratch)


cdef int lay_out(Shape* shape) except -1:
    """Fill in what follows from the spec's numbers. The caller frees `rays`."""
    cdef int level, code, axis, rest, all_vectors = 1
    cdef uint32_t child
    shape.children = 1
    for axis in range(shape.dimensions):
        shape.children *= shape.side
        all_vectors *= 3
    shape.span[shape.depth] = 1
    for level in range(shape.depth - 1, -1, -1):
        shape.span[level] = shape.span[level + 1] * shape.children
    shape.directions = all_vectors // 2
    for code in range(shape.directions):  # in balanced ternary, the vectors above zero are one of each pair
        rest = code + shape.directions + 1
        for axis in range(shape.dimensions):
            shape.vectors[code][axis] = rest % 3 - 1
            rest //= 3
    if shape.children <= MAX_CACHED_CHILDREN:
        shape.rays = <Ray*>malloc(shape.children * (shape.directions + 1) * sizeof(Ray))
        if shape.rays == NULL:
            raise MemoryError
        for child in range(shape.children):
            trace_rays(shape, child, shape.rays + child * (shape.directions + 1))
    return 0


cdef double count_lines(Shape* shape) noexcept nogil:
    cdef double both_ways = 1, points = 1
    for _ in range(shape.dimensions):
        both_ways *= shape.side + 2 * (shape.side - shape.length + 1)
        points *= shape.side
    return (both_ways - points) / 2
