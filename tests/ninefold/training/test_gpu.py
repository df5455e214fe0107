"""A GPU fits as the processor does, and a run moves between the two."""

from random import Random

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from cython_core.weights import shipped  # noqa: E402
from ninefold.training.checkpoint import Checkpoint, Progress, TrainingPlan  # noqa: E402
from ninefold.training.learner import Learner, Tally, find_device, new_model  # noqa: E402
from ninefold.training.lineage import Lineage  # noqa: E402
from tests.ninefold.training.rig import games_of  # noqa: E402

CPU, GPU = torch.device("cpu"), torch.device("cuda")
GAMES = {
    "default": "S3 N3 T3",
    "l3-s4-n2": "L3 S4 N2",
    "l4-s9-t4": "L4 S9 N1 T4",
    "gomoku": "L5 S15 N1",
    "renju": "L5 S15 N1 rule=renju",
    "qubic": "S4 N1 D3",
    "ultimate-draw": "S3 N2",
    "triumph-plain": "triumph",
    "tachon-lost-lose": "tachon x=3,3,3 o=3,3,3 kill=lost wasted=lose erase=standing",
}

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="it needs a GPU")


def learner_of(name, device):
    return Learner(new_model(shipped(name).kind, shipped(name).arrays), device, 1)


def batch_of(name):
    games = games_of(shipped(name), GAMES[name], 4, nodes=50)
    return games, next(games.shuffled(128, np.random.default_rng(1)))


def joined(tensors):
    return torch.cat([each.detach().cpu().flatten() for each in tensors if each is not None])


def distance(found, expected):
    return ((found - expected).norm() / expected.norm()).item()


def test_the_gpu_is_the_default():
    assert find_device(None) == GPU


@pytest.mark.parametrize("name", GAMES)
def test_losses_and_gradients_are_the_processor_s(name):
    batch, losses, gradients = batch_of(name), [], []
    for device in (CPU, GPU):
        model = learner_of(name, device).model
        found = model.losses(*batch, np.random.default_rng(1))
        found.total.backward()
        assert found.total.device.type == device.type
        losses.append([each.item() for each in found])
        gradients.append(joined(each.grad for each in model.parameters()))
    assert losses[1] == pytest.approx(losses[0], rel=1e-3)
    assert distance(gradients[1], gradients[0]) < 0.01


@pytest.mark.parametrize("name", GAMES)
def test_a_candidate_has_the_integers_that_the_processor_would_give_it(name):
    expected, found = (learner_of(name, device).candidate([], {}).arrays for device in (CPU, GPU))
    assert found.keys() == expected.keys()
    for key, array in expected.items():
        differs = np.frombuffer(found[key].data, "u1") != np.frombuffer(array.data, "u1")
        assert differs.mean() <= (0.01 if key == "packed" else 0)  # a number may be rounded the other way


@pytest.mark.parametrize(("first", "second"), [(CPU, GPU), (GPU, CPU), (GPU, GPU)], ids=str)
def test_a_run_goes_on_as_it_would_have_on_any_device(tmp_path, first, second):
    learner, games = learner_of("triumph-plain", first), batch_of("triumph-plain")[0]
    batch = next(learner.batches([[games]], Random(1)))
    for _ in range(3):
        learner.step(batch, 1e-3, 0, Tally())
    plan, before = TrainingPlan("triumph", ["triumph"], [], 60, 1, 1, 1e-3), joined(learner.model.parameters())
    Checkpoint(plan, Progress(), Lineage(), learner).write(tmp_path / "state")
    resumed = Checkpoint.read(tmp_path / "state", second).learner
    for each in (learner, resumed):
        each.step(batch, 1e-3, 0, Tally())
    assert resumed.model.device.type == second.type
    expected, found = (joined(each.model.parameters()) - before for each in (learner, resumed))
    assert distance(found, expected) < 0.05
