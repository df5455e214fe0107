"""Each model in PyTorch computes what the core does with its file, and learns."""

from random import Random

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="training needs the `train` extra")

from cython_core import DRAW, PLAYING, load  # noqa: E402
from cython_core.weights import Weights, shipped  # noqa: E402
from engine.errors import InputError  # noqa: E402
from engine.grid.spec import parse_spec  # noqa: E402
from engine.openings import scatter  # noqa: E402
from engine.registry import new_game  # noqa: E402
from ninefold.training.flat import batch as flat_batch  # noqa: E402
from ninefold.training.flat import convolution  # noqa: E402
from ninefold.training.flat.model import regions_of  # noqa: E402
from ninefold.training.games import PLY, Games  # noqa: E402
from ninefold.training.grid.batch import make_batch  # noqa: E402
from ninefold.training.kinds import KINDS  # noqa: E402
from ninefold.training.learner import Learner, Tally, new_model  # noqa: E402
from ninefold.training.model import volatility_loss  # noqa: E402
from ninefold.training.request import default_network  # noqa: E402
from ninefold.training.ultimate import batch as ultimate_batch  # noqa: E402
from tests.engine.stored import gomoku_of_release_2  # noqa: E402
from tests.ninefold.training.rig import games_of  # noqa: E402
from tests.specs import random_walk  # noqa: E402

SPECS = {
    "grid": "L3 S4 N2",
    "flat": "L5 S9 N1",
    "ultimate": "S3 N2",
    "triumph": "triumph six=on",
    "tachon": "tachon x=3,3,3 o=3,3,3 kill=lost wasted=lose erase=standing",
}


def some_of(games, count):
    return next(games.shuffled(count, np.random.default_rng(1)))


def moves_before(games, sample):
    return [games.plies["move"][start:ply].tolist() for ply, start in games.located(sample).T]


def shaken(kind, amount, width=None):
    torch.manual_seed(1)
    model = new_model(kind, width=width).requires_grad_(False)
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
    sample = some_of(games, 40)
    batch = make_batch(games, sample, 1, model.device)
    values, policy, draws = model(batch)
    compared = 0
    for at, moves in enumerate(moves_before(games, sample)):
        position = load("grid").Position(spec)
        position.set_network(weights)
        position.play_all(moves)
        scores, odds = position.expected_scores(), position.policy()
        assert np.roll(scores, -position.turn) == pytest.approx(values[at].exp().numpy(), abs=0.003)
        assert position.draw_share() in (1, pytest.approx(draws[at].sigmoid().item(), abs=0.003))
        if position.area[0] == spec.depth - 1 and len(odds) >= min(position.count(), 48):
            likeliest = policy[batch.moves[0] == at].sort(descending=True).values[:8]
            cut = 0.125 * (len(odds) < position.count())  # a long list is cut in eighths of a logit
            expected = (likeliest - likeliest[0]).numpy()
            assert np.log(sorted(odds.values(), reverse=True)[:8]) == pytest.approx(expected, abs=0.03 + cut)
            compared += 1
    assert compared > 5
    assert values[:, 0].std() > 0.005


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("L5 S15 N1", "gomoku"),
        ("L5 S19 N1 rule=renju", "renju"),
        ("L4 S5 N1 D3", "flat"),
        ("L6 S19 N1 line=exact", "flat"),
        ("L6 S11 N1", "renju"),
    ],
)
def test_the_flat_kernel_computes_what_was_trained(text, name):
    model = new_model("flat", shipped(name).arrays).requires_grad_(False)  # random weights would say little
    for unlearnt in (model.kind_rows, model.settings, model.x_rows, model.x_bias, model.to_volatility):
        unlearnt += 0.03 * torch.randn(unlearnt.shape, generator=torch.Generator().manual_seed(1))
    for whole in (model.rows, model.bias, model.x_rows, model.kind_rows):  # as the kernel has them
        whole.data = (whole.data * 128).round() / 128
    spec, games = parse_spec(text), games_of(shipped(name), text, 5, nodes=100)
    sample = some_of(games, 40)
    batch = flat_batch.make_batch(games, sample, bool(model.by_windows))
    logits, ranks, draws, volatilities = model(batch)
    scores = (200 * logits).clamp(-6000, 6000)
    errors, rank_errors, draw_errors, volatility_errors = [], [], [], []
    for at, moves in enumerate(moves_before(games, sample)):
        position = load("flat").Position(spec, weights=model.packed())
        position.play_all(moves)
        errors.append(position.evaluate() - scores[at].item())
        draw_errors.append((torch.tensor(position.draw_share()).logit(1e-4) - draws[at].sigmoid().logit(1e-4)).item())
        volatility_errors.append(position.volatility() - volatilities[at].item())
        own, odds = batch.moves // spec.cells == at, position.policy()
        if own.any():
            expected = (ranks[own] - ranks[own].max()).clamp_min(-20).numpy()
            rank_errors.extend(np.log([odds[move] for move in batch.moves[own] % spec.cells]) - expected)
    slack = 1 if spec.dimensions == 2 else 0.1  # the convolution and the regions round, and like cells round alike
    assert np.abs(errors).mean() < 0.15 * slack * scores.std().item()
    assert np.abs(rank_errors).mean() < 0.1 * slack * ranks.std().item()
    assert np.abs(draw_errors).mean() < 0.15 * slack * draws.std().item()
    assert np.abs(volatility_errors).mean() < 0.2 * slack * volatilities.std().item()


