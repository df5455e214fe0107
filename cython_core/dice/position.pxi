# What both dice games show to Python beyond the rules: the network's view, for training it.
#
# Needs network.pxi, search/position.pxi; and from the game `INPUTS`, `active_rows`.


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
