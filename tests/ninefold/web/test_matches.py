"""The server's side of a match on the page: it answers as the terminal's referee does, from what the page stores."""

import re
from functools import partial
from random import Random

import msgspec
import pytest

from engine.game import A1, XY
from ninefold.play.lineup import PERSON, Lineup
from ninefold.web import advice, matches
from tests.ninefold.play.rig import X_WINS, piped
from tests.ninefold.web.test_site import answer

THREE_STONES = ["7,7", "0,0", "7,8"]


def kept(spec, moves=(), seats=(PERSON, PERSON), swap2=False, **state):
    return {"game": spec, "moves": moves, "match": {"lineup": {"spec": spec, "seats": seats, "swap2": swap2}, **state}}


def random_step(match, rng):
    """Take one in the terminal, and return it as the page would send it."""
    if match.can_undo and rng.random() < 0.2:
        match.undo()
        return {"type": "undo"}
    if match.choices:
        match.choose(choice := rng.choice(match.choices))
        return {"type": "choose", "stones": choice.stones}
    if match.game.chance:
        match.roll()
        return {"type": "roll"}
    match.submit(match.game.random_move(rng))
    return {"type": "play", "moves": match.game.history_words()[-1:]}


@pytest.mark.parametrize(
    "lineup",
    [
        Lineup("S4", (PERSON, PERSON), swap2=True),
        Lineup("L3 S4 T3", (PERSON, "easy", PERSON)),
        Lineup("tachon chars=3 size=2", ("hard", PERSON)),
    ],
    ids=lambda lineup: lineup.spec,
)
@pytest.mark.parametrize("seed", range(3))
def test_the_page_and_the_terminal_agree_at_every_step(context, monkeypatch, lineup, seed):
    match, rng = context.begin(lineup), Random(seed)
    match.game.notation = XY if match.game.has_dice else A1  # as the page names cells
    monkeypatch.setattr(matches, "DICE", dice := Random())
    dice.setstate(context.rng.getstate())
    page, listed = {"game": str(match.game.spec), "match": {"lineup": msgspec.to_builtins(lineup)}}, []
    while not match.over:
        told = len(match.log)
        position = answer("position", **page, actions=[random_step(match, rng)], since=len(listed))
        standing, listed = position["match"], listed[: position["since"]] + position["entries"]
        page |= {"moves": standing["moves"], "match": standing["state"]}
        assert standing["moves"] == match.game.history_words() and len(listed) == len(standing["moves"])
        assert position["said"] == [remark._asdict() for remark in match.log[told:]]
        assert [seat["name"] for seat in standing["seats"]] == [seat.name for seat in match.seats]
        assert position["latest"]["actor"] == (None if match.over else match.actor)
        assert (standing["canUndo"], len(standing["choices"])) == (match.can_undo, len(match.choices))
    assert answer("sequel", **page)["lineup"]["seats"] == list(match.next_game().lineup.seats)


def test_the_engine_answers_in_swap2_with_all_its_stones(monkeypatch):
    monkeypatch.setitem(advice.MOVETIMES, "swap2", 5)
    stones = answer("think", game="gomoku", purpose="swap2", level="easy")["moves"]
    opened = kept("gomoku", seats=("easy", PERSON), swap2=True)
    standing = answer("position", **opened, actions=[{"type": "play", "moves": stones}])["match"]
    assert len(stones) == 3 and [choice["word"] for choice in standing["choices"]] == ["x", "o", "two"]
    asked = kept("gomoku", THREE_STONES, (PERSON, "easy"), swap2=True)
    standing = answer("position", **asked, actions=[{"type": "play", "moves": []}])["match"]
    assert ([seat["who"] for seat in standing["seats"]], standing["opener"]) == (["easy", PERSON], 1)


@pytest.mark.parametrize(
    ("request_", "action", "cause"),
    [
        (kept("classic", seats=[PERSON]), None, "has 2 teams"),
        (kept("classic", verdict={"winner": -1, "reason": "length"}), None, "no end"),
        (kept("classic", sides={"stones": 3, "swapped": True}), None, "do not fit"),
        (kept("gomoku", THREE_STONES, swap2=True, chosen=3), None, "does not fit"),
        (kept("gomoku", THREE_STONES, swap2=True), {"type": "play", "moves": ["1,1"]}, "choose first"),
        (kept("gomoku", THREE_STONES, swap2=True), {"type": "choose", "stones": 3}, "no such choice"),
        (kept("gomoku", swap2=True), {"type": "resign", "team": 0}, "no game to resign"),
        (kept("classic"), {"type": "resign", "team": 2}, "no game to resign"),
        (kept("classic"), {"type": "roll"}, "no die"),
        (kept("classic"), {"type": "undo"}, "nothing to take back"),
        (kept("classic", ["1,1"]), {"type": "play", "moves": ["1,1"]}, "taken"),
        (kept("classic", X_WINS), {"type": "play", "moves": ["2,2"]}, "over"),
    ],
)
def test_what_breaks_a_rule_is_named(request_, action, cause):
    assert cause in answer("position", **request_, actions=[action] if action else [])["error"]


def test_only_a_finished_game_has_a_next_one():
    assert "not over" in answer("sequel", **kept("classic"))["error"]


@pytest.mark.parametrize("opening", [0, 2])
def test_the_review_marks_each_move_as_analyse_does(tmp_path, opening):
    path = tmp_path / "game.jsonl"
    record = {"game": "classic", "moves": X_WINS, "players": ["a", "b"], "opening": opening}
    path.write_text(answer("save", format="jsonl", **record)["text"])
    rows = re.findall(r"^ +\d  [xo] \d,\d (\S*)", piped("", "analyse", str(path)).stdout.decode(), re.MULTILINE)
    ask = partial(answer, "think", game="classic", purpose="evaluation", opening=opening)
    mistakes = [ask(moves=X_WINS[:ply], played=move)["mistake"] for ply, move in enumerate(X_WINS)]
    assert [mistake["mark"] if mistake else "" for mistake in mistakes] == rows
    assert rows == ["", "" if opening else "??", "", "", ""]
