"""`ninefold train`, through the real process."""

import os
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from xml.etree import ElementTree

import numpy as np
import psutil
import pytest

from cython_core.weights import Weights, shipped
from engine.networks import read_network
from engine.registry import new_game
from ninefold.training.corpus import list_shards
from tests.driver import NINEFOLD, PATIENCE, replies

needs_torch = pytest.mark.skipif(find_spec("torch") is None, reason="training needs the `train` extra")
WITHOUT_TORCH = (sys.executable, "-c", "import sys; sys.modules['torch'] = None; import ninefold.__main__")
QUICK = ["--minutes", "0.02", "--concurrency", "1", "--seed", "1", "--gate", "0"]


def train(folder, *flags, command=(NINEFOLD,)):
    return subprocess.run([*command, "train", *flags], capture_output=True, text=True, cwd=folder, timeout=PATIENCE)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_refused(done, cause):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["S99"], "not 99"),
        (["S16", "N4"], "up to 65536 cells"),
        (["S9 N2", "--data", "data"], "up to 4096 cells"),
        (["triumph", "--general"], "is for grids"),
        (["meta", "--out", "no/folder"], "a folder that exists"),
        (["meta", "--out", "."], "must name a file"),
        (["meta", "--out", "kept"], "kept exists"),
        (["meta", "--out", "kept", "--resume"], "no kept.state"),
        (["meta", "--data", "kept"], "is a file"),
        (["meta", "--resume", "--overwrite"], "not both"),
        (["meta", "--corpus", "kept"], "is a file"),
        (["meta", "--from", "nowhere"], "no folder of games nowhere"),
        (["meta", "--only", "fit"], "no folder of games net.corpus"),
        (["meta", "--only", "gate"], "no network file net.candidate"),
        (["meta", "--only", "play", "--out", "kept"], "kept is not a network"),
        (["meta", "--only", "play", "--from", "."], "does not go with --only play"),
        (["meta", "--from", ".", "--data", "data"], "plays none"),
        pytest.param(["meta", "--from", "."], "has no games of S3 N3", marks=needs_torch),
        pytest.param(["meta", "--device", "abacus"], "--device abacus", marks=needs_torch),
        pytest.param(["meta", "--width", "7"], "must be 32", marks=needs_torch),
        (["meta", "--data", "net.state"], "--data names too"),
        pytest.param(["meta", "--also", "tachon"], "cannot serve", marks=needs_torch),
        pytest.param(["meta", "--start", "kept"], "not a Ninefold network", marks=needs_torch),
    ],
)
def test_a_bad_request_is_one_error_and_writes_nothing(tmp_path, flags, cause):
    (tmp_path / "kept").write_text("mine")
    assert_refused(train(tmp_path, "--out", "net", *flags), cause)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept", "mine")]


@pytest.mark.parametrize(("name", "kind"), [("net", "a network"), ("net.svg", "a run's plot")])
def test_resuming_replaces_no_file_of_another_kind(tmp_path, name, kind):
    for path in ("net.state", name):
        (tmp_path / path).write_text("mine")
    assert_refused(train(tmp_path, "meta", "--out", "net", "--resume"), f"{name} is not {kind}")
    assert (tmp_path / name).read_text() == "mine"


def test_without_pytorch_one_line_says_what_to_install(tmp_path):
    assert_refused(train(tmp_path, "meta", "--out", "net", command=WITHOUT_TORCH), "'.[train]'")


