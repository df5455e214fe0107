# The general evaluation's constants, which tools/tune_grid.py fits by self-play.

cdef struct Weights:
    double threat  # the potential of a line that lacks one cell, in untouched blocks
    double draw  # a drawn block's weight beside the teams' potentials, in untouched blocks
    double draw_growth  # and how that grows as an empty cell's chance falls
    double floor  # added to the whole board's potentials, in untouched boards
    double free_move  # the mover's bonus, in log potential
    double tempo  # the same where the mover is held to one block
    double capture  # how much of what winning a block at once would bring is counted already
    double blocks  # with tiebreak=count: the bonus for owning all level-1 blocks
    double sharpness  # log odds for each unit of log potential
    double undecided  # the odds of a drawn game, where a team's on an untouched board are 1
    double own_lines  # in weighing moves, beside another team's lines at 1
    double gives_free_move  # in weighing moves
    double nested_power  # to which a move's weight is raised
    double flat_power

cdef Weights WEIGHTS = Weights(
    threat=2.26,
    draw=2.75,
    draw_growth=0.407,
    floor=0.0816,
    free_move=0.456,
    tempo=0.0282,
    capture=0.429,
    blocks=1.4,
    sharpness=2.81,
    undecided=0.978,
    own_lines=3.81,
    gives_free_move=0.135,
    nested_power=1.02,
    flat_power=5.03,
)
