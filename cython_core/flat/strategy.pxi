# A winning strategy as a certificate's steps, each with its relevance zones. docs/solving.md says what the steps mean.
#
# The zones must cover those that verifier/wins.py works out, or the checker would ask for replies that were left out.
#
# Needs fours.pxi, patterns.pxi, rules.pxi, symmetry.pxi, threats.pxi.

cdef enum StepKind:
    PLAY_STEP, FOURS_STEP, ANSWER_STEP, LATER_STEP

cdef enum:
    PASS = -1  # in place of a cell

cdef struct ProofStep

cdef struct Branch:
    int cell  # of a LATER_STEP, the symmetry that leads to the position's `folded_hash`
    bint answers_more  # it also answers the moves outside its zone
    ProofStep* then

cdef struct ProofStep:
    StepKind kind
    int count
    int number  # in the certificate, once it is written
    uint64_t* zone  # the win holds if the defender has one more mark outside this
    uint64_t* second_zone  # or two, the second outside this; NULL unless it is a win by fours
    Branch* branches

cdef struct Arena:
    char* free
    char* end


cdef ProofStep* new_step(State* s, Arena* arena, StepKind kind, int count, Cells* zone, Cells* second) noexcept nogil:
    """NULL if there is no room."""
    cdef size_t zone_size = s.board.words * sizeof(uint64_t)
    cdef ProofStep* step = <ProofStep*>arena.free
    if <size_t>(arena.end - arena.free) < sizeof(ProofStep) + 2 * zone_size + count * sizeof(Branch):
        return NULL
    step.kind, step.count, step.number, step.branches = kind, count, 0, <Branch*>(step + 1)
    step.zone = <uint64_t*>memcpy(step.branches + count, zone, zone_size)
    step.second_zone = <uint64_t*>memcpy(step.zone + s.board.words, second, zone_size) if second else NULL
    arena.free = <char*>(step.zone + s.board.words * (2 if second else 1))
    return step


cdef inline void add_zone(State* s, Cells* cells, uint64_t* zone) noexcept nogil:
    cdef int word
    for word in range(s.board.words):
        cells.bits[word] |= zone[word]


cdef inline int narrow_to_zone(State* s, Cells* cells, uint64_t* zone) noexcept nogil:
    """Returns how many that takes away."""
    cdef int gone = 0, word
    for word in range(s.board.words):
        gone += popcount(cells.bits[word] & ~zone[word])
        cells.bits[word] &= zone[word]
    return gone


cdef void add_run_of_fours(State* s, int* fours, int count, Cells* zones) noexcept nogil:
    """To both zones. The fours are listed from the last to the first."""
    cdef Undo attack, block
    cdef int attacker = s.turn, cell = fours[count - 1], gap
    make(s, cell, &attack)
    add_cell(zones, cell)
    add_cells(s, zones, attacker, WINS)
    add_cells(s, zones, 1 - attacker, FOURS)
    add_cells(s, zones + 1, 1 - attacker, THREES)
    if count > 1:
        gap = first_cell(s, attacker, WINS)
        make(s, gap, &block)
        add_run_of_fours(s, fours, count - 1, zones)
        unmake(s, gap, &block)
    unmake(s, cell, &attack)


cdef ProofStep* win_by_fours(State* s, Arena* arena, Meter* meter) noexcept nogil:
    """The shortest that a quick hunt finds, or NULL. Neither team has a four on the board."""
    cdef Hunt hunt, shorter
    cdef Cells[2] zones
    cdef int i
    begin_hunt(&hunt, meter, NULL)
    if summary(s, s.turn) & FORKS:
        hunt.fours[0], hunt.count = first_fork(s, s.turn), 1
    elif not try_fours(s, MAX_FOURS, &hunt):
        return NULL
    while hunt.count > 2:
        begin_hunt(&shorter, meter, NULL)
        if not try_fours(s, hunt.count - 2, &shorter):
            break
        hunt = shorter
    memset(zones, 0, sizeof(zones))
    add_run_of_fours(s, hunt.fours, hunt.count, zones)
    add_zone(s, zones + 1, zones[0].bits)
    cdef ProofStep* step = new_step(s, arena, FOURS_STEP, hunt.count, zones, zones + 1)
    for i in range(hunt.count if step else 0):
        step.branches[i] = Branch(hunt.fours[hunt.count - 1 - i], False, NULL)
    return step


cdef class StepWriter:
    """Steps name no position, so equal ones are written once."""

    cdef list names
    cdef dict numbers

    def __init__(self, list names not None):
        """Of the cells."""
        self.names, self.numbers = [*names, "pass"], {}

    cdef int add(self, str text) except -1:
        return self.numbers.setdefault(text, len(self.numbers) + 1)

    cdef int write(self, ProofStep* step) except -1:
        """Returns its number. That of nothing is 0."""
        cdef Branch* branch
        cdef int i
        if step == NULL or step.number:
            return step.number if step else 0
        if step.kind == LATER_STEP:
            step.number = self.add("later")
            if step.branches.cell != NO_SYMMETRY:
                step.number = self.add(f"mirror {step.branches.cell} {step.number}")
            return step.number
        words = ["play" if step.kind == PLAY_STEP else "fours" if step.kind == FOURS_STEP else "answer"]
        for i in range(step.count):
            branch = step.branches + i
            name = self.names[len(self.names) - 1 if branch.cell == PASS else branch.cell]
            words.append(name + "*" if branch.answers_more and branch.cell != PASS else name)
            if step.kind == ANSWER_STEP or i == step.count - 1:
                words.append(str(self.write(branch.then)))
        step.number = self.add(" ".join(words))
        return step.number

    cdef str text_of(self, ProofStep* step):
        """Its lines, with its own the last."""
        self.numbers.clear()
        self.write(step)
        return "".join([f"{number} {text}\n" for text, number in self.numbers.items()])
