# Going to the positions of a batch, in the games of a corpus.
#
# Needs position.pxi; and from the game `is_legal`, `result`.


cdef class Replay:
    """Takes a position at the start of its game as its own. `plies` has whole games, and `sample` two rows of 64 bits:
    a ply of those, in order, and the first ply of its game."""

    cdef BasePosition position
    cdef Buffer plies_memory, sample_memory
    cdef Ply* plies
    cdef int64_t* sample
    cdef size_t count
    cdef int64_t game

    def __init__(self, BasePosition position not None):
        self.position = position

    cdef int open(self, plies, sample) except -1:
        self.plies_memory, self.sample_memory = Buffer(plies), Buffer(sample)
        self.plies, self.sample = <Ply*>self.plies_memory.start, <int64_t*>self.sample_memory.start
        self.count, self.game = self.sample_memory.size // (2 * sizeof(int64_t)), -1
        return 0

    cdef Ply* seek(self, size_t number, const uint8_t* images) except NULL:
        """`images` has each move's under a symmetry, or is NULL."""
        cdef BasePosition position = self.position
        cdef int64_t wanted = self.sample[number], game = self.sample[self.count + number]
        cdef move_t move
        if not 0 <= game <= wanted < <int64_t>(self.plies_memory.size // sizeof(Ply)):
            raise IndexError("no such position")
        while position.length and (game != self.game or images != NULL or game + <int64_t>position.length > wanted):
            position.take_back()
        self.game = game
        while game + <int64_t>position.length < wanted and result(&position.state) == PLAYING:
            move = self.plies[game + position.length].move
            move = images[<uint8_t>move] if images != NULL else move
            if not is_legal(&position.state, move):
                break
            position.play(move)
        if game + <int64_t>position.length < wanted or result(&position.state) != PLAYING:
            raise IllegalGameError("it breaks the rules")
        return self.plies + wanted


cdef inline int gap_of(Ply* ply, move_t move) noexcept nogil:
    """-1 for the best move, and MAX_GAP for one that is not ranked."""
    cdef int i
    assert ply.count <= MAX_RANKED
    for i in range(ply.count):
        if ply.ranked[i] == move:
            return ply.gaps[i] if i else -1
    return MAX_GAP
