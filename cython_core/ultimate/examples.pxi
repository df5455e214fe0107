# Positions as the trainer's network reads them, each under a random symmetry of the board.
#
# Needs board.pxi, evaluation.pxi, network.pxi, state.pxi.

include "../search/replay.pxi"

cdef enum:
    SYMMETRIES = 8
    LEFT_OUT = -2  # as a gap: the search would not try the move

cdef struct Example:  # as EXAMPLE in ninefold/training/ultimate/batch.py; all is from the mover's side
    uint16_t[SLOTS] patterns
    uint8_t[FREE + 1 + 18] flags  # the target, and then the open blocks that would make a line, as `line_threats`
    int16_t[81] gaps  # by move
    uint16_t turn


cdef inline int turned(int square, int symmetry) noexcept nogil:
    cdef int x = 2 - square % 3 if symmetry & 1 else square % 3, y = 2 - square // 3 if symmetry & 2 else square // 3
    return 3 * x + y if symmetry & 4 else 3 * y + x


cdef uint8_t[SYMMETRIES][256] IMAGES = [
    [9 * turned(move // 9, symmetry) + turned(move % 9, symmetry) if move < 81 else 81 for move in range(256)]
    for symmetry in range(SYMMETRIES)
]


cdef void write_example(State* s, Ply* ply, const uint8_t* images, Example* out) noexcept nogil:
    cdef Board* b = &s.now.board
    cdef int danger = finishing_blocks(b, b.turn ^ 1), threats = line_threats(b), block, cells, i
    assert result(s) == PLAYING
    out.turn, out.patterns[FREE] = b.turn, s.now.patterns[b.target] ^ b.turn
    for i in range(FREE + 1 + 18):
        out.flags[i] = (1 << b.target | threats << FREE + 1) >> i & 1
    for block in range(9):
        out.patterns[block] = s.now.patterns[block] ^ b.turn
        cells = safe_cells(b, block, danger) if allowed_blocks(b) >> block & 1 else 0
        for i in range(9):
            out.gaps[9 * block + i] = MAX_GAP if cells >> i & 1 else LEFT_OUT
    for i in range(ply.count):
        block = images[<uint8_t>ply.ranked[i]]
        if block < 81 and out.gaps[block] != LEFT_OUT:
            out.gaps[block] = gap_of(ply, ply.ranked[i])


cdef class Examples(Replay):
    def table(self, plies, sample, uint64_t seed):
        self.open(plies, sample)
        cdef bytearray table = bytearray(self.count * sizeof(Example))
        cdef uint8_t* images
        cdef size_t number
        for number in range(self.count):
            images = IMAGES[random_below(&seed, SYMMETRIES)]
            write_example(&self.position.state, self.seek(number, images), images, <Example*><char*>table + number)
        return table
