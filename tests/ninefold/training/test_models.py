"""Each model in PyTorch computes what the core does with its file, and learns."""

from itertools import islice
from random import Random

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="training needs the `train` extra")

from cython_core import load  # noqa: E402
from cython_core.weights import Weights, shipped  # noqa: E402
from engine.grid.spec import parse_spec  # noqa: E402
from engine.registry import new_game  # noqa: E402
from ninefold.training.flat import model as flat_model  # noqa: E402
from ninefold.training.games import Games  # noqa: E402
from ninefold.training.grid.batch import make_batch  # noqa: E402
from ninefold.training.kinds import KINDS, new_model, player_of  # noqa: E402
from ninefold.training.learner import Learner  # noqa: E402
from ninefold.training.request import default_network  # noqa: E402
from ninefold.training.ultimate import batch as ultimate_batch  # noqa: E402
from ninefold.training.ultimate.model import pattern_features  # noqa: E402
from tests.specs import random_walk  # noqa: E402

SPECS = {
    "grid": "L3 S4 N2",
    "flat": "L5 S9 N1",
    "ultimate": "S3 N2",
    "triumph": "triumph six=on",
    "tachon": "tachon x=3,3,3 o=3,3,3 kill=lost wasted=lose erase=standing",
}


def games_of(weights, spec, count, nodes=16):
    return Games.of(spec, list(islice(player_of(weights.kind)(weights, spec, nodes, Random(1)), count)))


def shaken(kind, amount):
    torch.manual_seed(1)
    model = new_model(kind).requires_grad_(False)
    for parameter in model.parameters():
        parameter += amount * torch.randn_like(parameter)
    return model, Weights(kind, (), model.arrays())


@pytest.mark.parametrize(
    "text",
    [
        "S3 N2",
        "L3 S4 N2 T3 line=exact",
        "S3 N3 send=mirror",
        "S2 N4 free=nearest",
        "L2 S3 N2 D3 T4",
        "L4 S9 N1 T4",
        "L7 S20 N1",  # too wide to weigh every move
        "L3 S14 N2",  # more lines than a potential starts with
    ],
)
def test_the_general_grid_computes_what_was_trained(text):
    model, weights = shaken("grid", 0.03)
    spec, games = parse_spec(text), games_of(weights, text, 1, nodes=4)
    chosen, starts = games.sample(40, np.random.default_rng(1))
    batch = make_batch(games, chosen, starts, 1, model.device)
    values, policy = model(batch)
    compared = 0
    for at, (ply, start) in enumerate(zip(chosen, starts, strict=True)):
        position = load("grid").Position(spec)
        position.set_network(weights)
        position.play_all(games.plies["move"][start:ply].tolist())
        scores, odds = position.expected_scores(), position.policy()
        assert np.roll(scores, -position.turn) == pytest.approx(values[at].exp().numpy(), abs=0.003)
        if position.area[0] == spec.depth - 1 and len(odds) >= min(position.count(), 48):
            likeliest = policy[batch.moves[0] == at].sort(descending=True).values[:8]
            cut = 0.125 * (len(odds) < position.count())  # a long list is cut in eighths of a logit
            expected = (likeliest - likeliest[0]).numpy()
            assert np.log(sorted(odds.values(), reverse=True)[:8]) == pytest.approx(expected, abs=0.03 + cut)
            compared += 1
    assert compared > 5
    assert values[:, 0].std() > 0.005


@pytest.mark.parametrize("text", ["L5 S15 N1", "L5 S9 N1 rule=renju", "L4 S5 N1 D3", "L6 S11 N1 line=exact"])
def test_the_flat_kernel_computes_what_was_trained(text):
    model, _ = shaken("flat", 0)
    assert model.take(shipped("renju"))  # random weights would say little above the noise of rounding
    for whole in (model.rows, model.bias, model.x_rows):  # as the kernel has them
        whole.data = (whole.data * 128).round() / 128
    model.constrain()
    spec, games = parse_spec(text), games_of(Weights("flat", (), {}), text, 2, nodes=100)
    chosen, starts = games.sample(20, np.random.default_rng(1))
    rows, _ = flat_model.read_inputs(spec, model.packed(), games, chosen, starts)
    logits, _ = model(spec, rows, games.plies["turn"][chosen])
    scores, errors = (200 * logits).clamp(-6000, 6000), []
    for ply, start, score in zip(chosen, starts, scores.tolist(), strict=True):
        position = load("flat").Position(spec, weights=model.packed())
        position.play_all(games.plies["move"][start:ply].tolist())
        errors.append(position.evaluate() - score)
    assert np.abs(errors).mean() < 0.15 * scores.std().item()  # the convolution's products are rounded


