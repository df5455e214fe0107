# Alpha-beta at the root, and as Python sees it: a Searcher.

cdef enum:
    WIN_WITHOUT_LINE = MAX_EVALUATION + 1  # the time ran out between finding it and following it
    LOSS_WITHOUT_LINE = -WIN_WITHOUT_LINE

cdef struct Ranked:
    move_t move
    int score  # as of its last time among the best
    int ceiling  # the loss that it is proven to be no better than; MATE until then
    int slot  # of its principal variation

cdef struct Ranking:
    int count
    int depth  # of the last finished iteration
    bint complete
    Variation* variations  # by slot: the line after each move
    Ranked[WIDTH] moves  # best first; only the first `multipv` scores are exact


cdef int search_root_move(
    SearchThread* t, move_t move, int index, int alpha, int beta, int depth, Variation* pv
) noexcept nogil:
    """The score of the root's move at this place in the order. `guessed` stays set for a whole iteration."""
    cdef bint guessed = t.guessed
    cdef int reduction = lateness(t.params.root_late, t.params.root_late_deep, index, depth * PLY)
    t.horizon = min(2 * depth, MAX_DEPTH)
    depth = (depth - 1) * PLY
    reduction = rounded(&t.params, reduction, depth) if index else -1
    cdef int score = search_move(t, move, alpha, beta, depth, reduction, 0, pv)
    if score >= max(beta, MATE_BOUND) and not t.meter.out:  # a mate is claimed only with its line
        score = search_move(t, move, alpha, MATE, depth, -1, 0, pv)
        if t.meter.out:
            pv.length, score = 0, WIN_WITHOUT_LINE
    elif t.meter.out:
        score = -MATE
    t.guessed |= guessed
    return score


cdef int search_root(SearchThread* t, Ranking* ranking, int first, int alpha, int beta, int depth) noexcept nogil:
    """Search the moves from `first` on. One that beats `alpha` goes to that place at once, so it survives a stop."""
    cdef Ranked tried
    cdef Variation pv
    cdef int best = -MATE, i
    for i in range(first, ranking.count):
        tried = ranking.moves[i]
        tried.score = search_root_move(t, tried.move, i - first, alpha, beta, depth, &pv)
        if tried.score > -MATE_BOUND and tried.ceiling < MATE:  # the table has lost the proof
            tried.score = LOSS_WITHOUT_LINE
        elif tried.score <= -MATE_BOUND and tried.score < beta and not t.meter.out:
            tried.ceiling = ranking.moves[i].ceiling = tried.score
        best = max(best, tried.score)
        if tried.score > alpha and not (tried.score == WIN_WITHOUT_LINE and ranking.moves[first].score >= MATE_BOUND):
            alpha = tried.score
            memmove(&ranking.moves[first + 1], &ranking.moves[first], (i - first) * sizeof(Ranked))
            ranking.moves[first] = tried
            if pv.length or alpha < beta:
                ranking.variations[tried.slot] = pv
        if alpha >= beta or t.meter.out:
            break
    return best


cdef void rank_one(SearchThread* t, Ranking* ranking, int place, int depth) noexcept nogil:
    """Find the move for one place, in a window around its last score that widens until the score lies inside."""
    cdef int score = ranking.moves[place].score, margin = t.params.aspiration if depth > 3 else 2 * MATE
    cdef int alpha = max(score - margin, -MATE), beta = min(score + margin, MATE)
    while True:
        score = search_root(t, ranking, place, alpha, beta, depth)
        if t.meter.out or alpha < score < beta:
            return
        margin *= 3
        if score <= alpha:
            alpha = max(score - margin, -MATE)
        else:
            beta = min(score + margin, MATE)


cdef void deepen(SearchThread* t, Ranking* ranking, int multipv, int max_depth, double soft_time) noexcept nogil:
    cdef int depth, place, steady = 0, lines = min(multipv, ranking.count)
    cdef bint mates
    cdef Ranked before
    for depth in range(1 + t.meter.thread % 2, max_depth + 1):
        before = ranking.moves[0]
        t.guessed = not ranking.complete
        mates = True
        for place in range(lines):
            rank_one(t, ranking, place, depth)
            if t.meter.out:
                return
            mates &= MATE - abs(ranking.moves[place].score) <= depth
        ranking.depth = depth
        steady += 1
        if ranking.moves[0].move != before.move or ranking.moves[0].score <= before.score - 40:
            steady = 0
        if t.meter.thread != 0:
            continue
        if mates or not t.guessed or depth == max_depth or ranking.count == 1 and soft_time < INFINITY:
            return
        # The next iteration takes about as long as all before it; a choice that has just changed deserves it more.
        if elapsed(t.meter) > soft_time * (1.1 if steady == 0 else 0.7 if steady < 4 else 0.5):
            return
        if elapsed(t.meter) > 0.01:
            announce(t.meter)


