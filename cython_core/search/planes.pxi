# What a learning agent sees of a grid. Each cell has a byte for each team's mark, the viewer's first and the others in
# their order of play; then one that says whether the viewer may play there, and one whether the viewer is x.
#
# Needs from the game `State`, `teams`.


cdef inline size_t observed_size(State* s, size_t cells) noexcept nogil:
    return cells * (teams(s) + 2)


cdef void observe(State* s, int viewer, int8_t* owners, int8_t* mask, size_t cells, int8_t* out) noexcept nogil:
    assert 0 <= viewer < teams(s) and teams(s) + 2 <= 8
    cdef int count = teams(s), team
    cdef int8_t[MAX_TEAMS + 1][2][8] looks  # by owner + 1, and by whether the cell is legal
    cdef size_t cell
    memset(looks, 0, sizeof(looks))
    for team in range(count + 1):
        looks[team][1][count] = 1
        looks[team][0][count + 1] = looks[team][1][count + 1] = viewer == 0
        if team:
            looks[team][0][(team - 1 - viewer + count) % count] = 1
    for cell in range(cells - 1):  # a copy of fixed size is one instruction, and the next cell overwrites its excess
        memcpy(out + cell * (count + 2), looks[owners[cell] + 1][mask[cell]], 8)
    memcpy(out + (cells - 1) * (count + 2), looks[owners[cells - 1] + 1][mask[cells - 1]], count + 2)
