"""Checking the numbers that a program passes, which in a learning agent are often numpy's or PyTorch's."""

import operator
import reprlib
from contextlib import suppress
from random import Random
from typing import Any

from engine.errors import InputError, printable


def shown(value: object) -> str:
    return printable(reprlib.repr(value))


def integer(value: Any) -> int | None:
    """None for whatever is no whole number. A truth value is none, since it is a mask's entry given by mistake."""
    if not isinstance(value, bool) and "bool" not in str(getattr(value, "dtype", "")):
        with suppress(TypeError):
            return operator.index(value)
    return None


def whole(name: str, value: Any, least: int, most: int, error: type[InputError] = InputError) -> int:
    number = integer(value)
    if number is None or not least <= number <= most:
        raise error(f"{name} must be a whole number from {least:,} to {most:,}, not {shown(value)}")
    return number


def seeded(seed: Any) -> Random:
    try:
        return Random(seed if (number := integer(seed)) is None else number)
    except TypeError:
        raise InputError(f"seed must be a whole number or None, not {shown(seed)}") from None
