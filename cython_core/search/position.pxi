# A game's rules as a Python object, and the private copies of it that a job's threads work on.
#
# Needs from the game `State`, `Undo`, `candidates`, `clone`, `count_moves`, `expected_scores`, `is_chance`, `is_legal`,
# `key`, `list_moves`, `make`, `random_move`, `release`, `reserve`, `result`, `teams`, `turn`, `unmake`, `winning_move`.

cdef enum:
    MOVES_PER_LIST = 96  # for walking through any number of moves, a list at a time

cdef struct Played:
    move_t move
    uint64_t stamp  # no other move of any position has the same
    Undo undo

cdef struct Walk:
    move_t[MOVES_PER_LIST] moves
    int count, at


cdef inline void walk_from(State* s, Walk* walk, move_t first) noexcept nogil:
    walk.count = list_moves(s, first, walk.moves, MOVES_PER_LIST)
    walk.at = 0


cdef inline void begin_walk(State* s, Walk* walk) noexcept nogil:
    walk_from(s, walk, 0)


cdef inline bint next_move(State* s, Walk* walk, move_t* move) noexcept nogil:
    assert walk.at <= walk.count <= MOVES_PER_LIST
    if walk.at == MOVES_PER_LIST and walk.moves[MOVES_PER_LIST - 1] != UINT64_MAX:
        walk_from(s, walk, walk.moves[MOVES_PER_LIST - 1] + 1)
    if walk.at == walk.count:
        return False
    move[0] = walk.moves[walk.at]
    walk.at += 1
    return True


cdef uint64_t stamps = 0


cdef uint64_t new_stamp() noexcept:
    global stamps
    stamps += 1
    return stamps


cdef class BaseTask


cdef class BasePosition:
    cdef State state
    cdef Played* played
    cdef size_t length, room

    def __dealloc__(self):
        release(&self.state)
        free(self.played)

    cdef int copy_to(self, State* to) except -1:
        """Make a search's state this position."""
        if not clone(to, &self.state):
            raise MemoryError
        return 0

    @property
    def turn(self):
        return turn(&self.state)

    @property
    def chance(self):
        return result(&self.state) == PLAYING and is_chance(&self.state)

    @property
    def result(self):
        return result(&self.state)

    @property
    def key(self):
        return key(&self.state)

    def count(self):
        if result(&self.state) != PLAYING:
            return 0
        return <object>(count_moves(&self.state) - 1) + 1

    def moves(self):
        cdef Walk walk
        cdef move_t move = 0
        moves = []
        begin_walk(&self.state, &walk)
        while next_move(&self.state, &walk, &move):
            moves.append(move)
        return moves

    def is_legal(self, move_t move):
        return result(&self.state) == PLAYING and is_legal(&self.state, move)

    def random_move(self, uint64_t seed):
        if result(&self.state) != PLAYING:
            raise ValueError("the game is over")
        return random_move(&self.state, &seed)

    def winning_move(self):
        cdef move_t move = 0
        return move if result(&self.state) == PLAYING and winning_move(&self.state, &move) else None

    def expected_scores(self):
        """Each team's, by the network alone. In a dice game they are as if the mover had still to roll."""
        cdef BaseTask aside = self.set_aside()
        cdef double[MAX_TEAMS] scores
        expected_scores(&aside.workers.state, scores)
        return [scores[team] for team in range(teams(&self.state))]

    def policy(self):
        """The moves that a search would try, each with the network's odds on it."""
        cdef BaseTask aside = self.set_aside()
        cdef Choices choices
        candidates(&aside.workers.state, False, &choices, &aside.workers.meter)
        return {choices.items[i].move: choices.items[i].weight for i in range(choices.count)}

    cdef BaseTask set_aside(self):
        """A copy that the network can work on."""
        cdef BaseTask aside = BaseTask()
        if result(&self.state) != PLAYING:
            raise ValueError("the game is over")
        aside.make_workers(self, Job(bytearray(1)))
        return aside

    cpdef play(self, move_t move):
        cdef Played* grown
        if self.length == self.room:
            grown = <Played*>realloc(self.played, (2 * self.room + 64) * sizeof(Played))
            if grown == NULL:
                raise MemoryError
            self.played = grown
            self.room = 2 * self.room + 64
        if not reserve(&self.state):
            raise MemoryError
        self.played[self.length].move, self.played[self.length].stamp = move, new_stamp()
        assert is_legal(&self.state, move)
        make(&self.state, move, &self.played[self.length].undo)
        self.length += 1

    def play_all(self, moves):
        for move in moves:
            self.play(move)

    def undo(self):
        if self.length == 0:
            raise IndexError("no move to take back")
        self.take_back()

    cdef void take_back(self) noexcept:
        self.length -= 1
        unmake(&self.state, self.played[self.length].move, &self.played[self.length].undo)


cdef struct Worker:
    State state
    Meter meter
    char[128] gap  # two threads never write to one cache line


cdef class BaseTask:
    """Gives each thread of a job a copy of the position and a meter."""

    cdef Job job
    cdef BasePosition position  # a copy may borrow from it
    cdef void* memory_of_workers
    cdef Worker* workers  # from the start of a cache line
    cdef int threads

    def __dealloc__(self):
        self.free_workers()

    cdef void free_workers(self) noexcept:
        for thread in range(self.threads):
            release(&self.workers[thread].state)
        free(self.memory_of_workers)
        self.memory_of_workers = self.workers = NULL
        self.threads = 0

    cdef int make_workers(self, BasePosition position, Job job) except -1:
        if job.threads != self.threads:
            self.free_workers()
            self.memory_of_workers = calloc(1, job.threads * sizeof(Worker) + CACHE_LINE)
            if self.memory_of_workers == NULL:
                raise MemoryError
            self.workers = <Worker*>aligned(self.memory_of_workers, CACHE_LINE)
            self.threads = job.threads
        self.job = job
        self.position = position
        for thread in range(self.threads):
            position.copy_to(&self.workers[thread].state)
            open_meter(&self.workers[thread].meter, job, thread)
        return 0
