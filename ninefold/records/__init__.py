"""Games in files: our results file, SGF, and those of Piskvork, Gomocup and Yixin-Board.

`games.find_game` reads one game from any of them, and `replay.load` puts it on a board.
"""
