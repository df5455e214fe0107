# The moves that a search tries, and how likely each is to be best. In an area too wide to weigh whole, those are the
# threats, the neighbours of the newest marks, and a few cells at random.

cdef enum:
    MAX_WEIGHED = 768
    MAX_NEIGHBOURS = 160
    RECENT_MARKS = 64
    THREATS_PER_TEAM = 16
    SAMPLES = 6


cdef double importance(State* s, int level, uint64_t index) noexcept nogil:
    """The share of its parent's potential that hangs on a node."""
    cdef Quad weight = influence(s, level, index, index % s.shape.children)
    cdef Quad* potential = &block_at(s, level - 1, index // s.shape.children).outlook.potential
    cdef double stake = 0, total = 0.1 * s.bare_potential[level - 1]
    cdef int team
    for team in range(s.shape.teams):
        stake += weight.of[team] * (WEIGHTS.own_lines if team == s.now.turn else 1)
        total += potential.of[team]
    return stake / total + 1e-6


cdef double safety(State* s, move_t move) noexcept nogil:
    """How little the next team gains from where the move sends it."""
    cdef Moment now = s.now
    cdef Path path
    cdef double factor = WEIGHTS.gives_free_move
    find_path(&s.shape, move, &path)
    aim(s, &path)
    if s.now.area_level + 1 == s.shape.depth:
        factor = 1 - chance_at(s, s.now.area_level, s.now.area_index).of[(now.turn + 1) % s.shape.teams]
    s.now = now
    return factor


cdef inline int add_new(move_t* moves, int count, move_t move) noexcept nogil:
    cdef int i
    for i in range(count):
        if moves[i] == move:
            return count
    moves[count] = move
    return count + 1


cdef int forced_blocks(State* s, move_t* moves) noexcept nogil:
    """On a flat board, the cells of which the mover must take one or lose; none if it may play as it likes.

    A threat can be left to any team that moves before its owner. But if the next k teams threaten k cells between
    them, only k - 1 of those teams get a turn to block.
    """
    cdef Threat* threat
    cdef int count = 0, k
    for k in range(1, s.shape.teams):
        threat = threat_number(s, whole_board(s).threat)
        while threat and count < k:
            if threat.team == (s.now.turn + k) % s.shape.teams and is_live(s, whole_board(s), threat):
                count = add_new(moves, count, threat.step)
            threat = threat_number(s, threat.earlier)
        if count == k:
            return count
    return 0


cdef int add_neighbours(State* s, Event* mark, move_t* moves, int count) noexcept nogil:
    cdef Ray[MAX_DIRECTIONS + 1] scratch
    cdef Ray* ray = rays_of(&s.shape, mark.step, scratch)
    while ray.stride:
        if ray.back and is_legal(s, mark.index - ray.stride):
            count = add_new(moves, count, mark.index - ray.stride)
        if ray.forward and is_legal(s, mark.index + ray.stride):
            count = add_new(moves, count, mark.index + ray.stride)
        ray += 1
    return count


cdef move_t centre_cell(State* s) noexcept nogil:
    cdef uint64_t index = s.now.area_index
    for _ in range((s.shape.depth - s.now.area_level) * s.shape.dimensions):
        index = index * s.shape.side + s.shape.side // 2
    return index


cdef int moves_near_marks(State* s, move_t* moves, Meter* meter) noexcept nogil:
    cdef Block* area = area_block(s)
    cdef bint one_block = s.now.area_level + 1 == s.shape.depth
    cdef size_t newest = area.latest if one_block else s.events.count
    cdef move_t[THREATS_PER_TEAM] cells
    cdef Event* event
    cdef int count = 0, team, i
    for team in range(s.shape.teams):
        for i in range(threatened_cells(s, area, team, cells, THREATS_PER_TEAM)):
            count = add_new(moves, count, cells[i])
    for _ in range(RECENT_MARKS):
        if newest == 0 or count >= MAX_NEIGHBOURS:
            break
        event = event_number(s, newest - 1)
        if event.level == s.shape.depth:
            count = add_neighbours(s, event, moves, count)
        newest = event.sibling if one_block else newest - 1
    if count == 0 and is_legal(s, centre_cell(s)):
        count = add_new(moves, count, centre_cell(s))
    for _ in range(SAMPLES):
        count = add_new(moves, count, random_move(s, &meter.rng))
    spend(meter, 8 * count)
    return count


cdef void keep_heaviest(Choices* out, Choice choice) noexcept nogil:
    cdef int lightest = 0, i
    if out.count < WIDTH:
        out.items[out.count] = choice
        out.count += 1
        return
    for i in range(WIDTH):
        if out.items[i].weight < out.items[lightest].weight:
            lightest = i
    if choice.weight > out.items[lightest].weight:
        out.items[lightest] = choice


cdef void candidates(State* s, Choices* out, Meter* meter) noexcept nogil:
    cdef move_t[MAX_WEIGHED] moves
    cdef uint64_t block = 0, index
    cdef double block_weight = 0, weight
    cdef int depth = s.shape.depth, level, i
    cdef int count = forced_blocks(s, moves) if depth == 1 else 0
    out.count = 0
    out.complete = count > 0 or count_moves(s) - 1 < WIDTH
    if count == 0 and count_moves(s) - 1 < <uint64_t>(WIDTH if depth == 1 else MAX_WEIGHED):
        count = list_moves(s, 0, moves, MAX_WEIGHED)
    elif count == 0:
        count = moves_near_marks(s, moves, meter)
    for i in range(count):
        if i == 0 or moves[i] // s.shape.children != block:
            block = index = moves[i] // s.shape.children
            block_weight = 1
            for level in range(depth - 1, s.now.area_level, -1):
                block_weight *= importance(s, level, index)
                index //= s.shape.children
        weight = importance(s, depth, moves[i]) * block_weight
        if depth == 1:
            weight = pow(weight, WEIGHTS.flat_power)
        else:
            weight = pow(weight, WEIGHTS.nested_power) * safety(s, moves[i])
        keep_heaviest(out, Choice(moves[i], min(max(weight, 1e-30), 1e30)))
    spend(meter, count * (node_work(s) + (WIDTH // 16 if count > WIDTH else 0)))
