# What both dice games show to Python beyond the rules: the network's view, for training it.
#
# Needs network.pxi, rules.pxi, search/position.pxi; and from the game `INPUTS`, `active_rows`.


cdef class DicePosition(BasePosition):
    cdef Network network  # lent to the state and its clones

    cdef void attach(self, Network network) noexcept:
        self.network = network
        self.state.net = &network.net

    def inputs(self):
        """The network's rows, as numbers of 16 bits."""
        cdef uint16_t[INPUTS] rows
        active_rows(&self.state, rows)
        return (<char*>rows)[:sizeof(rows)]

    def play_through(self, plies_array, input_array, turn_array):
        """Make the moves of a game of self-play. Before each, write `inputs` and a byte for the mover."""
        cdef Buffer plies = Buffer(plies_array), inputs = Buffer(input_array), turns = Buffer(turn_array)
        cdef size_t count = plies.size // sizeof(Ply), i
        if inputs.size != count * INPUTS * sizeof(uint16_t) or turns.size != count:
            raise ValueError("the arrays do not fit the game")
        for i in range(count):
            if not is_legal(&self.state, (<Ply*>plies.start)[i].move):
                raise IllegalGameError("it breaks the rules")
            active_rows(&self.state, <uint16_t*>inputs.start + i * INPUTS)
            turns.start[i] = turn(&self.state)
            self.play((<Ply*>plies.start)[i].move)
