# Random games, sixteen at a time. All start from one position and move in step, so one team is to move in every lane.
#
# Needs board.pxi, state.pxi, tables.pxi.

cdef extern from "simd.h" nogil:  # short names, since the rules below are long formulas
    Shorts every "shorts_of"(int n)
    Shorts both "shorts_and"(Shorts a, Shorts b)
    Shorts either "shorts_or"(Shorts a, Shorts b)
    Shorts without "shorts_without"(Shorts a, Shorts b)
    Shorts plus "shorts_add"(Shorts a, Shorts b)
    Shorts minus "shorts_subtract"(Shorts a, Shorts b)
    Shorts equal "shorts_equal"(Shorts a, Shorts b)
    Shorts greater "shorts_greater"(Shorts a, Shorts b)
    Shorts shifted "shorts_shift"(Shorts a, int bits)

cdef enum:
    LANES = 16

cdef struct Games:
    Shorts[2][9] marks
    Shorts[9] empty
    Shorts[9] room  # how many bits `empty` has
    Shorts[2] won  # stays as it is once the game has ended
    Shorts open
    Shorts target  # the bit of the last move's cell
    Shorts playing

cdef struct Dice:  # eight xorshift128+ generators: 32 bits a lane
    uint64_t[8] older, newer, thrown


cdef inline Shorts scaled(Shorts high, Shorts low, Shorts bound) noexcept nogil:
    """A 32-bit fraction of the bound."""
    cdef Shorts middle = plus(shorts_multiply(high, bound), every(-32768))  # offset, so that a carry shows as a fall
    cdef Shorts carry = greater(middle, plus(middle, shorts_high_product(low, bound)))
    return minus(shorts_high_product(high, bound), carry)


cdef inline Shorts throw_dice(Dice* dice, Shorts bound) noexcept nogil:
    cdef uint64_t a, b
    cdef int i
    for i in range(8):
        a, b = dice.older[i], dice.newer[i]
        a ^= a << 23
        dice.older[i] = b
        dice.newer[i] = a ^ b ^ a >> 18 ^ b >> 5
        dice.thrown[i] = dice.newer[i] + b
    return scaled(shorts_load(dice.thrown), shorts_load(dice.thrown + 4), bound)


cdef inline Shorts have_lines(Shorts m) noexcept nogil:
    cdef Shorts rows = both(both(m, every(0o111)), both(shifted(m, 1), shifted(m, 2)))
    cdef Shorts columns = both(m, both(shifted(m, 3), shifted(m, 6)))
    cdef Shorts falling = equal(both(m, every(0o421)), every(0o421))
    cdef Shorts rising = equal(both(m, every(0o124)), every(0o124))
    return either(greater(either(rows, columns), every(0)), either(falling, rising))


cdef inline Shorts nth_bits(Shorts bits, Shorts rank) noexcept nogil:
    """The set bit with `rank` set bits below it."""
    cdef int i
    for i in range(8):
        bits = both(bits, plus(bits, greater(rank, every(i))))
    return both(bits, minus(every(0), bits))


cdef inline void move_all(Games* g, int team, Dice* dice) noexcept nogil:
    cdef Shorts[9] before, chosen
    cdef Shorts zero = every(0), total = zero, block_bit = zero, cells = zero, own = zero, skipped = zero
    cdef Shorts allowed = both(g.open, g.target), reached, rank, cell, line, closed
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
    assert result(s) == PLAYING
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
        while shorts_any(games.playing):
            move_all(&games, team, &dice)
            team ^= 1
        shorts_store(xs, games.won[0])
        shorts_store(os, games.won[1])
        kept = min(count, <uint64_t>LANES)
        for i in range(kept):
            tally[0 if HAS_LINE[xs[i]] else 1 if HAS_LINE[os[i]] else tiebreak(b, xs[i], os[i])] += 1
        count -= kept