@needs_torch
def test_a_run_leaves_a_network_a_plot_and_positions_that_follow_the_rules(tmp_path):
    (tmp_path / "data").mkdir()
    (earlier := tmp_path / "data/1-00001-000.npz").write_text("of a run with the same seed")
    done = train(tmp_path, "L2", "S3", "N2", "T3", "--out", "my net", "--games", "6", "--data", "data", *QUICK)
    assert (done.returncode, done.stderr, earlier.read_text()) == (0, "", "of a run with the same seed")
    earlier.unlink()
    assert "Against the default at L2 S3 N2 T3" in done.stdout
    assert len(ElementTree.parse(tmp_path / "my net.svg").findall("{*}circle")) == done.stdout.count("+/-") > 0
    script = f"game L2 S3 N2 T3\nsetoption name EvalFile value {tmp_path}/my net\ngo nodes 100\n"
    assert replies(script)[0].startswith("bestmove")

    arrays, start = dict(np.load(min((tmp_path / "data").iterdir()))), new_game("L2 S3 N2 T3")
    assert (arrays["version"], arrays["spec"]) == (1, "L2 S3 N2 T3")
    for name in ("value", "result", "policy"):
        assert arrays[name].sum(1) == pytest.approx(1, abs=1e-4)
    for at, board in enumerate(arrays["board"][:100]):
        cells = "/".join("".join("xot."[team] for team in row) for row in board)
        last = "-" if arrays["last"][at] < 0 else "{1},{0}".format(*divmod(arrays["last"][at], 9))
        game = start.restarted(f"{cells} {'xot'[arrays['turn'][at]]} {last}")
        named = [cell for cell in [*arrays["policy_cells"][at], arrays["move"][at]] if cell >= 0]
        assert all(game.is_legal(start.spec.index_of((cell % 9, cell // 9))) for cell in named)
        game.play(start.spec.index_of(divmod(int(arrays["move"][at]), 9)[::-1]))
        assert not game.over or arrays["result"][at, min(game.result, 2)] in (1, np.float32(1 / 3))


@needs_torch
@pytest.mark.parametrize(
    ("spec", "kind"),
    [("codingame", "ultimate"), ("L4 S6", "flat"), ("triumph", "triumph"), ("tachon size=2", "tachon")],
)
def test_every_kind_of_network_is_trained_by_the_one_command(tmp_path, spec, kind):
    done = train(tmp_path, spec, "--out", "net", "--games", "0", "--data", "data", *QUICK)
    assert (done.returncode, done.stderr) == (0, "")
    assert read_network(str(tmp_path / "net")).kind == kind
    arrays = np.load(min((tmp_path / "data").iterdir()))
    assert len(arrays["value"]) == len(arrays["board" if "board" in arrays else "fen"]) > 0
    script = f"game {spec}\nsetoption name EvalFile value {tmp_path}/net\n" + "genmove nodes 100\n" * 2
    assert [line.split()[0] for line in replies(script)] == ["bestmove"] * 2


@needs_torch
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_run_goes_on_after_an_interruption(tmp_path, how):
    flags = ["L2 S3 N2", "--out", "net", "--games", "0", "--gate", "0", "--concurrency", "1"]
    command, pipe = [NINEFOLD, "train", *flags, "--minutes", "0.2"], subprocess.PIPE
    with subprocess.Popen(command, cwd=tmp_path, stdout=pipe, stderr=pipe, text=True, start_new_session=True) as run:
        minutes, games, *_ = [run.stdout.readline() for _ in range(5)][-1].split()
        workers = psutil.Process(run.pid).children()
        (os.killpg if how == signal.SIGINT else os.kill)(run.pid, how)
        assert "Traceback" not in run.communicate(timeout=PATIENCE)[1]
    assert run.returncode == (130 if how == signal.SIGINT else -how)
    deadline = time.monotonic() + PATIENCE
    while any(map(is_alive, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    before = read_network(str(tmp_path / "net")).checksum()

    assert_refused(train(tmp_path, "meta", "--out", "net", "--resume"), "a run on L2 S3 N2")
    done = train(tmp_path, *flags, "--resume", "--minutes", str(float(minutes) + 0.08))
    assert (done.returncode, done.stderr) == (0, "")
    kept, *_, last = (int(line.split()[1]) for line in done.stdout.splitlines()[3:-1])
    assert int(games) <= kept < last
    assert read_network(str(tmp_path / "net")).checksum() != before

    state, network = (tmp_path / "net.state").read_bytes(), (tmp_path / "net").read_bytes()
    (tmp_path / "net.state").write_bytes(state[:50_000] + b"\xff" * 4096 + state[54_096:])
    assert_refused(train(tmp_path, *flags, "--resume"), "net.state is damaged")
    assert (tmp_path / "net").read_bytes() == network


@needs_torch
def test_a_cluster_plays_the_games(tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path), "protocol": "tcp://"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **local) as cluster:
        flags = ["--scheduler", cluster.scheduler_address, "--minutes", "0.02", "--games", "0", "--gate", "0"]
        done = train(tmp_path, "S2 N2", "--out", "net", *flags)
        assert (done.returncode, done.stderr) == (0, "")
        assert "self_play" in cluster.scheduler.task_prefixes
    assert int(read_network(str(tmp_path / "net")).about["positions"]) > 0
    assert count_games(tmp_path / "net.corpus") == int(done.stdout.splitlines()[-2].split()[1])


def count_games(folder):
    return sum(1 for shard in list_shards([folder], pytest.fail) for _ in shard.records())


@needs_torch
def test_the_stages_run_alone_and_a_candidate_that_loses_changes_nothing(tmp_path):
    flags, out = ["L3 S4 N2", "--out", "net", "--concurrency", "1", "--seed", "1"], str(tmp_path / "net")
    played = train(tmp_path, *flags, "--only", "play", "--minutes", "0.02", command=WITHOUT_TORCH)
    assert count_games(tmp_path / "net.corpus") == int(played.stdout.split()[-2]) > 0
    assert [path.name for path in tmp_path.iterdir()] == ["net.corpus"]

    fitted = train(tmp_path, *flags, "--only", "fit", "--minutes", "0.01")
    assert (fitted.returncode, fitted.stderr) == (0, "")
    candidate, start = read_network(f"{out}.candidate"), shipped("l3-s4-n2")
    assert (candidate.about["parent"], candidate.games) == (start.checksum(), ("L3 S4 N2",))
    assert float(candidate.about["core_hours"]) > float(start.about.get("core_hours", 0))

    blank = {name: array._replace(data=bytes(len(array.data))) for name, array in start.arrays.items()}
    (tmp_path / "net.candidate").write_bytes(Weights("grid", start.games, blank).to_bytes())
    gated = train(tmp_path, *flags, "--only", "gate", "--gate", "8", command=WITHOUT_TORCH)
    assert "has not beaten it" in gated.stdout
    assert read_network(out).arrays == start.arrays

    os.replace(out, tmp_path / "strong")
    os.replace(f"{out}.candidate", out)
    os.replace(tmp_path / "strong", f"{out}.candidate")
    assert "takes its place" in train(tmp_path, *flags, "--only", "gate", "--gate", "20").stdout
    assert read_network(out).arrays == start.arrays


def test_playing_that_is_killed_keeps_every_game_that_it_has_counted(tmp_path):
    command = [NINEFOLD, "train", "ultimate", "--out", "net", "--only", "play", "--minutes", "0.2", "--nodes", "50"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as run:
        counted = int([run.stdout.readline() for _ in range(4)][-1].split()[1])
        run.kill()
    assert count_games(tmp_path / "net.corpus") >= counted > 0
