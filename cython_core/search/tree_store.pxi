# The tree that all threads of a Monte Carlo search share: a ring of nodes, without locks.
#
# New children overwrite the oldest, and children that the search passes are first copied forward if they are past
# half their life. So a full tree forgets what was not visited for longest, and never pauses to collect. A place in
# the ring is counted from the first node ever stored. Nothing is written more than an eighth of a ring ahead of where
# the slowest thread began its simulation, and no thread reads more than three quarters behind that, so none ever sees
# children being overwritten. Two threads may update one node's statistics at once, which loses a visit and no more.
#
# Needs nothing.

cdef enum:
    MIN_RING = 3 * WIDTH
    MAX_TREE_THREADS = 128
    PRIOR_UNIT = 65535

cdef struct Proof:
    int8_t result  # under best play, or PLAYING
    uint8_t plies  # until then

cdef struct Node:
    move_t move
    uint64_t link  # to its children, or 0; from the low end: their count 8 bits, `complete` 1, their place 55
    float mean, variance  # of the scores of the team that made the move
    uint32_t visits  # counted on the way down, which steers other threads elsewhere
    uint16_t prior
    Proof proof

cdef struct Children:
    Node* items  # by falling prior, except at the root
    int count
    bint complete

cdef struct TreeThread:  # one thread's part
    uint64_t since  # the ring's head when its simulation began
    uint64_t depth_sum, simulations
    char[104] gap

cdef struct Tree:
    Node* ring  # with WIDTH spare nodes at its end, so that children are never split
    uint64_t size
    int thread_count
    Children top  # the root's, which lie in `moves`
    char[128] gap
    uint64_t head, limit
    char[128] second_gap
    Node root
    Node[WIDTH] moves
    TreeThread[MAX_TREE_THREADS] threads


cdef inline Children children_at(Tree* tree, uint64_t link, uint64_t since) noexcept nogil:
    """None if they are too old to be read."""
    if link == 0 or (link >> 9) + tree.size // 4 * 3 < since:
        return Children(NULL, 0, False)
    return Children(tree.ring + (link >> 9) % tree.size, link & 255, link >> 8 & 1)


cdef bint has_room(Tree* tree, uint64_t end) noexcept nogil:
    cdef uint64_t slowest = UINT64_MAX
    cdef int thread
    if end <= load_acquire(&tree.limit):
        return True
    for thread in range(tree.thread_count):
        slowest = min(slowest, load_acquire(&tree.threads[thread].since))
    store_release(&tree.limit, slowest + tree.size // 8)
    return end <= slowest + tree.size // 8


cdef Children store_children(Tree* tree, Node* node, Children children) noexcept nogil:
    """Copy them into the ring as the node's. None if there is no room just now."""
    assert 0 < children.count <= WIDTH
    cdef uint64_t place = atomic_load(&tree.head)
    while has_room(tree, place + children.count):
        if compare_and_swap(&tree.head, place, place + children.count):
            children.items = <Node*>memcpy(tree.ring + place % tree.size, children.items, children.count * sizeof(Node))
            store_release(&node.link, place << 9 | children.complete << 8 | children.count)
            return children
        place = atomic_load(&tree.head)
    return Children(NULL, 0, False)


cdef inline Children visit_children(Tree* tree, Node* node, uint64_t since) noexcept nogil:
    cdef uint64_t link = load_acquire(&node.link)
    cdef Children children = children_at(tree, link, since), renewed
    if children.count and (link >> 9) + tree.size // 2 < since:
        renewed = store_children(tree, node, children)
        if renewed.count:
            return renewed
    return children


cdef inline bint begin_simulation(Tree* tree, TreeThread* thread) noexcept nogil:
    """False if this thread is so far ahead of another that it must wait."""
    store_release(&thread.since, atomic_load(&tree.head))
    return has_room(tree, thread.since + tree.size // 16)


cdef inline Node fresh_node(move_t move, float prior) noexcept nogil:
    assert 0 <= prior <= 1
    return Node(move, 0, 0, 0, 0, max(1, <int>(prior * PRIOR_UNIT + <float>0.5)), Proof(PLAYING, 0))
