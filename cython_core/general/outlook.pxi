# Each block's outlook, from the lines still open in it.
#
# Every node has a chance of going to each team. A line's potential is the product of its children's chances, a
# block's is the sum over its lines, and a block's chances follow from the teams' potentials. The sum is linear in
# each child, so a move updates one block on each level.


cdef inline Quad* chance_at(State* s, int level, uint64_t index) noexcept nogil:
    cdef uint32_t word = word_at(s, level, index), owner = word & ((1 << OWNER_BITS) - 1)
    if owner or level == s.shape.depth:
        return &s.cell_chance[owner]
    return &block_number(s, word >> OWNER_BITS if word else level).outlook.chance


cdef inline Quad times(Quad* a, Quad* b) noexcept nogil:
    cdef Quad product
    cdef int team
    for team in range(MAX_TEAMS):
        product.of[team] = a.of[team] * b.of[team]
    return product


cdef Quad influence(State* s, int level, uint64_t index, uint32_t step) noexcept nogil:
    """How much the parent's potential grows with this node's chance."""
    cdef Ray[MAX_DIRECTIONS + 1] scratch
    cdef Ray* ray = rays_of(&s.shape, step, scratch)
    cdef Quad[MAX_LENGTH] behind
    cdef Quad ahead, total
    cdef int others = s.shape.length - 1, back, k, team
    for team in range(MAX_TEAMS):
        total.of[team] = 0
        behind[0].of[team] = 1
    while ray.stride:
        back = min(others, <int>ray.back)
        for k in range(1, back + 1):
            behind[k] = times(&behind[k - 1], chance_at(s, level, index - k * ray.stride))
        ahead = behind[0]
        for k in range(min(others, <int>ray.forward) + 1):
            if k:
                ahead = times(&ahead, chance_at(s, level, index + k * ray.stride))
            if others - k <= back:
                for team in range(MAX_TEAMS):
                    total.of[team] += ahead.of[team] * behind[others - k].of[team]
        ray += 1
    return total


cdef inline void weigh(State* s, Block* block) noexcept nogil:
    cdef Outlook* outlook = &block.outlook
    cdef double total = s.draw_weight * s.bare_potential[block.level]
    cdef int team
    for team in range(MAX_TEAMS):
        total += outlook.potential.of[team]
    total = 1 / total
    for team in range(MAX_TEAMS):
        outlook.chance.of[team] = outlook.potential.of[team] * total


cdef void update_outlooks(State* s, Block* block, uint32_t step, Quad before, Quad after) noexcept nogil:
    """The chances of one child of `block` have changed."""
    cdef Quad weight
    cdef double* potential
    cdef int team
    while True:
        weight = influence(s, block.level + 1, block.index * s.shape.children + step, step)
        potential = block.outlook.potential.of
        for team in range(MAX_TEAMS):  # rounding must not take it below 0
            potential[team] = max(potential[team] + weight.of[team] * (after.of[team] - before.of[team]), 0.0)
        if block.level == 0:
            return
        before = block.outlook.chance
        weigh(s, block)
        after = block.outlook.chance
        step = block.step
        block = block_number(s, block.parent)


cdef void set_bare_outlooks(State* s) noexcept nogil:
    cdef double chance = pow(WEIGHTS.threat * count_lines(&s.shape), -1.0 / (s.shape.length - 1))
    cdef Block* block
    cdef int level, team
    s.draw_weight = WEIGHTS.draw + WEIGHTS.draw_growth * min(1 / chance, 20.0)
    for team in range(s.shape.teams):
        s.cell_chance[0].of[team] = chance
        s.cell_chance[team + 1].of[team] = 1
    for level in range(s.shape.depth - 1, -1, -1):
        block = block_number(s, level)
        s.bare_potential[level] = count_lines(&s.shape)
        for _ in range(s.shape.length):
            s.bare_potential[level] *= chance
        for team in range(s.shape.teams):
            block.outlook.potential.of[team] = s.bare_potential[level]
        weigh(s, block)
        chance = block.outlook.chance.of[0]
