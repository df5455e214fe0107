# Threat-space search: wins in which every move of the attacker's is a four, an open three or a forced block. Every
# answer of the defender's is tried, so a win is a proof. Not for Renju, where a far mark may change what is forbidden.
#
# With a win comes its relevance zone: one more mark of the defender's, anywhere outside it, leaves the win as it is.
#
# Needs board.pxi, candidates.pxi, patterns.pxi, rules.pxi, search/move_list.pxi, search/position.pxi, threats.pxi.

cdef enum:
    THREATS_TRIED = 5  # in one position, in the policy's order

cdef struct Attack:
    Meter* meter
    uint64_t last_node  # it gives up after that
    int move  # the first of the win that was found last


cdef bint vct_attack(State* s, int threats, Cells* zone, Attack* attack) noexcept nogil:
    """The attacker is to move, and may make so many threats before its last run of fours."""
    assert not s.board.rules.renju
    cdef Moves moves
    cdef Cells cells
    cdef Undo undo
    cdef bint hopeless = False, won = False
    cdef int attacker = s.turn, item = INT32_MAX, cell = first_cell(s, attacker, WINS), i
    if cell >= 0:
        won = True
    elif s.result != PLAYING or attack.meter.nodes > attack.last_node or spend_node(attack.meter, 4 * node_work(s)):
        return False
    elif summary(s, 1 - attacker) & WINS:
        moves.items[0] = cell_to_block(s, &hopeless)
        moves.count = not hopeless
        threats += 1
    elif vcf(s, attack.meter, &cell):
        won = try_four(s, cell, MAX_FOURS, zone, attack.meter)
        moves.count = 0
    elif threats == 0:
        return False
    else:
        memset(&cells, 0, sizeof(Cells))
        add_cells(s, &cells, attacker, FOURS | OPEN_THREES)
        moves.count = list_cells(s, &cells, moves.items)
        if moves.count > 1:
            rank_moves(s, &moves)
    for i in range(0 if won else min(moves.count, <int>THREATS_TRIED)):
        item = best_below(&moves, item)
        cell, cells = item & (MAX_CELLS - 1), zone[0]
        make(s, cell, &undo)
        won = vct_defend(s, threats - 1, &cells, attack)
        unmake(s, cell, &undo)
        if won:
            zone[0] = cells
            break
    if won:
        attack.move = cell
        add_cell(zone, cell)
        add_cells(s, zone, 1 - attacker, FOURS | WINS)
    return won


cdef bint vct_defend(State* s, int threats, Cells* zone, Attack* attack) noexcept nogil:
    cdef int[MAX_CELLS] answers
    cdef Undo undo
    cdef int attacker = 1 - s.turn, count, i
    cdef uint32_t threatened = summary(s, attacker)
    cdef bint won = True
    if s.result != PLAYING or summary(s, s.turn) & WINS or not threatened & (WINS | FORKS):
        return False
    if threatened & WINS:
        count, answers[0] = 1, first_cell(s, attacker, WINS)
        add_cells(s, zone, attacker, WINS)
        add_cells(s, zone, s.turn, FOURS)
    else:  # a mark that gives the defender a three gives it a four to answer with
        count = answers_to_forks(s, answers)
        add_cells(s, zone, attacker, FOURS)
        add_cells(s, zone, s.turn, FOURS | THREES)
    for i in range(count):
        make(s, answers[i], &undo)
        won = vct_attack(s, threats, zone, attack)
        unmake(s, answers[i], &undo)
        if not won:
            break
    return won


cdef int vct(State* s, int most_threats, uint64_t nodes, Cells* zone, Meter* meter) noexcept nogil:
    """The first move of a win with the fewest threats, or -1."""
    cdef Attack attack = Attack(meter, meter.nodes + nodes, 0)
    cdef int threats
    for threats in range(0 if s.board.rules.renju else most_threats + 1):
        memset(zone, 0, sizeof(Cells))
        if vct_attack(s, threats, zone, &attack):
            return attack.move
    return -1


def threat_win(BasePosition position not None, int most_threats, uint64_t nodes, Job job not None):
    """The moves that begin a win by threats, for as long as the answers are forced; whether they end the game; and the
    win's zone. Or None."""
    cdef State* s = &position.state
    cdef int[MAX_CELLS] cells
    cdef Cells zone, rest
    cdef Meter meter
    open_meter(&meter, job, 1)
    cdef int attacker = s.turn, cell = vct(s, most_threats, nodes, &zone, &meter)
    if cell < 0:
        return None
    line = []
    while cell >= 0:
        line.append(cell)
        position.play(cell)
        cell = -1 if s.result != PLAYING else first_cell(s, attacker, WINS)
        if cell >= 0:
            line.append(cell)
            position.play(cell)
            cell = vct(s, 0, nodes, &rest, &meter)
    is_whole = s.result == attacker
    for _ in line:
        position.undo()
    return line, is_whole, [cells[i] for i in range(list_cells(s, &zone, cells))]
