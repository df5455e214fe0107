"""The settings that the menu and the page's form offer."""

from random import Random

import pytest

from engine.grid.spec import PRESETS
from engine.registry import new_game
from ninefold.play.draft import GAMES, Draft
from ninefold.play.lineup import Lineup


def draft_of(spec):
    return Draft(Lineup.of(spec, new_game(spec)))


def test_every_preset_is_on_the_menu():
    assert set(GAMES) == {*PRESETS, "triumph", "tachon"}


@pytest.mark.parametrize("spec", ["renju", "meta", "triumph", "tachon"])
def test_any_run_of_changes_leaves_a_game_that_reads_back_the_same(spec):
    draft, rng = draft_of(spec), Random(2)
    for _ in range(150):
        name, choices = rng.choice(draft.settings())
        draft.change(name, value := rng.choice(choices))
        again = Draft(draft.lineup().checked(new_game(draft.spec, rng)))
        assert draft.values[name] == value
        assert all(again.values[name] == draft.values[name] for name, _choices in draft.settings())


@pytest.mark.parametrize(
    ("spec", "changes", "expected"),
    [
        ("gomoku", {"S": 25, "N": 2}, "L5 S16 N2"),
        ("meta", {"free": "nearest", "send": "mirror"}, "S3 N3 free=nearest send=mirror"),
        ("codingame", {"N": 1}, "S3 N1"),
        ("gomoku", {"line": "exact", "rule": "renju"}, "L5 S15 N1 rule=renju"),
        ("renju", {"T": 3}, "L5 S15 N1 T3"),
        ("triumph", {"pressure": "on", "six": "on"}, "triumph pressure=on six=on"),
        (
            "tachon",
            {"chars": 10, "sizes": "random", "most": 8, "kill": "lost", "wasted": "erase", "erase": "dead"},
            "tachon chars=10 size=2-8 kill=lost wasted=erase erase=dead",
        ),
    ],
)
def test_settings_spell_a_spec(spec, changes, expected):
    draft = draft_of(spec)
    for name, value in changes.items():
        draft.change(name, value)
    assert draft.spec == expected
