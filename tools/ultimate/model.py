"""The network in floating point, and the gradient of its loss. docs/training.md has a diagram."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csc_array

from cython_core import load
from tools.optimiser import Floats, Weights
from tools.ultimate.records import BITS, Batch

SLOTS, ENCODER, CODE, FLAGS, FIRST, SECOND, THIRD, HINTS = 10, 64, 32, 28, 128, 16, 32, 10
LINES = BITS[[0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124]]
TINY = 1e-20
POLICY_WEIGHT = 0.03  # the first layer should serve the value above all


@cache
def pattern_features() -> Floats:
    """[pattern, feature]: what the encoder is told of a block."""
    signatures = np.array(load("ultimate").signatures())
    empty = BITS[signatures & 511]
    untouched = empty @ LINES.T == 3
    columns = [empty, empty.sum(axis=1, keepdims=True) / 3]
    for needs in (signatures >> 9, signatures >> 26):
        winning, lines = BITS[needs & 511], BITS[needs >> 9 & 255][:, :8]
        begun = lines * ~untouched
        columns += [winning, begun @ LINES * empty, lines * untouched @ LINES / 2]
        steps_away = (winning, np.hstack([winning, begun]), np.hstack([winning, lines]))
        columns += [ways.any(axis=1, keepdims=True) for ways in steps_away]
    decided = np.zeros((len(signatures), 3))
    decided[[0, 1, 2, 3], [0, 1, 2, 2]] = 2  # won, lost, and drawn from either side
    return np.concatenate([*columns, decided], axis=1, dtype=np.float32)


def random_weights(rng: np.random.Generator) -> Weights:
    def matrix(rows: int, columns: int, gain: float) -> Floats:
        return np.asarray(rng.standard_normal((rows, columns)) * gain / np.sqrt(rows), np.float32)

    def bias(size: int, value: float) -> Floats:
        return np.full(size, value, np.float32)

    return {
        "encoder": matrix(pattern_features().shape[1], ENCODER, 1.4),
        "encoder_bias": bias(ENCODER, 0),
        "code": matrix(ENCODER, CODE, 1),
        "first": matrix(SLOTS * CODE, FIRST, 0.7),
        "flags": matrix(FLAGS, FIRST, 0.7),
        "second": matrix(FIRST, SECOND, 1),
        "second_bias": bias(SECOND, 0.3),
        "third": matrix(SECOND, THIRD, 1),
        "third_bias": bias(THIRD, 0.1),
        "value": matrix(THIRD, 1, 0.1),
        "value_bias": bias(1, 0),
        "policy": matrix(FIRST, 81, 0.1),
        "policy_bias": bias(81, 0),
        "hints": matrix(CODE, HINTS, 0.1),
    }


def rectified(x: Floats, weights: Floats, bias: Floats) -> Floats:
    out = x @ weights
    out += bias
    np.maximum(out, 0, out=out)
    return out


def encode(w: Weights) -> tuple[Floats, Floats]:
    """The encoder's hidden layer, and the code, of every pattern."""
    hidden = rectified(pattern_features(), w["encoder"], w["encoder_bias"])
    return hidden, hidden @ w["code"]


@dataclass
class Pass:
    """Each layer's output for a batch."""

    encoder: Floats
    codes: Floats  # [position, slot * CODE]
    first: Floats
    second: Floats
    third: Floats
    value: Floats  # a logit
    policy: Floats  # logits, for all 81 moves


def forward(w: Weights, batch: Batch) -> Pass:
    count = len(batch.patterns)
    encoder, table = encode(w)
    codes = table.take(batch.patterns, axis=0).reshape(count, -1)
    first = rectified(codes, w["first"], batch.flags @ w["flags"])
    second = rectified(first, w["second"], w["second_bias"])
    third = rectified(second, w["third"], w["third_bias"])
    policy = first @ w["policy"]
    policy += w["policy_bias"]
    blocks = batch.patterns[:, :9]
    policy += (table @ w["hints"][:, :9]).take(blocks, axis=0).reshape(count, 81)
    policy += np.tile((table @ w["hints"][:, 9]).take(blocks), 9)
    return Pass(encoder, codes, first, second, third, (third @ w["value"] + w["value_bias"]).ravel(), policy)


def summed_by(keys: np.ndarray, rows: Floats) -> Floats:
    """[pattern, column]: the sum of the rows with that pattern as their key."""
    ones = np.ones(keys.size, np.float32)
    spread = csc_array((ones, keys.ravel(), np.arange(keys.size + 1)), shape=(len(pattern_features()), keys.size))
    return np.asarray(spread @ rows.reshape(keys.size, -1))


def gradients(w: Weights, batch: Batch) -> tuple[float, float, Weights]:
    """The value's squared error, the policy's cross-entropy, and the gradient of 2 * first + POLICY_WEIGHT * second."""
    out = forward(w, batch)
    count = len(batch.patterns)
    everyone = np.arange(count)
    expected = 0.5 + 0.5 * np.tanh(out.value / 2)
    error = expected - batch.scores
    d_value = (4 * error * expected * (1 - expected) / count)[:, None]

    teaches = (batch.scores > 0).astype(np.float32) / count  # the best move of a lost position is no lesson
    d_policy = np.exp(np.clip(out.policy, -40, 40, out=out.policy), out=out.policy)
    d_policy *= batch.candidates
    totals = d_policy @ np.ones(81, np.float32) + TINY  # with no safe move there is no candidate
    cross_entropy = -teaches @ np.log(d_policy[everyone, batch.moves] / totals + TINY)
    d_policy *= (POLICY_WEIGHT * teaches / totals)[:, None]
    d_policy[everyone, batch.moves] -= POLICY_WEIGHT * teaches

    d_third = d_value * w["value"].T * (out.third > 0)
    d_second = d_third @ w["third"].T * (out.second > 0)
    d_first = d_second @ w["second"].T
    d_first += d_policy @ w["policy"].T
    d_first *= out.first > 0
    blocks = batch.patterns[:, :9]
    d_sends = d_policy @ np.tile(np.eye(9, dtype=np.float32), (9, 1))
    d_hints = np.hstack([summed_by(blocks, d_policy), summed_by(blocks, d_sends)])
    d_table = summed_by(batch.patterns, d_first @ w["first"].T) + d_hints @ w["hints"].T
    d_code = out.encoder.T @ d_table
    d_encoder = d_table @ w["code"].T
    d_encoder *= out.encoder > 0
    gradient = {
        "encoder": pattern_features().T @ d_encoder,
        "encoder_bias": d_encoder.sum(axis=0),
        "code": d_code,
        "first": out.codes.T @ d_first,
        "flags": batch.flags.T @ d_first,
        "second": out.first.T @ d_second,
        "second_bias": d_second.sum(axis=0),
        "third": out.second.T @ d_third,
        "third_bias": d_third.sum(axis=0),
        "value": out.third.T @ d_value,
        "value_bias": d_value.sum(axis=0),
        "policy": out.first.T @ d_policy,
        "policy_bias": d_policy.sum(axis=0),
        "hints": w["code"].T @ (out.encoder.T @ d_hints),
    }
    return float(error @ error) / count, float(cross_entropy), gradient
