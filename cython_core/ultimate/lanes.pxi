# Random games, sixteen at a time. All start from one position and move in step, so one team is to move in every lane.

cdef extern from "ultimate/lanes.h" nogil:
    ctypedef struct Lanes:
        pass
    Lanes every "lanes_of"(int n)
    Lanes load "lanes_load"(const void* source)
    void store "lanes_store"(void* to, Lanes a)
    bint anywhere "lanes_any"(Lanes mask)
    Lanes both "lanes_and"(Lanes a, Lanes b)
    Lanes either "lanes_or"(Lanes a, Lanes b)
    Lanes without "lanes_without"(Lanes a, Lanes b)
    Lanes plus "lanes_add"(Lanes a, Lanes b)
    Lanes minus "lanes_subtract"(Lanes a, Lanes b)
    Lanes equal "lanes_equal"(Lanes a, Lanes b)
    Lanes greater "lanes_greater"(Lanes a, Lanes b)  # signed
    Lanes shifted "lanes_shift"(Lanes a, int bits)  # to the right
    Lanes scaled "lanes_scale"(Lanes high, Lanes low, Lanes bound)  # a 32-bit fraction of the bound

cdef enum:
    LANES = 16

cdef struct Games:
    Lanes[2][9] marks
    Lanes[9] empty
    Lanes[9] room  # how many bits `empty` has
    Lanes[2] won  # stays as it is once the game has ended
    Lanes open
    Lanes target  # the bit of the last move's cell
    Lanes playing

cdef struct Dice:  # eight xorshift128+ generators: 32 bits a lane
    uint64_t[8] older, newer, thrown


cdef inline Lanes throw_dice(Dice* dice, Lanes bound) noexcept nogil:
    cdef uint64_t a, b
    cdef int i
    for i in range(8):
        a, b = dice.older[i], dice.newer[i]
        a ^= a << 23
        dice.older[i] = b
        dice.newer[i] = a ^ b ^ a >> 18 ^ b >> 5
        dice.thrown[i] = dice.newer[i] + b
    return scaled(load(dice.thrown), load(dice.thrown + 4), bound)


cdef inline Lanes have_lines(Lanes m) noexcept nogil:
    cdef Lanes rows = both(both(m, every(0o111)), both(shifted(m, 1), shifted(m, 2)))
    cdef Lanes columns = both(m, both(shifted(m, 3), shifted(m, 6)))
    cdef Lanes falling = equal(both(m, every(0o421)), every(0o421)), rising = equal(both(m, every(0o124)), every(0o124))
    return either(greater(either(rows, columns), every(0)), either(falling, rising))


cdef inline Lanes nth_bits(Lanes bits, Lanes rank) noexcept nogil:
    """The set bit with `rank` set bits below it."""
    cdef int i
    for i in range(8):
        bits = both(bits, plus(bits, greater(rank, every(i))))
    return both(bits, minus(every(0), bits))


cdef inline void move_all(Games* g, int team, Dice* dice) noexcept nogil:
    cdef Lanes[9] before, chosen
    cdef Lanes zero = every(0), total = zero, block_bit = zero, cells = zero, own = zero, skipped = zero
    cdef Lanes allowed = both(g.open, g.target), reached, rank, cell, line, closed
    cdef int block
    allowed = either(allowed, both(g.open, equal(allowed, zero)))
    for block in range(9):
        before[block] = total
        total = plus(total, without(g.room[block], equal(both(allowed, every(1 << block)), zero)))
    rank = throw_dice(dice, total)

    reached = greater(total, rank)
    for block in range(8, -1, -1):  # the last block that starts at or before the rank
        chosen[block] = without(reached, greater(before[block], rank))
        reached = without(reached, chosen[block])
        block_bit = either(block_bit, both(chosen[block], every(1 << block)))
        skipped = either(skipped, both(chosen[block], before[block]))
        cells = either(cells, both(chosen[block], g.empty[block]))
        own = either(own, both(chosen[block], g.marks[team][block]))
    cell = nth_bits(cells, minus(rank, skipped))
    line = have_lines(either(own, cell))
    closed = either(line, equal(cells, cell))

    for block in range(9):  # a closed block is never allowed again, so its cells need no clearing
        g.marks[team][block] = either(g.marks[team][block], both(chosen[block], cell))
        g.empty[block] = without(g.empty[block], both(chosen[block], cell))
        g.room[block] = plus(g.room[block], chosen[block])
    g.target = cell
    g.open = without(g.open, both(block_bit, closed))
    g.won[team] = either(g.won[team], both(both(block_bit, line), g.playing))
    g.playing = without(g.playing, either(have_lines(g.won[team]), equal(g.open, zero)))


cdef inline void deal(Games* g, Board* b) noexcept nogil:
    cdef int block, team
    for block in range(9):
        g.empty[block] = every(b.empty[block])
        g.room[block] = every(popcount(b.empty[block]))
        for team in range(2):
            g.marks[team][block] = every(b.marks[team][block])
    g.won[0], g.won[1] = every(b.won[0]), every(b.won[1])
    g.open = every(b.open)
    g.target = every(1 << b.target)
    g.playing = every(-1)


cdef void random_games(State* s, uint64_t count, uint64_t* tally, Meter* meter) noexcept nogil:
    cdef Board* b = &s.now.board
    cdef Games games
    cdef Dice dice
    cdef uint16_t[LANES] xs, os
    cdef int team, i, kept
    for i in range(8):
        dice.older[i], dice.newer[i] = random_bits(&meter.rng), random_bits(&meter.rng)
    while count and not spend(meter, 200):
        deal(&games, b)
        team = b.turn
        while anywhere(games.playing):
            move_all(&games, team, &dice)
            team ^= 1
        store(xs, games.won[0])
        store(os, games.won[1])
        kept = min(count, <uint64_t>LANES)
        for i in range(kept):
            tally[0 if HAS_LINE[xs[i]] else 1 if HAS_LINE[os[i]] else tiebreak(b, xs[i], os[i])] += 1
        count -= kept
