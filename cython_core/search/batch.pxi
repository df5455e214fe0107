# Many games at once, for learning agents: each step makes one action in every game, throws any dice, and begins a
# game again when it ends. An agent's actions count from 0, and two tables turn them into moves and back.
#
# Needs position.pxi; and from the game `State`, `Undo`, `copy_rules`, `is_chance`, `is_legal`, `make`, `observe`,
# `observed_size`, `random_move`, `release`, `reserve`, `result`, `turn`.

cdef struct Seat:
    uint64_t rng
    int64_t length  # actions made in this game
    State state  # last, since its own end is seldom touched


cdef void* items_of(array, size_t size) except NULL:
    """The memory of an array, which the caller keeps alive."""
    cdef Buffer buffer = Buffer(array)
    if buffer.size != size:
        raise ValueError("an array does not fit the batch")
    return buffer.start


cdef class Batch:
    """`moves` has each action's move and `actions` each such move's action, in 32 bits. `owners` has a byte for each
    action: the team that has marked its cell at the start, or -1. Every array must be writable and contiguous.
    """

    cdef BasePosition start
    cdef object tables
    cdef int32_t* moves
    cdef int32_t* actions
    cdef int8_t* first_owners
    cdef int8_t* owners
    cdef Seat* seats
    cdef size_t count, width, observed
    cdef int64_t longest

    def __init__(self, BasePosition start not None, size_t count, moves, actions, owners, int64_t longest):
        cdef size_t i
        self.start, self.tables, self.width, self.longest = start, (moves, actions, owners), len(moves), longest
        self.moves = <int32_t*>items_of(moves, self.width * sizeof(int32_t))
        self.actions = <int32_t*>items_of(actions, self.width * sizeof(int32_t))
        self.first_owners = <int8_t*>items_of(owners, self.width)
        self.observed = observed_size(&start.state, self.width)
        self.seats = <Seat*>calloc(count, sizeof(Seat))
        self.owners = <int8_t*>malloc(count * self.width)
        if self.seats == NULL or self.owners == NULL:
            raise MemoryError
        self.count = count
        for i in range(count):
            if not self.begin(i):
                raise MemoryError

    def __dealloc__(self):
        cdef size_t i
        for i in range(self.count):
            release(&self.seats[i].state)
        free(self.seats)
        free(self.owners)

    cdef bint begin(self, size_t i) noexcept nogil:
        self.seats[i].length = 0
        memcpy(self.owners + i * self.width, self.first_owners, self.width)
        return copy_rules(&self.seats[i].state, &self.start.state)

    cdef void throw_dice(self, Seat* seat) noexcept nogil:
        cdef Undo undo
        while result(&seat.state) == PLAYING and is_chance(&seat.state):
            make(&seat.state, random_move(&seat.state, &seat.rng), &undo)

    def reset(self, uint64_t seed):
        cdef size_t i
        for i in range(self.count):
            if not self.begin(i):
                raise MemoryError
            self.seats[i].rng = mix(mix(seed) + i)
            self.throw_dice(self.seats + i)

    def step(self, action_array, result_array):
        """Takes an action of 64 bits for each game. Writes a byte for each: PLAYING, the result of the game that has
        just ended, or DRAW + 1 if it grew too long. If an action is illegal, nothing is done, and its game is returned.
        """
        cdef int64_t* actions = <int64_t*>items_of(action_array, self.count * sizeof(int64_t))
        cdef int8_t* results = <int8_t*>items_of(result_array, self.count)
        cdef size_t i, legal = 0
        cdef bint has_memory = True
        with nogil:
            while legal < self.count and self.allows(legal, actions[legal]):
                legal += 1
            for i in range(self.count if legal == self.count else 0):
                has_memory = has_memory and self.act(i, actions[i], results + i)
        if not has_memory:
            raise MemoryError
        return None if legal == self.count else legal

    cdef bint allows(self, size_t i, int64_t action) noexcept nogil:
        return <uint64_t>action < self.width and is_legal(&self.seats[i].state, self.moves[action])

    cdef bint act(self, size_t i, int64_t action, int8_t* ending) noexcept nogil:
        cdef Seat* seat = self.seats + i
        cdef Undo undo
        if not reserve(&seat.state):
            return False
        assert result(&seat.state) == PLAYING and not is_chance(&seat.state)
        self.owners[i * self.width + action] = turn(&seat.state)
        make(&seat.state, self.moves[action], &undo)
        seat.length += 1
        ending[0] = result(&seat.state)
        if ending[0] == PLAYING and seat.length >= self.longest:
            ending[0] = DRAW + 1
        if ending[0] != PLAYING and not self.begin(i):
            return False
        self.throw_dice(seat)
        return True

    def observe(self, observation_array, mask_array, turn_array, int team=-1):
        """Writes bytes for each game: what `team` sees, or by default the mover; its legal actions; and the mover."""
        cdef int8_t* observations = <int8_t*>items_of(observation_array, self.count * self.observed)
        cdef int8_t* masks = <int8_t*>items_of(mask_array, self.count * self.width)
        cdef int8_t* turns = <int8_t*>items_of(turn_array, self.count)
        cdef int8_t* mask
        cdef State* s
        cdef Walk walk
        cdef move_t move = 0
        cdef size_t i
        cdef int viewer
        with nogil:
            memset(masks, 0, self.count * self.width)
            for i in range(self.count):
                s, mask = &self.seats[i].state, masks + i * self.width
                turns[i] = turn(s)
                viewer = turn(s) if team < 0 else team
                if viewer == turn(s) and not is_chance(s):
                    begin_walk(s, &walk)
                    while next_move(s, &walk, &move):
                        mask[self.actions[move]] = 1
                observe(s, viewer, self.owners + i * self.width, mask, self.width, observations + i * self.observed)

    def draw_actions(self, action_array):
        """Writes a uniformly random legal action, in 64 bits, for each game."""
        cdef int64_t* actions = <int64_t*>items_of(action_array, self.count * sizeof(int64_t))
        cdef size_t i
        with nogil:
            for i in range(self.count):
                actions[i] = self.actions[random_move(&self.seats[i].state, &self.seats[i].rng)]
