"""A corpus keeps every whole game, whatever happens to its files."""

import os
import shutil
import tracemalloc
from random import Random

import pytest

from cython_core.weights import Weights, shipped
from engine.errors import InputError
from ninefold.training import shuffle
from ninefold.training.corpus import list_shards
from ninefold.training.lineage import Ledger, Lineage
from ninefold.training.selfplay import self_play

SPEC = "S3 N2"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A file of 200 games."""
    folder, weights = tmp_path_factory.mktemp("corpus"), shipped("ultimate-draw")
    lots = [self_play(weights, SPEC, 20, 0, seed, (folder, "run")) for seed in range(200)]
    [path] = folder.iterdir()
    return path, lots


def games_in(*folders):
    return [record.plies for shard in list_shards(folders, pytest.fail) for record in shard.records()]


def test_a_position_takes_a_few_bytes_and_its_file_says_who_played(played):
    path, lots = played
    [shard] = list_shards([path.parent], pytest.fail)
    assert (shard.header.spec, shard.header.network) == (SPEC, shipped("ultimate-draw").checksum())
    assert path.read_bytes()[shard.start :] == b"".join(lot.data for lot in lots)
    assert shard.end / sum(lot.positions for lot in lots) < 12


def test_damage_costs_only_the_games_that_it_touches(played, tmp_path):
    path, lots = played
    whole, data, rng = games_in(path.parent), path.read_bytes(), Random(1)
    start = data.index(b"\n") + 1
    for _ in range(40):
        at = rng.randrange(start, len(data))
        (tmp_path / path.name).write_bytes(data[:at])
        ends = [start + sum(len(lot.data) for lot in lots[:count]) for count in range(1, len(lots) + 1)]
        assert games_in(tmp_path) == whole[: sum(end <= at for end in ends)]
        for rubbish in (rng.randbytes(100), bytes(100), b"\xa9\x9f\x40\0\0\0" * 20):
            (tmp_path / path.name).write_bytes(data[:at] + rubbish + data[at + 50 :])
            left = games_in(tmp_path)
            assert set(left) <= set(whole)
            assert len(left) >= len(whole) - 2


def test_corpora_are_merged_by_copying_and_a_second_copy_counts_once(played, tmp_path):
    path, _ = played
    (tmp_path / "other").mkdir()
    self_play(shipped("ultimate-draw"), SPEC, 20, 0, 999, (tmp_path / "other", "elsewhere"))
    (tmp_path / path.name).write_bytes(path.read_bytes()[:5000])
    (tmp_path / "empty.games").touch()
    assert len(games_in(tmp_path, path.parent)) == 201


def test_another_file_is_named_and_a_later_version_is_refused(played, tmp_path):
    (tmp_path / "mine.games").write_text("chess, go")
    assert list_shards([tmp_path], (warnings := []).append) == []
    assert "mine.games is no file of games" in warnings[0]
    (tmp_path / "mine.games").write_bytes(played[0].read_bytes().replace(b'"version":1', b'"version":2'))
    with pytest.raises(InputError, match="not of version 1"):
        list_shards([tmp_path], pytest.fail)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs a device that is always full")
def test_a_full_disk_is_one_error(played, tmp_path):
    (tmp_path / played[0].name).symlink_to("/dev/full")
    with pytest.raises(InputError, match=r"cannot write .*games: "):
        self_play(shipped("ultimate-draw"), SPEC, 20, 0, 1, (tmp_path, "run"))


def test_a_pass_has_each_game_once_in_memory_that_does_not_grow(played, tmp_path, monkeypatch):
    monkeypatch.setattr(shuffle, "WINDOW_PLIES", 4000)
    peaks = []
    for copies in (1, 12):
        for number in range(copies):
            shutil.copy(played[0], tmp_path / f"{number}.games")
        shards = list_shards([tmp_path], pytest.fail)
        tracemalloc.start()
        fitted, held_out = (
            sum(len(games.lengths) for window in shuffle.windows(shards, Random(1), held) for games in window)
            for held in (False, True)
        )
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert fitted + held_out == 200 * copies
        assert held_out < fitted / 8
    assert peaks[1] < 3 * peaks[0]


def test_a_lineage_counts_a_game_once_and_only_as_far_as_it_was_seen(played):
    path, lots = played
    shards, positions = list_shards([path.parent], pytest.fail), sum(lot.positions for lot in lots)

    def child_of(parent, samples):
        ledger = Ledger(Lineage.of(parent))
        for _ in range(2):
            ledger.update(shards)
        return Weights.from_bytes(Weights("grid", (), {}, ledger.about(samples, 1800)).to_bytes())

    first = child_of(shipped("ultimate-draw"), 10 * positions)
    before = int(shipped("ultimate-draw").about.get("positions", 0))
    second = child_of(first, 10 * positions)
    assert int(first.about["positions"]) == int(second.about["positions"]) == before + positions
    assert float(second.about["core_hours"]) == pytest.approx(float(first.about["core_hours"]) + 0.5)
    assert (first.about["parent"], second.about["parent"]) == (shipped("ultimate-draw").checksum(), first.checksum())
    assert int(child_of(shipped("ultimate-draw"), 100).about["positions"]) == before + 100
