"""Games, their notation, and the session that searches them. Plain Python over the compiled core."""
