"""The trainer's arithmetic, and its agreement with the kernel."""

from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

pytest.importorskip("scipy")

from cython_core import PLAYING, load
from engine.grid.spec import parse_spec
from tools import tune_search
from tools.ultimate import model, records, train
from tools.ultimate.export import export

KERNEL = load("ultimate")
SPEC = parse_spec("codingame")


def positions(games, network=None, turned=range(9)):
    """Those of the same random games on every call, with square i moved to turned[i]."""
    rng = Random(1)
    for _ in range(games):
        plain, position = KERNEL.Position(SPEC), KERNEL.Position(SPEC, network=network)
        while plain.result == PLAYING and plain.winning_move() is None:
            block, cell = divmod(rng.choice(list(plain.odds())), 9)
            move = 9 * turned[block] + turned[cell]
            if any(position.inputs()[18:36]):  # some move is safe
                yield position, move
            plain.play(9 * block + cell)
            position.play(move)


def as_records(pairs):
    rows = [position.inputs() + np.array([move, 20000], "<u2").tobytes() for position, move in pairs]
    return np.frombuffer(b"".join(rows), "<u2").reshape(-1, records.RECORD_LENGTH)


@pytest.fixture
def weights():
    weights = model.random_weights(np.random.default_rng(1))
    for name in ("value", "policy", "hints"):
        weights[name] *= 10
    return weights


@pytest.mark.parametrize("symmetry", range(8))
def test_a_turned_batch_is_the_batch_of_the_turned_games(symmetry):
    turned = np.argsort(records.SYMMETRIES[symmetry]).tolist()
    made = records.make_batch(as_records(positions(10)), symmetry)
    played = records.make_batch(as_records(positions(10, turned=turned)), 0)
    assert np.array_equal(model.pattern_features()[made.patterns], model.pattern_features()[played.patterns])
    for name in ("flags", "candidates", "moves"):
        assert np.array_equal(getattr(made, name), getattr(played, name))


def test_the_gradient_is_the_slope_of_the_loss(weights):
    weights = {name: values.astype(np.float64) for name, values in weights.items()}
    weights["encoder_bias"] += 0.01  # off the corner of the rectifier
    batch, rng = records.make_batch(as_records(positions(3)), 0), np.random.default_rng(2)
    for name, gradient in model.gradients(weights, batch)[2].items():
        step = 1e-6 * (np.sign(gradient) + rng.standard_normal(gradient.shape))
        losses = [model.gradients(weights | {name: weights[name] + way * step}, batch)[:2] for way in (1, -1)]
        value, policy = np.subtract(*losses) / 2
        assert 2 * value + model.POLICY_WEIGHT * policy == pytest.approx((gradient * step).sum(), rel=0.03), name


def test_the_kernel_computes_what_was_trained(weights):
    network = KERNEL.Network(export(weights))
    out = model.forward(weights, records.make_batch(as_records(positions(10)), 0))
    assert out.value.std() > 0.1
    for (position, _), value, policy in zip(positions(10, network), out.value, out.policy, strict=True):
        assert position.evaluate() / 200 == pytest.approx(value, abs=0.03)
        odds = position.odds()
        assert np.log(list(odds.values())) == pytest.approx(policy[list(odds)], abs=0.2)


def test_training_learns_and_a_stopped_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    def run(name, rounds):
        monkeypatch.setattr(train, "recipe", lambda: [train.Round("draw", 10, 50, 2, 40, 2e-2)] * rounds)
        done = CliRunner().invoke(train.main, ["--out", tmp_path / name, "--state", tmp_path / name / "state"])
        assert done.exit_code == 0, done.output
        return done.output.split(), (tmp_path / name / "draw.bin").read_bytes()

    monkeypatch.setattr(train, "BATCH", 256)
    words, _ = run("stopped", 1)
    before, trained = (float(words[at + 1]) for at, word in enumerate(words) if word == "value")
    assert trained < 0.8 * before
    assert run("stopped", 2)[1] == run("unbroken", 2)[1]


def test_the_sequential_test_rejects_a_style_that_prunes_nearly_everything():
    done = CliRunner().invoke(tune_search.main, ["sprt", "base=9000", "--nodes", "300", "--elo", "100"])
    assert done.output.startswith("base=9000: H0")
