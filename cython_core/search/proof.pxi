# `solve` for two teams that alternate: depth-first proofs that one team can force a win, with a table.
# A draw is proven by refuting both teams' wins. Nothing here rests on an evaluation.

cdef enum:
    FOR_GOOD = 255  # as a depth: the win was refuted without meeting the horizon
    FORCED_WIN = 256

cdef struct Fact:
    uint64_t key  # of the position and the attacker
    uint32_t effort  # nodes spent on it; the cheaper of a pair is replaced
    uint32_t verdict  # FORCED_WIN, or the depth to which there is no win

cdef struct Prover:
    State* s
    Meter* meter
    Fact* facts
    uint64_t pairs
    int attacker
    move_t decisive  # the move that settled the last position searched


cdef inline Fact* find_fact(Prover* p, uint64_t position) noexcept nogil:
    """The position's fact, or else the one to replace."""
    cdef Fact* pair = p.facts + 2 * high_product(position, p.pairs)
    if pair[0].key == position or pair[1].key != position and pair[0].effort <= pair[1].effort:
        return pair
    return pair + 1


cdef int try_move(Prover* p, move_t move, int depth) noexcept nogil:
    cdef Undo undo
    make(p.s, move, &undo)
    cdef int verdict = attack(p, depth - 1)
    unmake(p.s, move, &undo)
    p.decisive = move
    return verdict


cdef int try_moves(Prover* p, int depth) noexcept nogil:
    """The attacker needs one move that wins, and the defender one that does not lose."""
    cdef bint attacking = turn(p.s) == p.attacker
    cdef int verdict, shallowest = FOR_GOOD, i
    cdef Choices choices
    cdef Walk walk
    cdef move_t move = 0
    candidates(p.s, &choices, p.meter)
    sort_choices(choices.items, choices.count)
    walk.count = walk.at = i = 0
    if not choices.complete:
        begin_walk(p.s, &walk)
    while not p.meter.out and (i < choices.count or next_move(p.s, &walk, &move)):
        verdict = try_move(p, choices.items[i].move if i < choices.count else move, depth)
        if (verdict == FORCED_WIN) == attacking:
            return verdict
        shallowest = min(shallowest, verdict)
        i += i < choices.count
    return shallowest if attacking else FORCED_WIN


cdef int attack(Prover* p, int depth) noexcept nogil:
    """FORCED_WIN, FOR_GOOD, or 0 if there is no win within `depth`. Worthless once the meter is out."""
    cdef State* s = p.s
    cdef move_t move
    if spend_node(p.meter, node_work(s)):
        return 0
    if result(s) != PLAYING:
        return FORCED_WIN if result(s) == p.attacker else FOR_GOOD
    if winning_move(s, &move):
        return FORCED_WIN if turn(s) == p.attacker else FOR_GOOD
    if not may_win(s, p.attacker):
        return FOR_GOOD
    if depth == 0:
        return 0
    cdef uint64_t position = key(s) ^ p.attacker, before = p.meter.nodes
    cdef Fact* fact = find_fact(p, position)
    if fact.key == position and <int>fact.verdict >= depth:
        return fact.verdict if fact.verdict >= FOR_GOOD else 0
    cdef int verdict = try_moves(p, depth)
    if not p.meter.out:
        find_fact(p, position)[0] = Fact(position, min(p.meter.nodes - before, UINT32_MAX), verdict or depth)
    return verdict


cdef class ProofSearch(BaseTask):
    cdef uint8_t[::1] memory
    cdef readonly int depth
    cdef readonly bint too_large
    cdef object proven

    def __init__(self, uint8_t[::1] memory not None):
        self.memory = memory

    def start(self, BasePosition position not None, Job job not None):
        self.hire(position, job)
        self.proven = None
        self.too_large = False
        self.depth = 0

    def answer(self):
        return self.proven

    def run(self, int thread):
        if thread != 0:
            return
        cdef Prover p = Prover(
            &self.workers.state, &self.workers.meter, <Fact*>&self.memory[0],
            self.memory.shape[0] // (2 * sizeof(Fact)), 0, 0,
        )
        if winning_move(p.s, &p.decisive):
            self.proven = 1.0, p.decisive
        while self.proven is None and not p.meter.out:
            if self.depth == FOR_GOOD - 1 or count_moves(p.s) - 1 >= <uint64_t>LISTABLE:
                self.too_large = True
                break
            # Shallow passes find the quick wins; then a game whose end is in sight is searched to it.
            self.depth = FOR_GOOD - 1 if self.depth >= 6 and longest_game(p.s) <= 64 else self.depth + 2
            self.attempt(&p)
        close_meter(p.meter)

    cdef int attempt(self, Prover* p) except -1:
        cdef int ours, theirs
        with nogil:
            p.attacker = turn(p.s)
            ours = try_moves(p, self.depth)
        if ours == FORCED_WIN and not p.meter.out:
            self.proven = 1.0, p.decisive
            return 0
        with nogil:
            p.attacker = 1 - turn(p.s)
            theirs = try_moves(p, self.depth)
        if not p.meter.out and (theirs == FORCED_WIN or ours == theirs == FOR_GOOD):
            self.proven = 0.0 if theirs == FORCED_WIN else 0.5, p.decisive
        return 0
