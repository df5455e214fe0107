"""`ShowWDL`, through the real process."""

import json

import pytest

from cython_core.weights import Array, Weights, shipped
from tests.driver import talk

HEADS_BYTES = 34 * 4 + 32 * 2  # Ultimate's, for draws and volatility


def last_info(setup, *flags):
    return talk(f"{setup}\ngo nodes 2000", "--option", "ShowWDL=true", "--option", "Seed=1", *flags)[-2].split()


def wdl_in(words):
    at = words.index("wdl")
    return [int(word) for word in words[at + 1 : at + 4]]


@pytest.mark.parametrize(
    ("setup", "expected"),
    [
        ("game classic\nplay 1,1 0,0", [0, 1000, 0]),
        ("game classic\nplay 0,0 1,0 0,1 1,1", [1000, 0, 0]),
        ("game classic\nplay 0,0 1,0 0,1 0,2 1,1", [0, 0, 1000]),
        ("game S3 T3\nplay 0,0 1,1 2,2 1,0 2,0 0,1", [0, 1000, 0]),
    ],
)
def test_a_proven_result_is_certain(setup, expected):
    assert wdl_in(last_info(setup)) == expected


@pytest.mark.parametrize(
    ("spec", "move", "teams", "draws"),
    [
        ("ultimate", "4,4", 2, range(200, 800)),
        ("gomoku", "7,7", 2, range(100)),
        ("L3 S4 N2", "5,5", 2, range(100)),
        ("L4 S9 T4", "4,4", 4, range(700, 1001)),
    ],
)
def test_the_chances_add_up_to_the_value_and_know_which_games_are_drawish(spec, move, teams, draws):
    words = last_info(f"game {spec}\nplay {move}")
    win, draw, loss = wdl_in(words)
    assert win + draw + loss == 1000 and min(win, loss) >= 0 and draw in draws
    assert (win + draw / teams) / 1000 == pytest.approx(float(words[words.index("value") + 1]), abs=0.001)


def test_there_are_none_by_default_or_with_dice():
    assert "wdl" not in " ".join(talk("game ultimate\ngo nodes 200"))
    assert "wdl" not in last_info("game triumph\nplay 3")


def as_version_1(weights):
    later = ("draw", "deeper", "volatility")
    arrays = {name: array for name, array in weights.arrays.items() if not name.startswith(later)}
    if packed := weights.packed[:-HEADS_BYTES]:
        arrays["packed"] = Array("U8", (len(packed),), packed)
    data = Weights(weights.kind, weights.games, arrays).to_bytes().replace(b'"version":"2"', b'"version":"1"', 1)
    assert json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])["__metadata__"]["version"] == "1"
    return data


@pytest.mark.parametrize(("spec", "name"), [("ultimate", "ultimate-draw"), ("meta", "meta")])
def test_a_network_of_version_1_judges_as_it_did_and_gives_half_of_the_room_to_draws(spec, name, tmp_path):
    (path := tmp_path / "old.nnue").write_bytes(as_version_1(shipped(name)))
    script = f"game {spec}\nplay 4,4\neval"
    (old,), (new,) = talk(script, "--option", f"EvalFile={path}"), talk(script)
    assert old.partition("value")[1:] == new.partition("value")[1:] != ("", "")
    old = last_info(f"game {spec}", "--option", f"EvalFile={path}")
    value = float(old[old.index("value") + 1])
    assert wdl_in(old)[1] == pytest.approx(1000 * min(value, 1 - value), abs=1)
