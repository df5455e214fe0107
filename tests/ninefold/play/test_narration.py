"""Games in words: the options that the rules explain, and typed moves."""

import re

import pytest

from engine.errors import MoveError
from engine.registry import new_game
from ninefold.play.narration import narrator_for


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        ("classic", ""),
        ("renju", ""),
        ("gomoku", "line=atleast"),
        ("gomoku line=exact", "line=exact"),
        ("ultimate", "free=anywhere tiebreak=draw"),
        ("codingame", "free=anywhere tiebreak=count"),
        ("meta", "send=shift free=anywhere tiebreak=draw"),
        ("meta send=mirror free=nearest", "send=mirror free=nearest tiebreak=draw"),
    ],
)
def test_the_rules_name_the_options_that_make_a_difference(spec, options):
    assert re.findall(r"\w+=\w+", " ".join(narrator_for(new_game(spec)).rules())) == options.split()


def test_commas_and_spaces_part_a_move_alike():
    narrator = narrator_for(new_game("tesseract"))
    with pytest.raises(MoveError):
        narrator.parse("1 " * 1000 + "1", otherwise="")
    assert narrator.parse("1 1, 1 ,1", otherwise="") == 40
