# The moves that a search starts from. Whatever it then has time for, the first of them wins at once if any move
# does, and otherwise leaves the next team no win in one if any move does.
#
# Needs position.pxi; and from the game `State`, `Undo`, `candidates`, `count_moves`, `is_legal`, `make`, `node_work`,
# `result`, `turn`, `unmake`, `winning_move`.

cdef enum:
    LISTABLE = 100000  # up to this many moves, all are tried in the hunt for one that does not lose at once
    SCANNED_IN_ANY_CASE = 4096  # and this many of them even when the time is up

cdef struct Candidate:
    move_t move
    float weight
    int ending  # the result that follows the move at once or with the next one, or PLAYING
    int plies  # until that result
    move_t reply  # the next move, if that is the one

cdef struct Root:
    int count
    bint complete
    Candidate[WIDTH] moves  # wins, then the rest by weight, then losses


cdef Candidate try_candidate(State* s, move_t move, float weight) noexcept nogil:
    assert is_legal(s, move) and weight > 0
    cdef Candidate candidate = Candidate(move, weight, PLAYING, 1, 0)
    cdef Undo undo
    make(s, move, &undo)
    candidate.ending = result(s)
    if candidate.ending == PLAYING and winning_move(s, &candidate.reply):
        candidate.ending = turn(s)
        candidate.plies = 2
    unmake(s, move, &undo)
    return candidate


cdef inline double merit(Candidate* candidate, int mover) noexcept nogil:
    if candidate.ending == PLAYING or candidate.ending == DRAW:
        return candidate.weight
    return 1e300 / candidate.plies if candidate.ending == mover else -1.0 / (1.0 + candidate.weight)


cdef void add_candidate(State* s, Root* root, move_t move, float weight) noexcept nogil:
    """Put a move in its place; when the list is full, the least promising one drops out."""
    cdef int at
    for at in range(root.count):
        if root.moves[at].move == move:
            return
    cdef Candidate candidate = try_candidate(s, move, weight)
    at = root.count
    if at == WIDTH:
        root.complete = False
    else:
        root.count += 1
    while at > 0 and merit(&root.moves[at - 1], turn(s)) < merit(&candidate, turn(s)):
        if at < WIDTH:
            root.moves[at] = root.moves[at - 1]
        at -= 1
    if at < WIDTH:
        root.moves[at] = candidate


cdef void find_escape(State* s, Root* root, Meter* meter) noexcept nogil:
    cdef Walk walk
    cdef Candidate candidate
    cdef move_t move = 0
    cdef int scanned = 0
    begin_walk(s, &walk)
    while scanned < LISTABLE and next_move(s, &walk, &move):
        scanned += 1
        if spend(meter, node_work(s)) and scanned * node_work(s) > SCANNED_IN_ANY_CASE * 50:
            return
        candidate = try_candidate(s, move, 1)
        if merit(&candidate, turn(s)) > 0:
            add_candidate(s, root, move, 1)
            return


cdef void fill_root(State* s, Root* root, int wanted, float weight, Meter* meter) noexcept nogil:
    """For more lines than there are candidates. No move that it adds has more than this weight."""
    cdef Choices others
    cdef Walk walk
    cdef move_t move = 0
    cdef int i
    candidates(s, True, &others, meter)
    sort_choices(others.items, others.count)
    for i in range(min(others.count, WIDTH - root.count)):
        add_candidate(s, root, others.items[i].move, weight * others.items[i].weight / others.items[0].weight)
    begin_walk(s, &walk)
    while root.count < wanted and next_move(s, &walk, &move):
        add_candidate(s, root, move, weight)


cdef int find_root(State* s, Root* root, Job job, Meter* meter) except -1:
    cdef Choices choices
    cdef move_t move = 0
    cdef int i
    if result(s) != PLAYING:
        raise ValueError("the game is over")
    root.count = 0
    root.complete = True
    if job.moves:
        if winning_move(s, &move) and move in job.moves:
            add_candidate(s, root, move, 1)
        for move in job.moves:
            add_candidate(s, root, move, 1)
            if spend(meter, WIDTH + node_work(s)) and root.count == WIDTH:
                break
        return 0

    candidates(s, False, &choices, meter)
    assert 0 < choices.count <= WIDTH
    sort_choices(choices.items, choices.count)
    root.complete = choices.complete
    for i in range(choices.count):
        add_candidate(s, root, choices.items[i].move, choices.items[i].weight)
        if spend(meter, node_work(s)) and merit(&root.moves[0], turn(s)) > 0:
            root.complete &= i == choices.count - 1
            break
    if winning_move(s, &move):
        add_candidate(s, root, move, choices.items[0].weight)
    if not root.complete and merit(&root.moves[0], turn(s)) < 0:
        find_escape(s, root, meter)

    if root.count < job.multipv and <uint64_t>root.count < count_moves(s):
        fill_root(s, root, min(job.multipv, <int>WIDTH), choices.items[choices.count - 1].weight, meter)
    return 0


cdef list claimable(list lines, bint complete):
    """The first line speaks for the position, which is not proven lost while a move is left out."""
    value, mate, moves = lines[0]
    if not complete and mate and mate < 0:
        lines[0] = value, None, moves
    return lines
