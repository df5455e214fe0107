import itertools
import math
import random

import pytest

from engine.record import GameRecord
from ninefold.arena.stats.elo import difference
from ninefold.arena.stats.standings import standings
from ninefold.arena.stats.tally import Crosstable


def tally_of(games):
    tally = Crosstable()
    for players, result, *rest in games:
        tally.add(GameRecord("S3 N1", list(players), [], result, **(rest[0] if rest else {})))
    return tally


def ratings_of(games):
    return {row.name: row for row in standings(tally_of(games)).rows}


@pytest.mark.parametrize(
    ("pairs", "elo", "margin", "normalized", "normalized_margin", "los"),
    [  # what fastchess gives
        ((34, 54, 63, 64, 75), 55.58, 27.65, 57.94, 28.28, 1.0),
        ((332, 433, 498, 333, 334), -8.64, 10.33, -9.17, 10.96, 0.0505),
        ((7895, 8757, 5685, 568, 9999), -21.04, 2.95, -19.01, 2.65, 0.0),
    ],
)
def test_elo_over_pairs_agrees_with_fastchess(pairs, elo, margin, normalized, normalized_margin, los):
    gap = difference({(2, index / 2): count for index, count in enumerate(pairs)})
    assert (gap.elo, gap.margin) == pytest.approx((elo, margin), abs=0.01)
    assert (gap.normalized_elo, gap.normalized_margin) == pytest.approx((normalized, normalized_margin), abs=0.01)
    assert gap.los == pytest.approx(los, abs=1e-4)


def test_elo_over_single_games_agrees_with_fastchess():
    gap = difference({(1, 1.0): 136, (1, 0.0): 96, (1, 0.5): 111})
    assert (gap.elo, gap.margin, gap.los) == pytest.approx((40.70, 30.43, 0.996), abs=0.01)


@pytest.mark.parametrize("points", [0.0, 1.0, 2.0])
@pytest.mark.parametrize("pairs", [1, 50])
def test_equal_pairs_are_finite_and_claim_no_certainty(points, pairs):
    gap = difference({(2, points): pairs})
    assert math.isfinite(gap.elo)
    assert 1 < gap.margin < math.inf


def test_pairs_are_matched_by_round_in_whatever_order_they_end():
    tally = tally_of(
        [
            ("ab", "p1win", {"round": 1}),
            ("ba", "draw", {"round": 2}),
            ("ab", "p1win", {"round": 3}),
            ("ba", "p2win", {"round": 1}),
            ("ab", "p2win", {"round": 2}),
        ]
    )
    assert tally.pairs == [0, 1, 0, 0, 1]
    assert standings(tally).duel.difference.score == 0.7


def test_two_ratings_are_the_elo_difference():
    rows = ratings_of([("ab", "p1win")] * 300 + [("ab", "p2win")] * 100)
    assert rows["a"].elo == pytest.approx(200 * math.log10(3)) == pytest.approx(-rows["b"].elo)


@pytest.mark.parametrize("teams", [2, 3, 4])
def test_a_clean_sweep_stays_finite(teams):
    tables = itertools.combinations("abcde", teams)
    rows = ratings_of([(table, "p1win") for table in tables] * 1000)
    assert next(iter(rows)) == "a"
    assert all(abs(row.elo) < 10_000 and 0 < row.margin < 10_000 for row in rows.values())


def test_engines_that_no_chain_of_games_connects_are_rated_apart():
    chain = [("ab", "p1win"), ("ab", "draw"), ("bc", "p2win"), ("bc", "p1win")]
    table = standings(tally_of([("de", "p1win"), *chain, ("ff", "draw"), ("ad", "none")]))
    assert [[(row.rank, row.name) for row in rows] for rows in table.groups] == [
        [(1, "d"), (2, "e")],
        [(1, "a"), (2, "b"), (3, "c")],
        [(1, "f as x"), (2, "f as o")],
    ]
    assert [rows[-1].los for rows in table.groups] == [None] * 3
    alone = ratings_of(chain)
    assert all((row.elo, row.margin) == (alone[row.name].elo, alone[row.name].margin) for row in table.groups[1])


@pytest.mark.parametrize("has_rounds", [True, False])
def test_a_repeated_game_is_no_further_evidence(has_rounds):
    def played(openings):
        tally = Crosstable()
        for number, opening in enumerate(openings, 1):
            pair = [(["a", "b"], [opening, "1,1"], "p1win"), (["b", "a"], [opening, "2,2"], "draw")]
            for game in pair[:: (-1) ** number]:
                tally.add(GameRecord("S3 N1", *game, round=number if has_rounds else None))
        return tally

    once, often = standings(played(["0,0", "0,1"])), standings(played(["0,0", "0,1"] * 30))
    assert (often.duel.difference, often.duel.pairs) == (once.duel.difference, once.duel.pairs)
    assert (once.repeats, often.repeats, often.games, often.duel.total.games) == (0, 116, 120, 120)
    assert played(["0,0"] * 101).is_stale and not played(["0,0"] * 101 + ["0,1"]).is_stale


def test_a_game_that_comes_often_by_chance_outweighs_the_rare_ones():
    rng, tally = random.Random(1), Crosstable()
    for round_ in range(1, 1001):
        wins = rng.random() < 0.9  # always in the same way, and each loss is new
        for players, result in ("ab", "p1win" if wins else "p2win"), ("ba", "p2win" if wins else "p1win"):
            tally.add(GameRecord("S3 N1", [*players], ["won" if wins else str(round_)], result, round=round_))
    found = standings(tally)
    score, pairs = found.duel.total.points / found.games, found.duel.pairs
    assert found.duel.difference.score == pytest.approx(score)
    assert pairs[4] / sum(pairs) == pytest.approx(score, abs=0.02)
    assert found.games - found.repeats == 2 * sum(pairs) == 2 + found.duel.total.losses


@pytest.mark.parametrize("teams", [2, 3, 4])
def test_intervals_hold_the_true_rating_95_times_in_100(teams):
    truth = {"a": 150, "b": 50, "c": 0, "d": -80, "e": -120}
    rng = random.Random(teams)
    inside = []
    for _ in range(60):
        games = []
        for round_, table in itertools.product(range(12), itertools.combinations(truth, teams)):
            # Every game of a round has the same winner, so an interval that took games as independent would fail.
            winner = rng.choices(range(teams), [10 ** (truth[name] / 400) for name in table])[0]
            games += [(table, f"p{winner + 1}win", {"round": round_})] * teams
        inside += [abs(row.elo - truth[name]) < row.margin for name, row in ratings_of(games).items()]
    assert 0.9 < sum(inside) / len(inside) < 0.99


def test_a_forfeit_among_three_is_shared_and_counted_once():
    rows = ratings_of([("abc", "draw", {"reason": "time", "offender": 1})])
    assert {name: row.total.points for name, row in rows.items()} == {"a": 0.5, "b": 0, "c": 0.5}
    assert {name: row.forfeits for name, row in rows.items()} == {"a": {}, "b": {"time": 1}, "c": {}}
    assert (rows["a"].versus["b"].points, rows["a"].versus["c"].points) == (1, 0.5)


def test_one_name_in_both_seats_is_rated_by_seat():
    rows = ratings_of([("aa", "p1win"), ("aa", "p1win", {"offender": 1, "reason": "time"})])
    assert [(name, row.total.wins, row.total.games, row.forfeits) for name, row in rows.items()] == [
        ("a as x", 2, 2, {}),
        ("a as o", 0, 2, {"time": 1}),
    ]