def ultimate_positions(network=None, turned=range(9)):
    """Those of the same random games on every call, with square i moved to turned[i]."""
    rng, kernel, spec = Random(1), load("ultimate"), parse_spec("codingame")
    for _ in range(10):
        plain, position = kernel.Position(spec), kernel.Position(spec, network=network)
        while plain.count() and plain.winning_move() is None:
            block, cell = divmod(rng.choice(list(plain.policy())), 9)
            move = 9 * turned[block] + turned[cell]
            if any(position.inputs()[18:36]):  # some move is safe
                yield position, move
            plain.play(9 * block + cell)
            position.play(move)


def ultimate_batch_of(pairs, symmetry=0):
    inputs, moves = zip(*((np.frombuffer(position.inputs(), "<u2"), move) for position, move in pairs), strict=True)
    return ultimate_batch.make_batch(np.array(inputs), np.array(moves), symmetry)


@pytest.mark.parametrize("symmetry", range(8))
def test_a_turned_batch_is_the_batch_of_the_turned_games(symmetry):
    turned = np.argsort(ultimate_batch.SYMMETRIES[symmetry]).tolist()
    made, played = (
        ultimate_batch_of(ultimate_positions(), symmetry),
        ultimate_batch_of(ultimate_positions(None, turned)),
    )
    features = pattern_features(torch.device("cpu"))
    assert torch.equal(features[made.patterns], features[played.patterns])
    for name in ("flags", "candidates", "moves"):
        assert np.array_equal(getattr(made, name), getattr(played, name))


def test_the_ultimate_kernel_computes_what_was_trained():
    model, _ = shaken("ultimate", 0)
    for parameter in (model.value, model.policy, model.hints):
        parameter *= 10
    values, policies = model(ultimate_batch_of(ultimate_positions()))
    assert values.std() > 0.05
    positions = ultimate_positions(load("ultimate").Network(model.packed()))
    for (position, _), value, policy in zip(positions, values.tolist(), policies.numpy(), strict=True):
        assert position.evaluate() / 200 == pytest.approx(value, abs=0.03)
        odds = position.policy()
        assert np.log(list(odds.values())) == pytest.approx(policy[list(odds)], abs=0.2)


@pytest.mark.parametrize("kind", ["triumph", "tachon"])
def test_the_dice_games_compute_what_was_trained(kind):
    model, weights = shaken(kind, 0.1)
    inputs, scores = [], []
    for game in random_walk(new_game(kind), Random(1), most=30):
        position = game.kernel(weights)[1]
        inputs.append(np.frombuffer(position.inputs(), np.uint16).tolist())
        scores.append(position.expected_scores()[position.turn])
    assert np.std(scores) > 0.01
    assert scores == pytest.approx(model(torch.tensor(inputs)).sigmoid().tolist(), abs=0.004)


@pytest.mark.parametrize(
    ("kind", "name"), [("flat", "gomoku"), ("triumph", "triumph-six"), ("tachon", "tachon-keep-dead")]
)
def test_training_can_start_from_a_shipped_network(kind, name):
    model = new_model(kind)
    assert model.take(shipped(name))
    if kind == "flat":  # floats come back to within their rounding
        game = new_game("gomoku")
        game.play_words(["7,7", "8,8", "6,8", "8,6"])
        assert game.kernel(Weights(kind, (), model.arrays()))[1].evaluate() == game.kernel()[1].evaluate()
    else:
        assert model.packed() == shipped(name).packed


@pytest.mark.parametrize("kind", KINDS)
def test_fitting_lowers_the_error_on_the_default_network_s_games(kind):
    learner = Learner(kind, 1)
    learner.model.batch_size = 128
    learner.take_round([games_of(default_network(kind, new_game(SPECS[kind])), SPECS[kind], 8, nodes=50)], 1)
    first, _, last = (learner.fit(128 * steps, lambda: 0, lambda: False) for steps in (5, 120, 10))
    assert last[0] < 0.8 * first[0]
    assert last[1] < first[1] or kind in ("triumph", "tachon")
