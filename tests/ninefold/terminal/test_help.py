"""The game's own help explains the options of its spec."""

import re

import pytest

from engine.registry import new_game
from ninefold.play.narration import narrator_for
from tests.ninefold.terminal.rig import HOT_SEAT, transcript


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
def test_it_names_those_that_make_a_difference(spec, options):
    assert re.findall(r"\w+=\w+", " ".join(narrator_for(new_game(spec)).rules())) == options.split()


@pytest.mark.parametrize(("language", "words"), [("en", "most of the largest blocks"), ("es", "más bloques mayores")])
def test_help_at_the_plain_prompt_gives_the_rules(home, language, words):
    lines = transcript("help\nquit\n", "play", "codingame", "--language", language, *HOT_SEAT)
    assert any(words in line for line in lines)
