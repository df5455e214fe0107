"""A run's state: that damage is found, and that no weight that is not finite is read or written."""

import gzip
from pathlib import Path
from random import Random

import pytest

torch = pytest.importorskip("torch")

from cython_core.weights import shipped  # noqa: E402
from engine.errors import InputError  # noqa: E402
from ninefold.training.checkpoint import Checkpoint, Progress, TrainingPlan  # noqa: E402
from ninefold.training.learner import Learner, Tally, new_model  # noqa: E402
from ninefold.training.lineage import Lineage  # noqa: E402
from tests.ninefold.training.rig import games_of  # noqa: E402

CPU = torch.device("cpu")


def take_a_step(learner, network, spec):
    learner.step(next(learner.batches([[games_of(shipped(network), spec, 1)]], Random(1))), 1e-3, 0, Tally())


@pytest.fixture
def run(tmp_path):
    """After one step, and written to `state`."""
    learner = Learner(new_model("triumph"), CPU, 1)
    take_a_step(learner, "triumph-plain", "triumph")
    run = Checkpoint(TrainingPlan("triumph", ["triumph"], [], 60, 1, 1, 1e-3), Progress(), Lineage(), learner)
    run.write(tmp_path / "state")
    return run


def test_damage_is_found_anywhere(run, tmp_path):
    state, rng = tmp_path / "state", Random(1)
    whole = state.read_bytes()
    assert Checkpoint.read(state, CPU).learner.candidate([], {}).checksum() == run.learner.candidate([], {}).checksum()
    for at in [*range(0, len(whole) - 4096, len(whole) // 60), len(whole) - 4096]:
        for damaged in (whole[:at] + rng.randbytes(4096) + whole[at + 4096 :], whole[:at]):
            state.write_bytes(damaged)
            with pytest.raises(InputError, match="is damaged"):
                Checkpoint.read(state, CPU)


@pytest.mark.parametrize("wild", [float("nan"), float("inf")])
@pytest.mark.parametrize("where", ["model", "optimiser"])
def test_a_weight_that_is_not_finite_is_neither_written_nor_read(run, tmp_path, where, wild):
    state, learner = tmp_path / "state", run.learner
    whole, moments = state.read_bytes(), learner.moments()["value"]
    (next(learner.model.parameters()) if where == "model" else moments["exp_avg"]).data.view(-1)[-1] = wild
    for write in (lambda: run.write(state), lambda: learner.candidate([], {})):
        with pytest.raises(InputError, match="not finite"):
            write()
    assert state.read_bytes() == whole

    learner.check_finite = lambda: None  # as release 2.0.0 wrote it
    run.write(state)
    with pytest.raises(InputError, match="not finite"):
        Checkpoint.read(state, CPU)


@pytest.mark.parametrize(("owner", "method"), [(torch.nn.Module, "to"), (Learner, "restore")])
def test_a_devices_error_is_not_called_damage(run, tmp_path, monkeypatch, owner, method):
    def fail(*_):
        raise torch.OutOfMemoryError("CUDA out of memory.\nAnd much advice.")

    monkeypatch.setattr(owner, method, fail)
    with pytest.raises(InputError, match=r"state is whole, .*: CUDA out of memory\.$"):
        Checkpoint.read(tmp_path / "state", CPU)


def test_a_state_of_version_1_goes_on_with_its_weights_and_moments(tmp_path):
    state = tmp_path / "state"
    state.write_bytes(gzip.decompress(Path(__file__).with_name("version1.state.gz").read_bytes()))
    old, run = torch.load(state, weights_only=True), Checkpoint.read(state, CPU)
    assert (run.plan.kind, run.progress.rounds, run.learner.steps) == (
        "tachon",
        old["progress"]["rounds"],
        old["learner"]["steps"],
    )
    assert run.progress.snapshots == old["progress"]["snapshots"]
    assert all(
        torch.equal(each, old["learner"]["model"][name]) for name, each in run.learner.average.named_parameters()
    )
    moments = run.learner.moments()
    assert torch.equal(
        moments["second"]["momentum_buffer"], old["learner"]["optimisers"][0]["state"][1]["momentum_buffer"]
    )
    assert torch.equal(moments["value"]["exp_avg"], old["learner"]["optimisers"][1]["state"][1]["exp_avg"])
    take_a_step(run.learner, "tachon-keep-lose", run.plan.specs[0])
    run.write(state)
    assert Checkpoint.read(state, CPU).learner.steps == old["learner"]["steps"] + 1
