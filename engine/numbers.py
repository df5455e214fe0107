"""Whole numbers as people type them."""

from engine.errors import InputError, quoted

MAX_DIGITS = 40


def whole_number(word: str) -> int | None:
    """ASCII digits with an optional sign; None for anything else, such as the `1_0` that `int` would take."""
    digits = word[1:] if word.startswith(("+", "-")) else word
    return int(word) if digits.isascii() and digits.isdigit() and len(digits) <= MAX_DIGITS else None


def number_in(word: str, name: str, least: int, most: int, error: type[InputError]) -> int:
    number = whole_number(word)
    if number is None or not least <= number <= most:
        raise error(f"{name} must be a whole number from {least} to {most}, not {quoted(word) or 'nothing'}")
    return number