def test_the_trainer_takes_a_flat_network_of_release_2_and_changes_nothing():
    old, spec = gomoku_of_release_2(), parse_spec("gomoku")
    networks = old.packed, new_model("flat", old.arrays).packed()
    positions = [load("flat").Position(spec, weights=packed) for packed in networks]
    for move in scatter(spec, 8, Random(1)):
        for position in positions:
            position.play(move)
        assert positions[0].evaluate() == pytest.approx(positions[1].evaluate(), abs=1)
    assert positions[0].policy() == pytest.approx(positions[1].policy(), abs=0.02)


@pytest.mark.parametrize("side", range(3, 26))
def test_the_regions_of_a_plane_are_even_and_look_alike_from_every_side(side):
    regions = regions_of(side)
    sizes = np.bincount(regions[0])
    assert sizes.tolist() == sizes[::-1].tolist() and sizes.max() - sizes.min() <= 1
    assert (regions[:, 0] == regions[0] * len(sizes)).all()


def test_the_core_convolves_forwards_and_backwards_as_pytorch_does():
    rng, found = np.random.default_rng(1), []
    boards, regions = rng.integers(50, size=(5, 49), dtype=np.int32), rng.integers(3, size=(7, 7), dtype=np.int32)
    picks = np.sort(rng.choice(boards.size, 30, replace=False)).astype(np.int32)
    for method in (convolution.convolve, convolution.in_pytorch):
        torch.manual_seed(1)
        mixed, weights = (torch.randn(rows, 16, requires_grad=True) for rows in (50, 4))
        outputs = method(mixed, weights, boards, regions, picks, 2.0)
        sum((each * torch.randn(each.shape)).sum() for each in outputs).backward()
        found.append(torch.cat([each.detach().flatten() for each in (*outputs, mixed.grad, weights.grad)]))
    assert torch.allclose(*found, atol=1e-3)


