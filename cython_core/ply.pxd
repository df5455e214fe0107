# One move of a game of self-play, with what the search made of the position before it.

from libc.stdint cimport uint8_t, uint16_t

from cython_core.base cimport MAX_TEAMS

cdef enum:
    MAX_RANKED = 16
    GAP_UNIT = 50  # in a logit
    MAX_GAP = 255

cdef struct Ply:  # as PLY in ninefold/training/games.py
    float[MAX_TEAMS] values  # each team's expected score; 0 and 1 are proven
    uint16_t[MAX_RANKED] ranked  # the search's best moves, best first
    uint8_t[MAX_RANKED] gaps  # how far each one's score lies behind the first's
    uint16_t move  # the one that was made
    uint8_t count  # of ranked moves; 0 where none is better than another, as in a lost position
    uint8_t searched  # 0 where there is nothing to learn, as in an opening or for a forced move
    uint8_t explored  # the move was made at random, so what followed says nothing of the position
