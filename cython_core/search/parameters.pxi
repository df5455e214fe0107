# How selective alpha-beta is. Depths are in fractions of a PLY, margins are centipawns, and 0 turns an idea off.
#
# Needs nothing.

cdef enum:
    PLY = 256

cdef struct Parameters:
    int aspiration_delta  # the first window's margin around the last iteration's score
    int qsearch_plies
    int evasion_depth  # how far past the horizon a threat is still answered
    int lazy_eval  # 1: the table keeps evaluations, which pays where one costs more than a miss of the cache
    int draw_bounds  # 1: a team that cannot win any more scores at most a draw

    int rfp_margin, rfp_threatened_margin, rfp_margin_per_ply  # reverse futility pruning,
    int rfp_blend  # which returns so many halves of the way from the evaluation back to beta
    int razor_margin, razor_margin_per_ply
    int iir_reduction
    int won_score  # from which the root tries to prove a win, or a loss
    int mate_score  # what razoring and reverse futility pruning take a mate for

    # For each doubling of a position's volatility:
    int margin_volatility  # those margins are doubled so often, in 256ths,
    int deficit_volatility  # and the evaluation's deficit is halved so often;
    int horizon_volatility  # the horizon lies so much further,
    int volatility_extension  # every move costs so much less,
    int lmr_volatility  # and a late one so much less again

    int history_weight, countermove_bonus  # the rank that a full history adds to a move, and being the countermove
    int history_bonus  # a ply, for a move that cuts
    int history_malus  # for those that were tried before it
    int history_miss_malus  # and for any that does not cut, whether another does or not

    int one_reply_extension  # 1: a move with no alternative costs no depth
    int forcing_extension, evasion_extension, threat_extension  # by the move's kind

    int lmr_base  # late move reductions: for every move but the first, to which are added
    int lmr_move_count  # this times log2(the moves tried)
    int lmr_depth_move_count  # this times log2(the move's number) times log2(depth)
    int lmr_policy  # this for each RANK_UNIT by which its rank trails the best
    int lmr_eval_deficit  # and this for each 100 centipawns by which the evaluation trails alpha;
    int lmr_pv  # this is taken off on the principal variation
    int root_lmr_move_count, root_lmr_depth_move_count  # the root's moves get no other reduction
    int lmr_grain  # a power of two, to which reductions are rounded down
    int lmp_depth  # late move pruning: a move that is reduced this far past the horizon is left out

# A game's module may update this after the include.
PARAMETERS = dict(
    aspiration_delta=30, qsearch_plies=0, evasion_depth=0, lazy_eval=0, draw_bounds=0,
    rfp_margin=0, rfp_threatened_margin=0, rfp_margin_per_ply=0, rfp_blend=0, razor_margin=0, razor_margin_per_ply=0,
    iir_reduction=0, won_score=1200, mate_score=0,
    margin_volatility=0, deficit_volatility=0, horizon_volatility=0, volatility_extension=0, lmr_volatility=0,
    history_weight=200, countermove_bonus=0, history_bonus=16, history_malus=16, history_miss_malus=0,
    one_reply_extension=0, forcing_extension=0, evasion_extension=0, threat_extension=0,
    lmr_base=0, lmr_move_count=0, lmr_depth_move_count=30, lmr_policy=180, lmr_eval_deficit=0, lmr_pv=200,
    root_lmr_move_count=0, root_lmr_depth_move_count=40, lmr_grain=PLY, lmp_depth=0,
)


cdef void turn_pruning_off(Parameters* params) noexcept nogil:
    params.rfp_margin = params.razor_margin = params.iir_reduction = params.lmp_depth = 0
    params.horizon_volatility = params.volatility_extension = params.lmr_volatility = 0
    params.lmr_base = params.lmr_move_count = params.lmr_depth_move_count = 0
    params.lmr_policy = params.lmr_eval_deficit = params.root_lmr_move_count = params.root_lmr_depth_move_count = 0
