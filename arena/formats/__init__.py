"""Other programs' files: SGF, Piskvork's .psq, and the openings of c-gomoku-cli and Gomocup."""
