"""Weights as the integers that the kernel runs on, in the order of `Weights` in cython_core/ultimate/network.pxi."""

import numpy as np

from tools.optimiser import Weights
from tools.ultimate.model import CODE, FIRST, HINTS, SLOTS, encode

MAGIC = b"ninefold-net 1\n\0"
CODE_ONE = 1 << 12
HINT_ONE = 1 << 4
SUM_ONE = 1 << 16  # of the second layer's and the policy's products
HIDDEN_ONE = 1 << 8  # of the second and third layers' outputs
WEIGHT_ONE = 1 << 10  # of the third layer's and the value's weights
HINT_ROWS = 16


def integers(values: np.ndarray, kind: str) -> bytes:
    limit = np.iinfo(kind).max
    return bytes(np.rint(values).clip(-limit, limit).astype(kind).tobytes())


def export(w: Weights) -> bytes:
    codes = encode(w)[1].astype(np.float64)
    code_middle = (codes.max(axis=0) + codes.min(axis=0)) / 2
    code_step = np.ptp(codes, axis=0) / 254

    # A row must fit in 8 bits. So each slot's rows are centred, which moves a constant to the targets' rows, and
    # each neuron gets a scale of its own, which the layers after it divide by.
    first = w["first"].reshape(SLOTS, CODE, FIRST)
    rows = codes @ first
    row_middle = (rows.max(axis=1) + rows.min(axis=1)) / 2
    scale = np.minimum(254 / np.ptp(rows, axis=1).max(axis=0), 256)
    projections = first * code_step[:, None] * scale * CODE_ONE
    projection_biases = ((code_middle @ first - row_middle) * scale + 0.5) * CODE_ONE

    hints = np.pad(w["hints"], [(0, 0), (0, HINT_ROWS - HINTS)]) / np.log(2) * HINT_ONE
    parts = [
        (projections.transpose(0, 2, 1), "<i2"),
        (projection_biases, "<i4"),
        (hints.T * code_step * CODE_ONE, "<i2"),
        ((code_middle @ hints + 0.5) * CODE_ONE, "<i4"),
        ((w["flags"][:10] + row_middle.sum(axis=0)) * scale, "<i2"),
        (w["flags"][10:] * scale, "<i2"),
        (w["second"].T / scale * SUM_ONE, "<i2"),
        ((w["second_bias"] + 0.5 / HIDDEN_ONE) * SUM_ONE, "<i4"),
        (w["third"].T * WEIGHT_ONE, "<i2"),
        ((w["third_bias"] * HIDDEN_ONE + 0.5) * WEIGHT_ONE, "<i4"),
        (w["value"] * WEIGHT_ONE, "<i2"),
        (w["policy"].T / scale / np.log(2) * SUM_ONE, "<i2"),
        (w["policy_bias"] / np.log(2) * SUM_ONE, "<i4"),
        (np.pad(w["value_bias"], (0, 14)) * HIDDEN_ONE * WEIGHT_ONE, "<i4"),
        ((codes - code_middle) / code_step, "i1"),
    ]
    return MAGIC + b"".join(integers(values, kind) for values, kind in parts)