cdef class AlphaBeta(BaseTask):
    cdef Buffer memory
    cdef Table table
    cdef Parameters params
    cdef Ranking ranking  # thread 0's
    cdef Ranking opening  # as it was before the search: the other threads start from it
    cdef Variation[WIDTH] variations
    cdef list offers  # from each other thread that has ended: its depth and its line

    def __init__(self, memory, **params):
        """`params` overrides fields of the game's PARAMETERS, for tuning."""
        if unknown := params.keys() - PARAMETERS.keys():
            raise TypeError(f"no such parameter: {min(unknown)}")
        self.params = PARAMETERS | params
        self.memory = Buffer(memory)
        self.table = Table(<Record*>self.memory.start, self.memory.size // (2 * sizeof(Record)), 0, 1)

    def clear(self):
        self.table.oldest = self.table.search + 1

    def advance(self, moves):
        """The table holds for any position of the game."""

    def start(self, BasePosition position not None, Job job not None):
        cdef Root root
        cdef RootMove* seen
        cdef int score, i
        self.make_workers(position, job)
        cdef State* s = &self.workers.state
        if self.table.search == LAST_SEARCH:
            memset(self.table.records, 0, 2 * self.table.pairs * sizeof(Record))
            self.table.search = 0
            self.clear()
        self.table.search += 1
        find_root(s, &root, job, &self.workers[0].meter)
        self.ranking.count = root.count
        self.ranking.complete = root.complete
        self.ranking.depth = 1
        cdef int standing = evaluate(s)
        for i in range(root.count):
            seen = &root.moves[i]
            score = standing if seen.ending == PLAYING else 0
            if seen.ending != PLAYING and seen.ending != DRAW:
                score = MATE - seen.plies if seen.ending == turn(s) else seen.plies - MATE
            self.ranking.moves[i] = Ranked(seen.move, score, score if score <= -MATE_BOUND else MATE, i)
            self.variations[i].length, self.variations[i].moves[0] = seen.plies - 1, seen.reply
        self.ranking.variations = &self.variations[0]
        self.opening, self.offers = self.ranking, []

    def run(self, int thread):
        cdef SearchThread thinker
        cdef Ranking own = self.opening
        cdef int multipv = self.job.multipv, max_depth = min(self.job.max_depth or MAX_DEPTH, MAX_DEPTH)
        cdef double soft_time = self.job.soft_time
        cdef bytearray room = bytearray(own.count * sizeof(Variation) if thread else 0)
        own.variations = <Variation*><char*>room
        memset(&thinker, 0, sizeof(SearchThread))
        thinker.s = &self.workers[thread].state
        thinker.meter = &self.workers[thread].meter
        thinker.table = &self.table
        thinker.params = self.params
        with nogil:
            deepen(&thinker, &own if thread else &self.ranking, multipv, max_depth, soft_time)
            close_meter(thinker.meter)
            if thread == 0:
                finish(thinker.meter)
        if thread and multipv == 1 and own.depth > 1:
            self.offers.append((own.depth, best_lines(&own, 1)[0]))

    @property
    def depth(self):
        return self.ranking.depth

    def lines(self):
        lines = best_lines(&self.ranking, self.job.multipv)
        if self.offers:
            lines[0] = max([(self.ranking.depth, lines[0]), *self.offers], key=authority)[1]
        return lines


cdef list best_lines(Ranking* ranking, int count):
    """A stop may come after the leader is refuted and before the others are tried, so those go before it."""
    order = sorted([(-ranking.moves[i].ceiling, i) for i in range(ranking.count)])
    lines = [line_of(ranking, place) for _ceiling, place in order[:count]]
    return claimable(sorted(lines, key=line_order), ranking.complete)


cdef tuple line_of(Ranking* ranking, int place):
    cdef Ranked* ranked = ranking.moves + place
    cdef Variation* rest = ranking.variations + ranked.slot
    moves = [ranked.move] + [rest.moves[i] for i in range(rest.length)]
    if ranked.score >= MATE_BOUND:
        return 1.0, MATE - ranked.score, moves
    if ranked.score == ranked.ceiling:
        return 0.0, -MATE - ranked.score, moves
    return expected_score(LOSS_WITHOUT_LINE if ranked.ceiling < MATE else ranked.score), None, moves


def line_order(line):
    """Wins, the quickest first; the rest by their values, which may round to 0 or 1; and losses, the slowest first."""
    value, mate, _moves = line
    return (0, mate) if mate and mate > 0 else (2, mate) if mate else (1, -value)


def authority(offer):
    """Which thread to believe: one with a win, the quickest; then one with a proven loss; then the deepest."""
    depth, (_value, mate, _moves) = offer
    return (2, -mate) if mate and mate > 0 else (1, -mate) if mate else (0, depth)
