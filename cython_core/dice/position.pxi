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
