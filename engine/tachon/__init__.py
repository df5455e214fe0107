"""Tachón: a race to cross out the other side's squares."""
