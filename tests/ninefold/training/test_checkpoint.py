"""A run's state: that damage is found, and that no weight that is not finite is read or written."""

from random import Random
from types import SimpleNamespace

import pytest

torch = pytest.importorskip("torch")

from engine.errors import InputError  # noqa: E402
from ninefold.training.checkpoint import Checkpoint  # noqa: E402
from ninefold.training.kinds import self_play  # noqa: E402
from ninefold.training.learner import Learner  # noqa: E402
from ninefold.training.loop import Progress, TrainingPlan  # noqa: E402
from ninefold.training.run import learn  # noqa: E402


@pytest.fixture
def run(tmp_path):
    """After one step, and written to `state`."""
    learner = Learner("triumph", 1)
    learner.take_round([self_play(learner.weights([]), "triumph", 1, 0, 1)], 1)
    learner.fit(1, lambda: 0, lambda: True)
    run = Checkpoint(TrainingPlan("triumph", ["triumph"], [], 60, 1, 1), Progress(), learner, None)
    run.write(tmp_path / "state")
    return run


def test_damage_is_found_anywhere(run, tmp_path):
    state, rng = tmp_path / "state", Random(1)
    whole = state.read_bytes()
    assert Checkpoint.read(state).learner.weights([]).checksum() == run.learner.weights([]).checksum()
    for at in [*range(0, len(whole) - 4096, len(whole) // 60), len(whole) - 4096]:
        for damaged in (whole[:at] + rng.randbytes(4096) + whole[at + 4096 :], whole[:at]):
            state.write_bytes(damaged)
            with pytest.raises(InputError, match="is damaged"):
                Checkpoint.read(state)


@pytest.mark.parametrize("wild", [float("nan"), float("inf")])
@pytest.mark.parametrize("where", ["model", "optimiser"])
def test_a_weight_that_is_not_finite_is_neither_written_nor_read(run, tmp_path, where, wild):
    state, learner = tmp_path / "state", run.learner
    whole, moments = state.read_bytes(), next(iter(learner.optimisers[1].state.values()))
    (next(learner.model.parameters()) if where == "model" else moments["exp_avg"]).data.view(-1)[-1] = wild
    for write in (lambda: run.write(state), lambda: learner.weights([])):
        with pytest.raises(InputError, match="not finite"):
            write()
    assert state.read_bytes() == whole

    learner._check_finite = lambda: None  # as release 2.0.0 wrote it
    run.write(state)
    with pytest.raises(InputError, match="not finite"):
        Checkpoint.read(state)


@pytest.mark.parametrize(("owner", "method"), [(torch.nn.Module, "to"), (Learner, "restore")])
def test_a_devices_error_is_not_called_damage(run, tmp_path, monkeypatch, owner, method):
    def fail(*_):
        raise torch.OutOfMemoryError("CUDA out of memory.\nAnd much advice.")

    monkeypatch.setattr(owner, method, fail)
    with pytest.raises(InputError, match=r"state is whole, .*: CUDA out of memory\.$"):
        Checkpoint.read(tmp_path / "state")


def test_a_run_resumed_with_no_minutes_left_is_judged_by_its_last_network(run):
    run.progress.seconds, run.progress.snapshots = 70, [(20, b"an earlier one")]
    learn(None, run, SimpleNamespace(capacity=lambda: 1))
    assert run.progress.snapshots[-1] == (70, run.learner.weights([]).to_bytes())
