import json

import pytest

from engine.registry import new_game
from engine.view import as_line, view_of
from tests.driver import replies, talk


def test_views_presets_and_lines_are_one_line_of_json_each():
    script = "play 4,4\nquery view\nquery view -5,-5 b8\nquery lines a9\nquery presets\ngame tachon\nquery view"
    whole, window, lines, presets, dice = (json.loads(line.removeprefix("response ")) for line in replies(script))
    game = new_game("ultimate")
    game.play_words(["4,4"])
    assert whole == json.loads(as_line(view_of(game)))
    assert window["window"] == {"first": [0, 0], "last": [1, 1]}
    assert sorted(line[-1] for line in lines) == [[0, 2], [2, 0], [2, 2]]
    assert "renju" in [preset["name"] for preset in presets["presets"]] and dice["family"] == "tachon"


def test_a_bad_query_gets_one_error():
    bad = ["view 0,0", "view 0,0 1,1,1", "view 0,0 1,x", "view 20,20 30,30", "view 0,0 1,1 2,2", "lines", "presets all"]
    answers = replies("\n".join([*(f"query {words}" for words in bad), "game triumph", "query view 0,0 1,1"]))
    assert [line.startswith("error ") and "internal" not in line for line in answers] == [True] * 8


@pytest.mark.parametrize(
    ("setup", "expected"),
    [
        ("game classic\nplay 0,0 1,0 0,1 1,1 2,2", [0, 1]),
        ("game L3 S5 T3\nplay 0,0 0,2 4,4 1,0 1,2 2,4", [1, 0, 0]),
        ("game L3 S6 D3 T4\nplay 2,2,2", None),  # a game that someone wins: near a draw the values may tie
    ],
)
def test_every_teams_value(setup, expected):
    words = talk(f"{setup}\ngo nodes 200", "--option", "ShowValues=true")[-2].split()
    values = [float(word) for word in words[words.index("values") + 1 : words.index("pv")]]
    assert sum(values) == pytest.approx(1, abs=1e-5)
    if expected:
        assert values == expected
    else:
        assert len(set(values)) == 4 and values[1] == float(words[words.index("value") + 1])
