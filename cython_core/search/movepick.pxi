# The order in which alpha-beta tries a node's moves: the table's move, which often spares listing the others, and then
# the game's candidates by their policy and their history.
#
# Needs history.pxi, move_list.pxi, parameters.pxi, tt.pxi; and from the game `INDEX_BITS`, `Moves`, `State`,
# `is_legal`, `move_of`, `rank_candidates`, `turn`.

cdef enum:
    TT_MOVE_RANK = 1 << 19

cdef enum Stage:
    TRY_TT_MOVE, GENERATE, PICK

cdef struct MovePicker:
    Stage stage
    uint16_t tt_move16
    bint has_tt_move  # it is legal, so it is tried before the list and skipped there
    bint threatened
    int previous  # the `history_index` of the move that led here
    int item, left  # the last one picked, and how many have not been
    int top_rank  # leaving aside the table's advice
    Moves moves


cdef inline void open_picker(MovePicker* picker, uint16_t tt_move16, bint threatened, int previous) noexcept nogil:
    picker.stage, picker.tt_move16, picker.threatened, picker.previous = TRY_TT_MOVE, tt_move16, threatened, previous


cdef inline void add_history(MovePicker* picker, int team, History* history, Parameters* params) noexcept nogil:
    cdef Moves* moves = &picker.moves
    cdef uint16_t countermove = history.countermoves[team][picker.previous], move16
    cdef int top = INT32_MIN, i
    for i in range(moves.count):
        move16 = move16_of(move_of(moves, moves.items[i]))
        moves.items[i] += (
            history.scores[team][move16 % HISTORY_SIZE] * params.history_weight // HISTORY_LIMIT
            + (move16 == countermove) * params.countermove_bonus
        ) * (1 << INDEX_BITS)
        top = max(top, moves.items[i])
        if move16 == picker.tt_move16:  # on a large board it was not tried, since 16 bits do not name it
            moves.items[i] = TT_MOVE_RANK << INDEX_BITS | moves.items[i] & ((1 << INDEX_BITS) - 1)
    picker.top_rank = top >> INDEX_BITS
    assert picker.top_rank < TT_MOVE_RANK


cdef inline bint pick_move(
    MovePicker* picker, State* s, History* history, Parameters* params, Meter* meter, move_t* move
) noexcept nogil:
    """False when none is left."""
    cdef move_t tt_move = <move_t>picker.tt_move16 - 1
    if picker.stage == TRY_TT_MOVE:
        picker.stage, picker.has_tt_move, move[0] = GENERATE, picker.tt_move16 and is_legal(s, tt_move), tt_move
        if picker.has_tt_move:
            return True
    if picker.stage == GENERATE:
        rank_candidates(s, picker.threatened, &picker.moves, meter)
        assert picker.moves.count > 0
        add_history(picker, turn(s), history, params)
        picker.stage, picker.item, picker.left = PICK, INT32_MAX, picker.moves.count
    while picker.left:
        picker.left -= 1
        picker.item = best_below(&picker.moves, picker.item)
        move[0] = move_of(&picker.moves, picker.item)
        if not (picker.has_tt_move and move[0] == tt_move):
            return True
    return False


cdef inline bint has_one_reply(MovePicker* picker) noexcept nogil:
    """Not known while the table's move is being tried."""
    return picker.stage == PICK and picker.moves.count == 1


cdef inline int rank_deficit(MovePicker* picker) noexcept nogil:
    """How far the last move's rank trails the best."""
    assert picker.stage == PICK
    return min(max(picker.top_rank - (picker.item >> INDEX_BITS), 0), 1 << 16)
