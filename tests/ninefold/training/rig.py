"""Games for the trainer's tests."""

import io
from itertools import islice
from random import Random

from engine.registry import new_game
from ninefold.training.corpus import pack, read_records
from ninefold.training.kinds import KINDS, player_of
from ninefold.training.shuffle import unpack


def episodes_of(weights, spec, count, nodes=16):
    return list(islice(player_of(weights.kind)(weights, spec, nodes, Random(1)), count))


def games_of(weights, spec, count, nodes=16):
    """As they come back from a corpus."""
    data = b"".join(pack(episode, new_game(spec).teams, 0) for episode in episodes_of(weights, spec, count, nodes))
    return unpack(spec, KINDS[weights.kind].search, list(read_records(io.BytesIO(data), 0, len(data))))
