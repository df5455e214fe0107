# What both dice games show to Python beyond the rules: the network's view, for training it.


cdef class DicePosition(BasePosition):
    cdef Network network  # lent to the state and its clones

    cdef void attach(self, Network network) noexcept:
        self.network = network
        self.state.net = &network.net

    def inputs(self):
        """The network's rows, as numbers of 16 bits."""
        cdef uint16_t[INPUTS] rows
        describe(&self.state, rows)
        return (<char*>rows)[:sizeof(rows)]

    def standing(self, int team):
        """The team's expected score by the network alone, as if the mover had still to roll."""
        return 0.5 + 0.5 * standing_for(&self.state, team)

    def outlook(self):
        """Before a roll: the mean over the rolls of what `standing` gives the mover after its likeliest action."""
        cdef State rolled
        cdef double total = 0, value
        cdef int roll
        for roll in range(1, FACES + 1):
            rolled = self.state
            take_roll(&rolled, roll)
            likeliest_action(&rolled, &value)
            total += value
        return 0.5 + 0.5 * total / <double>FACES

    def likeliest(self):
        """After a roll: the action that the network likes best."""
        cdef double value
        return likeliest_action(&self.state, &value)


cdef int likeliest_action(State* s, double* best) noexcept nogil:
    cdef uint64_t bits = distinct_actions(s)
    cdef State after
    cdef double value
    cdef int likeliest = 0
    best[0] = -INFINITY
    while bits:
        after = s[0]
        act(&after, lowest(bits))
        value = standing_for(&after, s.turn)
        if value > best[0]:
            best[0], likeliest = value, lowest(bits)
        bits &= bits - 1
    return likeliest