def images_of(moves):
    squares = np.arange(9).reshape(3, 3)
    for image in (np.rot90(square, turns).ravel() for square in (squares, squares.T) for turns in range(4)):
        yield [int(9 * image[move // 9] + image[move % 9]) for move in moves]


@pytest.mark.parametrize("width", [64, 128])
def test_the_ultimate_kernel_computes_what_was_trained_in_every_symmetry(width):
    model, _ = shaken("ultimate", 0, width)
    for parameter in (model.deeper_code, model.draw, model.volatility, model.volatility_bias):
        parameter += 0.1 * torch.randn_like(parameter)
    for parameter in (model.value, model.policy, model.hints):
        parameter *= 10
    kernel, spec = load("ultimate"), parse_spec("codingame")
    games = games_of(shipped("ultimate-count"), str(spec), 4)
    sample, network, used = some_of(games, 100), kernel.Network(model.packed()), set()
    batch = ultimate_batch.make_batch(games, sample, 1)
    values, ranks, draws, volatilities = model(batch)
    rows, moves = np.nonzero(batch["gaps"] != ultimate_batch.LEFT_OUT)
    assert values.std() > 0.05

    def agrees(at, line):
        *before, best = line
        position = kernel.Position(spec, network=network)
        position.play_all(before)
        odds, own = position.policy(), rows == at
        return (
            set(moves[own]) <= set(odds)
            and abs(position.evaluate() / 200 - values[at]) < 0.03
            and abs(position.volatility() - volatilities[at]) < 0.02
            and position.draw_share() in (1, pytest.approx(draws[at].sigmoid().item(), abs=0.01))
            and np.allclose(np.log([odds[move] for move in moves[own]]), ranks[own], atol=0.2)
            and batch["gaps"][at].tolist().count(-1) == (batch["gaps"][at, best] == -1)
        )

    for at, (line, ply) in enumerate(zip(moves_before(games, sample), games.plies[sample.plies], strict=True)):
        fitting = [number for number, image in enumerate(images_of([*line, ply["ranked"][0]])) if agrees(at, image)]
        assert fitting
        used.add(fitting[0])
    assert len(used) == 8


@pytest.mark.parametrize(("error", "doublings"), [(0.125, -2), (0.5, 0), (1, 1)])
def test_a_volatility_is_learnt_as_the_doublings_of_the_usual_error(error, doublings):
    logits, tried = torch.tensor([-1.0, 1, 3.5]), torch.arange(-4, 4, 0.25)
    scores = (logits + torch.tensor([error, -error, -7])).sigmoid()  # the last is as good as decided, and is left out
    assert min(tried, key=lambda each: volatility_loss(each.expand(3), logits, scores)) == doublings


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
    model = new_model(kind, shipped(name).arrays)
    if kind == "flat":  # floats come back to within their rounding
        game = new_game("gomoku")
        game.play_words(["7,7", "8,8", "6,8", "8,6"])
        assert game.kernel(Weights(kind, (), model.arrays()))[1].evaluate() == game.kernel()[1].evaluate()
    else:
        assert model.packed() == shipped(name).packed


@pytest.mark.parametrize("spec", ["ultimate", "codingame"])
def test_the_shipped_weights_for_training_judge_as_the_ultimate_kernel_does(spec):
    start = new_game(spec)
    weights = Weights("ultimate", (), new_model("ultimate", default_network("ultimate", start).arrays).arrays())
    games = (game for game in random_walk(start, Random(1), most=40) if not game.over)
    ours, theirs = np.array([[game.kernel(each)[1].evaluate() for each in (weights, None)] for game in games]).T
    assert np.abs(ours - theirs).mean() < 0.1 * theirs.std()


@pytest.mark.parametrize("kind", ["grid", "flat", "ultimate"])
def test_a_network_that_lacks_the_later_parts_is_taken_as_it_is(kind):
    model, weights = shaken(kind, 0.03)
    arrays = {name: array for name, array in weights.arrays.items() if name not in model.added}
    later = new_model(kind, arrays).requires_grad_(False)
    for name in model.added:
        model.state_dict()[name].zero_()
    games = games_of(default_network(kind, new_game(SPECS[kind])), SPECS[kind], 1)
    first, second = (each.losses(games, some_of(games, 20), np.random.default_rng(1)) for each in (model, later))
    assert first.total == second.total


def test_only_games_that_are_played_out_in_earnest_teach_draws():
    plies = np.zeros(7, PLY)
    plies["explored"][1] = 1
    games = Games("", "", plies, np.array([3, 2, 2]), np.array([DRAW, 0, PLAYING]), [])
    assert games.draws(games.sample(np.arange(7))).tolist() == [[1, 1, 1, 0, 0, 0, 0], [0, 0, 1, 1, 1, 0, 0]]


@pytest.mark.parametrize("kind", KINDS)
def test_fitting_lowers_the_error_on_the_default_network_s_games(kind):
    torch.manual_seed(1)
    learner = Learner(new_model(kind), torch.device("cpu"), 1)
    learner.model.batch_size = 128
    window = [games_of(default_network(kind, new_game(SPECS[kind])), SPECS[kind], 8, nodes=50)]
    first = learner.errors(window)
    for _, batch in zip(range(100), learner.batches([window] * 100, Random(1)), strict=False):
        learner.step(batch, learner.model.rate, 0, Tally())
    last = learner.errors(window)
    assert last.value < 0.8 * first.value
    assert last.policy < first.policy or kind in ("triumph", "tachon")


@pytest.mark.parametrize("kind", KINDS)
def test_a_game_that_breaks_the_rules_is_one_error(kind):
    games = games_of(default_network(kind, new_game(SPECS[kind])), SPECS[kind], 1)
    games.plies["move"] = 200
    with pytest.raises(InputError, match="breaks the rules"):
        Learner(new_model(kind), torch.device("cpu"), 1).errors([games])
