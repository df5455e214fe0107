# The evaluation of any grid, from the lines still open at each level.
#
# Every node has a chance of going to each team. A line's potential is the product of its children's chances, a
# block's is the sum over its lines, and a block's chances follow from the teams' potentials. The sum is linear in
# each child, so a move updates one block on each level.

cdef double CELL_CHANCE = 0.25  # of an empty cell going to any one team
cdef double DRAW_WEIGHT = 1.0  # a drawn block's, where each team's in an untouched block is 1
cdef double CENTIPAWNS_PER_LOG = 300
cdef double FREE_MOVE = 0.15  # bonuses for the mover, in log potential
cdef double TEMPO = 0.03
cdef double COUNT_WEIGHT = 0.25  # with tiebreak=count: of the level-1 chances, beside the lines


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
    cdef double total = DRAW_WEIGHT * s.bare_potential[block.level]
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
    cdef double chance = CELL_CHANCE
    cdef Block* block
    cdef int level, team
    for team in range(s.shape.teams):
        s.cell_chance[0].of[team] = CELL_CHANCE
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


cdef inline double strength(State* s, int team) noexcept nogil:
    """The logarithm of the team's prospects on the whole board."""
    cdef double prospects = whole_board(s).outlook.potential.of[team] / s.bare_potential[0] + 0.02
    cdef double bonus = COUNT_WEIGHT * s.owned[team] * 9 / s.shape.children if s.shape.by_count else 0
    if team == s.now.turn:
        bonus += FREE_MOVE if s.now.area_level < s.shape.depth - 1 else TEMPO
    return log(prospects) + bonus


cdef inline int evaluate(State* s) noexcept nogil:
    cdef double lead = CENTIPAWNS_PER_LOG * (strength(s, s.now.turn) - strength(s, 1 - s.now.turn))
    return <int>max(min(lead, <double>MAX_EVALUATION), -<double>MAX_EVALUATION)


cdef void estimate(State* s, double* scores) noexcept nogil:
    cdef double total = 0
    cdef int team
    for team in range(s.shape.teams):
        scores[team] = exp(min(strength(s, team), 100.0) * CENTIPAWNS_PER_LOG / <double>CP_SCALE)
        total += scores[team]
    for team in range(s.shape.teams):
        scores[team] /= total
