# Positions as the trainer's network reads them: tables of blocks, contexts and moves that point into each other.
# Teams are in seats that count from the mover. ninefold/training/grid/batch.py names the columns.
#
# Needs accumulator.pxi, candidates.pxi, evaluation.pxi, grid.pyx, moves.pxi, network.pxi, onward.pxi, rules.pxi,
# shape.pxi, store.pxi.

cdef enum:
    OTHER_MOVES = 24  # in a wide area, so many at random stand for the moves that the search left out
    LEAF_SLOTS = 1 << 16

cdef struct ContextRow:
    int32_t parent_context, parent_block, step, block
    int16_t[MAX_TEAMS * CHANNELS] onward

cdef struct MoveRow:
    int32_t position, context, target_level, target_context
    float policy  # the search's odds on it
    float[DEAD_LINE] inputs


cdef void* append(Stack* stack, size_t size) except NULL:
    if not make_room(stack, 1, size):
        raise MemoryError
    stack.count += 1
    return <char*>stack.items + (stack.count - 1) * size


cdef bytes drain(Stack* stack, size_t size):
    cdef size_t count = stack.count
    stack.count = 0
    return (<char*>stack.items)[:count * size] if count else b""


cdef class Examples:
    """Turns positions of games that began at the empty `start` into tables. The board must be kept as an array."""

    cdef Position start
    cdef State state
    cdef Stack[MAX_LEVELS] counts, children, contexts
    cdef Stack moves, areas
    cdef int32_t* block_rows  # by a block's word, for the present position
    cdef int32_t* context_rows  # likewise, + 1
    cdef int32_t[LEAF_SLOTS] leaf_rows  # by a hash of the counts: blocks with the same ones share a row

    def __init__(self, Position start not None):
        if start.state.words == NULL or start.state.events.count:
            raise ValueError("the board is too large, or not empty")
        self.start = start
        self.block_rows = <int32_t*>calloc(2 * start.state.first_word[start.state.shape.depth], sizeof(int32_t))
        if self.block_rows == NULL:
            raise MemoryError
        self.context_rows = self.block_rows + start.state.first_word[start.state.shape.depth]

    def __dealloc__(self):
        for level in range(MAX_LEVELS):
            free(self.counts[level].items)
            free(self.children[level].items)
            free(self.contexts[level].items)
        free(self.moves.items)
        free(self.areas.items)
        free(self.block_rows)
        release(&self.state)

    def tables(self, plies, sample_array, uint64_t seed):
        """`plies` has whole games, and the sample two rows of 64 bits: a ply of those, in order, and the first ply of
        its game."""
        cdef Buffer memory = Buffer(plies), sample_memory = Buffer(sample_array)
        cdef uint64_t* sample = <uint64_t*>sample_memory.start
        cdef size_t count = sample_memory.size // (2 * sizeof(uint64_t)), number
        cdef Ply* all_plies = <Ply*>memory.start
        cdef State* s = &self.state
        cdef size_t game = -1, made = 0, first, wanted
        cdef int depth = self.start.state.shape.depth, level
        cdef Undo undo
        self.start.copy_to(s)
        s.accumulator.stamp = 0  # it is about to be a copy no longer
        memset(self.leaf_rows, 0, sizeof(self.leaf_rows))
        for level in range(depth):
            self.add_block(level, level, True)
        for number in range(count):
            wanted, first = sample[number], sample[count + number]
            if not first <= wanted < memory.size // sizeof(Ply):
                raise IndexError("no such position")
            if first != game or wanted < made:
                game = made = first
                self.restart()
            while made < wanted and result(s) == PLAYING and is_legal(s, all_plies[made].move) and reserve(s):
                make(s, all_plies[made].move, &undo)
                made += 1
            if made < wanted or result(s) != PLAYING or not make_root(s):
                raise IllegalGameError("it breaks the rules")
            self.add_position(all_plies + wanted, &seed)
        return (
            [drain(&self.counts[level], s.shape.teams * CHANNELS * sizeof(float)) for level in range(depth)],
            [drain(&self.children[level], s.shape.children * sizeof(int32_t)) for level in range(depth - 1)],
            [drain(&self.contexts[level], sizeof(ContextRow)) for level in range(depth)],
            drain(&self.areas, 3 * sizeof(int32_t)),
            drain(&self.moves, sizeof(MoveRow)),
        )

    cdef void restart(self) noexcept:
        """Back to the start, without the cost of a new copy's buffers."""
        cdef State* s = &self.state
        cdef State* start = &self.start.state
        retract(s, 0, start.blocks.count)
        s.now, s.threats.count, whole_board(s).threat = start.now, 0, 0
        s.accumulator.events, s.accumulator.kept_events, s.accumulator.blocks = 0, 0, MAX_LEVELS

    cdef int add_block(self, int level, uint32_t number, bint bare) except -1:
        """Returns its row. Row 0 of each level is an untouched block. A child is given as its seat if it is won, as
        `teams` if it is drawn, and otherwise as its row + `teams` + 1."""
        cdef State* s = &self.state
        cdef int count = s.shape.teams, row = self.counts[level].count, seat, outcome
        cdef size_t size = count * CHANNELS * sizeof(float), at
        cdef uint64_t[MAX_TEAMS * 4] counts  # CHANNELS floats each
        cdef uint64_t mixed = 0
        cdef uint32_t step, word
        cdef int32_t* children
        for seat in range(count):
            memcpy(counts + seat * CHANNELS // 2, sums_of(s, number)[seat_team(s, seat)].counts, size // count)
        if 0 < level == s.shape.depth - 1:
            for at in range(size // sizeof(uint64_t)):
                mixed = mix(mixed + counts[at])
            at = mixed % LEAF_SLOTS
            if row and memcmp(<char*>self.counts[level].items + self.leaf_rows[at] * size, counts, size) == 0:
                return self.leaf_rows[at]
            self.leaf_rows[at] = row
        memcpy(append(&self.counts[level], size), counts, size)
        if level + 1 < s.shape.depth:
            children = <int32_t*>append(&self.children[level], s.shape.children * sizeof(int32_t))
            for step in range(s.shape.children):
                at = s.first_word[level + 1] + block_number(s, number).index * s.shape.children + step
                word = 0 if bare else s.words[at]
                outcome = <int>(word & ((1 << OWNER_BITS) - 1)) - 1
                if outcome == PLAYING:
                    self.block_rows[at] = self.add_block(level + 1, word >> OWNER_BITS, False) if word else 0
                    children[step] = self.block_rows[at] + count + 1
                else:
                    children[step] = count if outcome == DRAW else (outcome + count - s.now.turn) % count
        return row

    cdef int add_context(self, int level, uint64_t index) except -1:
        cdef State* s = &self.state
        cdef size_t at = s.first_word[level] + index
        cdef uint64_t above = index // s.shape.children
        cdef ContextRow row
        if self.context_rows[at] == 0:
            memset(&row, 0, sizeof(row))
            row.step, row.block = index % s.shape.children, self.block_rows[at]
            if level:
                count_onward(s, level, index, sums_at(s, level, index), row.onward, CHANNELS)
                row.parent_context = self.add_context(level - 1, above)
                row.parent_block = self.block_rows[s.first_word[level - 1] + above]
            (<ContextRow*>append(&self.contexts[level], sizeof(ContextRow)))[0] = row
            self.context_rows[at] = self.contexts[level].count
        return self.context_rows[at] - 1

    cdef int add_position(self, Ply* ply, uint64_t* rng) except -1:
        cdef State* s = &self.state
        cdef move_t[MAX_WEIGHED] moves
        cdef int count = 0, i
        assert result(s) == PLAYING and s.accumulator.events == s.events.count
        memset(self.block_rows, 0, 2 * s.first_word[s.shape.depth] * sizeof(int32_t))
        self.block_rows[0] = self.add_block(0, MAX_LEVELS, False)
        cdef int32_t[3] area = [s.now.area.level, self.add_context(s.now.area.level, s.now.area.index), s.now.turn]
        if in_one_block(s):
            count = moves_to_weigh(s, moves)
        else:
            for i in range(ply.count):
                if is_legal(s, ply.ranked[i]):
                    count = add_new(moves, count, ply.ranked[i])
            for _ in range(OTHER_MOVES):
                count = add_new(moves, count, random_move(s, rng))
        for i in range(count):
            self.add_move(ply, moves[i])
        memcpy(append(&self.areas, sizeof(area)), area, sizeof(area))
        return 0

    cdef int add_move(self, Ply* ply, move_t move) except -1:
        cdef State* s = &self.state
        cdef int leaves = s.shape.depth - 1, kind, i
        cdef MoveRow row
        cdef Path path
        cdef Area target = Area(0, 0)
        memset(&row, 0, sizeof(row))
        find_path(&s.shape, move, &path)
        cdef Lines lines = lines_through(&s.shape, path.step[leaves + 1], s.accumulator.scratch)
        while lines.first != lines.end:
            kind = row_of_line(s, move, lines.first)
            if kind != DEAD_LINE:
                row.inputs[kind] += 1
            lines.first += s.shape.length - 1
        if leaves:
            row.inputs[SAME_BLOCK] = sends_back(s, &path, &target, row.inputs[0] > 0)
        for i in range(ply.count):
            if ply.ranked[i] == move:
                row.policy = exp(-ply.gaps[i] / <double>GAP_UNIT)
        row.position, row.context = self.areas.count, self.add_context(leaves, path.index[leaves])
        row.target_level, row.target_context = target.level, self.add_context(target.level, target.index)
        (<MoveRow*>append(&self.moves, sizeof(MoveRow)))[0] = row
        return 0
