"""One recorded game, move by move: values, the cost of mistakes, and the luck of the dice."""
