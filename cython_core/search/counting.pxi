# `perft` and `playouts`. Threads claim pieces of the work from a shared counter.
#
# Needs position.pxi; and from the game `State`, `Undo`, `count_leaves`, `key`, `make`, `node_work`, `random_games`,
# `result`, `unmake`.

cdef enum:
    GAMES_PER_CLAIM = 4096

cdef struct Total:  # one free move on the largest board adds almost 2^64
    uint64_t low, high


cdef void count_paths(State* s, int depth, Total* total, Meter* meter) noexcept nogil:
    assert depth >= 0
    cdef uint64_t leaves = depth == 0
    cdef Walk walk
    cdef Undo undo
    cdef move_t move = 0
    if depth == 0 or result(s) != PLAYING or count_leaves(s, depth, &leaves):
        total.low += leaves
        total.high += total.low < leaves
        return
    begin_walk(s, &walk)
    while next_move(s, &walk, &move) and not spend_node(meter, node_work(s)):
        make(s, move, &undo)
        count_paths(s, depth - 1, total, meter)
        unmake(s, move, &undo)


cdef class Perft(BaseTask):
    """Counts the sequences of exactly `depth` moves, for a depth of 1 or more."""

    cdef int depth
    cdef uint64_t claimed
    cdef readonly object leaves
    cdef readonly bint stopped

    def __init__(self, int depth):
        self.depth = depth
        self.leaves = 0

    def start(self, BasePosition position not None, Job job not None):
        self.make_workers(position, job)

    def run(self, int thread):
        cdef State* s = &self.workers[thread].state
        cdef Meter* meter = &self.workers[thread].meter
        cdef Total total = Total(0, 0)
        cdef Walk walk
        cdef Undo undo
        cdef move_t move = 0
        cdef uint64_t seen = 0, mine
        with nogil:
            mine = fetch_add(&self.claimed, 1)
            begin_walk(s, &walk)
            while next_move(s, &walk, &move):
                if seen == mine:
                    if spend_node(meter, node_work(s)):
                        break
                    make(s, move, &undo)
                    count_paths(s, self.depth - 1, &total, meter)
                    unmake(s, move, &undo)
                    mine = fetch_add(&self.claimed, 1)
                seen += 1
            close_meter(meter)
        self.leaves += (<object>total.high << 64) + total.low
        self.stopped |= meter.out


cdef class Playouts(BaseTask):
    """Plays random games. Each claim has its own seed, so the tally does not depend on the number of threads."""

    cdef uint64_t games, per_claim, claimed
    cdef readonly list tally  # indexed by result
    cdef readonly bint stopped

    def __init__(self, uint64_t games):
        self.games = games
        self.per_claim = min(<uint64_t>GAMES_PER_CLAIM, games // 64 + 1)
        self.tally = [0] * (DRAW + 1)

    def start(self, BasePosition position not None, Job job not None):
        self.make_workers(position, job)

    def run(self, int thread):
        cdef Worker* worker = &self.workers[thread]
        cdef uint64_t[DRAW + 1] tally
        cdef uint64_t first, count, seed = mix(self.job.seed)
        memset(tally, 0, sizeof(tally))
        with nogil:
            while not worker.meter.out:
                first = fetch_add(&self.claimed, self.per_claim)
                if first >= self.games:
                    break
                count = min(self.per_claim, self.games - first)
                worker.meter.rng = mix(seed + first)
                if result(&worker.state) == PLAYING:
                    random_games(&worker.state, count, tally, &worker.meter)
                    assert key(&worker.state) == key(&self.position.state)
                else:
                    tally[result(&worker.state)] += count
                worker.meter.nodes += count
                spend(&worker.meter, 1)
            close_meter(&worker.meter)
        for outcome in range(DRAW + 1):
            self.tally[outcome] += tally[outcome]
        self.stopped |= worker.meter.out
