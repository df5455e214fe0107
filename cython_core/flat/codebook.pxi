# Which row of the network's first layer a line's pattern has, and weights for the boards that have no learnt ones.
#
# Needs network.pxi, patterns.pxi.

cdef enum:
    LEARNT_REACH = 4


cdef inline int shortened(int half_code, bint exact) noexcept nogil:
    """As the learnt rows see it. The mark that makes a run too long for line=exact stops the view a cell sooner."""
    cdef int far = 1 << LEARNT_REACH
    if half_code < 2 * far:
        return half_code
    if exact and half_code & far and not half_code & far // 2:
        far //= 2
    return half_code & (far - 1) | far


cdef void assign_rows(LineRules* rules, int team, bint learnt) noexcept nogil:
    """A learnt row belongs to a pair of half codes. Otherwise the row's number is the worth of the open windows."""
    cdef int[MAX_REACH + 1] missing
    cdef bint exact = is_exact(rules, team), stops_sooner = exact and rules.length == LEARNT_REACH + 1
    cdef int ahead, behind, windows, row, low, high, k
    for behind in range(1, 1 << rules.half):
        for ahead in range(1, 1 << rules.half):
            windows = open_windows(rules, ahead, behind, exact, missing)
            row = 0
            if learnt and windows:
                low, high = shortened(ahead, stops_sooner), shortened(behind, stops_sooner)
                low, high = min(low, high), max(low, high)
                row = high * (high - 1) // 2 + low - 1
            elif not learnt:
                for k in range(windows):
                    row += 60 if missing[k] == 0 else 27 if missing[k] == 1 else 9 if missing[k] == 2 else (
                        3 if missing[k] == 3 else 1
                    )
            assert 0 <= row < ROWS
            rules.patterns[ahead | behind << rules.half | team * rules.lax].row = row


cdef void count_windows(Weights* weights, int usual) noexcept nogil:
    """Weights for a board that has no learnt ones. One feature is the worth of a team's windows through the cell;
    the next is what that has above `usual`, which is where good lines cross."""
    cdef int row, feature, unit
    memset(weights, 0, sizeof(Weights))
    for row in range(ROWS):
        weights.rows[row].of[0] = weights.rows[row].of[1] = row
    weights.bias.of[1] = weights.bias.of[HALF + 1] = -usual
    for unit in range(2):  # the mover's lead and the other's, of which the hidden layer keeps the positive one
        weights.to_score.of[unit] = 16 * (1 - 2 * unit)
        weights.hidden_bias.of[unit] = 30 * (1 - 2 * unit)
        for feature in range(2):
            weights.to_hidden[feature][unit] = (0.55 + 0.3 * feature) * (1 - 2 * unit)
            weights.to_hidden[HALF + feature][unit] = -(0.45 + 0.1 * feature) * (1 - 2 * unit)
    weights.rank_bias[0] = 0.075 * (NAT << RANK_SHIFT)
    weights.rank_bias[HALF] = 0.055 * (NAT << RANK_SHIFT)
